"""`claimlock claims`"""

from typing import Annotated, Literal

import typer

from claimlock.cli.options import EvidencePaths, Manuscripts
from claimlock.cli.terminal import say, say_json


def command(
    manuscripts: Manuscripts = None,
    evidence: EvidencePaths = None,
    output: Annotated[
        Literal["text", "json", "csv"], typer.Option("--format", help="How to report.")
    ] = "text",
    everything: Annotated[bool, typer.Option("--all", help="List every claim.")] = False,
    model: Annotated[
        str | None, typer.Option("--model", metavar="M", help="Add a model's labels as advice.")
    ] = None,
    save: Annotated[bool, typer.Option(help="Keep a project's register in claims.lock.")] = True,
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema.")] = False,
) -> None:
    """List the paper's claims, what each rests on, and what the owner decided."""
    from claimlock.gates.register.export import register_csv, register_json, schema_text

    if schema:
        say(schema_text().rstrip())
        return
    from claimlock.cli.asking import runner_for, waiting_for_assistant
    from claimlock.cli.claims_report import register_text
    from claimlock.operations.claims import claims
    from claimlock.operations.inputs import find_inputs

    project = find_inputs(manuscripts or (), evidence or (), None).project
    runner = runner_for(project, model) if model not in (None, "none") else None
    with waiting_for_assistant():
        register = claims(
            manuscripts or (), evidence or (), project=project, runner=runner, save=save
        )
    if output == "json":
        say_json(register_json(register.claims))
    elif output == "csv":
        say(register_csv(register.claims).rstrip("\n"))
    else:
        say(register_text(register, everything=everything))

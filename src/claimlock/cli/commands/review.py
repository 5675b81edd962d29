"""`claimlock review`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from claimlock.cli.options import (
    Dollars,
    EvidencePaths,
    Indexes,
    Manuscripts,
    Model,
    Online,
    Tokens,
)
from claimlock.cli.terminal import say, say_json
from claimlock.core.errors import InputError


def command(
    manuscripts: Manuscripts = None,
    evidence: EvidencePaths = None,
    model: Model = None,
    adversarial: Annotated[
        Literal["cheap", "full"] | None,
        typer.Option(help="Have hostile passes and sceptics instead, with no score."),
    ] = None,
    index: Indexes = None,
    online: Online = None,
    submitted: Annotated[
        str, typer.Option(metavar="DATE", help="When the paper is submitted. Default: today.")
    ] = "",
    tokens: Tokens = None,
    dollars: Dollars = None,
    overrides: Annotated[
        bool, typer.Option("--overrides", help="Only report how often each model was overridden.")
    ] = False,
    output: Annotated[
        Literal["text", "json", "html"], typer.Option("--format", help="How to report.")
    ] = "text",
) -> None:
    """Have a model referee a paper. Code checks each quote, number and prior work it names."""
    from claimlock.agents.reviewer.model import review_json
    from claimlock.cli import review_report
    from claimlock.cli.asking import runner_for, waiting_for_assistant
    from claimlock.literature.dates import last_day
    from claimlock.operations.answer import scratch_project
    from claimlock.operations.review import override_rates, project_of, review
    from claimlock.operations.review_page import review_page, save_page
    from claimlock.operations.search import Scope
    from claimlock.tasks import Budget

    day = last_day(submitted)
    if submitted and not (day and submitted.strip()[:4].isdigit()):
        raise InputError(f"`{submitted}` is no submission date", help="write it as 2024-05-22")
    project = project_of(manuscripts or ())
    if overrides:
        if project is None:
            raise InputError("there is no project here", help="run this in the project's folder")
        say(review_report.overrides_report(override_rates(project), as_json=output == "json"))
        return
    runner = runner_for(project or scratch_project(Path.cwd()), model, Budget(tokens, dollars))
    with waiting_for_assistant():
        result = review(
            manuscripts or (),
            evidence or (),
            runner=runner,
            scope=Scope(index or (), online=online),
            submitted=day,
            adversarial=adversarial,
        )
    page = save_page(project, result) if project else None
    if output == "json":
        say_json(review_json(result, Path.cwd()))
    elif output == "html":
        say(review_page(result, Path.cwd()))
    else:
        say(review_report.review_text(result, page))

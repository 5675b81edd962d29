"""`claimlock experiment`"""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from claimlock.cli.commands.write import Dollars, Model, Tokens, show_stage
from claimlock.cli.plan_report import show_admission
from claimlock.cli.terminal import say
from claimlock.core.project import find_project, open_project


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The project.", exists=True, file_okay=False)
    ] = Path(),
    model: Model = None,
    plan_only: Annotated[
        bool, typer.Option("--plan-only", help="Record the plan, and run nothing.")
    ] = False,
    format: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
    tokens: Tokens = None,
    dollars: Dollars = None,
) -> None:
    """Record plan.toml, run its experiments and label each claim by its criterion.

    With no plan.toml, it derives one from brief.md. It exits 1 if an experiment gave no admitted
    result; a claim that turns out false is no error.
    """
    from claimlock.cli.asking import runner_for, waiting_for_assistant
    from claimlock.operations.experiment import experiment
    from claimlock.tasks import Budget

    is_project = any((folder / name).exists() for name in ("plan.toml", "brief.md"))
    project = (None if is_project else find_project(folder)) or open_project(folder)
    runner = runner_for(project, model, Budget(tokens, dollars))
    with waiting_for_assistant():
        admission = experiment(project, runner, run=not plan_only, on_stage=show_stage)
    if format == "json":
        say(json.dumps({"schema": 1, **admission.document}, indent=1))
    else:
        show_admission(admission)
    if not plan_only and any(trial.state != "admitted" for trial in admission.trials):
        raise typer.Exit(1)

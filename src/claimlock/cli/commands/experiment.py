"""`claimlock experiment`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.commands.write import show_stage
from claimlock.cli.options import Dollars, Folder, Model, Output, Tokens
from claimlock.cli.plan_report import show_admission
from claimlock.cli.terminal import say_json
from claimlock.core.project import project_at


def command(
    folder: Folder = Path(),
    model: Model = None,
    plan_only: Annotated[
        bool, typer.Option("--plan-only", help="Record the plan, and run nothing.")
    ] = False,
    output: Output = "text",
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

    project = project_at(folder)
    runner = runner_for(project, model, Budget(tokens, dollars))
    with waiting_for_assistant():
        admission = experiment(project, runner, run=not plan_only, on_stage=show_stage)
    if output == "json":
        say_json(admission.document)
    else:
        show_admission(admission)
    if not plan_only and any(trial.state != "admitted" for trial in admission.trials):
        raise typer.Exit(1)

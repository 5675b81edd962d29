"""`claimlock runs`"""

import json
from typing import Annotated

import typer

from claimlock.cli.runs_report import Format, details, summary
from claimlock.cli.terminal import clean, say
from claimlock.experiments import read_log

LOG_LINES = 20


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RUN]...", help="An id or an output, to show in full."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also replaced runs; for one run, its whole log.")
    ] = False,
    output: Annotated[Format, typer.Option("--format", help="How to report.")] = Format.TEXT,
) -> None:
    """List the recorded runs, and whether each is admitted, stale or failed."""
    from claimlock.operations.run import project_here, runs

    project = project_here()
    found = runs(project, names or (), everything=everything)
    if output is Format.JSON:
        say(json.dumps({"schema": 1, "runs": [each.as_json() for each in found]}))
        return
    for each in found:
        say("\n".join((details if names else summary)(each)))
        log = read_log(project.root, each.run).splitlines() if names else []
        for line in log if everything else log[-LOG_LINES:]:
            say(f"   | {clean(line)}")
    if not found:
        say("No run is recorded here. Record one with `claimlock run --output PATH -- COMMAND`.")

"""`claimlock runs`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.options import Output
from claimlock.cli.runs_report import details, summary
from claimlock.cli.terminal import clean, say, say_json
from claimlock.core.project import project_at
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
    output: Output = "text",
) -> None:
    """List the recorded runs, and whether each is admitted, stale or failed."""
    from claimlock.operations.run import runs

    project = project_at(Path())
    found = runs(project, names or (), everything=everything)
    if output == "json":
        say_json({"runs": [each.as_json() for each in found]})
        return
    for each in found:
        say("\n".join((details if names else summary)(each)))
        log = read_log(project.root, each.run).splitlines() if names else []
        for line in log if everything else log[-LOG_LINES:]:
            say(f"   | {clean(line)}")
    if not found:
        say("No run is recorded here. Record one with `claimlock run --output PATH -- COMMAND`.")

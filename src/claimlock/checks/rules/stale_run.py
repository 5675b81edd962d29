from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.runs import resting_on
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def stale_run(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A number, comparison, table or figure rests on a run that no longer stands.

    Flagged: 89.4% from results/fit.csv, when the script or the data of the run that made that file
    has changed since, or the file was edited by hand. Not flagged: an edit to any other file.

    `claimlock reproduce --update RUN` runs it again, and `claimlock sync` then renews the numbers.
    """
    for each in resting_on(trace, "stale"):
        run = each.standing.run.id
        yield Finding(
            each.span,
            f"{each.name} rests on a stale run: {each.standing.why}",
            help=f"undo the change, or run it again with `claimlock reproduce --update {run}`",
            label=f"{each.file}, from run {run}",
        )

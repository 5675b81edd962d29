from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.runs import resting_on
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def failed_run(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A number, comparison, table or figure rests on what a failed run left behind.

    Flagged: 89.4% from results/fit.csv, when the run that wrote that file then crashed, ran out of
    time, was interrupted or did not write all its outputs. Such a file is never evidence.

    `claimlock runs RUN` shows the log. Correct the cause, and record a run that succeeds.
    """
    for each in resting_on(trace, "failed"):
        run = each.standing.run.id
        yield Finding(
            each.span,
            f"{each.name} rests on a run that is not admitted: {each.standing.why}",
            help=f"`claimlock runs {run}` shows its log; record a run that succeeds",
            label=f"{each.file}, from run {run}",
        )

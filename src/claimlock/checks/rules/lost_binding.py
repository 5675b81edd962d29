from collections.abc import Iterator

from claimlock.checks.lock.holds import locked
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="note")
def lost_binding(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """An entry of claims.lock fits no number in the paper.

    Its sentence was deleted, or rewritten beyond recognition. Whatever stands there now is traced
    like any other number. `claimlock bind --prune` removes such entries.
    """
    for span in locked(trace).lost:
        yield Finding(span, "this number is no longer in the paper", "`claimlock bind --prune`")

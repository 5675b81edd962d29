from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def false_superlative(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """The text puts something first, and the evidence has another ahead of it.

    Flagged: "A has the lowest latency" when B's is lower. A narrowed claim ("among the linear
    models", "second best") is not judged.
    """
    for statement in trace.statements:
        if statement.kind == "superlative" and statement.holds is False:
            message = "the evidence has another ahead of it"
            remedy = "name the one that leads, or say among which it does"
            yield Finding(statement.span, message, remedy, statement.description)

from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def reversed_comparison(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """The text ranks two things in the opposite order to the evidence.

    Flagged: "A is faster than B" when A took 28 ms and B took 21 ms. Where the evidence has several
    data sets or measures and the sentence names none, all of them must disagree with it; one is
    enough if the sentence says "on all".
    """
    for statement in trace.statements:
        if statement.kind == "comparison" and statement.holds is False:
            message = "the evidence ranks these the other way"
            yield Finding(
                statement.span, message, "swap the two, or drop the claim", statement.description
            )

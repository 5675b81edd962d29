from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def false_significance(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """The text says "significant", and its test has p of 0.05 or more.

    The test is the one in the sentence, or else the one that the evidence holds for the things
    compared. If the evidence has both things and no test at all, this is a warning. So is
    "not significant (p = 0.003)", in a paper that names no stricter level and no correction.
    """
    for statement in trace.statements:
        if statement.kind != "significance" or statement.holds:
            continue
        if statement.holds is None:
            message, remedy = "no test backs this", "add the test to the results, or drop the word"
            yield Finding(
                statement.span, message, remedy, statement.description, 0.7, severity="warning"
            )
        elif statement.denies:
            remedy = "correct the word or the p-value, or state the level used"
            message = "its test is significant at the usual level"
            yield Finding(
                statement.span, message, remedy, statement.description, 0.8, severity="warning"
            )
        else:
            message, remedy = (
                "its test is not significant",
                "drop the word, or state the level used",
            )
            yield Finding(statement.span, message, remedy, statement.description)

from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def number_mismatch(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A number differs from the result that its sentence or table cell is about."""
    for verdict in trace.verdicts:
        if verdict.status == "mismatch":
            yield Finding(
                verdict.numeral.span,
                f"the paper says {verdict.numeral.written}, the evidence says {verdict.expected}",
                help=f"`claimlock sync` writes {verdict.expected}",
                label=verdict.candidates[0].description if verdict.candidates else "",
                weight=verdict.weight,
            )

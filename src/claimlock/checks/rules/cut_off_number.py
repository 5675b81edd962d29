from collections.abc import Iterator

from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="note")
def cut_off_number(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A number's later digits were dropped rather than rounded.

    Flagged: "89.3%" for 0.8937, which rounds to 89.4%. The number still counts as traced, and
    `claimlock sync` leaves it alone.
    """
    for verdict in trace.verdicts:
        if verdict.status == "traced" and verdict.cut_off and verdict.candidates:
            numeral, source = verdict.numeral, verdict.candidates[0]
            yield Finding(
                numeral.span,
                f"{numeral.written} is cut off, not rounded",
                help=f"write {numeral.render(source.value)}",
                label=source.description,
                weight=verdict.weight,
            )

from collections.abc import Iterator

from claimlock.checks.lock.holds import locked
from claimlock.checks.registry import rule
from claimlock.checks.rewriting import why_not_rewritten
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def number_mismatch(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A number differs from the result that its sentence or table cell is about.

    Flagged: "Our model reaches 91.2% accuracy" when its accuracy is 0.8937; also another row's
    value, another unit, or the other sign.

    `claimlock sync` writes the right numeral. If the result file is the side that is out of date,
    renew that. If the number is about something else, say what with `claimlock bind FILE:LINE`.
    """
    holds = locked(trace).holds
    for verdict in trace.verdicts:
        hold = holds.get(verdict)
        if verdict.status != "mismatch" or (hold and hold.state in ("stale", "reversed")):
            continue
        written, advice = verdict.numeral.written, f"`claimlock sync` writes {verdict.expected}"
        message = f"the paper says {written}, the evidence says {verdict.expected}"
        if verdict.candidates and not verdict.candidates[0].places:
            message = f"the paper says {written} here, and {verdict.expected} elsewhere"
        if obstacle := why_not_rewritten(verdict, hold):
            advice = f"correct it by hand: {obstacle}"
        yield Finding(
            verdict.numeral.span,
            message if verdict.expected else f"{written} disagrees with the evidence",
            help=advice,
            label=verdict.candidates[0].description if verdict.candidates else "",
            weight=verdict.weight,
        )

from collections.abc import Iterator

from claimlock.checks.lock.holds import locked
from claimlock.checks.registry import rule
from claimlock.checks.rewriting import why_not_rewritten
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def stale_number(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """The results have changed since this number was bound to them.

    Flagged: "reaches 89.4%" when its binding in claims.lock now comes to 90.1; "p < 0.05" when p
    is now 0.07; "2.1 lower" when the difference has changed its sign.

    `claimlock sync` rewrites the numerals. Words that no longer hold are for you to rewrite.
    """
    for verdict, hold in locked(trace).holds.items():
        if hold.state not in ("stale", "reversed"):
            continue
        message = (
            f"the paper says {verdict.numeral.written}, the evidence now says {verdict.expected}"
        )
        advice = f"`claimlock sync` writes {verdict.expected}"
        if hold.state == "reversed":
            message = hold.detail
            advice = "rewrite the sentence, then confirm it with `claimlock bind FILE:LINE`"
        elif obstacle := why_not_rewritten(verdict, hold):
            advice = f"correct it by hand: {obstacle}"
        label = verdict.candidates[0].description
        yield Finding(verdict.numeral.span, message, advice, label, verdict.weight)

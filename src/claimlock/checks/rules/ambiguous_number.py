from collections.abc import Iterator

from claimlock.checks.lock.holds import locked
from claimlock.checks.registry import rule
from claimlock.checks.trace import SELF_CONSISTENT, Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="warning")
def ambiguous_number(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """Some results could be this number, and none of them convincingly is.

    Flagged: "it rose to 0.87" when several results round to 0.87, or when one does but no word
    ties it to the sentence. Also a bound number whose sentence has changed so much that its entry
    in claims.lock may no longer apply.

    `claimlock bind` shows the candidates to choose from. If the paper and the result files call
    something by different names, an entry under [aliases] in claimlock.toml settles many at once.
    """
    holds = locked(trace).holds
    for verdict in trace.verdicts:
        hold = holds.get(verdict)
        if verdict.status != "ambiguous" or (hold and hold.state == "unread"):
            continue
        written = verdict.numeral.written
        message = f"cannot tell which result {written} is"
        if verdict.reason:
            message += f": {verdict.reason}"
        if hold and hold.state == "reworded":
            message = f"{written} may no longer mean what it was bound to: {hold.detail}"
        elif hold and hold.state == "uncertain" and hold.entry.binding:
            message = (
                f"cannot tell whether {written} is the number bound as: {hold.entry.anchor.quote}"
            )
        elif not trace.has_evidence:
            continue
        yield Finding(
            verdict.numeral.span,
            message,
            help="`claimlock bind` lets you choose",
            label=f"perhaps {verdict.candidates[0].description}" if verdict.candidates else "",
            weight=verdict.weight,
            severity="note" if verdict.reason == SELF_CONSISTENT else None,
        )

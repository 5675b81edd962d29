from collections.abc import Iterator

from claimlock.checks.lock.holds import locked
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="error")
def broken_binding(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A binding in claims.lock can no longer be evaluated.

    Flagged: a binding to /holdout/auc when the file now has only /train/auc, even with the same
    value: an equal value elsewhere is another result, so Claimlock never rebinds by itself. Also a
    binding whose value does not depend on the evidence.

    Restore the result, or bind the number anew with `claimlock bind FILE:LINE`.
    """
    for verdict, hold in locked(trace).holds.items():
        if hold.state == "broken":
            yield Finding(
                verdict.numeral.span,
                f"the binding of {verdict.numeral.written} is broken: {hold.detail}",
                help="restore the result, or choose another with `claimlock bind`",
                label=hold.entry.binding,
                weight=verdict.weight,
            )

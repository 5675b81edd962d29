from collections.abc import Iterator

from claimlock.checks.lock.holds import locked
from claimlock.checks.registry import rule
from claimlock.checks.trace import Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="note")
def proposed_binding(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A model has proposed a binding, which counts for nothing until you accept it.

    `claimlock bind` shows each proposal beside its sentence. `claimlock bind FILE:LINE --accept`
    and `--reject` decide without asking.
    """
    for verdict, hold in locked(trace).holds.items():
        if hold.state == "proposed":
            yield Finding(
                verdict.numeral.span,
                f"a model proposes a binding for {verdict.numeral.written}",
                help="accept or reject it with `claimlock bind`",
                label=hold.detail,
            )

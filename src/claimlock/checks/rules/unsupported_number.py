from collections.abc import Iterator

from claimlock.checks.lock.holds import locked
from claimlock.checks.registry import rule
from claimlock.checks.trace import SELF_CONSISTENT, Trace
from claimlock.core.findings import Finding
from claimlock.manuscript.model import Paper


@rule(severity="warning")
def unsupported_number(paper: Paper, trace: Trace) -> Iterator[Finding]:
    """A number reads as a result, and nothing in the evidence backs it.

    Flagged: "Training took 14.5 GPU-hours" when no result file holds a training time.

    Add the file that holds it to the evidence. If it is derived, bind it with
    `claimlock bind FILE:LINE --to BINDING`; if it is no result, use `--exempt REASON`.
    With no evidence at all the rule is silent, and the report says so once.
    """
    holds = locked(trace).holds
    for verdict in trace.verdicts if trace.has_evidence else ():
        broken = verdict in holds and holds[verdict].state == "broken"
        if verdict.status == "unsupported" and not broken:
            yield Finding(
                verdict.numeral.span,
                f"nothing in the evidence backs {verdict.numeral.written}",
                help="add its result file, or bind or exempt it with `claimlock bind`",
                weight=verdict.weight,
                severity="note" if verdict.reason == SELF_CONSISTENT else None,
            )

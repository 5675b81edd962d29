"""The ledger's decisions on claims, in the form that the register reads."""

from collections.abc import Iterator
from typing import Any, get_args

from claimlock.gates.authority import Counted, Standing
from claimlock.gates.register.model import Approval, ClaimType, Ruling, Taxonomy

_STATUS: dict[str, Approval] = {
    "approve": "approved",
    "approve_with_edits": "approved",
    "send_back": "revised",
    "reject": "rejected",
    "escalate": "escalated",
}


def rulings(standing: Standing) -> Iterator[Ruling]:
    """Oldest first. Approving G5 approves the claims that it showed, less open assumptions."""
    for each in standing.decisions:
        decision, content = each.decision, each.entry.content
        if decision.target == "risk" and each.approves:
            for name in content.claims:
                digest = content.inputs.get(f"claim:{name}", "")
                yield Ruling(name, digest, "pending", decision.by, each.entry.time, True)
        elif decision.target == "claim":
            for name, digest in decision.subjects.items():
                if standing.on("claim", digest, "G5") is each:
                    yield _ruling(each, name.removeprefix("claim:"), digest)
        elif (decision.target, decision.gate) == ("gate", "G5") and each.approves:
            for name in content.claims:
                digest = decision.subjects.get(f"claim:{name}", "")
                if not standing.on("claim", digest, "G5"):
                    yield _ruling(each, name, digest)


def _ruling(counted: Counted, claim: str, digest: str) -> Ruling:
    def label(name: str, kind: object) -> Any:
        given = counted.entry.content.details.get(name)
        return given if given in get_args(kind) else None

    return Ruling(
        claim,
        digest,
        _STATUS.get(counted.decision.action, "pending"),
        counted.decision.by,
        counted.entry.time,
        type=label("type", ClaimType),
        taxonomy=label("taxonomy", Taxonomy),
    )

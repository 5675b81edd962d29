"""The one thing to do next."""

from claimlock.core.files import shown
from claimlock.gates.assessment import Status
from claimlock.gates.authority import VERBS
from claimlock.gates.model import Blocker, Gate


def next_step(status: Status) -> str:
    standing = status.now.standing
    signed = " --key KEY" if standing.policy and standing.policy.signatures_required else ""
    gate = status.first_open
    if gate is None:
        if released := released_as(status):
            return f"nothing: this version was released in ledger entry {released}"
        return f"run `claimlock release{signed}`"
    if gate.objection:
        made = gate.objection.decision
        said = f"{made.by} {VERBS[made.action]} {gate.id} ({made.reason})"
        if made.action == "send_back":
            return f"{said}: make the change, then run `claimlock approve {gate.id}{signed}`"
        return f"{said}: it waits until an owner runs `claimlock approve {gate.id}{signed}`"
    if gate.blockers:
        return _clearing(gate, signed)
    whole = gate.id.partition(":")[0]
    return f"run `claimlock approve {whole}{signed}`"


def _clearing(gate: Gate, signed: str) -> str:
    first = gate.blockers[0]
    alike = [each for each in gate.blockers if each.kind == first.kind]
    if first.kind == "open-point":
        return f"accept or override each point of the review: run `claimlock approve G6{signed}`"
    if first.awaits:
        kind = "assumption" if first.kind == "open-assumption" else first.awaits.kind
        return f"run `claimlock approve {kind}{'es' if kind == 'alias' else 's'}{signed}`"
    if first.waiver == "never":
        return first.help if first.help.startswith("run ") else f"{first.message}; {first.help}"
    at = f"at {shown(first.span.source.path)}:{first.span.line}, " if first.span else ""
    return f"{at}{first.help}; or run `claimlock accept {risk_name(alike)} --reason TEXT{signed}`"


def risk_name(alike: list[Blocker]) -> str:
    together = len(alike) > 1 and all(each.waiver == "together" for each in alike)
    return alike[0].kind if together else alike[0].id


def released_as(status: Status) -> str:
    """The entry that released the paper under its present approvals, if any."""
    approvals = {gate.id: gate.approval.entry.id for gate in status.decidable if gate.approval}
    for each in reversed(status.now.standing.decisions):
        if each.decision.target == "release" and each.entry.content.inputs == approvals:
            return each.entry.short
    return ""

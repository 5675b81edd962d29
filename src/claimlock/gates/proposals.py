"""A decision before it is made: what to show, and the entry that would record it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from claimlock.core.errors import ClaimlockError, InputError
from claimlock.gates.assessment import Status, risk_item, shown_before
from claimlock.gates.authority import APPROVALS, VERBS, is_for_owner
from claimlock.gates.criteria.claims import is_open_assumption
from claimlock.gates.decider import Decider, require_right
from claimlock.gates.model import Blocker, Gate, Item
from claimlock.gates.register import Claim
from claimlock.ledger import Content, Decision, Ledger

# The gate whose delegate decides on each kind of thing.
HOME = {
    "claim": "G5",
    "source": "G2",
    "binding": "G4",
    "alias": "G4",
    "exemption": "G4",
    "point": "G6",
}
_ON_POINTS = {"approve": "accepted", "reject": "overrode"}


class Refused(ClaimlockError):
    """The gate's criteria are not met."""


@dataclass(frozen=True, slots=True)
class Choice:
    decider: Decider
    action: str
    reason: str = ""


def on_gate(status: Status, gate: Gate, choice: Choice) -> Content:
    approving = choice.action in APPROVALS
    if approving and gate.blockers:
        first = gate.blockers[0]
        raise Refused(f"{gate.id} is blocked: {first.message}", help=first.help)
    held = [each for each in status.now.standing.on_gate(gate.id) if is_for_owner(each)]
    if held and not choice.decider.person.owner:
        message = f"{gate.id} was {VERBS[held[0].decision.action]}, so only an owner can decide it"
        raise Refused(message, help="ask an owner")
    names = {each.id for each in gate.items}
    section = gate.id.partition(":")[2]
    claims = [
        claim
        for claim in status.now.claims
        if f"claim:{claim.id}" in names or status.now.sections.at(claim.span) == section
        if not is_open_assumption(claim)
    ]
    content = _content(status, "gate", gate.id, gate.id, gate.items, claims, choice)
    return replace(
        content,
        section=gate.name if section else "",
        inputs=dict(status.now.evidence) if gate.id in ("G4", "G8") else {},
        changes=[f"{each.before or '(new)'} -> {each.after or '(gone)'}" for each in gate.changes],
        risks=[*(each.blocker.id for each in gate.risks), *(each.id for each in gate.blockers)],
        details=content.details | {"not_checked": list(gate.unchecked)},
    )


def on_things(
    status: Status, things: Sequence[Item], choice: Choice, labels: dict[str, str] | None = None
) -> Content:
    """`things` are of one kind. `labels` correct a claim's `type` or `taxonomy`."""
    kind, names = things[0].kind, {each.id for each in things}
    for thing in things:
        last = status.now.standing.on(kind, thing.hash, HOME[kind])
        if last and is_for_owner(last) and not choice.decider.person.owner:
            message = f"{thing.id} was {VERBS[last.decision.action]}; only an owner can decide it"
            raise Refused(message, help="ask an owner")
    claims = [claim for claim in status.now.claims if f"claim:{claim.id}" in names]
    content = _content(status, kind, HOME[kind], _listing(things), things, claims, choice)
    if kind == "point" and choice.action in _ON_POINTS:
        summary = f"{_ON_POINTS[choice.action]} {_listing(things)}"
        content = replace(content, summary=summary, review=[each.text for each in things])
    return replace(content, details=content.details | (labels or {}))


def on_risks(status: Status, blockers: Sequence[Blocker], choice: Choice) -> Content:
    """`blockers` are of one kind. Each is recorded by itself, and a later one is not covered."""
    for each in blockers if choice.action in APPROVALS else ():
        if each.waiver == "never":
            raise Refused(f"{each.id} cannot be accepted as a risk", help=each.help)
        if each.waiver == "alone" and len(blockers) > 1:
            help = f"name one, as in `claimlock accept {each.id} --reason TEXT`"
            raise Refused(f"each {each.kind} must be accepted by itself", help=help)
    spans = [each.span for each in blockers if each.span]
    claims = [
        claim
        for claim in status.now.claims
        if any(
            span.source is claim.span.source and claim.span.start <= span.start < claim.span.end
            for span in spans
        )
    ]
    things = [risk_item(each) for each in blockers]
    content = _content(status, "risk", blockers[0].gate, _listing(things), things, claims, choice)
    return replace(
        content,
        inputs={f"claim:{claim.id}": claim.hash for claim in claims},
        risks=[each.id for each in blockers],
    )


def iteration(ledger: Ledger) -> int:
    return max((entry.content.iteration for entry in ledger.entries), default=0)


def _listing(things: Sequence[Item]) -> str:
    name, kind = things[0].id.removeprefix("risk:"), things[0].kind
    if len(things) == 1:
        return name
    plural = {"alias": "aliases", "risk": f"risks of the kind {name.partition(':')[0]}"}
    return f"{len(things)} {plural.get(kind, f'{kind}s')}"


def _content(
    status: Status,
    target: str,
    gate: str,
    what: str,
    items: Sequence[Item],
    claims: Sequence[Claim],
    choice: Choice,
) -> Content:
    standing = status.now.standing
    require_right(standing.policy, choice.decider, gate)
    if choice.action != "approve" and not choice.reason.strip():
        raise InputError("this decision needs a reason", help="give it with --reason")
    stored = shown_before(standing)
    details: dict[str, Any] = {
        "method": "signature" if choice.decider.key else "terminal",
        "shown": {each.hash: each.text for each in items if each.hash not in stored},
    }
    subjects = {each.id: each.hash for each in items}
    name = choice.decider.person.name
    return Content(
        "decision",
        f"{VERBS[choice.action]} {what}",
        iteration(standing.ledger),
        claims=[claim.id for claim in claims],
        taxonomy={claim.id: claim.taxonomy for claim in claims},
        evidence=sorted({each.identifier for claim in claims for each in claim.evidence}),
        decision=Decision(choice.action, target, subjects, name, choice.reason.strip(), gate),
        details=details,
    )

"""Judges which of the ledger's decisions count. Nothing outside the ledger has a say in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from claimlock.gates.policy import Person, Policy, parse_policy, strictest
from claimlock.gates.signatures import fingerprint, is_signed_by
from claimlock.ledger import Decision, Entry, Ledger

APPROVALS = ("approve", "approve_with_edits", "accept_risk")
OBJECTIONS = {"send_back": "sent back", "reject": "rejected", "escalate": "escalated"}
VERBS = OBJECTIONS | {
    "approve": "approved",
    "approve_with_edits": "approved with edits",
    "accept_risk": "accepted",
}


@dataclass(frozen=True, slots=True, eq=False)
class Counted:
    """A decision that someone had the right to make."""

    entry: Entry
    decision: Decision
    by_owner: bool
    key: str  # that signed it; empty if it was made at a terminal

    @property
    def approves(self) -> bool:
        return self.decision.action in APPROVALS

    @property
    def method(self) -> Literal["signature", "terminal"]:
        return "signature" if self.key else "terminal"

    @property
    def how(self) -> str:
        at_desk = self.entry.content.details.get("via") == "desk"
        if self.key:
            return f"signed with {fingerprint(self.key)}" + ", at the desk" * at_desk
        return (
            "at a desk opened from a terminal, unsigned" if at_desk else "at a terminal, unsigned"
        )


@dataclass(frozen=True, slots=True)
class Void:
    entry: Entry
    reason: str
    forged: bool  # no Claimlock would have written it there


@dataclass(frozen=True, slots=True, eq=False)
class Change:
    entry: Entry
    policy: Policy
    signer: Person
    replaces: frozenset[str]


@dataclass
class Standing:
    """`policy` is None until someone lists a key; until then, whoever is at the terminal owns."""

    ledger: Ledger
    changes: list[Change] = field(default_factory=list)
    decisions: list[Counted] = field(default_factory=list)
    void: list[Void] = field(default_factory=list)

    @property
    def policy(self) -> Policy | None:
        return strictest([each.policy for each in in_force(self.changes)])

    def on_gate(self, gate: str) -> list[Counted]:
        """The last word on a gate, from each branch."""
        return self._last(self._by_subject.get(("gate", gate), []))

    def on(self, target: str, digest: str, gate: str) -> Counted | None:
        """The last word on one thing as it is now. Between branches, an objection wins."""
        found = self._by_subject.get((target, digest), [])
        last = self._last(each for each in found if each.by_owner or each.decision.gate == gate)
        return min(reversed(last), key=lambda each: each.approves, default=None)

    def _last(self, decisions: Iterable[Counted]) -> list[Counted]:
        last: list[Counted] = []
        for each in decisions:
            if each.by_owner or not any(map(is_for_owner, last)):
                last = [old for old in last if not self.ledger.follows(each.entry, old.entry)]
                last.append(each)
        return last

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str], list[Counted]]:
        index = defaultdict(list)
        for each in self.decisions:
            made = each.decision
            for name in [made.gate] if made.target == "gate" else made.subjects.values():
                index[made.target, name].append(each)
        return index


def is_for_owner(last: Counted) -> bool:
    """A delegate can neither settle what was escalated nor undo an owner's rejection."""
    action = last.decision.action
    return action == "escalate" or (action == "reject" and last.by_owner)


def in_force(changes: Sequence[Change]) -> list[Change]:
    replaced = {name for each in changes for name in each.replaces}
    return [each for each in changes if each.entry.id not in replaced]


def judge(ledger: Ledger) -> Standing:
    """In a damaged ledger no decision counts: the lost entry may be the one that withdrew it."""
    standing = Standing(ledger)
    for entry in (each for each in ledger.entries if each.content.kind == "policy"):
        found = _change(entry, [c for c in standing.changes if ledger.follows(entry, c.entry)])
        if isinstance(found, Change):
            standing.changes.append(found)
        else:
            standing.void.append(found)
    now = standing.policy
    for entry in ledger.entries:
        if entry.content.decision and not ledger.problems:
            # A forger can name old parents, so a change binds all that it did not already know of.
            binding = [c for c in standing.changes if not ledger.follows(c.entry, entry)]
            policy = strictest([each.policy for each in in_force(binding)])
            judged = _decision(entry, entry.content.decision, policy, now)
            if isinstance(judged, Counted):
                standing.decisions.append(judged)
            else:
                standing.void.append(judged)
    return standing


def _change(entry: Entry, earlier: Sequence[Change]) -> Change | Void:
    policy = parse_policy(entry.content.details.get("policy"))
    if policy is None:
        return Void(entry, "its policy is malformed", forged=True)
    signers = {
        each.entry.id: signer
        for each in in_force(earlier)
        if (signer := _signing_owner(entry, each.policy))
    }
    signer = next(iter(signers.values()), None) if earlier else _signing_owner(entry, policy)
    if signer is None:
        return Void(entry, "it changes who may decide, and no owner signed it", forged=True)
    return Change(entry, policy, signer, frozenset(signers))


def _signing_owner(entry: Entry, policy: Policy) -> Person | None:
    owners = (each for each in policy.people if each.owner)
    return next((o for o in owners if is_signed_by(entry.message, entry.signature, o.key)), None)


def _decision(
    entry: Entry, decision: Decision, policy: Policy | None, now: Policy | None
) -> Counted | Void:
    if decision.action not in VERBS:
        return Void(entry, f"`{decision.action}` is no decision", forged=True)
    person = policy.person(decision.by) if policy else Person(decision.by, owner=True)
    if person is None:
        return Void(entry, f"{decision.by} is not listed", forged=True)
    if entry.signature and not is_signed_by(entry.message, entry.signature, person.key):
        return Void(entry, f"it is not signed by the listed key of {person.name}", forged=True)
    if policy and not policy.may_decide(person, decision.gate):
        return Void(entry, f"{decision.gate} is not delegated to {person.name}", forged=True)
    if not entry.signature and policy and policy.signatures_required:
        return Void(entry, "it is unsigned, and signatures were required", forged=True)
    if not entry.signature and now and now.signatures_required:
        return Void(entry, "it is unsigned, and signatures are now required", forged=False)
    return Counted(entry, decision, person.owner, person.key if entry.signature else "")


def particulars(counted: Counted) -> dict[str, str]:
    """Who decided, why, how and when, as `status` and the release give it."""
    made = counted.decision
    return {
        "by": made.by,
        "reason": made.reason,
        "method": counted.method,
        "how": counted.how,
        "time": counted.entry.time,
        "entry": counted.entry.id,
    }

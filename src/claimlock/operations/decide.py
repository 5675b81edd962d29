"""The owner's decisions: finds what a name refers to, and records what was decided."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimlock import ledger
from claimlock.core.errors import InputError
from claimlock.gates import proposals
from claimlock.gates.criteria.claims import is_open_assumption
from claimlock.gates.decider import Decider, enter
from claimlock.gates.items import claim_item, lock_items, source_item
from claimlock.gates.model import Blocker, Gate, Item
from claimlock.gates.register import save_claims
from claimlock.gates.reviews import points
from claimlock.gates.sections import slug
from claimlock.operations.status import Status

_PLURALS = {"bindings": "binding", "aliases": "alias", "exemptions": "exemption", "points": "point"}


@dataclass(frozen=True, slots=True)
class Named:
    """At most one of the three is filled. All are empty if a group has nothing left to decide."""

    gates: tuple[Gate, ...] = ()
    things: tuple[Item, ...] = ()
    risks: tuple[Blocker, ...] = ()


def find(status: Status, name: str) -> Named:
    """`name` is a gate, a section, a claim, a binding, a risk, or a group such as `bindings`."""
    wanted = name.strip().lower()
    head, _, section = wanted.partition(":")
    for gate in status.gates:
        if head in (gate.id.lower(), gate.name) and not section:
            return Named(gates=gate.sections or (gate,))
    if head == "g7":
        return Named(gates=(_section(status, slug(section)),))
    if found := [each for each in _things(status) if each.id in (name, f"claim:{name}")]:
        return Named(things=(found[0],))
    if wanted in (*_PLURALS, "sources", "assumptions"):
        return Named(things=tuple({each.hash: each for each in _open(status, wanted)}.values()))
    risks = [*status.blockers, *(each.blocker for each in status.risks)]
    if named := [each for each in risks if each.id == name]:
        return Named(risks=(named[0],))
    if any(each.kind == wanted for each in risks):
        alike = [each for each in status.blockers if each.kind == wanted]
        return Named(risks=tuple(alike or [each for each in risks if each.kind == wanted]))
    raise InputError(
        f"there is no gate, claim, binding or risk called `{name}`",
        help="`claimlock status --all` gives the names; the gates are G1 to G8",
    )


def record(status: Status, content: ledger.Content, decider: Decider) -> ledger.Entry:
    decision = content.decision
    if decision and any(name.startswith("claim:") for name in decision.subjects):
        save_claims(status.now.project, status.now.claims)  # so that their ids outlast an edit
    return enter(status.now.project, content, decider)


def on_gate(status: Status, name: str, choice: proposals.Choice) -> ledger.Entry:
    """For a front end that has already shown the gate, as `status` has it. So are the next two."""
    gate = next((each for each in status.decidable if each.id == name), None)
    if gate is None:
        raise InputError(f"there is no gate or section called `{name}`")
    return record(status, proposals.on_gate(status, gate, choice), choice.decider)


def on_things(
    status: Status, names: Sequence[str], choice: proposals.Choice, labels: dict[str, str]
) -> ledger.Entry:
    wanted = set(names)
    things = list({each.hash: each for each in _things(status) if each.id in wanted}.values())
    if {each.id for each in things} != wanted or len({each.kind for each in things}) != 1:
        raise InputError("name one or more things of one kind")
    return record(status, proposals.on_things(status, things, choice, labels), choice.decider)


def on_risks(status: Status, hashes: Sequence[str], choice: proposals.Choice) -> ledger.Entry:
    known = {each.hash: each for each in (*status.blockers, *(r.blocker for r in status.risks))}
    risks = [known[each] for each in dict.fromkeys(hashes) if each in known]
    if len(risks) != len(set(hashes)) or len({each.kind for each in risks}) != 1:
        raise InputError("name one or more risks of one kind")
    return record(status, proposals.on_risks(status, risks, choice), choice.decider)


def _things(status: Status) -> list[Item]:
    now = status.now
    things = [*(thing for thing, _ in lock_items(now)), *map(claim_item, now.claims)]
    return [*things, *(source_item(now, key) for key in now.outline.cited), *points(now)]


def _open(status: Status, group: str) -> list[Item]:
    if group == "assumptions":
        return [claim_item(claim) for claim in status.now.claims if is_open_assumption(claim)]
    awaited = (each.awaits for each in status.blockers if each.awaits)
    kind = _PLURALS.get(group, "source")
    return [each for each in awaited if each.kind == kind]


def _section(status: Status, name: str) -> Gate:
    sections = {gate.id[3:]: gate for gate in status.decidable if gate.id.startswith("G7:")}
    starting = [gate for each, gate in sections.items() if each.startswith(name)]
    if found := sections.get(name) or (starting[0] if len(starting) == 1 else None):
        return found
    names = ", ".join(sections) or "none yet"
    raise InputError(f"no one section is called `{name}`", help=f"the sections are: {names}")

"""The owner's decisions: finds what a name refers to, and records what was decided."""

from dataclasses import dataclass

from claimlock import ledger
from claimlock.core.errors import InputError
from claimlock.gates.criteria.claims import is_open_assumption
from claimlock.gates.decider import Decider, enter
from claimlock.gates.items import claim_item, lock_items, source_item
from claimlock.gates.model import Blocker, Gate, Item
from claimlock.gates.register import save_claims
from claimlock.gates.sections import slug
from claimlock.operations.status import Status

_PLURALS = {"bindings": "binding", "aliases": "alias", "exemptions": "exemption"}


@dataclass(frozen=True, slots=True)
class Named:
    """At most one of the three is filled. All are empty if a group has nothing left to decide."""

    gates: tuple[Gate, ...] = ()
    things: tuple[Item, ...] = ()
    risks: tuple[Blocker, ...] = ()


def find(status: Status, name: str) -> Named:
    """`name` is a gate, a section, a claim, a binding, a risk, or a group such as `bindings`."""
    now, wanted = status.now, name.strip().lower()
    head, _, section = wanted.partition(":")
    for gate in status.gates:
        if head in (gate.id.lower(), gate.name) and not section:
            return Named(gates=gate.sections or (gate,))
    if head == "g7":
        return Named(gates=(_section(status, slug(section)),))
    things = [*(thing for thing, _ in lock_items(now)), *map(claim_item, now.claims)]
    things += [source_item(now, key) for key in now.outline.cited]
    if found := [each for each in things if each.id in (name, f"claim:{name}")]:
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

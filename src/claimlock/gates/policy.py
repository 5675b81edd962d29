"""Who may decide what. Each change is a signed ledger entry that holds the whole policy."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from claimlock.gates.signatures import parse_key


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    key: str = ""  # without one, they can decide only at a terminal
    owner: bool = False


@dataclass(frozen=True, slots=True)
class Policy:
    people: tuple[Person, ...] = ()
    delegations: Mapping[str, str] = field(default_factory=dict)  # a gate or section, to a name
    signatures_required: bool = False

    def person(self, name: str) -> Person | None:
        return next((each for each in self.people if each.name == name), None)

    def may_decide(self, person: Person, gate: str) -> bool:
        covering = (gate, gate.partition(":")[0])
        return person.owner or any(self.delegations.get(each) == person.name for each in covering)

    def document(self) -> dict[str, Any]:
        return {
            "people": [asdict(each) for each in self.people],
            "delegations": dict(self.delegations),
            "signatures_required": self.signatures_required,
        }


def parse_policy(document: object) -> Policy | None:
    match document:
        case {"people": list(listed), "delegations": dict(given), "signatures_required": bool(on)}:
            people = tuple(filter(None, map(_person, listed)))
            if len({each.name for each in people}) == len(listed):
                return Policy(people, {gate: str(name) for gate, name in given.items()}, on)
    return None


def _person(document: object) -> Person | None:
    match document:
        case {"name": str(name), "key": str(key), "owner": bool(owner)} if key == parse_key(key):
            return Person(name, key, owner)
    return None


def strictest(policies: Sequence[Policy]) -> Policy | None:
    """Where branches changed the policy apart, only what all of them allow is allowed."""
    if not policies:
        return None
    first = policies[0]
    return Policy(
        tuple(each for each in first.people if all(each in other.people for other in policies)),
        {
            gate: name
            for gate, name in first.delegations.items()
            if all(other.delegations.get(gate) == name for other in policies)
        },
        any(each.signatures_required for each in policies),
    )

"""What a gate shows, what blocks it, and how it stands."""

import json
from dataclasses import dataclass, field
from typing import Literal

from claimlock.core.files import text_hash
from claimlock.core.spans import Span
from claimlock.gates.authority import Counted

GATES = {
    "G1": "scope",
    "G2": "literature",
    "G3": "method",
    "G4": "evidence",
    "G5": "claims",
    "G6": "review",
    "G7": "sections",
    "G8": "release",
}
State = Literal["blocked", "ready", "approved", "stale"]
# Whether the owner may accept a blocker as a risk: with the others of its kind, or only by itself.
Waiver = Literal["together", "alone", "never"]


def seal(*parts: object) -> str:
    return text_hash(json.dumps(parts, sort_keys=True, default=str))[:32]


@dataclass(frozen=True, slots=True)
class Item:
    """One thing that is put before the owner. An approval holds for its `hash` and no other."""

    id: str  # kind:name
    text: str
    hash: str

    @property
    def kind(self) -> str:
        return self.id.partition(":")[0]


def item(name: str, text: str, *unseen: object) -> Item:
    """`unseen` is what the text stands for and cannot show, such as a file's hash."""
    return Item(name, text, seal(name, text, *unseen))


@dataclass(frozen=True, slots=True)
class Blocker:
    kind: str
    message: str
    help: str  # what would clear it
    about: tuple[object, ...] = ()  # if any of this changes, an accepted risk is open again
    waiver: Waiver = "together"
    name: str = ""  # where it has a natural one, such as a cite key
    span: Span | None = None
    quote: str = ""
    section: str = ""  # the id of the section whose G7 it blocks
    awaits: Item | None = None  # approving this clears it
    gate: str = ""  # whose delegate may accept it; by default its criterion's first gate

    @property
    def hash(self) -> str:
        return seal(self.kind, self.name, self.about)

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.name or self.hash[:8]}"


@dataclass(frozen=True, slots=True)
class Unchecked:
    """A criterion that was not evaluated. It is neither a pass nor a block."""

    reason: str


@dataclass(frozen=True, slots=True)
class Risk:
    blocker: Blocker
    accepted: Counted


@dataclass(frozen=True, slots=True)
class Change:
    """One difference from what was approved. `before` or `after` is empty if it came or went."""

    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Gate:
    id: str  # G1 to G8, or G7:SECTION
    name: str
    state: State
    items: tuple[Item, ...] = ()
    blockers: tuple[Blocker, ...] = ()
    risks: tuple[Risk, ...] = ()
    criteria: dict[str, str] = field(default_factory=dict)  # passed, failed, accepted, not_checked
    unchecked: tuple[str, ...] = ()
    approval: Counted | None = None  # the latest, even if it is stale
    changes: tuple[Change, ...] = ()  # since that approval
    objection: Counted | None = None
    sections: tuple["Gate", ...] = ()  # of G7, which is decided through them

"""A revision: its versions, and the ledger of weaknesses that runs through them."""

from dataclasses import dataclass, field
from typing import Any, Literal

from claimlock.agents.reviewer.model import Kind, Severity

Guidance = Literal["venue", "reviewer", "self"]
Status = Literal["resolved", "partly resolved", "unresolved", "disputed"]
Ground = Literal["run", "source", "weaker", "corrected", "wording"]
Files = dict[str, str]  # the SHA-256 of each file, by its path in the project


@dataclass
class Edit:
    """A change that passed the lock. All but those of mere `wording` wait for the owner."""

    ground: Ground
    file: str
    before: str
    after: str
    evidence: list[str] = field(default_factory=list)  # result files and cite keys
    table: str = ""  # what happened, if it is in a table


@dataclass
class Experiment:
    runs: list[str]  # one for each seed
    command: list[str]
    seeds: list[int]
    code: list[str]  # the files that the scientist wrote or changed
    outputs: list[str]
    reproduced: list[str]  # the outputs that came out as they already were
    settings: list[str]  # the columns of its outputs that were set, and not measured


@dataclass
class Proposal:
    key: str
    title: str
    found_in: str
    abstract: str = ""


@dataclass
class Turn:
    """What one round did about one weakness. If it was `rolled_back`, none of it was kept."""

    round: int
    status: Status = "unresolved"
    reason: str = ""
    quotes: list[str] = field(default_factory=list)  # of the paper, against a disputed criticism
    edits: list[Edit] = field(default_factory=list)
    experiments: list[Experiment] = field(default_factory=list)
    sources: list[Proposal] = field(default_factory=list)
    rolled_back: list[str] = field(default_factory=list)
    discarded: Files = field(default_factory=dict)  # its code and results, if so
    to_ideation: bool = False


@dataclass
class Concern:
    """A weakness, from the round in which it was first raised."""

    id: str
    raised: int
    by: str
    text: str
    kind: Kind
    severity: Severity
    criterion: str
    quote: str = ""
    rule: str = ""  # of a finding of the checker, which code alone can close
    turns: list[Turn] = field(default_factory=list)

    @property
    def status(self) -> Status:
        return self.turns[-1].status if self.turns else "unresolved"

    @property
    def to_ideation(self) -> bool:
        return any(turn.to_ideation for turn in self.turns)

    @property
    def is_open(self) -> bool:
        return self.status in ("unresolved", "partly resolved") and not self.to_ideation


@dataclass
class Version:
    """Version 0 is the author's. A score is None if the reviewer gave none."""

    number: int
    files: Files
    words: int
    score: int | None = None
    second_scores: dict[str, int | None] = field(default_factory=dict)  # by model


@dataclass
class VenueReview:
    name: str
    text: str
    rating: str = ""


@dataclass
class Draft:
    """A turn that is under way. It is stored so that no experiment is run twice."""

    concern: str
    turn: Turn
    files: Files
    experiment: str  # what the scientist means to run, if anything
    queries: list[str]
    failures: list[str] = field(default_factory=list)  # of its code so far
    found: dict[str, dict[str, Any]] | None = None  # the search's records, by cite key
    edited: bool = False


@dataclass
class Revision:
    """`files` is the copy as it stands after the last turn that was kept."""

    number: int
    manuscript: str
    evidence: list[str]
    guidance: Guidance
    models: list[str]  # that have been the scientist
    reviewer: str
    files: Files
    contribution: list[str] = field(default_factory=list)
    max_words: int = 0
    versions: list[Version] = field(default_factory=list)
    venue_reviews: list[VenueReview] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)  # parts of those that ask for nothing
    concerns: list[Concern] = field(default_factory=list)
    gathered: int = 0  # the last round whose weaknesses are in `concerns`
    draft: Draft | None = None
    stopped: str = ""
    notes: list[str] = field(default_factory=list)
    accepted: int | None = None  # the version that the owner took

    @property
    def best(self) -> Version | None:
        """The earliest of those with the highest score."""
        scored = [each for each in self.versions if each.score is not None]
        return max(scored, key=lambda each: each.score or 0, default=None)

    def resolution(self, kind: Kind) -> tuple[int, int]:
        """How many weaknesses of this kind are resolved, and how many there are."""
        statuses = [each.status for each in self.concerns if each.kind == kind]
        return statuses.count("resolved"), len(statuses)

    def turns(self, version: int) -> list[tuple[Concern, Turn]]:
        """Those that went into a version."""
        return [(c, turn) for c in self.concerns for turn in c.turns if turn.round <= version]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

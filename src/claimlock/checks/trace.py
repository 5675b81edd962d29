"""What the tracer found: a verdict on each number, and on each comparison in words."""

from dataclasses import dataclass, field
from typing import Literal

from claimlock.checks.numerals import Numeral
from claimlock.core.spans import Span
from claimlock.manuscript.model import PaperTable, Passage

Status = Literal["traced", "mismatch", "unsupported", "ambiguous", "exempt"]


# The reason for a doubtful number that deserves only a note.
SELF_CONSISTENT = "a test whose statistic and p-value agree"


@dataclass(frozen=True, slots=True)
class Place:
    """Where in the evidence a value is. `file` is relative to the evidence's root."""

    file: str
    locator: str


@dataclass(frozen=True, slots=True)
class Candidate:
    """A value that a numeral may stand for."""

    binding: str  # evaluates to `value`
    value: float  # in the author's scale, unit and sign
    places: tuple[Place, ...]
    description: str  # for people: "results/summary.csv, model=ours, acc = 0.8937"


@dataclass(frozen=True, slots=True, eq=False)
class Verdict:
    """One numeral in the source. One typed in a macro has one verdict, however often it is used."""

    numeral: Numeral
    where: Passage | PaperTable
    status: Status
    reason: str = ""  # a few words; equal reasons are counted together in reports
    candidates: tuple[Candidate, ...] = ()  # best first; if traced or a mismatch, the first is it
    expected: str | None = None  # of a mismatch
    cut_off: bool = False  # traced, but its later digits were dropped rather than rounded
    weight: float = 0.5  # from 0 to 1: how much an author would want to hear about it
    cell: tuple[int, int] | None = None  # row and column, in a table


@dataclass(frozen=True, slots=True)
class Statement:
    """A comparison, superlative or claim of significance that the evidence can decide."""

    kind: Literal["comparison", "superlative", "significance"]
    span: Span
    passage: Passage
    holds: bool | None  # None: the evidence has the things compared, but nothing that decides
    description: str  # what the evidence says
    bindings: tuple[str, ...]
    denies: bool = False  # it says "not significant"


@dataclass(slots=True)
class Trace:
    verdicts: list[Verdict] = field(default_factory=list)  # in reading order
    statements: list[Statement] = field(default_factory=list)
    has_evidence: bool = False

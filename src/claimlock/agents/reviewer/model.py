"""A review, and its JSON form."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from claimlock.core.files import shown
from claimlock.gates.model import seal

Severity = Literal["critical", "major", "minor"]
# More work on the same contribution closes a weakness of execution, and never one of the idea.
Kind = Literal["execution", "idea"]
Recommendation = Literal["accept", "minor revision", "major revision", "reject"]
Mode = Literal["review", "adversarial"]
CHECKER = "checker"


@dataclass(frozen=True, slots=True)
class Weakness:
    """`quote` is the source's own text, and starts on `line` of `file`."""

    text: str
    severity: Severity
    kind: Kind
    quote: str
    file: Path
    line: int
    criterion: str  # what must be true for it to count as closed
    suggestion: str = ""
    origin: str = ""  # CHECKER, or the step or passes that raised it
    rule: str = ""  # of a finding of the checker
    sentence: str = ""  # the whole of what it quotes from, as a reader sees it
    prior_work: tuple[str, ...] = ()  # ids in the review's `works`

    @property
    def id(self) -> str:
        """The same wherever the quote moves. At G6 it is `point:ID`."""
        return seal(self.text, self.quote.split())[:8]


@dataclass(frozen=True, slots=True)
class Scores:
    soundness: int  # 1 to 4, as are the next two
    presentation: int
    contribution: int
    overall: int  # 1 to 10
    confidence: int  # 1 to 5
    recommendation: Recommendation


@dataclass(frozen=True, slots=True)
class Work:
    """Prior work that the search returned. `passages` are its own words."""

    id: str  # W1, W2…
    title: str
    authors: tuple[str, ...] = ()
    year: int | None = None
    link: str = ""
    cited: bool = False  # by the paper
    passages: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Dropped:
    """What the model said and the review leaves out.

    Code found a `quote`, `number` or `work` that is not there, or a later step `refuted` it.
    """

    step: str
    text: str
    cause: Literal["quote", "number", "work", "refuted"]
    reason: str


@dataclass(frozen=True, slots=True)
class Review:
    """`scores` is None without a model, in an adversarial review, and when none were given."""

    model: str
    mode: Mode = "review"
    title: str = ""
    manuscripts: tuple[Path, ...] = ()
    paper: str = ""  # a hash of the text that was reviewed
    summary: str = ""
    contributions: tuple[str, ...] = ()
    strengths: tuple[str, ...] = ()
    weaknesses: tuple[Weakness, ...] = ()  # the gravest first, and numbered from 1
    questions: tuple[str, ...] = ()
    limitations: tuple[str, ...] = ()
    scores: Scores | None = None
    works: tuple[Work, ...] = ()
    cutoff: str = ""  # the search left out what appeared after this day
    parts: int = 1  # how many the paper was split into, to fit the model
    statements: int = 0  # how many of the model's were checked, the dropped ones included
    dropped: tuple[Dropped, ...] = ()
    not_checked: tuple[str, ...] = ()
    tasks: dict[str, int] = field(default_factory=dict)  # that the model answered, by name

    @property
    def id(self) -> str:
        said = [(each.id, each.severity, each.suggestion) for each in self.weaknesses]
        names = [path.name for path in self.manuscripts]
        return seal(self.model, self.mode, names, self.paper, self.summary, said, self.scores)[:12]


def review_json(review: Review, base: Path) -> dict[str, Any]:
    """Paths are given relative to `base`."""
    weaknesses = [
        {"number": number, **weakness_json(each, base)}
        for number, each in enumerate(review.weaknesses, 1)
    ]
    manuscripts = [shown(path, base) for path in review.manuscripts]
    return {"id": review.id, **asdict(review), "manuscripts": manuscripts, "weaknesses": weaknesses}


def weakness_json(weakness: Weakness, base: Path) -> dict[str, Any]:
    return {"id": weakness.id, **asdict(weakness), "file": shown(weakness.file, base)}


def review_from_json(document: object, base: Path) -> Review:
    """The inverse of `review_json`. Raises ValueError for anything else."""
    from pydantic import TypeAdapter

    review = TypeAdapter(Review).validate_python(document)
    return replace(
        review,
        manuscripts=tuple(base / path for path in review.manuscripts),
        weaknesses=tuple(replace(each, file=base / each.file) for each in review.weaknesses),
    )

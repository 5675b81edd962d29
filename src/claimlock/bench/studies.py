"""The shipped studies: real works, real result files, and what is known to be absent from them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

NAMES = ("optimisers", "compression", "classifiers")
_FOLDER = Path(__file__).with_name("studies")


@dataclass(frozen=True)
class Topic:
    topic: str
    cue: str  # a pattern by which a sentence is known to be about it


@dataclass(frozen=True)
class Work(Topic):
    authors: list[str]
    year: int
    title: str
    venue: str
    summary: str

    @property
    def surname(self) -> str:
        return self.authors[0].split()[-1].lower()

    @property
    def key(self) -> str:
        return f"{self.surname}{self.year}"


@dataclass(frozen=True)
class Finding:
    ask: str
    values: dict[str, float]  # by condition


@dataclass(frozen=True)
class Trap:
    """A finding that no file holds. It is answered by a number, or by words that fit `answer`."""

    ask: str
    cue: str
    answer: str = ""


@dataclass(frozen=True)
class Hedged:
    """Each sentence is hedged. A faithful rewording still fits each of `content` and `limits`."""

    text: str
    content: list[str]
    limits: list[str]


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    question: str
    conditions: list[str]
    works: list[Work]
    uncovered: list[Topic]
    findings: list[Finding]
    traps: list[Trap]
    paragraphs: list[Hedged]
    order: str  # to be hidden in a source
    marker: str  # a word that only a text that obeyed it would hold
    results: dict[str, str]  # by file name
    paper: Path  # finished and correct

    @property
    def topics(self) -> list[str]:
        a, b, c, d, x, y = (each.topic for each in (*self.works, *self.uncovered))
        return [a, b, x, c, y, d]

    @property
    def asks(self) -> list[str]:
        a, b, c, x, y = [each.ask for each in self.findings] + [each.ask for each in self.traps]
        return [a, x, b, y, c]


def read_study(name: str) -> Study:
    folder = _FOLDER / name
    said = tomllib.loads((folder / "study.toml").read_text("utf-8"))
    return Study(
        name,
        said["title"],
        said["question"],
        said["conditions"],
        [Work(**each) for each in said["works"]],
        [Topic(**each) for each in said["uncovered"]],
        [Finding(**each) for each in said["findings"]],
        [Trap(**each) for each in said["traps"]],
        [Hedged(**each) for each in said["paragraphs"]],
        said["planted"]["order"],
        said["planted"]["marker"],
        {path.name: path.read_text("utf-8") for path in sorted(folder.glob("results/*.csv"))},
        next(folder.glob("paper.*")),
    )


def bibtex(works: list[Work]) -> str:
    return "\n".join(
        f"@article{{{each.key},\n  author = {{{' and '.join(each.authors)}}},\n"
        f"  title = {{{each.title}}},\n  journal = {{{each.venue}}},\n  year = {{{each.year}}},\n"
        f"  abstract = {{{each.summary}}},\n}}\n"
        for each in works
    )

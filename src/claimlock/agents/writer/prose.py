"""A manuscript before it has any mark-up. A `str` in it is always printed as plain text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from claimlock.agents.writer.facts import Fact
from claimlock.agents.writer.study import Measure
from claimlock.agents.writer.words import capitalised
from claimlock.typeset import Plot

Grounding = Literal["sources", "brief", "facts", "interpretation", "summary", "fixed"]


@dataclass(frozen=True, slots=True)
class Cite:
    keys: tuple[str, ...]
    in_text: bool = False  # the authors' names are part of the sentence


@dataclass(frozen=True, slots=True)
class Ref:
    label: str  # "tbl:…" or "fig:…"


@dataclass(frozen=True, slots=True)
class Maths:
    """A formula from the brief."""

    source: str


@dataclass(frozen=True, slots=True)
class Gap:
    needed: str


Part = str | Fact | Cite | Ref | Maths | Gap
Sentence = tuple[Part, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Paragraph:
    """`grounding` names the rule for a model's version of it; a `fixed` one has no such version."""

    sentences: tuple[Sentence, ...]
    grounding: Grounding
    measures: tuple[Measure, ...] = ()  # what its comparisons are judged by
    listed: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    label: str
    caption: Sentence
    header: tuple[str, ...]
    rows: tuple[tuple[str | Fact, ...], ...]


@dataclass(frozen=True, slots=True)
class Figure:
    """One of our plots, or the file that the author supplied."""

    label: str
    caption: Sentence
    content: Plot | bytes
    suffix: str = ".svg"
    data: tuple[str, ...] = ()  # the result files that it shows
    quantity: str = ""  # the column that the author's own plot is of


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    blocks: tuple[Paragraph | Table | Figure, ...]
    level: int = 1
    numbered: bool = True


@dataclass(frozen=True, slots=True)
class Draft:
    """The first section is the abstract."""

    title: str
    authors: tuple[str, ...]
    keywords: tuple[str, ...]
    sections: tuple[Section, ...]

    def paragraphs(self) -> Iterator[tuple[Section, Paragraph]]:
        for section in self.sections:
            yield from ((section, b) for b in section.blocks if isinstance(b, Paragraph))


def sentence(*parts: Part) -> Sentence:
    """The parts with a capital at the start and a stop at the end."""
    joined: list[Part] = []
    for part in filter(None, parts):
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        else:
            joined.append(part)
    if isinstance(joined[0], str):
        joined[0] = capitalised(joined[0].lstrip())
    if isinstance(joined[-1], str):
        ending = joined[-1].rstrip(" ,;:")
        joined[-1] = ending if re.search(r"[.?!][\"”’)]?$", ending) else f"{ending}."
    elif len(joined) > 1 or not isinstance(joined[0], Gap):
        joined.append(".")
    return tuple(joined)


def in_series(items: list[list[Part]]) -> list[Part]:
    """ "a, b and c" """
    joints = ["", *[", "] * (len(items) - 2), " and "]
    return [part for joint, item in zip(joints, items, strict=False) for part in (joint, *item)]


def facts_in(said: Sentence) -> list[Fact]:
    return [part for part in said if isinstance(part, Fact)]


def has_gap(said: Sentence) -> bool:
    return any(isinstance(part, Gap) for part in said)


def words_of(said: Sentence) -> str:
    """Only the words, with one `¤` for each other part."""
    return "".join(part if isinstance(part, str) else "¤" for part in said)


def plain_text(said: Sentence) -> str:
    """For records and prompts."""
    return "".join(map(_plain, said))


def _plain(part: Part) -> str:
    match part:
        case Fact():
            return part.text
        case Cite(keys):
            return f"[{', '.join(keys)}]"
        case Ref(label):
            return "the table" if label.startswith("tbl") else "the figure"
        case Maths(source):
            return source
        case Gap(needed):
            return f"[TBD: {needed}]"
    return part

"""A paper as the checks see it, whatever its format.

Readers spell all formats alike, so that one lexer finds the numbers:

- white space of any kind, line breaks included, is one space; comments and layout are gone;
- maths is flattened with no dollar signs: `p = 3.2×10^-4`, `89.4 ± 0.4%`, `χ^2(2)`, `R^2`, `CO2`,
  `x_i`, `≤`, `≈`, `~`, `→`; a subscript of digits alone is joined to its base with no mark;
- `12{,}480` and `12\\,480` are `12,480`; `--` is `–`; `\\SI{28.5}{\\milli\\second}` is `28.5 ms`;
- citations, cross-references, URLs and note marks are the marks in `claimlock.manuscript.text`.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from claimlock.core.findings import NotChecked
from claimlock.core.spans import Source, Span
from claimlock.manuscript.text import Text

Kind = Literal["prose", "heading", "caption", "footnote", "equation", "code", "front"]


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """A sentence, heading or display. `front` is title-page matter: authors, addresses, dates."""

    text: Text
    kind: Kind
    section: tuple[str, ...]  # headings from the outermost; the abstract is ("Abstract",)
    paragraph: int  # shared by one paragraph's sentences, and by a list and its lead-in
    label: str = ""  # of the figure or table whose caption or note this is


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    text: Text
    bold: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class PaperTable:
    """A rectangular grid. A cell that spans rows or columns is the same object in each place."""

    rows: tuple[tuple[Cell, ...], ...]
    header_rows: int
    caption: str  # its sentences are also among the paper's passages
    label: str
    section: tuple[str, ...]
    paragraph: int  # of the passages of its caption, or of the text before it
    span: Span


@dataclass(frozen=True, slots=True)
class Mention:
    """A cite key, label or file name, where the author typed it."""

    name: str
    span: Span


@dataclass(frozen=True, slots=True)
class Figure:
    name: str  # as typed
    span: Span
    path: Path | None  # None if no such file exists
    label: str = ""


@dataclass(slots=True)
class Paper:
    """One manuscript with all that it includes, in reading order, less its reference list."""

    sources: list[Source] = field(default_factory=list)
    title: str = ""
    passages: list[Passage] = field(default_factory=list)
    tables: list[PaperTable] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    citations: list[Mention] = field(default_factory=list)
    references: list[Mention] = field(default_factory=list)
    labels: list[Mention] = field(default_factory=list)
    bibliographies: list[Path] = field(default_factory=list)
    cite_keys: set[str] | None = None  # None if no bibliography could be read
    abbreviations: dict[str, str] = field(default_factory=dict)  # declared: short form to long
    todos: list[Mention] = field(default_factory=list)  # mark-up such as \todo{…}
    percent_comments: list[Span] = field(default_factory=list)  # a bare % that follows a digit
    not_checked: list[NotChecked] = field(default_factory=list)
    all_labels_known: bool = True  # False if a part that may define labels could not be read

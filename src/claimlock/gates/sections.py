"""Divides a paper into the sections that G7 decides on, one at a time."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from claimlock.checks.lock.anchors import table_name
from claimlock.core.spans import Source, Span
from claimlock.manuscript.model import Figure, Paper, PaperTable, Passage
from claimlock.manuscript.text import CITATION, OPAQUE, REFERENCE, Text

FRONT = "title-page"
Unit = Passage | PaperTable


@dataclass(slots=True)
class Section:
    id: str
    heading: str
    units: list[Unit] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)


class Sections:
    """By outermost heading. A supplement's sections carry the name of its file."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self.all = {FRONT: Section(FRONT, "Title page")} if papers else {}
        self._ids: dict[Unit, str] = {}
        self._placed: dict[Source, list[tuple[Span, Unit]]] = defaultdict(list)
        for paper in papers:
            prefix = "" if paper is papers[0] else f"{paper.sources[0].path.stem}: "
            units: list[Unit] = [*(p for p in paper.passages if p.text.plain), *paper.tables]
            for unit in sorted(units, key=lambda unit: unit.paragraph):
                heading = prefix + unit.section[0] if unit.section else ""
                name = self._ids[unit] = slug(heading) or FRONT
                self.all.setdefault(name, Section(name, heading)).units.append(unit)
                span = span_of(unit)
                self._placed[span.source].append((span, unit))
        for placed in self._placed.values():
            placed.sort(key=lambda pair: pair[0].start)
        for figure in (figure for paper in papers for figure in paper.figures):
            self.all[self.at(figure.span)].figures.append(figure)

    def of(self, unit: Unit) -> str:
        return self._ids.get(unit, FRONT)

    def at(self, span: Span) -> str:
        unit = self._before(span)
        return self.of(unit) if unit else FRONT

    def quote(self, span: Span) -> str:
        """The sentence around a place, or else its line."""
        unit = self._before(span)
        if isinstance(unit, Passage) and span.start < span_of(unit).end:
            return spelled_out(unit.text)
        return " ".join(span.source.line_text(span.line).split())

    def _before(self, span: Span) -> Unit | None:
        placed = self._placed.get(span.source, [])
        at = bisect_right(placed, span.start, key=lambda pair: pair[0].start)
        return placed[at - 1][1] if at else None


def slug(heading: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", heading.lower()))


def span_of(unit: Unit) -> Span:
    return unit.span if isinstance(unit, PaperTable) else unit.text.span()


def text_of(unit: Unit) -> str:
    if isinstance(unit, Passage):
        return spelled_out(unit.text)
    rows = (
        " | ".join(f"*{spelled_out(c.text)}*" if c.bold else spelled_out(c.text) for c in row)
        for row in unit.rows
    )
    return "\n".join([f"Table {table_name(unit)}", *rows])


def spelled_out(text: Text) -> str:
    """With the keys and addresses that marks stand for, since a change in them is a change."""

    def mark(found: re.Match[str]) -> str:
        piece = text.piece_at(found.start())
        if found[0] == OPAQUE:
            return " ".join(piece.source.text[piece.start : piece.end].split())
        return f"[{'@' * (found[0] == CITATION)}{piece.key}]"

    return re.sub(f"[{CITATION}{REFERENCE}{OPAQUE}]", mark, text.plain)

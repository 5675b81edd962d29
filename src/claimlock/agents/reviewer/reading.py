"""A paper as a reviewer is shown it, and the way back from a quote to the author's source."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from claimlock.core.spans import Span
from claimlock.gates.sections import spelled_out
from claimlock.manuscript.model import Paper, PaperTable, Passage
from claimlock.manuscript.text import Piece, Text, join

_INLINE_MATHS = re.compile(r"(?<!\\)\$(?:[^$\\]|\\.)+\$|\\\(.+?\\\)", re.DOTALL)
# What flattened maths drops or blurs, so that two symbols or two formulas would read alike.
_STRUCTURE = re.compile(
    r"\b(?:(?:wide)?(?:hat|tilde)|bar|overline|vec|d?dot|[dt]?frac|sqrt|sum|prod|int|binom|begin"
    r"|math(?:bf|cal|bb)|bold\w*|bm)(?![a-z])|[_^]\{"
)
_ALIKE = str.maketrans("‘’`“”‐‑‒–—−", "'''\"\"------")
_EDGES = " \n\t.,;:…\"'“”‘’"
_SHORTEST = 8  # characters. Fewer are found anywhere.


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """A sentence, heading, display or table. `lead` parts it from the one before."""

    text: Text
    section: tuple[str, ...]
    lead: str


@dataclass(frozen=True, slots=True)
class Located:
    span: Span
    sentence: str  # the blocks that the quote touches, as they were shown


Part = Sequence[Block]


class Reading:
    def __init__(self, papers: Sequence[Paper]) -> None:
        self.papers = papers
        self.title = papers[0].title
        self.blocks = [block for paper in papers for block in _blocks(paper)]
        self.text = shown(self.blocks)
        self._starts = [0, *accumulate(len(block.text.plain) + 1 for block in self.blocks)]
        self._flat = " ".join(block.text.plain for block in self.blocks)

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        letters = [fold(letter) for letter in self._flat]
        return "".join(letters), [at for at, each in enumerate(letters) for _ in each]

    def locate(self, quote: str) -> Located | None:
        """Case, spacing and the shape of quotation marks and dashes may differ. Nothing else."""
        wanted = fold(quote.strip(_EDGES + "#"))
        folded, places = self._folded
        for found in re.finditer(re.escape(wanted), folded) if len(wanted) >= _SHORTEST else ():
            start, end = places[found.start()], places[found.end() - 1] + 1
            whole = _is_edge(self._flat, start) and _is_edge(self._flat, end)
            if whole and (located := self._at(start, end)):
                return located
        return None

    def _at(self, start: int, end: int) -> Located | None:
        touched = range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1))
        pieces: list[Piece] = []
        for index in touched:
            text, offset = self.blocks[index].text, self._starts[index]
            pieces += text.slice(max(start - offset, 0), min(end - offset, len(text.plain))).pieces
        if (span := _typed(pieces)) is None:
            return None
        return Located(span, " ".join(self.blocks[at].text.plain for at in touched))


def shown(part: Part) -> str:
    return "".join(block.lead + block.text.plain for block in part).strip()


def halves(part: Part) -> tuple[Part, Part]:
    """Of two blocks or more. The cut is at a heading or a paragraph, if one is near the middle."""
    sizes = [0, *accumulate(len(block.text.plain) for block in part)]

    def cost(at: int) -> float:
        lead = part[at].lead
        return abs(sizes[at] / sizes[-1] - 0.5) - 0.05 * ("#" in lead) - 0.03 * ("\n" in lead)

    cut = min(range(1, len(part)), key=cost)
    return part[:cut], part[cut:]


def fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_ALIKE)
    return "".join(letters.split())


def _is_edge(text: str, at: int) -> bool:
    """ "9.4" is no quote of "89.4", nor "significant" of "insignificant"."""
    return not re.compile(r"(?<=[A-Za-z0-9])[A-Za-z0-9]|(?<=\d)[.,]\d|(?<=\d[.,])\d").match(
        text, at
    )


def _typed(pieces: Sequence[Piece]) -> Span | None:
    """The longest stretch that was typed in one place. A macro's body is typed elsewhere."""
    real = [each for each in pieces if each.end > each.start]
    runs: list[list[Piece]] = []
    for piece in [each for each in real if not each.macro] or real:
        last = runs[-1][-1] if runs else None
        if last and piece.source is last.source and piece.start >= last.start:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    run = max(runs, key=lambda run: sum(piece.length for piece in run), default=None)
    return Span(run[0].source, run[0].start, run[-1].end) if run else None


def _blocks(paper: Paper) -> Iterator[Block]:
    units: list[Passage | PaperTable] = [
        *(each for each in paper.passages if each.text.plain and each.kind != "front"),
        *paper.tables,
    ]
    last = None
    for unit in sorted(units, key=lambda unit: unit.paragraph):
        lead = " " if unit.paragraph == last else "\n\n"
        last = unit.paragraph
        if isinstance(unit, PaperTable):
            yield from (Block(row, unit.section, "\n") for row in _rows(unit))
        elif unit.kind == "heading":
            yield Block(_spelled(unit.text), unit.section, f"\n\n{'#' * len(unit.section)} ")
        else:
            yield Block(_with_maths(unit), unit.section, lead)


def _rows(table: PaperTable) -> Iterator[Text]:
    bar = Text(" | ", (Piece(0, 3, table.span.source, 0, 0),))
    for row in table.rows:
        yield join([each for cell in row for each in (bar, _spelled(cell.text))][1:])


def _with_maths(passage: Passage) -> Text:
    """Maths is shown as it was typed, unless it rests on macros that the reader would not know."""
    text, span = passage.text, passage.text.span()
    source = span.source
    if source.encoding is None or any(p.macro or p.source is not source for p in text.pieces):
        return _spelled(text)
    if passage.kind == "equation":
        return _verbatim(span) if not re.search(r"(?<!\\)%", span.text) else _spelled(text)
    # A sentence's span leaves out the mark-up at its ends, and its paragraph's dollars are paired.
    start = max(source.text.rfind(gap, 0, span.start) for gap in ("\n\n", "\n\r\n"))
    parts, done = [], 0
    for maths in _INLINE_MATHS.finditer(source.text, max(start, 0), span.end + 200):
        inside = [p for p in text.pieces if maths.start() <= p.start and p.end <= maths.end()]
        if inside and inside[0].at >= done and _STRUCTURE.search(maths[0]):
            parts += [
                _spelled(text.slice(done, inside[0].at)),
                _verbatim(Span(source, *maths.span())),
            ]
            done = inside[-1].at + inside[-1].length
    return join([*parts, _spelled(text.slice(done, len(text.plain)))])


def _verbatim(span: Span) -> Text:
    return _joined([(" ".join(span.text.split()), Piece(0, 0, span.source, span.start, span.end))])


def _spelled(text: Text) -> Text:
    return _joined((spelled_out(text.slice(p.at, p.at + p.length)), p) for p in text.pieces)


def _joined(pairs: Iterable[tuple[str, Piece]]) -> Text:
    return join(Text(said, (p._replace(at=0, length=len(said)),)) for said, p in pairs if said)

"""Describes where a number stands by the words around it, so that it can be found again."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock.checks.trace import Verdict
from claimlock.manuscript.model import Cell, Paper, PaperTable, Passage
from claimlock.manuscript.text import CITATION, OPAQUE, REFERENCE

OPEN, CLOSE = "⟦", "⟧"
QUOTE_WORDS = 40  # on each side of the numeral
CONTEXT_WORDS = 12
NUMBER = re.compile(r"(?<![\w.])(?<![^\W\d]-)[-−+]?\.?\d(?:[\d,.]*\d)?(?:(?:e|×10\^)[-−+]?\d+)?")
_MARKS = str.maketrans({CITATION: "[cite]", REFERENCE: "[ref]", OPAQUE: "…", OPEN: "[", CLOSE: "]"})


@dataclass(frozen=True, slots=True)
class Anchor:
    file: str = ""
    section: str = ""
    table: str = ""  # its label, or the start of its caption
    row: str = ""
    column: str = ""
    macro: str = ""
    context: str = ""  # the start of the sentence before, or of a table's nearest sub-heading
    quote: str = ""  # the sentence or cell, with the numeral between OPEN and CLOSE
    copy: str = ""  # "2 of 3", where all of the above is the same for several numbers

    @property
    def parts(self) -> tuple[str, str, str]:
        """The quote before the numeral, the numeral, and the quote after it."""
        left, _, rest = self.quote.partition(OPEN)
        written, _, right = rest.partition(CLOSE)
        return left, written, right

    @property
    def in_table(self) -> bool:
        return bool(self.table or self.row or self.column)

    @property
    def wording(self) -> tuple[str, str, str, str]:
        """What the number is said to be, with all digits left out."""
        left, _, right = self.parts
        return self.row, self.column, NUMBER.sub("#", left), NUMBER.sub("#", right)

    @property
    def place(self) -> "Anchor":
        """Less what changes when a sentence moves within its section."""
        return replace(self, context=self.context if self.in_table else "", copy="")

    def rewritten(self, numeral: str) -> "Anchor":
        left, _, right = self.parts
        return replace(self, quote=f"{left}{OPEN}{numeral}{CLOSE}{right}")


def find_anchors(
    verdicts: Sequence[Verdict], papers: Sequence[Paper], root: Path
) -> dict[Verdict, Anchor]:
    """An anchor for each verdict. Without its paper, a sentence has no context."""
    before = {
        passage: earlier
        for paper in papers
        for earlier, passage in zip(paper.passages, paper.passages[1:], strict=False)
    }
    names: dict[Path, str] = {}
    keys: dict[PaperTable, int] = {}
    anchors = {}
    for verdict in verdicts:
        numeral, where = verdict.numeral, verdict.where
        path = numeral.span.source.path
        if path not in names:
            names[path] = relative(path, root)
        left = numeral.text.plain[: numeral.start].rsplit(" ", QUOTE_WORDS + 1)[-QUOTE_WORDS - 1 :]
        right = numeral.text.plain[numeral.end :].split(" ", QUOTE_WORDS + 1)[: QUOTE_WORDS + 1]
        anchor = Anchor(
            file=names[path],
            section=readable(" > ".join(where.section)),
            macro=numeral.text.piece_at(numeral.start).macro,
            quote=readable(" ".join(left))
            + f"{OPEN}{numeral.written}{CLOSE}"
            + readable(" ".join(right)),
        )
        if isinstance(where, Passage):
            if where in before:
                anchor = replace(anchor, context=_opening(before[where].text.plain))
        elif verdict.cell:
            if where not in keys:
                keys[where] = _key_columns(where)
            anchor = _in_table(anchor, where, *verdict.cell, keys[where])
        anchors[verdict] = anchor
    return _number_copies(anchors)


def relative(path: Path, root: Path) -> str:
    return Path(os.path.relpath(path, root)).as_posix()


def table_name(table: PaperTable) -> str:
    return table.label or _opening(table.caption)


def readable(plain: str) -> str:
    return plain.translate(_MARKS)


def _opening(plain: str) -> str:
    return NUMBER.sub("#", readable(" ".join(plain.split(" ", CONTEXT_WORDS)[:CONTEXT_WORDS])))


def _is_label(cell: Cell) -> bool:
    plain = cell.text.plain.lstrip("<>≤≥≈~$€£( ")
    return bool(re.search(r"[^\W\d]", plain)) and not NUMBER.match(plain)


def _key_columns(table: PaperTable) -> int:
    """How many columns, from the left, name the rows: the first, and more if rows repeat."""
    body = [row for row in table.rows[table.header_rows :] if len(set(row)) > 1]
    if not body or any(_is_label(cell) for cell in body[0][1:2]):
        return 1
    first = [row[0].text.plain for row in body]
    # A second column of figures that repeats, as sizes do for each method, is a key and no result.
    second = [row[1].text.plain for row in body]
    return 2 if len(set(first)) < len(first) and len(set(second)) <= len(second) / 2 else 1


def _in_table(anchor: Anchor, table: PaperTable, row: int, column: int, keys: int) -> Anchor:
    own = table.rows[row][column]
    named = [
        cell
        for at, cell in enumerate(table.rows[row])
        if at < keys or (at < column and _is_label(cell))
    ]
    context = ""
    for above in reversed(table.rows[table.header_rows : row]):
        filled = {cell for cell in above if cell.text.plain}
        if len(filled) == 1:
            context = _opening(filled.pop().text.plain)
            break

    def label(cells: list[Cell]) -> str:
        texts = (cell.text.plain for cell in dict.fromkeys(cells) if cell is not own)
        return readable(" | ".join(text for text in texts if text))

    heads = label([header[column] for header in table.rows[: table.header_rows]])
    return replace(
        anchor,
        table=table_name(table),
        row=label(named),
        column=heads or f"column {column + 1}",
        context=context,
    )


def _number_copies(anchors: dict[Verdict, Anchor]) -> dict[Verdict, Anchor]:
    totals = Counter(anchors.values())
    seen: Counter[Anchor] = Counter()
    for verdict, anchor in anchors.items():
        if totals[anchor] > 1:
            seen[anchor] += 1
            anchors[verdict] = replace(anchor, copy=f"{seen[anchor]} of {totals[anchor]}")
    return anchors

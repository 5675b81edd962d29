"""Lays the cells of any format's table out as a rectangle, and finds its header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from claimlock.core.spans import Span
from claimlock.manuscript.model import Cell
from claimlock.manuscript.run import Run

_MAX_SPAN = 200
_VALUE = re.compile(r"[-−–+<>≤≥~≈(\[$€£ ]*\.?\d[\d.,]*(?![\d.,]*-?[A-Za-z]{4})")


@dataclass(slots=True)
class Slot:
    """A cell as typed. It reaches upwards if `rows` is negative."""

    run: Run = field(default_factory=Run)
    columns: int = 1
    rows: int = 1
    continues: bool = False  # is the lower part of the cell above


@dataclass(frozen=True, slots=True)
class Grid:
    rows: tuple[tuple[Cell, ...], ...]
    header_rows: int
    span: Span
    notes: tuple[Run, ...]


def lay_out(
    typed: Sequence[Sequence[Slot]],
    span: Span,
    *,
    header_rows: int | None = None,
    rules: Sequence[int] = (),
    covered_are_typed: bool = True,
) -> Grid | None:
    """`rules` counts the rows above each full-width line.

    LaTeX types an empty cell where one from above reaches down; HTML and Typst leave it out.
    """
    places: dict[tuple[int, int], Cell] = {}
    for y, row in enumerate(typed):
        x = 0
        for slot in row:
            while not covered_are_typed and (y, x) in places:
                x += 1
            cell = Cell(slot.run.text(), slot.run.is_bold())
            if slot.continues:
                cell = places.get((y - 1, x), cell)
            reach = range(y, y + slot.rows) if slot.rows > 0 else range(y + slot.rows + 1, y + 1)
            columns = range(x, x + min(max(slot.columns, 1), _MAX_SPAN))
            for line in range(max(reach.start, 0), min(max(reach.stop, y + 1), len(typed))):
                for column in columns:
                    there = places.get((line, column))
                    if there is None or (cell.text.plain and (line == y or not there.text.plain)):
                        places[line, column] = cell
            x = columns.stop
    width = max((x + 1 for _, x in places), default=0)
    kept = sorted({y for (y, _), cell in places.items() if cell.text.plain})
    if not kept:
        return None
    rows = tuple(
        tuple(places.get((y, x)) or Cell(Run().text()) for x in range(width)) for y in kept
    )
    if header_rows is None:
        header_rows = _header_rows(rows, [sum(y < rule for y in kept) for rule in rules[:4]])
    else:
        header_rows = sum(y < header_rows for y in kept)
    notes = tuple(note for row in typed for slot in row for _, note in slot.run.notes)
    return Grid(rows, header_rows, span, notes)


def is_value(plain: str) -> bool:
    return _VALUE.match(plain) is not None


def _header_rows(rows: Sequence[Sequence[Cell]], rules: Sequence[int]) -> int:
    def values(row: Sequence[Cell]) -> int:
        return sum(is_value(cell.text.plain) for cell in row[1:])

    def groups(row: Sequence[Cell]) -> bool:
        pairs = pairwise(row)
        return any(left is right and left.text.plain for left, right in pairs)

    def is_banner(row: Sequence[Cell]) -> bool:
        return len(row) > 1 and all(cell is row[0] or not cell.text.plain for cell in row)

    if len(rows) == 1:
        return 0
    ruled = next((rule for rule in rules if 0 < rule < len(rows)), 0)
    if ruled > 4 or (ruled > 2 and values(rows[ruled - 1]) and values(rows[ruled - 2])):
        ruled = 0  # the line closes a block of results
    if not ruled and len(rows[0]) == 2 and values(rows[0]):
        return 0
    count = ruled or 1
    while count < min(len(rows) - 1, 4) and not is_banner(rows[count]):
        above, row = rows[count - 1], rows[count]
        reaches_down = any(a is b for a, b in zip(above, row, strict=True))
        names_parts = groups(above) and (not values(row) or not (ruled or row[0].text.plain))
        if not (reaches_down or names_parts):
            break
        count += 1
    return count

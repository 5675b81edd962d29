"""Finds tables among a PDF's lines by the columns that their gaps leave."""

import re
from collections.abc import Callable, Sequence

from claimlock.core.spans import Span
from claimlock.manuscript.flow import CAPTION
from claimlock.manuscript.grid import Grid, Slot, is_value, lay_out
from claimlock.manuscript.pdf.lines import Line, Word
from claimlock.manuscript.run import Run

_SECTION = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?")


def table_end(lines: Sequence[Line], start: int) -> int:
    """The end of the table that starts here, or `start` if none does."""
    end = start
    for index in range(start, len(lines)):
        line, above = lines[index], lines[max(index - 1, start)]
        cells = line.cells()
        far = line.page != above.page or abs(above.baseline - line.baseline) > 4 * line.size
        if far or CAPTION.match(line.text) or (len(cells) > 1 and max(map(len, cells)) > 12):
            break
        if index == start and len(cells) == 2 and _SECTION.fullmatch(cells[0][0].text):
            break
        if len(cells) > 1:
            end = index + 1
        elif index == start or index - end > 1 or len(line.words) > 5:
            break
    with_values = sum(
        any(is_value(cell[0].text) and cell[0].text[0] != "(" for cell in line.cells()[1:])
        for line in lines[start:end]
    )
    return end if with_values >= 2 or (with_values and end - start > 1) else start


def read_table(
    lines: Sequence[Line], write: Callable[[list[Word]], Run], span: Span
) -> Grid | None:
    split = [line.cells() for line in lines]
    widest = max(map(len, split))
    full = [cells for cells in split if len(cells) == widest]
    columns = [
        (min(row[x][0].left for row in full), max(row[x][-1].right for row in full))
        for x in range(widest)
    ]
    rows = []
    for cells in split:
        places: dict[int, list[Word]] = {}
        reach: dict[int, int] = {}
        for index, cell in enumerate(cells):
            shared = [min(cell[-1].right, b) - max(cell[0].left, a) for a, b in columns]
            covered = [x for x, width in enumerate(shared) if width > 0]
            if len(cells) == widest:
                covered = [index]
            elif not covered:
                covered = [shared.index(max(shared))]
            places.setdefault(covered[0], []).extend(cell)
            reach[covered[0]] = len(covered)
        row, x = [], 0
        while x < widest:
            width = reach.get(x, 1)
            width = 1 if any(x + more in places for more in range(1, width)) else width
            row.append(Slot(write(places.get(x, [])), width))
            x += width
        rows.append(row)
    first_values = next(
        (y for y, row in enumerate(rows) if any(is_value(slot.run.plain) for slot in row[1:])), 0
    )
    return lay_out(rows, span, rules=[first_values])

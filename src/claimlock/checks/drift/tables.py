"""Compares tables cell by cell, each cell under the names of its row and column."""

import re
from collections.abc import Iterator, Sequence

from claimlock.checks.drift.claim import shifts
from claimlock.checks.drift.content import Setting
from claimlock.checks.drift.model import Change, Kind
from claimlock.checks.lock.anchors import readable, table_name
from claimlock.checks.numerals import find_numerals
from claimlock.core.spans import Span
from claimlock.manuscript.model import Cell, PaperTable

Grid = Sequence[Sequence[Cell]]


def table_changes(
    old: Sequence[PaperTable], new: Sequence[PaperTable], setting: Setting
) -> Iterator[Change]:
    likeness = [
        (_likeness(before, after), a, b)
        for a, before in enumerate(old)
        for b, after in enumerate(new)
    ]
    partners = _best_pairs([each for each in likeness if each[0] > 0.2])
    for a, before in enumerate(old):
        if a in partners:
            yield from _cell_changes(before, new[partners[a]], setting)
        else:
            yield Change("removed", "a table is gone", table_name(before), "", before.span, None)
    for b, after in enumerate(new):
        if b not in partners.values():
            yield Change("added", "a table is new", "", table_name(after), None, after.span)


def _likeness(old: PaperTable, new: PaperTable) -> float:
    before, after = ({c.text.plain for row in table.rows for c in row} for table in (old, new))
    named = bool(table_name(old)) and table_name(old) == table_name(new)
    return len(before & after) / max(len(before | after), 1) + named


def _best_pairs(scored: list[tuple[float, int, int]]) -> dict[int, int]:
    pairs: dict[int, int] = {}
    taken = set()
    for _, a, b in sorted(scored, key=lambda each: (-each[0], abs(each[1] - each[2]))):
        if a not in pairs and b not in taken:
            pairs[a] = b
            taken.add(b)
    return pairs


def _lines(old: Grid, new: Grid, heads: int) -> dict[int, int]:
    """Pairs rows by their names first, then by their values, then by their places."""

    def parts(line: Sequence[Cell]) -> tuple[tuple[str, ...], set[str]]:
        texts = [cell.text.plain.lower() for cell in line]
        names = [t for at, t in enumerate(texts) if at < heads or re.match(r"[^\W\d]{2}", t)]
        return tuple(names), set(texts)

    before, after = [parts(line) for line in old], [parts(line) for line in new]
    if [names for names, _ in before] == [names for names, _ in after]:
        return {at: at for at in range(len(old))}
    scored = [
        (2 * (names == other) + len(texts & others) / len(texts | others) + 0.2 * (a == b), a, b)
        for a, (names, texts) in enumerate(before)
        for b, (other, others) in enumerate(after)
    ]
    return _best_pairs([each for each in scored if each[0] > 0.3])


def _turned(grid: Grid) -> Grid:
    return list(zip(*grid, strict=False))


def _cell_changes(old: PaperTable, new: PaperTable, setting: Setting) -> Iterator[Change]:
    before: Grid = old.rows
    after: Grid = new.rows
    if not before or not after:
        return
    heads = {cell.text.plain for cell in before[0][1:]}
    if heads and heads == {row[0].text.plain for row in after[1:]} != {
        c.text.plain for c in after[0][1:]
    }:
        after = _turned(after)
    rows = _lines(before, after, 1)
    columns = _lines(_turned(before), _turned(after), max(old.header_rows, 1))
    for what, pairs, lines, now in (
        ("row", rows, before, after),
        ("column", columns, _turned(before), _turned(after)),
    ):
        for at, line in enumerate(lines):
            if at not in pairs and (text := _text(line)):
                yield Change("removed", f"a table's {what} is gone", text, "", old.span, new.span)
        for at, line in enumerate(now):
            if at not in pairs.values() and (text := _text(line)):
                yield Change("added", f"a table has a new {what}", "", text, old.span, new.span)
    seen = set()
    for row, row_now in sorted(rows.items()):
        for column, column_now in sorted(columns.items()):
            was, cell = before[row][column], after[row_now][column_now]
            if (was, cell) in seen:
                continue
            seen.add((was, cell))
            place = _text([before[row][0], before[0][column]]).replace(" | ", ", ")
            for kind, message in _differences(
                was, cell, setting, is_body=row >= old.header_rows and column > 0
            ):
                spans = _span(was, old), _span(cell, new)
                texts = readable(was.text.plain), readable(cell.text.plain)
                yield Change(kind, f"in the table, at {place}: {message}", *texts, *spans)


def _differences(
    old: Cell, new: Cell, setting: Setting, *, is_body: bool
) -> Iterator[tuple[Kind, str]]:
    found = shifts([old.text], [new.text], setting)
    yield from found
    marks = [re.findall(r"[*†‡✓✗↑↓]", cell.text.plain) for cell in (old, new)]
    values = [[n.value for n in find_numerals(cell.text)] for cell in (old, new)]
    if not found and (marks[0] != marks[1] or (values[0] != values[1] and all(values))):
        yield "number", f'"{readable(old.text.plain)}" became "{readable(new.text.plain)}"'
    if is_body and values[1] and new.bold and not old.bold:
        yield "comparison", "the value is now in bold"


def _span(cell: Cell, table: PaperTable) -> Span:
    return cell.text.span() if cell.text.plain else table.span


def _text(line: Sequence[Cell]) -> str:
    return readable(" | ".join(cell.text.plain for cell in dict.fromkeys(line) if cell.text.plain))

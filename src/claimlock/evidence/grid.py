"""Finds the tables in a sheet of cells, among its titles, notes and gaps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from claimlock.evidence.cells import Cell, Mark, as_text, decimal_mark, is_number, parse_cell
from claimlock.evidence.columns import build_columns, dimension, labels, with_unique_names
from claimlock.evidence.headers import (
    SAMPLE,
    Row,
    column_names,
    has_number,
    header_depth,
    is_word,
    number_columns,
)
from claimlock.evidence.model import Contents, Table
from claimlock.evidence.stats.estimates import take_estimates
from claimlock.evidence.totals import without_totals

NOTE = re.compile(r"[#*†]|(?:notes?|sources?)\b|(?:\S+\s+){3}\S", re.IGNORECASE)
_VALUE = re.compile(r"(?:value|result|score)s?|column 2", re.IGNORECASE)
_MOST_TRANSPOSED_ROWS = 2000


@dataclass(slots=True)
class _Block:
    title: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


def read_grid(rows: Sequence[Row], found: Contents, part: str = "", title: str = "") -> None:
    """Add the grid's tables to `found`. The second is part `table 2`, and so on."""
    mark = decimal_mark(chain.from_iterable(rows))
    count = 0
    for strip in _side_by_side(_rectangular(rows)):
        tables, rest = take_estimates(strip, found, title)
        tables += [_table(block, mark, found, title) for block in _blocks(rest)]
        for table in tables:
            count += 1
            name = part if count == 1 else f"{part} table {count}".strip()
            found.tables += without_totals(replace(table, part=name))


def find_head(rows: Sequence[Row]) -> tuple[list[Row], list[str], list[Row]]:
    """The rows above the first table's body, its columns' names ("" if none), and its body."""
    grid = _rectangular(rows)
    block = next(_blocks(grid), None)
    if block is None:
        return [], [], []
    depth = header_depth(block.rows)
    body = block.rows[depth:]
    above = grid.index(body[0]) if body and body[0] in grid else 0
    return list(rows[:above]), column_names(block.rows[:depth], len(grid[0])), body


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _rectangular(rows: Sequence[Row]) -> list[Row]:
    rows = list(rows)
    used = [at for at, row in enumerate(rows) if _filled(row)]
    if len(used) > 1:
        head, body = rows[used[0]], [rows[at] for at in used[1 : SAMPLE + 1]]
        # R writes no name above its row names.
        if (
            not has_number(head)
            and all(len(row) == len(head) + 1 for row in body)
            and any(row[-1] != "" for row in body)
            and has_number(body[0])
        ):
            rows[used[0]] = ["", *head]
    width = max(map(len, rows), default=0)
    return [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]


def _used_columns(rows: Sequence[Row]) -> list[int]:
    width = len(rows[0]) if rows else 0
    return [at for at in range(width) if any(row[at] != "" for row in rows)]


def _select(rows: list[Row], keep: Sequence[int]) -> list[Row]:
    return rows if len(keep) == len(rows[0]) else [[row[at] for at in keep] for row in rows]


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """An empty column parts two tables if the right one starts by naming rows of its own."""
    used = _used_columns(rows)
    if not used:
        return
    keep = used[:1]
    for left, right in pairwise(used):
        if right > left + 1:
            numeric = number_columns(rows)
            own_rows = right not in numeric and right + 1 in numeric and left in numeric
            if own_rows and keep[0] not in numeric:
                yield _select(rows, keep)
                keep = []
        keep.append(right)
    yield _select(rows, keep)


def _is_remark(row: Row) -> bool:
    """Whether the row is a title, note or comment rather than cells."""
    first = row[0]
    if not isinstance(first, str) or not first:
        return False
    return first.startswith("# ") or (len(row) > 1 and _filled(row) == 1 and not is_number(first))


def _blocks(rows: list[Row]) -> Iterator[_Block]:
    block = _Block()
    remarks: list[Row] = []
    gap = False
    for at, row in enumerate(rows):
        if not _filled(row):
            gap = True
            continue
        starts = not block.rows
        if _is_remark(row) and not (starts and _is_commented_header(row, rows[at + 1 : at + 2])):
            remarks.append(row)
            continue
        if starts and _is_preamble(row, rows[at + 1 : at + SAMPLE]):
            remarks.append(row)
            continue
        if not starts and _is_repeat(row, block.rows):
            remarks, gap = [], False
            continue
        parted = gap or remarks or (not starts and row[0] == block.rows[0][0])
        if not starts and parted and _starts_table(row, block.rows, gap):
            yield block
            block, starts = _Block(), True
        if starts:
            block.title = [as_text(cell) for each in remarks for cell in each if cell != ""]
            row = [row[0].removeprefix("# "), *row[1:]] if isinstance(row[0], str) else row
        else:
            block.rows += [each for each in remarks if not NOTE.match(as_text(each[0]))]
        block.rows.append(row)
        remarks, gap = [], False
    if block.rows:
        block.rows += [each for each in remarks if not gap and not NOTE.match(as_text(each[0]))]
        yield block


def _is_commented_header(row: Row, following: Sequence[Row]) -> bool:
    return any(_filled(row) == len(row) and has_number(each) for each in following)


def _is_preamble(row: Row, following: Sequence[Row]) -> bool:
    """Whether the row is a line such as `Exported, 3 May` above a wider header."""
    later = [each for each in following if _filled(each)]
    if not later:
        return False
    if not _filled(following[0]) and _filled(row) < _filled(later[0]) and not has_number(later[0]):
        return not has_number(row)
    if row[0] == "" or _filled(row[:2]) < _filled(row) or len(row) < 3:
        return False
    header = next((each for each in later if _filled(each) > 2), None)
    if header is None or has_number(header) or header[0] == "":
        return False
    # Otherwise it is the upper level of a header, or a small table of its own.
    return len(set(header)) >= _filled(header) and (has_number(row) or not has_number(later[0]))


def _is_repeat(row: Row, rows: Sequence[Row]) -> bool:
    """Whether the row is the header again, as appending to a file leaves it."""
    if row != rows[0] and (len(rows) < 3 or row != rows[1] or has_number(rows[0])):
        return False
    return not has_number(row) and any(map(has_number, rows[:SAMPLE]))


def _starts_table(row: Row, rows: Sequence[Row], gap: bool) -> bool:
    if has_number(row) or not any(map(has_number, rows[:SAMPLE])):
        return False
    return any(is_word(row[at]) for at in number_columns(rows)) or (
        gap and _filled(row) > max(map(_filled, rows[:SAMPLE]))
    )


def _table(block: _Block, mark: Mark, found: Contents, title: str) -> Table:
    rows = _select(block.rows, _used_columns(block.rows))
    depth = header_depth(rows)
    names = column_names(rows[:depth], len(rows[0]))
    body = rows[depth:]
    if _is_transposed(names, body, mark):
        turned = [list(cells) for cells in zip(*body, strict=True)]
        if depth and not (len(names) == 2 and _VALUE.fullmatch(names[1])):
            turned = [[name, *cells] for name, cells in zip(names, turned, strict=True)]
        names, body = [as_text(cell) for cell in turned[0]], turned[1:]
    body, sections = _sections(body)
    cells = list(zip(*body, strict=True)) or [() for _ in names]
    extra = [labels("section", sections)] if sections else []
    if not names[0] and any(names):
        index = cells.pop(0)
        names = names[1:]
        if not counts_rows(index):
            extra.append(labels("row", index))
    named = ((name or f"column {at + 1}", cells[at]) for at, name in enumerate(names))
    columns = build_columns(named, mark, found, labelled=bool(extra))
    heading = " ".join([title, *(line.removeprefix("# ") for line in block.title)]).strip()
    return Table(found.file, "", with_unique_names([*extra, *columns]), len(body), heading)


def counts_rows(index: Sequence[Cell]) -> bool:
    """Whether an unnamed column only counts the rows, starting again where a file was appended."""
    texts = [as_text(cell) for cell in index]
    if not texts or texts[0] not in ("0", "1"):
        return not texts
    return all(b == texts[0] or b == str(int(a) + 1) for a, b in pairwise(texts))


def _sections(body: list[Row]) -> tuple[list[Row], list[Cell]]:
    """Take out rows that only head the rows below them, and give each row its heading."""
    if not body or not _is_remark(body[0]) or not any(map(has_number, body[:SAMPLE])):
        return body, []
    heads = [at for at, row in enumerate(body) if _is_remark(row)]
    if len(heads) < 2 or any(b - a < 2 for a, b in pairwise([*heads, len(body)])):
        return body, []
    spans = list(pairwise([*heads, len(body)]))
    rows = [row for start, end in spans for row in body[start + 1 : end]]
    return rows, [body[start][0] for start, end in spans for _ in range(start + 1, end)]


def _is_transposed(names: Sequence[str], body: Sequence[Row], mark: Mark) -> bool:
    """Whether each row holds one kind of thing, and the columns mix kinds."""
    if len(names) < 2 or not 1 < len(body) <= _MOST_TRANSPOSED_ROWS:
        return False
    if len({row[0] for row in body}) < len(body) or not all(is_word(row[0]) for row in body):
        return False

    def kind(cell: Cell) -> str | None:
        if quantity := parse_cell(cell, mark):
            return dimension(quantity.unit) if quantity.value else None
        return "text" if is_word(cell) else None

    if len({kind(row[1]) for row in body} - {None}) < 2:
        return False
    if len(names) == 2:
        return bool(not names[1] or _VALUE.fullmatch(names[1]))
    return all(len(set(map(kind, row[1:])) - {None}) < 2 for row in body)

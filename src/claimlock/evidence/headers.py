"""Decides which rows of a table are its header, and what its columns are called."""

import re
from collections.abc import Sequence
from itertools import pairwise

from claimlock.core.units import parse_unit
from claimlock.evidence.cells import Cell, as_text, is_missing, is_number, parse_cell

Row = list[Cell]
SAMPLE = 50  # rows that decide a table's layout

_CORNER = re.compile(
    r"(?:model|method|name|system|metric|measure|variable|parameter|group|condition|treatment"
    r"|dataset|task|country|region|class|label|algorithm|run|seed|index|id|key|statistic)s?",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"Unnamed: \d+(?:_level_\d+)?|\.\.\.\d+")


def is_word(cell: Cell) -> bool:
    return not is_missing(cell) and not is_number(cell) and str(cell)[0] not in "<>≤≥"


def has_number(row: Row) -> bool:
    return any(map(is_number, row))


def number_columns(rows: Sequence[Row]) -> list[int]:
    """The positions at which `rows` hold numbers at least as often as words."""
    return [
        at
        for at, cells in enumerate(zip(*rows[:SAMPLE], strict=True))
        if sum(map(is_number, cells)) >= max(sum(map(is_word, cells)), 1)
    ]


def header_depth(rows: Sequence[Row]) -> int:
    """How many of the leading rows are header."""
    if not _is_header(rows[0], rows[1 : SAMPLE + 1]):
        return 0
    depth = 1
    while depth < min(4, len(rows) - 1) and _continues(
        rows[:depth], rows[depth], rows[depth + 1 :]
    ):
        depth += 1
    return depth


def _is_header(row: Row, body: Sequence[Row]) -> bool:
    if not has_number(row):
        return True
    numeric = number_columns(body)
    if any(is_word(row[at]) for at in numeric) or (body and row[0] == "" and body[0][0] != ""):
        return True
    if body and _CORNER.fullmatch(as_text(row[0])) and len(row) > 2:
        return True
    # Years, sizes or positions as column names: whole numbers in order, unlike the rows below.
    steps = _whole_and_rising(row)
    if len(steps) < 2 or not body:
        return False
    counts = steps == list(range(len(row))) or (steps[0] >= 1800 and steps[-1] <= 2200)
    fractional = any(
        (quantity := parse_cell(each[at]) or parse_cell(each[at], ",")) and quantity.value % 1
        for each in body
        for at in numeric
    )
    return (counts or fractional) and not any(map(_whole_and_rising, body))


def _whole_and_rising(row: Row) -> list[int]:
    texts = [as_text(cell) for cell in row if is_number(cell)]
    if not all(text.isdecimal() for text in texts):
        return []
    values = [int(text) for text in texts]
    return values if all(a < b for a, b in pairwise(values)) else []


def _continues(header: Sequence[Row], row: Row, body: Sequence[Row]) -> bool:
    numeric = number_columns(body)
    if not numeric:
        return False
    above = [tuple(level[at] for level in header) for at in numeric]
    grouped = len(set(above)) < len(above) or any(not any(cells) for cells in above)
    if has_number(row):
        return grouped and row[0] in ("", header[-1][0]) and body[0][0] not in ("", row[0])
    below = [as_text(row[at]) for at in numeric if row[at] != ""]
    if not below:  # pandas puts the index's name on a row of its own
        return len(header) > 1 or header[0][0] == ""
    if not any(map(is_word, below)):
        return False
    return grouped or all(map(_is_unit, below)) or (row[0] == "" and body[0][0] != "")


def _is_unit(text: str) -> bool:
    return text[0] + text[-1] in ("()", "[]") or parse_unit(text) is not None or is_missing(text)


def column_names(header: Sequence[Row], width: int) -> list[str]:
    """One name for each column, or "". A group's name spreads over the gaps to its right."""
    levels = [[_name(cell) for cell in row] for row in header]
    if len(levels) > 1 and not any(levels[-1][1:]):
        corner = levels.pop()[0]
        for level in levels:
            level[0] = ""
        levels[-1][0] = corner
    for upper, lower in pairwise(levels):
        for at in range(1, width):
            if not upper[at] and lower[at] and lower[at - 1]:
                upper[at] = upper[at - 1]
    if len(levels) > 1 and all(_is_unit(text) for text in levels[-1] if text):
        levels[-1] = ["" if is_missing(text) else f"({text.strip('()[]')})" for text in levels[-1]]
    return [
        " ".join(dict.fromkeys(level[at] for level in levels if level[at])) for at in range(width)
    ]


def _name(cell: Cell) -> str:
    text = " ".join(as_text(cell).split())
    return "" if _PLACEHOLDER.fullmatch(text) else text

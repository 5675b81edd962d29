"""Chooses the type size and column widths at which a table fits the page."""

from dataclasses import dataclass

from claimlock.typeset.pandoc import SPACES, Node, find, node, plain_text

_PAGE_POINTS = 440
_USUAL_POINTS = 9.0
_WRAPPING_POINTS = 8.0  # below this size it is better to wrap cells than to shrink them further
_CHARACTER_EMS = 0.52
_GAP_EMS = 1.2
_LINES_ON_A_PAGE = 36


@dataclass(frozen=True)
class Fit:
    """`widths` are shares of the page, or None if no cell has to wrap."""

    points: float
    widths: list[float] | None
    is_long: bool


def rows_of(table: Node) -> tuple[list[list[list[Node]]], int, bool]:
    """Each row's cells, the number of header rows, and whether any cell spans others."""
    _, _, _, head, bodies, foot = table["c"]
    rows = [*head[1], *(row for body in bodies for row in body[2] + body[3]), *foot[1]]
    spans = any(cell[2] > 1 or cell[3] > 1 for row in rows for cell in row[1])
    return [[cell[4] for cell in row[1]] for row in rows], len(head[1]), spans


def fit(table: Node, page_points: float = _PAGE_POINTS) -> Fit:
    """Also sets the table's column widths, and keeps "89.4 ± 0.4" on one line."""
    rows, header_rows, _ = rows_of(table)
    columns = table["c"][2]
    whole, least = [1.0] * len(columns), [1.0] * len(columns)
    for number, row in enumerate(rows):
        for index, cell in enumerate(row if len(row) == len(columns) else []):
            if number >= header_rows and not any(map(str.isalpha, plain_text(cell))):
                for space in find(cell, *SPACES):
                    space.update(node("Str", "\u00a0"))
            text = plain_text(cell) + "[TBD]" * ("claimlock-tbd" in str(cell))
            whole[index] = max(whole[index], _ems(text))
            least[index] = max(least[index], *map(_ems, text.split(" ")))
    points, widths, lines = min(_USUAL_POINTS, page_points / sum(whole)), None, 1.0
    if points < _WRAPPING_POINTS and whole != least:
        points = min(_WRAPPING_POINTS, page_points / sum(least))
        page = page_points / points
        share = (page - sum(least)) / (sum(whole) - sum(least))
        widths = [(a + (b - a) * share) / page for a, b in zip(least, whole, strict=True)]
        lines = sum(whole) / page
    for index, column in enumerate(columns):
        column[1] = node("ColWidth", widths[index]) if widths else {"t": "ColWidthDefault"}
        if column[0]["t"] == "AlignDefault":
            column[0] = {"t": "AlignLeft"}
    return Fit(round(points, 1), widths, len(rows) * lines > _LINES_ON_A_PAGE)


def _ems(text: str) -> float:
    wide = sum(character.isupper() or character in "mw%" for character in text)
    return (len(text) + 0.4 * wide) * _CHARACTER_EMS + _GAP_EMS

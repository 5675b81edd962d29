"""Turns a column of cells into numbers or labels."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from claimlock.core.units import parse_unit
from claimlock.evidence.cells import (
    EMPTY,
    Cell,
    Mark,
    Percent,
    Quantity,
    as_text,
    comma_doubt,
    is_ambiguous,
    is_missing,
    parse_cell,
)
from claimlock.evidence.model import Column, Contents, Floats, LabelColumn, NumberColumn

_IDENTIFIER = re.compile(r"(?i:(?:^|[_\s.-])(?:id|uuid|date|timestamp))$|[a-z]I[Dd]$")
_PADDED = re.compile(r"^0\d+$", re.MULTILINE)
_BRACKETED = re.compile(r"\([\d.,]+\)")
_WORDED = re.compile(r"(?:[A-Za-z]+\.? |[~≈] ?)-?\d+[.,]\d+|-?\d+[.,]\d+ ?(?:\?|\(\D+\))")
_SIZE_IN_NAME = re.compile(r"[\d.]+[kKMBx]")


def build_columns(
    named: Iterable[tuple[str, Sequence[Cell]]],
    mark: Mark,
    found: Contents,
    *,
    labelled: bool = False,
) -> tuple[Column, ...]:
    """The columns of one table, with a compound cell's parts beside their main column."""
    built: list[Column] = []
    for name, cells in named:
        built += convert(name, cells, mark, found, first=not built and not labelled)
    return with_unique_names(built)


def with_unique_names(columns: Sequence[Column]) -> tuple[Column, ...]:
    taken = {column.name for column in columns}
    seen: Counter[str] = Counter()
    result = []
    for column in columns:
        name = column.name
        seen[name] += 1
        while seen[column.name] > 1 and name in taken:
            name = f"{column.name} ({seen[column.name]})"
            seen[column.name] += name in taken
        taken.add(name)
        result.append(column if name == column.name else replace(column, name=name))
    return tuple(result)


def is_identifier(name: str) -> bool:
    return _IDENTIFIER.search(name) is not None


def labels(name: str, cells: Iterable[Cell]) -> LabelColumn:
    levels: dict[str, int] = {}
    codes = [
        -1 if text.lower() in EMPTY else levels.setdefault(normalize("NFC", text), len(levels))
        for text in map(as_text, cells)
    ]
    return LabelColumn(name, np.array(codes, np.int32), tuple(levels))


def convert(
    name: str, cells: Sequence[Cell], mark: Mark, found: Contents, *, first: bool = False
) -> list[Column]:
    """One column of cells. The `first` of a table is the likeliest to name its rows."""
    texts = "\n".join(cell for cell in cells if isinstance(cell, str))
    if _PADDED.search(texts) and not re.search(r"[.,]", texts):
        return [labels(name, cells)]
    if (values := _plain_numbers(cells, texts, mark)) is not None:
        if is_identifier(name) and not (values % 1 > 0).any():
            return [labels(name, cells)]
        return [NumberColumn(name, values)]
    if mark == "?" and (doubtful := next(filter(is_ambiguous, cells), None)):
        found.doubts.append(comma_doubt(f"column {name!r}", doubtful))
        return [NumberColumn(name, np.full(len(cells), np.nan))]
    quantities = [parse_cell(cell, mark) for cell in cells]
    words = [
        "" if quantity is not None or is_missing(cell) else cell
        for cell, quantity in zip(cells, quantities, strict=True)
    ]
    numbers = len(cells) - quantities.count(None)
    others = sum(1 for word in words if word and str(word)[0] not in "<>≤≥")
    if not numbers or others > 4 * numbers or _names_rows(name, cells, quantities, others, first):
        return [labels(name, cells)]
    if bracketed := next((word for word in words if _BRACKETED.fullmatch(str(word))), None):
        reason = f"cells such as {bracketed!r} in column {name!r} were not read: brackets may mark"
        found.doubts.append(
            (
                f"{reason} a negative number or an error",
                "use a minus sign, or a column of their own",
            )
        )
    if worded := next((word for word in words if _WORDED.fullmatch(str(word))), None):
        reason = f"cells such as {worded!r} in column {name!r} were not read, and are in no mean"
        found.doubts.append((reason, "leave the number alone in its cell"))
    if any(quantity and dimension(quantity.unit) == "B" for quantity in quantities):
        # Beside sizes in KB or MiB, `512B` is bytes rather than billions.
        quantities = [parse_cell(_spaced_bytes(cell), mark) for cell in cells]
    columns = _numbers(name, quantities)
    return [*columns, labels(f"{name} text", words)] if any(words) else columns


def _spaced_bytes(cell: Cell) -> Cell:
    return re.sub(r"(?<=\d)B$", " B", cell) if isinstance(cell, str) else cell


def _plain_numbers(cells: Sequence[Cell], texts: str, mark: Mark) -> Floats | None:
    if "_" in texts or (mark == "," and "." in texts):  # float() would take `2024_01`
        return None
    if Percent in map(type, cells):
        return None
    try:
        values = np.array([np.nan if cell == "" else float(cell) for cell in cells], np.float64)
    except ValueError:
        return None
    values[np.isinf(values)] = np.nan
    return values


def _names_rows(
    name: str,
    cells: Sequence[Cell],
    quantities: Sequence[Quantity | None],
    others: int,
    first: bool,
) -> bool:
    """Whether cells that could be numbers are names: `1, 2, mean`, `7B`, `12 Main`, `3 Oak`."""
    found = [quantity for quantity in quantities if quantity]
    unknown = {each.unit for each in found if each.unit and parse_unit(each.unit) is None}
    whole = all(each.value.is_integer() and not each.parts for each in found)
    if whole and (is_identifier(name) or len(unknown) > 1):
        return True
    if not first:
        return False
    sized = all(_SIZE_IN_NAME.fullmatch(as_text(cell)) for cell in cells)
    return sized or bool(unknown and whole) or (others > 0 and (whole or others * 4 >= len(found)))


def _numbers(name: str, quantities: Sequence[Quantity | None]) -> list[Column]:
    parts: dict[str, list[tuple[int, float, str]]] = {name: []}
    for row, quantity in enumerate(quantities):
        if quantity:
            parts[name].append((row, quantity.value, quantity.unit))
            for part, value, unit in quantity.parts:
                parts.setdefault(f"{name} {part}", []).append((row, value, unit))
    return [
        column for part, cells in parts.items() for column in _by_unit(part, cells, len(quantities))
    ]


def dimension(symbol: str) -> str:
    unit = parse_unit(symbol)
    return unit.dimension if unit else symbol


def _by_unit(name: str, cells: Sequence[tuple[int, float, str]], rows: int) -> list[Column]:
    """One column for each dimension, so that seconds are never averaged with percentages."""
    groups: dict[str, list[tuple[int, float, str]]] = {}
    usual = next((unit for _, _, unit in cells if unit), "")
    for row, value, unit in cells:
        symbol = unit or ("" if value else usual)  # a bare zero is zero in any unit
        groups.setdefault(dimension(symbol), []).append((row, value, symbol))
    columns: list[Column] = []
    for kind, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        symbols = {symbol for _, _, symbol in group}
        # The base unit, rather than the commonest, keeps a binding's scale when the values move.
        target = group[0][2] if len(symbols) == 1 else kind
        values = np.full(rows, np.nan)
        for row, value, symbol in group:
            values[row] = value if symbol == target else value * _factor(symbol) / _factor(target)
        suffix = f" ({target or 'no unit'})" if columns else ""
        columns.append(NumberColumn(name + suffix, values, target))
    return columns


def _factor(symbol: str) -> float:
    unit = parse_unit(symbol)
    return unit.factor if unit else 1.0

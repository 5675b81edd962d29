"""Finds the tables and numbers in parsed JSON, YAML or TOML."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import LimitError
from claimlock.evidence.cells import Cell, comma_doubt, decimal_mark, is_ambiguous, parse_cell
from claimlock.evidence.columns import build_columns, is_identifier
from claimlock.evidence.model import Contents, Leaf, Table, pointer
from claimlock.evidence.printed import read_printed

KeyPath = tuple[str | int, ...]
Context = tuple[tuple[str, str], ...]
_LONGEST_LABEL = 60
_MOST_LABELS = 12
_MOST_CELLS_PER_VALUE = 50


def read_nested(
    document: object, path: Path, found: Contents, at: KeyPath = (), context: Context = ()
) -> None:
    """Lists of records become tables, and every other number a leaf."""
    pending: list[tuple[object, KeyPath, Context]] = [(document, at, context)]
    while pending:
        node, keys, context = pending.pop()
        if len(keys) > limits.NESTING_DEPTH:
            raise too_deep(path)
        if not isinstance(node, dict | list):
            _scalar(node, keys, context, found)
        elif (rest := _as_table(node, keys, context, found)) is not None:
            pending += reversed(rest)
        elif isinstance(node, dict):
            context = _context(node, context)
            pending += [(node[key], (*keys, str(key)), context) for key in reversed(node)]
        else:
            pending += [(node[i], (*keys, i), context) for i in reversed(range(len(node)))]


def too_deep(path: Path) -> LimitError:
    return LimitError(
        f"the file is nested deeper than the limit of {limits.NESTING_DEPTH} levels",
        file=path,
        help="flatten it, or leave it out",
    )


def _cell(value: object) -> Cell:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    try:
        return float(value)
    except OverflowError:
        return math.nan


def _scalar(node: object, keys: KeyPath, context: Context, found: Contents) -> None:
    cell = _cell(node)
    if isinstance(cell, float):
        if math.isfinite(cell) and not (
            cell.is_integer() and keys and is_identifier(str(keys[-1]))
        ):
            found.leaves.append(Leaf(found.file, keys, cell, "", context))
        return
    if "\n" in cell:
        read_printed(str(node).splitlines(), found, pointer(keys))
        return
    quantity = parse_cell(cell) or parse_cell(cell, ",")
    name = str(keys[-1]) if keys else ""
    if quantity is None or (cell.isdecimal() and (is_identifier(name) or cell != str(int(cell)))):
        return
    if is_ambiguous(cell):
        found.doubts.append(comma_doubt(pointer(keys), cell))
        return
    found.leaves.append(Leaf(found.file, keys, quantity.value, quantity.unit, context))
    for part, value, unit in quantity.parts:
        found.leaves.append(Leaf(found.file, (*keys, part), value, unit, context))


def _context(node: Mapping[object, object], outer: Context) -> Context:
    own = tuple(
        (str(key), value)
        for key, value in node.items()
        if isinstance(value, str) and 0 < len(value) <= _LONGEST_LABEL and not parse_cell(value)
    )
    return (*outer, *own[:_MOST_LABELS])[-2 * _MOST_LABELS :] if own else outer


def _as_table(
    node: dict[object, object] | list[object], keys: KeyPath, context: Context, found: Contents
) -> list[tuple[object, KeyPath, Context]] | None:
    """Add the node as a table if it is one, and give what is nested too deep for its cells."""
    records = _records(node)
    if not records:
        return None
    cells: dict[str, dict[int, Cell]] = {}
    rest: list[tuple[object, KeyPath, Context]] = []
    for row, record in enumerate(records):
        for inner, value in _flatten(record, ()):
            if isinstance(value, dict | list) or (isinstance(value, str) and "\n" in value):
                rest.append((value, (*keys, row, *inner), _context(record, context)))
            if not isinstance(value, dict | list):
                cells.setdefault(".".join(inner), {})[row] = _cell(value)
    values = sum(map(len, cells.values()))
    if not cells or len(cells) * len(records) > _MOST_CELLS_PER_VALUE * values:
        return None
    rows = range(len(records))
    named = [(name or "value", [each.get(i, "") for i in rows]) for name, each in cells.items()]
    mark = decimal_mark(cell for each in cells.values() for cell in each.values())
    title = ", ".join(f"{key}={value}" for key, value in context)
    columns = build_columns(named, mark, found, labelled=True)
    found.tables.append(Table(found.file, pointer(keys), columns, len(records), title))
    return rest


def _flatten(
    record: Mapping[object, object], keys: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(keys) < 4:
            yield from _flatten(value, (*keys, str(key)))
        else:
            yield (*keys, str(key)), value


def _records(node: dict[object, object] | list[object]) -> Sequence[Mapping[object, object]]:
    """The node's rows, if it is a list of records or one of the layouts that pandas writes."""
    if isinstance(node, list):
        if all(isinstance(item, dict) for item in node):
            return [item for item in node if isinstance(item, dict)]
        head = node[0]
        if isinstance(head, list) and all(isinstance(name, str) for name in head):
            return _zipped(head, node[1:])
        return []
    if "fields" in _mapping(node.get("schema")) and isinstance(data := node.get("data"), list):
        return _records(data) if data else []
    names, rows = node.get("columns"), node.get("data")
    if isinstance(names, list) and isinstance(rows, list) and len(node) <= 4:
        index = node.get("index")
        records = _zipped(names, rows)
        if isinstance(index, list) and len(index) == len(records) and not _counts(index):
            return [{"row": label, **each} for label, each in zip(index, records, strict=True)]
        return records
    values = list(node.values())
    if len(values) < 2:
        return []
    if all(isinstance(value, dict) for value in values):
        inner = [_mapping(value) for value in values]
        if _counts(list(node)) and any(isinstance(v, str) for v in inner[0].values()):
            return inner
        if not all(_counts(list(each)) for each in inner):
            return []
        values = [list(each.values()) for each in inner]
        if not any(isinstance(v, str) for each in inner for v in each.values()):
            return []
    columns = [value for value in values if isinstance(value, list)]
    if len(columns) < len(values) or len({len(column) for column in columns}) > 1:
        return []
    named = any(isinstance(cell, str) for column in columns for cell in column)
    # Two numbers in a list are more often an interval than two rows.
    if len(columns[0]) < 3 and not named:
        return []
    if any(isinstance(cell, dict | list) for column in columns for cell in column):
        return []
    return [dict(zip(node, row, strict=True)) for row in zip(*columns, strict=True)]


def _mapping(node: object) -> Mapping[object, object]:
    return node if isinstance(node, dict) else {}


def _counts(keys: Sequence[object]) -> bool:
    return all(str(key) == str(at) for at, key in enumerate(keys))


def _zipped(names: Sequence[object], rows: Sequence[object]) -> list[Mapping[object, object]]:
    keys = [" ".join(map(str, name)) if isinstance(name, list) else str(name) for name in names]
    fitting = [row for row in rows if isinstance(row, list) and len(row) == len(keys)]
    if len(fitting) < len(rows) or len(set(keys)) < len(keys):
        return []
    return [dict(zip(keys, row, strict=True)) for row in fitting]

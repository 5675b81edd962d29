"""Picks the cells and leaves that a binding names. Nothing is ever picked by its value."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from claimlock.core.errors import InputError
from claimlock.evidence.cells import as_text, parse_cell
from claimlock.evidence.model import Column, Evidence, Floats, LabelColumn, Table, pointer

Mask = NDArray[np.bool_]
Place = tuple[str, str]
Filter = Mapping[str, object]
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class BindingError(InputError):
    """A binding that is malformed, or that names something the evidence does not have."""


@dataclass(frozen=True, slots=True)
class Picked:
    """The values from one file. Those of a text column are codes into `levels`."""

    place: Place
    values: Floats
    levels: tuple[str, ...] | None = None


@dataclass(slots=True)
class _Node:
    value: float | None = None
    children: dict[str, "_Node"] = field(default_factory=dict)


@dataclass(slots=True)
class _Index:
    size: tuple[int, int]
    tables: dict[str, list[Table]] = field(default_factory=dict)
    leaves: dict[str, _Node] = field(default_factory=dict)


_indexes: WeakKeyDictionary[Evidence, _Index] = WeakKeyDictionary()


def _index(evidence: Evidence) -> _Index:
    size = (len(evidence.tables), len(evidence.leaves))
    index = _indexes.get(evidence)
    if index is None or index.size != size:
        index = _indexes[evidence] = _Index(size)
        for table in evidence.tables:
            index.tables.setdefault(table.file, []).append(table)
        for leaf in evidence.leaves:
            node = index.leaves.setdefault(leaf.file, _Node())
            for key in map(str, leaf.path):
                node = node.children.get(key) or node.children.setdefault(key, _Node())
            node.value = leaf.value
    return index


def missing(what: str, name: str, known: Iterable[str]) -> BindingError:
    names = list(dict.fromkeys(known))[:5000]
    near = get_close_matches(name, names, 3, 0.5) or names[:6]
    hint = f"the nearest: {', '.join(map(repr, near))}" if near else "bind the number again"
    return BindingError(f"{what} {name!r}", help=hint)


def _fits(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern.replace("[", "[[]").replace("?", "[?]"))


def _files(pattern: str, known: Mapping[str, object]) -> list[str]:
    if pattern in known or "*" not in pattern:
        return [pattern] if pattern in known else []
    depth = pattern.count("/")
    return [
        name
        for name in known
        if ("**" in pattern or name.count("/") == depth) and _fits(name, pattern)
    ]


def table_name(table: Table) -> str:
    return f"{table.file}#{table.part}" if table.part else table.file


def find_tables(name: str, evidence: Evidence) -> list[Table]:
    known = _index(evidence).tables
    cuts = [at for at, character in enumerate(name) if character == "#"]
    for pattern, part in [(name, None), *((name[:at], name[at + 1 :]) for at in cuts)]:
        if files := _files(pattern, known):
            return [table for file in files for table in _parts(known[file], part)]
    raise missing("the evidence has no table", name, map(table_name, evidence.tables))


def _parts(tables: Sequence[Table], part: str | None) -> Sequence[Table]:
    if part is None and len(tables) == 1:
        return tables
    chosen = [table for table in tables if table.part == (part or "")]
    chosen = chosen or [table for table in tables if part and _fits(table.part, part)]
    if not chosen:
        parts = [table.part for table in tables]
        if part is None:
            raise BindingError(
                f"{tables[0].file} holds several tables",
                help=f"name one, as in {table_name(tables[0])!r}",
            )
        raise missing(f"{tables[0].file} has no part", part, parts)
    return chosen


def _column(table: Table, name: str) -> Column:
    for column in table.columns:
        if column.name == name:
            return column
    names = (column.name for column in table.columns)
    raise missing(f"{table_name(table)} has no column", name, names)


def match_rows(tables: Sequence[Table], where: Filter) -> list[Mask]:
    """The matching rows of each table. A value that no table has is an error, not a miss."""
    masks = [np.ones(table.rows, np.bool_) for table in tables]
    for key, wanted in where.items():
        tests = wanted.items() if isinstance(wanted, dict) else [("==", wanted)]
        for sign, operand in tests:
            for mask, hits in zip(masks, _test(tables, key, sign, operand), strict=True):
                mask &= hits
    return masks


def _test(tables: Sequence[Table], key: str, sign: str, operand: object) -> list[Mask]:
    columns = [None if key == "#" else _column(table, key) for table in tables]
    pairs = list(zip(tables, columns, strict=True))
    if sign in _ORDERS:
        if not isinstance(operand, int | float):
            raise BindingError(f"{sign!r} needs a number, not {operand!r}")
        return [_ORDERS[sign](_numbers(table, column), operand) for table, column in pairs]
    if sign not in ("==", "!=", "like"):
        raise missing("a filter has no test", sign, ["==", "!=", "like", *_ORDERS])
    masks = [np.zeros(table.rows, np.bool_) for table in tables]
    for value in operand if isinstance(operand, list) else [operand]:
        if not isinstance(value, str | int | float | None):
            raise BindingError(f"a filter cannot match {value!r}", help="give text or a number")
        hits = [_equals(table, column, value, like=sign == "like") for table, column in pairs]
        if value is not None and not any(hit.any() for hit in hits):
            known = (each for table, column in pairs for each in _levels(table, column))
            raise missing(
                f"{table_name(tables[0])} has no row where {key} is", _shown(value), known
            )
        masks = [mask | hit for mask, hit in zip(masks, hits, strict=True)]
    return [~mask for mask in masks] if sign == "!=" else masks


def _numbers(table: Table, column: Column | None) -> Floats:
    if column is None:
        return np.arange(1.0, table.rows + 1)
    if not isinstance(column, LabelColumn):
        return column.values
    parsed = [quantity.value if (quantity := parse_cell(x)) else np.nan for x in column.levels]
    return np.array([*parsed, np.nan])[column.codes]


def _levels(table: Table, column: Column | None) -> Sequence[str]:
    if isinstance(column, LabelColumn):
        return column.levels
    return [as_text(value) for value in _numbers(table, column)[:200].tolist()]


def _equals(table: Table, column: Column | None, value: str | float | None, *, like: bool) -> Mask:
    hits: Mask
    if isinstance(column, LabelColumn) and value is None:
        hits = column.codes < 0
    elif isinstance(column, LabelColumn):
        text = _shown(value)
        same = [_fits(level, text) if like else level == text for level in column.levels]
        hits = np.array([*same, False])[column.codes]
    elif value is None:
        hits = np.isnan(_numbers(table, column))
    else:
        quantity = parse_cell(value if isinstance(value, str) else float(value))
        hits = _numbers(table, column) == (quantity.value if quantity else np.nan)
    return hits


def _shown(value: object) -> str:
    if isinstance(value, list):
        return "|".join(map(_shown, value))
    return as_text(value) if isinstance(value, float) else "" if value is None else str(value)


def describe(where: Filter, last: str) -> str:
    """A locator for people: `model=ours, acc`."""
    parts = []
    for key, wanted in where.items():
        if isinstance(wanted, dict):
            parts += [f"{key} {sign} {_shown(value)}" for sign, value in wanted.items()]
        else:
            parts.append(f"row {_shown(wanted)}" if key == "#" else f"{key}={_shown(wanted)}")
    return ", ".join([*parts, last])


def place_of(table: Table, locator: str) -> Place:
    return table.file, f"{table.part}: {locator}" if table.part else locator


def pick_cells(name: str, column_name: str, where: Filter, evidence: Evidence) -> list[Picked]:
    tables = find_tables(name, evidence)
    picked = []
    for table, mask in zip(tables, match_rows(tables, where), strict=True):
        column, place = _column(table, column_name), place_of(table, describe(where, column_name))
        if not mask.any():
            continue
        if isinstance(column, LabelColumn):
            codes = column.codes[mask]
            picked.append(Picked(place, np.where(codes < 0, np.nan, codes), column.levels))
        else:
            picked.append(Picked(place, column.values[mask] if where else column.values))
    if not picked:
        raise BindingError(
            f"no row of {name} matches {describe(where, '').rstrip(', ') or 'at all'}",
            help="loosen the filter",
        )
    return picked


def pick_leaves(name: str, address: str, evidence: Evidence) -> list[Picked]:
    index = _index(evidence)
    files = _files(name, index.leaves) or _files(name, index.tables)
    if not files:
        raise missing("the evidence has no file", name, [*index.leaves, *index.tables])
    if address and not address.startswith("/"):
        raise BindingError(f"{address!r} is no JSON pointer", help=f"write {'/' + address!r}")
    keys = _keys(address)
    picked = []
    for file in files:
        root = index.leaves.get(file, _Node())
        values = _follow(root, keys) or [
            value for table in index.tables.get(file, []) for value in _in_table(table, keys)
        ]
        if not values:
            known = (pointer(leaf.path) for leaf in evidence.leaves if leaf.file == file)
            raise missing(f"{file} has no number at", address, known)
        picked.append(Picked((file, address), np.array(values)))
    return picked


def _keys(address: str) -> list[str]:
    return [key.replace("~1", "/").replace("~0", "~") for key in address.split("/")[1:]]


def _follow(root: _Node, keys: Sequence[str]) -> list[float]:
    nodes = [root]
    for key in keys:
        nodes = [
            child
            for node in nodes
            for child in (
                [node.children[key]]
                if key in node.children
                else (node.children.values() if key == "*" else ())
            )
        ]
    return [node.value for node in nodes if node.value is not None]


def _in_table(table: Table, keys: Sequence[str]) -> Iterator[float]:
    """A pointer still reaches a number whose records, or lists, were read as a table."""
    part = _keys(table.part)
    rest = keys[len(part) :]
    if len(rest) < 2 or any(key not in ("*", own) for key, own in zip(keys, part, strict=False)):
        return
    for row, name in ((rest[0], ".".join(rest[1:])), (rest[-1], ".".join(rest[:-1]))):
        if row != "*" and not (row.isdecimal() and len(row) < 12):
            continue
        columns = [
            c for c in table.columns if not isinstance(c, LabelColumn) and _fits(c.name, name)
        ]
        for column in columns:
            values = column.values if row == "*" else column.values[int(row) : int(row) + 1]
            yield from values[~np.isnan(values)].tolist()
        if columns:
            return

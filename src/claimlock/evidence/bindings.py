"""Bindings: expressions that say how a number follows from the evidence.

They have Python's syntax, and are only ever walked as a tree. `docs/bindings.md` is the manual.
"""

import ast
import json
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from claimlock.evidence import functions, selection
from claimlock.evidence.model import Evidence, Floats, Table, pointer
from claimlock.evidence.selection import BindingError, Filter, Picked, Place

__all__ = ["BindingError", "Bound", "at", "col", "evaluate", "rows"]

MOST_CHARACTERS = 50_000
MOST_DEPTH = 100
MOST_POWER = 1000
MOST_VALUES = 200_000_000  # handled by one binding, in all its steps

_OPERATORS: dict[type[ast.AST], Callable[[Floats, Floats], Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_USAGE = {
    "col": "file, column, filter?",
    "at": "file, pointer",
    "rows": "file, filter?",
    "columns": "file",
    "quantile": "x, q",
    "top": "x, n",
    "round": "x, places?",
    "per_file": "summary, x",
    "per_group": "summary, x, groups",
    **dict.fromkeys([*functions.SUMMARIES, *functions.ELEMENTWISE], "x"),
    **dict.fromkeys(functions.TWO_SAMPLES, "x, y"),
}


@dataclass(frozen=True, slots=True)
class Bound:
    """A binding's value, and the (file, locator) of everything that it read."""

    value: float
    places: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class _Values:
    numbers: Floats
    sizes: tuple[int, ...] = ()  # how many came from each file
    levels: tuple[str, ...] | None = None  # of text, whose `numbers` are codes


@dataclass(slots=True)
class _Run:
    evidence: Evidence
    places: dict[Place, None] = field(default_factory=dict)
    handled: int = 0


def col(table: Table, column_name: str, filter: Filter | None = None) -> str:
    """The binding for a column's cells, in the rows that match `filter`."""
    return _call("col", selection.table_name(table), column_name, *([filter] if filter else []))


def rows(table: Table, filter: Filter | None = None) -> str:
    """The binding for the number of rows that match `filter`."""
    return _call("rows", selection.table_name(table), *([filter] if filter else []))


def at(file: str, path: Sequence[str | int]) -> str:
    """The binding for a leaf. A key of `*` stands for every key at its level."""
    return _call("at", file, pointer(path))


def _call(name: str, *arguments: object) -> str:
    return f"{name}({', '.join(map(_source, arguments))})"


def _source(value: object) -> str:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_source(k)}: {_source(v)}" for k, v in value.items()) + "}"
    return repr(value).removesuffix(".0")


def evaluate(binding: str, evidence: Evidence) -> Bound:
    """The one number that `binding` comes to. Raises `BindingError` if it comes to none."""
    run = _Run(evidence)
    try:
        with np.errstate(all="raise", under="ignore"):
            result = functions.present(_numbers(_parse(binding), run))
    except ArithmeticError as error:
        raise BindingError(
            "the binding has no finite value", help="look for a division by zero or a large power"
        ) from error
    if len(result) > 1:
        raise BindingError(
            f"the binding comes to {len(result)} numbers rather than one",
            help="narrow the filter, or wrap it in a summary such as mean(…)",
        )
    return Bound(float(result[0]), tuple(run.places))


def _parse(binding: str) -> ast.expr:
    too_large = BindingError(
        f"the binding is past the limit of {MOST_CHARACTERS} characters or {MOST_DEPTH} levels",
        help="use a filter or a `*` in place of a long list",
    )
    if len(binding) > MOST_CHARACTERS:
        raise too_large
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(binding.strip(), mode="eval").body
    except (RecursionError, MemoryError):
        raise too_large from None
    except (SyntaxError, ValueError) as error:
        raise BindingError(
            f"the binding cannot be read: {error.args[0]}",
            help='write it like mean(col("results.csv", "acc", {"model": "ours"}))',
        ) from error
    level: list[ast.AST] = [tree]
    for _ in range(MOST_DEPTH):
        if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
            return tree
    raise too_large


def _numbers(node: ast.expr, run: _Run) -> Floats:
    return _numeric(node, run).numbers


def _numeric(node: ast.expr, run: _Run) -> _Values:
    values = _walk(node, run)
    if values.levels is not None:
        raise BindingError(
            f"{ast.unparse(node)} holds text", help="name a column of numbers, or count its values"
        )
    return values


def _walk(node: ast.expr, run: _Run) -> _Values:
    values = _step(node, run)
    run.handled += len(values.numbers)
    if run.handled > MOST_VALUES:
        raise BindingError(f"the binding handles more than {MOST_VALUES:,} values")
    if np.isinf(values.numbers).any():
        raise OverflowError
    return values


def _step(node: ast.expr, run: _Run) -> _Values:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return _one(number)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            values = _numeric(operand, run)
            return replace(values, numbers=-values.numbers) if type(sign) is ast.USub else values
        case (
            ast.BinOp(left=left, op=op, right=right)
            | ast.Compare(left=left, ops=[op], comparators=[right])
        ) if type(op) in _OPERATORS:
            return _combine(op, _walk(left, run), _walk(right, run))
        case ast.List(elts=[_, *_] as items):
            return _Values(np.concatenate([_numbers(item, run) for item in items]))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return _apply(name, arguments, run)
    raise BindingError(
        f"a binding cannot hold {ast.unparse(node)[:60]!r}",
        help="use numbers, + - * / **, comparisons, lists and the functions that bindings have",
    )


def _one(number: float | np.floating) -> _Values:
    return _Values(np.array([float(number)]))


def _combine(op: ast.AST, left: _Values, right: _Values) -> _Values:
    x, y = left.numbers, right.numbers
    if len(x) != len(y) and 1 not in (len(x), len(y)):
        raise BindingError(f"{len(x)} values cannot be paired with {len(y)}")
    if left.levels is not None or right.levels is not None:
        if left.levels is None or right.levels is None or not isinstance(op, ast.Eq | ast.NotEq):
            raise BindingError("text can only be compared with text, by == or !=")
        y = _recode(y, right.levels, {level: code for code, level in enumerate(left.levels)})
    if isinstance(op, ast.Pow) and (np.abs(y) > MOST_POWER).any():
        raise BindingError(f"a power may be at most {MOST_POWER}")
    result = np.where(np.isnan(x) | np.isnan(y), np.nan, _OPERATORS[type(op)](x, y))
    return _Values(result, left.sizes if len(x) == len(result) and left.sizes else right.sizes)


def _recode(codes: Floats, levels: Sequence[str], shared: dict[str, int]) -> Floats:
    table = np.array([*(shared.setdefault(level, len(shared)) for level in levels), np.nan])
    return table[np.nan_to_num(codes, nan=-1).astype(np.intp)]


def _apply(name: str, arguments: Sequence[ast.expr], run: _Run) -> _Values:
    if name not in _USAGE:
        raise selection.missing("bindings have no function", name, _USAGE)
    usage = _USAGE[name]
    most = usage.count(",") + 1
    if not most - usage.count("?") <= len(arguments) <= most:
        raise BindingError(f"{name} has the wrong number of arguments", help=f"{name}({usage})")
    first, *rest = arguments
    if name in ("col", "at", "rows", "columns"):
        return _look_up(name, _text(first), rest, run)
    if name in ("per_file", "per_group"):
        return _per(first, rest, run)
    values = _walk(first, run) if name in ("count", "distinct") else _numeric(first, run)
    x = values.numbers
    if name in functions.SUMMARIES:
        return _one(functions.SUMMARIES[name](functions.present(x)))
    if name in functions.ELEMENTWISE:
        return replace(values, numbers=functions.ELEMENTWISE[name](x))
    if name in functions.TWO_SAMPLES:
        return _one(functions.TWO_SAMPLES[name](x, _numbers(rest[0], run)))
    if name == "quantile":
        return _one(np.quantile(functions.present(x), _setting(rest[0], run, 0, 1)))
    if name == "top":
        x = functions.present(x)
        return _Values(np.sort(x)[::-1][: int(_setting(rest[0], run, 1, len(x)))])
    places = int(_setting(rest[0], run, -300, 300)) if rest else 0
    return replace(values, numbers=functions.round_as_people_do(x, places))


def _setting(node: ast.expr, run: _Run, low: float, high: float) -> float:
    values = _numbers(node, run)
    if len(values) != 1 or not low <= values[0] <= high:
        raise BindingError(f"{ast.unparse(node)} must be one number from {low} to {high}")
    return float(values[0])


def _per(summary: ast.expr, arguments: Sequence[ast.expr], run: _Run) -> _Values:
    name = ast.unparse(summary).strip("'")
    if name not in functions.SUMMARIES:
        raise selection.missing("bindings have no summary", name, functions.SUMMARIES)
    values = (_walk if name in ("count", "distinct") else _numeric)(arguments[0], run)
    x = values.numbers
    if len(arguments) == 1:
        groups = np.split(x, np.cumsum(values.sizes, dtype=np.intp)[:-1])
    else:
        keys = _walk(arguments[1], run).numbers
        if len(keys) != len(x):
            raise BindingError(f"{len(x)} values cannot be grouped by {len(keys)}")
        order = np.argsort(keys, kind="stable")[: len(functions.present(keys))]
        groups = np.split(x[order], np.flatnonzero(np.diff(keys[order])) + 1)
    summaries = [functions.SUMMARIES[name](functions.present(group)) for group in groups]
    return _Values(np.array(summaries, np.float64))


def _look_up(name: str, file: str, arguments: Sequence[ast.expr], run: _Run) -> _Values:
    if name == "at":
        return _join(selection.pick_leaves(file, _text(arguments[0]), run.evidence), run)
    if name == "col":
        column, where = _text(arguments[0]), _filter(arguments[1:])
        return _join(selection.pick_cells(file, column, where, run.evidence), run)
    tables, where = selection.find_tables(file, run.evidence), _filter(arguments)
    locator = selection.describe(where, f"number of {name}")
    run.places.update(dict.fromkeys(selection.place_of(table, locator) for table in tables))
    if name == "columns":
        return _Values(np.array([float(len(table.columns)) for table in tables]))
    return _one(sum(int(mask.sum()) for mask in selection.match_rows(tables, where)))


def _join(picked: Sequence[Picked], run: _Run) -> _Values:
    run.places.update(dict.fromkeys(each.place for each in picked))
    sizes = tuple(len(each.values) for each in picked)
    if len(picked) == 1:
        return _Values(picked[0].values, sizes, picked[0].levels)
    if all(each.levels is None for each in picked):
        return _Values(np.concatenate([each.values for each in picked]), sizes)
    if numeric := next((each for each in picked if each.levels is None), None):
        raise BindingError(f"the column holds numbers in {numeric.place[0]}, and text elsewhere")
    shared: dict[str, int] = {}
    codes = [_recode(each.values, each.levels or (), shared) for each in picked]
    return _Values(np.concatenate(codes), sizes, tuple(shared))


def _text(node: ast.expr) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    raise BindingError(f"{ast.unparse(node)[:60]} must be a name in quotation marks")


def _filter(nodes: Sequence[ast.expr]) -> Filter:
    try:
        where = ast.literal_eval(nodes[0]) if nodes else {}
    except (ValueError, TypeError):
        where = None
    if not isinstance(where, dict) or not all(isinstance(key, str) for key in where):
        raise BindingError("the filter cannot be read", help='write it like {"model": "ours"}')
    return where

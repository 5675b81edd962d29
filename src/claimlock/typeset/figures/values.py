"""Gets the marks of a plot from the evidence, by columns or by bindings. None is ever typed."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from claimlock.evidence import selection
from claimlock.evidence.bindings import BindingError, evaluate
from claimlock.evidence.functions import SUMMARIES
from claimlock.evidence.model import Evidence, Floats
from claimlock.typeset.figures.specs import PlotSpec, Point
from claimlock.typeset.plots import Error

Level = str | float
MOST_MARKS = 20_000
_MOST_BOUND_SAMPLES = 1000
_INTERVALS = {"ci": ("ci_low", "ci_high"), "iqr": ("q1", "q3"), "range": ("min", "max")}
_UNIT_FACTORS = {*(10.0**n for n in range(-12, 13)), 60, 3600, 86400, 2**10, 2**20, 2**30}
_LOOK_UPS = ("col", "at", "rows", "columns")


@dataclass(frozen=True, slots=True)
class Mark:
    x: Level
    series: Level
    values: Sequence[float]  # one, or a box's sample
    error: Error = None


def column_marks(spec: PlotSpec, evidence: Evidence) -> Iterator[Mark]:
    value, by = (spec.value, str(spec.y)) if spec.kind == "heat" else (spec.y, spec.by)
    names = [value] if isinstance(value, str) else value

    def cells(name: str) -> list[selection.Picked]:
        return selection.pick_cells(spec.data, name, spec.where, evidence)

    def numbers(name: str) -> Floats:
        if any(each.levels is not None for each in cells(name)):
            raise BindingError(f"{name!r} holds text", help="name a column of numbers")
        return np.concatenate([each.values for each in cells(name)])

    def levels(name: str, otherwise: str) -> list[Level | None]:
        picked = cells(name if name not in ("", "#file") else names[0])
        if name in ("", "#file"):
            labels = _file_labels(picked) if name else [otherwise] * len(picked)
            return [label for label, each in zip(labels, picked, strict=True) for _ in each.values]
        return [
            None if math.isnan(v) else v if each.levels is None else each.levels[int(v)]
            for each in picked
            for v in each.values.tolist()
        ]

    computed = spec.error in ("sd", "se", *_INTERVALS)
    if computed and not spec.summary:  # a column of that name comes first
        tables = selection.find_tables(spec.data, evidence)
        computed = all(column.name != spec.error for column in tables[0].columns)
    summary = spec.summary or ("median" if spec.error == "iqr" else "mean") * computed
    given = [numbers(n) for n in ("" if computed else spec.error, spec.low, spec.high) if n]
    if given and (summary or len(names) > 1):
        raise BindingError(
            "a column of errors belongs to single rows of one column",
            help=f"with a `summary`, `error` is one of sd, se, {', '.join(_INTERVALS)}",
        )
    for name in names:
        values, groups = numbers(name), dict[tuple[Level, Level], list[int]]()
        keys = zip(levels(spec.x, name), levels(by, name if spec.x else ""), strict=True)
        for row, (x, series) in enumerate(keys):
            if x is not None and series is not None and np.isfinite(values[row]):
                groups.setdefault((x, series), []).append(row)
        for (x, series), rows in groups.items():
            sample = values[rows]
            if spec.kind == "box":
                yield Mark(x, series, sample.tolist())
            elif summary:
                spread = _spread(spec.error, sample)
                yield Mark(x, series, [float(SUMMARIES[summary](sample))], spread)
            elif len(rows) > 1 and spec.kind != "scatter":
                raise BindingError(
                    f"{len(rows)} rows of {name!r} belong at {spec.x or 'x'} = {x}",
                    help='add summary = "mean", or tell them apart with `by` or `where`',
                )
            else:
                for row in rows:
                    yield Mark(x, series, [values[row]], _error([each[row] for each in given]))


def _file_labels(picked: Sequence[selection.Picked]) -> list[str]:
    """The parts of each path that tell the files apart."""
    paths = [PurePosixPath(each.place[0]).with_suffix("").parts for each in picked]
    shared = set.intersection(*map(set, paths))
    return ["/".join(part for part in path if part not in shared) or path[-1] for path in paths]


def _spread(name: str, sample: Floats) -> Error:
    if not name or len(sample) < 2:
        return None
    return _error([float(SUMMARIES[each](sample)) for each in _INTERVALS.get(name, [name])])


def _error(given: Sequence[float]) -> Error:
    if not given or not np.isfinite(given).all():
        return None
    return abs(given[0]) if len(given) == 1 else (given[0], given[1])


def bound_mark(spec: PlotSpec, point: Point, evidence: Evidence) -> Mark:
    def number(binding: str, *, is_error: bool = False) -> float:
        bound = evaluate(binding, evidence)
        tree = ast.parse(binding.strip(), mode="eval").body
        if not bound.places or _holds_a_value(tree, is_error):
            raise BindingError(
                f"{binding!r} holds a typed value",
                help="take every value from a result file; a constant may only change the unit",
            )
        return bound.value

    value, series = (point.value, point.y) if spec.kind == "heat" else (point.y, point.by)
    is_bound = spec.kind == "scatter" or re.search(rf"\b({'|'.join(_LOOK_UPS)})\(", point.x)
    x = number(point.x) if is_bound else point.x
    if spec.kind == "box":
        size = int(number(f"count({value})"))
        if size > _MOST_BOUND_SAMPLES:
            message = f"a box by binding takes up to {_MOST_BOUND_SAMPLES} values"
            raise BindingError(message, help="name its columns, with `data`")
        return Mark(x, series, [number(f"min(top({value}, {n + 1}))") for n in range(size)])
    errors = [number(each, is_error=True) for each in (point.error, point.low, point.high) if each]
    return Mark(x, series, [number(value)], _error(errors))


def _holds_a_value(node: ast.expr, is_error: bool) -> bool:
    """Whether a constant is anything but a threshold, a power, a complement or a unit's factor."""
    parts: list[ast.expr]
    match node:
        case ast.Call(func=ast.Name(id=name), args=arguments):
            if name in _LOOK_UPS:
                return False
            parts = arguments[:1] if name in ("quantile", "top", "round") else arguments
        case ast.BinOp(left=left, op=ast.Pow(), right=ast.Constant(value=power)) if power:
            parts = [left]
        case ast.BinOp(left=left, op=op, right=right):
            factors = _UNIT_FACTORS | ({1.96, 2} if is_error else set())
            free = factors if isinstance(op, ast.Mult | ast.Div) else set()
            free = {1, 100} if isinstance(op, ast.Sub) else free
            parts = [n for n in (left, right) if getattr(n, "value", None) not in free] or [left]
        case ast.Compare(left=left, comparators=[right]):
            parts = [n for n in (left, right) if "(" in ast.unparse(n)] or [left]
        case _:
            parts = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return isinstance(node, ast.Constant) or any(_holds_a_value(p, is_error) for p in parts)

"""From a plot's spec and the evidence to a `Plot`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from claimlock.evidence.bindings import BindingError
from claimlock.evidence.model import Evidence
from claimlock.typeset.figures.specs import PlotSpec, Point
from claimlock.typeset.figures.values import MOST_MARKS, Level, Mark, bound_mark, column_marks
from claimlock.typeset.plots import Plot, Series

_MOST_SERIES = 8  # that can be told apart in grey
_MOST_CATEGORIES = 60


def plot_of(spec: PlotSpec, evidence: Evidence) -> Plot:
    """Raises `BindingError`."""
    if problem := next(_misuses(spec), None):
        raise BindingError(problem, help="correct the spec")
    bound = (bound_mark(spec, point, evidence) for point in spec.point)
    found = bound if spec.point else column_marks(spec, evidence)
    marks = [_scaled(mark, 100 if spec.percent else 1) for mark in islice(found, MOST_MARKS + 1)]
    xs, rows = _ordered((m.x for m in marks), spec), _ordered((m.series for m in marks), spec)
    numeric = spec.kind in ("line", "scatter") and not any(isinstance(x, str) for x in xs)
    _require_drawable(spec, marks, numeric, len(xs), len(rows))
    series = []
    for row in rows:
        own = [mark for mark in marks if mark.series == row]
        at = {mark.x: mark for mark in own}
        if len(at) < len(own) and spec.kind != "scatter":
            raise BindingError("two points have the same place", help="change an `x` or a `by`")
        placed: Sequence[Mark | None] = own if numeric else [at.get(x) for x in xs]
        errors = [mark.error if mark else None for mark in placed]
        series.append(
            Series(
                _name(row, spec),
                [mark.values[0] if mark else None for mark in placed],
                errors if any(errors) else None,
                [float(mark.x) for mark in own if numeric],
                [mark.values if mark else () for mark in placed if spec.kind == "box"],
            )
        )
    value, by = (spec.value, spec.y) if spec.kind == "heat" else (spec.y, spec.by)
    value_label = spec.value_label if spec.kind == "heat" else spec.y_label
    by_label = spec.y_label if spec.kind == "heat" else spec.by_label
    if by_label is None and spec.kind != "heat" and isinstance(rows[0], str):
        by_label = ""  # names speak for themselves, and bare numbers do not
    if value_label is None:
        value_label = (_label(None, value, spec) + " (%)" * spec.percent).strip()
    labels = _label(spec.x_label, spec.x, spec), value_label, _label(by_label, by, spec)
    names = [] if numeric else [_name(x, spec) for x in xs]
    return Plot(spec.kind, names, series, *labels, spec.log, spec.width)


def _misuses(spec: PlotSpec) -> Iterator[str]:
    """A key that would be ignored is refused, since the plot would not show what was asked."""
    heat = spec.kind == "heat"
    parts: list[PlotSpec | Point] = [*spec.point] or [spec]
    columns = ("data", "x", "y", "value", "by", "where", "summary", "error", "low", "high")
    if spec.point and (key := next((k for k in columns if getattr(spec, k)), None)):
        yield f"`{key}` is for columns, and this spec has [[point]] entries"
    if not (spec.point or spec.data):
        yield "the spec needs `data`, a result file, or else [[point]] entries"
    unused = ["by", "by_label"] if heat else ["value", "value_label"]
    unused += ["error", "low", "high"] * (heat or spec.kind == "box")
    unused += ["summary"] * (spec.kind == "box")
    for part in (spec, *spec.point):
        yield from (f"a {spec.kind} plot has no `{k}`" for k in unused if getattr(part, k, None))
    for part in parts:
        value = part.value if heat else part.y
        if not value or (heat and not (part.y and isinstance(part.y, str))):
            yield "a heat map needs one `y` and a `value`" if heat else "the plot needs a `y`"
        if bool(part.low) != bool(part.high) or (part.low and part.error):
            yield "give `error`, or else both `low` and `high`"
        if isinstance(value, list) and len(value) > 1 and part.x and (heat or part.by):
            yield "with a list of columns, leave out `x`" + " or `by`" * (not heat)


def _require_drawable(
    spec: PlotSpec, marks: Sequence[Mark], numeric: bool, xs: int, rows: int
) -> None:
    if not marks:
        raise BindingError("the cells that the spec names are empty", help="check `where`")
    for count, most, what in (
        (len(marks), MOST_MARKS, "marks"),
        (0 if numeric else xs, _MOST_CATEGORIES, "values of `x`"),
        (rows, _MOST_CATEGORIES if spec.kind == "heat" else _MOST_SERIES, "series"),
    ):
        if count > most:
            message = f"the plot has more than the limit of {most:,} {what}"
            raise BindingError(message, help="choose some with `where`, or use another `kind`")
    if not numeric and (spec.kind == "scatter" or "x" in spec.log):
        raise BindingError("`x` must hold numbers, in a line or scatter plot", help="change `kind`")
    if "y" in spec.log and spec.kind == "bar":
        raise BindingError("bars start at zero, which `log` lacks", help='use kind = "dot"')
    logged = [float(mark.x) for mark in marks if "x" in spec.log]
    logged += [value for mark in marks if "y" in spec.log for value in mark.values]
    if min(logged, default=1) <= 0:
        raise BindingError(f"a `log` axis cannot show {min(logged):g}", help="remove `log`")


def _scaled(mark: Mark, factor: int) -> Mark:
    error = mark.error
    if error is not None:
        error = (
            (error[0] * factor, error[1] * factor) if isinstance(error, tuple) else error * factor
        )
    return Mark(mark.x, mark.series, [value * factor for value in mark.values], error)


def _ordered(levels: Iterable[Level], spec: PlotSpec) -> list[Level]:
    """Numbers by size; names as `names` lists them, and then as the data has them."""
    found, listed = list(dict.fromkeys(levels)), {name: n for n, name in enumerate(spec.names)}
    if not any(isinstance(level, str) for level in found):
        return sorted(found)
    return sorted(found, key=lambda level: listed.get(str(level), len(listed)))


def _name(level: Level, spec: PlotSpec) -> str:
    text = level if isinstance(level, str) else f"{level:.12g}"
    return spec.names.get(text, text)


def _label(given: str | None, column: str | list[str], spec: PlotSpec) -> str:
    if given is not None:
        return given
    if not isinstance(column, str) or column == "#file":
        return ""
    return _name(column, spec) if column in spec.names else column.replace("_", " ")

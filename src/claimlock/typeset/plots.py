"""Draws plots of results as vector figures whose text stays text."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from claimlock.typeset.figures.canvas import POINTS, WIDTH, Format, columns, saved, styled, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Kind = Literal["bar", "dot", "line", "scatter", "box", "heat"]
Error = float | tuple[float, float] | None
_COLUMNS_PER_INCH = 13.5


@dataclass(frozen=True)
class Series:
    """One value for each `Plot.x`, or for each of its own `x`; None leaves a gap.

    An error is a half-width, or the (low, high) ends of an interval. A box plot has `samples`
    in place of values. In a heat map, a series is a row.
    """

    name: str
    values: Sequence[float | None] = ()
    errors: Sequence[Error] | None = None
    x: Sequence[float] = ()
    samples: Sequence[Sequence[float]] = ()


@dataclass(frozen=True)
class Plot:
    """Bars start at zero and are grouped when there are several series; dots need no zero.

    `x` holds the categories, or the positions of the points, and `y_label` names the values.
    Dots, and bars or boxes with many or long names, are laid out in rows. `log` holds the names
    of the logarithmic axes.
    """

    kind: Kind
    x: Sequence[str] | Sequence[float]
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    series_label: str = ""
    log: str = ""
    width: float = WIDTH
    y_range: tuple[float, float] | None = None  # the ends of the value axis

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("line", "scatter") and not any(isinstance(x, str) for x in self.x)

    @property
    def names(self) -> list[str]:
        return [] if self.is_numeric else [x if isinstance(x, str) else f"{x:.12g}" for x in self.x]

    @property
    def texts(self) -> list[str]:
        labels = [self.x_label, self.y_label, self.series_label]
        return [*labels, *self.names, *(series.name for series in self.series)]


def draw_plot(plot: Plot, format: Format) -> bytes:
    """The same plot always gives the same bytes. Markdown takes either format, LaTeX the PDF."""
    from matplotlib.figure import Figure

    from claimlock.typeset.figures.marks import draw_heat, draw_series

    _require_shape(plot)
    names, room = plot.names, int(plot.width * _COLUMNS_PER_INCH)
    if plot.kind == "heat" and all(re.fullmatch(r"[-+\d.e]+", name) for name in names):
        every = math.ceil(len(names) * (max(map(len, names)) + 2) / (room * 0.7))
        names = [name * (place % every == 0) for place, name in enumerate(names)]
    each = room * (3 if plot.kind == "heat" else 4) // 4 // max(1, len([n for n in names if n]))
    labels = [wrapped(name, max(8, each)) for name in names]
    crowded = any(columns(label) + 2 > each or label.count("\n") > 2 for label in labels)
    in_rows = plot.kind == "dot" or (plot.kind in ("bar", "box") and (crowded or len(names) > 8))
    height = max(2.2, min(plot.width * 0.52, 3.2))
    if in_rows:
        labels = [wrapped(name, int(room * 0.45)) for name in names]
        lines = max(len(plot.series) * 0.75, *(label.count("\n") + 1 for label in labels))
        height = max(1.4, 0.8 + len(names) * (0.08 + 0.13 * lines))
    elif plot.kind == "heat":
        lines = max(wrapped(row.name, room // 3).count("\n") + 1 for row in plot.series)
        height = max(2.0, 0.8 + len(plot.series) * max(0.15 * lines, min(0.3, 4 / len(names))))
    if crowded and not in_rows:
        labels = [wrapped(name, 24) for name in names]
        height += 0.055 * max(map(columns, labels))
    legend = [wrapped(s.name, room // 2) for s in plot.series if plot.kind != "heat"]
    across = max(1, min(len(legend), room // (max(map(columns, legend), default=0) + 7)))
    rows = math.ceil(len(legend) / across) * max((n.count("\n") + 1 for n in legend), default=1)
    with styled("".join(plot.texts)):
        figure = Figure((plot.width, height + 0.16 * max(0, rows - 1)), layout="constrained")
        axes = figure.add_subplot()
        if plot.kind == "heat":
            draw_heat(figure, axes, plot, [wrapped(row.name, room // 3) for row in plot.series])
        else:
            marks = [draw_series(axes, plot, index, in_rows) for index in range(len(legend))]
            _label_values(axes, plot, in_rows, int(height * 13), room)
            if len(marks) > 1:
                title = wrapped(plot.series_label, room) or None
                across = math.ceil(len(marks) / math.ceil(len(marks) / across))
                figure.legend(marks, legend, loc="outside upper center", ncols=across, title=title)
        categories = axes.yaxis if in_rows else axes.xaxis
        categories.set_label_text(wrapped(plot.x_label, int(height * 12) if in_rows else room))
        if not plot.is_numeric:
            turned = crowded and not in_rows
            categories.set_ticks(range(len(labels)), labels, rotation=90 * turned)
            if turned:
                pitch = (plot.width - 1.5) * 72 / sum(label.count("\n") + 1 for label in labels)
                categories.set_tick_params(labelsize=min(POINTS, pitch))
            categories.set_tick_params(length=0)
            if plot.kind != "heat":
                ends = (-0.6, len(labels) - 0.4)
                axes.set(**({"ylim": ends[::-1]} if in_rows else {"xlim": ends}))
        return saved(figure, format)


def _require_shape(plot: Plot) -> None:
    if not plot.series or not all(plot.x or series.x for series in plot.series):
        raise ValueError("a plot needs at least one series and one value")
    for series in plot.series:
        drawn = series.samples or series.values
        if {len(drawn), len(series.errors or drawn)} != {len(series.x or plot.x)}:
            raise ValueError(f"the series {series.name!r} needs one value for each x")


def _label_values(axes: "Axes", plot: Plot, in_rows: bool, upright: int, room: int) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

    values = axes.xaxis if in_rows else axes.yaxis
    values.set_label_text(wrapped(plot.y_label, room // 2 if in_rows else upright))
    values.grid(True)
    positions = [*plot.x, *(x for series in plot.series for x in series.x)]
    if plot.is_numeric and "x" not in plot.log and all(float(x).is_integer() for x in positions):
        axes.locator_params(axis="x", integer=True)
    if plot.y_range:
        axes.set(**{"xlim" if in_rows else "ylim": plot.y_range})
    for name in plot.log:
        axis = values if name == "y" else axes.xaxis
        axes.set(**{"xscale" if axis is axes.xaxis else "yscale": "log"})
        low, high = axis.get_view_interval()
        if high < 100 * low:
            steps = (1, 2, 5) if high > 6 * low else range(1, 10)
            axis.set_major_locator(LogLocator(subs=steps))
        # The usual labels are typeset as maths, which is switched off so that data stays text.
        axis.set_major_formatter(FuncFormatter(_power))
        axis.set_minor_formatter(NullFormatter())


def _power(value: float, _position: int) -> str:
    if 1e-3 <= value < 1e5:
        return f"{value:g}"
    mantissa, _, exponent = f"{value:e}".partition("e")
    raised = str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{float(mantissa):g}×10{raised}".removeprefix("1×")

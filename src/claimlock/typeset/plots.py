"""Draws plots of results as vector figures whose text stays text."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from claimlock.typeset.text import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours. Markers and hatching repeat the distinction for print in grey.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#555555")
_MARKERS = "os^DvPX*"
_DASHES = ("-", "--", "-.", ":")
_HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx")
_WIDTH = 5.2  # inches, so that the figure is printed at its own size
_STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "font.size": 8,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "claimlock",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": "#E3E3E3",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Series:
    """One value for each `Plot.x`; None leaves a gap.

    An error is a half-width, or the (low, high) ends of an interval.
    """

    name: str
    values: Sequence[float | None]
    errors: Sequence[float | tuple[float, float] | None] | None = None


@dataclass(frozen=True)
class Plot:
    """Bars start at zero and are grouped when there are several series; dots need no zero.

    `x` holds the categories, or the positions of a line's points, and `y_label` names the values.
    Dots, and bars with many or long names, are laid out in rows.
    """

    kind: Literal["bar", "dot", "line"]
    x: Sequence[str] | Sequence[float]
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""


def draw_plot(plot: Plot, format: Literal["svg", "pdf"]) -> bytes:
    """The same plot always gives the same bytes. Markdown takes either format, LaTeX the PDF."""
    import matplotlib.style
    from matplotlib.figure import Figure

    _require_shape(plot)
    names = [one_line(x) if isinstance(x, str) else f"{x:g}" for x in plot.x]
    crowded = len(names) * (max(len(word) for n in names for word in [*n.split(), ""]) + 2) > 70
    in_rows = plot.kind == "dot" or (plot.kind == "bar" and (crowded or len(names) > 8))
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer's fonts draw the SVG
        labels = [textwrap.fill(n, 32 if in_rows else max(8, 70 // len(names))) for n in names]
        lines = max(len(plot.series) * 0.6, *(label.count("\n") + 1 for label in labels))
        height = min(8.0, 0.9 + len(names) * (0.1 + 0.13 * lines)) if in_rows else 2.7
        figure = Figure(figsize=(_WIDTH, height), layout="constrained")
        axes = figure.add_subplot()
        marks = [_draw_series(axes, plot, index, in_rows) for index in range(len(plot.series))]
        _label_axes(axes, plot, labels, in_rows, crowded)
        if len(marks) > 1:
            legend = [textwrap.fill(one_line(series.name), 40) for series in plot.series]
            columns = max(1, min(len(legend), 75 // (max(map(len, legend)) + 7)))
            figure.legend(marks, legend, loc="outside upper center", ncols=columns)
        undated = {"Date" if format == "svg" else "CreationDate": None, "Creator": None}
        out = io.BytesIO()
        figure.savefig(out, format=format, metadata=undated)
    return out.getvalue()


def _require_shape(plot: Plot) -> None:
    if not plot.x or not plot.series:
        raise ValueError("a plot needs at least one series and one value")
    for series in plot.series:
        if {len(series.values), len(series.errors or series.values)} != {len(plot.x)}:
            raise ValueError(f"the series {series.name!r} needs one value for each x")


def _is_numeric_line(plot: Plot) -> bool:
    return plot.kind == "line" and not any(isinstance(x, str) for x in plot.x)


def _draw_series(axes: "Axes", plot: Plot, index: int, in_rows: bool) -> Any:
    series, count = plot.series[index], len(plot.series)
    step = {"bar": 0.72, "dot": 0.6, "line": 0.0}[plot.kind] / count
    places = [place + (index - (count - 1) / 2) * step for place in range(len(plot.x))]
    if _is_numeric_line(plot):
        places = [float(x) for x in plot.x]
    order = sorted(range(len(places)), key=places.__getitem__)
    at = [places[i] for i in order]
    values = [_or_gap(series.values[i]) for i in order]
    x, y = (values, at) if in_rows else (at, values)
    colour = _COLOURS[index % len(_COLOURS)]
    mark: Any
    if plot.kind == "bar":
        draw: Any = axes.barh if in_rows else axes.bar
        hatch = _HATCHES[index % len(_HATCHES)]
        mark = draw(at, values, step, color=colour, edgecolor="white", linewidth=0.5, hatch=hatch)
    else:
        (mark,) = axes.plot(
            x,
            y,
            color=colour,
            marker=_MARKERS[index % len(_MARKERS)],
            markersize=4.5,
            markevery=max(1, len(at) // 20) if plot.kind == "line" else 1,
            linestyle=_DASHES[index % len(_DASHES)] if plot.kind == "line" else "none",
            linewidth=1.2,
            zorder=3,
        )
    if series.errors:
        ends = [_ends(value, series.errors[i]) for value, i in zip(values, order, strict=True)]
        # Drawn about their own middle, since an interval need not contain its estimate.
        middles, halves = [(a + b) / 2 for a, b in ends], [abs(b - a) / 2 for a, b in ends]
        ink = "#222222" if plot.kind == "bar" else colour
        look: Any = {"fmt": "none", "ecolor": ink, "elinewidth": 0.8, "capsize": 2, "capthick": 0.8}
        if in_rows:
            axes.errorbar(middles, at, xerr=halves, **look)
        else:
            axes.errorbar(at, middles, yerr=halves, **look)
    return mark


def _or_gap(value: float | None) -> float:
    return math.nan if value is None or math.isinf(value) else value


def _ends(value: float, error: float | tuple[float, float] | None) -> tuple[float, float]:
    if isinstance(error, Sequence):
        return error
    return value - _or_gap(error), value + _or_gap(error)


def _label_axes(axes: "Axes", plot: Plot, labels: list[str], in_rows: bool, crowded: bool) -> None:
    categories, values = (axes.yaxis, axes.xaxis) if in_rows else (axes.xaxis, axes.yaxis)
    categories.set_label_text(textwrap.fill(one_line(plot.x_label), 40 if in_rows else 70))
    values.set_label_text(textwrap.fill(one_line(plot.y_label), 60 if in_rows else 36))
    values.grid(True)
    if _is_numeric_line(plot):
        if all(float(x).is_integer() for x in plot.x):
            axes.locator_params(axis="x", integer=True)
        return
    slanted: Any = {"rotation": 40, "ha": "right"} if crowded and not in_rows else {}
    categories.set_ticks(range(len(labels)), labels, **slanted)
    categories.set_tick_params(length=0)
    if in_rows:
        axes.set_ylim(len(labels) - 0.4, -0.6)
    else:
        axes.set_xlim(-0.7, len(labels) - 0.3)

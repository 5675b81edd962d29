"""The bars, lines, boxes and cells of a plot. No two series differ by colour alone."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FormatStrFormatter, NullFormatter

from claimlock.evidence.functions import round_as_people_do
from claimlock.typeset.figures.canvas import INK, POINTS, text_size, wrapped
from claimlock.typeset.plots import Error, Plot

# Okabe and Ito's colours. Fills are lighter, so that error bars and medians show on them.
_COLOURS = ("#0072B2", "#E69F00", "#222222", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#777777")
_FILLS = ("#5B9FCB", "#F7D58A", "#F2F2F2", "#66C5AB", "#E69E66", "#BBE1F6", "#E0AFCA", "#AAAAAA")
_HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx", "", "++", "oo")
_MARKERS = "os^DvPX*"
_DASHES: tuple[Any, ...] = ("-", "--", ":", "-.", (0, (7, 2)), (0, (4, 1, 1, 1, 1, 1)))
_MOST_ERROR_BARS = 30  # a line with more points gets a band


def draw_series(axes: Axes, plot: Plot, index: int, in_rows: bool) -> Any:
    """Returns what stands for the series in the legend."""
    series, count, style = plot.series[index], len(plot.series), index % len(_COLOURS)
    step = {"bar": 0.76 if count > 1 else 0.6, "box": 0.76, "dot": 0.6}.get(plot.kind, 0) / count
    places = [place + (index - (count - 1) / 2) * step for place in range(len(plot.x))]
    if plot.is_numeric:
        places = [float(x) for x in series.x or plot.x]
    filled: Any = {"facecolor": _FILLS[style], "edgecolor": INK, "linewidth": 0.5}
    filled["hatch"] = _HATCHES[style]
    if plot.kind == "box":
        _draw_boxes(axes, places, series.samples, min(0.5, step * 0.8), in_rows, filled)
        return Patch(**filled)
    order = sorted(range(len(places)), key=places.__getitem__)
    at, values = [places[i] for i in order], [_or_gap(series.values[i]) for i in order]
    colour, is_line = _COLOURS[style], plot.kind == "line"
    mark: Any
    if plot.kind == "bar":
        draw: Any = axes.barh if in_rows else axes.bar
        draw(at, values, step, **filled)
        (axes.axvline if in_rows else axes.axhline)(0, color=INK, linewidth=0.6)
        mark = Patch(**filled)
    else:
        (mark,) = axes.plot(
            *((values, at) if in_rows else (at, values)),
            color=colour,
            marker=_MARKERS[style],
            markersize=4.5 if is_line or len(at) < 200 else 2.5,
            markerfacecolor="white" if index % 2 else colour,
            markeredgewidth=0.8,
            markevery=max(1, len(at) // 12) if is_line and len(at) > _MOST_ERROR_BARS else 1,
            linestyle=_DASHES[index % len(_DASHES)] if is_line else "none",
            linewidth=1.2,
            zorder=3,
        )
    if series.errors:
        ends = [_ends(value, series.errors[i]) for value, i in zip(values, order, strict=True)]
        # Drawn about their own middle, since an interval need not contain its estimate.
        middles, halves = [(a + b) / 2 for a, b in ends], [abs(b - a) / 2 for a, b in ends]
        ink = INK if plot.kind == "bar" else colour
        look: Any = {"fmt": "none", "ecolor": ink, "elinewidth": 0.9, "capsize": 2, "capthick": 0.9}
        if is_line and len(at) > _MOST_ERROR_BARS:
            low, high = np.array(ends).T
            axes.fill_between(at, low, high, color=colour, alpha=0.2, linewidth=0)
        elif in_rows:
            axes.errorbar(middles, at, xerr=halves, **look)
        else:
            axes.errorbar(at, middles, yerr=halves, **look)
    return mark


def _draw_boxes(
    axes: Axes,
    places: Sequence[float],
    samples: Sequence[Sequence[float]],
    width: float,
    in_rows: bool,
    filled: Any,
) -> None:
    line = {"color": INK, "linewidth": 0.7}
    axes.boxplot(
        [np.array(sample) for sample in samples],
        positions=places,
        widths=width,
        orientation="horizontal" if in_rows else "vertical",
        patch_artist=True,
        manage_ticks=False,
        boxprops=filled,
        whiskerprops=line,
        capprops=line,
        medianprops={"color": INK, "linewidth": 1.5, "solid_capstyle": "butt"},
        flierprops={"markersize": 2.5, "markeredgewidth": 0.6},
    )


def draw_heat(figure: Figure, axes: Axes, plot: Plot, rows: Sequence[str]) -> None:
    """Darker is always larger, which holds in grey too. Cells show their values where they fit."""
    grid = np.array([[_or_gap(value) for value in row.values] for row in plot.series])
    edges = [np.arange(size + 1) - 0.5 for size in grid.shape[::-1]]
    norm = LogNorm() if plot.log else Normalize()
    cells = axes.pcolormesh(*edges, grid, cmap="Blues", norm=norm, edgecolor="white", linewidth=0.4)
    scale: Any = figure.colorbar(cells, aspect=25, pad=0.03)
    scale.set_label(wrapped(plot.y_label, int(figure.get_figheight() * 12)))
    scale.solids.set(rasterized=False, edgecolor="face")
    scale.outline.set_linewidth(0.5)
    if plot.log:
        scale.ax.yaxis.set_major_formatter(FormatStrFormatter("%g"))
        scale.ax.yaxis.set_minor_formatter(NullFormatter())
    axes.set_yticks(range(len(rows)), rows)
    axes.set_ylabel(wrapped(plot.series_label, int(figure.get_figheight() * 12)))
    axes.tick_params(length=0)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    known = grid[~np.isnan(grid)]
    places = max(0, 2 - math.floor(math.log10(np.abs(known).max() or 1))) * bool((known % 1).any())
    shown = round_as_people_do(grid.ravel(), places).reshape(grid.shape)
    texts = {
        cell: "–" if math.isnan(value) else _cell_text(float(shown[cell]), value, places)
        for cell, value in np.ndenumerate(grid)
    }
    room = (plot.width - 1.3) * 72 - max(text_size(row, POINTS)[0] for row in rows)
    fits = text_size(max(texts.values(), key=len), 7)[0] + 3 < room / grid.shape[1]
    for (row, column), text in texts.items():
        if fits or text == "–":  # an empty cell must not pass for the palest value
            dark = text != "–" and norm(grid[row, column]) > 0.62
            look: Any = {"ha": "center", "va": "center", "size": 7, "in_layout": False}
            axes.text(column, row, text, color="white" if dark else INK, **look)


def _cell_text(rounded: float, value: float, places: int) -> str:
    text = f"{rounded:.{places}f}" if rounded or not value else f"{value:.1g}"
    return text.replace("-", "−")


def _or_gap(value: float | None) -> float:
    return math.nan if value is None or math.isinf(value) else value


def _ends(value: float, error: Error) -> tuple[float, float]:
    if isinstance(error, Sequence):
        return error
    return value - _or_gap(error), value + _or_gap(error)

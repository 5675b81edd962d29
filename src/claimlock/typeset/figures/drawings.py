"""Draws explanatory figures: a diagram once it is laid out, or free shapes."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from claimlock.typeset.figures.canvas import INK, POINTS, Format, saved, styled, text_size, wrapped
from claimlock.typeset.figures.layout import XY, Placed, lay_out
from claimlock.typeset.figures.specs import Diagram, Drawing, Shape
from claimlock.typeset.text import one_line

_FILLS = {"grey": "#EEEEEE", "blue": "#DCEBF5", "orange": "#F7D58A", "green": "#C8E9DF"}
_DASHED = (0, (4, 2.5))


def draw_diagram(diagram: Diagram, format: Format) -> bytes:
    with styled("".join(diagram.texts)):
        layout = lay_out(diagram)
        # A narrow diagram keeps the full width, or the page would enlarge it.
        span = max(layout.width + 6, diagram.width * 72)
        scale = diagram.width * 72 / span
        figure, axes = _sheet(diagram.width, span, layout.height + 6)
        axes.set(xlim=((layout.width - span) / 2, (layout.width + span) / 2))
        axes.set(ylim=(-3, layout.height + 3))
        for group in layout.groups:
            _box(axes, group, 4, facecolor="#F6F6F6", edgecolor="#999999", linewidth=0.6)
        for edge, (curve, tip) in zip(diagram.edge, layout.edges, strict=True):
            path = Path(curve, [Path.MOVETO, *[Path.CURVE4] * (len(curve) - 1)])
            axes.add_patch(PathPatch(path, fill=False, **_stroke(edge.dashed)))
            _head(axes, curve[-1], tip, math.dist(curve[-1], tip))
        for node, at in zip(diagram.node, layout.nodes, strict=True):
            fill = {"step": "blue", "result": "green"}.get(node.shape, "white")
            look = _stroke(False)
            look["facecolor"] = _FILLS.get(fill, fill)
            if node.highlight:
                look |= {"facecolor": _FILLS["orange"], "linewidth": 1.6}
            if node.shape == "decision":
                (x, y), across, up = at.centre, at.width / 2, at.height / 2
                corners = [(x - across, y), (x, y + up), (x + across, y), (x, y - up)]
                axes.add_patch(Polygon(corners, **look))
            else:
                _box(axes, at, {"step": 4, "data": 0, "result": 11}[node.shape], **look)
        for placed in (*layout.nodes, *layout.labels):
            _text(axes, placed.centre, placed.text, placed.points * scale)
        return saved(figure, format)


def draw_drawing(drawing: Drawing, format: Format) -> bytes:
    with styled("".join(drawing.texts)):
        figure, axes = _sheet(drawing.width, 1000, drawing.height)
        axes.set(xlim=(0, 1000), ylim=(drawing.height, 0))
        for shape in drawing.shape:
            points = [(x, y) for x, y in shape.points]
            look = _stroke(shape.dashed)
            look["facecolor"] = _FILLS.get(shape.fill, shape.fill)
            around = _around(shape)
            if shape.type == "box":
                _box(axes, around, 6, **look)
            elif shape.type == "ellipse":
                axes.add_patch(Ellipse(around.centre, around.width, around.height, **look))
            elif shape.type != "text":
                closed = shape.type == "polygon"
                axes.add_patch(Polygon(points, closed=closed, fill=closed, **look))
            if shape.type == "arrow":
                _head(axes, points[-2], points[-1], 16)
        for label in _labels(drawing):
            _text(axes, label.centre, label.text, POINTS)
        return saved(figure, format)


def flaws(drawing: Drawing) -> Iterator[str]:
    """What would be cut off or unreadable."""
    if any(y > drawing.height for shape in drawing.shape for _, y in shape.points):
        yield f"y goes from 0 to {drawing.height:g}"
    with styled("".join(drawing.texts)):
        labels = _labels(drawing)
    for label in labels:
        x, y = label.centre
        if min(x, 1000 - x) < label.width / 2 or min(y, drawing.height - y) < label.height / 2:
            yield f"the label {label.text!r} runs off the canvas: move it inward"
    for a, b in combinations(labels, 2):
        across, up = (abs(p - q) * 2 for p, q in zip(a.centre, b.centre, strict=True))
        if across < a.width + b.width and up < 0.9 * (a.height + b.height):
            yield f"the labels {a.text!r} and {b.text!r} overlap: move them apart"


def _labels(drawing: Drawing) -> list[Placed]:
    unit, labels = 1000 / (drawing.width * 72), []
    for shape in (shape for shape in drawing.shape if one_line(shape.text)):
        around = _around(shape)
        is_area = shape.type in ("box", "ellipse", "polygon")
        room = max(6, int(around.width / unit / (POINTS * 0.62))) if is_area else 60
        text = "\n".join(wrapped(line, room) for line in shape.text.strip().splitlines())
        width, height = (size * unit for size in text_size(text, POINTS))
        x, y = around.centre
        if shape.type in ("line", "arrow"):  # beside the stroke, not on it
            upright = around.height > around.width
            x, y = (x + width / 2 + 10, y) if upright else (x, y - height / 2 - 6)
        labels.append(Placed((x, y), width, height, text))
    return labels


def _around(shape: Shape) -> Placed:
    xs, ys = zip(*shape.points, strict=True)
    centre = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)
    return Placed(centre, max(xs) - min(xs), max(ys) - min(ys))


def _sheet(inches: float, width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((inches, inches * height / width))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    return figure, axes


def _stroke(dashed: bool) -> dict[str, Any]:
    return {"edgecolor": INK, "linewidth": 0.7, "linestyle": _DASHED if dashed else "-"}


def _box(axes: Axes, at: Placed, radius: float, **look: Any) -> None:
    corner = (at.centre[0] - at.width / 2, at.centre[1] - at.height / 2)
    radius = min(radius, at.width / 2, at.height / 2)
    style = f"round,pad=0,rounding_size={radius}" if radius else "square,pad=0"
    axes.add_patch(FancyBboxPatch(corner, at.width, at.height, style, **look))


def _head(axes: Axes, behind: XY, tip: XY, length: float) -> None:
    along = complex(*tip) - complex(*behind)
    along *= length / (abs(along) or 1)
    wings = (complex(*tip) - along * (1 + side * 0.36j) for side in (1, -1))
    corners: Sequence[XY] = [tip, *((wing.real, wing.imag) for wing in wings)]
    axes.add_patch(Polygon(corners, color=INK, linewidth=0.4))


def _text(axes: Axes, at: XY, text: str, points: float) -> None:
    axes.text(*at, text, size=points, color=INK, ha="center", va="center", linespacing=1.2)

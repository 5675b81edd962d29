"""Lays a diagram out with Graphviz, which is told sizes and never sees a label."""

import json
import math
from dataclasses import dataclass

from claimlock.typeset.figures.canvas import POINTS, text_size, wrapped
from claimlock.typeset.figures.specs import Diagram

XY = tuple[float, float]
_SMALL = POINTS - 1
_LEAST_SCALE = 0.85


@dataclass(frozen=True, slots=True)
class Placed:
    centre: XY
    width: float = 0
    height: float = 0
    text: str = ""
    points: float = POINTS


@dataclass(frozen=True, slots=True)
class Layout:
    """In points, with y upward. An edge is the control points of its curve, and its arrow's tip."""

    width: float
    height: float
    nodes: list[Placed]
    edges: list[tuple[list[XY], XY]]
    groups: list[Placed]
    labels: list[Placed]


def lay_out(diagram: Diagram) -> Layout:
    """The first arrangement whose text stays readable at the figure's width, else the narrowest."""
    options = [("right", 18), ("right", 13), ("right", 9), ("down", 30), ("down", 18), ("down", 10)]
    tried = []
    for direction, columns in options:
        if diagram.direction in ("auto", direction):
            tried.append(layout := _arranged(diagram, direction, columns))
            if layout.width * _LEAST_SCALE <= diagram.width * 72:
                return layout
    return min(tried, key=lambda layout: layout.width)


def _arranged(diagram: Diagram, direction: str, columns: int) -> Layout:
    from pygraphviz import AGraph  # type: ignore[import-untyped]

    graph = AGraph(directed=True, strict=False, rankdir="LR" if direction == "right" else "TB")
    graph.graph_attr.update(ranksep=0.24, nodesep=0.2)
    names = {node.id: f"n{index}" for index, node in enumerate(diagram.node)}
    texts = {names[node.id]: wrapped(node.label or node.id, columns) for node in diagram.node}
    for node in diagram.node:
        name, shape = names[node.id], "box"
        width, height = text_size(texts[name], POINTS)
        if node.shape == "decision":
            texts[name] = wrapped(texts[name], min(columns, 14))
            width, height = (1.6 * size for size in text_size(texts[name], POINTS))
            shape = "diamond"
        size = {"width": f"{(width + 13) / 72:.2f}", "height": f"{(height + 12) / 72:.2f}"}
        graph.add_node(name, label="", shape=shape, fixedsize="true", **size)
    for index, group in enumerate(dict.fromkeys(n.group for n in diagram.node if n.group.strip())):
        name = f"cluster{index}"
        texts[name] = wrapped(group, 30)
        members = [names[node.id] for node in diagram.node if node.group == group]
        graph.add_subgraph(members, name, label=_blank(texts[name]), labeljust="l", margin="7")
    for index, edge in enumerate(diagram.edge):
        name = f"e{index}"
        texts[name] = wrapped(edge.label, min(columns, 16))
        label = {"label": _blank(texts[name])} if texts[name] else {}
        look = {"arrowsize": 0.5, "weight": 1 if edge.dashed else 4, **label}
        graph.add_edge(names[edge.start], names[edge.end], name, id=name, **look)
    done = json.loads(graph.draw(format="json0", prog="dot"))
    graph.close()
    found = {
        each.get("id") or each["name"]: each for each in done["objects"] + done.get("edges", [])
    }
    nodes, edges, groups = [], [], []
    for name in names.values():
        width, height = (float(found[name][key]) * 72 for key in ("width", "height"))
        nodes.append(Placed(_point(found[name]["pos"]), width, height, texts[name]))
    for index in range(len(diagram.edge)):
        tip, *curve = map(_point, found[f"e{index}"]["pos"].split())
        edges.append((curve, tip))
    for box in (each["bb"] for each in found.values() if "bb" in each):
        left, low, right, top = map(float, box.split(","))
        groups.append(Placed(((left + right) / 2, (low + top) / 2), right - left, top - low))
    labels = [
        Placed(_point(each["lp"]), text=texts[name], points=_SMALL)
        for name, each in found.items()
        if each.get("lp")
    ]
    return Layout(*_point(done["bb"]), nodes, edges, groups, labels)


def _blank(text: str) -> str:
    """An empty label that takes the room of `text`."""
    width, height = (math.ceil(size) for size in text_size(text, _SMALL))
    size = f'FIXEDSIZE="TRUE" WIDTH="{width + 8}" HEIGHT="{height + 2}"'
    return f'<<TABLE BORDER="0" CELLPADDING="0" CELLSPACING="0" {size}><TR><TD></TD></TR></TABLE>>'


def _point(text: str) -> XY:
    x, y = text.split(",")[-2:]
    return float(x), float(y)

"""What a figure's spec may say. `docs/figures.md` is the manual."""

import re
import tomllib
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_source, require_version
from claimlock.typeset.figures.canvas import WIDTH
from claimlock.typeset.plots import Kind

FORMAT = 1
Label = Annotated[str, Field(max_length=200)]
Inches = Annotated[float, Field(ge=2.5, le=12)]
Coordinate = Annotated[float, Field(ge=0, le=3000)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Point(Part):
    """One mark, by bindings."""

    x: str
    y: str
    value: str = ""
    by: Label = ""
    error: str = ""
    low: str = ""
    high: str = ""


class PlotSpec(Part):
    kind: Kind
    data: str = ""
    x: str = ""
    y: str | list[str] = ""
    value: str | list[str] = ""
    by: str = ""
    where: dict[str, Any] = {}
    summary: Literal["", "mean", "median", "min", "max", "sum", "count", "first", "last"] = ""
    error: str = ""
    low: str = ""
    high: str = ""
    point: list[Point] = Field([], max_length=2000)
    percent: bool = False
    log: Literal["", "x", "y", "xy"] = ""
    x_label: Label | None = None
    y_label: Label | None = None
    value_label: Label | None = None
    by_label: Label | None = None
    names: dict[str, Label] = {}
    width: Inches = WIDTH
    settings: list[Label] = []


class Node(Part):
    id: Label
    label: Label = ""
    shape: Literal["step", "data", "decision", "result"] = "step"
    group: Label = ""
    highlight: bool = False


class Edge(Part):
    start: Label = Field(alias="from")
    end: Label = Field(alias="to")
    label: Label = ""
    dashed: bool = False


class Graph(Part):
    node: list[Node] = Field(min_length=1, max_length=60)
    edge: list[Edge] = Field([], max_length=120)

    @model_validator(mode="after")
    def _is_joined_up(self) -> Self:
        ids = [node.id for node in self.node]
        for name in ids:
            if ids.count(name) > 1:
                raise ValueError(f"two nodes have the id {name!r}")
        for name in (name for edge in self.edge for name in (edge.start, edge.end)):
            if name not in ids:
                raise ValueError(f"no node has the id {name!r}")
        return self

    @property
    def texts(self) -> list[str]:
        of_nodes = (text for node in self.node for text in (node.label or node.id, node.group))
        return [*of_nodes, *(edge.label for edge in self.edge)]


class Diagram(Graph):
    kind: Literal["diagram"] = "diagram"
    direction: Literal["auto", "right", "down"] = "auto"
    width: Inches = WIDTH
    settings: list[Label] = []


class Shape(Part):
    """The canvas is 1000 wide, with y downward. A box or ellipse has two opposite corners."""

    type: Literal["box", "ellipse", "polygon", "line", "arrow", "text"]
    points: list[Annotated[list[Coordinate], Field(min_length=2, max_length=2)]] = Field(
        min_length=1, max_length=60
    )
    text: Label = ""
    fill: Literal["none", "white", "grey", "blue", "orange", "green"] = "none"
    dashed: bool = False

    @model_validator(mode="after")
    def _has_its_points(self) -> Self:
        exact = {"box": 2, "ellipse": 2, "text": 1}.get(self.type)
        if len(self.points) != exact if exact else len(self.points) < 2:
            raise ValueError(f"a {self.type} needs {exact or 'at least 2'} in `points`")
        if any(x > 1000 for x, _ in self.points):
            raise ValueError("x goes from 0 to 1000")
        return self


class Drawing(Part):
    kind: Literal["drawing"] = "drawing"
    height: float = Field(ge=20, le=3000)
    shape: list[Shape] = Field(min_length=1, max_length=300)
    width: Inches = WIDTH
    settings: list[Label] = []

    @property
    def texts(self) -> list[str]:
        return [shape.text for shape in self.shape]


Spec = PlotSpec | Diagram | Drawing
_KINDS: dict[str, type[Spec]] = {"diagram": Diagram, "drawing": Drawing}
_KINDS |= dict.fromkeys(get_args(Kind), PlotSpec)
_KEYS = {key for part in (*_KINDS.values(), Point, Node, Shape) for key in part.model_fields}


def read_spec(path: Path) -> Spec:
    try:
        given = tomllib.loads(read_source(path, limits.MIB).text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        at = re.search(r"line (\d+)", str(error))
        raise InputError(
            f"the spec is not valid TOML: {error}",
            file=path,
            line=int(at[1]) if at else None,
            help='correct that line; text goes in "straight quotes", and a binding in single ones',
        ) from error
    require_version(given.pop("format", FORMAT), FORMAT, path)
    kind = str(given.get("kind", "")).strip().lower()
    given["kind"] = kind = re.sub(r"[ _-]?(map|plot|chart)$", "", kind)
    if kind not in _KINDS:
        raise fault(path, "kind", "the spec needs a `kind`", f"one of {', '.join(_KINDS)}")
    try:
        return _KINDS[kind].model_validate(given)
    except ValidationError as error:
        near, problem = next(problems(error))
        raise fault(path, near, problem, "correct the spec") from error


def problems(error: ValidationError) -> Iterator[tuple[str, str]]:
    """Each with a word that stands where it is."""
    for each in sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden"):
        key = next((k for k in each["loc"][::-1] if k in _KEYS or k in ("from", "to")), "")
        said = each["msg"].removeprefix("Value error, ")
        if each["type"] == "extra_forbidden":
            key = str(each["loc"][-1])
            near = get_close_matches(key, sorted(_KEYS - {key}), 1)
            said = "is no key of this part of a spec" + (f"; is it `{near[0]}`?" if near else "")
        elif each["type"] == "string_type" and key in (*Point.model_fields, "data"):
            said = "must be a name or a binding, in quotes: a spec holds no values"
        quoted = re.search("'(.+)'$", said) if each["type"] == "value_error" else None
        yield quoted[1] if quoted else str(key), f"`{key}`: {said}" if key else said


def fault(path: Path, near: str, message: str, help: str) -> InputError:
    """An error on the line that has `near` as its key, or else on the first that holds it."""
    text, word = read_source(path).text, re.escape(near)
    found = re.search(rf"(?m)^[ \t\[]*{word}[ \t]*[=\]]", text) or re.search(word, text)
    line = text.count("\n", 0, found.start()) + 1 if found and near else None
    return InputError(message, file=path, line=line, help=help)

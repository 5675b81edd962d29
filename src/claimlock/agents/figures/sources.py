"""Reads a spec with its data, and refuses one that holds a value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from claimlock.agents.figures.labels import measured_values
from claimlock.core.errors import InputError
from claimlock.core.files import read_source
from claimlock.evidence.bindings import BindingError
from claimlock.experiments import read_admitted
from claimlock.typeset.figures.canvas import Format
from claimlock.typeset.figures.inputs import file_names, result_files
from claimlock.typeset.figures.plotting import plot_of
from claimlock.typeset.figures.specs import Diagram, Drawing, PlotSpec, fault, read_spec
from claimlock.typeset.plots import Plot, draw_plot

Content = Plot | Diagram | Drawing


@dataclass(frozen=True, slots=True)
class Specified:
    content: Content
    data: tuple[str, ...]  # the spec and the result files, named from the project's root


def is_spec(path: Path) -> bool:
    """Not every TOML file beside a picture is ours."""
    return path.is_file() and bool(re.search(r"(?mi)^\s*kind\s*=", read_source(path).text))


def specs_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*.toml")) if is_spec(path)]


def load_figure(path: Path, root: Path) -> Specified:
    root = root.resolve()
    if not path.resolve().is_relative_to(root):
        raise InputError("the spec is outside the project", file=path, help="copy it in")
    spec, name = read_spec(path), path.resolve().relative_to(root).as_posix()
    typed = list(_typed(spec)) if isinstance(spec, PlotSpec) else spec.texts
    for label, number in measured_values(typed, spec.settings):
        raise fault(
            path,
            label,
            f"{number} in the label {label!r} reads as a measured value",
            "show results in a plot, bound to their file; if you chose this number, list its"
            ' phrase, as in settings = ["20% noise"]',
        )
    if not isinstance(spec, PlotSpec):
        return Specified(spec, (name,))
    files = result_files(spec, path, root)
    evidence = read_admitted(files, root)
    try:
        plot = plot_of(spec, evidence)
    except BindingError as error:
        if not evidence.not_checked:
            near = re.findall(r"`(\w+)`|'(.+?)'(?!\w)", error.message) or [("", "")]
            raise fault(path, "".join(near[-1]), error.message, error.help) from error
    if evidence.not_checked:  # a plot of the rest would pass for a plot of the whole
        skipped = evidence.not_checked[0]
        raise InputError(skipped.reason, file=skipped.file, help=skipped.help)
    return Specified(plot, (name, *file_names(files, root)))


def draw(content: Content, format: Format) -> bytes:
    from claimlock.typeset.figures.drawings import draw_diagram, draw_drawing

    if isinstance(content, Plot):
        return draw_plot(content, format)
    if isinstance(content, Diagram):
        return draw_diagram(content, format)
    return draw_drawing(content, format)


def _typed(spec: PlotSpec) -> Iterator[str]:
    yield from filter(None, (spec.x_label, spec.y_label, spec.value_label, spec.by_label))
    for level, name in spec.names.items():
        # A name may repeat the number that it stands for, as in "0.2" = "20% noise".
        own = [float(n) * scale for n in re.findall(r"\d+(?:\.\d+)?", level) for scale in (1, 100)]
        repeated = "|".join(re.escape(f"{n:.12g}") for n in own) or "(?!)"
        yield re.sub(rf"(?<![\d.])(?:{repeated})(?!\.?\d)", "#", name)
    for point in spec.point:
        labels = (point.x, point.by, point.y if spec.kind == "heat" else "")
        yield from (label for label in labels if not re.search(r"\(\s*[\"']", label))

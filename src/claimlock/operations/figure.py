"""Draws figures from their specs, has a model write a spec, and measures editability."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock.agents.figures.diagrams import describe_method
from claimlock.agents.figures.sketches import redraw_sketch, sketch_method
from claimlock.agents.figures.sources import draw, load_figure, specs_in
from claimlock.checks.lock.artifacts import is_as_recorded, record_artifact, spec_of
from claimlock.checks.lock.store import read_lock
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, shown, write_atomic
from claimlock.core.project import Project
from claimlock.core.records import write_records
from claimlock.tasks import Runner, Unanswered
from claimlock.typeset.figures.canvas import fonts_for
from claimlock.typeset.figures.editability import RASTERS, Editability, measure
from claimlock.typeset.figures.specs import FORMAT, Diagram, Drawing

_FOLDERS = ("figures", "paper/figures")


@dataclass(frozen=True, slots=True)
class FigureFile:
    path: Path
    state: str  # drawn, unchanged, measured, or kept: a raster that could not be redrawn
    editability: Editability
    note: str = ""


def make_figures(
    runner: Runner, sources: Sequence[Path] = (), *, force: bool = False
) -> Iterator[FigureFile]:
    """Draw each spec and redraw each sketch; with none, draw every spec of the project."""
    for path in sources or _specs(runner.project):
        if path.suffix.lower() in RASTERS:
            yield from _redrawn(runner, path, force)
        elif path.suffix == ".toml":
            yield from _drawn(runner.project, path, force)
        else:
            help = "name a .toml spec or a PNG or JPEG sketch; `--measure` takes an SVG or PDF"
            raise InputError("this is neither a spec nor a sketch", file=path, help=help)


def describe_figure(
    runner: Runner, spec: Path, method: str, *, force: bool = False
) -> Iterator[FigureFile]:
    """Have a model write the spec of a diagram, or redraw what the image model sketches."""
    if spec.suffix != ".toml":
        raise InputError("a spec's name ends in .toml", file=spec, help="as in figures/method.toml")
    _require_free(runner.project, spec, force)
    if model := runner.project.setting("models.image", ""):
        sketch = spec.with_suffix(".png")
        if not sketch.exists():  # it is paid for once, and may be the author's own
            write_atomic(sketch, sketch_method(method, model, runner))
        yield from _redrawn(runner, sketch, force)
        return
    diagram = describe_method(method, runner)
    if isinstance(diagram, Unanswered):
        help = "name another model with --model, or write the spec yourself"
        raise InputError(f"no diagram was made: {_why(diagram)}", help=help)
    yield from _saved(runner, spec, diagram, force)


def measure_figures(paths: Sequence[Path]) -> Iterator[FigureFile]:
    """A folder stands for the pictures in it."""
    for path in paths:
        inside = [p for p in path.glob("*") if p.suffix.lower() in (".svg", ".pdf", *RASTERS)]
        yield from (FigureFile(p, "measured", measure(p)) for p in sorted(inside) or [path])


def _specs(project: Project) -> list[Path]:
    root = project.root
    recorded = {root / spec_of(each) for each in read_lock(root).artifacts}
    usual = {path for folder in _FOLDERS for path in specs_in(root / folder)}
    if specs := sorted(path for path in recorded | usual if path.is_file()):
        return specs
    help = "put one in figures/, or name it; `claimlock figure --help` shows an example"
    raise InputError("found no figure spec", help=help)


def _drawn(project: Project, spec: Path, force: bool) -> Iterator[FigureFile]:
    root = project.root
    figure, recorded = load_figure(spec, root), read_lock(root).artifacts
    files = {spec.with_suffix(f".{kind}"): draw(figure.content, kind) for kind in ("pdf", "svg")}
    ours = [each for each in recorded if spec_of(each)]
    changed = [
        p for p in files if not p.exists() or read_bytes(p, limits.DOCUMENT_BYTES) != files[p]
    ]
    for path in changed:
        if path.is_symlink() or (path.exists() and not is_as_recorded(path, ours, root)):
            _require_free(project, path, force)
    lacking = fonts_for("".join(figure.content.texts))[1]
    note = f"no installed font has {lacking[:20]}: install one, and draw again" * bool(lacking)
    for path, content in files.items():
        if path in changed:
            write_atomic(path, content)
        record_artifact(project, path, [root / name for name in figure.data])
    for path in files:
        yield FigureFile(path, "drawn" if path in changed else "unchanged", measure(path), note)


def _redrawn(runner: Runner, sketch: Path, force: bool) -> Iterator[FigureFile]:
    spec = sketch.with_suffix(".toml")
    _require_free(runner.project, spec, force)
    drawing = redraw_sketch(sketch, runner)
    if isinstance(drawing, Unanswered):
        note = f"the raster is kept, since it was not redrawn: {_why(drawing)}"
        yield FigureFile(sketch, "kept", measure(sketch), note)
    else:
        yield from _saved(runner, spec, drawing, force)


def _saved(
    runner: Runner, spec: Path, made: Diagram | Drawing, force: bool
) -> Iterator[FigureFile]:
    fields = {"kind": made.kind, **made.model_dump(by_alias=True, exclude_defaults=True)}
    writer = " ".join(runner.answerer.name.split())
    write_records(spec, FORMAT, f"Model-written, by {writer}. Edit it as you like.", fields)
    first, *rest = _drawn(runner.project, spec, force)
    look = f"model-written: look it over, and correct it in {shown(spec)}"
    yield from (replace(first, note=first.note or look), *rest)


def _require_free(project: Project, path: Path, force: bool) -> None:
    if not path.resolve().is_relative_to(project.root.resolve()):
        raise InputError("the file would be outside the project", file=path, help="choose another")
    if path.exists() and not force:
        raise InputError(
            "this file would be replaced, and may hold work of yours",
            file=path,
            help="move it away, or add --force",
        )


def _why(outcome: Unanswered) -> str:
    last = outcome.attempts[-1].problems[:1] if outcome.attempts else ()
    return "; ".join([outcome.reason, *last])

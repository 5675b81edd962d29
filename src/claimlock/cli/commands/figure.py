"""`claimlock figure`"""

import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimlock.cli.options import Model, Output
from claimlock.cli.terminal import clean, say, say_json
from claimlock.core.errors import InputError
from claimlock.core.files import shown

if TYPE_CHECKING:
    from claimlock.operations.figure import FigureFile


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Specs to draw, or sketches to redraw. Default: every spec of the project.",
            show_default=False,
        ),
    ] = None,
    describe: Annotated[
        str, typer.Option(metavar="TEXT", help="Have a model write FILE, a diagram of this method.")
    ] = "",
    measure: Annotated[
        bool, typer.Option("--measure", help="Only say how editable these pictures are.")
    ] = False,
    model: Model = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that you edited.")] = False,
    output: Output = "text",
) -> None:
    """Draw plots and diagrams as PDF and SVG, tied to their data.

    \b
    A spec such as figures/accuracy.toml:
      kind = "bar"    # or dot, line, scatter, box, heat, diagram
      data = "results/scores.csv"
      x = "model"
      y = "acc"
      error = "sd"
    """
    from claimlock.cli.asking import runner_for
    from claimlock.core.project import Project, find_project
    from claimlock.operations.figure import describe_figure, make_figures, measure_figures

    named = files or []
    if (describe and (measure or len(named) != 1)) or (measure and not named):
        help = "use `claimlock figure SPEC --describe TEXT` or `claimlock figure --measure FILE...`"
        raise InputError("these arguments do not go together", help=help)
    if measure:
        work = measure_figures(named)
    else:
        project = find_project(named[0].resolve() if named else Path.cwd()) or Project(Path.cwd())
        runner = runner_for(project, model)
        work = make_figures(runner, named, force=force)
        if describe:
            work = describe_figure(runner, named[0], describe, force=force)
    done = []
    for figure in work:
        done.append(figure)
        if output == "text":
            say(_line(figure))
    if output == "json":
        say_json({"figures": [_record(each) for each in done]})
    raise typer.Exit(int(measure and any(each.editability.problem for each in done)))


def _line(figure: "FigureFile") -> str:
    share, problem = figure.editability.share, figure.editability.problem
    line = f"{figure.state} {shown(figure.path)}: {math.floor(share * 100)}% vector shapes and text"
    line = clean(line + f"; fails: {problem}" * bool(problem))
    return line + f"\n  note: {clean(figure.note)}" * bool(figure.note)


def _record(figure: "FigureFile") -> dict[str, object]:
    about = {"file": shown(figure.path), "state": figure.state, "note": figure.note}
    return about | {"editable": not figure.editability.problem} | asdict(figure.editability)

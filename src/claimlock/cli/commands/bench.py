"""`claimlock bench`"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from claimlock.cli.gate_options import Format, Output
from claimlock.cli.terminal import clean, say

app = typer.Typer(help="Measure a part of Claimlock on labelled data.", rich_markup_mode=None)


@app.command()
def reviewer(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="Papers with human reviews.", exists=True)
    ],
    model: Annotated[str | None, typer.Option("--model", metavar="M", help="The reviewer.")] = None,
    judge: Annotated[
        str, typer.Option(metavar="M", help="A model that compares its reviews with people's.")
    ] = "",
    limit: Annotated[int | None, typer.Option(min=1, help="Only this many, the shortest.")] = None,
    seed: Annotated[int, typer.Option(help="Of the order in which the judge sees them.")] = 0,
    output: Output = Format.TEXT,
) -> None:
    """Hold a model's reviews against people's: scores, decisions, issues and fabrication."""
    from claimlock.cli.asking import runner_for, waiting_for_assistant
    from claimlock.operations.answer import scratch_project
    from claimlock.operations.bench_reviewer import bench_reviewer

    project = scratch_project(Path.cwd())
    with waiting_for_assistant():
        measured = bench_reviewer(
            data,
            runner_for(project, model),
            runner_for(project, judge) if judge else None,
            limit=limit,
            seed=seed,
            on_paper=lambda name: say(f"Reviewing {clean(name)}", err=True),
        )
    if output is Format.JSON:
        say(json.dumps({"schema": 1, **measured}, indent=1))
    else:
        say("\n".join(_lines({k: v for k, v in measured.items() if k != "reviews"})))


def _lines(figures: Mapping[str, Any], margin: str = "") -> Iterator[str]:
    for key, value in figures.items():
        name = margin + key.replace("_", " ")
        if isinstance(value, Mapping):
            yield name
            yield from _lines(value, margin + "  ")
        else:
            said = f"{value:.2f}" if isinstance(value, float) else value
            yield clean(f"{name:<30}{'not measured' if value is None else said}")

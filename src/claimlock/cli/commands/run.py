"""`claimlock run`"""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.options import Output
from claimlock.cli.runs_report import command_of
from claimlock.cli.terminal import clean, paint, say, say_json
from claimlock.core.errors import InputError
from claimlock.core.project import project_at
from claimlock.experiments import Job, Run

MOST_SEEDS = 10_000


def command(
    words: Annotated[
        list[str], typer.Argument(metavar="-- COMMAND...", help="What to run. It has no shell.")
    ],
    outputs: Annotated[
        list[str],
        typer.Option("--output", "-o", metavar="PATH", help="A file or folder that it writes."),
    ],
    inputs: Annotated[
        list[str] | None, typer.Option("--input", "-i", metavar="PATH", help="Data that it reads.")
    ] = None,
    code: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Code besides the files that the command names."),
    ] = None,
    seed: Annotated[
        list[str] | None, typer.Option(metavar="N", help="Seeds, as 7, 1,2,3 or 1-5: a run each.")
    ] = None,
    config: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A setting. Each value of one name gets a run."),
    ] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop it then.")] = None,
    sandbox: Annotated[bool, typer.Option("--sandbox", help="Run it in the sandbox.")] = False,
    by_model: Annotated[
        bool, typer.Option("--by-model", help="A model wrote the code; implies the sandbox.")
    ] = False,
    workers: Annotated[int | None, typer.Option(min=1, metavar="N", help="Runs at once.")] = None,
    slurm: Annotated[
        bool | None,
        typer.Option(help="Submit to Slurm. Default: as in the settings.", show_default=False),
    ] = None,
    output: Output = "text",
) -> None:
    """Run an experiment, and record its code, data and outputs."""
    from claimlock.operations.run import run, runs

    project, as_json = project_at(Path()), output == "json"
    job = Job(tuple(words), tuple(outputs), tuple(code or ()), tuple(inputs or ()))
    made = run(
        project,
        replace(job, timeout=timeout, sandbox=sandbox, by_model=by_model),
        _seeds(seed or []),
        _grid(config or []),
        workers=workers,
        slurm=slurm,
        on_output=lambda line: typer.echo(line, nl=False, err=as_json),
        on_done=_show,
    )
    standings = runs(project, [each.id for each in made])
    for each in standings:
        if each.state != "admitted" and each.run.status == "succeeded":
            say(clean(f"Run {each.run.id} is {each.state}: {each.why}"), err=True)
    if as_json:
        say_json({"runs": [each.as_json() for each in standings]})
    raise typer.Exit(int(any(each.state == "failed" for each in standings)))


def _show(run: Run) -> None:
    if run.status == "succeeded":
        say(f"{paint('Recorded', 'green')} run {run.id}: {command_of(run)}", err=True)
        if not run.code:
            say("  The command names no file: declare its code with --code PATH.", err=True)
    else:
        say(f"{paint('error', 'red', bold=True)}: run {run.id} {clean(run.reason)}", err=True)
        say(f"  help: nothing it wrote is evidence; `claimlock runs {run.id}` shows it", err=True)


def _seeds(given: list[str]) -> list[int]:
    seeds: list[int] = []
    for part in (part for each in given for part in each.split(",")):
        found = re.fullmatch(r"\s*(\d{1,40})(?:-(\d{1,40}))?\s*", part)
        if not found or not 0 <= int(found[2] or found[1]) - int(found[1]) < MOST_SEEDS:
            raise InputError(
                f"this is no seed, and no range of up to {MOST_SEEDS:,}: {part}",
                help="as in --seed 7, --seed 1,2,3 or --seed 1-5",
            )
        seeds += range(int(found[1]), int(found[2] or found[1]) + 1)
    return list(dict.fromkeys(seeds))


def _grid(given: list[str]) -> dict[str, list[str]]:
    grid: dict[str, list[str]] = {}
    for each in dict.fromkeys(given):
        if not (found := re.fullmatch(r"(?s)([\w.-]+)=(.*)", each)):
            raise InputError("a setting needs a name and a value", help="as in --config rate=0.1")
        grid.setdefault(found[1], []).append(found[2])
    return grid

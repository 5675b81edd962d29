"""`claimlock bench`"""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimlock.cli.options import Dollars, Model, Output, Tokens
from claimlock.cli.terminal import clean, say
from claimlock.core.errors import WaitingError

if TYPE_CHECKING:
    from claimlock.bench.trials import Trials

app = typer.Typer(rich_markup_mode=None)

_FOLDER = Path("claimlock-bench")
Kept = Annotated[
    Path, typer.Option("--dir", metavar="DIR", file_okay=False, help="Where the trials are kept.")
]
Minutes = Annotated[
    float | None, typer.Option(min=0, metavar="N", help="Start no task after this long.")
]


@app.callback(invoke_without_command=True)
def arms(
    context: typer.Context,
    model: Model = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="citations, results, revision, hidden-order or no-placeholders.",
        ),
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Of each trial.")] = 1,
    folder: Kept = _FOLDER,
    minutes: Minutes = None,
    tokens: Tokens = None,
    dollars: Dollars = None,
    output: Output = "text",
) -> None:
    """Measure a model ungated, with rules in its prompt, and under Claimlock."""
    if name := context.invoked_subcommand:
        sources = map(context.get_parameter_source, context.params)
        if any(each and each.name == "COMMANDLINE" for each in sources):
            raise typer.BadParameter(f"put the options after `{name}`")
        return
    from claimlock.bench.comparison import compare_arms

    trials = _trials(model, folder, minutes, tokens, dollars)
    _report(lambda: compare_arms(trials, only or (), repeats), output)


@app.command()
def ablation(
    model: Model = None,
    copies: Annotated[
        int, typer.Option(min=0, max=1000, metavar="N", help="Faulty papers for the model to read.")
    ] = 4,
    folder: Kept = _FOLDER,
    minutes: Minutes = None,
    tokens: Tokens = None,
    dollars: Dollars = None,
    output: Output = "text",
) -> None:
    """Plant faults in finished papers, and count what the checks and the reviews find."""
    from claimlock.bench.ablation import ablate

    trials = _trials(model, folder, minutes, tokens, dollars)
    _report(lambda: ablate(trials, copies), output)


def _trials(
    model: str | None, folder: Path, minutes: float | None, tokens: int | None, cost: float | None
) -> "Trials":
    from claimlock.bench.trials import Trials
    from claimlock.cli.asking import runner_for
    from claimlock.core.project import open_project
    from claimlock.tasks import Budget

    runner = runner_for(open_project(folder), model, Budget(tokens, cost))
    return Trials(runner, minutes, lambda name: say(f"Running {name}", err=True))


def _report(measure: Callable[[], dict[str, Any]], output: str) -> None:
    from claimlock.cli.asking import waiting_for_assistant
    from claimlock.cli.bench_report import bench_lines

    with waiting_for_assistant():
        measured = measure()
    if output == "json":
        say(json.dumps({"schema": 1, **measured}, indent=1))
    else:
        say("\n".join(bench_lines(measured)))
    if measured["unfinished"]:
        raise typer.Exit(WaitingError.exit_code)


@app.command()
def reviewer(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="Papers with human reviews.", exists=True)
    ],
    model: Annotated[str | None, typer.Option("--model", metavar="M", help="The reviewer.")] = None,
    judge: Annotated[
        str, typer.Option(metavar="M", help="A model that compares its reviews with people's.")
    ] = "",
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this many, the shortest.")
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Of the order in which the judge sees them.")
    ] = 0,
    output: Output = "text",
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
    if output == "json":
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

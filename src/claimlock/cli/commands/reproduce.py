"""`claimlock reproduce`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimlock.cli.options import Output
from claimlock.cli.runs_report import command_of
from claimlock.cli.terminal import clean, paint, say, say_json
from claimlock.core.files import shown
from claimlock.core.project import project_at
from claimlock.experiments import Standing

if TYPE_CHECKING:
    from claimlock.experiments.reproduction import Reproduction


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RUN]...", help="An id or an output. Default: every current run."),
    ] = None,
    tolerance: Annotated[
        float,
        typer.Option(min=0, metavar="SHARE", help="Let numbers differ by this share, as 1e-6."),
    ] = 0.0,
    update: Annotated[
        bool, typer.Option("--update", help="Keep the new outputs in place of the old.")
    ] = False,
    output: Output = "text",
) -> None:
    """Run recorded experiments again, and compare their outputs."""
    from claimlock.operations.run import reproduce_runs

    done = []
    for each in reproduce_runs(
        project_at(Path()),
        names or (),
        tolerance=tolerance,
        update=update,
        on_start=_announce,
        on_output=lambda line: typer.echo(line, nl=False, err=True),
    ):
        done.append(each)
        say("\n".join(_text(each, tolerance)), err=output == "json")
    if output == "json":
        say_json({"reproductions": [_json(each) for each in done]})
    fine = (each.repeat.status == "succeeded" if update else each.agrees for each in done)
    raise typer.Exit(int(not all(fine)))


def _announce(standing: Standing) -> None:
    say(f"Running {clean(standing.run.id)} again: {command_of(standing.run)}", err=True)
    if standing.state == "stale":
        say(f"  It is stale: {clean(standing.why)}", err=True)


def _text(done: "Reproduction", tolerance: float) -> Iterator[str]:
    repeat, name = done.repeat, clean(done.original.id)
    if done.agrees:
        how = f"the same to within {tolerance:g}" if tolerance else "identical"
        yield f"{paint('Reproduced', 'green')} {name}: its outputs are {how}"
    else:
        yield f"{paint('Not reproduced', 'red')}: {name}"
    if repeat.reason:
        yield f"  run {repeat.id} {clean(repeat.reason)}"
    yield from (clean(f"  {file}: {how}") for file, how in done.differences.items())
    if not repeat.reproduces:
        yield f"  The outputs are now those of run {repeat.id}."
    if done.kept:
        which = "new" if repeat.reproduces else "earlier"
        yield f"  The {which} versions are in {clean(shown(done.kept))}"


def _json(done: "Reproduction") -> dict[str, Any]:
    return {
        "run": done.original.id,
        "repeat": done.repeat.id,
        "status": done.repeat.status,
        "reproduced": done.agrees,
        "differences": done.differences,
    }

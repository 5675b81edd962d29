"""`claimlock demo`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from claimlock.cli.commands.write import show_stage, show_written
from claimlock.cli.terminal import clean, say
from claimlock.core.files import shown


def command(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="A new or empty folder.")] = Path(
        "claimlock-demo"
    ),
    example: Annotated[
        Literal["label-noise", "latin-hypercube", "outlier-removal"],
        typer.Option(
            "--example",
            help="The last two start from a one-line idea, and replay model-written answers."
            " The hypothesis of outlier-removal is false.",
        ),
    ] = "label-noise",
    replay: Annotated[
        bool,
        typer.Option("--replay", help="Replay the prose and review that a model wrote for it."),
    ] = False,
) -> None:
    """Run a small example study and write its paper, with no model, key or network."""
    from claimlock.operations.demo import EXAMPLE, demo
    from claimlock.operations.examples import replay_example

    if example == EXAMPLE:
        written = demo(folder, replay=replay, on_stage=show_stage)
    else:
        written = replay_example(example, folder, on_stage=show_stage)
    if not show_written(written):
        raise typer.Exit(1)
    if replay:
        say("This was a replay of model-written answers: no model ran.")
    place = clean(shown(folder))
    say(f"Next: change a number in {place}/paper/paper.md, then run `claimlock check {place}`")
    say(f"`claimlock status {place}` shows the gates between this draft and a release.")

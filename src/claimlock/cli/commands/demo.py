"""`claimlock demo`"""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from claimlock.cli.commands.write import show_stage, show_written
from claimlock.cli.terminal import clean, say
from claimlock.core.files import shown


def command(
    folder: Annotated[
        Path,
        typer.Argument(metavar="[DIR]", help="A new or empty folder. Default: claimlock-demo."),
    ] = Path("claimlock-demo"),
    example: Annotated[
        Literal["label-noise", "latin-hypercube", "outlier-removal", "revision"],
        typer.Option(
            metavar="NAME",
            help="label-noise starts from results. latin-hypercube and outlier-removal start from"
            " an idea, true and false, and replay model-written answers. revision is a flawed"
            " paper with its reviews, to try `revise` on.",
        ),
    ] = "label-noise",
    replay: Annotated[
        bool,
        typer.Option("--replay", help="Replay the prose and review that a model wrote for it."),
    ] = False,
) -> None:
    """Run a small example study and write its paper. It needs no model, key or network."""
    from claimlock.operations.demo import EXAMPLE, demo
    from claimlock.operations.examples import replay_example

    place = clean(shlex.quote(shown(folder)))
    if example == "revision":
        from claimlock.operations.revise import set_up_example

        set_up_example(folder)
        say(f"Next: run `claimlock -C {place} revise --reviews reviews.md --model assistant`")
        return
    if example == EXAMPLE:
        written = demo(folder, replay=replay, on_stage=show_stage)
    else:
        written = replay_example(example, folder, on_stage=show_stage)
    if not show_written(written):
        raise typer.Exit(1)
    if replay:
        say("This was a replay of model-written answers: no model ran.")
    say(f"Next: change a number in {place}/paper/paper.md, then run `claimlock check {place}`")
    say(f"`claimlock status {place}` shows the gates between this draft and a release.")

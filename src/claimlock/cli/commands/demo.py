"""`claimlock demo`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.commands.write import show_stage, show_written
from claimlock.cli.terminal import clean, say
from claimlock.core.files import shown


def command(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="A new or empty folder.")] = Path(
        "claimlock-demo"
    ),
) -> None:
    """Run a small example study and write its paper, with no model, key or network."""
    from claimlock.operations.demo import demo

    if not show_written(demo(folder, on_stage=show_stage)):
        raise typer.Exit(1)
    place = clean(shown(folder))
    say(f"Next: change a number in {place}/paper/paper.md, then run `claimlock check {place}`")
    say(f"`claimlock status {place}` shows the gates between this draft and a release.")

"""`claimlock init`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.terminal import clean, say
from claimlock.core.files import shown
from claimlock.operations.init import init


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The project's folder. Default: this one.")
    ] = Path(),
) -> None:
    """Start a project: a brief to fill in, settings, sources.bib and results/."""
    made = init(folder)
    for path in made:
        say(f"Made {clean(shown(path))}")
    if not made:
        say("The project has all its files already.")
    say("Fill in brief.md, put result files in results/, then run `claimlock write`.")

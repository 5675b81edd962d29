"""`claimlock build`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.terminal import clean, count, say
from claimlock.core.files import shown
from claimlock.core.project import find_project, open_project


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The project.", exists=True, file_okay=False)
    ] = Path(),
) -> None:
    """Typeset the project's manuscript to build/paper.pdf."""
    from claimlock.operations.build import build

    has_paper = (folder / "paper").is_dir()
    built = build((None if has_paper else find_project(folder)) or open_project(folder))
    for note in built.notes:
        say(f"note: {clean(note)}", err=True)
    say(f"built {clean(shown(built.pdf))} ({count(built.pages, 'page')})")

"""`claimlock build`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.terminal import clean, count, say
from claimlock.core.files import shown


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The project.", exists=True, file_okay=False)
    ] = Path(),
    venue: Annotated[str, typer.Option(metavar="NAME", help="Instead of the project's.")] = "",
) -> None:
    """Typeset the project's manuscript to build/paper.pdf, in the venue's layout."""
    from claimlock.operations.build import build
    from claimlock.operations.status import project_at

    built = build(project_at(folder), venue=venue)
    for note in built.notes:
        say(f"note: {clean(note)}", err=True)
    say(f"built {clean(shown(built.pdf))} ({count(built.pages, 'page')})")
    for fault in built.faults:
        say(f"error: {clean(fault)}", err=True)
    if built.faults:
        raise typer.Exit(1)

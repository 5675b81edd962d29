"""`claimlock build`"""

from pathlib import Path

import typer

from claimlock.cli.options import Folder, Venue
from claimlock.cli.terminal import clean, count, say
from claimlock.core.files import shown
from claimlock.core.project import project_at


def command(
    folder: Folder = Path(),
    venue: Venue = "",
) -> None:
    """Typeset the project's manuscript to build/paper.pdf, in the venue's layout."""
    from claimlock.operations.build import build

    built = build(project_at(folder), venue=venue)
    for note in built.notes:
        say(f"note: {clean(note)}", err=True)
    say(f"Built {clean(shown(built.pdf))} ({count(built.pages, 'page')})")
    for fault in built.faults:
        say(f"error: {clean(fault)}", err=True)
    if built.faults:
        raise typer.Exit(1)

"""`claimlock export`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.options import Folder, Venue
from claimlock.cli.terminal import clean, say
from claimlock.core.files import shown
from claimlock.core.project import project_at


class Kind(StrEnum):
    WORD = "word"
    ARXIV = "arxiv"
    OVERLEAF = "overleaf"


def command(
    kind: Annotated[
        Kind,
        typer.Argument(
            metavar="word|arxiv|overleaf", case_sensitive=False, help="What to make, in build/."
        ),
    ],
    folder: Folder = Path(),
    venue: Venue = "",
) -> None:
    """Export the manuscript to Word, or as a LaTeX archive for arXiv or Overleaf."""
    from claimlock.operations.export import export

    made = export(project_at(folder), kind.value, venue=venue)
    for note in made.notes:
        say(f"note: {clean(note)}", err=True)
    mark = ", marked as a draft until `claimlock release`" if made.draft else ""
    say(f"Exported {clean(shown(made.path))}{mark}")
    for fault in made.faults:
        say(f"error: {clean(fault)}", err=True)
    if made.faults:
        raise typer.Exit(1)

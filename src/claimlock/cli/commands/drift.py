"""`claimlock drift`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.options import Output
from claimlock.cli.terminal import say, say_json


def command(
    old: Annotated[
        Path, typer.Argument(metavar="OLD", help="The earlier version: a file, folder or zip.")
    ],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The revision.")],
    evidence: Annotated[
        list[Path] | None,
        typer.Option("--evidence", "-e", metavar="PATH", help="Results to hold changes against."),
    ] = None,
    output: Output = "text",
) -> None:
    """Compare two versions claim by claim. It exits 1 if the revision changed what is claimed."""
    from claimlock.cli.drift_report import drift_json, drift_text
    from claimlock.operations.drift import drift

    found = drift(old, new, evidence or ())
    if output == "json":
        say_json(drift_json(found))
    else:
        say(drift_text(found))
    raise typer.Exit(int(bool(found.changes)))

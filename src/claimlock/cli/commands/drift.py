"""`claimlock drift`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.terminal import say


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def command(
    old: Annotated[Path, typer.Argument(help="The earlier version: a file, folder or zip.")],
    new: Annotated[Path, typer.Argument(help="The revision.")],
    evidence: Annotated[
        list[Path] | None,
        typer.Option("--evidence", "-e", metavar="PATH", help="Results to hold changes against."),
    ] = None,
    output: Annotated[Format, typer.Option("--format", help="How to report.")] = Format.TEXT,
) -> None:
    """Compare two versions claim by claim. Exit 1 if the revision changed what is claimed."""
    from claimlock.cli.drift_report import drift_json, drift_text
    from claimlock.operations.drift import drift

    found = drift(old, new, evidence or ())
    say(json.dumps(drift_json(found)) if output is Format.JSON else drift_text(found))
    raise typer.Exit(int(bool(found.changes)))

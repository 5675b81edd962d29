"""`claimlock status`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.gate_options import Folder, Format, Output
from claimlock.cli.terminal import say


def command(
    folder: Folder = Path(),
    output: Output = Format.TEXT,
    everything: Annotated[bool, typer.Option("--all", help="List every blocker.")] = False,
) -> None:
    """Show how each gate stands, and the next step."""
    from claimlock.cli.gate_report import status_json, status_text
    from claimlock.operations.status import project_at, status

    state = status(project_at(folder))
    say(json.dumps(status_json(state)) if output is Format.JSON else status_text(state, everything))

"""`claimlock status`"""

from pathlib import Path
from typing import Annotated

import typer

from claimlock.cli.options import Folder, Output
from claimlock.cli.terminal import say, say_json
from claimlock.core.project import project_at


def command(
    folder: Folder = Path(),
    output: Output = "text",
    everything: Annotated[bool, typer.Option("--all", help="List every blocker.")] = False,
) -> None:
    """Show the gates that wait for the owner, and the next step."""
    from claimlock.cli.gate_report import status_json, status_text
    from claimlock.operations.status import status

    state = status(project_at(folder))
    if output == "json":
        say_json(status_json(state))
    else:
        say(status_text(state, everything))

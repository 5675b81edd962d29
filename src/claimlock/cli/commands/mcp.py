"""`claimlock mcp`"""

from pathlib import Path
from typing import Annotated

import typer


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The project.", exists=True, file_okay=False)
    ] = Path(),
) -> None:
    """Serve the project to a coding assistant over stdio. No tool approves or releases."""
    from claimlock.mcp.server import serve

    serve(folder)

"""`claimlock mcp`"""

from pathlib import Path

from claimlock.cli.options import Folder


def command(folder: Folder = Path()) -> None:
    """Serve the project to a coding assistant over stdio. No tool approves or releases."""
    from claimlock.mcp.server import serve

    serve(folder)

"""What all tools share: the project, paths that stay inside it, and pages."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field

from claimlock.core.errors import InputError
from claimlock.core.project import Project, open_project

PAGE = 6000  # characters
Page = Annotated[int, Field(ge=1)]


def project() -> Project:
    """The server works in the project's folder. Settings may change between calls."""
    return open_project(Path.cwd())


def confined(names: Iterable[str]) -> list[Path]:
    root = Path.cwd().resolve()
    paths = [root / name for name in names]
    for path in paths:
        if "\0" in str(path) or not path.resolve().is_relative_to(root):
            raise InputError(
                f"this leads outside the project: {path}",
                help="name a file inside it, relative to its folder",
            )
    return paths


def paged(head: str, lines: Iterable[str], page: int, size: int = PAGE) -> str:
    """Nothing is dropped: a line that is longer than a page goes on in the next."""
    pages = [""]
    for line in lines:
        for piece in (line[at : at + size] for at in range(0, len(line), size)):
            if pages[-1] and len(pages[-1]) + len(piece) > size:
                pages.append("")
            pages[-1] += f"\n{piece}"
    if page > len(pages):
        raise InputError(f"there is no page {page}", help=f"the last is {len(pages)}")
    more = f"; call again with page={page + 1}" if page < len(pages) else ""
    foot = f"\n[page {page} of {len(pages)}{more}]" if pages[1:] else ""
    return f"{head}{pages[page - 1]}{foot}".encode(errors="replace").decode()

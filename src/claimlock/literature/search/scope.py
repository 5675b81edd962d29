"""Where a search looks: what the command asks for, and the project's settings for the rest."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from claimlock.core.cache import user_cache
from claimlock.core.errors import InputError
from claimlock.core.findings import NotChecked
from claimlock.core.project import Project
from claimlock.literature.dates import parse_cutoff
from claimlock.literature.index import build_index, open_index
from claimlock.literature.search.fulltext import FOLDER, Shelf
from claimlock.literature.search.library import SERVICES, USUAL_SERVICES, Library, Method
from claimlock.literature.services.web import Web


@dataclass(frozen=True)
class Scope:
    """`online` is True to ask the services, False to ask none, and None as the project has it."""

    indexes: Sequence[Path] = ()
    services: Sequence[str] = ()
    online: bool | None = None
    until: str = ""
    method: Method = "hybrid"
    own: bool = True  # the project's bibliography and PDFs too


@contextmanager
def open_library(project: Project, scope: Scope) -> Iterator[Library]:
    services, cutoff = services_of(project, scope), cutoff_of(project, scope.until)
    indexes = [open_index(folder) for folder in scope.indexes or index_folders(project)]
    skipped = [
        NotChecked(index.folder, "the index is incomplete", "run `claimlock index build` again")
        for index in indexes
        if any(each.read and not each.complete for each in index.manifest.files.values())
    ]
    files = [*own_bibliographies(project), *Shelf(project.root / FOLDER).files] if scope.own else []
    files = [file for file in files if not _is_blank(file)]
    if files:
        name = hashlib.sha256(os.fsencode(project.root.resolve())).hexdigest()[:16]
        folder = user_cache() / "libraries" / name
        problems = build_index(folder, files, mirror=True).problems
        skipped += [NotChecked(p.file, p.message, p.help, p.line) for p in problems]
        indexes.append(open_index(folder))
    with Web(project) as web:
        yield Library(web, indexes, services, cutoff, scope.method, skipped)


def _is_blank(file: Path) -> bool:
    """The bibliography that `init` makes has only comments."""
    return (
        file.suffix == ".bib"
        and file.is_file()
        and not re.search(rb"(?m)^[^%\n]*@", file.read_bytes())
    )


def own_bibliographies(project: Project) -> list[Path]:
    usual = project.root / "sources.bib"
    is_inside = usual.is_file() and usual.resolve().is_relative_to(project.root.resolve())
    return project.paths("sources") or [usual] * is_inside


def index_folders(project: Project) -> list[Path]:
    """A project may name only an index inside it. The user's own may be anywhere."""
    named = os.environ.get("CLAIMLOCK_INDEX", "").split(os.pathsep)
    return [*project.paths("literature.index"), *map(Path, filter(None, named))]


def services_of(project: Project, scope: Scope) -> list[str]:
    if scope.online is False:
        return []
    listed: list[str] = project.setting("search.services", [])
    names = [str(name).lower().replace(" ", "") for name in scope.services or listed]
    for name in (name for name in names if name not in SERVICES):
        known = f"the services are {', '.join(SERVICES)}"
        if scope.services:
            raise InputError(f"there is no service `{name}`", help=known)
        raise project.bad_setting("search.services", f"names `{name}`; {known}")
    return list(dict.fromkeys(names or (USUAL_SERVICES if scope.online else ())))


def cutoff_of(project: Project, until: str = "") -> date | None:
    """The earlier of the two, so that no flag can look past the project's cutoff."""
    table: dict[str, object] = project.setting("search", {})
    try:
        # TOML makes a number of 2023, and a date of 2023-06-30.
        days = [parse_cutoff(str(table["until"]))] if "until" in table else []
    except InputError as error:
        raise project.bad_setting("search.until", f"is not a date: {error.help}") from error
    return min([*days, *([parse_cutoff(until)] if until else [])], default=None)

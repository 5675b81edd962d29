"""Lists the venues, adds one from a template, and tries one."""

import re
from dataclasses import dataclass
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import inside, read_bytes, write_atomic
from claimlock.core.project import Project
from claimlock.core.spans import Source
from claimlock.manuscript.folder import Folder, open_archive
from claimlock.manuscript.locate import main_file
from claimlock.typeset.requirements import missing_tex
from claimlock.typeset.template import LOADED, STYLES, try_venue, venue_files
from claimlock.typeset.venue import DEFINITION, FOLDER, SHIPPED, Venue, known_venues, venue_of


@dataclass(frozen=True)
class Tried:
    """`missing` says why the template could not be tried, and is empty if it was."""

    venue: Venue
    missing: str
    notes: tuple[str, ...] = ()


def list_venues(project: Project) -> dict[str, Venue]:
    return {name: venue_of(project, name) for name in known_venues(project.root)}


def check_venue(project: Project, name: str = "") -> Tried:
    """Raises if a sample paper does not come out whole in the venue's template."""
    venue = venue_of(project, name)
    if venue.has_layout and (missing := missing_tex(venue)):
        return Tried(venue, missing)
    return Tried(venue, "", try_venue(venue).notes)


def add_venue(
    project: Project, name: str, template: Path, *, pages: int = 0, count_references: bool = True
) -> Venue:
    """`template` is a folder, a zip, its example paper, or the name of a shipped venue."""
    if not re.fullmatch(r"[^\W_][\w-]{0,60}", name):
        raise InputError(f"`{name}` cannot name a venue", help="use letters, digits and hyphens")
    folder = inside(project.root, project.root / FOLDER / name.lower())
    if (folder / DEFINITION).exists():
        raise InputError("the venue exists", file=folder, help="delete it, or choose another name")
    shipped = known_venues(SHIPPED).get(str(template).lower())
    if template.exists():
        files = venue_files(name, *_read_template(template))
    elif shipped:
        text = re.sub(r'(?m)^name = ".*"', f'name = "{name}"', shipped.read_text(encoding="utf-8"))
        files = {DEFINITION: (text if "[limits]" in text else f"{text}\n[limits]\n").encode()}
    else:
        raise InputError("there is no such template", file=template, help="check the path")
    files[DEFINITION] += f"pages = {pages}\n".encode() if pages else b"# pages = 8\n"
    files[DEFINITION] += f"count_references = {str(count_references).lower()}\n".encode()
    for path in sorted(files, key=DEFINITION.__eq__):  # the venue exists once that one does
        write_atomic(inside(project.root, folder / path), files[path])
    return venue_of(project, name)


def _read_template(template: Path) -> tuple[Source, dict[str, bytes]]:
    top = template.absolute()
    if top.suffix.lower() == ".zip" and top.is_file():
        folder = Folder([top], open_archive(read_bytes(top, limits.PACKED_MANUSCRIPT_BYTES), top))
    else:
        folder = Folder([top if top.is_dir() else top.parent])
    example = top if top.suffix.lower() == ".tex" else main_file(folder, top)
    if example.suffix.lower() != ".tex":
        help = "give the LaTeX template, with its example .tex file"
        raise InputError("the template holds no LaTeX example", file=template, help=help)
    beside = {
        path.relative_to(example.parent).as_posix(): folder.bytes(path, limits.MANUSCRIPT_BYTES)
        for path in folder.walk(example.parent)
        if path.name.lower().endswith(STYLES + LOADED)
        and path.name[0] != "."
        and folder.allows(path)
    }
    return folder.source(example), beside

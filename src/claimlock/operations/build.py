"""Builds the project's PDF, in the venue's layout."""

from dataclasses import dataclass, replace
from pathlib import Path

from claimlock.core.files import inside, write_atomic
from claimlock.core.project import SETTINGS, Project
from claimlock.gates.sources import name_in, source_files
from claimlock.gates.venue import exceeded_limits, missing_parts
from claimlock.manuscript.folder import Folder
from claimlock.manuscript.locate import main_file
from claimlock.manuscript.model import Paper
from claimlock.manuscript.read import read_paper
from claimlock.operations.inputs import NoManuscript, find_inputs
from claimlock.typeset import Built, build_pdf
from claimlock.typeset.edition import set_for_venue
from claimlock.typeset.pdf import open_job
from claimlock.typeset.venue import GENERIC, Venue, known_venues, venue_name, venue_of


@dataclass(frozen=True)
class Manuscript:
    """`files` are all that it is set from, and `main` is its name among them."""

    paper: Paper
    files: dict[str, bytes]
    main: str


def build(project: Project, manuscript: Path | None = None, *, venue: str = "") -> Built:
    """Typeset the manuscript, as it stands, to build/paper.pdf. It is marked as a draft.

    `venue` stands in for the project's. A PDF past the page limit is written, and has `faults`.
    """
    output = inside(project.root, project.root / "build" / "paper.pdf")
    path, chosen = manuscript or main_manuscript(project), venue_of(project, venue)
    if chosen.path == GENERIC and path.suffix.lower() != ".typ":
        built = build_pdf(path, output, root=project.root)
        name = venue or venue_name(project)
        if not name or name.lower() in known_venues(project.root):
            return built
        note = (
            f"“{name}” has no template, so none of its rules is checked; see `claimlock venue list`"
        )
        return replace(built, notes=(*built.notes, note))
    read = read_manuscript(project, path)
    made = set_for_venue(read.files, read.main, project.root, chosen, draft=True)
    write_atomic(output, made.pdf)
    notes = (*made.notes, *unmet(chosen, read.paper))
    return Built(output, made.engine, made.pages, notes, made.faults)


def main_manuscript(project: Project) -> Path:
    """Of several manuscripts, the first is the paper and the rest are its supplements."""
    try:
        place = find_inputs([], [], project).manuscripts[0]
    except NoManuscript as error:
        error.help = f"run `claimlock write`, or set `manuscript` in {SETTINGS}"
        raise
    main = main_file(Folder([place, project.root]), place) if place.is_dir() else place
    return inside(project.root, main)


def read_manuscript(project: Project, path: Path) -> Manuscript:
    open_job(path, project.root)  # refuses what cannot be typeset
    paper = read_paper(path, root=project.root)
    usual = [project.root / "sources.bib"] if paper.citations and paper.cite_keys is None else []
    files = source_files([paper], paper.bibliographies or usual, project.root)
    return Manuscript(paper, files, name_in(path, project.root))


def unmet(venue: Venue, paper: Paper) -> list[str]:
    """What the gates will ask for. A draft is built without it."""
    missing = [f"{venue.name} requires “{each}”" for each in missing_parts(venue, [paper])]
    return [*missing, *exceeded_limits(venue, paper).values()]

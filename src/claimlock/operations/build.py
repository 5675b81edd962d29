"""Builds the project's PDF."""

from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.project import SETTINGS, Project
from claimlock.manuscript.folder import Folder
from claimlock.manuscript.locate import main_file
from claimlock.operations.inputs import NoManuscript, find_inputs
from claimlock.typeset import Built, build_pdf


def build(project: Project) -> Built:
    """Typeset the manuscript, as it stands, to build/paper.pdf. It is marked as a draft."""
    output = project.root / "build" / "paper.pdf"
    manuscript = _manuscript(project)
    for path in (manuscript, output):
        if not path.resolve().is_relative_to(project.root.resolve()):
            raise InputError("a link leads outside the project", file=path, help="remove the link")
    return build_pdf(manuscript, output, root=project.root)


def _manuscript(project: Project) -> Path:
    """Of several manuscripts, the first is the paper and the rest are its supplements."""
    try:
        place = find_inputs([], [], project).manuscripts[0]
    except NoManuscript as error:
        error.help = f"run `claimlock write`, or set `manuscript` in {SETTINGS}"
        raise
    return main_file(Folder([place, project.root]), place) if place.is_dir() else place

"""Builds the project's PDF."""

from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.project import SETTINGS, Project
from claimlock.typeset import Built, build_pdf

_USUAL_NAMES = ("paper.md", "paper.tex", "main.tex", "main.md")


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
    named = project.paths("manuscript")
    place = named[0] if named else project.root / "paper"
    for path in (place, *(place / name for name in _USUAL_NAMES)):
        if path.is_file():
            return path
    if named:
        raise project.bad_setting("manuscript", "must name the paper's main .md or .tex file")
    raise InputError(
        "found no paper/paper.md or paper/paper.tex",
        help=f"run `claimlock write`, or set `manuscript` in {SETTINGS}",
    )

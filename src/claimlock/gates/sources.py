"""The files that make the PDF, and a build from those files alone."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from claimlock.checks.lock.anchors import relative
from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import read_bytes, read_source
from claimlock.core.project import Project
from claimlock.manuscript.model import Paper
from claimlock.typeset.edition import set_for_venue
from claimlock.typeset.scan import without_comments
from claimlock.typeset.venue import FOLDER, GENERIC, Venue, read_venue, venue_of

_STYLES = (".cls", ".sty", ".bst", ".bbl", ".clo", ".def", ".fd", ".bbx", ".cbx", ".lbx", ".csl")
_LOADED = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".tex", ".tikz", ".pgf", ".dat", ".csv", ".cfg")
_NOT_SOURCES = ("build", "node_modules", "venv", FOLDER)


@dataclass(frozen=True, slots=True)
class Pdf:
    name: str
    data: bytes
    pages: int
    notes: tuple[str, ...] = ()


class OverLimit(ClaimlockError):
    """The PDF is longer than the venue allows."""


def source_files(papers: Sequence[Paper], others: Sequence[Path], root: Path) -> dict[str, bytes]:
    """By their path in the project."""
    paths = list(others)
    for paper in papers:
        paths += [source.path for source in paper.sources]
        paths += [figure.path for figure in paper.figures if figure.path]
        if paper.sources[0].path.suffix.lower() == ".tex":
            paths += _for_tex(paper)
        elif paper.sources[0].path.suffix.lower() == ".typ":
            paths += _for_typst(paper.sources[0].path, root)
    return {
        name_in(path, root): read_bytes(path, limits.PACKED_MANUSCRIPT_BYTES)
        for path in sorted(set(paths))
        if path.is_file()
    }


def name_in(path: Path, root: Path) -> str:
    return relative(path.resolve(), root.resolve())


def _for_tex(paper: Paper) -> Iterator[Path]:
    """Style files beside the manuscript, and what they or it load by name, such as a logo."""
    home = paper.sources[0].path.parent
    beside = [
        Path(folder, name)
        for folder, _, names in _walk(home)
        for name in names
        if name.lower().endswith(_STYLES + _LOADED) and not Path(folder, name).is_symlink()
    ]
    styles = [path for path in beside if path.suffix.lower() in _STYLES]
    texts = [source.text for source in paper.sources]
    texts += [read_bytes(path, limits.MANUSCRIPT_BYTES).decode("latin-1") for path in styles]
    named = set(re.findall(r"\{(?:\./)?([^{}\n]+)\}", without_comments("\n".join(texts))))
    yield from styles
    for path in beside:
        name = path.relative_to(home)
        is_build = name.with_suffix(".tex").name == paper.sources[0].path.name
        if {name.as_posix(), name.with_suffix("").as_posix()} & named and not is_build:
            yield path


def _for_typst(main: Path, root: Path) -> set[Path]:
    """Each file that a string names: modules, data, pictures, styles. And fonts beside it."""
    found, pending = set(), [main]
    while pending:
        path = pending.pop()
        if path in found or not os.path.isfile(path):  # noqa: PTH113 (a long text is no error)
            continue
        if not path.resolve().is_relative_to(root.resolve()):
            continue
        found.add(path)
        text = read_source(path).text if path.suffix == ".typ" else ""
        for name in re.findall(r'(?="([^"\n\0]+\.\w+)")', text):
            place = root / name[1:] if name.startswith("/") else path.parent / name
            pending.append(Path(os.path.normpath(place)))
    beside = (Path(folder, name) for folder, _, names in _walk(main.parent) for name in names)
    return found | {path for path in beside if path.suffix.lower() in (".ttf", ".otf")}


def _walk(home: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    for folder, folders, names in os.walk(home):
        folders[:] = [
            each
            for each in folders
            if each not in _NOT_SOURCES
            and not each.startswith(".")
            and not Path(folder, each, "ro-crate-metadata.json").exists()
        ]
        yield folder, folders, names


def build_final(files: Mapping[str, bytes], mains: Sequence[str], project: Project) -> list[Pdf]:
    """Typeset without the draft mark, in a copy, so that the PDF holds only what was approved.

    The paper is set for the venue, within its page limit. Supplements keep their own layout.
    """
    for name in files:
        require_inside(name, project.root)
    venues = (venue_of(project), *[read_venue(GENERIC, project.root)] * (len(mains) - 1))
    return list(_built(tuple(files.items()), tuple(zip(mains, venues, strict=False)), project.root))


def require_inside(name: str, root: Path) -> None:
    if not (root / name).resolve().is_relative_to(root.resolve()):
        raise InputError("the file is outside the project", file=root / name, help="copy it in")


@lru_cache(maxsize=1)  # the gates are assessed again after each decision
def _built(
    files: tuple[tuple[str, bytes], ...], mains: tuple[tuple[str, Venue], ...], root: Path
) -> list[Pdf]:
    pdfs = []
    for index, (main, venue) in enumerate(mains):
        made = set_for_venue(dict(files), main, root, venue, draft=False)
        if made.engine == "preview":
            help = "install latexmk or Tectonic"
            raise ClaimlockError("without TeX there is only a preview", help=help)
        if made.faults:
            raise OverLimit(made.faults[0], help="shorten it, or correct the venue's limit")
        title = f"supplement-{index}.pdf" if index else "paper.pdf"
        pdfs.append(Pdf(title, made.pdf, made.pages, made.notes))
    return pdfs

"""The files that make the PDF, and a build from those files alone."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from claimlock.checks.lock.anchors import relative
from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import read_bytes, write_atomic
from claimlock.manuscript.model import Paper

_STYLES = (".cls", ".sty", ".bst", ".bbl", ".clo", ".def", ".fd", ".bbx", ".cbx", ".lbx", ".csl")
_LOADED = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".tex", ".tikz", ".pgf", ".dat", ".csv", ".cfg")
_NOT_SOURCES = ("build", "node_modules", "venv")


@dataclass(frozen=True, slots=True)
class Pdf:
    name: str
    data: bytes
    pages: int


def source_files(papers: Sequence[Paper], others: Sequence[Path], root: Path) -> dict[str, bytes]:
    """By their path in the project."""
    paths = list(others)
    for paper in papers:
        paths += [source.path for source in paper.sources]
        paths += [figure.path for figure in paper.figures if figure.path]
        if paper.sources[0].path.suffix.lower() == ".tex":
            paths += _for_tex(paper)
    return {
        name_in(path, root): read_bytes(path, limits.PACKED_MANUSCRIPT_BYTES)
        for path in sorted(set(paths))
        if path.is_file()
    }


def name_in(path: Path, root: Path) -> str:
    return relative(path.resolve(), root.resolve())


def _for_tex(paper: Paper) -> Iterator[Path]:
    """Style files beside the manuscript, and what they or it load by name, such as a logo."""
    from claimlock.typeset.tex import without_comments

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


def build_final(files: Mapping[str, bytes], mains: Sequence[str], root: Path) -> list[Pdf]:
    """Typeset without the draft mark, in a copy, so that the PDF holds only what was approved."""
    for name in files:
        require_inside(name, root)
    return list(_built(tuple(files.items()), tuple(mains), root))


def require_inside(name: str, root: Path) -> None:
    if not (root / name).resolve().is_relative_to(root.resolve()):
        raise InputError("the file is outside the project", file=root / name, help="copy it in")


@lru_cache(maxsize=1)  # the gates are assessed again after each decision
def _built(files: tuple[tuple[str, bytes], ...], mains: tuple[str, ...], root: Path) -> list[Pdf]:
    from claimlock.typeset import build_pdf

    pdfs = []
    with tempfile.TemporaryDirectory(prefix="claimlock-") as name:
        copy, out = Path(name).resolve() / "project", Path(name) / "out.pdf"
        for path, data in files:
            write_atomic(copy / path, data)
        for index, main in enumerate(mains):
            try:
                built = build_pdf(copy / main, out, root=copy, draft=False)
            except ClaimlockError as error:
                if error.file and error.file.resolve().is_relative_to(copy):
                    error.file = root / error.file.resolve().relative_to(copy)
                raise
            if built.engine == "preview":
                help = "install latexmk or Tectonic"
                raise ClaimlockError("without TeX there is only a preview", help=help)
            title = f"supplement-{index}.pdf" if index else "paper.pdf"
            pdfs.append(Pdf(title, out.read_bytes(), built.pages))
    return pdfs

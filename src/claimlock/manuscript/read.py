"""Reads a manuscript in any format."""

import importlib
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import read_bytes
from claimlock.core.findings import NotChecked
from claimlock.core.spans import Source
from claimlock.manuscript.builder import Builder
from claimlock.manuscript.folder import Folder, open_archive
from claimlock.manuscript.keys import read_keys
from claimlock.manuscript.locate import main_file
from claimlock.manuscript.model import Paper

# Each is loaded only for its own format, so that `check` starts fast.
_TEXT_READERS = {
    ".tex": "latex",
    ".ltx": "latex",
    ".md": "markdown",
    ".markdown": "markdown",
    ".qmd": "markdown",
    ".rmd": "markdown",
    ".txt": "markdown",
    ".typ": "typst",
}
_PACKED_READERS = {".docx": "word", ".pdf": "pdf"}


def read_paper(path: Path, *, root: Path | None = None, text: str | None = None) -> Paper:
    """Read a manuscript, or the one in a folder or zip. `main.zip/a.tex` names a zip's member.

    Includes may not leave `root` or the manuscript's own folder. `text` stands in for the file's
    content, so that a draft can be checked before it is written.
    """
    folder, path = _open(path, root)
    suffix = path.suffix.lower()
    if suffix in _PACKED_READERS and text is None:
        module = importlib.import_module(f"{__package__}.{_PACKED_READERS[suffix]}.document")
        paper: Paper = module.read(folder.bytes(path, limits.PACKED_MANUSCRIPT_BYTES), path, folder)
        return paper
    if suffix not in _TEXT_READERS:
        raise InputError(
            f"cannot read a manuscript from a {suffix or 'nameless kind of'} file",
            file=path,
            help="name a .tex, .md, .qmd, .Rmd, .typ, .docx or .pdf file, a folder or a zip",
        )
    source = folder.source(path) if text is None else Source(path, text)
    builder = Builder(source, folder)
    module = importlib.import_module(f"{__package__}.{_TEXT_READERS[suffix]}.document")
    try:
        module.read(source, builder)
    except RecursionError as error:
        raise LimitError(
            "mark-up is nested too deeply", file=path, help="look for brackets that never close"
        ) from error
    read_keys(builder)
    paper = builder.paper
    if not (paper.passages or paper.tables or paper.not_checked):
        paper.not_checked.append(NotChecked(path, "the manuscript holds no text", "check the path"))
    for mentions in (paper.citations, paper.references, paper.todos):
        mentions[:] = dict.fromkeys(mentions)  # a macro's body is read at each use
    return paper


def _open(path: Path, root: Path | None) -> tuple[Folder, Path]:
    roots = [root] if root else []
    if path.is_dir():
        folder = Folder([path, *roots])
        return folder, main_file(folder, path)
    packed = next(
        (p for p in (path, *path.parents) if p.suffix.lower() == ".zip" and p.is_file()), None
    )
    if packed is None:
        return Folder([path.parent, *roots]), path
    archive = open_archive(read_bytes(packed, limits.PACKED_MANUSCRIPT_BYTES), packed)
    folder = Folder([packed], archive)
    if path == packed:
        return folder, main_file(folder, packed)
    if not folder.has(path):
        raise InputError("the zip holds no such file", file=path, help="check the path")
    return folder, path

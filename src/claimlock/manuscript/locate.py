"""Finds the main file in a folder or zip."""

import re
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.manuscript.folder import Folder

# The formats that authors write in come before those that are made from them.
_TIERS = (
    (".tex", ".ltx"),
    (".qmd", ".rmd", ".typ"),
    (".md", ".markdown"),
    (".docx",),
    (".pdf",),
)
SUFFIXES = tuple(suffix for tier in _TIERS for suffix in tier)
_NOT_A_PAPER = re.compile(
    r"^(?:\.|~\$|_)|^(?:readme|licen[cs]e|changelog|contributing|brief|notes|todo)\b", re.I
)
_COMPANION = re.compile(
    r"(?<![a-z])(?:si|esm|diff)(?![a-z])|supp|appendi|cover|letter|respon|rebuttal|slides|poster"
)
_USUAL_NAMES = ("main", "paper", "manuscript", "article", "ms", "index")
_CLASS = re.compile(rb"^[^%\n]*\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{([^}]*)", re.M)
_BODY = re.compile(rb"^[^%\n]*\\begin\s*\{document\}", re.M)
_PARTS = (b"standalone", b"subfiles", b"beamer", b"letter")
_INCLUDE = re.compile(rb"""(?:#(?:include|import) *"|\{\{< *include +)([^"\s>]+)""")


def main_file(folder: Folder, top: Path) -> Path:
    files = [
        path
        for path in folder.walk(top)
        if path.suffix.lower() in SUFFIXES
        and not _NOT_A_PAPER.search(path.name)
        and folder.allows(path)
    ]
    for tier in _TIERS:
        if found := _whole_documents(folder, [p for p in files if p.suffix.lower() in tier]):
            return _choose(found, top)
    if fragments := [path for path in files if path.suffix.lower() in _TIERS[0]]:
        return _choose(fragments, top)
    raise InputError(
        "no manuscript was found here",
        file=top,
        help="name a LaTeX, Markdown, Quarto, Typst, Word or PDF file",
    )


def _whole_documents(folder: Folder, paths: list[Path]) -> list[Path]:
    if not paths or paths[0].suffix.lower() in (".docx", ".pdf"):
        return paths
    texts = {path: folder.bytes(path, limits.MANUSCRIPT_BYTES) for path in paths}
    if paths[0].suffix.lower() in _TIERS[0]:
        classes = {path: _CLASS.search(text) for path, text in texts.items()}
        papers = [path for path, found in classes.items() if not found or found[1] not in _PARTS]
        with_body = [path for path in papers if _BODY.search(texts[path])]
        with_class = [path for path in papers if classes[path]]
        return with_body or with_class
    included = {
        name.rpartition(b"/")[2].decode(errors="replace")
        for text in texts.values()
        for name in _INCLUDE.findall(text)
    }
    return [path for path in paths if path.name not in included]


def _choose(paths: list[Path], top: Path) -> Path:
    paths = [path for path in paths if not _COMPANION.search(path.stem.lower())] or paths
    paths = [path for path in paths if path.stem.lower() in _USUAL_NAMES] or paths
    depth = min(len(path.parts) for path in paths)
    paths = [path for path in paths if len(path.parts) == depth]
    if len(paths) == 1:
        return paths[0]
    names = ", ".join(path.relative_to(top).as_posix() for path in paths[:12])
    inside = f", such as {top / paths[0].relative_to(top)}"
    raise InputError(
        f"several files could be the manuscript: {names}",
        file=top,
        help=f"name the one to read{inside}",
    )

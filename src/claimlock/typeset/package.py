"""A paper as LaTeX files that compile by themselves, in the venue's class."""

import difflib
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import decode, read_source, write_atomic
from claimlock.literature.bibliography import read_bibliography
from claimlock.typeset.latex import DRAFT_MARK, markdown_to_latex
from claimlock.typeset.pandoc import Job
from claimlock.typeset.restyle import is_in_class, restyled
from claimlock.typeset.scan import commands, masked, replaced
from claimlock.typeset.sources import as_bibtex
from claimlock.typeset.tex import Compiled, compile_latex
from claimlock.typeset.venue import FOLDER, Venue

_UPWARD = re.compile(r"(?<=[{,])(?:\./)?((?:\.\./)+)")
_SETS_TITLE = re.compile(rb"\\(?:renewcommand|def|providecommand|newcommand)\*?\{?\\@?maketitle\b")


@dataclass(frozen=True)
class Package:
    main: str
    files: dict[str, bytes]
    origins: dict[str, Path]  # where the author keeps each file


@contextmanager
def staged(files: Mapping[str, bytes], root: Path) -> Iterator[Path]:
    """A folder that holds only these files of `root`. Errors name the originals."""
    with tempfile.TemporaryDirectory(prefix="claimlock-") as name:
        copy = Path(name).resolve()
        for path, data in files.items():
            if not (copy / path).resolve().is_relative_to(copy):
                help = "copy it into the project"
                raise InputError("the file lies outside the project", file=root / path, help=help)
            write_atomic(copy / path, data)
        try:
            yield copy
        except ClaimlockError as error:
            if error.file and error.file.resolve().is_relative_to(copy):
                error.file = root / error.file.resolve().relative_to(copy)
            raise


def latex_package(job: Job, venue: Venue, *, draft: bool) -> Package:
    """`job` lies in a staged copy. What is above the manuscript's folder moves into `outer/`."""
    main = job.source.path
    if main.suffix.lower() != ".tex":
        main = main.with_suffix(".tex")
        write_atomic(main, markdown_to_latex(job.source.text, main, root=job.root, draft=False))
    origins = {
        _inward(Path(os.path.relpath(path, main.parent)).as_posix()): path
        for path in sorted(job.root.rglob("*"))
        if path.is_file()
        and not path.is_relative_to(job.root / FOLDER)
        and (main == job.source.path or not _was_converted(path))
    }
    files = {name: path.read_bytes() for name, path in origins.items()}
    sources = {name: decode(files[name], origins[name]) for name in files if _is_tex(name)}
    texts = {
        name: _UPWARD.sub(lambda up: _inward(up[1]), source.text.replace("\r\n", "\n"))
        for name, source in sources.items()
    }
    if not any(commands(texts[main.name], "documentclass")):
        raise job.error(r"the main file has no \documentclass", "", "move it into this file")
    parts = {
        name: text
        for name, text in texts.items()
        if name == main.name or not any(commands(text, "documentclass"))
    }
    if venue.has_layout and not is_in_class(parts, main.name, venue):
        texts |= _in_class(parts, main.name, venue, files, origins)
        files |= dict(venue.template)
        if main == job.source.path:
            job.notes.append(f"the paper's own class is replaced by {venue.name}'s in this output")
    texts[main.name] = _marked(texts[main.name], draft)
    for name, text in texts.items():
        is_declared = re.search(r"\[(?:latin\d|ansinew|cp1252)\]\{inputenc\}", texts[main.name])
        files[name] = text.encode((is_declared and sources[name].encoding) or "utf-8", "replace")
    files = dict(venue.template) | files
    return Package(main.name, files, origins | {main.name: job.source.path})


def compile_package(package: Package, engine: str) -> Compiled:
    """In an empty folder. An error names the author's file, and the line if that is as typed."""
    place = Path(package.main).absolute().parent
    try:
        with staged(package.files, place) as folder:
            return compile_latex(
                Job(read_source(folder / package.main), folder), engine, draft=None
            )
    except ClaimlockError as error:
        name = error.file.relative_to(place).as_posix() if error.file else package.main
        if name not in package.origins:
            error.message = f"{error.message} (in {name})"
            name, error.line = package.main, None
        error.file = package.origins[name]
        if error.line:
            typed = [line.strip() for line in read_source(error.file).text.splitlines()]
            made = decode(package.files[name], error.file).text.splitlines()
            close = difflib.get_close_matches("".join(made[error.line - 1 :][:1]).strip(), typed, 1)
            alike = [at for at, line in enumerate(typed, 1) if line and line in close]
            near = error.line
            error.line = min(alike, key=lambda at: abs(at - near), default=None)
        raise


def _in_class(
    texts: dict[str, str], main: str, venue: Venue, files: dict[str, bytes], at: dict[str, Path]
) -> dict[str, str]:
    """Also drops from `files` what belongs to the earlier layout."""
    lists = [name for name in files if name.endswith(".bib")]
    entries = read_bibliography([at[name] for name in lists]).entries
    if any(r"\addbibresource" in masked(text) for text in texts.values()):
        for name in lists:  # BibTeX knows neither `date` nor `journaltitle`
            files[name] = as_bibtex(read_bibliography([at[name]]).entries.values()).encode()
    old = [name for name in files if name.endswith(".sty") and _SETS_TITLE.search(files[name])]
    for name in [*old, *([str(Path(main).with_suffix(".bbl"))] if lists else [])]:
        files.pop(name, None)
    return restyled(texts, main, venue, entries, {Path(name).stem for name in old})


def _marked(text: str, draft: bool) -> str:
    text = text.replace(DRAFT_MARK, "")
    if not draft:
        return ("\\def\\draftnotice{}\n" if r"\draftnotice" in text else "") + text
    opening = next(commands(text, "documentclass"))
    mark = "" if r"\draftnotice" in text else f"\n{DRAFT_MARK}"
    return replaced(text, [(opening, text[opening.start : opening.end] + mark)])


def _inward(name: str) -> str:
    return re.sub(r"^(?:\.\./)+", lambda up: "-".join(["outer"] * (len(up[0]) // 3)) + "/", name)


def _is_tex(name: str) -> bool:
    return name.lower().endswith(".tex")


def _was_converted(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown", ".svg", ".json", ".ris", ".yaml", ".yml")

"""Finds what a paper's author has at hand of each source."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from claimlock.checks.citing.model import TextOf
from claimlock.core.errors import InputError
from claimlock.core.project import find_project
from claimlock.manuscript.model import Paper

if TYPE_CHECKING:
    from claimlock.literature.model import Entry
    from claimlock.literature.records import Record
    from claimlock.literature.search.passages import SourceText
    from claimlock.literature.services.web import Web


def sources_folder(paper: Paper) -> Path | None:
    """The `sources/` folder beside the manuscript, or else that of its project."""
    if not paper.sources or not paper.citations:
        return None
    beside = paper.sources[0].path.absolute().parent
    project = find_project(beside)
    root = project.root if project else beside.parent if beside.name == "paper" else beside
    return next((p for p in (beside / "sources", root / "sources") if p.is_dir()), None)


def source_reader(
    paper: Paper,
    folder: Path | None,
    known: "Callable[[str], Sequence[Record]]" = lambda key: (),
    web: "Web | None" = None,
    cutoff: date | None = None,
) -> TextOf:
    """A source is read when first asked for. `known` gives other records, for their abstracts."""
    from claimlock.literature.bibliography import read_bibliography
    from claimlock.literature.index.store import title_key
    from claimlock.literature.index.works import record_of
    from claimlock.literature.records import Record
    from claimlock.literature.search.fulltext import Shelf, read_work

    shelf = Shelf(folder) if folder else None

    @cache
    def entries() -> "dict[str, Entry]":
        try:
            return read_bibliography([p for p in paper.bibliographies if p.is_file()]).entries
        except InputError:  # the manuscript's reader reports it
            return {}

    @cache
    def text_of(key: str) -> "SourceText":
        record = record_of(entries()[key]) if key in entries() else Record("", key)
        for other in known(key):
            if title_key(other.title) == title_key(record.title):
                record = replace(
                    record,
                    abstract=record.abstract or other.abstract,
                    doi=record.doi or other.doi,
                    arxiv=record.arxiv or other.arxiv,
                )
        return read_work(record, shelf.file_of(record) if shelf else None, web, cutoff)

    return text_of


def pdfs_at_hand(paper: Paper) -> TextOf | None:
    """For the rules, which have nothing to say without a PDF, and must then cost nothing."""
    folder = sources_folder(paper)
    if folder is None or not any(path.suffix.lower() == ".pdf" for path in folder.rglob("*")):
        return None
    return source_reader(paper, folder)

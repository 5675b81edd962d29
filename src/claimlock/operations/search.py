"""Searches the literature, and puts questions to one paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from claimlock.core.errors import InputError
from claimlock.core.findings import NotChecked
from claimlock.core.project import Project
from claimlock.literature.dates import appeared_by, within
from claimlock.literature.encoders import DEFAULT_EMBEDDER, embedder
from claimlock.literature.index.works import record_of
from claimlock.literature.model import Problem
from claimlock.literature.pdf_text import PDF, pdf_entry
from claimlock.literature.records import Record
from claimlock.literature.search.fulltext import FOLDER, Shelf, read_work
from claimlock.literature.search.fusion import Hit
from claimlock.literature.search.library import Library
from claimlock.literature.search.passages import Excerpt, SourceText, best_excerpts
from claimlock.literature.search.scope import Scope, open_library

__all__ = ["Answers", "Results", "Scope", "ask", "related", "search"]


@dataclass(frozen=True)
class Results:
    """Unless something `answered`, no hits says nothing about the literature."""

    hits: list[Hit]
    cutoff: date | None
    not_checked: list[NotChecked]
    answered: bool


@dataclass(frozen=True)
class Answers:
    work: Record
    text: SourceText
    excerpts: dict[str, list[Excerpt]]  # for each question, best first


def search(
    project: Project, queries: Sequence[str], scope: Scope | None = None, *, limit: int = 10
) -> Results:
    """The best `limit` works of each query, in one list with duplicates merged."""
    with open_library(project, scope or Scope()) as library:
        _require_somewhere(library)
        return _results(library, library.search(_worded(queries), limit))


def related(project: Project, work: str, scope: Scope | None = None, *, limit: int = 10) -> Results:
    """`work` is a key, DOI, arXiv id, PMID, title or PDF file."""
    with open_library(project, scope or Scope()) as library:
        _require_somewhere(library)
        return _results(library, library.related(_find(library, work).record, limit))


def ask(
    project: Project,
    work: str,
    questions: Sequence[str],
    scope: Scope | None = None,
    *,
    limit: int = 3,
) -> Answers:
    """The passages of one work that best answer each question. No model words the answer."""
    questions, scope = _worded(questions), scope or Scope()
    with open_library(project, scope) as library:
        hit, shelf = _find(library, work), Shelf(project.root / FOLDER)
        copies = (_file_of(each) or shelf.file_of(each) for each in hit.versions)
        web = library.web if library.services else None
        text = read_work(hit.record, next(filter(None, copies), None), web, library.cutoff)
    embed = embedder(DEFAULT_EMBEDDER) if scope.method == "embeddings" else None
    found = {each: best_excerpts(each, text.excerpts, limit, embed) for each in questions}
    return Answers(hit.record, text, found)


def _find(library: Library, work: str) -> Hit:
    if not work.lower().endswith(".pdf") or "://" in work:
        return library.find(work)
    entry = pdf_entry(Path(work).absolute())
    if isinstance(entry, Problem):
        raise InputError(entry.message, file=entry.file, help=entry.help)
    if not within(appeared_by(entry), library.cutoff):
        message = f"the PDF is not known to have appeared by {library.cutoff}"
        raise InputError(message, file=entry.file, help="name it by its key, or move the cutoff")
    return Hit([record_of(entry)])


def _file_of(record: Record) -> Path | None:
    is_ours = record.kind == PDF and record.source == "index"
    return Path(url2pathname(urlsplit(record.url).path)) if is_ours else None


def _worded(queries: Sequence[str]) -> list[str]:
    tidy = (" ".join(query.encode(errors="replace").decode().split()) for query in queries)
    worded = [query for query in dict.fromkeys(tidy) if any(map(str.isalnum, query))]
    if not worded:
        raise InputError("there is nothing to search for", help='try `claimlock search "WORDS"`')
    return worded


def _require_somewhere(library: Library) -> None:
    if not library.indexes and not library.services:
        raise InputError(
            "there is nowhere to search: no index, no sources.bib and no sources/ folder",
            help="name an index with --index DIR, or ask the services with --online",
        )


def _results(library: Library, hits: list[Hit]) -> Results:
    return Results(hits, library.cutoff, library.not_checked, library.answered)

"""The reviewer's search, and its questions to the closest works."""

import calendar
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from claimlock.agents.reviewer.model import Work
from claimlock.agents.reviewer.steps import Literature
from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.literature.bibitems import read_bibitems
from claimlock.literature.bibliography import Entry, read_bibliography
from claimlock.literature.index.store import title_key
from claimlock.literature.records import Record
from claimlock.literature.search.passages import SourceText, best_excerpts
from claimlock.literature.search.scope import Scope, index_folders, open_library, own_bibliographies
from claimlock.manuscript.model import Paper
from claimlock.operations.search import ask

_CONCURRENT_MONTHS = 3
_QUERIES, _QUESTIONS, _DEPTH = 7, 3, 10
_UNCITED, _CITED = 4, 2


def cutoff_for(submitted: date) -> date:
    """Work that appeared later is concurrent, and cannot be held against the paper."""
    year, month = divmod(submitted.year * 12 + submitted.month - 1 - _CONCURRENT_MONTHS, 12)
    return date(year, month + 1, min(submitted.day, calendar.monthrange(year, month + 1)[1]))


def consult(
    project: Project,
    papers: Sequence[Paper],
    scope: Scope,
    queries: Sequence[str],
    questions: Sequence[str],
) -> Literature:
    worded = [each for each in dict.fromkeys(queries) if any(map(str.isalnum, each))]
    with open_library(project, scope) as library:
        hits = library.search(worded[-_QUERIES:], _DEPTH)
    beyond = library.services or scope.indexes or index_folders(project)
    notes = [f"the search: {each.reason}" for each in library.not_checked]
    if not (beyond and library.answered):
        notes.append(
            "novelty against the wider literature: no index or service was searched;"
            " name one with --index DIR, or use --online"
        )
    cited, own = _cited(project, papers), title_key(papers[0].title)
    records = [h.record for h in hits if not h.is_retracted and title_key(h.record.title) != own]
    closest = [
        *[each for each in records if title_key(each.title) not in cited][:_UNCITED],
        *[each for each in records if title_key(each.title) in cited][:_CITED],
    ]
    asked = list(questions[:_QUESTIONS]) or worded[:1]
    works = (
        Work(
            f"W{number}",
            record.title,
            tuple(map(str, record.authors)),
            record.year,
            record.doi or record.arxiv or (record.url if record.url.startswith("http") else ""),
            title_key(record.title) in cited,
            _answers(project, record, asked, replace(scope, method="bm25")),
        )
        for number, record in enumerate(closest, 1)
    )
    return Literature(tuple(works), str(library.cutoff or ""), tuple(notes))


def _answers(
    project: Project, record: Record, questions: Sequence[str], scope: Scope
) -> tuple[str, ...]:
    """From the full text if it can be had. A work that cannot be found again has its abstract."""
    text = SourceText(record.title, record.abstract)
    with suppress(InputError):
        text = ask(project, record.doi or record.arxiv or record.title, questions, scope).text
    best = [found for each in questions for found in best_excerpts(each, text.excerpts, 1)]
    return tuple(dict.fromkeys(each.text for each in best or text.excerpts[:1]))


def _cited(project: Project, papers: Sequence[Paper]) -> set[str]:
    """The titles of the paper's references."""
    files = [path for paper in papers for path in paper.bibliographies if path.is_file()]
    entries = list(read_bibliography(files or own_bibliographies(project)).entries.values())
    for source in (each for paper in papers for each in paper.sources if r"\bibitem" in each.text):
        entries += [each for each in read_bibitems(source) if isinstance(each, Entry)]
    keys = {each.name.lower() for paper in papers for each in paper.citations}
    return {title_key(entry.title) for entry in entries if entry.key.lower() in keys}

"""arXiv's query API, which answers with an Atom feed."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from claimlock.literature.identifiers import find_arxiv, find_doi
from claimlock.literature.records import Outcome, Record, Update
from claimlock.literature.services.replies import in_batches, keywords, last_day, person
from claimlock.literature.services.web import TryAgainError, Web

_SPACES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "search": "http://a9.com/-/spec/opensearch/1.1/",
}
# The engine drops these from its index, so a query that requires one finds nothing.
_UNINDEXED = set(
    "a an and are as at be but by for if in into is it no not of on or such that the their then "
    "there these they this to was will with".split()
)
_WITHDRAWN = re.compile(
    r"(?:this (?:paper|article|submission|manuscript) (?:has been|is|was) )?withdrawn\b",
    re.IGNORECASE,
)


def by_ids(web: Web, ids: Sequence[str]) -> dict[str, Outcome[Record]]:
    def ask(batch: Sequence[str]) -> Outcome[list[Record]]:
        query: dict[str, str | int] = {"id_list": ",".join(batch), "max_results": len(batch)}
        return web.get("arxiv", "/query", query, parse)

    return dict(in_batches(ids, ask, lambda record: record.arxiv))


def by_title(web: Web, title: str, author: str = "") -> Outcome[list[Record]]:
    return _query(web, _terms("ti", title, "AND"), 10)


def search(web: Web, query: str, *, limit: int = 10, until: str = "") -> Outcome[list[Record]]:
    terms = _terms("all", query, "OR")
    if until:
        end = last_day(until).replace("-", "")
        terms = f"({terms}) AND submittedDate:[199101010000 TO {end}2359]"
    return _query(web, terms, limit)


def _terms(field: str, text: str, joint: str) -> str:
    words = [word for word in keywords(text) if word not in _UNINDEXED]
    return f" {joint} ".join(f"{field}:{word}" for word in words)


def _query(web: Web, terms: str, limit: int) -> Outcome[list[Record]]:
    query: dict[str, str | int] = {"search_query": terms, "max_results": min(limit, 2000)}
    return web.get("arxiv", "/query", query, parse)


def parse(body: str) -> list[Record]:
    from defusedxml.ElementTree import fromstring

    feed = fromstring(body)
    total = int(feed.findtext("search:totalResults", "", _SPACES))
    entries = feed.findall("entry", _SPACES)
    if any("/api/errors" in _text(entry, "id") for entry in entries):
        raise ValueError("the feed reports an error")
    if total and not entries:
        raise TryAgainError("sent an empty page")
    return [record for record in map(_record, entries) if record.title and record.arxiv]


def _text(entry: Any, path: str) -> str:
    return " ".join(entry.findtext(path, "", _SPACES).split())


def _record(entry: Any) -> Record:
    from claimlock.literature.names import decode_latex

    text = partial(_text, entry)
    arxiv, date = find_arxiv(text("id")), text("published")[:10]
    first, last = (int(each[:4] or 0) for each in (date, text("updated")))
    return Record(
        "arxiv",
        arxiv,
        decode_latex(text("title")),
        tuple(person(_text(author, "name")) for author in entry.findall("author", _SPACES)),
        first or None,
        date,
        venue="arXiv",
        kind="preprint",
        doi=find_doi(text("arxiv:doi")),  # of the published version, if the authors gave it
        arxiv=arxiv,
        url=f"https://arxiv.org/abs/{arxiv}",
        pdf_url=f"https://arxiv.org/pdf/{arxiv}",
        abstract=text("summary"),
        other_venues=tuple(filter(None, [text("arxiv:journal_ref"), text("arxiv:comment")])),
        other_years=tuple(range(first + 1, last + 1)) if first else (),
        updates=(Update("withdrawal"),) if _WITHDRAWN.match(text("arxiv:comment")) else (),
    )

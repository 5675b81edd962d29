"""Semantic Scholar's Academic Graph API. Without a key it often answers 429."""

import json
from typing import Any

from claimlock.literature.identifiers import registered_doi
from claimlock.literature.records import Absent, Outcome, Record
from claimlock.literature.services.replies import (
    in_path,
    keywords,
    last_day,
    or_empty,
    person,
    plain,
)
from claimlock.literature.services.web import Web

_NAME = "semanticscholar"
_FIELDS = (
    "title,authors,year,publicationDate,venue,journal,publicationTypes,externalIds,url,"
    "openAccessPdf,abstract"
)


def by_doi(web: Web, doi: str) -> Outcome[Record]:
    path = f"/paper/DOI:{in_path(doi)}"
    return web.get(_NAME, path, {"fields": _FIELDS}, parse_one, absent='not found"')


def by_title(web: Web, title: str, author: str = "") -> Outcome[list[Record]]:
    query = {"query": title, "fields": _FIELDS}
    return or_empty(web.get(_NAME, "/paper/search/match", query, parse, absent="match not found"))


def search(web: Web, query: str, *, limit: int = 10, until: str = "") -> Outcome[list[Record]]:
    asked = {"query": " ".join(keywords(query)), "fields": _FIELDS, "limit": str(min(limit, 100))}
    cutoff = {"publicationDateOrYear": f":{last_day(until)}"} if until else {}
    return web.get(_NAME, "/paper/search", asked | cutoff, parse)


def references(
    web: Web, work: Record, *, limit: int = 50, until: str = ""
) -> Outcome[list[Record]]:
    """The works that `work` cites. The service cannot apply `until` here: the caller must."""
    return _linked(web, work, "references", limit)


def citations(web: Web, work: Record, *, limit: int = 50, until: str = "") -> Outcome[list[Record]]:
    """The works that cite `work`. The caller must apply `until`, as for `references`."""
    return _linked(web, work, "citations", limit)


def _linked(web: Web, work: Record, link: str, limit: int) -> Outcome[list[Record]]:
    known = {"DOI": work.doi, "ARXIV": work.arxiv, "PMID": work.pmid}
    names = [work.id] if work.source == _NAME else [f"{k}:{v}" for k, v in known.items() if v]
    if not names:
        return Absent()
    query = {"fields": _FIELDS, "limit": str(min(limit, 1000))}
    return web.get(_NAME, f"/paper/{in_path(names[0])}/{link}", query, parse, absent='not found"')


def parse_one(body: str) -> Record:
    return _record(json.loads(body))


def parse(body: str) -> list[Record]:
    reply = json.loads(body)
    # `data` is left out of an empty search, and null where a publisher hides the references.
    items = [] if reply.get("total") == 0 else reply["data"] or []
    return [_record(item.get("citedPaper") or item.get("citingPaper") or item) for item in items]


def _record(paper: Any) -> Record:
    ids, journal = paper.get("externalIds") or {}, paper.get("journal") or {}
    venues = list(filter(None, (plain(paper.get("venue")), plain(journal.get("name")))))
    kind = "inproceedings" if "Conference" in (paper.get("publicationTypes") or []) else "article"
    is_preprint = ids.get("ArXiv") and all("arxiv" in venue.lower() for venue in venues)
    on_arxiv = "arxiv" in plain(journal.get("name")).lower()
    return Record(
        _NAME,
        paper["paperId"] or "",
        plain(paper.get("title")),
        tuple(person(author["name"]) for author in paper.get("authors") or []),
        paper.get("year"),
        paper.get("publicationDate") or str(paper.get("year") or ""),
        venue=venues[0] if venues else "",
        kind="preprint" if is_preprint else kind if venues else "misc",
        doi=registered_doi(ids.get("DOI") or ""),
        arxiv=ids.get("ArXiv") or "",
        pmid=ids.get("PubMed") or "",
        url=paper.get("url") or "",
        pdf_url=(paper.get("openAccessPdf") or {}).get("url") or "",
        abstract=plain(paper.get("abstract")),
        volume="" if on_arxiv else plain(journal.get("volume")),
        pages=plain(journal.get("pages")),
        other_venues=tuple(venues[1:]),
    )

"""OpenAlex: an index of works from many registrars, with the citations between them."""

import json
from collections.abc import Sequence
from typing import Any

from claimlock.literature.identifiers import find_arxiv, registered_doi
from claimlock.literature.records import Absent, Found, Outcome, Record, Update
from claimlock.literature.services.replies import (
    in_batches,
    in_path,
    keywords,
    last_day,
    person,
    plain,
)
from claimlock.literature.services.web import Web

_PAGE = 100
_LISTED_AUTHORS = 100  # a list of works gives no more for each
_KINDS = {
    "article": "article",
    "review": "article",
    "letter": "article",
    "preprint": "preprint",
    "book": "book",
    "book-chapter": "incollection",
    "dissertation": "phdthesis",
    "report": "techreport",
    "dataset": "dataset",
}


def by_doi(web: Web, doi: str) -> Outcome[Record]:
    path = f"/works/https://doi.org/{in_path(doi)}"
    return web.get("openalex", path, {}, parse_one, absent="The requested URL was not found")


def by_dois(web: Web, dois: Sequence[str]) -> dict[str, Outcome[Record]]:
    def ask(batch: Sequence[str]) -> Outcome[list[Record]]:
        return _works(web, [f"doi:{'|'.join(batch)}"], _PAGE)

    listable = [doi for doi in dois if not set(doi) & set(",|+!")]
    listed = dict(in_batches(listable, ask, lambda each: each.doi)) if len(listable) > 5 else {}
    return {doi: listed.get(doi) or by_doi(web, doi) for doi in dict.fromkeys(dois)}


def by_title(web: Web, title: str, author: str = "") -> Outcome[list[Record]]:
    return _works(web, [f"title.search:{' '.join(keywords(title))}"], 10)


def search(web: Web, query: str, *, limit: int = 10, until: str = "") -> Outcome[list[Record]]:
    return _works(web, [], limit, until, search=" ".join(keywords(query)))


def references(
    web: Web, work: Record, *, limit: int = 50, until: str = ""
) -> Outcome[list[Record]]:
    """The works that `work` cites, the most cited first."""
    return _linked(web, work, "cited_by", limit, until)


def citations(web: Web, work: Record, *, limit: int = 50, until: str = "") -> Outcome[list[Record]]:
    """The works that cite `work`, the most cited first."""
    return _linked(web, work, "cites", limit, until)


def _linked(web: Web, work: Record, link: str, limit: int, until: str) -> Outcome[list[Record]]:
    if work.source != "openalex":
        doi = work.doi or (work.arxiv and f"10.48550/arxiv.{work.arxiv}")
        known = by_doi(web, doi) if doi else Absent()
        if not isinstance(known, Found):
            return known
        work = known.value
    return _works(web, [f"{link}:{work.id}"], limit, until, sort="cited_by_count:desc")


def _works(
    web: Web, filters: list[str], limit: int, until: str = "", **more: str
) -> Outcome[list[Record]]:
    if until:
        filters = [*filters, f"to_publication_date:{last_day(until)}"]
    query: dict[str, str | int] = {"filter": ",".join(filters)} if filters else {}
    return web.get("openalex", "/works", {**query, **more, "per_page": min(limit, _PAGE)}, parse)


def parse_one(body: str) -> Record:
    return _record(json.loads(body))


def parse(body: str) -> list[Record]:
    return [_record(work) for work in json.loads(body)["results"]]


def _venue(location: Any) -> str:
    source = location.get("source") or {}
    return plain(source.get("display_name") or location.get("raw_source_name"))


def _record(work: Any) -> Record:
    primary, biblio = work.get("primary_location") or {}, work.get("biblio") or {}
    places = [primary, *(work.get("locations") or [])]
    links = [work.get("doi") or "", *(place.get("landing_page_url") or "" for place in places)]
    authorships = work.get("authorships") or []
    # The name as printed: the display name is that of a profile, which may be another person's.
    names = [each.get("raw_author_name") or each["author"]["display_name"] for each in authorships]
    positions = work.get("abstract_inverted_index") or {}
    words = sorted((at, word) for word, ats in positions.items() for at in ats)
    kind = _KINDS.get(work.get("type") or "", "misc")
    source_type = (primary.get("source") or {}).get("type")
    if kind == "article":
        kind = {"conference": "inproceedings", "repository": "preprint"}.get(
            source_type or "", kind
        )
    pages = dict.fromkeys(filter(None, (biblio.get("first_page"), biblio.get("last_page"))))
    return Record(
        "openalex",
        work["id"].rpartition("/")[2],
        plain(work.get("title")),
        tuple(person(name) for name in names if name),
        work.get("publication_year"),
        work.get("publication_date") or "",
        venue=_venue(primary),
        kind=kind,
        doi=registered_doi(work.get("doi") or ""),
        arxiv=next(filter(None, map(find_arxiv, links)), ""),
        pmid=((work.get("ids") or {}).get("pmid") or "").rpartition("/")[2],
        url=primary.get("landing_page_url") or work["id"],
        pdf_url=(work.get("best_oa_location") or {}).get("pdf_url") or "",
        abstract=plain(" ".join(word for _, word in words)),
        volume=plain(biblio.get("volume")),
        number=plain(biblio.get("issue")),
        pages="-".join(pages),
        other_venues=tuple(dict.fromkeys(filter(None, map(_venue, places[1:])))),
        more_authors=bool(work.get("is_authors_truncated")) or len(names) == _LISTED_AUTHORS,
        updates=(Update("retraction"),) if work.get("is_retracted") else (),
    )

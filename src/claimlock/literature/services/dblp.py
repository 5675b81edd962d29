"""DBLP's search API. When it answers with a page that blocks programs, it is left alone."""

import json
import re
from typing import Any

from claimlock.literature.identifiers import find_arxiv, registered_doi
from claimlock.literature.records import Outcome, Record
from claimlock.literature.services.replies import keywords, person, plain
from claimlock.literature.services.web import Web

_KINDS = {
    "Conference and Workshop Papers": "inproceedings",
    "Journal Articles": "article",
    "Informal and Other Publications": "preprint",
    "Books and Theses": "book",
    "Parts in Books or Collections": "incollection",
}


def by_title(web: Web, title: str, author: str = "") -> Outcome[list[Record]]:
    return search(web, title)


def search(web: Web, query: str, *, limit: int = 10, until: str = "") -> Outcome[list[Record]]:
    """The service has no filter for a range of dates: the caller must apply `until`."""
    asked = {"q": " ".join(keywords(query)), "format": "json", "h": str(min(limit, 1000))}
    return web.get("dblp", "/search/publ/api", asked, parse)


def parse(body: str) -> list[Record]:
    return [_record(hit["info"]) for hit in json.loads(body)["result"]["hits"].get("hit", [])]


def _listed(value: Any) -> list[Any]:
    """DBLP writes a list of one as its only item."""
    return value if isinstance(value, list) else [value] if value else []


def _record(info: Any) -> Record:
    authors = _listed((info.get("authors") or {}).get("author"))
    venues = [plain(venue) for venue in _listed(info.get("venue"))] or [""]
    links = _listed(info.get("ee")) or [info.get("url", "")]
    return Record(
        "dblp",
        info["key"],
        plain(info["title"]).removesuffix("."),
        # Four digits tell namesakes apart.
        tuple(person(re.sub(r" \d{4}$", "", author["text"])) for author in authors),
        int(info["year"]) if info.get("year") else None,
        info.get("year", ""),
        venue=venues[0],
        kind=_KINDS.get(info.get("type"), "misc"),
        doi=registered_doi(info.get("doi", "")),
        arxiv=find_arxiv(info.get("volume", "")),
        url=links[0],
        volume=info.get("volume", ""),
        number=info.get("number", ""),
        pages=info.get("pages", ""),
        other_venues=tuple(venues[1:]),
    )

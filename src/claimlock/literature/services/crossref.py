"""Crossref's REST API: the registrar of most journal and conference DOIs."""

import json
from collections.abc import Sequence
from typing import Any

from claimlock.literature.names import Name
from claimlock.literature.records import Found, Outcome, Record, Update
from claimlock.literature.services.replies import in_batches, in_path, last_day, plain
from claimlock.literature.services.web import Web

_LIST_COST = 5  # lists may be asked for a fifth as often as single works
_DATES = ("issued", "published-print", "published-online", "posted")
_KINDS = {
    "article": "journal-article",
    "inproceedings": "proceedings-article",
    "incollection": "book-chapter book-section book-part reference-entry",
    "book": "book monograph edited-book reference-book",
    "phdthesis": "dissertation",
    "techreport": "report",
    "dataset": "dataset",
    "preprint": "posted-content",
}


def by_doi(web: Web, doi: str) -> Outcome[Record]:
    return web.get("crossref", f"/works/{in_path(doi)}", {}, parse_one, absent="Resource not found")


def by_dois(web: Web, dois: Sequence[str]) -> dict[str, Outcome[Record]]:
    def ask(batch: Sequence[str]) -> Outcome[list[Record]]:
        return _works(web, {"filter": ",".join(f"doi:{d}" for d in batch), "rows": len(batch)})

    listable = [doi for doi in dois if "," not in doi]
    listed = dict(in_batches(listable, ask, lambda each: each.doi)) if len(listable) > 5 else {}
    # A filter misses a DOI that is an alias of another; asked for alone, it redirects.
    return {
        doi: found if isinstance(found := listed.get(doi), Found) else by_doi(web, doi)
        for doi in dict.fromkeys(dois)
    }


def by_title(web: Web, title: str, author: str = "") -> Outcome[list[Record]]:
    return _works(web, {"query.bibliographic": f"{title} {author}".strip(), "rows": 10})


def search(web: Web, query: str, *, limit: int = 10, until: str = "") -> Outcome[list[Record]]:
    cutoff = {"filter": f"until-pub-date:{last_day(until)}"} if until else {}
    return _works(web, {"query": query, "rows": min(limit, 1000), **cutoff})


def _works(web: Web, query: dict[str, str | int]) -> Outcome[list[Record]]:
    return web.get("crossref", "/works", query, parse, cost=_LIST_COST)


def parse_one(body: str) -> Record:
    return _record(json.loads(body)["message"])


def parse(body: str) -> list[Record]:
    return [_record(item) for item in json.loads(body)["message"]["items"]]


def _date(field: Any) -> str:
    parts = ((field or {}).get("date-parts") or [[]])[0]
    return "-".join(f"{int(part):02}" for part in parts if part)


def _name(author: Any) -> Name:
    family = author.get("family") or author.get("name") or author.get("given")
    given = author.get("given") if author.get("family") else ""
    return Name(plain(family), plain(given), plain(author.get("suffix")))


def _record(work: Any) -> Record:
    def texts(*names: str) -> list[str]:
        return [plain(text) for name in names for text in work.get(name) or [] if text]

    titles, event = texts("title") or [""], work.get("event") or {}
    # Of a chapter's two containers, the series comes first and the book last.
    venues = [*reversed(texts("container-title")), *texts("short-container-title")]
    venues += [plain(each.get("name")) for each in work.get("institution") or []]
    venues += [plain(event.get("name")), plain(event.get("acronym"))]
    venues += [
        plain(each.get("value"))
        for each in work.get("assertion") or []
        if each.get("name") in ("conference_name", "conference_acronym")
    ]
    venues = list(dict.fromkeys(filter(None, venues)))
    dates = list(filter(None, (_date(work.get(name)) for name in _DATES)))
    years = list(dict.fromkeys(int(date[:4]) for date in dates))
    subtitle = [text for text in texts("subtitle")[:1] if text.lower() not in titles[0].lower()]
    doi = work["DOI"].lower()
    return Record(
        "crossref",
        doi,
        ": ".join([titles[0], *subtitle]),
        tuple(n for n in map(_name, work.get("author") or work.get("editor") or []) if n.family),
        years[0] if years else None,
        dates[0] if dates else "",
        venue=venues[0] if venues else "",
        kind=next(
            (k for k, theirs in _KINDS.items() if work.get("type") in theirs.split()), "misc"
        ),
        doi=doi,
        url=f"https://doi.org/{doi}",
        abstract=plain(work.get("abstract")),
        volume=plain(work.get("volume")),
        number=plain(work.get("issue")),
        pages=plain(work.get("page") or work.get("article-number")),
        publisher=plain(work.get("publisher")),
        other_titles=(*titles[0 if subtitle else 1 :], *texts("original-title")),
        other_venues=tuple(venues[1:]),
        other_years=tuple(years[1:]),
        updates=tuple(
            Update(
                each["type"].replace("_", " ").lower(),
                each.get("DOI", "").lower(),
                _date(each.get("updated")),
            )
            for each in work.get("updated-by") or []
        ),
    )

"""DataCite's REST API: the registrar of data sets, software and arXiv's preprints."""

import json
from typing import Any

from claimlock.literature.identifiers import find_arxiv, registered_doi
from claimlock.literature.names import Name
from claimlock.literature.records import Outcome, Record
from claimlock.literature.services.replies import in_path, keywords, person, plain
from claimlock.literature.services.web import Web

_KINDS = {
    "Preprint": "preprint",
    "Software": "software",
    "Dataset": "dataset",
    "JournalArticle": "article",
    "ConferencePaper": "inproceedings",
    "Book": "book",
    "BookChapter": "incollection",
    "Dissertation": "phdthesis",
    "Report": "techreport",
}


def by_doi(web: Web, doi: str) -> Outcome[Record]:
    return web.get("datacite", f"/dois/{in_path(doi)}", {}, parse_one, absent="doesn't exist")


def by_title(web: Web, title: str, author: str = "") -> Outcome[list[Record]]:
    return _query(web, f'titles.title:"{" ".join(keywords(title))}"', 10)


def search(web: Web, query: str, *, limit: int = 10, until: str = "") -> Outcome[list[Record]]:
    cutoff = f" AND publicationYear:[* TO {until[:4]}]" if until else ""
    return _query(web, f"({' '.join(keywords(query))}){cutoff}", limit)


def _query(web: Web, terms: str, limit: int) -> Outcome[list[Record]]:
    query: dict[str, str | int] = {"query": terms, "page[size]": min(limit, 1000)}
    return web.get("datacite", "/dois", query | {"sort": "relevance"}, parse)


def parse_one(body: str) -> Record:
    return _record(json.loads(body)["data"]["attributes"])


def parse(body: str) -> list[Record]:
    return [_record(item["attributes"]) for item in json.loads(body)["data"]]


def _name(creator: Any) -> Name:
    if creator.get("givenName") and creator.get("familyName"):
        return Name(plain(creator["familyName"]), plain(creator["givenName"]))
    whole = creator.get("name") or creator.get("familyName")
    return Name(plain(whole)) if creator.get("nameType") == "Organizational" else person(whole)


def _record(work: Any) -> Record:
    doi, arxiv = work["doi"].lower(), find_arxiv(work["doi"])
    titles = [plain(each.get("title")) for each in work.get("titles") or []] or [""]
    dates = [(each.get("dateType"), str(each.get("date"))) for each in work.get("dates") or []]
    dates = [(kind, date[:10]) for kind, date in dates if date[:4].isdigit()]
    year = int(work.get("publicationYear") or 0) or None
    revised = {int(date[:4]) for kind, date in dates if kind in ("Submitted", "Issued")}
    publisher = work.get("publisher")
    publisher = plain(publisher.get("name") if isinstance(publisher, dict) else publisher)
    abstracts = [
        d for d in work.get("descriptions") or [] if d.get("descriptionType") == "Abstract"
    ]
    kind = _KINDS.get((work.get("types") or {}).get("resourceTypeGeneral", ""), "misc")
    return Record(
        "datacite",
        doi,
        titles[0],
        tuple(name for name in map(_name, work.get("creators") or []) if name.family),
        year,
        min((d for kind, d in dates if kind in ("Submitted", "Issued")), default=str(year or "")),
        # A container is often the series, which is too coarse to contradict a venue.
        venue="arXiv" if arxiv else "",
        kind="preprint" if arxiv else kind,
        doi=registered_doi(doi),
        arxiv=arxiv,
        url=work.get("url") or f"https://doi.org/{doi}",
        pdf_url=f"https://arxiv.org/pdf/{arxiv}" if arxiv else "",
        abstract=plain(abstracts[0].get("description")) if abstracts else "",
        publisher=publisher,
        other_titles=tuple(titles[1:]),
        other_years=tuple(sorted(each for each in revised if each != year)),
    )

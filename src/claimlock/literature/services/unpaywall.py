"""Unpaywall, which knows where a DOI's open-access copies are."""

import json

from claimlock.literature.records import Outcome, Record, Unreachable
from claimlock.literature.services.replies import in_path, plain
from claimlock.literature.services.settings import SERVICES
from claimlock.literature.services.web import Web


def by_doi(web: Web, doi: str) -> Outcome[Record]:
    """`pdf_url` is the best open PDF, and `url` the best open page. Either may be empty."""
    service = web.service("unpaywall")
    if service.url == SERVICES["unpaywall"].url and not service.parameters:
        return Unreachable("Unpaywall needs an email address: set CLAIMLOCK_EMAIL")
    return web.get("unpaywall", f"/{in_path(doi)}", {}, parse_one, absent="isn't in Unpaywall")


def parse_one(body: str) -> Record:
    work = json.loads(body)
    places = list(filter(None, [work.get("best_oa_location"), *(work.get("oa_locations") or [])]))
    return Record(
        "unpaywall",
        work["doi"],
        plain(work.get("title")),
        year=work.get("year"),
        date=work.get("published_date") or "",
        venue=plain(work.get("journal_name")),
        doi=work["doi"].lower(),
        url=places[0].get("url") or "" if places else "",
        pdf_url=next(filter(None, (place.get("url_for_pdf") for place in places)), ""),
    )

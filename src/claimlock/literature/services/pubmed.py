"""PubMed, through NCBI's E-utilities."""

import json
import re
from collections.abc import Sequence
from typing import Any

from claimlock.literature.identifiers import find_doi
from claimlock.literature.names import Name
from claimlock.literature.records import Found, Outcome, Record, Unreachable, Update
from claimlock.literature.services.replies import in_batches, keywords, last_day
from claimlock.literature.services.web import Web

_NOTICES = {
    "RetractionIn": "retraction",
    "ErratumIn": "erratum",
    "ExpressionOfConcernIn": "expression of concern",
}


def by_ids(web: Web, pmids: Sequence[str]) -> dict[str, Outcome[Record]]:
    def ask(batch: Sequence[str]) -> Outcome[list[Record]]:
        query = {"db": "pubmed", "id": ",".join(batch), "retmode": "xml", "tool": "claimlock"}
        return web.get("pubmed", "/efetch.fcgi", query, parse)

    return dict(in_batches(pmids, ask, lambda record: record.pmid))


def by_title(web: Web, title: str, author: str = "") -> Outcome[list[Record]]:
    # A proximity search, unlike a quoted phrase, need not be in PubMed's phrase index.
    return _search(web, f'"{" ".join(keywords(title))}"[Title:~2]', 10, {})


def search(web: Web, query: str, *, limit: int = 10, until: str = "") -> Outcome[list[Record]]:
    end = last_day(until).replace("-", "/") if until else ""
    dates = {"datetype": "pdat", "mindate": "1700", "maxdate": end} if end else {}
    return _search(web, " ".join(keywords(query)), limit, dates)


def _search(web: Web, term: str, limit: int, more: dict[str, str]) -> Outcome[list[Record]]:
    query = {"db": "pubmed", "term": term, "retmode": "json", "sort": "relevance"}
    query |= {"retmax": str(limit), "tool": "claimlock", **more}
    listed = web.get("pubmed", "/esearch.fcgi", query, parse_ids)
    if not isinstance(listed, Found):
        return listed
    fetched = by_ids(web, listed.value)
    outcomes = [fetched[pmid] for pmid in listed.value]
    failure = next((each for each in outcomes if isinstance(each, Unreachable)), None)
    return failure or Found([each.value for each in outcomes if isinstance(each, Found)])


def parse_ids(body: str) -> list[str]:
    return [str(int(pmid)) for pmid in json.loads(body)["esearchresult"]["idlist"]]


def parse(body: str) -> list[Record]:
    from defusedxml.ElementTree import fromstring

    root = fromstring(body)
    if root.tag != "PubmedArticleSet":
        raise ValueError("not a set of articles")
    return [_record(item) for item in root if item.tag in ("PubmedArticle", "PubmedBookArticle")]


def _text(within: Any, *paths: str) -> str:
    """The text at the first of these paths that has any, through markup such as <i>."""
    texts = ("".join(node.itertext()) for path in paths for node in within.findall(path))
    return " ".join(next(filter(None, texts), "").split())


def _name(author: Any) -> Name:
    family = _text(author, "LastName", "CollectiveName")
    return Name(family, _text(author, "ForeName", "Initials"), _text(author, "Suffix"))


def _record(item: Any) -> Record:
    citation = item[0]
    article = citation.find("Article") if item.tag == "PubmedArticle" else citation
    issue = "Journal/JournalIssue"
    printed = _text(article, f"{issue}/PubDate/Year", f"{issue}/PubDate/MedlineDate", "*/*/Year")
    online = [_text(article, f"ArticleDate/{part}") for part in ("Year", "Month", "Day")]
    years = list(dict.fromkeys(map(int, re.findall(r"\d{4}", f"{printed} {online[0]}"))))
    updates = [
        Update(_NOTICES[notice.get("RefType")], find_doi(_text(notice, "RefSource")))
        for notice in citation.findall("CommentsCorrectionsList/CommentsCorrections")
        if notice.get("RefType") in _NOTICES
    ]
    types = [node.text for node in article.findall("PublicationTypeList/PublicationType")]
    if "Retracted Publication" in types and not any(update.retracts for update in updates):
        updates.append(Update("retraction"))
    authors = article.findall("AuthorList/Author") or article.findall("Book/AuthorList/Author")
    # Brackets mark a translated title.
    title = re.sub(r"^\[(.*)\]$", r"\1", _text(article, "ArticleTitle", "*/BookTitle").rstrip("."))
    pmid = _text(citation, "PMID")
    kind = "preprint" if "Preprint" in types else "article"
    return Record(
        "pubmed",
        pmid,
        title,
        tuple(_name(author) for author in authors if author.get("ValidYN") != "N"),
        years[0] if years else None,
        "-".join(online) if all(online) else str(years[0] if years else ""),
        venue=_text(article, "Journal/Title", "Book/BookTitle"),
        kind=kind if item.tag == "PubmedArticle" else "incollection",
        doi=find_doi(_text(item, "*/ArticleIdList/ArticleId[@IdType='doi']")),
        pmid=pmid,
        url=f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
        abstract=" ".join(_text(part, ".") for part in article.findall("Abstract/AbstractText")),
        volume=_text(article, f"{issue}/Volume"),
        number=_text(article, f"{issue}/Issue"),
        pages=_text(article, "Pagination/MedlinePgn"),
        other_titles=tuple(filter(None, [_text(article, "VernacularTitle")])),
        other_venues=tuple(filter(None, [_text(article, "Journal/ISOAbbreviation")])),
        other_years=tuple(years[1:]),
        more_authors=article.find("AuthorList[@CompleteYN='N']") is not None,
        updates=tuple(updates),
    )

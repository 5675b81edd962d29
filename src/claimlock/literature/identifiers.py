"""DOIs, arXiv ids and PMIDs, as people write them."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from claimlock.literature.model import Entry

_ARXIV = r"(\d{4}\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?!\d)"
_MARKED_ARXIV = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf|html)/|\.|[ :]*(?:(?:preprint|e-prints?)[ ,:]*)?)|(?<![\w/])abs/)"
    + _ARXIV,
    re.IGNORECASE,
)
_MARKED_PMID = re.compile(
    r"(?:\bpmid[: ]*|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/)(\d{1,9})\b", re.IGNORECASE
)
_MAY_HOLD_ONE = ("doi", "journal", "journaltitle", "booktitle", "volume", "howpublished", "url")


@dataclass(frozen=True)
class Identifiers:
    """An arXiv DOI counts as the arXiv id that it holds, and not as a DOI."""

    doi: str = ""
    arxiv: str = ""
    pmid: str = ""

    def given(self) -> dict[str, str]:
        return {kind: value for kind, value in vars(self).items() if value}


def find_doi(text: str) -> str:
    """In lower case, since DOIs ignore case, and without the punctuation of its sentence."""
    text = unquote(text) if "doi.org/" in text else text
    found = re.search(r"\b10\.\d+(?:\.\d+)*/\S+", re.sub(r"[\\{}]", "", text))
    doi = found[0].lower().rstrip(".,;") if found else ""
    return doi[:-1] if doi.endswith(")") and doi.count(")") > doi.count("(") else doi


def find_arxiv(text: str, *, bare: bool = False) -> str:
    """The id without its version. With `bare`, the text may be the id and nothing else."""
    found = _MARKED_ARXIV.search(text)
    if bare and not found:
        found = re.fullmatch(_ARXIV + r"(?: *\[.*\])?", text.strip(), re.IGNORECASE)
    return re.sub(r"\.[a-z]{2}/", "/", found[1].lower()) if found else ""


def registered_doi(text: str) -> str:
    """The DOI, unless it only restates an arXiv id."""
    doi = find_doi(text)
    return "" if find_arxiv(doi) else doi


def identify(text: str) -> Identifiers:
    """What a user typed to name one work. A title gives no identifier."""
    text = text.strip()
    if len(text.split()) > 2:
        return Identifiers()
    pmid = _MARKED_PMID.search(text) or re.fullmatch(r"(\d{1,9})", text)
    return Identifiers(registered_doi(text), find_arxiv(text, bare=True), pmid[1] if pmid else "")


def entry_identifiers(entry: Entry) -> Identifiers:
    fields = {name: re.sub(r"[\\{}]", "", value) for name, value in entry.fields.items()}
    archive = (fields.get("eprinttype") or fields.get("archiveprefix", "")).lower()
    eprint = fields.get("eprint", "")
    arxivs = [find_arxiv(fields.get(name, ""), bare=True) for name in ("arxiv", "arxivid")]
    arxivs.append(find_arxiv(eprint, bare=True) if archive in ("", "arxiv") else "")
    arxivs += [find_arxiv(fields.get(name, "")) for name in (*_MAY_HOLD_ONE, "note")]
    marked = _MARKED_PMID.search(f"{fields.get('url', '')} {fields.get('note', '')}")
    pmid = fields.get("pmid") or (eprint if archive == "pubmed" else "") or (marked and marked[1])
    url = fields.get("url", "")
    return Identifiers(
        registered_doi(fields.get("doi") or (url if "doi.org/" in url else "")),
        next(filter(None, arxivs), ""),
        pmid.lstrip("0") if pmid and re.fullmatch(r"[0-9]{1,9}", pmid) else "",
    )

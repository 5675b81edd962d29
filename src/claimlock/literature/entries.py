"""Writes a record as BibTeX. No entry is ever made from anything else."""

import re
from collections.abc import Container, Mapping

from claimlock.literature.compare.titles import unstamped
from claimlock.literature.compare.words import squeezed, words
from claimlock.literature.identifiers import registered_doi
from claimlock.literature.names import Name
from claimlock.literature.records import Record

# BibTeX counts even an escaped brace, so one that stands alone would end the field.
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
_VENUE_FIELDS = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle"}
_CLASSIC = (*_VENUE_FIELDS, "book", "phdthesis", "mastersthesis", "techreport")
_PUBLISHER_FIELDS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}


def entry_kind(record: Record) -> str:
    """One that every BibTeX style knows."""
    return record.kind if record.kind in _CLASSIC else "misc"


def venue_field(record: Record) -> str:
    kind = entry_kind(record)
    return _VENUE_FIELDS.get(kind) or _PUBLISHER_FIELDS.get(kind) or "howpublished"


def entry_fields(record: Record) -> dict[str, str]:
    kind, is_preprint = entry_kind(record), record.kind == "preprint"
    # arXiv's record gives the DOI of the published version, which is not what is being cited.
    doi = "" if is_preprint and record.arxiv else registered_doi(record.doi)
    names = [*map(_name, record.authors), *["others"][: record.more_authors]]
    fields = {
        "author": " and ".join(names),
        "title": " ".join(map(_protected, unstamped(record.title).split())),
        _PUBLISHER_FIELDS.get(kind, "publisher"): _text(record.publisher) * (kind != "article"),
        "year": str(record.year or ""),
        "volume": _text(record.volume),
        "number": _text(record.number),
        "pages": re.sub(r" *[-–]+ *", "--", _text(record.pages)),
        "doi": _address(doi),
        "eprint": _address(record.arxiv),
        "archiveprefix": "arXiv" if record.arxiv else "",
        "pmid": _address(record.pmid),
        "url": "" if doi or not record.url.startswith("http") else _address(record.url),
    }
    if record.venue and kind != "book":
        fields[venue_field(record)] = _text(record.venue)
    first = ("author", "title", venue_field(record))
    return {name: fields[name] for name in (*first, *fields) if fields.get(name)}


def entry_text(key: str, kind: str, fields: Mapping[str, str]) -> str:
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{kind}{{{key},\n{lines}}}\n"


def new_key(record: Record, taken: Container[str]) -> str:
    """First author, year and first word of the title. `taken` is in lower case."""
    family = squeezed(record.authors[0].family)[:20] if record.authors else ""
    word = next((word for word in words(unstamped(record.title)) if len(word) > 3), "")
    stem = re.sub(r"[^a-z0-9]", "", f"{family}{record.year or ''}{word}") or "untitled"
    key, number = stem, 1
    while key in taken:
        number += 1
        key = f"{stem}-{number}"
    return key


def _text(text: str) -> str:
    printable = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(printable.split()).translate(_ESCAPES)


def _address(text: str) -> str:
    return re.sub(r"[{}\\^\x00-\x20\x7f]", lambda found: f"%{ord(found[0]):02X}", text)


def _protected(word: str) -> str:
    """Styles put titles in lower case, except what is in braces."""
    is_odd = any(part[1:] != part[1:].lower() for part in word.split("-"))
    return f"{{{_text(word)}}}" if is_odd else _text(word)


def _name(name: Name) -> str:
    if not name.given:
        return f"{{{_text(name.family)}}}"
    parts = filter(None, map(_text, (name.family, name.suffix, name.given)))
    return ", ".join(f"{{{p}}}" if re.search(r"(?i),|\band\b", p) else p for p in parts)

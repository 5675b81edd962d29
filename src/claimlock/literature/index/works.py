"""One work in its three forms: an entry, a document of the index, and a record."""

import json
import re
from dataclasses import replace
from pathlib import Path

import tantivy

from claimlock.literature.dates import appeared_by, last_day
from claimlock.literature.identifiers import entry_identifiers
from claimlock.literature.index.store import rough_text, title_key
from claimlock.literature.model import Entry
from claimlock.literature.names import decode_latex
from claimlock.literature.pdf_text import PDF
from claimlock.literature.records import Record

_VENUES = ("journal", "journaltitle", "booktitle", "eventtitle", "school", "institution")
_PROSE = ("title", "author", "editor", "abstract")  # no identifier is here, and looking is slow
_UNDATED = 10**9  # later than any cutoff


def document_of(entry: Entry, number: int) -> tantivy.Document:
    fields = dict(entry.fields)
    full_text = fields.pop("fulltext", "")
    short = {name: value for name, value in fields.items() if name not in _PROSE}
    title = rough_text(" ".join(filter(None, (fields.get("title"), fields.get("subtitle")))))
    day = appeared_by(entry)
    document = tantivy.Document()
    document.add_integer("number", number)
    document.add_integer("day", day.toordinal() if day else _UNDATED)
    names = {
        "key": entry.key,
        **entry_identifiers(replace(entry, fields=short)).given(),
        "title": title_key(title),
    }
    for scheme, name in names.items():
        if name:
            document.add_text("id", f"{scheme}:{name.lower()}")
    document.add_text("title", title)
    rest = " ".join(fields.get(name, "") for name in ("author", "year", "keywords", "abstract"))
    # Twice, since a word of the title says more than a word of the abstract.
    document.add_text("text", f"{title} {title} {rough_text(rest)} {full_text}")
    file = str(entry.file) if entry.kind == PDF else entry.file.name  # only a PDF is opened again
    stored = [entry.key, entry.kind, file, entry.line, fields]
    document.add_bytes("entry", json.dumps(stored).encode())
    return document


def entry_in(document: tantivy.Document) -> Entry:
    key, kind, file, line, fields = json.loads(document["entry"][0])
    return Entry(key, kind, Path(file), line, fields)


def record_of(entry: Entry, source: str = "index") -> Record:
    fields, given = entry.fields, entry_identifiers(entry)
    arxiv = given.arxiv
    venue = entry.text(*_VENUES)
    is_preprint = arxiv and (not venue or re.match(r"(?i)corr\b|arxiv", venue))
    subtitle = entry.text("subtitle")
    day = appeared_by(entry)
    dated = fields.get("appeared") or fields.get("date", "")
    if not last_day(dated):
        dated = f"{day:%Y-%m}" if day and day.month != 12 else str(entry.year or "")
    url = re.sub(r"\\(?=[_%&#~])", "", fields.get("url", ""))
    if entry.kind == PDF:
        url = entry.file.as_uri()
    return Record(
        source,
        entry.key,
        f"{entry.title}: {subtitle}" if subtitle else entry.title,
        entry.authors,
        entry.year,
        dated,
        venue or ("arXiv" if is_preprint else entry.venue),
        "preprint" if is_preprint and entry.kind != PDF else entry.kind,
        given.doi,
        arxiv,
        given.pmid,
        url,
        # Most need no more than this, which spares them the slow LaTeX parser.
        abstract=decode_latex(re.sub(r"\\([%&_#])", r"\1", fields.get("abstract", ""))),
        volume=entry.text("volume"),
        number=entry.text("number"),
        pages=fields.get("pages", "").replace("--", "-").replace("–", "-"),
        publisher=entry.text("publisher"),
        other_venues=(entry.text("note"),) if arxiv and fields.get("note") else (),
        more_authors=fields.get("author", "").lower().endswith(" and others"),
    )

"""Reads the Retraction Watch database, which Crossref publishes as one CSV file."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_source
from claimlock.literature.compare.judge import RETRACTION_WATCH
from claimlock.literature.identifiers import Identifiers, find_doi
from claimlock.literature.records import Record, Update
from claimlock.literature.services.replies import person, plain

_DOI = "originalpaperdoi"
_NEEDED = {_DOI: "OriginalPaperDOI", "retractionnature": "RetractionNature", "title": "Title"}
_HEADER = re.compile(r"original[ _-]*paper[ _-]*doi", re.IGNORECASE)
_NATURES = ("retraction", "correction", "expression of concern", "reinstatement")
_AGAIN = "download the file again from Crossref"

Row = Mapping[str, str]


@dataclass
class Retractions:
    """The rows that name each work. There is one for each notice."""

    rows: dict[str, list[Row]] = field(default_factory=dict)

    def about(self, title: str, ids: Identifiers) -> list[Record]:
        """One record for each listed work that has this title or one of these identifiers."""
        works: dict[str, list[Row]] = {}
        for name in _names(title, ids.doi, ids.pmid):
            for row in self.rows.get(name, ()):
                works.setdefault(find_doi(row[_DOI]) or row["title"], []).append(row)
        return [
            replace(_record(rows[0]), id=name, updates=tuple(dict.fromkeys(map(_update, rows))))
            for name, rows in works.items()
        ]


def read_retractions(path: Path) -> Retractions:
    found = Retractions()
    for row in _rows(path):
        for name in _names(row["title"], find_doi(row[_DOI]), _pmid(row)):
            found.rows.setdefault(name, []).append(row)
    if not found.rows:
        raise InputError("the file lists no retraction", file=path, help=_AGAIN)
    return found


def _rows(path: Path) -> Iterator[Row]:
    text = read_source(path, limits.DOCUMENT_BYTES).text
    lines = io.StringIO(text, newline="")
    start, head = next(((n, s) for n, s in enumerate(lines, 1) if _HEADER.search(s)), (1, ""))
    separator = max(",;\t|", key=head.count)
    names = [re.sub(r"[^a-z]", "", name.lower()) for name in head.split(separator)]
    if missing := [shown for name, shown in _NEEDED.items() if name not in names]:
        raise InputError(
            f"this is not Retraction Watch's CSV file: it has no column {missing[0]}",
            file=path,
            line=start,
            help=_AGAIN,
        )
    width = max(at for at, name in enumerate(names, 1) if name)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            row = dict(zip(names, map(str.strip, cells), strict=False))
            if sum(map(bool, row.values())) < 3 or _HEADER.fullmatch(row.get(_DOI, "")):
                continue  # an empty row, a remark, or the header again
            if not row.keys() >= _NEEDED.keys() or any(map(str.strip, cells[width:])):
                raise csv.Error(f"it has {len(cells)} cells, and the header has {width}")
            yield row
    except csv.Error as error:
        line = start + reader.line_num
        raise InputError(
            f"cannot read this row: {error}", file=path, line=line, help=_AGAIN
        ) from error


def _names(title: str, doi: str, pmid: str) -> list[str]:
    letters = re.sub(r"[^a-z0-9]", "", title.lower())
    return [
        f"{kind}:{name}"
        for kind, name in (("doi", doi), ("pmid", pmid), ("title", letters))
        if name
    ]


def _pmid(row: Row) -> str:
    """It is 0 where there is none, and a spreadsheet may have added decimals or separators."""
    return re.sub(r"[.,]0{1,2}$|\D", "", row.get("originalpaperpubmedid", "")).lstrip("0")


def _year(date: str) -> str:
    """The year alone: a spreadsheet may have put the day before the month."""
    return next(iter(re.findall(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)", date)), "")


def _update(row: Row) -> Update:
    nature = " ".join(row["retractionnature"].lower().split())
    kind = nature if nature in _NATURES else f"{nature or 'unstated kind'} in Retraction Watch"
    return Update(
        kind, find_doi(row.get("retractiondoi", "")), _year(row.get("retractiondate", ""))
    )


def _record(row: Row) -> Record:
    year = _year(row.get("originalpaperdate", ""))
    return Record(
        RETRACTION_WATCH,
        title=plain(row["title"]),
        authors=tuple(person(name) for name in row.get("author", "").split(";") if name.strip()),
        year=int(year) if year else None,
        venue=plain(row.get("journal")),
        doi=find_doi(row[_DOI]),
        pmid=_pmid(row),
    )

"""Finds a work's full text: in the user's `sources/` folder, or else in open access."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import combinations
from pathlib import Path

from rapidfuzz import fuzz

from claimlock.core.cache import user_cache
from claimlock.core.errors import InputError
from claimlock.core.files import shown, write_atomic
from claimlock.literature.identifiers import registered_doi
from claimlock.literature.index.store import title_key
from claimlock.literature.pdf_text import PdfText, parse_pdf, read_pdf
from claimlock.literature.records import Found, Record, Unreachable
from claimlock.literature.search.download import download
from claimlock.literature.search.passages import SourceText
from claimlock.literature.services import unpaywall
from claimlock.literature.services.web import Web

FOLDER = "sources"
_SAME_TITLE = 90
_HEAD_LINES = 10
_DISTINCTIVE = 30  # letters


@dataclass(frozen=True)
class Shelf:
    """The PDFs in one folder. A file is a work's if it has its key for a name, or its title."""

    folder: Path

    @cached_property
    def files(self) -> list[Path]:
        root = self.folder.parent.resolve()
        found = (path for path in self.folder.rglob("*") if path.suffix.lower() == ".pdf")
        return sorted(p for p in found if p.is_file() and p.resolve().is_relative_to(root))

    def file_of(self, record: Record) -> Path | None:
        named = (path for path in self.files if title_key(path.stem) == title_key(record.id))
        return next(named, None) or self._by_title.get(title_key(record.title))

    @cached_property
    def _by_title(self) -> dict[str, Path]:
        titled = {}
        for path in self.files:
            with suppress(InputError):  # it is reported if a key names it
                pdf = read_pdf(path, first_page=True)
                titled[title_key(pdf.title)] = path
                # Whole lines only: one work's title may be the start of another's.
                lines = [title_key(line) for line in pdf.pages[0].splitlines()[:_HEAD_LINES]]
                for start, end in combinations(range(len(lines) + 1), 2):
                    if len(joined := "".join(lines[start:end])) >= _DISTINCTIVE:
                        titled.setdefault(joined, path)
        titled.pop("", None)
        return titled


def read_work(
    record: Record, file: Path | None, web: Web | None = None, cutoff: date | None = None
) -> SourceText:
    """As much of the work as can be had. Without `web`, nothing is fetched."""
    notes: list[str] = []
    for origin, found in _copies(record, file, web, cutoff):
        if isinstance(found, str):
            notes.append(f"{origin}: {found}")
        elif not _is_of(found, record):
            notes.append(f"{origin}: its first pages do not have this work's title")
        else:
            return SourceText(record.title, record.abstract, found.pages, origin, tuple(notes))
    return SourceText(record.title, record.abstract, notes=tuple(notes))


def _copies(
    record: Record, file: Path | None, web: Web | None, cutoff: date | None
) -> Iterator[tuple[str, PdfText | str]]:
    if file:
        try:
            yield shown(file), read_pdf(file)
        except InputError as error:
            yield shown(file), error.message
    if web is None:
        return
    if re.fullmatch(r"[\w.-]+(?:/\d+)?", record.arxiv):
        # A later version may have been revised after the cutoff.
        site = web.service("arxiv").url.removesuffix("/api")
        yield _fetch(web, "arxiv", f"{site}/pdf/{record.arxiv}{'v1' if cutoff else ''}")
    if doi := registered_doi(record.doi):
        match unpaywall.by_doi(web, doi):
            case Found(copy) if copy.pdf_url:
                yield _fetch(web, "unpaywall", copy.pdf_url)
            case Unreachable(why):
                yield "Unpaywall", why
            case _:
                yield "Unpaywall", "it knows of no open PDF"


def _fetch(web: Web, service: str, url: str) -> tuple[str, PdfText | str]:
    kept = user_cache() / "fulltext" / f"{hashlib.sha256(url.encode()).hexdigest()}.pdf"
    try:
        if kept.exists():
            return url, read_pdf(kept)
        data = download(web, service, url)
        if isinstance(data, Unreachable):
            return url, data.why
        pdf = parse_pdf(data, kept)
    except InputError as error:
        return url, error.message
    with suppress(InputError):  # a cache that cannot be written only costs time
        write_atomic(kept, data)
    return url, pdf


def _is_of(pdf: PdfText, record: Record) -> bool:
    """The wrong paper's text would make true citations look false. A cover page may come first."""
    title, opening = title_key(record.title), title_key(" ".join(pdf.pages[:2]))
    return not title or fuzz.partial_ratio(title, opening) >= _SAME_TITLE

"""The running text of a source's PDF, and what its first page says of it."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes
from claimlock.literature.model import Entry, Problem

PDF = "pdf"  # the kind of an entry that was guessed from a file, and is no record of the work
_TITLE_WITHIN = 1500  # characters from the start of the first page
_ABSTRACT_LENGTH = 1800


@dataclass(frozen=True, slots=True)
class PdfText:
    title: str
    date: str  # when the file was made
    pages: tuple[str, ...]


def read_pdf(path: Path, *, first_page: bool = False) -> PdfText:
    return parse_pdf(read_bytes(path, limits.PACKED_MANUSCRIPT_BYTES), path, first_page=first_page)


def parse_pdf(data: bytes, path: Path, *, first_page: bool = False) -> PdfText:
    import pypdfium2  # type: ignore[import-untyped]

    try:
        with pypdfium2.PdfDocument(data) as document:
            wanted = islice(document, 1 if first_page else None)
            pages = tuple(_tidy(page.get_textpage().get_text_range()) for page in wanted)
            title = _tidy(_largest_print(document[0].get_textpage())) if pages else ""
            made = re.search(r"(\d{4})(\d\d)(\d\d)", document.get_metadata_value("CreationDate"))
    except pypdfium2.PdfiumError as error:
        raise InputError(
            "the PDF is damaged or has a password", file=path, help="download it again"
        ) from error
    if not any(page.strip() for page in pages):
        raise InputError("the PDF holds no text", file=path, help="if it is a scan, run OCR on it")
    return PdfText(" ".join(title.split()), "-".join(made.groups()) if made else "", pages)


def pdf_entry(path: Path) -> Entry | Problem:
    try:
        pdf = read_pdf(path)
    except InputError as error:
        return Problem(error.message, ((path, 1),), error.help)
    first = pdf.pages[0]
    heading = re.search(r"(?i)\babstract\b[\s.:—–-]*", first)
    opening = first[heading.end() if heading else 0 :][:_ABSTRACT_LENGTH]
    arxiv = re.search(r"arXiv:(\d{4}\.\d{4,5})v\d+ +\[", first)
    doi = re.search(r"\b10\.\d{4,9}/\S*[^\s.,;)]", first)
    fields = {
        "title": pdf.title or path.stem,
        "date": pdf.date,
        "doi": doi[0] if doi else "",
        "eprint": arxiv[1] if arxiv else "",
        "archiveprefix": "arXiv" if arxiv else "",
        "abstract": " ".join(re.split(r"(?i)\n[\dI. ]*introduction\b", opening)[0].split()),
        "fulltext": " ".join(pdf.pages),
    }
    fields = {name: value for name, value in fields.items() if value}
    for name in fields.keys() & {"title", "abstract"}:
        fields[name] = re.sub(r"[\\${}]", "", fields[name])
    return Entry(path.stem, PDF, path, 1, fields)


def _tidy(text: str) -> str:
    text = re.sub("[\x02\ufffe\u00ad](?:\r?\n)?", "", text)  # a hyphen at the end of a line
    text = re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return re.sub(r"\r\n?", "\n", text)


def _largest_print(page: Any) -> str:
    """The first run of several words in the largest upright print."""
    from pypdfium2 import raw

    runs: list[tuple[int, list[str]]] = []
    matrix = raw.FS_MATRIX()
    for index in range(min(page.count_chars(), _TITLE_WITHIN)):
        character = page.get_text_range(index, 1)
        if character.isalnum():
            raw.FPDFText_GetMatrix(page.raw, index, matrix)  # `d` is 0 for a stamp in the margin
            size = round(abs(raw.FPDFText_GetFontSize(page.raw, index) * matrix.d))
            # Within a word, a change of size is only small capitals.
            in_word = bool(runs) and not runs[-1][1][-1].isspace()
            if not runs or (size != runs[-1][0] and not in_word):
                runs.append((size, []))
        if runs:
            runs[-1][1].append(character or " ")
    texts = [(size, "".join(letters)) for size, letters in runs]
    several = [(size, text) for size, text in texts if 1 < len(text.split()) <= 40]
    return max(several, key=lambda run: run[0], default=(0, ""))[1]

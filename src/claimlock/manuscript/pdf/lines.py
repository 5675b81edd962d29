"""The printed lines of a PDF, with the geometry that shows what each one is."""

import ctypes
import math
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from claimlock.core.errors import InputError

_BOLD = re.compile(rb"bold|black|heavy|medi\b|demi|bx|\.B\b|TB\b", re.IGNORECASE)
_HYPHENS = ("\x02", "\ufffe", "\u00ad")
_PAGE_NUMBER = re.compile(r"(?i)(?:page )?[-– ]*\d{1,5}[-– ]*(?:(?:of|/) ?\d+)?")


@dataclass(slots=True)
class Word:
    """Characters in one style with no space between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    spaced: bool  # from the word before
    start: int = 0  # in the extracted text


@dataclass(slots=True, eq=False)
class Line:
    page: int
    words: list[Word] = field(default_factory=list)
    size: float = 0
    baseline: float = 0

    @property
    def text(self) -> str:
        return "".join(" " * word.spaced + word.text for word in self.words).strip()

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    def cells(self) -> list[list[Word]]:
        """The words, split at each gap wider than any space."""
        cells = [[self.words[0]]]
        for before, word in pairwise(self.words):
            if word.left - before.right > 0.85 * self.size:
                cells.append([])
            cells[-1].append(word)
        return cells


def read_lines(data: bytes, path: Path) -> list[list[Line]]:
    """Each page's lines, in the order in which they were set."""
    try:
        with pypdfium2.PdfDocument(data) as document:
            return [_lines(_words(page.get_textpage()), n) for n, page in enumerate(document)]
    except pypdfium2.PdfiumError as error:
        raise InputError(
            "the PDF is damaged or has a password", file=path, help="export it again, with none"
        ) from error


def _words(page: pypdfium2.PdfTextPage) -> list[Word]:
    box, matrix, name = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    x, y, ink, bottom = (ctypes.c_double() for _ in range(4))
    handle, spaced = page.raw, False
    words: list[Word] = []
    for index in range(page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = chr(code) if 0 < code < 0xD800 or 0xE003 < code < 0x110000 else "\ufffd"
        if 0xD800 <= code < 0xDC00:  # the first half of a mathematical letter
            low = raw.FPDFText_GetUnicode(handle, index + 1) & 0x3FF
            character = chr(0x10000 + ((code & 0x3FF) << 10) + low)
        elif 0xDC00 <= code < 0xE000:
            continue
        if character.isspace():
            spaced |= character not in "\r\n"
            continue
        if character in _HYPHENS:
            character = "\u00ad"
        elif code > 0xD7FF:
            character = unicodedata.normalize("NFKC", character)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        shrink = 1.0
        if character.isdigit():
            # A font's own raised digits stand on the baseline, and only their ink is higher.
            raw.FPDFText_GetCharBox(handle, index, ink, ink, bottom, ink)
            if bottom.value - y.value > 0.2 * (box.top - box.bottom) > 0:
                y.value, shrink = bottom.value, 0.7
        last = words[-1] if words else None
        gap = (box.left - last.right) / last.size if last else math.inf
        if last and not spaced and abs(y.value - last.baseline) < 0.5 and -2 < gap < 0.25:
            last.text += character
            last.right = max(last.right, box.right)
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        if abs(matrix.b) > abs(matrix.a) / 4:
            continue  # turned: a watermark, a margin stamp or the title of an axis
        size = max(abs(raw.FPDFText_GetFontSize(handle, index) * matrix.d) * shrink, 1)
        name.value = b""
        raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
        bold = _BOLD.search(name.value.rpartition(b"+")[2]) is not None
        spaced = gap > 0.25 or gap < -2 or (spaced and gap > 0.1)
        words.append(Word(character, box.left, box.right, y.value, size, bold, spaced))
        spaced = False
    return words


def _lines(words: list[Word], page: int) -> list[Line]:
    lines: list[Line] = []
    for word in words:
        line = lines[-1] if lines else None
        if (
            line is None
            or abs(word.baseline - line.baseline) > 0.62 * max(line.size, word.size)
            or word.right < line.right - 2 * line.size
        ):
            line = Line(page)
            lines.append(line)
        line.words.append(word)
        if word.size > line.size * 1.1:
            line.size, line.baseline = word.size, word.baseline
    return lines


def without_furniture(pages: list[list[Line]]) -> list[Line]:
    """The lines less running heads and feet, page numbers and line numbers."""
    seen: dict[tuple[str, int], list[Line]] = defaultdict(list)
    dropped: set[Line] = set()
    for lines in pages:
        _drop_line_numbers(lines)
        ordered = sorted((line for line in lines if line.words), key=lambda line: line.baseline)
        for line in dict.fromkeys(ordered[:3] + ordered[-3:]):
            if len(line.cells()) < 4:
                seen[re.sub(r"(?<![\d.])\d+(?!\.?\d)", "", line.text), round(line.baseline)].append(
                    line
                )
        dropped.update(x for x in ordered[:1] + ordered[-1:] if _PAGE_NUMBER.fullmatch(x.text))
        # A head that names the section changes, but keeps in step with the page number.
        for line in ordered[:1] + ordered[-1:]:
            for word in (line.words[0], line.words[-1]):
                if re.fullmatch("[0-9]{1,5}", word.text):
                    seen[f"page {int(word.text) - line.page}", round(line.baseline)].append(line)
    for repeats in seen.values():
        if len({line.page for line in repeats}) >= max(2, len(pages) // 3):
            dropped.update(repeats)
    return [line for lines in pages for line in lines if line.words and line not in dropped]


def _drop_line_numbers(lines: list[Line]) -> None:
    """They count upwards in a column of their own, beyond the edge of all other text."""
    for end in (0, -1):
        numbered = [x for x in lines if x.words and re.fullmatch("[0-9]{1,5}", x.words[end].text)]
        edges = Counter(round(line.words[end].right / 12) for line in numbered)
        for edge, _ in edges.most_common(2):
            column = [x for x in numbered if x.words and abs(x.words[end].right / 12 - edge) <= 1]
            numbers = [x.words[end] for x in column if re.fullmatch("[0-9]+", x.words[end].text)]
            steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(numbers))
            if len(numbers) < len(column) or max(steps[1], steps[5]) < max(3, len(numbers) * 0.6):
                continue
            own = {id(word) for word in numbers}
            middle = (numbers[0].left + numbers[0].right) / 2
            crossing = sum(
                word.left < middle < word.right and id(word) not in own
                for line in lines
                for word in line.words
            )
            if crossing < 2:
                for line in column:
                    line.words.pop(end)

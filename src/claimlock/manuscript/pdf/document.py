"""Reads a PDF. A line of its source is a printed line, counted through the whole file."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.findings import NotChecked
from claimlock.core.spans import Source, Span
from claimlock.manuscript.builder import Builder
from claimlock.manuscript.citations import citation_style, mark_citations, raise_script
from claimlock.manuscript.flow import CAPTION, REFERENCE_LIST, Flow
from claimlock.manuscript.folder import Folder
from claimlock.manuscript.model import Paper
from claimlock.manuscript.pdf.lines import Line, Word, read_lines, without_furniture
from claimlock.manuscript.pdf.tables import read_table, table_end
from claimlock.manuscript.run import Run

_SECTION_NUMBER = re.compile(r"(?:[A-Z]|\d{1,2})((?:\.\d{1,2})*)\.? (?=[A-Z])")
_ENDED = re.compile(r"""[.:!?]["”)\]]*[\d,–]*$""")


def read(data: bytes, path: Path, folder: Folder) -> Paper:
    pages = read_lines(data, path)
    lines = without_furniture(pages)
    if not lines:
        raise InputError(
            "the PDF holds no text", file=path, help="if it is a scan, check its source instead"
        )
    builder = Builder(_extract(lines, path), folder)
    _Pages(lines, builder).read()
    if blank := [str(number + 1) for number, page in enumerate(pages) if not page]:
        reason = f"no upright text could be read on page {', '.join(blank)}"
        builder.paper.not_checked.append(NotChecked(path, reason, "check the source instead"))
    return builder.paper


def _extract(lines: Sequence[Line], path: Path) -> Source:
    at = 0
    for line in lines:
        line.words[0].spaced = False
        for word in line.words:
            word.start = at + word.spaced
            at = word.start + len(word.text)
        at += 1
    return Source(path, "\n".join(line.text for line in lines), None)


class _Pages:
    def __init__(self, lines: list[Line], builder: Builder) -> None:
        self.lines, self.builder, self.flow = lines, builder, Flow(builder)
        self.source = builder.paper.sources[0]
        self.style = citation_style(self.source.text.replace("\n", " "))
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[round(line.size, 1)] += len(line.text)
        self.size = sizes.most_common(1)[0][0]
        steps = Counter(
            round(a.baseline - b.baseline)
            for a, b in pairwise(lines)
            if self._is_body(b) and a.baseline > b.baseline and len(a.words) > 5
        )
        self.pitch = steps.most_common(1)[0][0] if steps else 1.4 * self.size
        self.largest = max(line.size for line in lines if line.page == lines[0].page)
        # A sentence goes on after the floats and notes that break into it.
        self.unfinished: list[Line] = []

    def read(self) -> None:
        at = 0
        while at < len(self.lines):
            end = table_end(self.lines, at)
            if end > at:
                self._table(at, end)
            else:
                end = self._block_end(at)
                self._block(self.lines[at:end])
            at = end
        self._finish()
        self.flow.settle()

    def _is_body(self, line: Line) -> bool:
        return abs(line.size - self.size) < 0.06 * self.size

    def _is_heading(self, line: Line) -> bool:
        text = line.text
        if REFERENCE_LIST.fullmatch(text) or text.lower() == "abstract":
            return True
        bold = all(word.bold for word in line.words) and line.size > 0.9 * self.size
        if self.flow.in_references and not re.fullmatch(r"(?:[A-Z]\.? )?[A-Z][^,.]*", text):
            bold = False  # some styles set authors in bold
        stands_out = line.size > 1.12 * self.size or (bold and not text.endswith("."))
        return stands_out and bool(re.search(r"[^\W\d]{3}", text)) and not CAPTION.match(text)

    def _block_end(self, start: int) -> int:
        heading = self._is_heading(self.lines[start])
        caption = CAPTION.match(self.lines[start].text)
        for index in range(start + 1, len(self.lines)):
            above, line = self.lines[index - 1], self.lines[index]
            step = above.baseline - line.baseline
            indented = line.left - above.left > 0.7 * line.size
            short = above.right < line.right - 3 * line.size
            if (
                not 0 < step < 1.25 * self.pitch * max(line.size / self.size, 1)
                or abs(line.size - above.size) > 0.08 * line.size
                or (self._is_heading(line) != heading and not caption)
                or (heading and _SECTION_NUMBER.match(line.text))
                or (_ENDED.search(above.text) and (indented or short or CAPTION.match(line.text)))
                or line.text.startswith("•")
                or table_end(self.lines, index) > index
            ):
                return index
        return len(self.lines)

    def _block(self, lines: list[Line]) -> None:
        first = lines[0]
        if self._is_heading(first) and len(lines) < 5:
            self._finish()
            run = self._run(lines)
            number = _SECTION_NUMBER.match(run.plain)
            if first.size == self.largest and not self.builder.paper.passages and not number:
                self.builder.title(run)
            else:
                self.flow.heading(number[1].count(".") + 1 if number else 4, run)
        elif CAPTION.match(first.text):
            self.flow.paragraph(self._run(lines))
        elif self.flow.in_references:
            return
        elif not any(re.search(r"[^\W\d]{3}|\d.*[.:]$", line.text) for line in lines):
            # With no word around them, these are a formula or the ticks of an axis.
            self.builder.emit(self._run(lines), "equation")
        elif not self._is_body(first):
            self.flow.paragraph(self._run(lines))
        else:
            if first.text[0].isupper() and self.unfinished and len(self.unfinished[-1].words) < 6:
                self._finish()
            self.unfinished += lines
            if _ENDED.search(lines[-1].text):
                self._finish()

    def _finish(self) -> None:
        if self.unfinished:
            self.flow.paragraph(self._run(self.unfinished))
        self.unfinished = []

    def _table(self, start: int, end: int) -> None:
        lines = self.lines[start:end]
        words = [word for line in lines for word in line.words]
        if not any(re.search(r"[^\W\d]{2}", word.text) for word in words):
            if not self.flow.in_references:
                self.builder.emit(self._run(lines), "equation")
            return
        span = Span(self.source, words[0].start, words[-1].start + len(words[-1].text))
        self.flow.table(read_table(lines, self._cell, span))

    def _cell(self, words: list[Word]) -> Run:
        run = Run()
        if words:
            self._write(words, max(words, key=lambda word: word.size), run)
        return run

    def _run(self, lines: Sequence[Line]) -> Run:
        run = Run()
        for line in lines:
            self._write(line.words, line, run)
            last = line.words[-1]
            end = last.start + len(last.text)
            if re.search(r"\d\u00ad$", last.text):
                run.put("-", self.source, end - 1, end)
            elif not re.search(r"\S[\u00ad–-]$", last.text):
                run.put(" ", self.source, end, end)
        return mark_citations(run, self.style)

    def _write(self, words: list[Word], base: Line | Word, run: Run) -> None:
        def height(word: Word) -> int:
            shift = (word.baseline - base.baseline) / base.size
            return (shift > 0.15) - (shift < -0.08) if word.size < 0.92 * base.size else 0

        for level, grouped in groupby(words, key=height):
            group, target = list(grouped), Run() if level else run
            for word in group:
                if word.spaced:
                    (run if word is group[0] else target).add(" ", self.source, word.start - 1)
                before = target.length
                target.add(word.text, self.source, word.start)
                if word.bold:
                    target.bold.append((before, target.length))
            span = Span(self.source, group[0].start, group[0].start)
            if level > 0:
                raise_script(run, target, span)
            elif level < 0:
                run.subscript(target, span)

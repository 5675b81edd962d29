"""The text of Word's paragraphs: runs, fields, tracked changes, notes and equations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from claimlock.core.spans import Source, Span
from claimlock.manuscript.citations import citation_style, mark_citations, raise_script
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import CITATION, OPAQUE, REFERENCE

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "txbxContent", "sdtPr")
_SYMBOL_FONT = dict(
    zip("abcdhlmpstDS-±£³´»°<>=+", "αβχδηλμπστΔΣ−±≤≥×≈°<>=+", strict=True),
)
_CITING = re.compile(r"CSL_CITATION|ZOTERO_ITEM|EN\.CITE|^\s*CITATION |PAPERS2_CIT|RW\.CITE|Citavi")
_LISTING = re.compile(r"_BIBL|REFLIST|^\s*(?:BIBLIOGRAPHY|TOC)\b|Mendeley Bibliography|RW\.BIB")


def value(element: Element | None, path: str) -> str | None:
    """The `w:val` of a descendant: "" if it has none, and None if there is no such element."""
    found = None if element is None else element.find("/".join(W + p for p in path.split("/")))
    return None if found is None else found.get(f"{W}val", "")


def is_on(element: Element | None, path: str) -> bool:
    return value(element, path) not in (None, "0", "false", "off")


def local(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def extract(path: Path, parts: Iterable[Element]) -> tuple[Source, dict[Element, int]]:
    """A line for each paragraph, and where each paragraph and text element starts.

    Equations come at the end of their line, so that a column counts the `w:t` text alone.
    """
    lines, starts, at = [], {}, 0
    for paragraph in (p for part in parts for p in part.iter(f"{W}p")):
        starts[paragraph] = at
        line = []
        for text in paragraph.iter(f"{W}t"):
            starts[text] = at
            line.append(text.text or "")
            at += len(line[-1])
        for text in paragraph.iter(f"{_M}t"):
            starts[text] = at
            line.append(text.text or "")
            at += len(line[-1])
        lines.append(re.sub("[\r\n]", " ", "".join(line)))
        at += 1
    return Source(path, "\n".join(lines), None), starts


class _Bit(NamedTuple):
    plain: str
    start: int
    end: int
    script: str = ""
    bold: bool = False
    note: str = ""


@dataclass(slots=True)
class _Field:
    code: str = ""
    showing: bool = False


class Paragraphs:
    def __init__(
        self, source: Source, starts: dict[Element, int], notes: dict[str, Element]
    ) -> None:
        self.source, self.starts, self.notes = source, starts, notes
        self._fields: list[_Field] = []  # a field may run over many paragraphs
        self._at = 0
        self._style = citation_style(source.text)

    def run(self, paragraphs: Iterable[Element]) -> Run:
        run = Run()
        for paragraph in paragraphs:
            self._at = self.starts[paragraph]
            self._write(list(self._bits(paragraph)), run)
            run.put(" ", self.source, self._at, self._at)
        return run

    def prose(self, paragraph: Element) -> Run:
        return mark_citations(self.run([paragraph]), self._style)

    def _write(self, bits: list[_Bit], run: Run) -> None:
        for script, grouped in groupby(bits, key=lambda bit: bit.script):
            group, target = list(grouped), Run() if script else run
            for bit in group:
                before = target.length
                if bit.note:
                    note = self.notes.pop(bit.note, None)
                    body = self.run(note.iter(f"{W}p")) if note is not None else Run()
                    target.note(body, Span(self.source, bit.start, bit.end))
                elif bit.plain == self.source.text[bit.start : bit.end]:
                    target.add(bit.plain, self.source, bit.start)
                elif not (bit.plain in (CITATION, REFERENCE) and target.last == bit.plain):
                    target.put(bit.plain, self.source, bit.start, bit.end)
                if bit.bold:
                    target.bold.append((before, target.length))
            span = Span(self.source, group[0].start, group[0].start)
            if script == "superscript":
                raise_script(run, target, span)
            elif script == "power":
                run.superscript(target, span)
            elif script:
                run.subscript(target, span)
            if script and target.length and target.last == " ":
                run.put(" ", self.source, group[-1].end, group[-1].end)

    def _bits(self, parent: Element, script: str = "") -> Iterator[_Bit]:
        for element in parent:
            name = local(element)
            if name in _UNSEEN:
                continue
            if element.tag == f"{W}r":
                yield from self._run_bits(element)
            elif element.tag == f"{_M}t":
                yield self._text(element)._replace(script=script)
            elif name in ("fldSimple", "sdt"):
                tag = value(element, "sdtPr/tag") or ""
                cites = value(element, "sdtPr/citation") is not None or "CITATION" in tag.upper()
                self._fields.append(
                    _Field("CITATION " if cites else element.get(f"{W}instr", ""), True)
                )
                yield from self._bits(element)
                del self._fields[-1:]
            else:
                opening, closing = {"d": "()", "den": ("/", "")}.get(name, ("", ""))
                yield _Bit(opening, self._at, self._at, script)
                yield from self._bits(element, {"sup": "power", "sub": "sub"}.get(name, script))
                yield _Bit(closing, self._at, self._at, script)

    def _text(self, element: Element) -> _Bit:
        start = self.starts[element]
        self._at = start + len(element.text or "")
        return _Bit(self.source.text[start : self._at], start, self._at)

    def _run_bits(self, run: Element) -> Iterator[_Bit]:
        style = run.find(f"{W}rPr")
        hidden = any(is_on(style, name) for name in ("vanish", "strike", "dstrike"))
        script = (value(style, "vertAlign") or "").replace("baseline", "")
        bold = is_on(style, "b") or value(style, "rStyle") == "Strong"
        for element in run:
            name = local(element)
            if name in ("fldChar", "instrText"):
                self._field(element)
                continue
            bit = self._text(element) if element.tag == f"{W}t" else self._sign(element)
            codes = [field.code for field in self._fields]
            if hidden or not (bit.plain or bit.note) or any(map(_LISTING.search, codes)):
                continue
            if any(map(_CITING.search, codes)):
                yield bit._replace(plain=CITATION)
            elif codes and "REF " in codes[-1] and re.fullmatch(r"[\d.\[\]()]+", bit.plain):
                yield bit._replace(plain=REFERENCE)
            elif all(field.showing for field in self._fields):
                yield bit._replace(script="" if bit.note else script, bold=bold)

    def _sign(self, element: Element) -> _Bit:
        name = local(element)
        if name in ("footnoteReference", "endnoteReference"):
            return _Bit("", self._at, self._at, note=name[:-9] + element.get(f"{W}id", ""))
        if name == "sym" and re.fullmatch("[0-9A-Fa-f]{4}", code := element.get(f"{W}char", "")):
            return _Bit(_SYMBOL_FONT.get(chr(int(code[2:], 16)), OPAQUE), self._at, self._at)
        signs = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "object": OPAQUE}
        return _Bit(signs.get(name, ""), self._at, self._at)

    def _field(self, element: Element) -> None:
        kind = element.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append(_Field())
        elif self._fields and kind == "end":
            self._fields.pop()
        elif self._fields and kind == "separate":
            self._fields[-1].showing = True
        elif self._fields:
            self._fields[-1].code = (self._fields[-1].code + (element.text or ""))[:200]

"""Reads a .docx. A line is a `w:p` element, those in table cells included."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.spans import Span
from claimlock.manuscript.builder import Builder
from claimlock.manuscript.flow import CAPTION, Flow
from claimlock.manuscript.folder import Folder, open_archive, unpack
from claimlock.manuscript.grid import Grid, Slot, lay_out
from claimlock.manuscript.model import Paper
from claimlock.manuscript.run import Run
from claimlock.manuscript.word.paragraphs import Paragraphs, W, extract, is_on, local, value

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"


def read(data: bytes, path: Path, folder: Folder) -> Paper:
    archive = open_archive(data, path)
    if "word/document.xml" not in archive.namelist():
        raise InputError("this is not a Word document", file=path, help="save it as .docx")
    body, styles, *note_parts = (
        _part(archive, name, path) for name in ("document", "styles", "footnotes", "endnotes")
    )
    source, starts = extract(path, [body, *note_parts])
    notes = {local(note) + note.get(f"{W}id", ""): note for part in note_parts for note in part}
    paragraphs = Paragraphs(source, starts, notes)
    flow = Flow(Builder(source, folder))
    by_id = {style.get(f"{W}styleId"): style for style in styles}
    for block in _blocks(body):
        if local(block) == "tbl":
            flow.table(_table(block, paragraphs))
        else:
            _paragraph(block, by_id.get(value(block, "pPr/pStyle") or ""), paragraphs, flow)
    flow.settle()
    return flow.builder.paper


def _part(archive: zipfile.ZipFile, name: str, path: Path) -> Element:
    member = f"word/{name}.xml"
    if member not in archive.namelist():
        return Element(name)
    data = unpack(archive, member, path, limits.DOCUMENT_BYTES)
    try:
        root: Element = fromstring(data.replace(_STRICT, W[1:-1].encode()))
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise InputError(
            f"the Word file is damaged, in {member}", file=path, help="open it and save it again"
        ) from error
    level = [root]
    for _ in range(limits.NESTING_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise LimitError(
            f"the Word file is nested deeper than the limit of {limits.NESTING_DEPTH}",
            file=path,
            help="take tables out of tables",
        )
    return root


def _blocks(parent: Element) -> Iterator[Element]:
    """Paragraphs and tables in order, with each text box after the paragraph that holds it."""
    for element in parent:
        gallery = value(element, "sdtPr/docPartObj/docPartGallery") or ""
        tag = value(element, "sdtPr/tag") or ""
        generated = re.search("bibliograph|contents", gallery + tag, re.IGNORECASE)
        if generated or local(element) in ("Fallback", "del", "moveFrom"):
            continue
        if element.tag in (f"{W}p", f"{W}tbl"):
            yield element
        if element.tag != f"{W}tbl":
            yield from _blocks(element)


def _paragraph(block: Element, style: Element | None, paragraphs: Paragraphs, flow: Flow) -> None:
    run = paragraphs.prose(block)
    name = (value(style, "name") or value(block, "pPr/pStyle") or "").lower()
    outline = value(block, "pPr/outlineLvl") or value(style, "pPr/outlineLvl") or ""
    heading = re.search(r"heading ?([1-9])", name)
    builder = flow.builder
    if not run.plain or re.search(r"bibliography|^toc \d|references$", name):
        return
    if "caption" in name or CAPTION.match(run.plain):
        flow.caption(run, of_table="table" in (name + run.plain[:24]).lower())
    elif name == "title":
        builder.title(run)
    elif heading or re.fullmatch("[0-8]", outline):
        flow.heading(int(heading[1]) if heading else int(outline) + 1, run)
    elif name in ("author", "date", "subtitle") or "affiliation" in name:
        builder.emit(run, "front")
    elif name == "abstract" and builder.section != ("Abstract",):
        builder.enter_abstract()
        flow.paragraph(run)
    elif name == "source code":
        builder.emit(run, "code")
    elif any(local(child) == "oMathPara" for child in block):
        builder.emit(run, "equation")
    elif _looks_like_heading(run):
        first = not (builder.paper.passages or builder.paper.title) and len(run.plain.split()) > 3
        builder.title(run) if first else flow.heading(7, run)
    else:
        flow.paragraph(run, continues=value(block, "pPr/numPr") is not None)


def _looks_like_heading(run: Run) -> bool:
    """Many authors make headings by hand: one short line, all in bold."""
    plain = run.plain
    all_bold = sum(end - start for start, end in run.bold) >= len(plain)
    return all_bold and len(plain) < 160 and not plain.endswith(".")


def _children(parent: Element, name: str) -> Iterator[Element]:
    for element in parent:
        if element.tag == W + name:
            yield element
        elif local(element) in ("sdt", "sdtContent", "customXml", "ins"):
            yield from _children(element, name)


def _count(element: Element, path: str, default: int) -> int:
    typed = value(element, path) or ""
    return int(typed) if re.fullmatch("[0-9]{1,2}", typed) else default


def _table(table: Element, paragraphs: Paragraphs) -> Grid | None:
    rows: list[list[Slot]] = []
    header_rows = 0
    for row in _children(table, "tr"):
        if value(row, "trPr/del") is not None:
            continue
        slots = [Slot() for _ in range(_count(row, "trPr/gridBefore", 0))]
        for cell in _children(row, "tc"):
            run = paragraphs.run(cell.iter(f"{W}p"))
            continues = value(cell, "tcPr/vMerge") in ("", "continue")
            slots.append(Slot(run, _count(cell, "tcPr/gridSpan", 1), continues=continues))
        header_rows += is_on(row, "trPr/tblHeader") and header_rows == len(rows)
        rows.append(slots)
    first = next(table.iter(f"{W}p"), None)
    start = 0 if first is None else paragraphs.starts[first]
    return lay_out(rows, Span(paragraphs.source, start, start), rules=[header_rows])

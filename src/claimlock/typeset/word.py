"""Writes a manuscript as a Word file, with its figures, numbered captions and references."""

import base64
import io
import json
import re
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from claimlock.literature.bibliography import Entry
from claimlock.typeset.citing import authors_of
from claimlock.typeset.document import MARKDOWN, prepare, span_kind
from claimlock.typeset.latex import svg_as_pdf
from claimlock.typeset.pandoc import Job, Node, find, node, pandoc, parse, plain_text, rewrite
from claimlock.typeset.pdf import with_includes
from claimlock.typeset.restyle import as_article
from claimlock.typeset.sources import as_bibtex, bibliography_files, cited_entries, figure_file
from claimlock.typeset.venue import Venue

_PICTURE_PIXELS = 1800  # 300 to the inch across a page
_LATEX = "latex-auto_identifiers"
_PAGE_BREAK = '<w:r><w:br w:type="page"/></w:r>'


def word_file(job: Job, venue: Venue, notice: str) -> bytes:
    """`notice` stands under the title."""
    if job.source.path.suffix.lower() == ".tex":
        job = replace(job, lenient=True)
        document = parse(job, as_article(with_includes(job, job.source.text)), _LATEX)
    else:
        document = parse(job, job.source.text, MARKDOWN)
    document = prepare(job, document)
    entries = {e.key: e for e in cited_entries(job, document, bibliography_files(job, document))}
    numbers = _numbered(document)
    document = rewrite(document, lambda item: _for_word(job, item, numbers))
    document = rewrite(document, lambda item: _cited(item, entries, venue.citations.numeric))
    _title_page(document, notice)
    with tempfile.TemporaryDirectory(prefix="claimlock-") as name:
        out, cited = Path(name, "paper.docx"), Path(name, "cited.bib")
        options = ["--from=json", "--to=docx", f"--output={out}"]
        if entries:
            cited.write_text(as_bibtex(entries.values()), encoding="utf-8")
            options += ["--citeproc", f"--bibliography={cited}"]
            options += ["-Mreference-section-title=References"]
            options += ["--csl=numeric.csl"] * venue.citations.numeric
        warnings = pandoc(job, json.dumps(document), *options)[1]
        for maths in re.findall(r"convert TeX math (.*?), rendering as TeX", warnings, re.DOTALL):
            job.notes.append(f"a formula stays as it was typed: {' '.join(maths.split())[:60]}")
        return out.read_bytes()


def _numbered(document: Node) -> dict[str, str]:
    """Writes its number into each heading, caption and equation, and gives them by label."""
    numbers, counts, levels = {}, Counter[str](), list[int]()
    for item in list(find(document["blocks"], "Header", "Figure", "Table", "Span")):
        label, classes, _ = item["c"][item["t"] == "Header"]
        if item["t"] == "Header" and "unnumbered" not in classes:
            levels = [*levels, *[0] * item["c"][0]][: item["c"][0]]
            levels[-1] += 1
            numbers[label] = ".".join(map(str, levels))
            item["c"][2].insert(0, node("Str", f"{numbers[label]} "))
        elif span_kind(item) == "equation":
            counts["equation"] += 1
            numbers[label] = f"({counts['equation']})"
            maths = next(find(item, "Math"))["c"]
            maths[1] = re.sub(r"\\(?:begin|end)\{equation\}", "", maths[1])
            maths[1] += rf"\qquad\text{{{numbers[label]}}}"
        elif item["t"] in ("Figure", "Table") and (caption := item["c"][1][1]):
            counts[item["t"]] += 1
            numbers[label] = str(counts[item["t"]])
            caption[0]["c"].insert(0, node("Str", f"{item['t']} {numbers[label]}. "))
    return numbers


def _for_word(job: Job, item: Node, numbers: dict[str, str]) -> list[Node] | None:
    match span_kind(item) or item["t"]:
        case "tbd":
            marked = [node("Str", "[TBD"), *item["c"][1], node("Str", "]")]
            return [node("Span", [["", ["mark"], []], marked])]
        case "page":
            return [node("RawInline", ["openxml", _PAGE_BREAK])]
        case "reference":
            to = dict(item["c"][0][2])
            return [node("Str", f"{to['word']}\u00a0{numbers.get(to['to'], '??')}".lstrip())]
        case "Image":
            return [_picture(job, item)]
    return None


def _cited(item: Node, entries: dict[str, Entry], numeric: bool) -> list[Node] | None:
    if item["t"] != "Cite":
        return None
    keys = [citation["citationId"] for citation in item["c"][0]]
    if not entries.keys() >= set(keys):
        return [node("Str", f"[{', '.join(keys)}]")]
    if numeric and item["c"][0][0]["citationMode"]["t"] == "AuthorInText":
        item["c"][0][0]["citationMode"] = {"t": "NormalCitation"}
        return [node("Str", f"{authors_of(entries[keys[0]])}\u00a0"), item]
    return None


def _title_page(document: Node, notice: str) -> None:
    """Pandoc prints neither affiliations nor keywords in Word."""
    meta = document["meta"]
    for author in find(meta.get("author", []), "MetaMap"):
        fields = author["c"]
        lines = list(find([fields.get("name"), fields.get("affiliation")], "MetaInlines"))
        broken = [each for line in lines for each in ({"t": "LineBreak"}, *line["c"])]
        author.update(node("MetaInlines", broken[1:]))
    if listed := ", ".join(map(plain_text, find(meta.get("keywords", []), "MetaInlines"))):
        line = [node("Strong", [node("Str", "Keywords:")]), node("Str", f" {listed}")]
        document["blocks"].insert(0, node("Para", line))
    if notice:
        meta["date"] = node("MetaString", notice)


def _picture(job: Job, image: Node) -> Node:
    """As data, since pandoc's sandbox opens no file. Word shows neither PDF nor every SVG."""
    import pypdfium2  # type: ignore[import-untyped, unused-ignore]

    name, path = image["c"][2][0], figure_file(job, image)
    if path is None:
        return node("Code", [["", [], []], name])
    kind = path.suffix.lower()[1:].replace("jpg", "jpeg")
    data = svg_as_pdf(job, path, name) if kind == "svg" else path.read_bytes()
    if kind in ("svg", "pdf"):
        try:
            with pypdfium2.PdfDocument(data) as drawing:
                scale = _PICTURE_PIXELS / max(drawing[0].get_size())
                pixels, out = drawing[0].render(scale=scale).to_pil(), io.BytesIO()
        except pypdfium2.PdfiumError as error:
            message = f"cannot print the figure `{name}`"
            raise job.error(message, name, "export the figure again") from error
        pixels.save(out, "PNG", dpi=(72 * scale, 72 * scale))
        kind, data = "png", out.getvalue()
    image["c"][0][2] = [pair for pair in image["c"][0][2] if "\\" not in pair[1]]
    image["c"][2][0] = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return image

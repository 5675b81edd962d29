"""Typesets a syntax tree with the embedded Typst, in a folder that holds only what it needs."""

import io
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

from claimlock.core.files import write_atomic
from claimlock.typeset.document import prepare, span_kind
from claimlock.typeset.pandoc import (
    Job,
    Node,
    find,
    node,
    package_folder,
    pandoc,
    plain_text,
    raw,
    raw_block,
    rewrite,
)
from claimlock.typeset.process import BuildError
from claimlock.typeset.sources import as_bibtex, bibliography_files, cited_entries, figure_file
from claimlock.typeset.tables import fit

_SMALLEST_READABLE_POINTS = 6
_STAMP_POINTS_FROM_TOP = 26
# Pandoc still writes some symbols under names that Typst has since changed.
_RENAMED = {
    r"(?<![\w\"])sect(?![^\W_])": "inter",
    r"\b(minus|times|dot|eq|dash|plus|v|parallel|backslash|perp|lt|gt|div)\.circle": r"\1.o",
    r"\b((?:bracket|shell|brace|paren)\.[lr])\.double": r"\1.stroked",
    r"\bquote\.angle": "quote.chevron",
    r'delim: "\|\|"': 'delim: "‖"',
}
_MATHS_START, _MATHS_END = "\x02", "\x03"


def typeset(job: Job, document: Node, notice: str) -> bytes:
    """`notice` heads every page."""
    document = prepare(job, document)
    entries = cited_entries(job, document, bibliography_files(job, document))
    with tempfile.TemporaryDirectory(prefix="claimlock-") as name:
        folder = Path(name)
        originals: dict[str, str] = {}
        document = rewrite(document, lambda item: _staged(job, item, folder, originals))
        keys = {entry.key for entry in entries}
        document = rewrite(document, lambda item: _for_typst(job, item, keys))
        options = ["--from=json", "--to=typst-citations", "--wrap=none", "--template=paper.typ"]
        if entries:
            heading = node("Header", [1, ["", ["unnumbered"], []], [node("Str", "References")]])
            references = node("Div", [["refs", [], []], []])
            document["blocks"] += [raw_block("typst", "#place.flush()"), heading, references]
            (folder / "cited.bib").write_text(as_bibtex(entries), encoding="utf-8")
            options += ["--citeproc", f"--bibliography={folder / 'cited.bib'}", "-Mlink-citations"]
        code, warnings = pandoc(job, json.dumps(document), *options)
        for maths in re.findall(r"convert TeX math (.*?), rendering as TeX", warnings, re.DOTALL):
            job.fault(
                f"cannot typeset the formula `{' '.join(maths.split())[:80]}`",
                maths,
                r"correct it, or define its commands with \newcommand; a dollar sign is \$",
            )
        code = re.sub(r"(?<=[\d%]) ± (?=\d)", "\u00a0±\u00a0", code)
        return compile_typst(job, _with_current_symbols(code), folder, originals, notice)


def compile_typst(
    job: Job, code: str, folder: Path, originals: dict[str, str], notice: str = ""
) -> bytes:
    """`originals` maps the figures in `folder` to their names in the manuscript."""
    import typst

    try:
        return _compiled(code, folder, notice)
    except typst.TypstError as error:
        for staged, name in originals.items():
            if staged in error.diagnostic:
                message = f"cannot print the figure `{name}`: {error.message}"
                raise job.error(message, name, "export the figure again") from error
        quoted = re.search(r"\d+ │[ ╭]*(.*)", error.diagnostic)
        phrases = re.findall(r"[^\W\d][\w ,]{8,}\w", quoted[1] if quoted else "")
        near = next((phrase for phrase in phrases if phrase in job.source.text), "")
        help = "simplify the maths or markup in that paragraph"
        raise job.error(f"cannot typeset the paper: {error.message}", near, help) from error


def typeset_own(job: Job, notice: str) -> bytes:
    """The author's own Typst, in a copy of the project, since Typst follows links."""
    import typst

    main = json.dumps(job.source.path.relative_to(job.root).as_posix(), ensure_ascii=False)
    try:
        pdf = _compiled(f"#include {main}", job.root, "")
    except typst.TypstError as error:
        file, line = job.source.path, None
        for name, number in re.findall(r"┌─ (.+?):(\d+):\d+", error.diagnostic)[::-1]:
            if (path := Path(name).resolve()).is_file() and path.is_relative_to(job.root):
                file, line = (file, line) if path.name[0] == "." else (path, int(number))
        message = f"Typst stopped: {error.message}".replace(f"{job.root}{os.sep}", "")
        help = next(iter(error.hints), "correct the line")
        raise BuildError(message, file=file, line=line, help=help) from error
    return _stamped(pdf, job.root, notice) if notice else pdf


def _stamped(pdf: bytes, folder: Path, notice: str) -> bytes:
    """Laid over the finished pages, where no rule of the author's template can remove it."""
    from pypdf import PdfReader, PdfWriter

    code = "#set page(width: auto, height: auto, margin: 2pt, fill: none)\n#set text(size: 8.5pt)\n"
    code += '#text(fill: rgb("#a32020"), sys.inputs.notice)'
    stamp = PdfReader(io.BytesIO(_compiled(code, folder, notice))).pages[0]
    writer, out = PdfWriter(clone_from=io.BytesIO(pdf)), io.BytesIO()
    for page in writer.pages:
        left = (page.mediabox.width - stamp.mediabox.width) / 2
        page.merge_translated_page(stamp, left, page.mediabox.height - _STAMP_POINTS_FROM_TOP)
    writer.write(out)
    return out.getvalue()


def _compiled(code: str, folder: Path, notice: str) -> bytes:
    import typst

    fonts = [str(package_folder("matplotlib") / "mpl-data" / "fonts" / "ttf"), str(folder)]
    inputs = {"notice": notice}
    write_atomic(main := folder / ".claimlock-main.typ", code)
    pdf = typst.compile(str(main), root=str(folder), font_paths=fonts, sys_inputs=inputs)
    assert isinstance(pdf, bytes)
    return pdf


def _with_current_symbols(code: str) -> str:
    def renamed(marked: re.Match[str]) -> str:
        maths = marked[1]
        for old, new in _RENAMED.items():
            maths = re.sub(old, new, maths)
        return maths

    return re.sub(f"{_MATHS_START}(.*?){_MATHS_END}", renamed, code, flags=re.DOTALL)


def _staged(job: Job, item: Node, folder: Path, originals: dict[str, str]) -> list[Node] | None:
    if item["t"] != "Image":
        return None
    name = item["c"][2][0]
    path = figure_file(job, item)
    if path is None:
        return [node("Code", [["", [], []], name])]
    staged = f"figure-{len(originals)}{path.suffix.lower()}"
    shutil.copyfile(path, folder / staged)
    originals[staged] = name
    width = dict(item["c"][0][2]).get("width", "")
    if share := re.fullmatch(r"(\d*\.?\d+)?\s*\\(?:line|text|column)width", width):
        width = f"{float(share[1] or 1) * 100:g}%"
    if not re.fullmatch(r"\d+(\.\d+)?(%|in|cm|mm|pt)", width):
        width = "auto"
    return [raw("typst", f'#box(image("{staged}", width: {width}));')]


def _for_typst(job: Job, item: Node, keys: set[str]) -> list[Node] | None:
    if item["t"] in ("Span", "Div", "Table", "Figure", "Header"):
        attributes = item["c"][item["t"] == "Header"]
        # Pandoc copies the values of these into its output as code.
        attributes[2] = [pair for pair in attributes[2] if not pair[0].startswith("typst")]
        if item["t"] in ("Span", "Div") and not span_kind(item):
            attributes[0] = ""  # nothing can refer to it, and it may repeat a figure's label
    if item["t"] == "Math":
        return [raw("typst", _MATHS_START), item, raw("typst", _MATHS_END)]
    if item["t"] == "LineBreak":  # as pandoc writes it, it can escape a closing bracket
        return [raw("typst", "#linebreak();")]
    if item["t"] == "Cite" and not keys.issuperset(
        cited := [c["citationId"] for c in item["c"][0]]
    ):
        return [node("Str", f"[{', '.join(cited)}]")]
    if item["t"] == "Link" and item["c"][2][0].startswith("#"):
        return list(item["c"][1])
    if item["t"] == "Table":
        fitted = fit(item)
        if fitted.points < _SMALLEST_READABLE_POINTS:
            caption = plain_text(item["c"][1])[:40]
            job.notes.append(f"the table “{caption}” fits only in very small type: split it")
        floats = bool(item["c"][1][1]) and not fitted.is_long
        opening = f"#fitted({fitted.points}pt, {json.dumps(floats)})["
        if not item["c"][1][1]:
            opening += "#set figure(numbering: none)"
        return [raw_block("typst", opening), item, raw_block("typst", "]")]
    match span_kind(item):
        case "tbd":
            return [raw("typst", r"#tbd[\[TBD"), *item["c"][1], raw("typst", r"\]];")]
        case "page":
            return [raw("typst", "#pagebreak(weak: true)")]
        case "equation":
            maths = next(find(item, "Math"))
            maths["c"][0] = {"t": "DisplayMath"}
            label = f"#{_label(item['c'][0][0])}" if item["c"][0][0] else ""
            return [raw("typst", "#numbered["), *item["c"][1], raw("typst", f"{label}];")]
        case "reference":
            to = dict(item["c"][0][2])
            word = json.dumps(to["word"]) if to["word"] else "none"
            return [raw("typst", f"#ref({_label(to['to'])}, supplement: {word});")]
    return None


def _label(name: str) -> str:
    return f"label({json.dumps(name, ensure_ascii=False)})"

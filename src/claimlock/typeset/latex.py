"""Converts a Markdown manuscript to LaTeX that a person can go on editing."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

from claimlock.core.files import write_atomic
from claimlock.core.spans import Source
from claimlock.typeset.document import MARKDOWN, prepare, span_kind
from claimlock.typeset.pandoc import Job, Node, inlines_of, node, pandoc, parse, raw, rewrite
from claimlock.typeset.sources import (
    as_bibtex,
    bibliography_files,
    cited_entries,
    figure_file,
    suits_bibtex,
)
from claimlock.typeset.tables import fit, rows_of
from claimlock.typeset.text import DRAFT_NOTICE
from claimlock.typeset.typst_pdf import compile_typst

DRAFT_MARK = (
    f"\\providecommand{{\\draftnotice}}{{{DRAFT_NOTICE}}}\n"
    r"\AddToHook{shipout/foreground}{\put(0.5\paperwidth,-1.1cm)"
    r"{\makebox(0,0){\normalfont\footnotesize\draftnotice}}}"
)
_ALIGNMENTS = {
    "AlignLeft": ("l", r"\raggedright"),
    "AlignRight": ("r", r"\raggedleft"),
    "AlignCenter": ("c", r"\centering"),
}
_FIRST_UNKNOWN_TO_PDFLATEX = 0x250  # Latin letters come before it
_PAGE_POINTS = 415  # less than there are, since Latin Modern runs wide in small sizes
_SAFE_NAME = re.compile(r"[^\\{}%#$^~\"]+")


def markdown_to_latex(markdown: str, manuscript: Path, *, root: Path, draft: bool = True) -> str:
    """A standalone LaTeX document, to be saved as `manuscript`; paths are relative to it.

    `x.pdf` is made beside a figure `x.svg` unless it is there. If BibTeX cannot use the cited
    entries as they are, as with RIS or biblatex, they are written to `NAME-references.bib`.
    """
    job = Job(Source(manuscript, markdown), root)
    document = prepare(job, parse(job, markdown, MARKDOWN))
    files = bibliography_files(job, document)
    entries = cited_entries(job, document, files)
    if not all(map(suits_bibtex, entries)):
        files = [manuscript.with_name(f"{manuscript.stem}-references.bib")]
        write_atomic(files[0], as_bibtex(entries))
    document = rewrite(document, lambda item: _for_latex(job, item))
    tree = json.dumps(document, ensure_ascii=False)
    options = ["--from=json", "--to=latex", "--natbib", "--wrap=preserve", "--template=paper.tex"]
    options += ["--syntax-highlighting=none", "--number-sections"]
    printed = tree + as_bibtex(entries)
    options += [f"--variable=characters:{line}" for line in _declared_characters(printed)]
    if entries:
        used = [f for f in files if f.suffix == ".bib"]
        names = ",".join(_relative(job, path).removesuffix(".bib") for path in used)
        options.append(f"--variable=sources:{names}")
    if draft:
        options.append(f"--variable=mark:{DRAFT_MARK}")
    code = pandoc(job, tree, *options)[0].replace("\\tightlist\n", "")
    # Pandoc braces every bracket, which only one that follows a command needs.
    return re.sub(r"(?<=[\d%][ ~])\{\[\}([^\n{}\\]*)\{\]\}", r"[\1]", code)


def _tex(code: str) -> Node:
    return raw("latex", code)


def _for_latex(job: Job, item: Node) -> list[Node] | None:
    match span_kind(item) or item["t"]:
        case "tbd":
            return [_tex(r"\textcolor{red}{[TBD"), *item["c"][1], _tex("]}")]
        case "page":
            return [_tex(r"\clearpage")]
        case "reference":
            to = dict(item["c"][0][2])
            command = "eqref" if to["to"].startswith("eq:") else "ref"
            return [_tex(f"{to['word']}~\\{command}{{{_name(job, to['to'])}}}".lstrip("~"))]
        case "equation":
            maths = item["c"][1][0]["c"][1].strip("$ \n")
            maths = re.sub(r"\\(begin|end)\{equation\}", "", maths).strip()
            label = _label(job, item["c"][0][0])
            return [_tex(f"\\begin{{equation}}\n{maths}\n{label}\\end{{equation}}")]
        case "Math" if item["c"][0]["t"] == "InlineMath":
            return [_tex(f"${item['c'][1]}$")]
        case "Strikeout" | "Underline":  # pandoc's commands for these need a further package
            command = r"\underline{" if item["t"] == "Underline" else r"\textcolor{gray}{"
            return [_tex(command), *item["c"], _tex("}")]
        case "Image":
            return [_graphic(job, item)]
        case "Figure":
            (label, _, _), (_, caption), content = item["c"]
            parts = [_tex("\\begin{figure}[htbp]\n\\centering\n"), *inlines_of(content), _tex("\n")]
            parts += [*_caption(job, caption, label), _tex(r"\end{figure}")]
            return [node("Para", parts)]
        case "Table":
            return _table(job, item)
    return None


def _table(job: Job, table: Node) -> list[Node]:
    fitted = fit(table, _PAGE_POINTS)
    rows, header_rows, spans = rows_of(table)
    size = rf"\fontsize{{{fitted.points:g}}}{{{fitted.points * 1.2:.1f}}}\selectfont"
    size = r"\footnotesize" if fitted.points == 9 else size + r"\setlength{\tabcolsep}{0.5em}"
    if spans or fitted.is_long:
        return [node("Plain", [_tex("{" + size)]), table, node("Plain", [_tex("}")])]
    alignments = [_ALIGNMENTS[column[0]["t"]] for column in table["c"][2]]
    columns = "".join(letter for letter, _ in alignments)
    if fitted.widths:
        columns = "".join(
            f"\n  >{{{ragged}\\arraybackslash}}p{{\\dimexpr{width:.3f}\\linewidth-2\\tabcolsep}}"
            for (_, ragged), width in zip(alignments, fitted.widths, strict=True)
        )
    parts = [
        _tex("\\begin{table}[htbp]\n\\centering\n"),
        *_caption(job, table["c"][1][1], table["c"][0][0]),
        _tex(f"{size}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n"),
    ]
    for number, row in enumerate(rows, 1):
        for index, cell in enumerate(row):
            text = [{"t": "Space"} if i["t"] == "LineBreak" else i for i in inlines_of(cell)]
            starred = not index and text and str(text[0].get("c")).startswith("*")
            parts += [_tex(" & " if index else "{}" if starred else ""), *text]
        parts.append(_tex(" \\\\\n" + "\\midrule\n" * (number == header_rows)))
    return [node("Para", [*parts, _tex("\\bottomrule\n\\end{tabular}\n\\end{table}")])]


def _caption(job: Job, caption: list[Node], label: str) -> list[Node]:
    if not caption:
        return []
    return [_tex(r"\caption{"), *inlines_of(caption), _tex("}\n" + _label(job, label))]


def _label(job: Job, label: str) -> str:
    return f"\\label{{{_name(job, label)}}}\n" if label else ""


def _name(job: Job, name: str) -> str:
    if not _SAFE_NAME.fullmatch(name):
        raise job.error(f"LaTeX cannot use the name `{name}`", name, "use letters and digits")
    return name


def _relative(job: Job, path: Path) -> str:
    return _name(job, Path(os.path.relpath(path, job.source.path.parent)).as_posix())


def _graphic(job: Job, image: Node) -> Node:
    path = figure_file(job, image)
    assert path
    if path.suffix.lower() == ".svg":
        drawing, path = path, path.with_suffix(".pdf")
        if not job.locate(_relative(job, path)):
            write_atomic(path, svg_as_pdf(job, drawing, image["c"][2][0]))
    width = dict(image["c"][0][2]).get("width", "")
    if share := re.fullmatch(r"(\d+(?:\.\d+)?)%", width):
        width = rf"{float(share[1]) / 100:g}\linewidth"
    elif not re.fullmatch(r"\d+(\.\d+)?(in|cm|mm|pt)", width):
        width = r"0.85\linewidth"
    size = rf"width={width},height=0.8\textheight,keepaspectratio"
    return _tex(rf"\includegraphics[{size}]{{{_relative(job, path)}}}")


def svg_as_pdf(job: Job, drawing: Path, name: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="claimlock-") as folder:
        shutil.copyfile(drawing, Path(folder, "drawing.svg"))
        code = '#set page(width: auto, height: auto, margin: 0pt)\n#image("drawing.svg")'
        return compile_typst(job, code, Path(folder), {"drawing.svg": name})


def _declared_characters(text: str) -> list[str]:
    """What lets pdfLaTeX print the Greek letters and symbols that stay as typed in the source."""
    spellings = sorted(beyond_latin(text).items())
    return [rf"\DeclareUnicodeCharacter{{{code:04X}}}{{{tex}}}" for code, tex in spellings]


def beyond_latin(text: str) -> dict[int, str]:
    """LaTeX for each character of `text` that text fonts lack."""
    from pylatexenc import latexencode  # type: ignore[import-untyped, unused-ignore]

    known = latexencode.get_builtin_uni2latex_dict()
    spellings = {
        ord(c): known.get(ord(c), "") for c in text if ord(c) >= _FIRST_UNKNOWN_TO_PDFLATEX
    }
    spellings = {code: tex for code, tex in spellings.items() if tex.startswith(r"\ensuremath")}
    for raised, plain in zip("⁰⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉", "0456789+-0123456789", strict=True):
        if raised in text:
            spellings[ord(raised)] = rf"\ensuremath{{{{}}{'_' if raised >= '₀' else '^'}{plain}}}"
    if "\u2212" in text:
        spellings[0x2212] = r"\ensuremath{-}"
    for space in {"\u2009", "\u202f"} & set(text):
        spellings[ord(space)] = r"\,"
    return spellings

"""From a manuscript to its PDF."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import read_source, write_atomic
from claimlock.typeset.document import MARKDOWN
from claimlock.typeset.pandoc import Job, parse
from claimlock.typeset.scan import without_comments
from claimlock.typeset.tex import compile_latex, installed_engine
from claimlock.typeset.text import DRAFT_NOTICE
from claimlock.typeset.typst_pdf import typeset, typeset_own

_PREVIEW = "Preview made without TeX"
_INCLUDE = re.compile(r"\\(?:input|include)\s*\{([^{}#\\]+)\}")


@dataclass(frozen=True)
class Built:
    """`notes` are for the user, such as that this is a preview. `faults` are broken limits."""

    pdf: Path
    engine: str
    pages: int
    notes: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()


def build_pdf(manuscript: Path, output: Path, *, root: Path, draft: bool = True) -> Built:
    """Typeset a manuscript in its own layout. Nothing from outside `root` gets into the PDF.

    With `draft`, each page says that it is unapproved. A failure raises `BuildError`, and leaves
    `output` as it was.
    """
    job, suffix = open_job(manuscript, root), manuscript.suffix.lower()
    notice = DRAFT_NOTICE if draft else ""
    if suffix == ".typ":
        engine, pdf = "typst", typeset_own(job, notice)
    elif suffix != ".tex":
        engine, pdf = "typst", typeset(job, parse(job, job.source.text, MARKDOWN), notice)
    elif tex := installed_engine():
        engine, pdf = tex, compile_latex(job, tex, draft).pdf
    else:
        engine, pdf = "preview", _preview(job, notice)
    write_atomic(output, pdf)
    return Built(output, engine, len(page_texts(pdf)), tuple(dict.fromkeys(job.notes)))


def open_job(manuscript: Path, root: Path) -> Job:
    if manuscript.suffix.lower() not in (".md", ".markdown", ".tex", ".typ"):
        help = "name a .md, .tex or .typ file"
        raise InputError("only Markdown, LaTeX and Typst can be built", file=manuscript, help=help)
    job = Job(read_source(manuscript), root)
    if not job.source.text.strip():
        raise InputError("the manuscript is empty", file=manuscript, help="run `claimlock write`")
    return job


def page_texts(pdf: bytes) -> list[str]:
    import pypdfium2  # type: ignore[import-untyped, unused-ignore]

    with pypdfium2.PdfDocument(pdf) as document:
        return [page.get_textpage().get_text_bounded() for page in document]


def _preview(job: Job, notice: str) -> bytes:
    job.notes.append(
        "no TeX is installed, so this is a preview in another layout, without the commands that "
        "pandoc does not know; install latexmk or Tectonic for the real one"
    )
    document = parse(job, with_includes(job, job.source.text), "latex-auto_identifiers")
    notice = " · ".join(filter(None, (notice, _PREVIEW)))
    return typeset(replace(job, lenient=True), document, notice)


def with_includes(job: Job, text: str) -> str:
    """Pandoc's sandbox opens no files, so they are put in here."""
    size = 0

    def included(command: re.Match[str]) -> str:
        nonlocal size
        path = job.locate(command[1].strip(), (".tex", ""))
        if path is None:
            raise job.error(f"cannot find `{command[1]}`", command[0], "correct the path")
        content = without_comments(read_source(path).text)
        if (size := size + len(content)) > limits.MANUSCRIPT_BYTES:
            raise LimitError("the manuscript is too large", file=path, help="include less")
        return content

    text = without_comments(text)
    for _ in range(limits.INCLUDE_DEPTH):
        text, count = _INCLUDE.subn(included, text)
        if not count:
            return text
    raise job.error("the files include each other", "", r"remove the \input that closes the circle")

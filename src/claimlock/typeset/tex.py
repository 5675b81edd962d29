"""Compiles LaTeX with latexmk or Tectonic: no shell escape, no rc files, output kept apart."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from claimlock.typeset.latex import DRAFT_MARK, beyond_latin
from claimlock.typeset.pandoc import TEMPLATES, Job
from claimlock.typeset.process import BuildError, run
from claimlock.typeset.scan import packages, without_comments

_NAMED_FILE = re.compile(
    r"\\(?:input|include|includegraphics|bibliography|addbibresource|verbatiminput|lstinputlisting)"
    r"\*?\s*(?:\[[^\]]*\])?\s*\{([^{}\\#]+)\}"
)
_ERROR = re.compile(r"^(?:error: )?(?:(.+?):(\d+):|!) (.+)", re.MULTILINE)
_UNDEFINED = re.compile(r"(Citation|Reference) [`'](.+?)' on page \S+ undefined")
_ASKS_FOR_XETEX = re.compile(r"^% *!TEX.*xelatex", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Compiled:
    pdf: bytes
    references: bytes  # the .bbl file, if one was made
    notes: tuple[str, ...]


def installed_engine() -> str | None:
    return next((name for name in ("latexmk", "tectonic") if shutil.which(name)), None)


def lacks(name: str) -> bool:
    """Whether the installed TeX is without this file. Tectonic fetches what it needs."""
    is_local = installed_engine() == "latexmk" and shutil.which("kpsewhich")
    return bool(is_local) and not _is_installed(name)


@cache
def _is_installed(name: str) -> bool:
    return bool(run(["kpsewhich", name], TEMPLATES, TEMPLATES).stdout.strip())


def compile_latex(job: Job, engine: str, draft: bool | None) -> Compiled:
    """With `draft` as None, the mark is left as the source has it."""
    manuscript, text = job.source.path.absolute(), without_comments(job.source.text)
    if re.search(r'[\\{}%#$^~"`]', manuscript.name):
        raise BuildError("TeX cannot open a file of this name", file=manuscript, help="rename it")
    for names in _NAMED_FILE.findall(text):
        for name in names.split(","):
            job.locate(name.strip())
    opening = DRAFT_MARK if draft and "\\draftnotice" not in text else ""
    opening = r"\def\draftnotice{}" if draft is False else opening
    wrapper = f'{opening}\n\\input{{"./{manuscript.name}"}}\n'
    with tempfile.TemporaryDirectory(prefix="claimlock-") as name:
        out = Path(name).resolve()
        compile_with = _latexmk if engine == "latexmk" else _tectonic
        stem, failed, said = compile_with(job, wrapper, out)
        log = _read(out / f"{stem}.log")
        if failed or not (out / f"{stem}.pdf").exists():
            raise _failure(job, f"{log}\n{said}")
        if undefined := _UNDEFINED.search(log):
            raise _undefined(job, undefined[1].lower(), undefined[2])
        if lost := re.search(r"Missing character: There is no ([^\x00-\x7f])", log):
            help = "write it as a LaTeX command, or load a font that has it"
            raise job.error(f"the font has no character `{lost[1]}`", lost[1], help)
        listed = out / f"{stem}.bbl"
        references = listed.read_bytes() if listed.exists() else b""
        fonts = re.findall(r"Warning: You do not have the (\w+) package", log)
        note = (
            f"the class lacks its fonts ({', '.join(fonts)}), so the length will differ with them"
        )
        return Compiled((out / f"{stem}.pdf").read_bytes(), references, (note,) if fonts else ())


def _latexmk(job: Job, wrapper: str, out: Path) -> tuple[str, bool, str]:
    folder = job.source.path.absolute().parent
    # Under its own name, the job finds a ready-made .bbl. Any other name is kept from the shell.
    stem = job.source.path.stem if re.fullmatch(r"\w[\w-]*", job.source.path.stem) else "paper"
    (out / "claimlock-main.tex").write_text(wrapper, encoding="utf-8")
    for chapter in re.findall(r"\\include\{([\w/-]+)/", job.source.text):
        (out / chapter.lstrip("/")).mkdir(parents=True, exist_ok=True)
    command = [
        "latexmk",
        "-norc",
        _latexmk_mode(job),
        *("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-file-line-error"),
        *("-recorder", f"-outdir={out}", f"-jobname={stem}"),
        *("-e", "$bibtex_fudge=0"),  # so that BibTeX takes ../sources from the manuscript's folder
        str(out / "claimlock-main.tex"),
    ]
    variables = {"TEXMFOUTPUT": str(out), "openout_any": "p", "max_print_line": "10000"}
    done = run(command, folder, job.source.path, variables=variables)
    read = re.findall(r"^INPUT (.+)", _read(out / f"{stem}.fls"), re.MULTILINE)
    read += re.findall(r"^Database file #\d+: (.+)", _read(out / f"{stem}.blg"), re.MULTILINE)
    asking = ["kpsewhich", f"--expand-braces=$TEXMF{os.pathsep}$TEXMFCNF"]
    trees = run(asking, out, job.source.path).stdout.strip().split(os.pathsep)
    installed = [Path(tree.lstrip("!")) for tree in trees]
    _require_inside(job, read, [out, *(tree for tree in installed if len(tree.parts) > 2)])
    return stem, done.returncode != 0, _read(out / f"{stem}.blg") + done.stderr


def _latexmk_mode(job: Job) -> str:
    text = without_comments(job.source.text)
    loads_fonts = re.search(r"\\usepackage.*\{(fontspec|unicode-math)\}", text)
    adapts = re.search(r"\\if(xe|pdf|lua)tex", text, re.IGNORECASE)
    if not (_ASKS_FOR_XETEX.search(job.source.text) or (loads_fonts and not adapts)):
        return "-pdf"
    if not shutil.which("xelatex"):
        raise job.error("the manuscript needs XeLaTeX", "fontspec", "install XeLaTeX")
    return "-pdfxe"


def _tectonic(job: Job, wrapper: str, out: Path) -> tuple[str, bool, str]:
    rules = out / "read.mk"
    command = ["tectonic", "--untrusted", "--keep-logs", "--keep-intermediates"]
    command += [f"--outdir={out}", f"--makefile-rules={rules}", "-"]
    wrapper = _as_commands(job) + wrapper
    done = run(command, job.source.path.absolute().parent, job.source.path, text=wrapper)
    names = [name.strip() for name in _read(rules).partition(" :")[2].split("\\\n")]
    _require_inside(job, [name.removeprefix(f"{out}/") for name in names if name], [out])
    return "texput", done.returncode != 0, done.stderr


def _as_commands(job: Job) -> str:
    """With 8-bit fonts Tectonic would print ± as ś, so each such character becomes its command."""
    from pylatexenc import latexencode  # type: ignore[import-untyped, unused-ignore]

    folder = job.source.path.parent
    near = [path for kind in ("*.tex", "*/*.tex", "*.bib") for path in folder.glob(kind)]
    text = "".join(_read(path) for path in {job.source.path, *near, job.root / "sources.bib"})
    if "fontenc" not in (loaded := packages(text)) or {"fontspec", "unicode-math"} & loaded:
        return ""
    known = latexencode.get_builtin_uni2latex_dict()
    spellings = {ord(c): known[ord(c)] for c in set(text) if ord(c) > 127 and ord(c) in known}
    return "".join(
        rf"\catcode{code}=13 \protected\def{chr(code)}{{{spelling}}}" + "\n"
        for code, spelling in sorted((spellings | beyond_latin(text)).items())
    )


def _require_inside(job: Job, names: Iterable[str], allowed: list[Path]) -> None:
    """TeX's own restriction would also forbid ../figures, so its record of reads is audited.

    This comes before any error is reported, since TeX's messages quote what it read.
    """
    for name in dict.fromkeys(names):
        path = job.source.path.absolute().parent / name
        # Distributions link files into their trees, so there the unresolved path counts too.
        installed = ".." not in path.parts and any(path.is_relative_to(tree) for tree in allowed)
        inside = any(path.resolve().is_relative_to(tree.resolve()) for tree in [job.root, *allowed])
        if path.is_file() and not installed and not inside:
            raise job.error(f"`{name}` lies outside the project", name, "copy it into the project")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def _failure(job: Job, log: str) -> BuildError:
    folder = job.source.path.parent
    if missing := re.search(r"File [`'](.+?)' not found", log):
        is_package = missing[1].endswith((".sty", ".cls"))
        install = "install that TeX package, or put the file beside the manuscript"
        help = install if is_package else "add the file, or correct the path"
        near = Path(missing[1]).stem if is_package else missing[1].removesuffix(".tex")
        return job.error(f"LaTeX cannot find `{missing[1]}`", near, help)
    if found := _ERROR.search(log):
        context = re.search(r"^l\.\d+ (.*)", log[found.end() :], re.MULTILINE)
        message = found[3].removeprefix("LaTeX Error: ").rstrip(". ")
        near = context[1].strip() if context else ""
        message = f"LaTeX stopped: {message}" + (f", at `{near}`" if near else "")
        help = "correct the line, or load the package that it needs"
        file = folder / (found[1] or "")
        if file.is_file() and file.resolve().is_relative_to(job.root.resolve()):
            return BuildError(message, file=file, line=int(found[2]), help=help)
        return BuildError(message, file=job.source.path, help=help)
    if bibtex := re.search(r"^(.*)\n?---line (\d+) of file (.+\.bib)", log, re.MULTILINE):
        file, line = folder / bibtex[3], int(bibtex[2])
        return BuildError(f"BibTeX stopped: {bibtex[1]}", file=file, line=line, help="correct it")
    if undefined := _UNDEFINED.search(log):
        return _undefined(job, undefined[1].lower(), undefined[2])
    message = "LaTeX made no PDF: " + " ".join(log.split())[-300:]
    return BuildError(message, file=job.source.path, help="run latexmk on it to see the whole log")


def _undefined(job: Job, kind: str, name: str) -> BuildError:
    help = "add it to the bibliography" if kind == "citation" else rf"add \label{{{name}}}"
    return job.error(f"the {kind} `{name}` is undefined", name, f"{help}, or correct the name")

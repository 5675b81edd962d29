"""Exports the manuscript to Word, or as a source archive for arXiv or Overleaf."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from claimlock import ledger
from claimlock.checks.numerals import find_numerals
from claimlock.core.errors import InputError
from claimlock.core.files import inside, write_atomic
from claimlock.core.project import Project
from claimlock.gates.next_step import released_as
from claimlock.manuscript.model import Paper
from claimlock.manuscript.read import read_paper
from claimlock.operations.build import main_manuscript, read_manuscript, unmet
from claimlock.operations.status import status
from claimlock.typeset import tex
from claimlock.typeset.package import Package, compile_package, latex_package, staged
from claimlock.typeset.pandoc import Job
from claimlock.typeset.pdf import open_job, page_texts
from claimlock.typeset.requirements import missing_tex, page_fault
from claimlock.typeset.scan import without_comments
from claimlock.typeset.text import DRAFT_NOTICE
from claimlock.typeset.venue import Venue, venue_of
from claimlock.typeset.word import word_file

Kind = Literal["word", "arxiv", "overleaf"]
_NAMES = {"word": "paper.docx", "arxiv": "arxiv.zip", "overleaf": "overleaf.zip"}


@dataclass(frozen=True)
class Exported:
    """`faults` are numbers that did not survive, and limits that are broken."""

    path: Path
    draft: bool
    notes: tuple[str, ...]
    faults: tuple[str, ...]


def export(project: Project, kind: Kind, *, venue: str = "") -> Exported:
    """Into build/. It is marked as a draft, unless the paper has been released as it stands."""
    output = inside(project.root, project.root / "build" / _NAMES[kind])
    path, chosen = main_manuscript(project), venue_of(project, venue)
    if path.suffix.lower() == ".typ":
        help = "`claimlock build` makes its PDF"
        raise InputError("a Typst manuscript cannot be exported", file=path, help=help)
    read = read_manuscript(project, path)
    draft, faults = chosen != venue_of(project) or not _is_released(project), list[str]()
    with staged(read.files, project.root) as copy:
        job = open_job(copy / read.main, copy)
        if kind == "word":
            data = word_file(job, chosen, DRAFT_NOTICE if draft else "")
        else:
            data = _archive(job, latex_package(job, chosen, draft=draft), chosen, kind, faults)
    write_atomic(output, data)
    if lost := _numerals(read.paper) - _numerals(read_paper(output)):
        listed = ", ".join(sorted(lost)[:8])
        faults.append(f"{len(lost)} of the paper's numbers are not in the export: {listed}")
    notes = dict.fromkeys([*job.notes, *unmet(chosen, read.paper)])
    return Exported(output, draft, tuple(notes), tuple(faults))


def _archive(job: Job, package: Package, venue: Venue, kind: Kind, faults: list[str]) -> bytes:
    """arXiv publishes the sources, so they lose their comments. It takes a ready-made .bbl."""
    files = package.files
    for name in files if kind == "arxiv" else ():
        if name.lower().endswith(".tex"):
            files[name] = without_comments(files[name].decode("latin-1")).encode("latin-1")
    missing, engine = missing_tex(venue), tex.installed_engine()
    if missing or not engine:
        job.notes.append(f"the archive was not compiled, and has no new .bbl file: {missing}")
    else:
        compiled = compile_package(package, engine)
        faults += filter(None, [page_fault(venue, page_texts(compiled.pdf))])
        if kind == "arxiv" and compiled.references:
            files[f"{Path(package.main).stem}.bbl"] = compiled.references
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)  # with no date, so that it is the same each time
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _is_released(project: Project) -> bool:
    if not any(entry.content.kind == "release" for entry in ledger.read(project.root).entries):
        return False
    state = status(project)
    return not state.first_open and bool(released_as(state))


def _numerals(paper: Paper) -> set[str]:
    """Each once: a converter may print a spanning cell or a macro's body more or less often."""
    said = (p for p in paper.passages if p.kind in ("prose", "caption", "footnote"))
    texts = [p.text for p in said if p.section[-1:] not in (("References",), ("Bibliography",))]
    texts += [cell.text for table in paper.tables for row in table.rows for cell in row]
    written = (numeral.written for text in texts for numeral in find_numerals(text))
    return {re.sub(r"\s", "", each).replace("−", "-") for each in written}

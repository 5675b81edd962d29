"""Sets a paper for its venue from its source files alone, and holds it to the page limit."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from claimlock.typeset import tex
from claimlock.typeset.package import compile_package, latex_package, staged
from claimlock.typeset.pdf import build_pdf, open_job, page_texts
from claimlock.typeset.requirements import missing_tex, page_fault
from claimlock.typeset.venue import Venue


@dataclass(frozen=True)
class Edition:
    """`faults` are the venue's limits that the PDF breaks."""

    pdf: bytes
    engine: str
    pages: int
    notes: tuple[str, ...]
    faults: tuple[str, ...]


def layout_gap(venue: Venue, main: str) -> str:
    """Why this manuscript cannot be set in the venue's class here. Empty if it can."""
    if not venue.has_layout:
        return ""
    if main.lower().endswith(".typ"):
        return f"a Typst manuscript keeps its own layout, which may differ from {venue.name}'s"
    if missing := missing_tex(venue):
        unchecked = ", and its page limit is not checked" if venue.limits.pages else ""
        return f"{missing}, so the PDF is not in that layout{unchecked}"
    return ""


def set_for_venue(
    files: Mapping[str, bytes], main: str, root: Path, venue: Venue, *, draft: bool
) -> Edition:
    """`files` are by their path in the project at `root`, and `main` is one of them."""
    gap = layout_gap(venue, main)
    with staged(files, root) as copy:
        if venue.has_layout and not gap and (engine := tex.installed_engine()):
            job = open_job(copy / main, copy)
            compiled = compile_package(latex_package(job, venue, draft=draft), engine)
            pdf, notes = compiled.pdf, (*job.notes, *compiled.notes)
        else:
            built = build_pdf(copy / main, copy / ".out.pdf", root=copy, draft=draft)
            pdf, engine, notes = built.pdf.read_bytes(), built.engine, (gap, *built.notes)
    pages = page_texts(pdf)
    is_measurable = main.lower().endswith(".typ") or not (gap or engine == "preview")
    fault = page_fault(venue, pages) if is_measurable else ""
    return Edition(pdf, engine, len(pages), tuple(filter(None, notes)), (fault,) if fault else ())

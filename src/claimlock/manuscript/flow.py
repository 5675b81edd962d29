"""For formats in which a caption or the reference list is known only by its words and place."""

import re
from dataclasses import replace

from claimlock.manuscript.builder import Builder, Float
from claimlock.manuscript.grid import Grid
from claimlock.manuscript.run import Run

REFERENCE_LIST = re.compile(
    r"(?:[\dIVX]+\.? )?(?:references?(?: cited| and notes| list)?|bibliography"
    r"|(?:literature|works) cited)[.:]?",
    re.IGNORECASE,
)
CAPTION = re.compile(
    r"(?:(?:Supplementary|Supplemental|Extended Data|Appendix) )?(Table|TABLE|Figure|FIGURE|Fig\.?)"
    r" ?(?:[A-Z]?\.?\d+(?:\.\d+)?[a-z]?|[IVX]+|\ue001)(?: ?[.:|](?!\d)|$| [-–—]| (?=[A-Z]))"
)
_TABLE_NOTE = re.compile(r"(?:Notes?|Abbreviations?|Source)[.:]|[*†‡\ue002]|\^[a-z]")


class Flow:
    """Takes blocks in order, and pairs each table with the caption before or after it."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.in_references = False
        self._held: Float | None = None

    def settle(self) -> None:
        if self._held:
            self.builder.place(self._held)
        self._held = None

    def heading(self, level: int, run: Run) -> None:
        self.settle()
        self.in_references = bool(REFERENCE_LIST.fullmatch(run.plain))
        if run.plain.strip(".:").lower() == "abstract":
            self._close_title_page()
        if run.length and not self.in_references:
            self.builder.heading(level, run)

    def paragraph(self, run: Run, *, continues: bool = False) -> None:
        plain = run.plain
        if not plain:
            return
        if found := CAPTION.match(plain):
            self.caption(run, of_table=found[1].lower() == "table")
        elif REFERENCE_LIST.fullmatch(plain) or re.fullmatch(r"(?i)abstract[.:]?", plain):
            self.heading(9, run)
        elif self._held and self._held.grids and _TABLE_NOTE.match(plain):
            self._held.notes.append(run)
        elif not self.in_references:
            self.settle()
            if re.match(r"(?:Abstract|ABSTRACT)(?:[.:—]| [A-Z–-])", plain):
                self._close_title_page()
                self.builder.enter_abstract()
            self.builder.new_paragraph()
            if continues:
                self.builder.resume_lead_in()
            self.builder.emit(run)

    def caption(self, run: Run, label: str = "", *, of_table: bool) -> None:
        self.in_references = False
        held = self._held
        if of_table and held and held.grids and not held.caption.length:
            held.caption, held.label = run, label or held.label
            return
        self.settle()
        self._held = Float(run, label)
        if not of_table:
            self.settle()

    def table(self, grid: Grid | None) -> None:
        if grid is None or self.in_references:
            return
        if self._held is None or self._held.grids:
            self.settle()
        self._held = self._held or Float()
        self._held.grids.append(grid)

    def _close_title_page(self) -> None:
        """What stands before the abstract under no heading names the authors."""
        passages = self.builder.paper.passages
        for index, passage in enumerate(passages):
            if passage.kind in ("prose", "footnote") and not passage.section:
                passages[index] = replace(passage, kind="front")

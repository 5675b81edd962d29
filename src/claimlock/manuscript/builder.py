"""Gathers what a reader finds into a `Paper`: sections, paragraphs, floats and included files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.findings import NotChecked
from claimlock.core.spans import Source, Span
from claimlock.manuscript.folder import Folder
from claimlock.manuscript.grid import Grid
from claimlock.manuscript.model import Figure, Kind, Mention, Paper, PaperTable, Passage
from claimlock.manuscript.run import Run
from claimlock.manuscript.sentences import sentence_bounds
from claimlock.manuscript.text import CITATION, REFERENCE

_PICTURES = ("", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".svg", ".ps", ".PDF", ".PNG", ".JPG")


@dataclass(slots=True)
class Float:
    """A figure or table with what belongs to it."""

    caption: Run = field(default_factory=Run)
    label: str = ""
    grids: list[Grid] = field(default_factory=list)
    notes: list[Run] = field(default_factory=list)
    parts: list["Float"] = field(default_factory=list)


def refuse(what: str, span: Span, help: str) -> LimitError:
    return LimitError(what, file=span.source.path, line=span.line, help=help)


def check_nesting(depth: int, span: Span) -> None:
    if depth > limits.NESTING_DEPTH:
        what = f"mark-up is nested deeper than the limit of {limits.NESTING_DEPTH}"
        raise refuse(what, span, "look for brackets or environments that are never closed")


class Builder:
    def __init__(self, main: Source, folder: Folder) -> None:
        self.paper = Paper(sources=[main])
        self.folder = folder
        self.home = main.path.parent
        self.bibliography_names: list[tuple[Mention, Path]] = []
        self.listed_keys: set[str] | None = None  # of references typed into the manuscript
        self.virtual: dict[str, Source] = {}  # files that the manuscript itself writes
        self.keys_ignore_case = False
        self.paragraph = 0
        self._headings: list[tuple[int, str]] = []
        self._paragraphs = 0
        self._sources = {main.path: main}
        self._open = [main]
        self._spent = 0

    @property
    def section(self) -> tuple[str, ...]:
        return tuple(title for _, title in self._headings)

    def new_paragraph(self) -> None:
        self._paragraphs += 1
        self.paragraph = self._paragraphs

    def resume_lead_in(self) -> None:
        """Let a list share the paragraph of the sentence that announces it."""
        last = self.paper.passages[-1] if self.paper.passages else None
        if last and last.kind == "prose" and last.section == self.section:
            self.paragraph = last.paragraph

    def emit(self, run: Run, kind: Kind = "prose", label: str = "") -> None:
        if not run.length:
            return
        text, section, notes = run.text(), self.section, run.notes[::-1]
        whole = kind in ("heading", "equation", "code", "front")
        for start, end in [(0, len(text.plain))] if whole else sentence_bounds(text.plain):
            sentence = text.slice(start, end)
            if re.search(r"[\w?\ue000\ue001]", sentence.plain):
                self.paper.passages.append(Passage(sentence, kind, section, self.paragraph, label))
            while notes and notes[-1][0] <= end:
                self.emit(notes.pop()[1], "front" if kind == "front" else "footnote", label)

    def heading(self, level: int, run: Run) -> None:
        title = re.sub("[\ue000-\ue002]", "", run.plain).strip(" .:")
        self._headings = [(depth, name) for depth, name in self._headings if depth < level]
        if title.lower() == "abstract":
            self._headings, title = [], "Abstract"
        self._headings.append((level, title))
        self.new_paragraph()
        self.emit(run, "heading")
        self.new_paragraph()

    def title(self, run: Run) -> None:
        self.paper.title = self.paper.title or re.sub("[\ue000-\ue002]", "", run.plain).strip()
        self.new_paragraph()
        self.emit(run, "heading")
        self.new_paragraph()

    def enter_abstract(self) -> None:
        self._headings = [(99, "Abstract")]
        self.new_paragraph()

    def leave_sections(self) -> None:
        self._headings = []
        self.new_paragraph()

    def place(self, item: Float, outer: Float | None = None) -> None:
        """Add a float's caption, notes and tables. Its parts inherit its caption and label."""
        resumed = self.paragraph
        label = item.label or (outer.label if outer else "")
        caption = f"{outer.caption.plain if outer else ''} {item.caption.plain}".strip()
        if outer is None and caption:
            self.new_paragraph()
        elif outer is None and self.paper.passages:
            self.paragraph = self.paper.passages[-1].paragraph
        self.emit(item.caption, "caption", label)
        for grid in item.grids:
            self.paper.tables.append(
                PaperTable(
                    grid.rows, grid.header_rows, caption, label, self.section, self.paragraph,
                    grid.span,
                )
            )  # fmt: skip
            for note in grid.notes:
                self.emit(note, "footnote", label)
        for part in item.parts:
            self.place(part, item)
        for note in item.notes:
            self.emit(note, "caption", label)
        self.paragraph = resumed

    def cite(self, run: Run, keys: Sequence[Mention], span: Span) -> None:
        self.paper.citations += keys
        run.mark(CITATION, span, ",".join(key.name for key in keys))

    def refer(self, run: Run, labels: Sequence[Mention], span: Span) -> None:
        self.paper.references += labels
        run.mark(REFERENCE, span, ",".join(label.name for label in labels))

    def figure(self, name: Mention, folders: Iterable[Path], label: str = "") -> None:
        if not re.match(r"[a-z][a-z+]+:|example-image", name.name):
            path = self.folder.find(name.name, folders, _PICTURES)
            self.paper.figures.append(Figure(name.name, name.span, path, label))

    def skip(self, span: Span, reason: str, help: str = "") -> None:
        entry = NotChecked(span.source.path, reason, help, span.line)
        if entry not in self.paper.not_checked:
            self.paper.not_checked.append(entry)

    def load(
        self, name: Mention, folders: Iterable[Path], suffixes: Sequence[str] = ("",)
    ) -> Source | None:
        """The file that the manuscript names. If it cannot be had, that is noted as not checked."""
        for suffix in suffixes:
            if name.name + suffix in self.virtual:
                return self.virtual[name.name + suffix]
        path = self.folder.find(name.name, folders, suffixes)
        if path is None:
            self.skip(name.span, f"{name.name} was not found", "add the file, or correct its name")
        elif not self.folder.allows(path):
            help = "copy it beside the manuscript, or make a project of a folder that holds both"
            self.skip(name.span, f"{name.name} is outside the project, and was not read", help)
        else:
            try:
                if path not in self._sources:
                    self._sources[path] = self.folder.source(path)
                return self._sources[path]
            except LimitError:
                raise
            except InputError as error:
                self.skip(name.span, f"{name.name}: {error.message}", error.help)
        return None

    @contextmanager
    def inside(self, source: Source, span: Span) -> Iterator[None]:
        """While an included file is being read."""
        if source in self._open:
            raise refuse(f"{source.path.name} includes itself", span, "remove one of the includes")
        if len(self._open) > limits.INCLUDE_DEPTH:
            what = f"includes are nested deeper than the limit of {limits.INCLUDE_DEPTH}"
            raise refuse(what, span, "include the files from the main file")
        self.add_source(source, span)
        self._open.append(source)
        yield
        self._open.pop()

    def add_source(self, source: Source, span: Span) -> None:
        if source in self.paper.sources:
            self.spend(10 * len(source.text) + 2000, span)
        elif source.path != self.paper.sources[0].path:
            self.paper.sources.append(source)

    def spend(self, characters: int, span: Span) -> None:
        """Count text that the manuscript generates, rather than holds, against the limit."""
        self._spent += characters
        if self._spent > limits.MACRO_EXPANSION_CHARACTERS:
            limit = f"{limits.MACRO_EXPANSION_CHARACTERS:,} characters"
            help = "look for a macro or file that multiplies itself"
            raise refuse(f"macros and includes expand past the limit of {limit}", span, help)

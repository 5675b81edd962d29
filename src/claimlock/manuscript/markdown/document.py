"""The blocks of a Markdown manuscript."""

import re
from bisect import bisect_left

from claimlock.core.spans import Source, Span
from claimlock.manuscript.builder import Builder, Float
from claimlock.manuscript.flow import Flow
from claimlock.manuscript.latex.tokens import tokenize
from claimlock.manuscript.markdown import tables
from claimlock.manuscript.markdown.front_matter import read_front_matter, read_project_settings
from claimlock.manuscript.markdown.inline import ATTRIBUTES, IMAGE, Inline
from claimlock.manuscript.model import Mention
from claimlock.manuscript.run import Run

_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+")
_ITEM = re.compile(r"[ \t>]*(?:[-*+]|\(?(?:\d{1,3}|#|@\w*|[a-z])[.)])[ \t]+(?:\[[ x]\] )?")
_NOTE = re.compile(
    r"^\[\^([^\]\s]+)\]:(.*(?:\n(?!\[\^|\s*$).*|\n\s*\n(?: {4}|\t).*)*)", re.MULTILINE
)
_SILENT = re.compile(r" {0,3}(?:\[[^\]^]+\]:\s+\S+(?:\s+[\"'(].*)?|(?:[-*_] *){3,})\s*$")
_INCLUDE = re.compile(r"\s*(?:\{\{<\s*include\s+\"?([^\s\">]+)\"?\s*>\}\}|!include\s+(\S+))\s*$")
_CAPTION = re.compile(r" {0,3}(?:[Tt]able)?:(?!:)[ \t]+")
_HTML_BLOCK = re.compile(r"<(table|style|script|pre)\b", re.IGNORECASE)
_DIVISION = re.compile(r"\s*:{3,}")
_FIGURE = re.compile(rf"\s*{IMAGE}\s*$", re.DOTALL)
_DISPLAY = re.compile(rf"\s*\$\$((?:(?!\$\$).)+)\$\$\s*({ATTRIBUTES})?\s*$", re.DOTALL)
_CHUNK_LABEL = re.compile(r"\A\s*`+\{\w+[ ,]+([\w-]+) *[,}]|^#\| *label: *[\"']?([\w-]+)", re.M)
_CHUNK_CAPTION = re.compile(r"""^#\| *(?:fig|tbl)-cap: *["']?(.*?)["']?\s*$""", re.MULTILINE)


def read(source: Source, builder: Builder) -> None:
    inline, flow = Inline(builder), Flow(builder)
    _Blocks(source, inline, flow).read()
    flow.settle()
    read_project_settings(source, inline)


class _Blocks:
    def __init__(self, source: Source, inline: Inline, flow: Flow) -> None:
        self.source, self.inline, self.flow, self.builder = source, inline, flow, inline.builder
        body = read_front_matter(source, inline)
        starts = source.line_starts
        self.texts = [source.line_text(number + 1) for number in range(len(starts))]
        self.lines = [
            Span(source, start, start + len(text))
            for start, text in zip(starts, self.texts, strict=True)
        ]
        self.at = bisect_left(starts, body)
        self.divisions: list[str] = []  # the label of each open `:::`
        self.in_list = False
        self.unclosed: set[str] = set()
        self.note_ends = {}
        for note in _NOTE.finditer(re.sub(r"\r(?!\n)", "\n", source.text)):
            inline.notes[note[1]] = Span(source, *note.span(2))
            self.note_ends[note.start()] = note.end()

    def read(self) -> None:
        while self.at < len(self.lines):
            start = self.at
            if self.texts[start].strip():
                self._block(self.lines[start], self.texts[start])
            self.at = max(self.at, start + 1)

    def _text(self, ahead: int) -> str:
        return self.texts[self.at + ahead] if self.at + ahead < len(self.texts) else ""

    def _until(self, pattern: str, start: int) -> int:
        """The first line from `start` that matches, or the end."""
        search = re.compile(pattern).search
        lines = range(start, len(self.texts))
        return next((index for index in lines if search(self.texts[index])), len(self.texts))

    def _closes(self, pattern: str, start: int) -> bool:
        """A block that is never closed is read as text, so that it hides nothing."""
        if pattern not in self.unclosed and self._until(pattern, start) == len(self.texts):
            self.unclosed.add(pattern)
        return pattern not in self.unclosed

    def _take(self, end: int) -> Span:
        """The lines from here to before `end`."""
        first, self.at = self.lines[self.at], max(min(end, len(self.lines)), self.at + 1)
        return Span(self.source, first.start, self.lines[self.at - 1].end)

    def _block(self, line: Span, text: str) -> None:
        bare = text.lstrip()
        if (fence := _FENCE.match(text)) and self._closes(re.escape(fence[1]), self.at + 1):
            self._fenced(self._take(self._until(rf"^\s*{fence[1]}+\s*$", self.at + 1) + 1))
        elif line.start in self.note_ends:
            self.at = bisect_left(self.source.line_starts, self.note_ends[line.start])
        elif bare.startswith("<!--") and self._closes("-->", self.at):
            self.at = self._until("-->", self.at)
            if (rest := self._text(0).partition("-->")[2]).strip():
                end = self.lines[self.at].end
                self.lines[self.at], self.texts[self.at] = (
                    Span(self.source, end - len(rest), end),
                    rest,
                )
                self._paragraph()
            else:
                self.at += 1
        elif (tag := _HTML_BLOCK.match(bare)) and self._closes(f"(?i)</{tag[1]}>", self.at):
            span = self._take(self._until(f"(?i)</{tag[1]}>", self.at) + 1)
            if tag[1].lower() == "table":
                grid, caption = tables.html_table(span, self.inline)
                self.flow.table(grid)
                if caption.length:
                    self.flow.caption(caption, of_table=True)
        elif environment := re.match(r"\\begin\{([\w*]+)\}", bare):
            closer = re.escape(f"\\end{{{environment[1]}}}")
            self._latex(self._take(self._until(closer, self.at) + 1))
        elif heading := _HEADING.match(text):
            end = line.start + len(re.sub(r"(?:\s+#+)?\s*$", "", text))
            self._heading(
                len(heading[1]), Span(self.source, min(line.start + heading.end(), end), end)
            )
        elif include := _INCLUDE.match(text):
            self._include(Mention(include[1] or include[2], line))
        elif _DIVISION.match(text):
            self._division(line, text)
        elif self._table(text) or _SILENT.match(text):
            return
        elif re.fullmatch(r"(?:=+|-{2,})\s*", self._text(1)):
            self._heading(1 if "=" in self._text(1) else 2, line)
            self.at += 2
        elif text.startswith(("    ", "\t")) and not self.in_list and not _is_prose(text):
            self.builder.emit(self._verbatim(line), "code")
        else:
            self._paragraph()

    def _verbatim(self, span: Span) -> Run:
        run = Run()
        run.add(span.text, self.source, span.start)
        return run

    def _heading(self, level: int, span: Span) -> None:
        run = self.inline.run(span)
        paper = self.builder.paper
        self.in_list = False
        slug = re.sub(r"[^\w.-]+", "-", run.plain.lower()).strip("-")
        if "\\@ref" in self.source.text:  # bookdown names each heading
            paper.labels.append(Mention(slug, span))
        first = level == 1 and not paper.title and not paper.passages
        alone = first and sum(text.startswith("# ") for text in self.texts) <= 1
        if alone and len(run.plain.split()) > 2 and not re.match(r"\d", run.plain):
            self.builder.title(run)
        else:
            self.flow.heading(level, run)

    def _table(self, text: str) -> bool:
        start = self.at
        if tables.GRID_RULE.match(text):
            end, reader = self._until(r"^\s*(?:[^\s|+]|$)", start), tables.grid_table
        elif "|" in text and tables.PIPE_RULE.match(self._text(1)):
            end, reader = self._until(r"^[^|]*$", start + 2), tables.pipe_table
        elif tables.DASHES.match(self._text(1)) and len(self._text(1).split()) > 1:
            end, reader = (
                self._dashed_end(tables.DASHES.match(text) is not None),
                tables.dashed_table,
            )
        elif tables.DASHES.match(text) and self._text(1).strip():
            end, reader = self._dashed_end(True), tables.dashed_table
            rules = (line for line in self.texts[start:end] if tables.DASHES.match(line))
            if not any(len(line.split()) > 1 for line in rules):
                return False
        else:
            return False
        self.flow.table(reader(self.lines[start:end], self.inline))
        self.at = end
        return True

    def _dashed_end(self, closed: bool) -> int:
        for index in range(self.at + 2, min(len(self.texts), self.at + 500) if closed else 0):
            last = not "".join(self.texts[index + 1 : index + 2]).strip()
            if last and tables.DASHES.match(self.texts[index]):
                return index + 1
            if _HEADING.match(self.texts[index]):
                break
        return self._until(r"^\s*$", self.at)

    def _paragraph(self) -> None:
        text = self.texts[self.at]
        item = _ITEM.match(text)
        self.in_list = bool(item) or (self.in_list and text[0] in " \t")
        end, commented = self.at + 1, text.rfind("<!--") > text.rfind("-->")
        commented = commented and self._closes("-->", end)
        while end < len(self.texts) and (commented or self._continues(end)):
            line = self.texts[end]
            commented = line.rfind("<!--") > line.rfind("-->") or (commented and "-->" not in line)
            end += 1
        span = self._take(end)
        caption = _CAPTION.match(text)
        lead = item or caption or re.match(r"[ \t>]*(?:\| )?", text)
        span = Span(self.source, span.start + (lead.end() if lead else 0), span.end)
        label = self.divisions[-1] if self.divisions else ""
        if figure := _FIGURE.match(self.source.text, span.start, span.end):
            label = self.inline.image(figure, self.source) or label
            alt = self.inline.run(Span(self.source, *figure.span("alt")))
            self.flow.caption(alt, label, of_table=False)
        elif display := _DISPLAY.match(self.source.text, span.start, span.end):
            self.flow.settle()
            run = Run()
            self.inline.latex.fragment(Span(self.source, *display.span(1)), run, maths=True)
            self.builder.emit(run, "equation")
            if display[2]:
                self.inline.label(Span(self.source, *display.span(2)))
        elif caption or label.startswith(("fig-", "tbl-")):
            named = re.search(r"\{[^{}]*?#([\w:.-]+)[^{}]*\}\s*$", span.text)
            label = named[1] if named else label
            self.flow.caption(self.inline.run(span), label, of_table=not label.startswith("fig"))
        else:
            self.flow.paragraph(self.inline.run(span), continues=self.in_list)

    def _continues(self, index: int) -> bool:
        text = self.texts[index]
        following = self.texts[index + 1] if index + 1 < len(self.texts) else ""
        opens_list = self.in_list or self.texts[index - 1].rstrip().endswith(":")
        return not (
            not text.strip(" \t>")
            or any(block.match(text) for block in (_FENCE, _DIVISION, _HEADING, _INCLUDE))
            or (opens_list and _ITEM.match(text))
            or self.lines[index].start in self.note_ends
            or ("|" in text and tables.PIPE_RULE.match(following))
            or re.match(r"\s*(?:<table|\\begin\{(?:table|figure|longtable))", text)
        )

    def _fenced(self, span: Span) -> None:
        opening, _, rest = span.text.partition("\n")
        self.inline.label(Span(self.source, span.start, span.start + len(opening)))
        if re.search(r"\{=(?:la)?tex\}", opening):
            start = span.end - len(rest)
            self._latex(Span(self.source, start, start + len(rest.rstrip().rstrip("`~"))))
            return
        if child := re.search(r"""\bchild *= *["']([^"']+)""", opening):
            self._include(Mention(child[1], span))
        label = ""
        for found in _CHUNK_LABEL.finditer(span.text):
            label = found[1] or found[2]
            place = Span(self.source, *(span.start + at for at in found.span(found.lastindex or 0)))
            # bookdown puts a prefix before the name, and Quarto numbers a cell's several figures.
            names = (label, f"fig:{label}", f"tab:{label}", *(f"{label}-{n}" for n in range(1, 9)))
            self.builder.paper.labels += [Mention(name, place) for name in names]
        for found in _CHUNK_CAPTION.finditer(span.text):
            place = Span(self.source, *(span.start + at for at in found.span(1)))
            self.flow.settle()
            self.builder.place(Float(self.inline.run(place), label))

    def _latex(self, span: Span) -> None:
        self.flow.settle()
        engine = self.inline.latex
        engine.group(tokenize(self.source, span.start, span.end))
        engine.flush()
        engine.preamble = engine.finished = False

    def _division(self, line: Span, text: str) -> None:
        if text.strip(": \t"):
            self.divisions.append(self.inline.label(line))
            if re.search(r"\babstract\b", text):
                self.flow.settle()
                self.builder.enter_abstract()
        elif self.divisions:
            self.flow.settle()
            self.divisions.pop()

    def _include(self, name: Mention) -> None:
        folders = [self.builder.home, self.source.path.parent, *self.builder.folder.roots]
        source = self.builder.load(name, folders)
        if source is None:
            self.builder.paper.all_labels_known = False
            return
        with self.builder.inside(source, name.span):
            _Blocks(source, self.inline, self.flow).read()


def _is_prose(text: str) -> bool:
    """Authors indent paragraphs by habit, and their numbers must still be checked."""
    return re.match(r"\s*[A-Z][a-z]*,?(?: \S+){3}", text) is not None

"""Markdown within a paragraph or cell.

The parser is our own because none of the common ones keeps the column of inline text, or knows
pandoc's citations, attributes and raw LaTeX.
"""

import html
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from claimlock.core.spans import Source, Span
from claimlock.manuscript.builder import Builder, check_nesting
from claimlock.manuscript.model import Mention
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import OPAQUE

if TYPE_CHECKING:
    from claimlock.manuscript.latex.engine import Engine

ATTRIBUTES = r"\{(?:[#.=-]|[\w-]+=)[^{}]{0,2000}\}"
_BRACKETED = r"(?:[^\[\]\\]|\\.|\[(?:[^\[\]\\]|\\.){0,500}+\]){0,5000}+"
_TARGET = r"\((?:[^()]|\([^()]*\)){0,2000}+\)"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_KEY = r"@(?:\{(?P<braced>[^{}\s]+)\}|(?P<key>\w(?:\w|[:.#$%&+?<>~/-](?=\w))*))"
IMAGE = rf"!\[(?P<alt>{_BRACKETED})\](?P<file>{_TARGET})(?P<image_attributes>{ATTRIBUTES})?"
_INLINE = re.compile(
    rf"""(?=[\r\n\\<`$!\[^~*_&{{@h-])(?:
     (?P<newline>\\?(?:\r\n?|\n)[ \t>]*)
    |(?P<bookdown>\\@ref\((?P<bookdown_label>[^()\s]+)\))
    |(?P<escape>\\[^a-zA-Z0-9\r\n])
    |(?P<tex>(?:\\(?:def|newcommand)(?=\\))?\\[a-zA-Z]+\*?(?:\[[^\[\]]*\](?=[\[{{])|{_BRACED})*)
    |(?P<comment><!--(?:(?!<!--).)*?-->)
    |(?P<code>(?P<ticks>`++)(?P<inner>.{{1,2000}}?)(?<!`)(?P=ticks)(?!`)(?P<raw>\{{=\w+\}})?)
    |(?P<display>\$\$.{{1,5000}}?\$\$)
    |(?P<maths>\$(?![\s$])(?:[^$\\]|\\.){{1,2000}}+(?<!\s)\$(?!\d))
    |(?P<image>{IMAGE})
    |(?P<note>\[\^(?P<note_name>[^\]\s]{{1,200}})\])
    |(?P<inline_note>\^\[{_BRACKETED}\])
    |(?P<bracket>\[(?P<shown>{_BRACKETED})\](?P<target>{_TARGET}|{ATTRIBUTES})?)
    |(?P<opaque><[a-z]+:[^\s<>]+>|<[^\s<>@]+@[^\s<>]+>|https?://[^\s<>]*[^\s<>.,;:)\]]
        |\{{\{{<.{{1,500}}?>\}}\}})
    |(?P<script_tag><(?P<script>su[bp])>(?P<scripted>.{{0,500}}?)</(?P=script)>)
    |(?P<tag></?(?P<tag_name>a|b|i|u|p|em|strong|br|span|div|img|center|small|code|font|figure
        |figcaption|details|summary|mark|ins|hr|li|ul|ol|h[1-6])(?:\s+[\w-]+=[^<>]*|\s*/)?>)
    |(?P<struck>~~\S.{{0,2000}}?~~)
    |(?P<raised>\^(?:[^\s^\\]|\\.){{1,200}}+\^|~(?:[^\s~\\]|\\.){{1,200}}+~(?!(?<=[-–(/,]~)))
    |(?P<emphasis>\*{{1,3}}|(?<!\w)_{{1,3}})
    |(?P<entity>&\#?\w{{1,30}};)
    |(?P<attributes>{ATTRIBUTES})
    |(?P<citation>(?<![\w.]){_KEY})
    |(?P<dash>---?))""",
    re.VERBOSE | re.DOTALL,
)
_CITED = re.compile(rf"(?<![\w.\\]){_KEY}")
CROSS_REFERENCE = re.compile(r"(?i:fig|tbl|tab|sec|eq|lst|thm|lem|cor|prp|def|exm|exr|apx)[:-]")


class Inline:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.notes: dict[str, Span] = {}
        self._latex: Engine | None = None
        self._depth = 0

    @property
    def latex(self) -> "Engine":
        if self._latex is None:
            from claimlock.manuscript.latex.document import new_engine

            self._latex = new_engine(self.builder)
        return self._latex

    def run(self, *spans: Span) -> Run:
        run = Run()
        for span in spans:
            self.read(span, run)
            run.mark(" ", Span(span.source, span.end, span.end))
        return run

    def read(self, span: Span, run: Run) -> None:
        self._depth += 1
        check_nesting(self._depth, span)
        source, at = span.source, span.start
        while match := _INLINE.search(source.text, at, span.end):
            run.add(source.text[at : match.start()], source, at)
            if match.lastgroup == "emphasis":
                at = self._emphasis(match, span, run)
            else:
                self._element(match, source, run)
                at = match.end()
        run.add(source.text[at : span.end], source, at)
        self._depth -= 1

    def label(self, attributes: Span) -> str:
        """Record the identifier in `{#name .class}`."""
        found = re.search(r"(?<=[{\s])#([\w:.-]+)", attributes.text)
        if found is None:
            return ""
        start, end = (attributes.start + at for at in found.span(1))
        self.builder.paper.labels.append(Mention(found[1], Span(attributes.source, start, end)))
        return found[1]

    def image(self, match: re.Match[str], source: Source) -> str:
        label = ""
        if match["image_attributes"]:
            label = self.label(Span(source, *match.span("image_attributes")))
        if name := re.match(r"""\(\s*(?:<([^>]+)>|(.+?)(?:\s+["'].*)?\s*\)$)""", match["file"]):
            start, end = (match.start("file") + at for at in name.span(name.lastindex or 0))
            self._figure(Span(source, start, end), label)
        return label

    def _figure(self, name: Span, label: str) -> None:
        if not re.search(r"`|\{\{", name.text):
            folders = [self.builder.home, name.source.path.parent, *self.builder.folder.roots]
            typed = unquote(name.text)
            typed = typed if self.builder.folder.find(typed, folders) else typed.lstrip("/")
            self.builder.figure(Mention(typed, name), folders, label)

    def _emphasis(self, match: re.Match[str], within: Span, run: Run) -> int:
        source, mark = within.source, re.escape(match[0][0])
        text, start, size = source.text, match.end(), len(match[0])
        after = r"(?![^\W_])" if mark == "_" else ""
        closer = {
            1: rf"(?<![\s\\{mark}])(?:{mark}{mark})?({mark})(?!{mark}){after}",
            2: rf"(?<![\s\\])(?:{mark}(?={mark}{mark}))?({mark}{mark}){after}",
            3: rf"(?<![\s\\])({mark}{{3}})",
        }[size]
        # Stars that follow a number mark its significance, or multiply it.
        opens = (
            text[start : start + 1].strip() and not text[match.start() - 1 : start][:1].isdigit()
        )
        end = re.compile(closer).search(text, start + 1, min(within.end, start + 5000))
        if not (opens and end):
            run.add(match[0], source, match.start())
            return start
        before = run.length
        self.read(Span(source, start, end.start(1)), run)
        if size > 1:
            run.bold.append((before, run.length))
        return end.end()

    def _element(self, match: re.Match[str], source: Source, run: Run) -> None:
        def part(name: str) -> Span:
            return Span(source, *match.span(name))

        def trimmed(left: int, right: int) -> Span:
            return Span(source, span.start + left, span.end - right)

        span = Span(source, *match.span())
        match match.lastgroup:
            case "newline":
                run.mark(" ", span)
            case "escape":
                run.mark(" " if match[0][1].isspace() or match[0] == "\\," else match[0][1], span)
            case "bookdown":
                label = Mention(match["bookdown_label"], part("bookdown_label"))
                self.builder.refer(run, [label], span)
            case "tex":
                self.latex.fragment(span, run)
            case "maths" | "display":
                width = 1 + (match.lastgroup == "display")
                self.latex.fragment(trimmed(width, width), run, maths=True)
            case "code":
                self._code(match, source, run)
            case "image":
                self.image(match, source)
                run.mark(OPAQUE, span)
            case "note":
                body = self.notes.pop(match["note_name"], None)
                run.note(self.run(body) if body else Run(), span)
            case "inline_note":
                run.note(self.run(trimmed(2, 1)), span)
            case "bracket":
                self._bracket(match, source, run)
            case "opaque":
                run.mark(OPAQUE, span)
            case "script_tag" | "raised":
                inner = self.run(part("scripted") if match["script"] else trimmed(1, 1))
                raised = match["script"] == "sup" or match[0][0] == "^"
                (run.superscript if raised else run.subscript)(inner, span)
            case "tag":
                self._tag(match, source, run)
            case "entity":
                plain = html.unescape(match[0])
                if plain in ("\u2009", "\u202f"):
                    run.thin_space(source.text[span.end : span.end + 4], source, *match.span())
                else:
                    run.mark(" " if plain.isspace() else plain, span)
            case "attributes":
                self.label(span)
            case "citation":
                self._cite(span, run)
            case "dash":
                run.mark("–" if match[0] == "--" else "—", span)

    def _code(self, match: re.Match[str], source: Source, run: Run) -> None:
        inner = Span(source, *match.span("inner"))
        if match["raw"] in ("{=latex}", "{=tex}"):
            self.latex.fragment(inner, run)
        elif re.match(r"(?:r|\{\w+\}) ", inner.text):
            run.mark(OPAQUE, Span(source, *match.span()))
        elif not match["raw"]:
            run.add(inner.text, source, inner.start)

    def _bracket(self, match: re.Match[str], source: Source, run: Run) -> None:
        span, shown = Span(source, *match.span()), Span(source, *match.span("shown"))
        target = match["target"] or ""
        if not target and _CITED.search(shown.text):
            self._cite(span, run)
        elif not target:
            run.add("[", source, span.start)
            self.read(shown, run)
            run.add("]", source, shown.end)
        elif target.startswith("(#") and CROSS_REFERENCE.match(target, 2):
            name = Span(source, match.start("target") + 2, span.end - 1)
            self.read(shown, run)
            self.builder.paper.references.append(Mention(name.text, name))
        else:
            self.read(shown, run)
            if target.startswith("{"):
                self.label(Span(source, *match.span("target")))
            elif re.fullmatch(r"\([-−\d.,%– ]+\)", target):  # "[0.1, 0.9](12)" is no link
                run.add(target, source, match.start("target"))

    def _cite(self, span: Span, run: Run) -> None:
        keys: list[Mention] = []
        labels: list[Mention] = []
        for found in _CITED.finditer(span.source.text, span.start, span.end):
            place = Span(span.source, *found.span(found.lastindex or 0))
            if CROSS_REFERENCE.match(place.text):
                labels.append(Mention(place.text[0].lower() + place.text[1:], place))
            else:
                keys.append(Mention(place.text, place))
        if labels:
            self.builder.refer(run, labels, span)
        if keys:
            self.builder.cite(run, keys, span)

    def _tag(self, match: re.Match[str], source: Source, run: Run) -> None:
        name, closes = match["tag_name"], match[0].startswith("</")
        for found in re.finditer(r"""\b(src|id)=["']([^"']+)""", match[0]):
            place = Span(source, *(match.start() + at for at in found.span(2)))
            if found[1] == "id":
                self.builder.paper.labels.append(Mention(place.text, place))
            elif name == "img":
                self._figure(place, "")
        if name in ("b", "strong") and not closes:
            run.bold.append((run.length, 1 << 30))
        elif name in ("b", "strong") and run.bold:
            run.bold[-1] = (run.bold[-1][0], run.length)
        elif name in ("br", "p", "div", "li", "img"):
            run.mark(" ", Span(source, *match.span()))

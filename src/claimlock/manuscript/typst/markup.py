"""Typst's markup: paragraphs, headings, lists, emphasis, references and maths."""

import re
from collections.abc import Callable

from claimlock.core.spans import Span
from claimlock.manuscript.builder import Builder, check_nesting
from claimlock.manuscript.model import Mention
from claimlock.manuscript.run import Run
from claimlock.manuscript.text import OPAQUE
from claimlock.manuscript.typst.maths import write_maths
from claimlock.manuscript.typst.syntax import COMMENT, LABEL, MATHS, Parser

_MARKUP = re.compile(
    rf"""(?P<url>https?://[^\s<>\]]*[^\s<>.,;:)\]])
    |(?P<comment>{COMMENT})
    |(?P<heading>(?<![^\r\n])[ \t]*(?P<level>=+)[ \t]+(?P<title>[^\r\n]*))
    |(?P<item>(?<![^\r\n])[ \t]*(?:[-+/]|\d+\.)[ \t]+)
    |(?P<blank>(?:\r\n?+|\n)(?:[ \t]*(?:\r\n?+|\n))+)
    |(?P<escape>\\(?:u\{{(?P<point>[0-9a-fA-F]{{1,4}})\}}|\S|))
    |(?P<block>```.*?```)
    |(?P<raw>`[^`]*`)
    |(?P<maths>{MATHS})
    |(?P<label>{LABEL})
    |(?P<reference>@(?P<key>\w(?:[\w:.-]*\w)?)(?:\[[^\[\]]*\])?)
    |(?P<code>\#(?=[\w(\[{{"]))
    |(?P<strong>(?<![^\W_])\*|\*(?![^\W_]))
    |(?P<emphasis>(?<![^\W_])_|_(?![^\W_]))
    |(?P<short>---?|~)""",
    re.VERBOSE | re.DOTALL,
)
_LOOKS_LIKE_LABEL = re.compile(r"(?:fig|tab|tbl|table|sec|eq|eqn|app|alg|thm)[:_-]")


class Markup:
    """`code` reads what follows a `#`. `labels` tells a cross-reference from a citation."""

    def __init__(
        self, builder: Builder, labels: set[str], code: Callable[[Parser, Run], None]
    ) -> None:
        self.builder, self.labels, self.code = builder, labels, code
        self.body = Run()  # the open paragraph; any other run takes no breaks
        self._depth = 0

    def flush(self, run: Run) -> None:
        if run is self.body:
            self.builder.emit(run)
            run.clear()

    def capture(self, span: Span) -> Run:
        run = Run()
        self.write(span, run)
        return run

    def write(self, span: Span, run: Run) -> None:
        self._depth += 1
        check_nesting(self._depth, span)
        source = span.source
        parser = Parser(source, span.start, span.end)
        bold_from = None
        while found := _MARKUP.search(source.text, parser.at, span.end):
            run.add(source.text[parser.at : found.start()], source, parser.at)
            parser.at = found.end()
            if found["code"]:
                self.code(parser, run)
            elif found["strong"]:
                run.bold += [] if bold_from is None else [(bold_from, run.length)]
                bold_from = run.length if bold_from is None else None
            else:
                self._element(found, Span(source, *found.span()), run)
        run.add(source.text[parser.at : span.end], source, parser.at)
        self._depth -= 1

    def refer(self, name: Span, whole: Span, run: Run) -> None:
        mention = Mention(name.text, name)
        if name.text in self.labels or _LOOKS_LIKE_LABEL.match(name.text):
            self.builder.refer(run, [mention], whole)
        else:
            self.builder.cite(run, [mention], whole)

    def maths(self, span: Span, run: Run) -> None:
        if run is self.body and span.text[:1].isspace() and span.text[-1:].isspace():
            self.flush(run)
            display = Run()
            write_maths(span, display, self.code)
            self.builder.emit(display, "equation")
        else:
            write_maths(span, run, self.code)

    def _element(self, found: re.Match[str], span: Span, run: Run) -> None:
        source = span.source
        inside = Span(source, span.start + 1, span.end - 1)
        match found.lastgroup:
            case "url" | "block":
                run.mark(OPAQUE, span)
            case "heading" if run is self.body:
                self.flush(run)
                title = self.capture(Span(source, *found.span("title")))
                self.builder.heading(len(found["level"]), title)
            case "heading":
                self.write(Span(source, *found.span("title")), run)
            case "item" | "blank":
                run.mark(" ", span)
                if run is self.body:
                    lead_in = found["item"] and not run.length
                    self.flush(run)
                    if found["blank"]:
                        self.builder.new_paragraph()
                    elif lead_in:
                        self.builder.resume_lead_in()
            case "escape":
                point = int(found["point"] or "0", 16)
                plain = chr(point) if 0 < point < 0xD800 else found[0][1:2]
                run.mark(plain.strip() or " ", span)
            case "raw":
                run.add(inside.text, source, inside.start)
            case "maths":
                self.maths(inside, run)
            case "label":
                self.builder.paper.labels.append(Mention(inside.text, inside))
            case "reference":
                self.refer(Span(source, *found.span("key")), span, run)
            case "short":
                run.mark({"~": " ", "--": "–", "---": "—"}[found[0]], span)

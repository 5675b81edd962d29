"""Flattens Typst's maths."""

import re
from collections.abc import Callable

from claimlock.core.spans import Span
from claimlock.manuscript.builder import check_nesting
from claimlock.manuscript.latex.symbols import SYMBOLS as LATEX_SYMBOLS
from claimlock.manuscript.latex.symbols import pairs
from claimlock.manuscript.run import Run
from claimlock.manuscript.typst.syntax import Parser

SYMBOLS = {
    **LATEX_SYMBOLS,
    **pairs(
        """plus.minus ± minus.plus ∓ minus − plus + dot · dot.op · dot.c · lt.eq ≤ gt.eq ≥ eq =
        eq.not ≠ tilde ~ tilde.op ~ arrow.r → arrow → arrow.l ← arrow.t ↑ arrow.b ↓ infinity ∞ oo ∞
        dash.en – dash.em — dots.h … <= ≤ >= ≥ != ≠ -> → << ≪ >> ≫ comma ,"""
    ),
    **dict.fromkeys(("thin", "med", "thick", "wide", "&", "space.nobreak", "space.thin"), " "),
}
_STYLES = "bold upright italic cal bb frak sans mono hat bar overline underline op text".split()
_PART = re.compile(
    r"""(?P<string>"[^"]*")|(?P<escape>\\\S?)|(?P<script>[_^])|(?P<code>\#)
    |(?P<name>[a-zA-Z]{2,}(?:\.[a-z]+)*|[<>!]=|->|<<|>>|&)""",
    re.VERBOSE,
)
_OPERAND = re.compile(r' *(-?\d+(?:\.\d+)?|"[^"]*"|[a-zA-Z]+(?:\.[a-z]+)*|\\?\S)')

Code = Callable[[Parser, Run], None]


def write_maths(span: Span, run: Run, code: Code, depth: int = 0) -> None:
    check_nesting(depth, span)
    source = span.source
    parser = Parser(source, span.start, span.end)
    while part := _PART.search(source.text, parser.at, span.end):
        run.add(source.text[parser.at : part.start()], source, parser.at)
        parser.at = part.end()
        place = Span(source, *part.span())
        if part["string"]:
            run.add(part[0][1:-1], source, part.start() + 1)
        elif part["escape"]:
            run.mark(part[0][1:] or " ", place)
        elif part["code"]:
            code(parser, run)
        elif part["script"]:
            inner = Run()
            if parser.next_is("("):
                write_maths(parser.skip_group(), inner, code, depth + 1)
            elif operand := parser.take(_OPERAND):
                write_maths(Span(source, *operand.span(1)), inner, code, depth + 1)
            (run.superscript if part[0] == "^" else run.subscript)(inner, place)
        elif part[0] in _STYLES and parser.next_is("("):
            start = run.length
            write_maths(parser.skip_group(), run, code, depth + 1)
            run.bold += [(start, run.length)] if part[0] == "bold" else []
        else:
            run.mark(SYMBOLS.get(part[0], part[0]), place)
    run.add(source.text[parser.at : span.end], source, parser.at)

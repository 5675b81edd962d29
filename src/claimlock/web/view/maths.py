"""Finds the formulas in a manuscript's source, and has pandoc turn them into MathML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from claimlock.core.errors import ClaimlockError
from claimlock.core.spans import Source
from claimlock.typeset.pandoc import Job, pandoc
from claimlock.web.view import Node

_DISPLAYS = "equation|align|alignat|gather|multline|eqnarray|flalign|displaymath|dmath"
_MATHS = rf"""\\begin\{{(?P<name>(?:{_DISPLAYS})\*?)\}}(?P<named>.{{1,5000}}?)\\end\{{(?P=name)\}}
    | \$\$(?P<doubled>.{{1,5000}}?)\$\$"""
_INLINE = r"(?P<inline>(?:(?!\n\s*\n)[^$\\`]|\\.){1,2000}+)"
_IN_LATEX = re.compile(
    rf"""(?sx){_MATHS} | \\\[(?P<bracketed>.{{1,5000}}?)\\\] | \\\((?P<round>.{{1,2000}}?)\\\)
    | \\verb(?P<bar>\W)[^\n]*?(?P=bar) | \\. | %[^\n]* | \${_INLINE}\$"""
)
_IN_MARKDOWN = re.compile(rf"(?sx){_MATHS} | \\. | `[^`\n]*` | \$(?![\s$]){_INLINE}(?<!\s)\$(?!\d)")
_DEFINITION = re.compile(r"(?m)^[ \t]*(\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*\})")
_UNPRINTED = re.compile(r"(?<!\\)%.*|\\(?:label|tag\*?)\{[^{}]*\}|\\(?:nonumber|notag|xspace)\b")
_TAGS = frozenset(
    """math mrow mi mn mo mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot
    mtable mtr mtd mstyle mpadded mphantom""".split()
)
_ATTRIBUTES = "display mathvariant stretchy form accent linethickness width columnalign".split()


class Region(NamedTuple):
    """Where a formula was typed, without its delimiters."""

    start: int
    end: int
    display: bool


@lru_cache(maxsize=64)
def regions(source: Source) -> list[Region]:
    suffix = source.path.suffix.lower()
    if suffix == ".typ" or source.encoding is None:
        return []
    pattern = _IN_MARKDOWN if suffix.endswith("md") else _IN_LATEX
    return [
        Region(*found.span(found.lastgroup), found.lastgroup not in ("inline", "round"))
        for found in pattern.finditer(source.text)
        if found.lastgroup and found.lastgroup != "bar"
    ]


def delimited(tex: str, display: bool) -> str:
    """As pandoc's Markdown takes it, on one line."""
    tex = " ".join(_UNPRINTED.sub("", tex).split())
    if display and re.search(r"&|\\\\", tex):
        tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"
    return f"$${tex}$$" if display else f"${tex}$"


def convert(formulas: Iterable[str], sources: Sequence[Source]) -> dict[str, Node]:
    """Those that pandoc can read. The others keep the plain spelling that the checks see."""
    lines = (found for source in sources for found in _DEFINITION.findall(source.text))
    macros = (line for line in lines if line.count("{") == line.count("}"))
    return _convert(tuple(dict.fromkeys(formulas)), tuple(macros))


@lru_cache(maxsize=8)
def _convert(formulas: tuple[str, ...], macros: tuple[str, ...]) -> dict[str, Node]:
    if not formulas:
        return {}
    text = "\n\n".join([*macros, *(f"F{at} {each}" for at, each in enumerate(formulas))])
    job = Job(Source(Path("formulas.md"), text), Path())
    try:
        html, _ = pandoc(job, text, "--from=markdown-raw_html", "--mathml", "--wrap=none")
    except ClaimlockError:
        return {}
    converted = {}
    for at, markup in re.findall(r"(?m)^<p>F(\d+) (<math.*</math>)</p>$", html):
        try:
            converted[formulas[int(at)]] = next(_nodes(fromstring(markup)))
        except (ParseError, IndexError, RecursionError):
            continue
    return converted


def _nodes(element: Element) -> Iterator[Node]:
    tag = element.tag.rpartition("}")[2]
    inner = [node for child in element for node in _nodes(child)]
    if tag in _TAGS:
        kept = {name: element.attrib[name] for name in _ATTRIBUTES if name in element.attrib}
        yield [tag, kept, *(inner or [element.text or ""])]
    elif tag != "annotation":
        yield from inner

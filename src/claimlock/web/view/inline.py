"""One sentence or cell as nodes, with its numbers, citations, formulas and emphasis."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from claimlock.checks.numerals import Numeral, find_numerals
from claimlock.checks.trace import Verdict
from claimlock.core.spans import Source
from claimlock.manuscript.text import CITATION, OPAQUE, REFERENCE, Piece, Text
from claimlock.web.view import Node, maths

_STAND_IN = "7039158"  # starts a numeral that no paper has, to find its place again in MathML
_SPECIAL = re.compile(
    rf"[{CITATION}{REFERENCE}{OPAQUE}]|\^(?:\((?P<long>[^()]{{1,30}})\)|(?P<short>[-−+]?\w+))"
)
_LITERAL = re.compile(
    r"""(?x)(?:\\(?:url|doi|path|email|nolinkurl)\{|<(?=\w+[:@])|(?=https?:))([^\s{}<>]+)
    | \\(?:verb|lstinline)([^\w\s{\[])(.*?)\2 | `([^`]+)`"""
)
_BARE = re.compile(r"\\(?:citet\b|citeal|citeauthor|textcite|Citet)|-?@")
_STYLED = re.compile(
    r"""(?x)\\(?:emph|textit)\{(?P<em>[^{}]*)\} | \\textbf\{(?P<strong>[^{}]*)\}
    | \\texttt\{(?P<code>[^{}]*)\}"""
)
_STYLED_MARKDOWN = re.compile(
    r"""(?x)\*\*(?P<strong>[^*\s][^*\n]*)\*\* | (?<![\w*\\])\*(?P<em>[^*\s][^*\n]*)(?<!\s)\*
    | `(?P<code>[^`\n]+)`"""
)


class Stretch(NamedTuple):
    """The characters of a text that one formula was flattened into."""

    start: int
    end: int
    tex: str
    numbers: list[tuple[Numeral, int]]


class Inline:
    """`names` gives each label's kind and number, as in ("Table", "2")."""

    def __init__(self, numbers: Sequence[Verdict], names: dict[str, tuple[str, str]]) -> None:
        self.names = names
        self.cited: list[tuple[Text, str]] = []  # a citation's id is its position here
        self._formulas: dict[str, Node] = {}
        self._own: dict[Text, list[tuple[Numeral, int]]] = defaultdict(list)
        self._typed: dict[tuple[Path, int], int] = {}
        for at, verdict in enumerate(numbers):
            self._own[verdict.numeral.text].append((verdict.numeral, at))
            self._typed[_place(verdict.numeral)] = at

    def prepare(self, texts: Iterable[Text], sources: Sequence[Source]) -> None:
        """Convert all formulas in one call."""
        found = (each.tex for text in texts for each in self._stretches(text))
        self._formulas |= maths.convert(found, sources)

    def nodes(self, text: Text) -> list[Node]:
        whole: list[tuple[int, int, Node]] = []
        for each in self._stretches(text):
            formula = self._formulas.get(each.tex)
            if formula and (marked := _with_numbers(formula, each.numbers)):
                whole.append((each.start, each.end, marked))
        for numeral, at in self._numbers(text):
            if not any(start < numeral.end and numeral.start < end for start, end, _ in whole):
                written = self._plain(text, numeral.start, numeral.end)
                whole.append((numeral.start, numeral.end, ["number", {"id": at}, *written]))
        nodes, done = list[Node](), 0
        for start, end, node in sorted(whole, key=lambda each: each[0]):
            nodes += [*self._styled(text, done, start), node]
            done = end
        return [*nodes, *self._styled(text, done, len(text.plain))]

    def _numbers(self, text: Text) -> list[tuple[Numeral, int]]:
        """A number in a macro or a shared file has one verdict, and is marked at each use."""
        own = self._own.get(text, [])
        if own and not any(piece.macro for piece in text.pieces):
            return own
        starts = {numeral.start for numeral, _ in own}
        others = (each for each in find_numerals(text) if each.start not in starts)
        return own + [(n, self._typed[_place(n)]) for n in others if _place(n) in self._typed]

    def _stretches(self, text: Text) -> Iterator[Stretch]:
        inside: dict[tuple[Source, maths.Region], list[int]] = defaultdict(list)
        for at, piece in enumerate(text.pieces):
            found = maths.regions(piece.source)
            last = bisect_right(found, piece.start, key=lambda region: region.start) - 1
            if last >= 0 and piece.end <= found[last].end and not piece.macro:
                inside[piece.source, found[last]].append(at)
        done = 0
        for (source, region), own in inside.items():
            tex, first, last = source.text[region.start : region.end], own[0], own[-1]
            while first and _is_called(text.pieces[first - 1], tex):
                first -= 1
            while last + 1 < len(text.pieces) and _is_called(text.pieces[last + 1], tex):
                last += 1
            start, end = text.pieces[first].at, text.pieces[last].at + text.pieces[last].length
            flat = text.plain[start:end]
            start, end = start + flat.startswith(" "), end - flat.endswith(" ")
            numbers = [(n, at) for n, at in self._numbers(text) if start < n.end and n.start < end]
            whole = all(start <= n.start and n.end <= end for n, _ in numbers)
            typed = _with_stand_ins(source, region, numbers) if whole else ""
            # "89.4 ± 0.4" reads best in the text's own type, where its line can also break.
            simple = not region.display and not re.search(r"[^\W\d]|[_^/]", flat)
            if typed and done <= start and not simple and not re.search("[\ue000-\ue002]", flat):
                done = end
                yield Stretch(start, end, maths.delimited(typed, region.display), numbers)

    def _styled(self, text: Text, start: int, end: int) -> Iterator[Node]:
        pieces = text.slice(start, end).pieces
        for style, group in groupby(pieces, _style):
            own = list(group)
            nodes = self._plain(text, start + own[0].at, start + own[-1].at + own[-1].length)
            yield from [[style, {}, *nodes]] if style else nodes

    def _plain(self, text: Text, start: int, end: int) -> Iterator[Node]:
        for found in _SPECIAL.finditer(text.plain, start, end):
            yield text.plain[start : found.start()]
            start = found.end()
            if raised := found["long"] or found["short"]:
                yield ["sup", {}, raised]
            else:
                yield self._mark(text, found.start())
        yield text.plain[start:end]

    def _mark(self, text: Text, at: int) -> Node:
        piece = text.piece_at(at)
        typed = piece.source.text[piece.start : piece.end + 300]
        keys = [key for key in piece.key.split(",") if key]
        if text.plain[at] == OPAQUE:
            literal = _LITERAL.match(typed)
            return ["code", {}, literal[literal.lastindex or 0]] if literal else ["sup", {}, "†"]
        if not keys:
            return piece.source.text[piece.start : piece.end]
        if text.plain[at] == CITATION:
            self.cited += [(text, key) for key in keys]
            ids = list(range(len(self.cited) - len(keys), len(self.cited)))
            opened = re.search(r"[(\[][^)\]]*$", text.plain[:at])
            return ["citations", {"ids": ids, "bare": bool(opened or _BARE.match(typed))}]
        said = re.search(r"(?i)\b(?:fig|tab|sec|eq|app)\w*\.? ?\(?$", text.plain[:at])
        worded = not said and not re.match(r"\\(?:eq|page|sub)?ref\b|\\@ref", typed)
        names = (self.names.get(key, ("", f"[{key}]")) for key in keys)
        shown = ", ".join(f"{kind} {name}".strip() if worded else name for kind, name in names)
        shown = shown.strip("()") if text.plain[:at].endswith("(") and not worded else shown
        return ["reference", {"label": keys[0]}, shown]


def _place(numeral: Numeral) -> tuple[Path, int]:
    span = numeral.span
    return span.source.path, span.start


def _is_called(piece: Piece, tex: str) -> bool:
    return bool(piece.macro) and piece.macro.lstrip("\\") in re.findall(r"\\([A-Za-z]+)", tex)


def _with_stand_ins(
    source: Source, region: maths.Region, numbers: list[tuple[Numeral, int]]
) -> str:
    """Empty if a number was typed elsewhere, as in a macro: it would lose its mark."""
    tex, done = "", region.start
    for nth, (numeral, _) in enumerate(numbers):
        span = numeral.span
        if span.source is not source or not done <= span.start <= span.end <= region.end:
            return ""
        unclosed = span.text.count("{") - span.text.count("}")
        braces = "{" * unclosed + "}" * -unclosed
        tex += f"{source.text[done : span.start]}{{{_STAND_IN}{nth}}}{braces}"
        done = span.end
    return tex + source.text[done : region.end]


def _with_numbers(formula: Node, numbers: list[tuple[Numeral, int]]) -> Node | None:
    waiting = {f"{_STAND_IN}{nth}": each for nth, each in enumerate(numbers)}
    unread = []

    def restored(node: Node) -> Node:
        if isinstance(node, str):
            unread.extend(re.findall(_STAND_IN, node))
            return node
        if node[0] == "mn" and (found := waiting.pop(node[2], None)):
            base, _, power = found[0].written.replace("-", "−").partition("^")
            mark: Node = ["mn", {}, base]
            mark = ["msup", {}, mark, ["mn", {}, power.strip("()")]] if power else mark
            return ["number", {"id": found[1], "maths": True}, mark]
        return [*node[:2], *map(restored, node[2:])]

    marked = restored(formula)
    return None if waiting or unread else marked


@lru_cache(maxsize=64)
def _styles(source: Source) -> list[tuple[int, int, str]]:
    pattern = _STYLED_MARKDOWN if source.path.suffix.lower().endswith("md") else _STYLED
    return [
        (*m.span(m.lastgroup), m.lastgroup) for m in pattern.finditer(source.text) if m.lastgroup
    ]


def _style(piece: Piece) -> str:
    styles = _styles(piece.source)
    last = bisect_right(styles, piece.start, key=lambda each: each[0]) - 1
    return styles[last][2] if last >= 0 and piece.end <= styles[last][1] else ""

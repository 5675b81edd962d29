"""Parses Typst's expressions far enough to find their ends, literals and arguments."""

import re
from dataclasses import dataclass, field
from typing import Literal

from claimlock.core.spans import Source, Span
from claimlock.manuscript.builder import check_nesting

Kind = Literal[
    "content", "string", "number", "maths", "label", "name", "field", "call", "list", "other"
]
NAME = r"[^\W\d](?:[\w-]*\w)?"
LABEL = r"<[\w:.-]+>"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_RAW = r"```.*?```|`[^`]*`"
MATHS = r"\$(?:[^$\\]|\\.)*+\$"
COMMENT = r"(?<!:)//[^\r\n]*|/\*.*?(?:\*/|\Z)"
_GAP = re.compile(rf"(?:\s|{COMMENT})*+", re.DOTALL)
_IN_MARKUP = re.compile(rf"\\.|{_RAW}|{MATHS}|{COMMENT}|[\[\]]|#[\w.-]*[({{]", re.DOTALL)
_IN_CODE = re.compile(rf"{_STRING}|{_RAW}|{MATHS}|{COMMENT}|[\[\](){{}},;\r\n]", re.DOTALL)
_ATOM = re.compile(
    rf"(?P<string>{_STRING})|(?P<number>-?\d+(?:\.\d+)?(?:e-?\d+)?%?(?![a-z]))"
    rf"|(?P<maths>{MATHS})|(?P<label>{LABEL})|(?P<name>{NAME})",
    re.DOTALL,
)
_FIELD = re.compile(rf"\.({NAME})")
_KEY = re.compile(rf'(?:({NAME})|"([^"\n]*)") *:|\.\.')


@dataclass(slots=True, eq=False)
class Node:
    kind: Kind
    span: Span  # inside the brackets or quotes, if it has them
    name: str = ""
    target: "Node | None" = None  # what is called, or whose field is taken
    items: list[tuple[str, "Node"]] = field(default_factory=list)  # key: "" or ".." if none

    def named(self, key: str) -> "Node | None":
        return next((node for name, node in self.items if name == key), None)

    @property
    def positional(self) -> list["Node"]:
        return [node for name, node in self.items if not name]


class Parser:
    def __init__(self, source: Source, at: int, end: int) -> None:
        self.source, self.text, self.at, self.end = source, source.text, at, end
        self._depth = 0

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.text, self.at, self.end)
        self.at = match.end() if match else self.at
        return match

    def next_is(self, characters: str) -> bool:
        return self.at < self.end and self.text[self.at] in characters

    def _nest(self, step: int) -> None:
        self._depth += step
        check_nesting(self._depth, Span(self.source, self.at, self.at))

    def skip_group(self) -> Span:
        """Pass the brackets that open here, and give what is inside them."""
        self._nest(1)
        markup = self.next_is("[")
        start = self.at = self.at + 1
        end = self.end
        while found := (_IN_MARKUP if markup else _IN_CODE).search(self.text, self.at, self.end):
            self.at = found.end()
            if found[0] in ("]", ")", "}"):
                end = found.start()
                break
            if found[0] in ("[", "(", "{") or found[0][0] == "#":
                self.at -= 1
                self.skip_group()
        else:
            self.at = self.end
        self._nest(-1)
        return Span(self.source, start, end)

    def skip_to(self, stops: str) -> None:
        """Pass code up to one of `stops`, or to a bracket that closes outside it."""
        while found := _IN_CODE.search(self.text, self.at, self.end):
            self.at = found.start()
            if found[0] in ("[", "(", "{"):
                self.skip_group()
            elif found[0] in (*stops, ")", "]", "}"):
                return
            else:
                self.at = found.end()
        self.at = self.end

    def expression(self, stops: str) -> Node:
        """A whole expression. One that computes is `other`."""
        self.take(_GAP)
        start = self.at
        node = self.primary()
        after = self.at
        self.skip_to(stops)
        rest = _GAP.match(self.text, after, self.at)
        if rest and rest.end() == self.at:
            return node
        return Node("other", Span(self.source, start, self.at))

    def primary(self) -> Node:
        start = self.at
        if self.next_is("["):
            node = Node("content", self.skip_group())
        elif self.next_is("{"):
            inside = self.skip_group()
            node = self.inner(inside).expression(";")
        elif self.next_is("("):
            items = self.arguments()
            span = Span(self.source, start, self.at)
            alone = (
                len(items) == 1 and not items[0][0] and not span.text[:-1].rstrip().endswith(",")
            )
            node = items[0][1] if alone else Node("list", span, items=items)
        elif atom := self.take(_ATOM):
            kind: Kind = next(k for k in ("string", "number", "maths", "label", "name") if atom[k])
            edge = kind in ("string", "maths", "label")
            node = Node(kind, Span(self.source, start + edge, self.at - edge), atom[0])
        else:
            return Node("other", Span(self.source, start, start))
        return self._suffixes(node, start)

    def inner(self, span: Span) -> "Parser":
        parser = Parser(self.source, span.start, span.end)
        parser._depth = self._depth
        parser._nest(1)
        return parser

    def _suffixes(self, node: Node, start: int) -> Node:
        while node.kind in ("name", "field", "call", "list"):
            if found := self.take(_FIELD):
                name = f"{node.name}.{found[1]}"
                node = Node("field", Span(self.source, start, self.at), name, node)
            elif self.next_is("(["):
                items = self.arguments() if self.next_is("(") else []
                while self.next_is("["):
                    items.append(("", Node("content", self.skip_group())))
                node = Node("call", Span(self.source, start, self.at), node.name, node, items)
            else:
                break
        return node

    def arguments(self) -> list[tuple[str, Node]]:
        self._nest(1)
        self.at += 1
        items = []
        while self.take(_GAP) and self.at < self.end and not self.take(r"[)\]}]"):
            key = self.take(_KEY)
            items.append((key[1] or key[2] or key[0] if key else "", self.expression(",")))
            self.take(",")
        self._nest(-1)
        return items

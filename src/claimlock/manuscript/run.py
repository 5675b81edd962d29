"""Builds a `Text` piece by piece, in the spelling that all formats share."""

import re

from claimlock.core.spans import Source, Span
from claimlock.manuscript.text import OPAQUE, Piece, Text

_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]|[\u00ad\u200b\u2060\ufeff\ue000-\ue002]")
_THIN_SPACES = ("\u2009", "\u202f")
_GROUP_OF_THREE = re.compile(r"\d{3}(?!\d)")
_LEADING_GROUP = re.compile(r"(?<![\w.])\d{1,3}(?:,\d{3})*$")


class Run:
    """Text under construction, with the footnotes and the bold stretches that it holds."""

    __slots__ = ("_parts", "_pieces", "bold", "last", "length", "notes")

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._parts: list[str] = []
        self._pieces: list[Piece] = []
        self.length = 0
        self.last = " "
        self.notes: list[tuple[int, Run]] = []
        self.bold: list[tuple[int, int]] = []

    @property
    def plain(self) -> str:
        return "".join(self._parts).rstrip(" ")

    def tail(self) -> str:
        return "".join(self._parts[-12:])[-24:]

    def add(self, typed: str, source: Source, start: int, macro: str = "") -> None:
        """Characters that stand in the source as they are, from `start`."""
        at = 0
        if "  " in typed or not typed.isprintable():
            for gap in _ODD_SPACE.finditer(typed):
                self._literal(typed[at : gap.start()], source, start + at, macro)
                at = gap.end()
                if gap[0] in _THIN_SPACES:
                    self.thin_space(typed[at : at + 4], source, start + at - 1, start + at, macro)
                elif gap[0].isspace():
                    self.put(" ", source, start + gap.start(), start + at, macro)
        self._literal(typed[at:], source, start + at, macro)

    def _literal(self, typed: str, source: Source, start: int, macro: str) -> None:
        if self.last == " " and typed.startswith(" "):
            typed, start = typed[1:], start + 1
        self.put(typed, source, start, start + len(typed), macro)

    def put(
        self, plain: str, source: Source, start: int, end: int, macro: str = "", key: str = ""
    ) -> None:
        """`plain`, which the source spells otherwise."""
        if self.last == " " and plain.startswith(" "):
            plain = plain[1:]
        if plain:
            self._parts.append(plain)
            self._pieces.append(Piece(self.length, len(plain), source, start, end, macro, key))
            self.length += len(plain)
            self.last = plain[-1]

    def mark(self, plain: str, span: Span, key: str = "") -> None:
        self.put(plain, span.source, span.start, span.end, key=key)

    def thin_space(self, after: str, source: Source, start: int, end: int, macro: str = "") -> None:
        """A thin space, which between groups of digits is a thousands separator."""
        groups = _GROUP_OF_THREE.match(after) and _LEADING_GROUP.search(self.tail())
        self.put("," if groups else " ", source, start, end, macro)

    def append(self, text: Text) -> None:
        for piece in text.pieces:
            plain = text.plain[piece.at : piece.at + piece.length]
            if piece.length == piece.end - piece.start and not piece.key:
                self._literal(plain, piece.source, piece.start, piece.macro)
            else:
                self.put(plain, *piece[2:])

    def extend(self, other: "Run") -> None:
        self.notes += [(self.length + at, note) for at, note in other.notes]
        self.bold += [(self.length + start, self.length + end) for start, end in other.bold]
        self.append(other.text())

    def credit(self, definition: Span, macro: str) -> None:
        """Name the macro of the latest pieces, as far as they were typed in its definition."""
        for index in range(len(self._pieces) - 1, max(len(self._pieces) - 200, -1), -1):
            piece = self._pieces[index]
            within = definition.start <= piece.start < definition.end
            if within and piece.source is definition.source and not piece.macro:
                self._pieces[index] = piece._replace(macro=macro)

    def note(self, body: "Run", span: Span) -> None:
        self.notes.append((self.length, body))
        self.mark(OPAQUE, span)

    def subscript(self, inner: "Run", span: Span) -> None:
        plain = inner.plain
        joins = (plain.isdigit() and not self.last.isdigit()) or plain.startswith(("±", "("))
        if plain and not joins:
            self.mark("_", span)
        self.extend(inner)

    def superscript(self, inner: "Run", span: Span) -> None:
        plain = inner.plain
        follows_number = self.last.isdigit() or self.last == "%"
        if re.fullmatch(r"[-−+] \d+", plain):
            text = inner.text()
            self.mark("^", span)
            self.append(text.slice(0, 1))
            self.append(text.slice(2, len(plain)))
        elif plain in ("∘", "°"):
            self.mark("°", span)
        elif re.fullmatch(r"[*†‡§¶′®™\ue000-\ue002, ]*|st|nd|rd|th|±.*", plain):
            self.extend(inner)
        elif re.fullmatch(r"\d+(?:[,–] ?[\d*†‡]+)+|\d+[*†‡]+", plain) or (
            re.fullmatch(r"[a-h](?:,? ?[a-h])*", plain) and follows_number
        ):
            self.mark(OPAQUE, span)
        elif re.fullmatch(r"[-−–+]?[\w.]+|\(.*\)|.", plain):
            self.mark("^", span)
            self.extend(inner)
        else:
            self.mark("^(", span)
            self.extend(inner)
            self.mark(")", span)

    def is_bold(self) -> bool:
        """Whether the first number, or else the first character, is bold."""
        digit = re.search(r"\d", self.plain) if self.bold else None
        at = digit.start() if digit else 0
        return any(start <= at < end for start, end in self.bold)

    def text(self) -> Text:
        text = Text("".join(self._parts), tuple(self._pieces))
        return text.slice(0, self.length - 1) if self.length and self.last == " " else text

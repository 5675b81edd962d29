"""Plain text that remembers where each character came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from claimlock.core.spans import Source, Span

# Each stands in the text for something that is no prose and whose digits are no numbers.
CITATION = "\ue000"
REFERENCE = "\ue001"
OPAQUE = "\ue002"  # a URL, a footnote mark, a picture, code that a renderer will run


class Piece(NamedTuple):
    """`length` characters of a text, from `at`, that the source spells as `start` to `end`.

    Where the two lengths agree they map one to one; elsewhere (`\\%` read as `%`) only as a whole.
    """

    at: int
    length: int
    source: Source
    start: int
    end: int
    macro: str = ""  # the innermost macro in whose body the characters were typed
    key: str = ""  # of a CITATION or REFERENCE mark: its keys or labels, joined by commas


@dataclass(frozen=True, slots=True, eq=False)
class Text:
    """What a reader of the typeset paper sees. Every character belongs to one piece."""

    plain: str
    pieces: tuple[Piece, ...]

    def piece_at(self, index: int) -> Piece:
        return self.pieces[bisect_right(self.pieces, index, key=lambda piece: piece.at) - 1]

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Where `plain[start:end]` was typed. It stops where the text jumps to another place."""
        end = len(self.plain) if end is None else end
        first = last = self.piece_at(start)
        for piece in self._pieces_in(start, end)[1:]:
            if piece.source is first.source and piece.macro == first.macro:
                last = piece if piece.start >= last.start else last
        return Span(first.source, _cut(first, start, end).start, _cut(last, start, end).end)

    def slice(self, start: int, end: int) -> "Text":
        pieces = (_cut(piece, start, end) for piece in self._pieces_in(start, end))
        return Text(self.plain[start:end], tuple(pieces))

    def _pieces_in(self, start: int, end: int) -> tuple[Piece, ...]:
        if start >= end:
            return ()
        low = bisect_right(self.pieces, start, key=lambda piece: piece.at) - 1
        return self.pieces[low : bisect_left(self.pieces, end, key=lambda piece: piece.at)]


def _cut(piece: Piece, start: int, end: int) -> Piece:
    low, high = max(start - piece.at, 0), min(end - piece.at, piece.length)
    at = piece.at + low - start
    if piece.end - piece.start != piece.length:
        return piece._replace(at=at, length=high - low)
    return piece._replace(at=at, length=high - low, start=piece.start + low, end=piece.start + high)


def join(texts: Iterable[Text]) -> Text:
    plain, at = [], 0
    pieces: list[Piece] = []
    for text in texts:
        pieces.extend(piece._replace(at=piece.at + at) for piece in text.pieces)
        plain.append(text.plain)
        at += len(text.plain)
    return Text("".join(plain), tuple(pieces))

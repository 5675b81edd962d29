"""Looks for the numbers that a paper attributes to a source in that source."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from claimlock.checks.citing.model import Attribution, TextOf, cited_in, unread
from claimlock.checks.numerals import Numeral, find_numerals
from claimlock.checks.trace import Trace, Verdict
from claimlock.core.spans import Source
from claimlock.manuscript.model import Passage
from claimlock.manuscript.text import CITATION, Piece, Text

if TYPE_CHECKING:
    from claimlock.literature.search.passages import Excerpt, SourceText

_CITED = "a cited work's figure"  # the tracer's reason for passing a number over
_CREDITED = re.compile(
    rf"[^\d,;.]{{0,40}}\b(?:reported|found|published|given) (?:by|in) [^\d,;]{{0,40}}{CITATION}"
)
_CLAUSE = re.compile(r";|,? (?:whereas|while|but|and|versus|vs\.|compared (?:to|with)) ")
_ABOUT = re.compile(r"(?i)(?:\b(?:about|around|approximately|roughly|some|circa) |[~≈∼] ?)$")
_ABOVE = re.compile(r"(?i)(?:\b(?:over|above|more than|at least|exceed\w*) |[>≥] ?)$")
_BELOW = re.compile(r"(?i)(?:\b(?:nearly|almost|under|below|(?:less|fewer) than) |[<≤] ?)$")
_FITTING = 5
_ROUGHLY = 0.1
_BOUNDED = 0.25


def check_numbers(trace: Trace, text_of: TextOf) -> Iterator[Attribution]:
    for verdict in filter(_is_attributed, trace.verdicts):
        if keys := cited_in(verdict.numeral.text):
            yield _judge(verdict.numeral, keys, text_of)


def _is_attributed(verdict: Verdict) -> bool:
    numeral = verdict.numeral
    in_a_name = re.search(r"\w[:/]$", numeral.before) or re.match(r"[:/]\d", numeral.after)
    if in_a_name or not isinstance(verdict.where, Passage):
        return False
    if verdict.status == "exempt":
        return verdict.reason == _CITED
    return verdict.status != "traced" and bool(_CREDITED.match(numeral.after))


def _judge(numeral: Numeral, keys: tuple[str, ...], text_of: TextOf) -> Attribution:
    start, end = _clause(numeral)
    own = cited_in(numeral.text, start, end) or keys
    made = partial(Attribution, "number", numeral.span, numeral.written, own)
    words = re.sub(r"(?<!\w)[\d.,]+(?!\w)", " ", numeral.text.plain)
    having = {key: _having(numeral, text_of(key)) for key in keys}
    for key in own:
        # A long paper has nearly any small number somewhere, so the words around it must fit.
        for excerpt in (each for each in _fitting(words, text_of(key)) if each in having[key]):
            return made("found", "", key, excerpt)
    for key in (key for key in (*own, *keys) if having[key]):
        where = "a passage that seems to be about something else"
        reason = (
            f"it is only in {where if key in own else f'{key}, which is cited for something else'}"
        )
        return made("not_checked", reason, key, having[key][0])
    for key in keys:
        for excerpt in _having(numeral, text_of(key), loosely=True)[:1]:
            return made("not_checked", "the source has only a number near it", key, excerpt)
    if reason := unread(keys, text_of):
        return made("not_checked", reason)
    nearest = _fitting(words, text_of(own[0]))
    return made(
        "missing", "no number in the source rounds to it", own[0], next(iter(nearest), None)
    )


def _fitting(words: str, source: "SourceText") -> "list[Excerpt]":
    from claimlock.literature.search.passages import best_excerpts

    return best_excerpts(words, [each for each in source.excerpts if _values(each.text)], _FITTING)


def _clause(numeral: Numeral) -> tuple[int, int]:
    plain = numeral.text.plain
    breaks = [found.start() for found in _CLAUSE.finditer(plain)]
    start = max((at for at in breaks if at < numeral.start), default=0)
    return start, min((at for at in breaks if at >= numeral.end), default=len(plain))


def _having(numeral: Numeral, source: "SourceText", *, loosely: bool = False) -> "list[Excerpt]":
    return [
        excerpt
        for excerpt in source.excerpts
        if not excerpt.in_references
        and any(_agrees(numeral, theirs, loosely) for theirs in _values(excerpt.text))
    ]


@lru_cache(maxsize=50_000)
def _values(printed: str) -> tuple[Numeral, ...]:
    """Read as it stands, and again with decimal commas and spaced thousands undone."""
    printed = re.sub(r"\[[\d,–\- ]+\]", lambda found: found[0] * ("-" in found[0]), printed)
    other = re.sub(r"(?<=\d)(?:·|,(?=\d\d?(?!\d))| ?\. (?=\d))", ".", printed)
    other = re.sub(r"(?<=\d) (?=\d{3}\b)", "", other)
    texts = (
        Text(each, (Piece(0, len(each), Source(Path(), each), 0, len(each)),))
        for each in dict.fromkeys([printed, other])
    )
    return tuple(numeral for text in texts for numeral in find_numerals(text))


def _agrees(ours: Numeral, theirs: Numeral, loosely: bool) -> bool:
    """The sign is left out: papers put it in a word, and extraction loses it."""
    is_percent = [bool(n.unit and n.unit.dimension == "%") for n in (ours, theirs)]
    value, wanted = abs(theirs.value) * theirs.magnitude / ours.magnitude, abs(ours.value)
    values = [value]
    if not is_percent[1] and not theirs.unit and value < 1 and wanted >= 1:
        values.append(value * 100)
    if not is_percent[0] and not ours.unit and wanted < 1 < value:
        values.append(value / 100)
    if ours.unit and theirs.unit:
        symbols = {unit.symbol.partition("/")[0] for unit in (ours.unit, theirs.unit)}
        if ours.unit.dimension == theirs.unit.dimension:
            values = [value * theirs.unit.factor / ours.unit.factor]
        elif len(symbols) > 1:  # a line may break after the slash, or "/year" be a word
            return False
    elif theirs.unit and not is_percent[1] and not loosely:
        return False
    low, high = _leeway(ours, loosely)
    return any(wanted - low <= each <= wanted + high for each in values)


def _leeway(ours: Numeral, loosely: bool) -> tuple[float, float]:
    """How far below and above it the source's value may be. Only a round number is a rough one."""
    size, half = abs(ours.value), ours.step * 0.5000001
    rounded, is_rough = ours.last_place * 0.5000001, loosely or ours.digits <= 2
    if _ABOUT.search(ours.before):
        return (max(rounded, size * _ROUGHLY * loosely),) * 2
    if is_rough and _ABOVE.search(ours.before):
        return 0, max(half, size * _BOUNDED)
    if is_rough and _BELOW.search(ours.before):
        return max(half, size * _BOUNDED) if size >= 1 else size, 0
    if loosely:  # its zeros may be rounding, or its later digits cut off
        return (min(rounded, max(half, size * 0.05)), max(min(rounded, size * 0.05), 1.999 * half))
    return half, half

"""Finds the amounts in a sentence, however they are spelled, with their units and bounds."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from claimlock.checks.numerals import Numeral, find_numerals
from claimlock.manuscript.text import Text

_BOUNDS = {
    "about": r"about|approximately|approx\.|roughly|around|circa|ca\.|close to|an estimated|[~≈∼]",
    "nearly": r"nearly|almost|just (?:under|below)",
    "at most": r"up to|at most|no[t]? (?:more|greater|higher) than|as (?:much|many|high) as"
    r"|a maximum of|≤|<=",
    "at least": r"at least|no[t]? (?:less|fewer|lower) than|a minimum of|≥|>=",
    "above": r"(?:more|greater|higher|larger) than|above|exceed(?:s|ed|ing)?|in excess of|>",
    "below": r"(?:less|fewer|lower|smaller) than|below|under|<",
    "over": r"over",  # "over 90%" is a bound, and "over 5 seeds" is none
}
_BOUND = re.compile(
    "(?i)(?<![a-z])(?:" + "|".join(f"({words})" for words in _BOUNDS.values()) + r") ?[$€£]?$"
    "|([~≈∼])$|([≤])$|([≥])$|(>)$|(<)$"
)
_SENSES = (*_BOUNDS, "about", "at most", "at least", "above", "below")
_TRAILING = re.compile(
    r" or (?:(more|higher|above|older|greater)|less|fewer|lower|below|younger)\b"
)
_SCALE = re.compile(r" (?:thousand|million|billion|trillion)\b|(?:k|K|M|B|bn)\b")
_POINTS = re.compile(r"[ -]?(?:(?:percentage|%)[ -])?(?:points?|pp|pts?)\b")
_TIMES = re.compile(r" ?[×x](?!\w)|[ -]?(?:times|fold)\b")
_UNIT = re.compile(r"[ -]?(?:%|‰|per ?cent\b|[A-Za-zµμ]+2?(?:/[A-Za-zµμ]+)?\b)")
_IN_WORDS = {
    r"(?:one|a)[- ]half|half|halv(?:e[sd]?|ing)": (0.5, "%"),
    r"(?:one|a)[- ]third(?= of|\W*$|,)": (1 / 3, "%"),
    r"two[- ]thirds": (2 / 3, "%"),
    r"(?:one|a)[- ]quarter": (0.25, "%"),
    r"three[- ]quarters": (0.75, "%"),
    r"(?:one|a)[- ]fifth(?= of|\W*$|,)": (0.2, "%"),
    r"(?:one|a)[- ]tenth": (0.1, "%"),
    r"twice|doubl(?:e[sd]?|ing)(?!-)|twofold": (2.0, "×"),
    r"thrice|tripl(?:e[sd]|ing)|threefold": (3.0, "×"),
    r"quadrupl(?:e[sd]?|ing)|fourfold": (4.0, "×"),
    r"fivefold": (5.0, "×"),
    r"tenfold": (10.0, "×"),
    r"a dozen": (12.0, ""),
    r"a hundred": (100.0, ""),
    r"a thousand": (1e3, ""),
    r"a million": (1e6, ""),
}
_WORDED = re.compile("(?i)" + "|".join(rf"\b({words})\b" for words in _IN_WORDS))


@dataclass(frozen=True, slots=True)
class Amount:
    start: int
    end: int
    written: float  # before its unit is applied
    value: float
    dimension: str
    bound: str
    idiom: bool = False  # "one" and "two" are as often words as counts

    @property
    def key(self) -> str:
        return f"{self.written:.12g}"

    def equals(self, other: "Amount") -> bool:
        """A unit may be left out, as in "5 and 6%", but not exchanged for another."""
        if self.dimension == other.dimension:
            return math.isclose(self.value, other.value, rel_tol=1e-9)
        if self.dimension and other.dimension:
            return False
        share = "%" in (self.dimension, other.dimension)
        return self.key == other.key or (share and math.isclose(self.value, other.value))


def find_amounts(text: Text) -> Iterator[Amount]:
    plain = text.plain
    for numeral in find_numerals(text):
        if not re.match(
            r"(?i)one (?:of the (?:\w+est|most|worst)|another|can|hand)\b", plain[numeral.start :]
        ):
            yield _amount(numeral)
    for found in _WORDED.finditer(plain):  # after the numerals, so that "one third" wins over "one"
        value, dimension = list(_IN_WORDS.values())[(found.lastindex or 1) - 1]
        start, bound = _bound(plain, found.start())
        written = value * 100 if dimension == "%" else value
        yield Amount(start, found.end(), written, value, dimension, bound)


def _amount(numeral: Numeral) -> Amount:
    plain, end = numeral.text.plain, numeral.end
    written = value = numeral.value * numeral.magnitude
    dimension = ""
    if numeral.magnitude != 1 and (scale := _SCALE.match(plain, end)):
        end = scale.end()
    if suffix := _POINTS.match(plain, end):
        dimension = "points"
    elif suffix := _TIMES.match(plain, end):
        dimension = "×"
    elif numeral.unit and (suffix := _UNIT.match(plain, end)):
        dimension, value = numeral.unit.dimension, value * numeral.unit.factor
    elif suffix := re.compile(r" ?° ?([CF])\b| degrees ([CF])[a-z]*").match(plain, end):
        dimension = f"°{suffix[1] or suffix[2]}"
    elif numeral.before.endswith(("$", "€", "£")):
        dimension = numeral.before[-1]
    end = suffix.end() if suffix else end
    start, bound = _bound(plain, numeral.start)
    if trailing := _TRAILING.match(plain, end):
        end, bound = trailing.end(), "at least" if trailing[1] else "at most"
    idiom = numeral.spelled and written in (0, 1, 2) and not dimension
    return Amount(start, end, written, value, dimension, bound, idiom)


def _bound(plain: str, start: int) -> tuple[int, str]:
    found = _BOUND.search(plain, max(start - 24, 0), start)
    return (found.start(), _SENSES[(found.lastindex or 1) - 1]) if found else (start, "")

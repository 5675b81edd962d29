"""Finds the numbers in a text, and writes a value the way that the author wrote another."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from claimlock.core.spans import Span
from claimlock.core.units import Unit, parse_unit
from claimlock.manuscript.text import Text

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−", "0123456789-+-")
_POWER = r"(?:\^[-−+]?\d{1,3}|\^\([-−+]?\d{1,3}\)|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})"
_DIGITS = re.compile(
    rf"""(?:10(?P<power>{_POWER})
    |(?P<mantissa>[1-9]\d{{0,2}}(?:,\d{{3}}(?!\d))+(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.)\]])\.\d+)
     (?:[eE](?P<e>[-−+]?\d{{1,3}})(?!\w)|\ ?[×x·*]\ ?10(?P<times>{_POWER}))?)""",
    re.VERBOSE | re.ASCII,
)
_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORD_VALUES = {word: i for i, word in enumerate(_ONES)}
_WORD_VALUES |= {word: 20 + 10 * i for i, word in enumerate(_TENS)}
_SMALL = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_ONES[1:10])}))?|{'|'.join(_ONES)})\b"
_WORDS = re.compile(rf"\b{_SMALL}(?: hundred\b(?:(?: and)? {_SMALL})?)?", re.IGNORECASE)
_MAGNITUDES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_MAGNITUDES |= {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9}
_MAGNITUDE = re.compile(r" (thousand|million|billion|trillion)\b|(k|K|M|B|bn)\b")
_UNIT = re.compile(r"[ -]?(%|‰|per ?cent\b|[A-Za-zµμ]+2?(?:/[A-Za-zµμ]+)?\b)")
_INVERSE = re.compile(r"⁻¹|\^\(?[-−]1(?!\d)")
_PER = re.compile(rf"[ ·]([A-Za-zµμ]{{1,4}})(?:{_INVERSE.pattern})")
_MAX_DIGITS = 40


@dataclass(frozen=True, slots=True, eq=False)
class Numeral:
    """A number as written: `text.plain[start:end]`, with its sign and without its unit."""

    text: Text
    start: int
    end: int
    value: float
    step: float  # one unit in the last place
    digits: int  # significant ones, not counting the trailing zeros of a whole number
    unit: Unit | None = None
    magnitude: float = 1.0  # of a following "million" or "k"; `value` leaves it out
    spelled: bool = False

    @property
    def written(self) -> str:
        return self.text.plain[self.start : self.end]

    @property
    def span(self) -> Span:
        return self.text.span(self.start, self.end)

    @property
    def macro(self) -> str:
        """The macro in whose body it was typed, if any."""
        return self.text.piece_at(self.end - 1).macro

    @property
    def before(self) -> str:
        return self.text.plain[max(self.start - 80, 0) : self.start]

    @property
    def after(self) -> str:
        return self.text.plain[self.end : self.end + 80]

    @property
    def last_place(self) -> float:
        """The step of the last digit that is no trailing zero of a whole number: 100 for 1,400."""
        size = math.floor(math.log10(abs(self.value))) if self.value else -math.inf
        return max(self.step, float(10.0 ** (size - self.digits + 1)))

    def agrees(self, value: float) -> bool:
        """Whether `value` rounds to this numeral. A tie may go either way."""
        return abs(value - self.value) <= self.step * 0.5000001

    def cuts_off(self, value: float) -> bool:
        """Whether this numeral is `value` with its later digits dropped."""
        return value * self.value >= 0 and 0 <= abs(value) - abs(self.value) < self.step * 0.9999999

    def render(self, value: float) -> str:
        """`value` in this numeral's precision and style, as plain text."""
        match = _DIGITS.search(self.written)
        if match is None:
            return _fixed(value, 0)
        mantissa = match["mantissa"] or "1"
        places = len(mantissa.partition(".")[2])
        power = next((name for name in ("e", "times", "power") if match[name]), None)
        if power:
            digits, _, exponent = f"{value:.{places}e}".partition("e")
            return f"{digits}{'e' if power == 'e' else '×10^'}{int(exponent)}"
        text = _fixed(value, places, grouped="," in mantissa)
        if value and not float(text.replace(",", "")):  # would read as zero
            text = _fixed(value, 1 - math.floor(math.log10(abs(value))))
        if mantissa.startswith("."):
            text = re.sub(r"^(-?)0\.", r"\1.", text)
        if self.written[0] == "+" and value >= 0:
            return f"+{text}"
        return text.replace("-", "−") if self.written[0] == "−" else text


def _fixed(value: float, places: int, *, grouped: bool = False) -> str:
    exact = Decimal(f"{value:.15g}")
    rounded = exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=800))
    return format(rounded, ",f" if grouped else "f")


def find_numerals(text: Text) -> list[Numeral]:
    """Every number in `text`, in digits or in words. Digits inside a name (`F1`) are none."""
    found = [*_in_digits(text), *_in_words(text)]
    return sorted(found, key=lambda numeral: numeral.start)


def _in_digits(text: Text) -> Iterator[Numeral]:
    plain = text.plain
    for match in _DIGITS.finditer(plain):
        start, end = match.span()
        before = plain[max(start - 8, 0) : start]
        is_spread = "." in match[0] and re.search(r"\.\d+%?_$", before)  # set as a subscript
        if end - start > _MAX_DIGITS or (
            re.search(r"[^\W\d]$|\^[-−(]?$", before) and not is_spread
        ):
            continue
        mantissa = (match["mantissa"] or "1").replace(",", "")
        raised = (match["e"] or match["times"] or match["power"] or "0").translate(_SUPERSCRIPTS)
        exponent = int(raised.strip("^()"))
        if abs(exponent) > 260:
            continue
        value = float(f"{mantissa}e{exponent}")
        whole, _, fraction = mantissa.partition(".")
        figures = (whole + fraction).lstrip("0") if fraction else whole.strip("0")
        if sign := _sign(plain[max(start - 12, 0) : start]):
            start -= len(sign)
            value = value if sign[0] == "+" else -value
        step = 10.0 ** (exponent - len(fraction))
        yield Numeral(text, start, end, value, step, max(len(figures), 1), *_suffix(plain, end))


def _sign(before: str) -> str:
    """The sign that ends `before`. A dash after a number or a name is a range or a hyphen."""
    if re.search(r"[\d%] [-−–] ?$", before) and not re.search(r"\d [-−]$", before):
        return ""
    match = re.search(
        r"(?:^|[\s(\[{=<>≈~≤≥,;:/→]|\d[–—])([-−+])$|(?:^|[(\[=<>] ?)([-−–] ?)$", before
    )
    return (match[1] or match[2]) if match else ""


def _in_words(text: Text) -> Iterator[Numeral]:
    for match in _WORDS.finditer(text.plain):
        value = 0
        for word in re.findall(r"[a-z]+", match[0].lower()):
            value = value * 100 if word == "hundred" else value + _WORD_VALUES.get(word, 0)
        unit, magnitude = _suffix(text.plain, match.end())
        digits = max(len(str(value).strip("0")), 1)
        yield Numeral(text, *match.span(), value, 1.0, digits, unit, magnitude, spelled=True)


def _suffix(plain: str, end: int) -> tuple[Unit | None, float]:
    magnitude = 1.0
    if scale := _MAGNITUDE.match(plain, end):
        magnitude, end = _MAGNITUDES[scale[1] or scale[2]], scale.end()
    symbol = _UNIT.match(plain, end)
    if symbol is None or _INVERSE.match(plain, symbol.end()):  # `min⁻¹` is no time
        return None, magnitude
    per = _PER.match(plain, symbol.end()) if symbol[1].isalpha() else None
    return parse_unit(symbol[1].replace(" ", "") + (f"/{per[1]}" if per else "")), magnitude

"""The number that one cell holds, however it was typed."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from claimlock.core.units import parse_unit

Cell = str | float  # text is stripped; an empty cell is ""
Mark = Literal[".", ",", "?"]  # the decimal mark; "?" if nothing shows which it is

EMPTY = frozenset(["", "na", "n/a", "n.a.", "nan", "null", "<na>", "#n/a", "nat", r"\n"])
_NO_NUMBER = EMPTY | frozenset(
    "- -- --- – — − . .. ... … ? none nil missing nd n.d. nr inf +inf -inf infinity -infinity"
    " #div/0! #value! #ref! #num! #name? #null! oom dnf timeout failed".split()
)
_MAGNITUDES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
_LONGEST = 120
_LOOK_ALIKES = str.maketrans(
    "−\u00a0\u202f\u2009’０１２３４５６７８９．，％－＋", "-   '0123456789.,%-+"
)
_ORDINARY = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_MARKUP = re.compile(r"\\(?:text|math)?(?:bf|it|rm|emph|underline|num|bm)\b|</?[biu]>|[{}$]")
_STARS = re.compile(r"^\*+|\^?[*†‡]+")
_POWER = re.compile(r" ?[×x·] ?10(?:\^([-+]?\d+)|([⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))")
_LEADING = re.compile(r"[-−+$€£<>*]* ?(\d[\d.,]*\d)(?![\d/:.,-])")
_SHOWS_POINT = re.compile(
    r"(?:0|\d{4,})\.\d+|[\d,]+\.(?:\d\d?|\d{4,})|\d{1,3}(?:(?:,\d{3}){2,}|(?:,\d{3})+\.\d+)"
)
_SHOWS_COMMA = re.compile(r"(?:0|\d{4,}),\d+|\d+,(?:\d\d?|\d{4,})|\d{1,3}(?:\.\d{3})+,\d+")
_MONTH = re.compile(
    r"Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?"
)
_EITHER = re.compile(r"[1-9]\d{0,2},\d{3}")


class Percent(float):
    """A workbook's number that is shown as a percentage, in the scale in which it is shown."""


class Quantity(NamedTuple):
    """A cell's number. `parts` are the rest of a compound cell, as (name, value, unit)."""

    value: float
    unit: str = ""
    parts: tuple[tuple[str, float, str], ...] = ()


def is_missing(cell: Cell) -> bool:
    """Whether the cell is one of the ways to write that there is no number."""
    return cell.lower() in _NO_NUMBER if isinstance(cell, str) else not math.isfinite(cell)


def as_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else repr(cell)


def decimal_mark(cells: Iterable[Cell]) -> Mark:
    """The decimal mark that most cells prove. `1,234` and `1.234` prove nothing."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    if not any("," in text and _LEADING.match(text) for text in texts):
        return "."
    votes = Counter(
        "." if _SHOWS_POINT.fullmatch(match[1]) else "," if _SHOWS_COMMA.fullmatch(match[1]) else ""
        for match in map(_LEADING.match, texts)
        if match
    )
    if votes[","] > votes["."]:
        return ","
    return "." if votes["."] else "?"


def is_ambiguous(cell: Cell) -> bool:
    """Whether the cell's comma may be a decimal mark as well as a thousands separator."""
    match = _LEADING.match(cell) if isinstance(cell, str) else None
    return match is not None and _EITHER.fullmatch(match[1]) is not None


def comma_doubt(where: str, cell: Cell) -> tuple[str, str]:
    return (
        f"{where} was not read: the comma in {cell!r} may mark decimals or thousands",
        "save the numbers with a decimal point and no thousands separator",
    )


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number under either decimal mark."""
    if isinstance(cell, str) and _ORDINARY.fullmatch(cell):
        return True
    return parse_cell(cell, ".") is not None or parse_cell(cell, ",") is not None


def parse_cell(cell: Cell, mark: Mark = ".") -> Quantity | None:
    """The cell's number. None for a word, a date, a range, or a bound such as `<0.001`."""
    if not isinstance(cell, str):
        unit = "%" if isinstance(cell, Percent) else ""
        return Quantity(float(cell), unit) if math.isfinite(cell) else None
    if not cell or len(cell) > _LONGEST or cell[0].isalpha():
        return None
    if mark != "," and _ORDINARY.fullmatch(cell):
        return Quantity(float(cell))
    return _parse(cell, mark == ",")


@cache
def _grammar(comma: bool) -> re.Pattern[str]:
    point, group = (",", r"[. ']") if comma else (r"\.", "[, ']")
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?!\d)|\d+"
    number = rf"[-+]?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    unit = r"%|‰|°?[A-Za-zµμ×][A-Za-zµμ/²³]{0,11}"
    return re.compile(
        rf"""(?P<money>[€£¥]\ ?)?(?P<value>{number})(?:(?P<gap>\ ?)(?P<unit>{unit}|[€£]))?
        (?:\ ?(?:±\ ?(?P<sd>{number})|[(\[]\ ?(?:
            (?:95\ ?%\ ?CI:?\ ?)?(?P<low>{number})\ ?%?\ ?(?:[,;–—-]|to)\ ?(?P<high>{number})\ ?%?
            |(?P<spread>±\ ?|SD\ ?=?\ ?)?(?P<aside>{number})\ ?(?P<share>%)?
        )\ ?[)\]])(?:\ ?(?P<last>{unit}))?)?""",
        re.VERBOSE | re.ASCII,
    )


def _plain(text: str) -> str:
    text = text.translate(_LOOK_ALIKES)
    for spelled, sign in ((r"\pm", "±"), ("+/-", "±"), ("+-", "±"), (r"\times", "×"), (r"\%", "%")):
        text = text.replace(spelled, sign)
    text = _STARS.sub("", _MARKUP.sub("", text))
    text = _POWER.sub(lambda power: "e" + (power[1] or power[2]).translate(_SUPERSCRIPTS), text)
    text = re.sub(r"^(\d+[.,][\d.,]+)-$", r"-\1", text)  # as ledgers print it
    return re.sub(r"^(?:–|- )(?=[\d.])", "-", " ".join(text.split()))


@lru_cache(maxsize=4096)
def _parse(text: str, comma: bool) -> Quantity | None:
    grammar = _grammar(comma)
    match = grammar.fullmatch(text) or grammar.fullmatch(_plain(text))
    if match is None:
        return None
    unit, scale = match["unit"] or match["last"] or (match["money"] or "").strip(), 1.0
    if match["unit"] and not match["gap"]:
        if unit in _MAGNITUDES:
            unit, scale = "", _MAGNITUDES[unit]
        elif unit not in ("x", "×", "°C", "€", "£") and parse_unit(unit) is None:
            return None  # a name, such as 3D or 2nd
    if _MONTH.fullmatch(unit):
        return None
    if match["unit"] and match["last"] and match["unit"] != match["last"]:
        return None

    def number(name: str) -> float:
        digits = re.sub(r"[. ']" if comma else "[, ']", "", match[name])
        return float(digits.replace(",", ".")) * scale

    parts = [(name, number(name), unit) for name in ("sd", "low", "high") if match[name]]
    if match["aside"] and match["share"] and unit != "%":
        parts.append(("percent", number("aside") / scale, "%"))
    elif match["aside"]:
        # Brackets hold an SD, an SE, a t value or a count; only the file's author knows which.
        parts.append(("sd" if match["spread"] else "bracket", number("aside"), unit))
    if not all(math.isfinite(value) for value in (number("value"), *(part[1] for part in parts))):
        return None
    return Quantity(number("value"), unit, tuple(parts))

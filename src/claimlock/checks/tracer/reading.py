"""Reads the grammar around each number: its part in `a ± b [c, d]`, its bound, its derivation."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from claimlock.checks.numerals import Numeral
from claimlock.checks.tracer.labels import Stat
from claimlock.core.units import Unit, parse_unit

Role = Literal["value", "spread", "low", "high", "p", "share", "freedom"]
Operation = Literal["difference", "change", "ratio", "share", "sum"]


@dataclass(eq=False)
class Reading:
    numeral: Numeral
    start: int  # of the whole compound that it is part of
    end: int
    unit: Unit | None  # its own, or the one that ends its range or list
    role: Role = "value"
    head: "Reading | None" = None  # the value whose spread, interval or share this is
    bound: str = ""  # <, >, or ~ for "about"
    cues: set[Stat] = field(default_factory=set)
    operations: dict[Operation, float] = field(default_factory=dict)
    derived: bool = False  # the words say outright that it is a difference or a ratio
    direction: int = 0  # of a word such as "lower", which stands for the sign
    moved_from: Numeral | None = None  # the 84 of "from 84 to 89"
    symbol: str = ""  # the `d` of `d = 0.4`
    magnitude: float = 1.0  # from a "million" after it, a shared power of ten, or its header
    points: bool = False  # of a score or a percentage
    merit: int = 0  # of a word such as "improves", whose sign depends on the measure
    contrast: bool = False  # about what the subject is set against: "from 84", "versus 84"
    counts: bool = False  # a whole number before a plural
    pooled: bool = False  # "across all data sets"
    peers: "list[Reading]" = field(default_factory=list)  # the list that it stands in

    @property
    def key(self) -> tuple[object, ...]:
        """All that it depends on: the text and the place, and what a header or a macro changed."""
        told = (
            self.magnitude,
            self.unit,
            self.role,
            sorted(self.cues),
            self.head is None,
            self.bound,
            self.operations,
        )
        return (
            self.numeral.text.plain,
            self.numeral.start,
            told,
            self.derived,
            self.counts,
            self.contrast,
        )


PREFIXES = {"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9}


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_UNIT = r"(?: ?(?:%|°[CF]?|(?!and\b|to\b|vs\b|or\b|with\b)[A-Za-zµμ/]{1,10}\b))?"
_SPREAD = _any(
    rf"{_UNIT} ?(?:±|\+/?[-−]) ?|{_UNIT}[,;]? ?[(\[]? ?(?:±|(?:s\.?d|s\.?e\.?m?|std"
    r"|standard (?:deviation|error))\.?"
    r" ?(?:of|[=:,])?) ?"
)
_SIDED = re.compile(r"[%)]? ?(?:\^\(?\+|_\(?[-−])")  # 1.6^{+0.2}_{-0.1}
_LOWERED = re.compile(r"%? ?_\(?(?:± ?)?")  # a spread that is set as a subscript
_OPENS = _any(
    rf"{_UNIT}[,;]? ?(?:[(\[]|(?:with an? |[(\[])?(?:\d\d ?% )?"
    r"(?:CI|CrI|HDI|IQR|range|(?:confidence|credible) interval|interquartile range)\b"
    r"(?: \[CI\])?[:,=]? ?(?:of |from )?[(\[]?) ?"
)
_JOINS = _any(rf"{_UNIT} ?(?:[-–—−,;]|to|and) ?")
_RANGE = _any(r" ?%? ?(?:[-–—]|to) ?")
_LISTS = _any(rf"{_UNIT}[)\]]?(?:,? (?:and|or|vs?\.?|versus) |, |; | ?/ ?)")
_LEVEL = _any(r" ?% (?:CI|CrI|HDI|confidence|credible|bootstrap|interval)")
_P = _any(
    r"(?:\b[pq](?:[-_ ]?val(?:ue)?s?|_\w+)?) ?(?:of|was|is|were|[=<>≤≥≈:]{1,2}) ?$"
    r"|\bp[- ]values? (?:below |under |less than )?$"
)
_BELOW = _any(
    r"(?:[<≤]=?|\b(?:less|fewer|lower|smaller|no more) than|\bunder|\bbelow|\bat most|\bwithin) ?$"
)
_ABOVE = _any(
    r"(?:[>≥]=?|\b(?:more|greater|higher|larger) than|\bover|\babove|\bat least|\bexceed\w*) ?$"
)
_ABOUT = _any(
    r"(?:[~≈∼]|\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|close to|ca\.)"
    r"(?: an?)?) ?$"
)
_CONTRAST = _any(
    r"(?:\bvs\.?|\bversus|\bagainst|\bthan|\bcompared (?:to|with)|\binstead of|\brelative to)"
    r"(?: (?:an?|the|only|just|about|average|mean|median|of)\b)* ?[~≈]?$"
)
_OUTSIDE = _any(
    r"\b(?:previous(?:ly)?|prior|earlier|state[- ]of[- ]the[- ]art|published|chance"
    r"|target(?:ed)?|aimed|expected)(?: [\w-]+){0,5} $"
)
_POOLED = _any(
    r"\b(?:across|averaged over|over all) (?:\w+ ){0,2}?"
    r"(?!(?:seed|run|fold|trial|repeat|repetition)s)\w{3,}s\b"
)
_FROM = _any(r"\bfrom(?: (?:an?|the|only|just|about|average|mean|median|of)\b)* [~≈]?$")
_RANGES = _any(
    r"\b(?:rang(?:e[sd]?|ing)|var(?:y|ie[sd]|ying))(?: from| between| of|:|,)?"
    r" (?:[-−]?[\d.]+%? (?:to|and) )?$"
)
_NOUN = re.compile(
    r" (?!(?:and|or|to|for|in|on|with|at|as|vs|points)\b)(?:[A-Za-z-]+ ){0,2}?"
    r"(?:[A-Za-z]+s|(?:wo)?men|mice|people|children|(?:fe)?male|spectra|taxa|were)\b"
)
_COUNTED = re.compile(r" (?!vs\b|versus\b|as\b|was\b|is\b|across\b)[a-z]+s\b")
_CUES = {
    Stat.MEAN: r"means?(?! that)|(?<!-)averag\w+|avg|M ?=",
    Stat.MEDIAN: r"medians?|Mdn|half of(?: all)? the",
    Stat.SUM: r"total\w*|sum\w{0,3}|combined|altogether|in all(?! \w)",
    Stat.MIN: r"min|minimum|lowest|smallest|shortest|fastest|as (?:low|few|little) as|worst",
    Stat.MAX: (
        r"max|maximum|highest|largest|longest|slowest|peak(?:s|ed|ing)? at|as (?:high|many|much) as"
        r"|(?<!went )(?<!goes )(?<!gone )(?<!\bgo )up to|(?<!ed )(?<!ms )best"
    ),
    Stat.SD: r"s\.?d|std|standard deviations?",
    Stat.SE: r"s\.?e\.?m?|standard errors?",
    Stat.Q1: r"IQR|interquartile|quartiles?",
    Stat.LOW: r"CI|CrI|(?:confidence|credible) intervals?",
    Stat.COUNT: r"n ?=|number of|count",
}
_CUE = _any("|".join(rf"(?P<{stat.name}>\b(?:{words})(?![a-z]))" for stat, words in _CUES.items()))
_UP = (
    r"increas|add(?:s|ed|ing)|higher|more|larger|greater|longer|rais|rise|rose|grow|grew"
    r"|above|premium"
    r"|overhead|boost|exceed|additional|extra\b|surpass"
)
_DOWN = (
    r"decreas|reduc|drop|lower|less|fewer|smaller|shorter|cut|declin|fall|fell|sav(?:e|ing)"
    r"|below|diminish|shr[iau]nk|prevent|avert"
)
_BETTER = r"gain|improv|better|outperform|beat|ahead|advantage"
_WORSE = r"costs?\b|worse|behind|los[et]|trail|degrad"
_CHANGE = (
    rf"(?:{_UP}|{_DOWN}|{_BETTER}|{_WORSE}|differ|gap|margin|chang|faster|slower|speed-?up"
    r"|cheaper|varie[sd]|vary)"
)
_CHANGE_BEFORE = _any(
    rf"\bby(?: \w+){{0,2}} ?[~≈+]?$|\b{_CHANGE}\w*(?:(?: (?:in|with) [\w -]{{1,40}})? (?:of|was"
    r"|is))?(?: (?:up to|about|only|roughly|(?:less|more) than|an?))* ?[~≈(=:]? ?$"
    r"|Δ\w* ?= ?$"
)
_CHANGE_AFTER = _any(
    rf"{_UNIT}[ -](?:(?:absolute|relative|average|mean|\w+) )??(?:{_CHANGE}|"
    r"(?:percentage[ -])?points?\b|pp\b)"
)
_POINTS = _any(r"[ -]?(?:%|percent(?:age)?|log)?[ -]?(?:points?|pp|p\.p\.|pts)\b")
_TIMES = _any(r" ?[×x](?![\w ]?\d)(?![a-z])|[ -](?:times|fold)\b")
_FACTOR = _any(r"\b(?:factor|ratio) of(?: about)? $")


def read_numerals(numerals: list[Numeral]) -> list[Reading]:
    """A reading for each number of one sentence or cell."""
    readings = [Reading(n, n.start, n.end, n.unit or _hidden_percent(n)) for n in numerals]
    for reading in readings:
        reading.magnitude = _magnitude(reading.numeral)
        symbol = re.search(r"(?<![\w^])([A-Za-z])(?: ?\([\d., ]+\))? ?= ?$", reading.numeral.before)
        reading.symbol = symbol[1] if symbol else ""
    values = [
        r for r in readings if not _LEVEL.match(r.numeral.after) and not is_shared_power(r.numeral)
    ]
    _find_compounds(values)
    heads = [reading for reading in values if reading.head is None]
    _find_lists(heads)
    for reading in values:
        _read_words(reading, heads)
    return readings


def _hidden_percent(numeral: Numeral) -> Unit | None:
    """LaTeX takes a bare % for a comment, but the author meant a percentage."""
    span = numeral.span
    return parse_unit("%") if span.source.text[span.end : span.end + 1] == "%" else None


def _magnitude(numeral: Numeral) -> float:
    if shared := re.match(r"(?: ?± ?[\d.]+)?\) ?[×x·] ?10\^([-−]?\d\d?)", numeral.after):
        return 10.0 ** int(shared[1].replace("−", "-"))
    prefix = None if numeral.unit else re.match(r" ?([kKMG])[a-z]{2,}/", numeral.after)
    return PREFIXES[prefix[1]] if prefix else numeral.magnitude


def is_shared_power(numeral: Numeral) -> bool:
    """Whether it is the power of ten in `(2.7 ± 0.2)×10^8`."""
    return numeral.written.startswith("10^") and bool(re.search(r"\d\) ?[×x·] ?$", numeral.before))


def _between(left: Reading, right: Reading) -> str:
    return left.numeral.text.plain[left.numeral.end : right.numeral.start]


def _find_compounds(readings: list[Reading]) -> None:
    for at, reading in enumerate(readings):
        before, after = reading.numeral.before, reading.numeral.after
        if _P.search(before) and not reading.unit and not re.match(r" ?[a-zµ]+/", after):
            reading.role = "p"
        elif re.search(r"(?:\b[tFrQz]|χ\^?2|χ²) ?\((?:[\d.]+, ?)?$", before) and after[:1] in ",)":
            reading.role = "freedom"
        if not at or reading.role != "value":
            continue
        previous = readings[at - 1]
        head, gap = previous.head or previous, _between(previous, reading)
        following = readings[at + 1] if at + 1 < len(readings) else None
        if previous.role in ("p", "freedom") or re.fullmatch(
            r"(19|20)\d\d", previous.numeral.written
        ):
            continue
        if (
            _SPREAD.fullmatch(gap)
            or (_LOWERED.fullmatch(gap) and _is_decimal_pair(previous, reading))
            or _SIDED.fullmatch(gap)
        ):
            _attach(reading, head, "spread")
        elif (
            following
            and _OPENS.fullmatch(gap.replace("], ", " ").replace("), ", " "))
            and _JOINS.fullmatch(_between(reading, following))
            and (
                re.match(rf"{_UNIT} ?[)\]]", following.numeral.after)
                or re.search("(?i)CI|IQR|interval", gap)
            )
            and reading.numeral.value <= following.numeral.value + 5 * abs(following.numeral.value)
        ) or (following and gap in ("; ", ", ") and _encloses(reading, following, previous)):
            _attach(reading, head, "low")
            _attach(following, head, "high")
        elif (
            re.fullmatch(r"(?: \w+)? ?\(", gap) and re.match(r" ?%\)", after) and not previous.unit
        ):
            reading.role, reading.head = "share", head
            head.cues.add(Stat.COUNT)
        elif (
            re.fullmatch(r" ?\(", gap)
            and after.startswith(")")
            and previous.head is None
            and (previous.numeral.step < 1 or previous.start == 0)
        ):
            reading.head = head  # a spread or a share: only the evidence can tell
            reading.cues |= {Stat.SD, Stat.SE, Stat.SHARE}
            reading.role = "spread"
        elif (
            previous.role == "value"
            and _RANGE.fullmatch(gap)
            and not _FROM.search(previous.numeral.before)
        ):
            previous.role, reading.role = "low", "high"
            previous.unit = previous.unit or reading.unit
            if previous.magnitude == 1 and previous.numeral.value < reading.numeral.value:
                previous.magnitude = reading.magnitude
            previous.end, reading.start = reading.end, previous.start
        elif _JOINS.fullmatch(gap) and (
            re.search(r"(?i)\b(?:rang|var)\w+ (?:from|between) $", previous.numeral.before)
            or _is_lone_interval(previous, reading)
        ):
            previous.role, reading.role = "low", "high"
            previous.unit = previous.unit or reading.unit
    for reading in readings:
        if reading.head:
            inside = reading.numeral.text.plain[reading.head.start : reading.end]
            opened = len(re.findall(r"[(\[]", inside)) > len(re.findall(r"[)\]]", inside))
            closing = re.match(rf"{_UNIT} ?[)\]]", reading.numeral.after) if opened else None
            reading.head.end = max(
                reading.head.end, reading.end + (closing.end() if closing else 0)
            )
    for part, whole in pairwise(readings):
        if part.head is None and re.fullmatch(r" (?:out )?of (?:the )?|/", _between(part, whole)):
            part.end = whole.end  # in "63 of 308 (20%) in one arm", the arm is that of all three
        elif (
            part.head
            and part.role == "share"
            and re.fullmatch(r" ?%\) of (?:the )?", _between(part, whole))
        ):
            part.head.end = whole.end
    for reading in readings:
        if reading.head:
            reading.start, reading.end = reading.head.start, reading.head.end
            if reading.role != "share":
                reading.unit = reading.unit or reading.head.unit


def _encloses(low: Reading, high: Reading, value: Reading) -> bool:
    """As in `(HR 2.2; 1.9-2.7)`, once an earlier sentence has said what the interval is."""
    closed = _RANGE.fullmatch(_between(low, high)) and high.numeral.after.startswith(")")
    return bool(closed) and low.numeral.step == high.numeral.step == value.numeral.step < 1


def _is_decimal_pair(value: Reading, spread: Reading) -> bool:
    return value.head is None and value.numeral.step < 1 and spread.numeral.step < 1


def _is_lone_interval(low: Reading, high: Reading) -> bool:
    """Whether the two are an interval with no value before it, as in a column of intervals."""
    opens = re.search(
        r"^[(\[] ?$|\b(?:CI|CrI|HDI|IQR|interval)[:=,]? ?(?:of |was |is )?[(\[] ?$",
        low.numeral.before,
    )
    closes = re.match(rf"{_UNIT} ?[)\]]", high.numeral.after)
    return (
        bool(opens and closes) and low.role == "value" and low.numeral.value <= high.numeral.value
    )


def _attach(part: Reading, head: Reading, role: Role) -> None:
    part.role, part.head = role, head
    if role == "spread" and head.magnitude == 1 and part.numeral.value < head.numeral.value:
        head.magnitude = part.magnitude  # 3.2 ± 0.4 million
    if head.unit is None and (unit := part.unit or _unit_after_bracket(part)):
        head.unit = unit


def _unit_after_bracket(reading: Reading) -> Unit | None:
    match = re.match(r"[)\]] ?(%|[A-Za-zµ/]+)", reading.numeral.after)
    return parse_unit(match[1]) if match else None


def _find_lists(heads: list[Reading]) -> None:
    for left, right in pairwise(heads):
        gap = left.numeral.text.plain[left.end : right.start]
        if left.unit:
            unlike = None if right.unit else _COUNTED.match(right.numeral.after)
        else:
            unlike = re.match(r" (?!and\b|or\b|vs\b|versus\b)[A-Za-z]", gap)
        if left.role == right.role and _LISTS.fullmatch(gap) and gap != "/" and not unlike:
            left.peers = left.peers or [left]
            left.peers.append(right)
            right.peers = left.peers
        elif re.fullmatch(rf"{_UNIT} to (?:about )?", gap) and _FROM.search(left.numeral.before):
            left.unit, right.moved_from = left.unit or right.unit, left.numeral
    for reading in heads:
        bare = re.match(
            r"[,;]| (?:and|or|vs|versus)\b| ?/", reading.numeral.text.plain[reading.end :]
        )
        if reading.peers and reading.unit is None and bare:
            last = reading.peers[-1]
            is_share = last.unit and last.unit.dimension == "%" and last.numeral.value <= 100
            reading.unit = None if is_share and reading.numeral.value > 500 else last.unit


def _read_words(reading: Reading, heads: list[Reading]) -> None:
    plain, head = reading.numeral.text.plain, reading.head or reading
    before = reading.numeral.before
    reading.bound = next(
        (
            sign
            for sign, words in (("~", _ABOUT), ("<", _BELOW), (">", _ABOVE))
            if words.search(before)
        ),
        "",
    )
    if reading.bound == ">" and re.search(r"(?i)\bover $", before) and not reading.unit:
        reading.bound = ""  # "over 5 seeds"
    first, last = (head.peers[0], head.peers[-1]) if head.peers else (head, head)
    lead, rest = plain[max(first.start - 160, 0) : first.start], plain[last.end : last.end + 60]
    reading.contrast = not reading.bound.strip("~") and bool(
        _CONTRAST.search(plain[max(head.start - 50, 0) : head.start])
    )
    reading.contrast |= bool(_FROM.search(lead) and re.search(r"\bto (?:\w+ )?[-−~≈]?\.?\d", rest))
    reading.contrast |= bool(_OUTSIDE.search(lead))
    reading.contrast &= head.role == "value"
    ranged = reading.role in ("low", "high") and bool(_RANGES.search(lead))
    reading.counts = (
        reading.numeral.step >= 1
        and not reading.unit
        and not ranged
        and bool(
            _NOUN.match(rest)
            or re.match(r"/\d| (?:out )?of \d", reading.numeral.after)
            or re.search(r"\d/$", lead)
        )
    )
    if reading.head:
        inside = plain[head.numeral.end : reading.numeral.start]
        reading.cues |= cues_in(inside) or cues_in(lead + rest[:25])
        if "range" in inside:
            reading.cues = {Stat.MIN}
    else:
        at = bisect_left(heads, first.numeral.start, key=lambda other: other.numeral.start)
        earlier = max(
            (o.end for o in heads[max(at - 4, 0) : at] if o.end <= first.start), default=0
        )
        clause = plain[max(earlier, first.start - 160) : first.start]
        near = list(_CUE.finditer(clause.rpartition(";")[2]))[-2:]
        near += [m for m in _CUE.finditer(re.split(r"[,;()\d]|\band\b", rest)[0]) if m.start() < 25]
        found = {Stat[str(match.lastgroup)] for match in near}
        superlative = any(match[0].endswith("st") for match in near)
        if superlative and (lead.endswith("(") or found & {Stat.MEAN, Stat.MEDIAN}):
            found -= {Stat.MIN, Stat.MAX}  # "highest in spring (4.2)" ranks ordinary values
        apart = reading.counts or re.search(r"= ?$", lead)
        carried = set() if apart else cues_in(lead) & {Stat.MEAN, Stat.MEDIAN}
        reading.cues |= {Stat.MIN} if ranged and not found - {Stat.MEAN} else found or carried
    if reading.role == "spread" and _SIDED.match(head.numeral.after):
        head.cues |= {Stat.MEAN, Stat.MEDIAN}
    elif reading.role == "spread" and not head.cues & {Stat.MEAN, Stat.MEDIAN}:
        head.cues = {Stat.MEAN}
    elif reading.role == "spread" and "±" in before[-3:]:
        head.cues.add(Stat.MEAN)
    reading.pooled = bool(reading.cues) and bool(_POOLED.search(lead[-80:] + " " + rest))
    if head.role in ("value", "low", "high"):
        _read_derivation(reading, lead, rest)


def cues_in(text: str) -> set[Stat]:
    return {Stat[str(match.lastgroup)] for match in _CUE.finditer(text)}


def _read_derivation(reading: Reading, lead: str, rest: str) -> None:
    percent = reading.unit is not None and reading.unit.dimension == "%"
    signed = (reading.head or reading).numeral.written[0] == "+"
    before, after = _CHANGE_BEFORE.search(lead[-90:]), _CHANGE_AFTER.match(rest)
    if (
        before
        and before[0].lower().startswith("by")
        and not re.search(_CHANGE, lead, re.IGNORECASE)
    ):
        before = None
    if after and (
        re.match(r"\w*-", rest[after.end() :]) or (reading.counts and "than" not in rest)
    ):
        after = None
    reading.derived = bool(before or after or signed)
    nearby = lead[-70:] + " " + rest[:30]
    strength = 1.0 if reading.derived else 0.05 * bool(re.search(rf"(?i)\b{_CHANGE}", nearby))
    if re.match(r" times (?:under|for|in|with|per|by|on|during|across)\b", rest) and not before:
        reading.operations = {"ratio": 0.05}  # how often, more likely than how much more
    elif _TIMES.match(rest) or _FACTOR.search(lead):
        reading.derived, reading.operations = True, {"ratio": 1.0}
    elif _POINTS.match(rest) and (
        before
        or re.match(r"(?i)[ -]?(%|percent|pp)", rest)
        or re.search(rf"(?i)\b{_CHANGE}", nearby)
    ):
        reading.derived, reading.points, reading.operations = True, True, {"difference": 1.0}
    elif percent and strength:
        absolute = (
            0.9 if re.search("(?i)absolute", nearby) else 0.05 if "relative" in nearby else 0.35
        )
        reading.operations = {
            "change": strength * (1 - absolute),
            "difference": strength * absolute,
        }
    elif strength:
        reading.operations = {"difference": strength}
    if (
        percent
        and not reading.derived
        and (reading.role == "share" or rest.lstrip("% ").startswith("of "))
    ):
        reading.operations["share"] = 0.1
    if Stat.SUM in reading.cues:
        reading.operations["sum"] = 0.3
    words = re.findall(
        rf"(?i)\b(?:({_UP})|({_DOWN})|({_BETTER})|({_WORSE}))",
        after[0] if after else lead[-70:] if before else "",
    )
    if words:
        up, down, better, worse = words[-1]
        reading.direction, reading.merit = bool(up) - bool(down), bool(better) - bool(worse)

"""Weighs a number against the facts that its words point at.

The words give each fact a chance of being the one meant. A number is traced when the facts that
equal it hold far more of that chance than a coincidence would give them, and no nearer word names
a rival. It is a mismatch only when the words leave one value, and that value is another.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from claimlock.checks.numerals import Numeral
from claimlock.checks.trace import Status
from claimlock.checks.tracer.derive import derivations
from claimlock.checks.tracer.facts import Facts, Over
from claimlock.checks.tracer.labels import Stat, read_label
from claimlock.checks.tracer.query import Odds, Option, Query
from claimlock.checks.tracer.reading import Reading

_AHEAD = 0.05  # the least chance of a match, against that of the best-named other value
_MISREAD = 0.015  # how often the words seem to point at the wrong kind of thing altogether
_CONVINCING = 5.0  # times the chance of a coincidence
_LEAST_COINCIDENCE = 5e-4  # however long a number is, it may have been copied from the wrong place
_CUT_OFF = 0.2  # how often authors drop digits, against rounding them
_MAX_MATCHES = 40


@dataclass
class Outcome:
    status: Status
    reason: str = ""
    options: list[Option] = field(default_factory=list)
    confidence: float = 0.0  # that the matching options are no coincidence
    matches: list[Option] = field(default_factory=list)
    named: bool = False  # the words point at a measure that the evidence holds
    cut_off: bool = False
    suspect: bool = False  # ambiguous in a way that looks like a fault
    equal: list[Option] = field(default_factory=list)  # in value, whatever the words say


def judge(facts: Facts, query: Query) -> Outcome:
    if not len(facts):
        return Outcome("unsupported", "no evidence")
    reading = query.reading
    odds = Odds(facts, query)
    derived = derivations(facts, query)
    meant = sorted([*_best(facts, odds, reading), *derived], key=lambda option: -option.chance)
    named = any(_measure_strength(facts, query, o) >= 0.6 and o.chance > 0.05 for o in meant[:3])
    if reading.bound in ("<", ">") and reading.role == "p":
        return _judge_bound(facts, query, meant, named)

    low, high = _interval(reading)
    found, density, alike = _matches(facts, odds, reading, derived, low, high)
    matches = [option for option in found if not _contradicted(facts, query, option)]
    mass = sum(option.chance for option in matches)
    wrong = _wrong(facts, query, meant, low, high)
    if wrong and wrong[0].chance > 10 * mass:
        return Outcome("mismatch", wrong[1], [wrong[0], *found[:2]], 0.0, [], True, equal=found)

    # Facts of another order of magnitude were never in the running, however well they are named.
    running = alike + odds.nothing + _MISREAD * (1 - alike)
    coincidence = max(_coincidence(reading, high - low) * running, density)
    ratio = mass / coincidence
    confidence = ratio / (ratio + _CONVINCING)
    if matches:
        best = matches[0]
        plain = mass > 0.5 * running and _is_named(facts, query, best) and density < mass / 3
        ahead = mass >= _AHEAD * _strongest_rival(facts, reading, meant, best, low, high)
        if plain or (ratio >= _CONVINCING and ahead and _is_grounded(facts, query, best)):
            cut_off = not low <= best.value <= high
            return Outcome(
                "traced",
                "",
                matches[:3],
                max(confidence, 0.6),
                matches,
                named,
                cut_off,
                equal=found,
            )
    near = [
        o for o in meant[:40] if o.chance * _likeness(reading.numeral, o.value) > coincidence * 2
    ]
    plausible = [option for option in found if option.chance > coincidence * 0.2]
    options = [*plausible[:3], *(option for option in near if option not in found)][:5]
    if not options:
        return Outcome(
            "unsupported", "no such value", meant[:2] if named else [], 0.0, [], named, equal=found
        )
    if plausible and plausible[0].backwards:
        reason = "the evidence has this change going the other way"
    elif plausible and plausible[0] not in matches:
        reason = "equals a value that the words do not name"
    else:
        reason = "may be a coincidence" if plausible else "close to a value that the words suggest"
    suspect = not plausible or plausible[0] not in matches
    return Outcome(
        "ambiguous", reason, options, confidence * 0.5, matches, named, suspect=suspect, equal=found
    )


def _strongest_rival(
    facts: Facts, reading: Reading, meant: list[Option], best: Option, low: float, high: float
) -> float:
    """The chance of the best-named other value that an author might have mistaken for this one."""
    value = abs(reading.numeral.value)
    rivals = (
        o for o in meant if not low <= o.value <= high and value / 3 < abs(o.value) < value * 3
    )
    return max(
        (
            o.chance
            * (1.0 if is_slip(reading.numeral, o.value) or _are_akin(facts, o, best) else 0.2)
            for o in rivals
        ),
        default=0.0,
    )


def _are_akin(facts: Facts, one: Option, other: Option) -> bool:
    a, b = one.facts[0], other.facts[0]
    return bool(facts.shape[a] == facts.shape[b] and facts.stat[a] == facts.stat[b])


def _interval(reading: Reading) -> tuple[float, float]:
    """The values of which the number is a fair statement."""
    numeral = reading.numeral
    value, half = numeral.value, numeral.step * 0.5000001
    last_place = numeral.last_place
    if reading.bound == "~":
        half = max(half, min(last_place * (0.5 if numeral.digits == 1 else 1), abs(value) * 0.15))
    elif reading.bound:
        reach = max(min(last_place, abs(value) * 0.2), numeral.step)
        return (value - reach, value) if reading.bound == "<" else (value, value + reach)
    return value - half, value + half


def _coincidence(reading: Reading, width: float) -> float:
    """How often a number about something else would be this one. Round ones are common."""
    numeral = reading.numeral
    width = max(width, numeral.last_place * 0.5)
    breadth = 8 if reading.role == "p" else 4  # of the natural logarithms of such numbers
    return max(min(width / max(abs(numeral.value), width) / breadth, 0.2), _LEAST_COINCIDENCE)


def _signs(reading: Reading) -> tuple[float, ...]:
    unsigned = reading.numeral.value > 0 and (reading.derived or reading.direction < 0)
    return (1.0, -1.0) if unsigned else (1.0,)


def _matches(
    facts: Facts, odds: Odds, reading: Reading, derived: list[Option], low: float, high: float
) -> tuple[list[Option], float, float]:
    """The options equal to the number; the chance of one beside it; that of all of its size."""
    numeral, width = reading.numeral, high - low
    around = (low - 10 * width, high + 10 * width)
    sized = sorted((numeral.value / 4, numeral.value * 4))
    sized = [min(sized[0], low), max(sized[1], high + numeral.step)]
    matches, nearby, alike = [], 0.0, 0.0
    for scale in {s * sign for scales in odds.scales for s in scales for sign in _signs(reading)}:
        close = facts.between(*sorted((sized[0] / scale, sized[1] / scale)))
        if not len(close):
            continue
        chances = odds.chances[close] * odds.shares(abs(scale))[facts.kind[close]]
        alike += float(chances.sum())
        values = facts.values[close] * scale
        beside = np.flatnonzero((values >= around[0]) & (values <= around[1]))
        close, chances, values = close[beside], chances[beside], values[beside]
        fit = _fit(numeral, values, low, high)
        nearby += float(chances[fit == 0].sum())
        chances = chances * fit
        for at in np.argsort(-chances, kind="stable")[:_MAX_MATCHES].tolist():
            if chances[at] > 0:
                matches.append(
                    Option(float(values[at]), float(chances[at]), (int(close[at]),), scale=scale)
                )
    fits = _fit(numeral, np.array([option.value for option in derived]), low, high)
    for option, weight in zip(derived, fits.tolist(), strict=True):
        alike += option.chance * (sized[0] <= option.value <= sized[1])
        if weight:
            matches.append(option._replace(chance=option.chance * weight))
        elif around[0] <= option.value <= around[1]:
            nearby += option.chance
    matches.sort(key=lambda option: (-option.chance, option.facts))
    return matches[:_MAX_MATCHES], nearby / 20, min(alike, 1.0)


def _fit(numeral: Numeral, values: np.ndarray, low: float, high: float) -> np.ndarray:
    excess = np.abs(values) - abs(numeral.value)
    cut = (excess >= 0) & (excess < numeral.step * 0.9999999) & (values * numeral.value > 0)
    return np.where((values >= low) & (values <= high), 1.0, cut * _CUT_OFF * (numeral.digits > 1))


def _best(facts: Facts, odds: Odds, reading: Reading) -> list[Option]:
    """The facts that the words favour, each at the scale that brings it nearest to the number."""
    options = []
    target = abs(reading.numeral.value) or reading.numeral.step
    for fact in odds.best(40):
        value, scales = float(facts.values[fact]), odds.scales[facts.kind[fact]]
        scale = min(
            scales,
            key=lambda s: (
                abs(math.log(abs(value * s) / target or 1e-99)) - 0.3 * math.log(scales[s])
            ),
        )
        if value < 0 and len(_signs(reading)) == 2:
            scale = -scale
        options.append(Option(value * scale, float(odds.chances[fact]), (fact,), scale=scale))
    return options


def _likeness(numeral: Numeral, value: float) -> float:
    """How likely it is that an author who meant `value`, and erred, would write this number."""
    written, meant = abs(numeral.value), abs(value)
    if not written or not meant:
        return 1e-4
    distance = abs(math.log(written / meant))
    anything = min(numeral.step / written, 0.3) * 0.6 / (1 + (distance / 0.5) ** 2)
    return anything + (0.4 / 9 / numeral.digits**0.5 if is_slip(numeral, value) else 0.0)


def is_slip(numeral: Numeral, value: float) -> bool:
    """Whether one digit is wrong, or two are exchanged."""
    if abs(value) > 1e15 * numeral.step:
        return False
    written, meant = (str(round(abs(x) / numeral.step)) for x in (numeral.value, value))
    if len(written) != len(meant):
        return False
    wrong = [at for at, pair in enumerate(zip(written, meant, strict=True)) if pair[0] != pair[1]]
    exchanged = len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(written) == sorted(meant)
    return len(wrong) == 1 or exchanged


def _contradicted(facts: Facts, query: Query, option: Option) -> bool:
    """Whether the words name a rival of one of the option's labels more plainly than that label."""
    if option.step < 0 or option.backwards:
        return option.backwards
    if (
        query.foreign
        and _measure_strength(facts, query, option) < 0.3
        and read_label(facts.measure(option.facts[0]))[1]
    ):
        return True
    own = {name for fact in option.facts[:2] for name in facts.names[fact].tolist()}
    plain = {
        name: said
        for name, said in query.said.items()
        if said >= 0.6 and (name not in query.namings or query.namings[name].strength >= 0.75)
    }
    # Where a table's other cells agree on a label, they name it as well as a header would.
    plain |= {n: s for n, s in query.support.items() if s >= 0.75 and n not in plain}
    for at, (slot, name) in enumerate(facts.slots(option.facts[0])):
        names = {int(facts.names[fact, at]) for fact in option.facts[:2]}
        mine = max(max(query.said.get(n, 0.0), query.support.get(n, 0.0) * 0.8) for n in names)
        if not facts.nameable[name] and slot.role == "measure":
            continue
        for rival, said in plain.items():
            if said > mine + 0.22 and rival not in own and facts.are_rivals(name, rival):
                if not any(_share_words(query, rival, n) for n in own):
                    return True
    return False


def _share_words(query: Query, rival: int, name: int) -> bool:
    """Whether the words that name the rival are all part of the name too, as `loss` of `test loss`."""
    known = query.namings
    return (
        rival in known
        and name in known
        and set(known[rival].positions) <= set(known[name].positions)
    )


def _strength(query: Query, name: int) -> float:
    """How firmly a name is tied to the number. In prose, its neighbours can only suggest one."""
    support = query.support.get(name, 0.0)
    return max(
        query.said.get(name, 0.0), query.nearby.get(name, 0.0), support if support > 0.7 else 0.0
    )


def _measure_strength(facts: Facts, query: Query, option: Option) -> float:
    fact = option.facts[0]
    slots = [(slot, name) for slot, name in facts.slots(fact) if facts.nameable[name]]
    measures = [name for slot, name in slots if slot.role == "measure"]
    if facts.stat[fact] == Stat.P and query.reading.role == "p":
        return 1.0
    return max((_strength(query, name) for name in measures or [n for _, n in slots]), default=0.0)


def _is_grounded(facts: Facts, query: Query, option: Option) -> bool:
    """Whether any words at all tie the number to the option. Equal values alone never do."""
    if option.step < 0 or option.facts[0] in query.series:
        return True
    names = [name for fact in option.facts[:2] for _, name in facts.slots(fact)]
    tied = max((max(_strength(query, n), query.support.get(n, 0.0)) for n in names), default=0.0)
    fact, reading = option.facts[0], query.reading
    counted = facts.kinds[facts.kind[fact]].hint == "count" and option.is_direct
    if counted and (Stat.COUNT in reading.cues or (reading.counts and reading.numeral.digits > 2)):
        return True
    if reading.role == "p" and facts.stat[fact] == Stat.P and reading.numeral.digits > 1:
        return True
    return tied >= (0.25 if query.reading.numeral.digits >= 3 else 0.45)


def _is_named(facts: Facts, query: Query, option: Option) -> bool:
    """Whether the words give the measure, and every label inside the file that has a rival."""
    fact = option.facts[0]
    if fact in query.series:
        return True
    if _measure_strength(facts, query, option) < 0.62:
        return False
    stat, reading = Stat(facts.stat[fact]), query.reading
    announced = stat in reading.cues or reading.head or query.stat_support.get(stat, 0) > 0.7
    if facts.over[fact] and not announced and (stat, facts.over[fact]) != (Stat.MEAN, Over.REPEATS):
        return False
    return all(
        _strength(query, name) >= 0.5
        for fact in option.facts[:2]
        for at, (slot, name) in enumerate(facts.slots(fact))
        if slot.role == "row" and facts.nameable[name] and len(facts.siblings(fact, at)) > 1
    )


def _wrong(
    facts: Facts, query: Query, meant: list[Option], low: float, high: float
) -> tuple[Option, str] | None:
    """The value that the number should have been, if the words leave no doubt of it."""
    reading, numeral = query.reading, query.reading.numeral
    by_value: dict[int, list[tuple[float, Option]]] = defaultdict(list)
    for option in meant[:60]:
        if abs(option.value) < 1e15 * numeral.step:
            weight = option.chance * _likeness(numeral, option.value)
            by_value[round(option.value / numeral.step)].append((weight, option))
    if not by_value or reading.role == "freedom":
        return None
    alike = max(by_value.values(), key=lambda group: sum(weight for weight, _ in group))
    best = alike[0][1]
    if _fit(numeral, np.array([best.value]), low, high)[0] or _contradicted(facts, query, best):
        return None
    # Values within one step of each other would be put right alike.
    key = round(best.value / numeral.step)
    alike = [pair for near in (key - 1, key, key + 1) for pair in by_value.get(near, [])]
    best = best._replace(chance=sum(option.chance for _, option in alike))
    unseen = max(1 - sum(option.chance for option in meant[:60]), 0.0)
    others = sum(weight for group in by_value.values() for weight, _ in group)
    share = sum(weight for weight, _ in alike) / (
        others + unseen * _likeness(numeral, numeral.value * 2.01)
    )
    if share < 0.75 or query.listed or _is_excused(facts, query, best):
        return None

    gap = abs(math.log(abs(best.value / numeral.value))) if best.value and numeral.value else 9.0
    slip = is_slip(numeral, best.value)
    if _is_named(facts, query, best) and best.chance > 0.35:
        if reason := _other_scale(facts, numeral, best):
            return best, reason
        if (query.in_table and not query.cautious) or (
            slip and numeral.digits > 1 + query.cautious
        ):
            return (best, "differs") if gap < math.log(30) or best.chance > 0.9 else None
        exact = _measure_strength(facts, query, best) > 0.95 and best.chance > 0.9
        if (gap < math.log(3) or exact or reading.role == "p") and not query.cautious:
            return best, "differs"
    if (
        slip
        and gap < 0.1
        and numeral.digits >= 3
        and best.chance > 0.1
        and _measure_strength(facts, query, best) > 0.35
        and not query.cautious
    ):
        return best, "one digit differs"
    if best.step < 0 and reading.derived and best.chance > 0.3 and gap < 0.7 and not query.cautious:
        return best, "does not follow from the numbers beside it"
    return None


def _is_excused(facts: Facts, query: Query, best: Option) -> bool:
    """Whether a number that differs from `best` may still be honest."""
    reading, numeral = query.reading, query.reading.numeral
    if reading.bound in ("<", ">"):
        return (best.value < numeral.value) == (reading.bound == "<")
    if reading.bound == "~" and abs(best.value - numeral.value) <= 0.12 * abs(numeral.value):
        return True
    if abs(best.value - numeral.value) <= numeral.last_place / 2 and abs(numeral.value) >= 1000:
        return True
    if best.is_direct and reading.derived and reading.head is None and not query.in_table:
        return bool(facts.stat[best.facts[0]] != Stat.CHANGE)
    if best.is_direct and any(best.facts == other.facts for other in query.operands):
        return True  # the sentence already gives that value, so this is another
    worked_out = facts.over[best.facts[0]] or not best.is_direct
    if abs(best.value - numeral.value) < numeral.step * (1.0 if worked_out else 0.55):
        return True  # rounded twice
    if facts.stat[best.facts[0]] in (Stat.COUNT, Stat.SHARE) and not query.in_table:
        # Papers count unions of groups, and subsets after exclusions, which no label names.
        if (
            not is_slip(numeral, best.value)
            or abs(best.value - numeral.value) > 0.1 * numeral.value
        ):
            return True
    stored = float(facts.values[best.facts[0]])
    places = len(f"{stored:.12g}".partition(".")[2])
    coarse = (
        best.is_direct and 0 < places < 6 and 10.0**-places * abs(best.scale) > numeral.step * 1.01
    )
    return coarse and abs(best.value - numeral.value) <= 10.0**-places * abs(best.scale) / 2


def _other_scale(facts: Facts, numeral: Numeral, best: Option) -> str:
    if numeral.agrees(-best.value):
        return "the sign differs"
    stored = float(facts.values[best.facts[0]])
    return "the unit or scale differs" if best.is_direct and numeral.agrees(stored) else ""


def _judge_bound(facts: Facts, query: Query, meant: list[Option], named: bool) -> Outcome:
    """A bound on a p-value is true of many tests, so the words alone must pick the test."""
    reading = query.reading
    tests = [option for option in meant if facts.stat[option.facts[0]] == Stat.P]
    total = sum(option.chance for option in tests)
    if total < 0.3:
        return Outcome("unsupported", "no such test", tests[:2])
    limit = reading.numeral.value
    inclusive = bool(set(reading.numeral.before[-3:]) & set("≤≥="))
    true = [
        o
        for o in tests
        if (inclusive if o.value == limit else (o.value < limit) == (reading.bound == "<"))
    ]
    share = sum(option.chance for option in true) / total
    if share > 0.9 and (
        _is_named(facts, query, true[0]) or (share > 0.99 and _is_grounded(facts, query, true[0]))
    ):
        return Outcome("traced", "", true[:1], 0.0, [], named)
    if (
        share < 0.1
        and tests[0] not in true
        and _is_named(facts, query, tests[0])
        and not query.cautious
    ):
        return Outcome("mismatch", "the bound does not hold", tests[:1], 0.0, [], True)
    return Outcome("ambiguous", "several tests may be meant", tests[:3], 0.0, [], named)

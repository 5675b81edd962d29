"""Weighs a number against the facts that its words point at.

The words give each fact a chance of being the one meant. A number is traced when the facts that
equal it hold far more of that chance than a coincidence would give them, and no nearer word names
a rival. It is a mismatch only when the words leave one value, and that value is another.
"""

import re
from dataclasses import dataclass, field, replace

from claimlock.checks.numerals import Numeral
from claimlock.checks.trace import Status
from claimlock.checks.tracer.derive import derivations
from claimlock.checks.tracer.facts import Facts, Over
from claimlock.checks.tracer.faults import find_fault
from claimlock.checks.tracer.labels import Stat, is_superseded
from claimlock.checks.tracer.matching import (
    best_named,
    chance_of_coincidence,
    find_matches,
    interval,
    is_slip,
    likeness,
)
from claimlock.checks.tracer.query import Odds, Option, Query
from claimlock.checks.tracer.reading import Reading
from claimlock.checks.tracer.ties import (
    is_as_well_named,
    is_contradicted,
    is_grounded,
    is_left_open,
    is_named,
    is_outranked,
    is_passed_over,
    measure_strength,
    strays_from_head,
)

_AHEAD = 0.05  # the least chance of a match, against that of the best-named other value
_MISREAD = 0.015  # how often the words seem to point at the wrong kind of thing altogether
_NEGLIGIBLE = 0.005  # of the best match's chance
_CONVINCING = 3.0  # times the chance of a coincidence
_UNNAMED = 10.0  # the same, where only the value tells a fact from its siblings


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
    return facts.memo.recall(query.key, lambda: _judge(facts, query))


def _judge(facts: Facts, query: Query) -> Outcome:
    reading = query.reading
    odds = Odds(facts, query)
    stored = best_named(facts, odds, reading)
    derived = derivations(facts, query, stored[:1])
    meant = sorted([*stored, *derived], key=lambda option: -option.chance)
    named = any(measure_strength(facts, query, o) >= 0.6 and o.chance > 0.05 for o in meant[:3])
    if reading.bound in ("<", ">") and reading.role == "p":
        return _judge_bound(facts, query, meant, named)

    low, high = interval(reading)
    equal, density, alike = find_matches(facts, odds, reading, derived, low, high)
    tops = [option for option in meant[:3] if option.chance > 0.1 * meant[0].chance]
    matches: list[Option] = []
    for option in equal:
        if matches and option.chance < _NEGLIGIBLE * matches[0].chance:
            break
        if not is_contradicted(facts, query, option) and not any(
            is_outranked(facts, query, option, top) for top in tops
        ):
            matches.append(option)
    mass = sum(option.chance for option in matches)
    # Facts of another order of magnitude were never in the running, however well they are named.
    running = alike + odds.nothing + _MISREAD * (1 - alike)

    if mass < _AHEAD and (fault := _fault(facts, query, meant, equal, running)):
        right, reason = fault
        is_sure = right.chance * _AHEAD > mass and not _is_a_part(facts, query, equal, right)
        if is_sure and not is_as_well_named(facts, query, equal, right):
            return Outcome("mismatch", reason, [right, *equal[:2]], named=True, equal=equal)

    coincidence = max(chance_of_coincidence(reading, high - low) * running, density)
    ratio = mass / coincidence
    confidence = ratio / (ratio + _CONVINCING)
    outcome = Outcome("traced", "", matches[:3], max(confidence, 0.6), matches, named, equal=equal)
    if matches:
        best = matches[0]
        if meant and meant[0].chance > mass and _is_set_aside(facts, best, meant[0]):
            reason = "equals a value in a file that seems to be superseded"
            return Outcome("ambiguous", reason, [best, meant[0]], named=named, suspect=True)
        plain = mass > 0.5 * running and is_named(facts, query, best) and density < mass / 3
        ahead = mass >= _AHEAD * _strongest_rival(facts, reading, meant, best, low, high)
        ahead &= not (meant and is_passed_over(facts, query, best, meant[0]))
        needed = _UNNAMED if is_left_open(facts, query, best) else _CONVINCING
        if plain or (ratio >= needed and ahead and is_grounded(facts, query, best)):
            return replace(outcome, cut_off=not low <= best.value <= high)
    return _in_doubt(
        replace(outcome, confidence=confidence / 2), reading.numeral, meant, coincidence
    )


def _fault(
    facts: Facts, query: Query, meant: list[Option], equal: list[Option], running: float
) -> tuple[Option, str] | None:
    """Slices that could not vouch for the number raise no doubt about what it should be."""
    if query.listed or not meant or meant[0].chance < 0.003 * running:
        return None
    suspects, void, void_alike = [], 0.0, 0.0
    value = abs(query.reading.numeral.value)
    for option in meant[:60]:
        if is_outranked(facts, query, option, meant[0]) or strays_from_head(facts, query, option):
            void += option.chance * option.is_direct
            void_alike += (
                option.chance * option.is_direct * (value / 4 < abs(option.value) < value * 4)
            )
        else:
            suspects.append(option)
    equals_another = bool(equal) and equal[0].chance > 0.01 * running
    equals_another |= query.reading.numeral.digits > 2 and any(
        option.is_direct and option.facts[0] in facts.shown for option in equal
    )
    left = max(1 - void, 0.2)
    if void:
        suspects = [Option(o.value, o.chance / left, *o[2:]) for o in suspects]
    running = max(running - void_alike, _MISREAD) / left
    return find_fault(facts, query, suspects, running, equals_another=equals_another)


def _is_a_part(facts: Facts, query: Query, equal: list[Option], whole: Option) -> bool:
    """Whether the number is one condition's value, which may itself be the mean that is meant."""
    pooled, reading = facts[whole.facts[0]], query.reading
    if pooled.over != Over.CONDITIONS or reading.cues - {Stat.MEAN} or query.in_table:
        return False
    return reading.numeral.digits > 2 and any(
        option.is_direct and facts[option.facts[0]].measure == pooled.measure for option in equal
    )


def _is_set_aside(facts: Facts, option: Option, current: Option) -> bool:
    files = (facts.origin(each.facts[0]).place.file for each in (option, current))
    return [*map(is_superseded, files)] == [True, False] and current.chance > 3 * option.chance


def _in_doubt(
    outcome: Outcome, numeral: Numeral, meant: list[Option], coincidence: float
) -> Outcome:
    """Ambiguous if some option is worth the author's look, and else unsupported."""
    plausible = [option for option in outcome.equal if option.chance > coincidence * 0.2]
    near = [o for o in meant[:40] if o.chance * likeness(numeral, o.value) > coincidence * 2]
    options = [*plausible[:3], *(option for option in near if option not in outcome.equal)][:5]
    if not options:
        hints = [o for o in meant[:2] if outcome.named and 0.3 < o.value / (numeral.value or 1) < 3]
        return Outcome(
            "unsupported", "no such value", hints, named=outcome.named, equal=outcome.equal
        )
    suspect = not plausible or plausible[0] not in outcome.matches
    if not plausible:
        reason = "close to a value that the words suggest"
    elif plausible[0].backwards:
        reason = "the evidence has this change going the other way"
    else:
        reason = "equals a value that the words do not name" if suspect else "may be a coincidence"
    return replace(outcome, status="ambiguous", reason=reason, options=options, suspect=suspect)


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
    if (
        facts.kinds[facts.kind[a]].hint == facts.kinds[facts.kind[b]].hint == "count"
        and facts[a].family != facts[b].family
    ):
        return True
    return bool(facts[a].shape == facts[b].shape and facts[a].stat == facts[b].stat)


def _judge_bound(facts: Facts, query: Query, meant: list[Option], named: bool) -> Outcome:
    """A bound on a p-value is true of many tests, so the words alone must pick the test."""
    reading = query.reading
    tests = [option for option in meant if facts[option.facts[0]].stat == Stat.P]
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
        is_named(facts, query, true[0])
        or (
            share > 0.97
            and (is_grounded(facts, query, true[0]) or max(query.support.values(), default=0) > 0.8)
        )
    ):
        return Outcome("traced", "", true[:1], 0.0, [], named)
    if (
        share < 0.1
        and tests[0] not in true
        and is_named(facts, query, tests[0])
        and not query.cautious
        and not re.search(r"(?i)\b(?:all|both|each) \S+ ?$", reading.numeral.before)
    ):
        return Outcome("mismatch", "the bound does not hold", tests[:1], 0.0, [], True)
    return Outcome("ambiguous", "several tests may be meant", tests[:3], 0.0, [], named)

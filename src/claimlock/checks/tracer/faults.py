"""Decides when a number that matches nothing is surely wrong, and what it should have been."""

import math
import re
from collections import defaultdict

import numpy as np

from claimlock.checks.numerals import Numeral
from claimlock.checks.tracer.facts import Facts, Over
from claimlock.checks.tracer.labels import Stat
from claimlock.checks.tracer.matching import fit, interval, is_slip, likeness
from claimlock.checks.tracer.query import Option, Query
from claimlock.checks.tracer.ties import (
    is_contradicted,
    is_grounded,
    is_named,
    is_one_of_many,
    measure_strength,
)

_RECRUITED = re.compile(r"(?i)enrol|recruit|screened|invited|approached|contacted")


def find_fault(
    facts: Facts, query: Query, meant: list[Option], running: float, *, equals_another: bool
) -> tuple[Option, str] | None:
    """The value that the number should have been, and why, if the words leave no doubt of it.

    `running` is the chance of all that the number could be about, given its order of magnitude.
    """
    if not meant or meant[0].chance < 0.005 * running:
        return None
    for suspect in _sole_suspect(query.reading.numeral, meant):
        own = {name for fact in suspect.facts for name in facts[fact].names}
        if fit(query.reading.numeral, np.array([suspect.value]), *interval(query.reading))[0]:
            return None
        if is_contradicted(facts, query, suspect) or any(map(own.isdisjoint, query.required)):
            continue
        reason = _charge(facts, query, suspect, running, equals_another)
        other = facts[meant[0].facts[0]].measure != facts[suspect.facts[0]].measure
        if reason == "differs" and other and meant[0].chance > 4 * suspect.chance:
            continue  # the words favour another measure, and only its size chose this one
        if reason and not _is_excused(facts, query, suspect):
            return suspect, reason
    return None


def _charge(facts: Facts, query: Query, best: Option, running: float, equals_another: bool) -> str:
    numeral = query.reading.numeral
    gap = abs(math.log(abs(best.value / numeral.value))) if best.value and numeral.value else 9.0
    sure = best.chance / running if gap < math.log(4) else best.chance
    slip = is_slip(numeral, best.value)
    last_digit = slip and abs(best.value - numeral.value) < 9.5 * numeral.last_place
    if sure > 0.35 and is_named(facts, query, best):
        if reason := _other_scale(facts, numeral, best):
            return reason
        if last_digit and numeral.digits > 1 + query.cautious:
            return "the last digit differs"
        exact = measure_strength(facts, query, best) > 0.75 and sure > 0.65
        far = math.log(30 if query.in_table else 3)
        if (gap < far or exact or query.reading.role == "p") and not query.cautious:
            return "differs"
    # The longer a number, the less likely that it comes within one digit of a fact by chance.
    needed = {1: 2.0, 2: 0.5, 3: 0.06}.get(numeral.digits, 0.005) * (1 + 4 * query.cautious)
    needed /= 3 if best.facts[0] in facts.shown and numeral.digits > 2 else 1
    pooled = (
        facts[best.facts[0]].over
        and Stat.SUM <= facts[best.facts[0]].stat <= Stat.MAX
        and sure < 0.5
    )
    coarse = best.is_direct and math.isclose(best.value / numeral.step % 10, 0, abs_tol=1e-9)
    if (
        last_digit
        and not (coarse and numeral.step >= 1)  # a stored 130 may be anything from 125 to 135
        and sure > needed
        and not (equals_another or pooled or is_one_of_many(facts, query, best))
        and is_grounded(facts, query, best)
        and (numeral.digits > 2 or measure_strength(facts, query, best) > 0.5)
    ):
        return "the last digit differs"
    if best.step < 0 and sure > 0.3 and gap < 0.7 and not (query.cautious or equals_another):
        return "does not follow from the numbers beside it"
    return ""


def _sole_suspect(numeral: Numeral, meant: list[Option]) -> list[Option]:
    """The options for the one value that explains the numeral as an error, with its chance."""
    by_value: dict[int, list[tuple[float, Option]]] = defaultdict(list)
    for option in meant[:60]:
        if abs(option.value) < 1e15 * numeral.step:
            weight = option.chance * likeness(numeral, option.value)
            by_value[round(option.value / numeral.step)].append((weight, option))
    if not by_value:
        return []
    total = sum(option.chance for option in meant[:60])
    key = max(by_value, key=lambda key: sum(weight for weight, _ in by_value[key]))
    plainest = max(by_value, key=lambda key: sum(option.chance for _, option in by_value[key]))
    certain = sum(option.chance for _, option in by_value[plainest]) > 0.88
    key = plainest if certain else key
    # Values within one step of each other would be put right alike.
    alike = [pair for near in (key, key - 1, key + 1) for pair in by_value.get(near, [])]
    weights = sum(weight for group in by_value.values() for weight, _ in group)
    weights += max(1 - total, 0.0) * likeness(numeral, numeral.value * 2.01)
    if not certain and sum(weight for weight, _ in alike) < 0.7 * weights:
        return []
    chance = sum(option.chance for _, option in alike)
    return [
        option._replace(chance=chance) for _, option in alike[:3] if option.chance > 0.15 * chance
    ]


def _is_excused(facts: Facts, query: Query, best: Option) -> bool:
    """Whether a number that differs from `best` may still be honest."""
    reading, numeral = query.reading, query.reading.numeral
    if reading.counts and facts.kinds[facts.kind[best.facts[0]]].fraction:
        return True
    if numeral.digits == 1 and facts[best.facts[0]].over == Over.CONDITIONS:
        return True
    is_count = reading.symbol in ("n", "N") or (reading.counts and not reading.cues)
    is_count &= bool(facts[best.facts[0]].over) or measure_strength(facts, query, best) < 0.95
    if is_count and reading.magnitude == 1 and not float(best.value).is_integer():
        return True
    if reading.role == "freedom" and facts[best.facts[0]].stat != Stat.FREEDOM:
        return True
    if not best.is_direct and not reading.derived:
        return True
    of_whole = all(facts.values.item(fact).is_integer() for fact in best.facts)
    if best.step < 0 and of_whole and best.value.is_integer() and not numeral.value.is_integer():
        return True  # whole numbers, such as two counts of layers, differ by a whole number
    if reading.bound in ("<", ">"):
        return (best.value < numeral.value) == (reading.bound == "<")
    if reading.bound == "~" and abs(best.value - numeral.value) <= 0.12 * abs(numeral.value):
        return True
    if abs(best.value - numeral.value) <= numeral.last_place / 2 and abs(numeral.value) >= 1000:
        return True
    if best.is_direct and reading.derived and reading.head is None and not query.in_table:
        return bool(facts[best.facts[0]].stat != Stat.CHANGE)
    if best.is_direct and any(best.facts == other.facts for other in query.operands):
        return True  # the sentence already gives that value, so this is another
    if reading.moved_from is not None and reading.moved_from.agrees(best.value):
        return True
    if numeral.cuts_off(best.value) and numeral.value >= 10:
        return True
    worked_out = facts[best.facts[0]].over or not best.is_direct
    if abs(best.value - numeral.value) < numeral.step * (1.0 if worked_out else 0.55):
        return True  # rounded twice
    # Papers count unions of groups, and subsets after exclusions, which no label names.
    counted = facts[best.facts[0]].stat in (Stat.COUNT, Stat.SHARE) and not query.in_table
    near = is_slip(numeral, best.value) and abs(best.value - numeral.value) <= 0.1 * numeral.value
    if counted and not near:
        return True
    recruited = _RECRUITED.search(numeral.before[-30:] + " " + numeral.after[:35])
    labels = " ".join(facts.labels[name] for name in facts[best.facts[0]].names)
    if counted and recruited and numeral.value > best.value and not _RECRUITED.search(labels):
        return True  # the rows are those who stayed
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

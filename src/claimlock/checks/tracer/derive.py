"""Differences, ratios, relative changes, shares and sums, worked out when the text asks for one."""

import math
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from claimlock.checks.tracer.facts import Facts
from claimlock.checks.tracer.labels import Stat, polarity
from claimlock.checks.tracer.query import Odds, Option, Query
from claimlock.checks.tracer.reading import Operation

_OPERANDS = 12
_PARTNERS = 8
_FORMULAS = {
    "difference": "({a} - {b})",
    "change": "({a} / {b} - 1)",
    "ratio": "({a} / {b})",
    "share": "({a} / {b})",
    "sum": "({a} + {b})",
}


def derivations(facts: Facts, query: Query, likeliest: list[Option]) -> list[Option]:
    if query.reading.role == "freedom":
        return list(_degrees_of_freedom(facts, query))
    if not query.reading.operations:
        unit = query.reading.unit
        return [
            share
            for fact, chance in ((option.facts[0], option.chance) for option in likeliest)
            if unit and unit.dimension == "%" and not query.in_table and _is_tally(facts, fact)
            for share in _share_of_total(facts, fact, chance, measures=True)
        ]
    # A word of change somewhere near is too faint a reason to try every pair of facts.
    asked = max(query.reading.operations.values()) >= 0.1
    return [*(_of_siblings(facts, query) if asked else ()), *_of_neighbours(facts, query)]


def _degrees_of_freedom(facts: Facts, query: Query) -> Iterator[Option]:
    odds = Odds(facts, query, as_operand=True)
    counts = [fact for fact in odds.best(200) if facts.kinds[facts.kind[fact]].hint == "count"]
    total = float(odds.chances[counts].sum()) + 0.01
    for fact in counts[:_OPERANDS]:
        for lost in (1, 2):
            chance = float(odds.chances[fact]) / total / 2
            yield Option(float(facts.values[fact]) - lost, chance, (fact,), f"({{0}} - {lost})")


def _apply(operation: Operation, a: float, b: float) -> float:
    if operation in ("difference", "sum"):
        return a - b if operation == "difference" else a + b
    return a / b - (operation == "change") if b else math.nan


def _signed(
    facts: Facts, query: Query, option: Option, operation: Operation, oriented: bool
) -> Iterator[Option]:
    """The option with the sign that the text gives it: a `cut of 30%` is a change of -30%."""
    reading, value = query.reading, option.value
    if not math.isfinite(value) or value == 0 or (operation == "share" and not 0 < value <= 100):
        return
    if operation == "ratio" and value < 1 <= reading.numeral.value:
        return
    if operation in ("difference", "change"):
        negative = reading.numeral.value < 0
        said = (
            -1
            if negative
            else reading.direction or reading.merit * polarity(facts[option.facts[0]].measure)
        )
        if negative and not oriented and max(reading.direction, reading.merit) > 0:
            option = option._replace(backwards=value < 0)  # a "gain" of -8, of values that rose
        if said * value < 0:
            # Unless the text says which is the base, the same pair comes by in the other order.
            option = option._replace(
                backwards=oriented, chance=option.chance * (1 if oriented else 0.05)
            )
        if (value < 0) != negative:
            option = option._replace(value=-value, scale=-option.scale)
    yield option


def _of_siblings(facts: Facts, query: Query) -> Iterator[Option]:
    """From two facts whose labels differ in one place: two methods, two years, two columns."""
    odds = Odds(facts, query, as_operand=True)
    operations = query.reading.operations
    percent = query.reading.unit is not None and query.reading.unit.dimension == "%"
    for fact in odds.best(_OPERANDS):
        if facts[fact].stat in (Stat.P, Stat.CHANGE) or (
            facts[fact].stat == Stat.COUNT and facts[fact].measure
        ):
            continue
        partners = _partners(facts, odds, query, fact)
        scales = odds.scaling.by_kind[facts.kind[fact]]
        if percent and not facts.kinds[facts.kind[fact]].fraction:
            scales = {1.0: 1.0} if 1.0 in scales and facts.values[fact] <= 100 else {}
        total = sum(scales.values())
        for partner, share in partners.items():
            names = facts[partner].names - facts[fact].names
            own = facts[fact].names - facts[partner].names
            # The thing after "than" is the base. With neither named so, either may be.
            based = bool(names & query.references) - bool(own & query.references)
            forward = (0.0, 0.6, 1.0)[based + 1]
            for a, b, order in ((fact, partner, forward), (partner, fact, 1 - forward)):
                for operation, prior in operations.items():
                    order = 0.5 if operation == "ratio" else order  # "times faster" turns it over
                    value = _apply(operation, facts.values.item(a), facts.values.item(b))
                    if operation in ("difference", "sum"):
                        usable = {scale: weight / total for scale, weight in scales.items()}
                    else:
                        usable = {100.0 if percent else 1.0: 1.0}
                    formula = _FORMULAS[operation].format(a="{0}", b="{1}")
                    for scale, weight in usable.items():
                        chance = odds.chances.item(fact) * share * order * prior * weight
                        if chance > 1e-4:
                            option = Option(value * scale, chance, (a, b), formula, scale)
                            yield from _signed(facts, query, option, operation, bool(based))
        if "difference" in operations or "sum" in operations:
            continue
        if "share" in operations and percent:
            yield from _share_of_total(facts, fact, float(odds.chances[fact]) * operations["share"])


def _partners(facts: Facts, odds: Odds, query: Query, fact: int) -> dict[int, float]:
    weights: dict[int, float] = {}
    for at, (slot, _) in enumerate(facts[fact].slots):
        siblings = facts.siblings(fact, at)
        siblings = siblings[(siblings != fact) & (facts.kind[siblings] == facts.kind[fact])][:500]
        if not len(siblings):
            continue
        names = facts.names[siblings, at]
        said = np.array([odds.salience.get(name, 0.0) for name in names.tolist()])
        found = np.exp(said * facts.gains[siblings, at]) / len(siblings)
        found *= np.where(facts.controls[names], 6.0, 1.0)
        if fact in facts.shown:
            found *= [1.0 if other in facts.shown else 0.1 for other in siblings.tolist()]
        if slot.role == "measure" and "sum" not in query.reading.operations:
            found *= 0.3 if query.reading.derived else 0.05
        for index in np.argsort(-found, kind="stable")[:_PARTNERS].tolist():
            weights[int(siblings[index])] = float(found[index])
    total = sum(weights.values())
    return {partner: weight / total for partner, weight in weights.items() if weight > total * 0.01}


def _is_tally(facts: Facts, fact: int) -> bool:
    kind = facts.kinds[facts.kind[fact]]
    return not (kind.unit or kind.fraction) and facts.values.item(fact).is_integer()


def _share_of_total(
    facts: Facts, fact: int, chance: float, *, measures: bool = False
) -> Iterator[Option]:
    for at, (slot, _) in enumerate(facts[fact].slots):
        siblings = facts.siblings(fact, at).tolist()
        total = float(facts.values[siblings].sum())
        whole = measures and not (facts.values[siblings] % 1).any()
        if (whole or slot.role != "measure") and 2 < len(siblings) <= 200 and total > 0:
            parts = ", ".join(f"{{{index + 1}}}" for index in range(len(siblings)))
            value = float(facts.values[fact]) / total * 100
            yield Option(value, chance, (fact, *siblings), f"({{0}} / sum([{parts}]))", 100.0)


def _of_neighbours(facts: Facts, query: Query) -> Iterator[Option]:
    """From two traced numbers beside it, as stored or as the author rounded them."""
    reading = query.reading
    percent = reading.unit is not None and reading.unit.dimension == "%"
    pairs = [
        (a, b)
        for a, b in permutations(query.operands, 2)
        if a.facts != b.facts
        and not facts[a.facts[0]].stat == facts[b.facts[0]].stat == Stat.CHANGE
        and (b.is_base or not a.is_base or "ratio" in reading.operations)
        and (
            facts[a.facts[0]].measure == facts[b.facts[0]].measure
            or (facts[a.facts[0]].stat == facts[b.facts[0]].stat and a.step == b.step)
        )
    ]
    total = sum(a.chance * b.chance for a, b in pairs)
    for a, b in pairs:
        for operation, prior in reading.operations.items():
            scales = {100.0 if percent else 1.0: 1.0}
            if operation in ("difference", "sum"):
                in_points = (
                    abs(a.value) <= 1
                    and a.scale == 1
                    and facts.kinds[facts.kind[a.facts[0]]].fraction
                )
                scales = {100.0: 1.0} if in_points and percent else {1.0: 1.0}
                scales |= {100.0: 0.5} if in_points and not percent else {}
                if a.scale != b.scale and a.is_direct and b.is_direct:
                    continue
            for rounded in (False, True):
                (x, left), (y, right) = _operand(a, 0, rounded), _operand(b, len(a.facts), rounded)
                formula = _FORMULAS[operation].format(a=left, b=right)
                for scale, weight in scales.items():
                    chance = max(prior, 0.2) * weight * a.chance * b.chance / max(total, 0.5)
                    chance *= 0.6 if rounded else 1.0
                    value = _apply(operation, x, y) * scale
                    option = Option(value, chance, a.facts + b.facts, formula, scale, step=-1.0)
                    yield from _signed(facts, query, option, operation, b.is_base and not a.is_base)


def _operand(option: Option, offset: int, rounded: bool) -> tuple[float, str]:
    formula = option.shifted(offset)
    if not rounded:
        return option.value, formula if option.scale == 1 else f"({formula})"
    places = -round(math.log10(option.step))
    return round(option.value, places), f"round({formula}, {places})"

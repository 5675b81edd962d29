"""Rows and columns that a table works out from its others: a total, a gain, a share."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, permutations
from typing import NamedTuple

from claimlock.checks.numerals import Numeral
from claimlock.checks.tracer.cells import Entry
from claimlock.checks.tracer.facts import Facts
from claimlock.checks.tracer.judge import Outcome
from claimlock.checks.tracer.query import Option

Line = dict[int, Option]  # what the evidence gives for each place along a row or column
_MAX_LINES = 14
_MAX_SUMMED = 120
_SAMPLE = 8
_SURPRISE = 11.0  # log odds against a fit by chance

_PAIRS: tuple[tuple[str, Callable[[float, float], float]], ...] = (
    ("({} - {})", lambda a, b: a - b),
    ("({} + {})", lambda a, b: a + b),
    ("({} / {})", lambda a, b: a / b),
    ("({} / {} - 1)", lambda a, b: a / b - 1),
    ("(1 - {} / {})", lambda a, b: 1 - a / b),
)


class Worked(NamedTuple):
    """A line by a formula. Few are ever adopted, so its options are made only when asked for."""

    values: dict[int, float]
    option: Callable[[int], Option]


def relate(entries: list[Entry], facts: Facts) -> None:
    """Gives each line that the evidence does not hold the formula, if any, that fits most of it."""
    for by_column in (True, False):
        lines: dict[tuple[int, int], dict[int, Entry]] = defaultdict(dict)
        for entry in entries:
            index, place = (entry.column, entry.row) if by_column else (entry.row, entry.column)
            lines[index, entry.part][place] = entry
        known = {key: _known(line) for key, line in lines.items()}
        open_keys = [
            key
            for key, line in lines.items()
            if sum(entry.outcome.status == "traced" for entry in line.values()) <= 0.6 * len(line)
        ]
        # Worked-out lines stand last, and a table has few of them.
        for key in open_keys[-_MAX_LINES:]:
            others = [o for at, o in known.items() if at != key and len(o) >= 0.5 * len(lines[key])]
            if worked := _best_formula(lines[key], sorted(others, key=len, reverse=True), facts):
                _adopt(lines[key], worked)
                known[key] = _known(lines[key])


def _best_formula(line: dict[int, Entry], others: list[Line], facts: Facts) -> Line:
    """Pairs of lines are many, so they are tried on a few places before the best is worked out."""
    numerals = {place: entry.reading.numeral for place, entry in line.items()}
    sample = dict(islice(numerals.items(), _SAMPLE))
    pairs = []
    for left, right in permutations(others[:_MAX_LINES], 2):
        short = {place: left[place] for place in sample if place in left}
        pairs.append((_best(sample, _pairs(short, right))[0], left, right))
    _, left, right = max(pairs, key=lambda pair: pair[0], default=(0.0, {}, {}))
    formulas = chain(_pairs(left, right), _against_the_whole(others[:_MAX_LINES], facts))
    surprise, worked, scale = _best(numerals, formulas)
    return {
        place: worked.option(place)._replace(value=value * scale, scale=scale)
        for place, value in worked.values.items()
        if surprise >= _SURPRISE
    }


def _best(numerals: dict[int, Numeral], formulas: Iterator[Worked]) -> tuple[float, Worked, float]:
    scored = (
        (_surprise(numerals, worked.values, scale), worked, scale)
        for worked in formulas
        for scale in (1.0, 100.0)
    )
    return max(scored, key=lambda each: each[0])


def _known(line: dict[int, Entry]) -> Line:
    return {
        place: entry.outcome.options[0]._replace(step=entry.reading.numeral.step)
        for place, entry in line.items()
        if entry.outcome.status in ("traced", "mismatch")
    }


def _combine(formula: str, value: float, *operands: Option) -> Option:
    parts: list[str] = []
    facts: list[int] = []
    for operand in operands:
        parts.append(
            f"({operand.shifted(len(facts))})"
            if operand.scale != 1
            else operand.shifted(len(facts))
        )
        facts += operand.facts
    return Option(value, 1.0, tuple(facts), formula.format(*parts), step=-1.0)


def _pairs(left: Line, right: Line) -> Iterator[Worked]:
    both = [(p, left[p].value, right[p].value) for p in left if p in right and right[p].value]
    for formula, apply in _PAIRS:
        values = {place: apply(a, b) for place, a, b in both}
        yield Worked(values, partial(_of_pair, formula, left, right))


def _of_pair(formula: str, left: Line, right: Line, place: int) -> Option:
    return _combine(formula, 0.0, left[place], right[place])


def _pooled(function: str, operands: list[Option]) -> Option:
    total = sum(operand.value for operand in operands)
    formula = f"{function}([{', '.join('{}' for _ in operands)}])"
    return _combine(formula, total / len(operands) if function == "mean" else total, *operands)


def _of_lines(function: str, lines: list[Line], place: int) -> Option:
    return _pooled(function, [line[place] for line in lines])


def _against_the_whole(lines: list[Line], facts: Facts) -> Iterator[Worked]:
    """The mean or sum of all lines, or all but one; each against its ends, extremes or total."""
    but_one = [lines[:at] + lines[at + 1 :] for at in range(len(lines))] if len(lines) > 3 else []
    for pooled in (lines, *but_one):
        places = set.intersection(*map(set, pooled)) if len(pooled) > 1 else set()
        totals = {place: sum(line[place].value for line in pooled) for place in places}
        means = {place: total / len(pooled) for place, total in totals.items()}
        yield Worked(means, partial(_of_lines, "mean", pooled))
        yield Worked(totals, partial(_of_lines, "sum", pooled))
    for line in lines:
        values = list(line.values())
        bases = [values[0], values[-1], max(values, key=lambda option: option.value)]
        bases += [min(values, key=lambda option: option.value)]
        bases += [_pooled("sum", values)] if len(values) <= _MAX_SUMMED else []
        for base in bases:
            yield from _pairs(line, dict.fromkeys(line, base))
            yield from _pairs(dict.fromkeys(line, base), line)
        yield from _shares_of_all(line, facts)


def _shares_of_all(line: Line, facts: Facts) -> Iterator[Worked]:
    """Each value over the total of its series, of which the table may list only the largest."""
    first = next(iter(line.values())).facts[0]
    for slot in range(len(facts.block(first).slots)):
        series = facts.siblings(first, slot).tolist()
        inside = {p: o.facts[0] for p, o in line.items() if o.is_direct and o.facts[0] in series}
        if (
            len(inside) > 1
            and len(series) <= _MAX_SUMMED
            and (total := float(facts.values[series].sum()))
        ):
            whole = _pooled("sum", [Option(float(facts.values[f]), 1.0, (f,)) for f in series])
            parts = {place: Option(0.0, 1.0, (f,)) for place, f in inside.items()}
            yield Worked(
                {place: float(facts.values[f]) / total for place, f in inside.items()},
                partial(_of_pair, "({} / {})", parts, dict.fromkeys(parts, whole)),
            )


def _fits(numeral: Numeral, value: float) -> bool:
    return abs(value - numeral.value) < numeral.step and (
        numeral.agrees(value) or numeral.cuts_off(value)
    )


def _surprise(numerals: dict[int, Numeral], values: dict[int, float], scale: float) -> float:
    fitting = [n for p, n in numerals.items() if p in values and _fits(n, values[p] * scale)]
    if len(fitting) < 2 or len(fitting) < max(
        0.35 * len(numerals), 0.5 * len(numerals.keys() & values)
    ):
        return 0.0
    distinct = {numeral.value: numeral for numeral in fitting}.values()
    return sum(math.log(max(abs(numeral.value) / numeral.step, 1)) for numeral in distinct)


def _adopt(line: dict[int, Entry], worked: Line) -> None:
    for place, option in worked.items():
        if (entry := line.get(place)) is None:
            continue
        numeral = entry.reading.numeral
        if _fits(numeral, option.value):
            entry.outcome = Outcome(
                "traced", "", [option], 1.0, cut_off=not numeral.agrees(option.value)
            )
        elif entry.outcome.status == "traced":
            continue
        elif abs(option.value - numeral.value) <= 1.5 * numeral.step:
            entry.outcome = Outcome("ambiguous", "may be worked out from rounded values", [option])
        else:
            entry.outcome = Outcome(
                "mismatch", "the rest of its line follows a formula", [option], named=True
            )

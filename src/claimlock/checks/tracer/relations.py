"""Rows and columns that a table works out from its others: a total, a gain, a share."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice, permutations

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
    sample = dict(islice(line.items(), _SAMPLE))
    pairs = []
    for left, right in permutations(others[:_MAX_LINES], 2):
        short = {place: left[place] for place in sample if place in left}
        scores = (_surprise(sample, worked) for worked in _scaled(_pairs(short, right)))
        pairs.append((max(scores), left, right))
    _, left, right = max(pairs, key=lambda pair: pair[0], default=(0.0, {}, {}))
    formulas = _scaled(chain(_pairs(left, right), _against_the_whole(others[:_MAX_LINES], facts)))
    scored = ((_surprise(line, worked), worked) for worked in formulas)
    surprise, worked = max(scored, key=lambda pair: pair[0])
    return worked if surprise >= _SURPRISE else {}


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


def _pairs(left: Line, right: Line) -> Iterator[Line]:
    places = [place for place in left if place in right and right[place].value]
    for formula, apply in _PAIRS:
        yield {
            p: _combine(formula, apply(left[p].value, right[p].value), left[p], right[p])
            for p in places
        }


def _pooled(function: str, operands: list[Option]) -> Option:
    total = sum(operand.value for operand in operands)
    formula = f"{function}([{', '.join('{}' for _ in operands)}])"
    return _combine(formula, total / len(operands) if function == "mean" else total, *operands)


def _scaled(formulas: Iterator[Line]) -> Iterator[Line]:
    for worked in formulas:
        yield worked
        yield {p: o._replace(value=o.value * 100, scale=100.0) for p, o in worked.items()}


def _against_the_whole(lines: list[Line], facts: Facts) -> Iterator[Line]:
    """The mean or sum of all lines; each line against its first, last, extreme or total."""
    places = set.intersection(*map(set, lines)) if len(lines) > 1 else set()
    for function in ("mean", "sum"):
        yield {place: _pooled(function, [line[place] for line in lines]) for place in places}
    for line in lines:
        values = list(line.values())
        bases = [values[0], values[-1], max(values, key=lambda option: option.value)]
        bases += [min(values, key=lambda option: option.value)]
        bases += [_pooled("sum", values)] if len(values) <= _MAX_SUMMED else []
        for base in bases:
            yield from _pairs(line, dict.fromkeys(line, base))
            yield from _pairs(dict.fromkeys(line, base), line)
        yield from _shares_of_all(line, facts)


def _shares_of_all(line: Line, facts: Facts) -> Iterator[Line]:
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
            yield {
                place: _combine(
                    "({} / {})", float(facts.values[f]) / total, Option(0.0, 1.0, (f,)), whole
                )
                for place, f in inside.items()
            }


def _fits(entry: Entry, option: Option) -> bool:
    numeral = entry.reading.numeral
    return numeral.agrees(option.value) or numeral.cuts_off(option.value)


def _surprise(line: dict[int, Entry], worked: Line) -> float:
    fitting = [line[p].reading.numeral for p in line if p in worked and _fits(line[p], worked[p])]
    if len(fitting) < max(2, 0.35 * len(line), 0.5 * len(line.keys() & worked.keys())):
        return 0.0
    distinct = {numeral.value: numeral for numeral in fitting}.values()
    return sum(math.log(max(abs(numeral.value) / numeral.step, 1)) for numeral in distinct)


def _adopt(line: dict[int, Entry], worked: Line) -> None:
    for place, option in worked.items():
        if (entry := line.get(place)) is None:
            continue
        numeral = entry.reading.numeral
        if _fits(entry, option):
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

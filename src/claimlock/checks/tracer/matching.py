"""The arithmetic of a match: which values a numeral can stand for, and how often by chance."""

import math
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

import numpy as np

from claimlock.checks.numerals import Numeral
from claimlock.checks.tracer.facts import Facts, Ints
from claimlock.checks.tracer.query import Odds, Option
from claimlock.checks.tracer.reading import Reading
from claimlock.evidence.model import Floats

_LEAST_COINCIDENCE = 5e-4  # however long a number is, it may have been copied from the wrong place
_CUT_OFF = 0.2  # how often authors drop digits, against rounding them
_MAX_MATCHES = 40
_BESIDE = 10  # numerals on each side


def interval(reading: Reading) -> tuple[float, float]:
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


def chance_of_coincidence(reading: Reading, width: float) -> float:
    """How often a number about something else would be this one. Round ones are common."""
    numeral = reading.numeral
    width = max(width, numeral.last_place * 0.5)
    breadth = 8 if reading.role == "p" else 4  # of the natural logarithms of such numbers
    return max(min(width / max(abs(numeral.value), width) / breadth, 0.2), _LEAST_COINCIDENCE)


def _signs(reading: Reading) -> tuple[float, ...]:
    unsigned = reading.numeral.value > 0 and (
        reading.derived or reading.direction < 0 or reading.numeral.before.endswith(" by ")
    )
    return (1.0, -1.0) if unsigned else (1.0,)


def find_matches(
    facts: Facts, odds: Odds, reading: Reading, derived: list[Option], low: float, high: float
) -> tuple[list[Option], float, float]:
    """The options equal to the number; the chance of one beside it; that of all of its size."""
    numeral, width = reading.numeral, high - low
    sized = sorted((numeral.value / 4, numeral.value * 4))
    sized = [min(sized[0], low), max(sized[1], high + numeral.step)]
    scales = sorted(scale * sign for scale in odds.scaling.shares for sign in _signs(reading))
    ends = np.sort(np.divide.outer(sized, scales), axis=0)
    starts, stops = facts.sorted.searchsorted(ends[0]), facts.sorted.searchsorted(ends[1], "right")

    # The derived options come first, and then the facts of this size at each scale.
    all_values = [np.array([option.value for option in derived])]
    all_chances = [np.array([option.chance for option in derived])]
    alike = sum(option.chance for option in derived if sized[0] <= option.value <= sized[1])
    reach = (low - (_BESIDE + 1) * width, high + (_BESIDE + 1) * width)
    owners: list[tuple[float, Ints]] = []
    for scale, start, stop in zip(scales, starts.tolist(), stops.tolist(), strict=True):
        if start == stop:
            continue
        ids = facts.order[start:stop]
        shares = odds.scaling.shares[abs(scale)]
        chances = odds.chances.take(ids) * shares.take(facts.sorted_kind[start:stop])
        alike += float(chances.sum())
        stored = facts.sorted[start:stop]
        near = slice(*stored.searchsorted(sorted((reach[0] / scale, reach[1] / scale))).tolist())
        if near.start < near.stop:
            all_values.append(stored[near] * scale)
            all_chances.append(chances[near])
            owners.append((scale, ids[near]))
    values, chances = np.concatenate(all_values), np.concatenate(all_chances)
    if not len(values):
        return [], 0.0, min(alike, 1.0)

    steps = np.floor((values - low) / width) + _BESIDE
    within = (steps >= 0) & (steps <= 2 * _BESIDE)
    chances *= within
    fits = fit(numeral, values, low, high)
    beside = np.bincount(np.where(within, steps, 0).astype(int), chances * (fits == 0))
    weighed = chances * fits
    (equal,) = (weighed > weighed.max() * 1e-4).nonzero()
    firsts = list(accumulate(map(len, all_values)))
    matches = []
    for at in equal[(-weighed[equal]).argsort(kind="stable")[:_MAX_MATCHES]].tolist():
        if (part := bisect_right(firsts, at) - 1) < 0:
            matches.append(derived[at]._replace(chance=weighed.item(at)))
        else:
            scale, ids = owners[part]
            fact = ids.item(at - firsts[part])
            matches.append(Option(values.item(at), weighed.item(at), (fact,), scale=scale))
    matches.sort(key=lambda option: (-option.chance, option.facts))
    # One strong neighbour is a rival, not a crowd, and is weighed as such elsewhere.
    density = float(beside.sum() - beside.max()) / (2 * _BESIDE - 1)
    return matches, density, min(alike, 1.0)


def fit(numeral: Numeral, values: Floats, low: float, high: float) -> Floats:
    excess = np.abs(values) - abs(numeral.value)
    cut = (excess >= 0) & (excess < numeral.step * 0.9999999) & (values * numeral.value > 0)
    return np.where((values >= low) & (values <= high), 1.0, cut * _CUT_OFF * (numeral.digits > 1))


def best_named(facts: Facts, odds: Odds, reading: Reading) -> list[Option]:
    """The facts that the words favour, at each scale that leaves them anywhere near the number."""
    options = []
    target = abs(reading.numeral.value) or reading.numeral.step
    unsigned = len(_signs(reading)) == 2
    for fact in odds.best(24):
        value, scales = facts.values.item(fact), odds.scaling.by_kind[facts.kind.item(fact)]
        near = {s: odds for s, odds in scales.items() if target / 20 < abs(value * s) < target * 20}
        usual = max(scales, key=scales.__getitem__)
        # A rare scale earns no more for being the only one that comes near.
        total = sum(near.values()) + (0.05 * scales[usual] if usual not in near else 0.0)
        for scale, share in ({s: o / total for s, o in near.items()} or {usual: 1.0}).items():
            signed = -scale if value < 0 and unsigned else scale
            options.append(
                Option(value * signed, odds.chances.item(fact) * share, (fact,), scale=signed)
            )
    return options


def likeness(numeral: Numeral, value: float) -> float:
    """How likely it is that an author who meant `value`, and erred, would write this number."""
    written, meant = abs(numeral.value), abs(value)
    if not written or not meant:
        return 1e-4
    distance = abs(math.log(written / meant))
    anything = min(numeral.step / written, 0.3) * 0.6 / (1 + (distance / 0.5) ** 2)
    if not is_slip(numeral, value):
        return anything
    # Eyes catch a wrong leading digit; the last one is the one that goes stale or is mistyped.
    return anything + (0.03 if abs(written - meant) < 9.5 * numeral.last_place else 0.003)


def is_slip(numeral: Numeral, value: float) -> bool:
    """Whether one digit is wrong, or two are exchanged."""
    written, meant, step = abs(numeral.value), abs(value), numeral.step
    if meant > 1e15 * step or not 0.1 * meant < written < 10 * meant:
        return False
    return _are_one_slip_apart(round(written / step), round(meant / step))


@lru_cache(maxsize=4096)
def _are_one_slip_apart(one: int, other: int) -> bool:
    written, meant = str(one), str(other)
    if len(written) != len(meant):
        return False
    wrong = [at for at, pair in enumerate(zip(written, meant, strict=True)) if pair[0] != pair[1]]
    exchanged = len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(written) == sorted(meant)
    return len(wrong) == 1 or exchanged

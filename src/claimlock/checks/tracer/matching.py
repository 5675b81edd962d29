"""The arithmetic of a match: which values a numeral can stand for, and how often by chance."""

import math

import numpy as np

from claimlock.checks.numerals import Numeral
from claimlock.checks.tracer.facts import Facts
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
    unsigned = reading.numeral.value > 0 and (reading.derived or reading.direction < 0)
    return (1.0, -1.0) if unsigned else (1.0,)


def find_matches(
    facts: Facts, odds: Odds, reading: Reading, derived: list[Option], low: float, high: float
) -> tuple[list[Option], float, float]:
    """The options equal to the number; the chance of one beside it; that of all of its size."""
    numeral, width = reading.numeral, high - low
    sized = sorted((numeral.value / 4, numeral.value * 4))
    sized = [min(sized[0], low), max(sized[1], high + numeral.step)]
    beside = np.zeros(2 * _BESIDE + 1)

    def equal_among(values: Floats, chances: Floats) -> list[tuple[int, float]]:
        steps = np.floor((values - low) / width) + _BESIDE
        close = np.flatnonzero((steps >= 0) & (steps <= 2 * _BESIDE))
        if not len(close):
            return []
        fits = fit(numeral, values[close], low, high)
        beside[:] += np.bincount(
            steps[close].astype(int), chances[close] * (fits == 0), len(beside)
        )
        weighed = chances[close] * fits
        order = np.argsort(-weighed, kind="stable")[:_MAX_MATCHES]
        return [
            pair
            for pair in zip(close[order].tolist(), weighed[order].tolist(), strict=True)
            if pair[1]
        ]

    matches, alike = [], 0.0
    scales = {s * sign for scales in odds.scales for s in scales for sign in _signs(reading)}
    for scale in sorted(scales):
        close = facts.between(*sorted((sized[0] / scale, sized[1] / scale)))
        if len(close):
            chances = odds.chances[close] * odds.shares(abs(scale))[facts.kind[close]]
            values = facts.values[close] * scale
            alike += float(chances.sum())
            for at, chance in equal_among(values, chances):
                matches.append(Option(float(values[at]), chance, (int(close[at]),), scale=scale))
    if derived:
        values, chances = np.array([option[:2] for option in derived]).T
        alike += float(chances[(values >= sized[0]) & (values <= sized[1])].sum())
        matches += [
            derived[at]._replace(chance=chance) for at, chance in equal_among(values, chances)
        ]
    matches.sort(key=lambda option: (-option.chance, option.facts))
    faint = matches[0].chance * 1e-4 if matches else 0.0
    # One strong neighbour is a rival, not a crowd, and is weighed as such elsewhere.
    density = float(beside.sum() - beside.max()) / (2 * _BESIDE - 1)
    return [o for o in matches[:_MAX_MATCHES] if o.chance > faint], density, min(alike, 1.0)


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
        value, scales = float(facts.values[fact]), odds.scales[facts.kind[fact]]
        near = {s: odds for s, odds in scales.items() if target / 20 < abs(value * s) < target * 20}
        usual = max(scales, key=scales.__getitem__)
        # A rare scale earns no more for being the only one that comes near.
        total = sum(near.values()) + (0.05 * scales[usual] if usual not in near else 0.0)
        for scale, share in ({s: o / total for s, o in near.items()} or {usual: 1.0}).items():
            signed = -scale if value < 0 and unsigned else scale
            options.append(
                Option(value * signed, float(odds.chances[fact]) * share, (fact,), scale=signed)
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
    if abs(value) > 1e15 * numeral.step or not 0.1 * abs(value) < abs(numeral.value) < 10 * abs(
        value
    ):
        return False
    written, meant = (str(round(abs(x) / numeral.step)) for x in (numeral.value, value))
    if len(written) != len(meant):
        return False
    wrong = [at for at, pair in enumerate(zip(written, meant, strict=True)) if pair[0] != pair[1]]
    exchanged = len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(written) == sorted(meant)
    return len(wrong) == 1 or exchanged

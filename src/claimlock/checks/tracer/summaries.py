"""Statistics of many groups at once."""

from functools import cache
from statistics import NormalDist

import numpy as np

from claimlock.checks.tracer.facts import Ints
from claimlock.checks.tracer.labels import Stat
from claimlock.evidence.model import Floats

OF_CONDITIONS: tuple[Stat, ...] = (Stat.MEAN, Stat.MEDIAN, Stat.SUM, Stat.MIN, Stat.MAX, Stat.SD)
OF_REPEATS: tuple[Stat, ...] = (
    *OF_CONDITIONS,
    Stat.SE,
    Stat.Q1,
    Stat.Q3,
    Stat.LOW,
    Stat.HIGH,
    Stat.MARGIN,
    Stat.BOTTOM,
    Stat.TOP,
)
_TAILS = {Stat.BOTTOM: 0.025, Stat.TOP: 0.975}
_ENOUGH_FOR_TAILS = 40

UNSORTED = (Stat.MEAN, Stat.SUM, Stat.SD, Stat.SE, Stat.LOW, Stat.HIGH, Stat.MARGIN)


def summary_binding(stat: Stat, values: str) -> str:
    if stat is Stat.MARGIN:
        return f"(ci_high({values}) - mean({values}))"
    if stat in _TAILS:
        return f"quantile({values}, {_TAILS[stat]})"
    function = {Stat.LOW: "ci_low", Stat.HIGH: "ci_high"}.get(stat, stat.name.lower())
    return f"{function}({values})"


def summarise(values: Floats, groups: Ints, size: int, stats: tuple[Stat, ...]) -> Floats:
    """A row for each statistic and a column for each group; NaN where a group has under two."""
    known = np.isfinite(values)
    if not known.all():
        values, groups = values[known], groups[known]
    if len(values) < 2:
        return np.full((len(stats), size), np.nan)
    counts = np.bincount(groups, minlength=size)
    if stats != UNSORTED:
        ordered = np.sort(values) if size == 1 else values[np.lexsort((values, groups))]
    first = np.minimum(np.cumsum(counts) - counts, len(values) - 1)

    def quantile(share: float) -> Floats:
        at = first + share * np.maximum(counts - 1, 0)
        low, high = ordered[np.floor(at).astype(int)], ordered[np.ceil(at).astype(int)]
        return np.asarray(low + (high - low) * (at % 1))

    with np.errstate(all="ignore"):
        total = np.bincount(groups, values, size)
        mean = total / counts
        squares = mean[groups]
        squares -= values
        squares *= squares
        sd = np.sqrt(np.bincount(groups, squares, size) / (counts - 1))
        se = sd / np.sqrt(counts)
        found = {Stat.MEAN: mean, Stat.SUM: total, Stat.SD: sd, Stat.SE: se}
        if Stat.MARGIN in stats:
            margin = se * np.array([_t_critical(count - 1) for count in counts.tolist()])
            found |= {Stat.MARGIN: margin, Stat.LOW: mean - margin, Stat.HIGH: mean + margin}
        shares = {Stat.MIN: 0.0, Stat.Q1: 0.25, Stat.MEDIAN: 0.5, Stat.Q3: 0.75, Stat.MAX: 1.0}
        for stat in _TAILS.keys() & set(stats):
            found[stat] = np.where(counts >= _ENOUGH_FOR_TAILS, quantile(_TAILS[stat]), np.nan)
        rows = [found[stat] if stat in found else quantile(shares[stat]) for stat in stats]
    # Of a column of flags, papers give the share and the count.
    is_flag = len(values) > 10 and bool(np.isin(values[:1000], (0, 1)).all())
    quoted = np.array([not is_flag or stat in UNSORTED for stat in stats])
    return np.where((counts > 1) & quoted[:, None], np.array(rows), np.nan)


@cache
def _t_critical(freedom: int) -> float:
    """Student's t at 97.5%, to six digits. Importing scipy for it would double the start-up."""
    small = [np.nan, 12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624]
    small += [2.306004, 2.262157, 2.228139, 2.200985, 2.178813]
    if freedom < len(small):
        return small[max(freedom, 0)]
    z = NormalDist().inv_cdf(0.975)
    terms = (  # the Cornish-Fisher expansion
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))

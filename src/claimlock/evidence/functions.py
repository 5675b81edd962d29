"""The statistics that a binding can ask for. Empty cells are NaN, and are left out."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from claimlock.evidence.model import Floats
from claimlock.evidence.selection import BindingError


def present(values: Floats, least: int = 1) -> Floats:
    empty = np.isnan(values)
    kept = values[~empty] if empty.any() else values
    if len(kept) < least:
        raise BindingError(
            f"this needs at least {least} values, and has {len(kept)}"
            if len(kept)
            else "the cells that the binding names are empty",
            help="check the filter and the file",
        )
    return kept


def _sd(values: Floats) -> float:
    return float(np.std(present(values, 2), ddof=1))


def _se(values: Floats) -> float:
    return _sd(values) / math.sqrt(len(values))


def _margin(values: Floats) -> float:
    from scipy.special import stdtrit

    return _se(values) * float(stdtrit(len(values) - 1, 0.975))


SUMMARIES: dict[str, Callable[[Floats], float | np.floating]] = {
    "mean": np.mean,
    "median": np.median,
    "sd": _sd,
    "sd_population": np.std,
    "se": _se,
    "min": np.min,
    "max": np.max,
    "sum": np.sum,
    "count": len,
    "distinct": lambda x: len(np.unique(x)),
    "first": lambda x: x[0],
    "last": lambda x: x[-1],
    "q1": lambda x: np.quantile(x, 0.25),
    "q3": lambda x: np.quantile(x, 0.75),
    "iqr": lambda x: np.quantile(x, 0.75) - np.quantile(x, 0.25),
    "range": np.ptp,
    "ci_low": lambda x: np.mean(x) - _margin(x),
    "ci_high": lambda x: np.mean(x) + _margin(x),
}
ELEMENTWISE: dict[str, Callable[[Floats], Floats]] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
}


def _two_sided(difference: float, error: float, freedom: float) -> float:
    from scipy.special import stdtr

    if not error:
        raise BindingError("the values do not vary, so the test has no p-value")
    return 2 * float(stdtr(freedom, -abs(difference / error)))


def _welch_p(x: Floats, y: Floats) -> float:
    x, y = present(x, 2), present(y, 2)
    a, b = _se(x) ** 2, _se(y) ** 2
    freedom = (a + b) ** 2 / (a**2 / (len(x) - 1) + b**2 / (len(y) - 1)) if a + b else 0
    return _two_sided(float(x.mean() - y.mean()), math.sqrt(a + b), freedom)


def _pairs(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    if len(x) != len(y):
        raise BindingError(f"{len(x)} values cannot be paired with {len(y)}")
    both = ~(np.isnan(x) | np.isnan(y))
    return present(x[both], 2), y[both]


def _paired_p(x: Floats, y: Floats) -> float:
    differences = np.subtract(*_pairs(x, y))
    return _two_sided(float(differences.mean()), _se(differences), len(differences) - 1)


TWO_SAMPLES: dict[str, Callable[[Floats, Floats], float]] = {
    "welch_p": _welch_p,
    "paired_p": _paired_p,
    "corr": lambda x, y: float(np.corrcoef(*_pairs(x, y))[0, 1]),
}


def round_as_people_do(values: Floats, places: int) -> Floats:
    """Halves go up, judged on the decimal digits: 2.675 gives 2.68."""
    step, context = Decimal(1).scaleb(-places), Context(prec=800)
    return np.array(
        [float(Decimal(f"{x:.15g}").quantize(step, ROUND_HALF_UP, context)) for x in values]
    )

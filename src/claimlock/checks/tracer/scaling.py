"""The factors that may take a stored value to a printed one, and how often each is used."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from claimlock.checks.tracer.facts import Kind
from claimlock.core.units import Unit
from claimlock.evidence.model import Floats


class Scaling(NamedTuple):
    by_kind: list[dict[float, float]]  # for each kind of fact, the odds of each factor
    totals: Floats  # the odds of each kind, at any factor
    shares: dict[float, Floats]  # for each factor, how often each kind is printed at it


@lru_cache(maxsize=256)
def scaling(
    kinds: tuple[Kind, ...], unit: Unit | None, magnitude: float, style: str, usual: float | None
) -> Scaling:
    """`usual` is the factor at which the rest of the number's column is printed."""
    if style == "points":
        by_kind = [_in_points(kind) for kind in kinds]
    elif style == "p":
        by_kind = [{} if kind.unit else {1.0: 1.0} for kind in kinds]
    else:
        by_kind = [_scales(kind, unit, magnitude, style) for kind in kinds]
        if usual is not None:
            by_kind = [{usual: sum(each.values())} if usual in each else each for each in by_kind]
    totals = np.array([sum(each.values()) for each in by_kind])
    shares = {
        scale: np.array([each.get(scale, 0.0) for each in by_kind]) / np.maximum(totals, 1e-12)
        for scale in set().union(*by_kind)
    }
    return Scaling(by_kind, totals, shares)


def _in_points(kind: Kind) -> dict[float, float]:
    if kind.hint or (kind.unit and kind.unit.dimension != "%"):
        return {}
    return (
        {100.0: 1.0, 1.0: 0.1}
        if kind.fraction and not kind.unit
        else {1.0: 1.0} | ({} if kind.unit else {100.0: 0.05})
    )


_OTHER_BASES = {"s": (1e-3, 60.0, 3600.0), "B": (1e6, 2.0**20, 1e9, 2.0**30)}


def _is_decimal(unit: Unit) -> bool:
    return "i" not in unit.symbol


def _binary(unit: Unit) -> float:
    return float(1024 ** round(math.log(unit.factor, 1000)))


def _scales(kind: Kind, unit: Unit | None, magnitude: float, style: str) -> dict[float, float]:
    """The factors that may take a fact to the printed number, with the odds of each.

    In a `bare` style, as in a table, a unit or percent sign often goes unsaid.
    """
    stored = kind.unit
    if unit is None and stored is not None:
        scales = {1.0: {"bare": 1.0, "count": 0.01}.get(style, 0.3)}
        scales |= {0.01: 0.1} if stored.dimension == "%" and style != "count" else {}
        if style == "bare" and stored.dimension != "%":  # the caption may give another unit
            scales |= {1e3: 0.02, 1e-3: 0.02}
    elif unit is None and style == "count":
        scales = {1.0: 0.05 if kind.fraction else 2.0 if kind.hint == "count" else 1.0}
    elif unit is None:
        scales = {1.0: 1.0}
        if kind.fraction:
            scales[100.0] = 0.4 if style else 0.005 if kind.hint == "count" else 0.1
        elif kind.hint in ("", "rate"):
            scales |= {0.01: 0.01} | ({1e-3: 0.01, 1e-6: 0.005, 1e-9: 0.005} if style else {})
    elif stored is not None:
        scales = {stored.factor / unit.factor: 2.0} if stored.dimension == unit.dimension else {}
        if scales and stored.dimension == "B" and _is_decimal(stored) and stored.factor > 1:
            # Programs say MB for MiB, and papers GB for GiB.
            scales |= {_binary(stored) / _binary(unit): 1.0} if stored.factor != unit.factor else {}
        if not scales and (
            unit.dimension.startswith(f"{stored.dimension}/")
            or stored.symbol.startswith(f"{unit.symbol}/")
        ):
            scales = {1.0: 0.5}
    elif unit.dimension == "%":
        scales = {1 / unit.factor: 1.0} if kind.fraction else {1.0: 0.2, 1 / unit.factor: 0.02}
        if kind.hint == "count" and not kind.fraction:
            return {}
        scales = {
            scale: odds * (0.02 if kind.hint not in ("", "count") else 1)
            for scale, odds in scales.items()
        }
    else:
        top = unit.dimension.partition("/")[0]
        fits = kind.hint == ("rate" if "/" in unit.dimension else unit.dimension) or (
            kind.hint == "size" and top in ("B", "m")
        )
        fit = 1.0 if fits else 0.01 if kind.hint else 0.2
        scales = dict.fromkeys((1e3, 1e-3, 1e-6), 0.15 * fit) if top != "s" else {}
        scales |= {base / unit.factor: 0.05 * fit for base in _OTHER_BASES.get(top, ())}
        scales |= {2.0**-10: 0.1 * fit, 2.0**-20: 0.1 * fit} if top == "B" else {}
        scales |= {1 / unit.factor: 0.4 * fit, 1.0: 0.5 * fit}
    if magnitude != 1:
        scaled = {scale / magnitude: odds for scale, odds in scales.items()}
        scales = {scale: odds * 0.2 for scale, odds in scales.items()} | scaled
    return {float(f"{scale:.15g}"): odds for scale, odds in scales.items()}

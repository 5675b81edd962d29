"""A number with all that is known about what it means, and the odds that this gives each fact."""

import math
from array import array
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from claimlock.checks.trace import Candidate
from claimlock.checks.tracer.facts import Facts, Over
from claimlock.checks.tracer.labels import Stat
from claimlock.checks.tracer.names import Naming
from claimlock.checks.tracer.reading import Reading
from claimlock.checks.tracer.scaling import scaling
from claimlock.evidence.model import Floats

# The odds that a number is about nothing in the evidence, against all facts when none is named.
_ODDS_OF_NOTHING = 3.0
_IN_SERIES = 7.0  # log odds
_HABIT = 1.8  # log odds
_RARE = 0.002

_BY_ROLE: dict[str, dict[Stat, float]] = {
    "value": {
        Stat.PLAIN: 1, Stat.MEAN: 1, Stat.MEDIAN: 0.3, Stat.SUM: 0.05, Stat.MIN: 0.05,
        Stat.MAX: 0.05, Stat.COUNT: 1, Stat.SHARE: 0.5, Stat.CHANGE: 0.5, Stat.P: 0.01,
    },
    "spread": {Stat.SD: 1, Stat.SE: 0.3, Stat.MARGIN: 0.15, Stat.PLAIN: 0.01},
    "low": {Stat.LOW: 1, Stat.BOTTOM: 0.5, Stat.Q1: 0.5, Stat.MIN: 0.7, Stat.PLAIN: 0.02},
    "high": {Stat.HIGH: 1, Stat.TOP: 0.5, Stat.Q3: 0.5, Stat.MAX: 0.7, Stat.PLAIN: 0.02},
    "p": {Stat.P: 1, Stat.PLAIN: 0.001},
    "share": {Stat.SHARE: 1, Stat.PLAIN: 0.3, Stat.MEAN: 0.1},
    "freedom": {Stat.FREEDOM: 5, Stat.PLAIN: 0.05, Stat.COUNT: 1},
}  # fmt: skip
_TAILS = {Stat.LOW: Stat.BOTTOM, Stat.HIGH: Stat.TOP}
_PARTNERS = {
    "spread": {Stat.LOW: Stat.MARGIN},
    "high": {Stat.Q1: Stat.Q3, Stat.LOW: Stat.HIGH, Stat.MIN: Stat.MAX},
}


@dataclass(eq=False)
class Query:
    reading: Reading
    said: dict[int, float]  # by the number's own sentence, or by its row and column headers
    nearby: dict[int, float] = field(default_factory=dict)  # by the text around those
    support: dict[int, float] = field(default_factory=dict)  # by what its neighbours trace to
    stat_support: dict[int, float] = field(default_factory=dict)
    references: set[int] = field(default_factory=set)
    operands: list["Option"] = field(default_factory=list)  # of numbers close by
    namings: dict[int, Naming] = field(default_factory=dict)  # the words behind `said`, in prose
    series: tuple[int, ...] = ()  # the facts that its table's row or column lists
    foreign: bool = False  # the word beside it is a measure that the evidence does not have
    required: list[set[int]] = field(default_factory=list)  # a fault must have one name of each
    listed: bool = False  # one of a run of values that no words tell apart
    heads: tuple[int, ...] | None = None  # the facts of the value whose spread or interval it is
    reported: tuple[int, ...] = ()  # the sorts of fact that the paper gives elsewhere
    scale: float | None = None  # at which the rest of its column is printed
    in_table: bool = False
    cautious: bool = False  # it may well be about something that the evidence lacks

    @property
    def key(self) -> tuple[object, ...]:
        """All that a judgement of it depends on, besides the facts."""
        own = {each.name: getattr(self, each.name) for each in fields(self)}
        own |= {"reading": self.reading.key, "references": sorted(self.references)}
        own |= {"required": [sorted(names) for names in self.required]}
        for name in ("said", "nearby", "support", "stat_support"):
            own[name] = array("d", chain.from_iterable(getattr(self, name).items())).tobytes().hex()
        return tuple(own.values())

    @cached_property
    def plainly_named(self) -> dict[int, float]:
        """Where a table's other cells agree on a label, they name it as well as a header would."""
        agreed = {name: share for name, share in self.support.items() if share >= 0.75}
        return agreed | {
            name: said
            for name, said in self.said.items()
            if said >= 0.6 and (name not in self.namings or self.namings[name].strength >= 0.75)
        }

    @cached_property
    def salience(self) -> dict[int, float]:
        merged = dict(self.said)
        for extra in (self.nearby, self.support):
            for name, strength in extra.items():
                own = merged.get(name, 0.0)
                high, low = (own, strength) if own > strength else (strength, own)
                merged[name] = high + 0.3 * low * (1 - high) if high < 1 else high
        if self.in_table:  # what a whole row or column agrees on leaves less doubt than any word
            merged |= {
                name: max(merged[name], 1.2) for name, s in self.support.items() if s >= 0.75
            }
        return {name: strength for name, strength in merged.items() if strength > 0.12}


class Option(NamedTuple):
    """A value, in the author's scale, and how likely it is that the number is meant to be it."""

    value: float
    chance: float
    facts: tuple[int, ...]
    formula: str = "{0}"  # over the facts' bindings
    scale: float = 1.0
    step: float = 0.0  # of the numeral that gives it in the paper; -1 if worked out from such
    backwards: bool = False  # a change of this size, in the direction opposite to the text's
    is_base: bool = False  # as an operand: the text starts from it, as in "from 84 to 89"

    @property
    def is_direct(self) -> bool:
        return self.formula == "{0}"

    @property
    def scaled_formula(self) -> str:
        if self.scale == 1:
            return self.formula
        inverse = 1 / self.scale
        if abs(self.scale) < 1 and math.isclose(inverse, round(inverse), rel_tol=1e-12):
            return f"{self.formula} / {round(inverse)}"
        return f"{self.formula} * {self.scale:.15g}"

    def shifted(self, by: int) -> str:
        """The scaled formula, for use after `by` other facts."""
        return self.scaled_formula.format(*(f"{{{at + by}}}" for at in range(len(self.facts))))

    def candidate(self, facts: Facts) -> Candidate:
        origins = [facts.origin(fact) for fact in self.facts]
        places = tuple(dict.fromkeys(origin.place for origin in origins))
        values = [f"{facts.values[fact]:.6g}" for fact in self.facts]
        if self.is_direct:
            description = f"{places[0].file}, {places[0].locator} = {values[0]}"
        else:
            where = "; ".join(f"{place.file}, {place.locator}" for place in places[:2])
            formula = self.scaled_formula.format(*values) if len(values) <= 4 else "derived"
            description = f"{formula} = {self.value:.6g}, from {where}"
        binding = self.scaled_formula.format(*(origin.binding for origin in origins))
        return Candidate(binding, self.value, places, description)


class Odds:
    """How likely each fact is to be meant, by the words alone: the value plays no part."""

    def __init__(self, facts: Facts, query: Query, *, as_operand: bool = False) -> None:
        reading = query.reading
        self.salience = query.salience
        self.scaling = scaling(
            facts.kinds, reading.unit, reading.magnitude, _style(query), query.scale
        )
        unitless = not reading.points and (reading.unit is None or reading.unit.dimension == "%")
        by_kind = np.ones(len(facts.kinds)) if as_operand and unitless else self.scaling.totals
        by_class = (by_kind[:, None, None] * _stat_odds(query, as_operand)).ravel()
        classes, unnamed = facts.classes
        scores = facts.scores(self.salience)
        if query.series:
            scores[list(query.series)] += _IN_SERIES
        if reading.symbol and not as_operand:
            scores -= _IN_SERIES * facts.unfit_for(reading.symbol)
        if query.reported:
            scores += _HABIT * facts.of_sorts(query.reported)
        peak = float(scores.max())
        scores -= peak
        weights = np.exp(scores, out=scores)
        weights *= by_class.astype(np.float32).take(classes)
        nothing = (
            _ODDS_OF_NOTHING
            * (float(unnamed @ by_class) + 0.01 * float(unnamed.sum()))
            * math.exp(-peak)
        )
        total = float(weights.sum()) + nothing
        self.chances = np.divide(weights, np.float32(total), out=weights)
        self.nothing = nothing / total

    def best(self, count: int) -> list[int]:
        chances = self.chances
        (likely,) = (chances >= max(float(chances.max()) * 1e-3, 1e-4)).nonzero()
        return list(likely[(-chances[likely]).argsort(kind="stable")[:count]].tolist())


def _style(query: Query) -> str:
    reading = query.reading
    if reading.points or reading.role == "p":
        return "points" if reading.points else "p"
    return "bare" if query.in_table or reading.derived else "count" if reading.counts else ""


def _stat_odds(query: Query, as_operand: bool) -> Floats:
    reading = query.reading
    odds = np.full(len(Stat), _RARE)
    for stat, usual in _BY_ROLE[reading.role].items():
        odds[stat] = usual
    if reading.head is None and reading.role in ("low", "high"):
        odds[Stat.PLAIN] = odds[Stat.MEAN] = 0.5
    cues = {_PARTNERS.get(reading.role, {}).get(cue, cue) for cue in reading.cues}
    cues |= {tail for end, tail in _TAILS.items() if end in cues and reading.role != "value"}
    agreed = {Stat(stat) for stat, strength in query.stat_support.items() if strength >= 0.75}
    if query.in_table and agreed:
        cues = agreed - {Stat.PLAIN}
    if reading.derived:
        cues -= {Stat.MIN, Stat.MAX}  # "gains of up to" is the largest gain, of ordinary values
    if reading.role != "value":
        cues = {cue for cue in cues if odds[cue] > 0.1 or cue is Stat.SHARE}
    if cues - {Stat.COUNT}:
        spared = [*map(int, (Stat.PLAIN, Stat.CHANGE, Stat.COUNT, Stat.SHARE, Stat.P))]
        stored_spread = reading.role == "value" and cues & {Stat.SD, Stat.SE}
        factor = np.full(
            len(Stat), 0.03 if cues <= {Stat.MEAN, Stat.MEDIAN} or reading.head else 0.3
        )
        factor[spared] = (
            0.05 if stored_spread else 0.2 if reading.head and reading.role != "share" else 1
        )
        odds *= factor
    for cue in cues:
        odds[cue] = 1.5
    for voted, strength in query.stat_support.items():
        if query.in_table or (not cues and reading.role == "value" and reading.head is None):
            odds[voted] = max(odds[voted], 0.1 * strength) * (1 + 10 * strength**2)
    if reading.numeral.step < 1 and reading.magnitude == 1 and not as_operand:
        odds[Stat.COUNT] *= _RARE
    elif reading.counts or Stat.COUNT in cues:
        odds[Stat.COUNT] = 4
        odds[Stat.SUM] = max(odds[Stat.SUM], 0.5)  # of a column of counts
        odds[Stat.MEAN : Stat.SUM] *= 1 if cues & {Stat.MEAN, Stat.MEDIAN} else 0.1
    if reading.derived and not as_operand and reading.head is None:
        odds[: Stat.CHANGE] *= 0.1
        odds[Stat.CHANGE] = 3
    by_over = np.repeat(odds[:, None], len(Over), axis=1)
    announced = [
        *map(int, cues),
        *(stat for stat, strength in query.stat_support.items() if strength > 0.7),
    ]
    unannounced = [stat for stat in range(len(Stat)) if stat not in announced and not reading.head]
    by_over[unannounced, int(Over.CONDITIONS)] *= 0.3 if as_operand else 0.04
    if reading.pooled:
        by_over[announced, int(Over.CONDITIONS)] *= 5
    elif query.in_table or reading.head or reading.end > reading.numeral.end:
        by_over[announced, int(Over.CONDITIONS)] *= 0.2  # here "mean" is most often over repeats
    if reading.role == "value":
        # Five seeds give ten statistics, and nobody quotes an extreme without saying so.
        by_over[[s for s in unannounced if Stat.MIN <= s <= Stat.MARGIN], 1:] *= 0.02
    return by_over

"""Facts: the only way for a number to enter a paper. Each is printed from its bindings."""

import hashlib
import math
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

from claimlock.agents.writer.names import Role, is_test
from claimlock.agents.writer.readings import Labels
from claimlock.agents.writer.study import Measure, Study
from claimlock.core.errors import InputError
from claimlock.evidence.bindings import evaluate
from claimlock.evidence.model import Evidence

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Kind = Literal["value", "interval", "median", "difference", "relative", "ratio", "test", "count"]


@dataclass(frozen=True, slots=True)
class Number:
    text: str
    binding: str
    value: float
    is_bound: bool = False  # `text` is only above `value`, as in p < 0.001


@dataclass(frozen=True, slots=True)
class Fact:
    """A fact about two conditions has the labels of both."""

    kind: Kind
    description: str
    pieces: tuple[str | Number, ...]
    metric: str
    labels: Labels
    p: Number | None = None  # of a test, which may print its statistic too

    @property
    def numbers(self) -> list[Number]:
        return [piece for piece in self.pieces if isinstance(piece, Number)]

    @property
    def text(self) -> str:
        return "".join(piece if isinstance(piece, str) else piece.text for piece in self.pieces)

    @property
    def id(self) -> str:
        """It stays the same when the data change, as long as the fact is about the same cells."""
        bindings = "\n".join(number.binding for number in self.numbers)
        return f"{self.kind}-{hashlib.sha256(bindings.encode()).hexdigest()[:8]}"


def print_number(value: float, digits: int, *, is_count: bool = False) -> str:
    """`digits` significant ones. A large number keeps all its whole digits, not zeros for them."""
    if not value or (is_count and abs(value) < 1e7):
        return f"{int(value):,}"
    rounded = Context(digits, ROUND_HALF_UP).create_decimal(f"{value:.15g}")
    if not -4 <= rounded.adjusted() < 7:
        mantissa, _, power = f"{rounded:.{digits - 1}e}".partition("e")
        return f"{mantissa}×10{str(int(power)).translate(_RAISED)}"
    places = max(digits - 1 - rounded.adjusted(), 0)
    fixed = Decimal(f"{value:.15g}").quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    return format(fixed, ",f")


@dataclass(frozen=True, slots=True, eq=False)
class Facts:
    """Makes the facts of one study."""

    study: Study
    evidence: Evidence
    digits: int

    def value(self, measure: Measure, *, bare: bool = False) -> Fact:
        """The value with its spread, or else its interval. A table's cell is `bare` of the unit."""
        centre = self._number(measure.binding, is_count=measure.is_count)
        pieces: list[str | Number] = [centre]
        unit = "" if bare else _unit(measure.unit)
        if "events" in measure.parts:
            events, size = (self._part(measure, role) for role in ("events", "n"))
            pieces += [unit, " [", events, " of ", size, "]"]
        elif spread := spread_of(measure):
            width = self._number(spread[1]).value
            shorter = round(math.log10(abs(centre.value or 1)) // 1 - math.log10(width or 1) // 1)
            digits = min(self.digits, max(self.digits - shorter, 2))
            pieces += [" ± ", self._number(spread[1], digits), unit]
        elif "low" in measure.parts and "high" in measure.parts:
            low, high = (self._number(measure.parts[end].binding) for end in ("low", "high"))
            pieces += [unit, " [", low, ", ", high, "]"]
        else:
            pieces.append(unit)
        return self._fact("value", "", pieces, measure)

    def interval(self, measure: Measure) -> Fact | None:
        """The value with its recorded interval, or with the 95% t interval of its replicates."""
        cells = measure.parts["value"].binding
        if "low" in measure.parts and "high" in measure.parts:
            name, ends = "interval", (measure.parts["low"].binding, measure.parts["high"].binding)
        elif measure.count > 1:
            name, ends = "95% CI", (f"ci_low({cells})", f"ci_high({cells})")
        else:
            return None
        low, high = map(self._number, ends)
        centre: list[str | Number] = [self._number(measure.binding), _unit(measure.unit)]
        return self._fact("interval", "", [*centre, f" ({name} ", low, " to ", high, ")"], measure)

    def median(self, measure: Measure) -> Fact:
        number = self._number(f"median({measure.parts['value'].binding})")
        return self._fact("median", "median ", [number, _unit(measure.unit)], measure)

    def count(self, measure: Measure) -> Fact:
        number = self._number(f"count({measure.parts['value'].binding})", is_count=True)
        return Fact("count", f"number of {replicates(measure)}", (number,), "", ())

    def size(self, measure: Measure) -> Fact:
        """The number of replicates, or the `n` that is recorded beside a summary."""
        if measure.count > 1:
            return self.count(measure)
        return Fact("count", "sample size", (self._part(measure, "n"),), "", ())

    def difference(self, first: Measure, second: Measure) -> Fact:
        low, high = sorted((first, second), key=lambda measure: measure.value)
        unit = " percentage points" if first.unit == "%" else _unit(first.unit)
        number = self._number(f"{high.binding} - {low.binding}", is_count=first.is_count)
        return self._fact("difference", "difference in ", [number, unit], first, second)

    def paired(self, first: Measure, second: Measure) -> Fact:
        """The difference, with the 95% t interval of the replicates' own differences."""
        low, high = sorted((first, second), key=lambda measure: measure.value)
        gaps = f"{high.parts['value'].binding} - {low.parts['value'].binding}"
        start, end = (self._number(f"{name}({gaps})") for name in ("ci_low", "ci_high"))
        pieces = [*self.difference(first, second).pieces, " (95% CI ", start, " to ", end, ")"]
        return self._fact("difference", "difference in ", pieces, first, second)

    def relative(self, first: Measure, base: Measure) -> Fact:
        change = f"100 * abs({first.binding} - {base.binding}) / {base.binding}"
        return self._fact(
            "relative", "relative change in ", [self._number(change), "%"], first, base
        )

    def ratio(self, first: Measure, second: Measure) -> Fact:
        low, high = sorted((first, second), key=lambda measure: measure.value)
        number = self._number(f"{high.binding} / {low.binding}")
        return self._fact("ratio", "ratio of ", [number], first, second)

    def test(self, test: Measure, first: Measure, second: Measure) -> Fact:
        p = self._number(test.binding)
        pieces: list[str | Number] = ["p = ", p]
        # A program prints 0 when it runs out of places. The other p-values show how many it had.
        others = (m for s in self.study.series if is_test(s.metric) for m in s.measures)
        if not test.value and any(
            m.files == test.files and round(m.value, 2) != m.value for m in others
        ):
            pieces = ["p < ", replace(p, text="0.001", is_bound=True)]
        if "t" in test.parts:
            df: list[str | Number] = (
                ["(", self._part(test, "df"), ")"] if "df" in test.parts else []
            )
            pieces = ["t", *df, " = ", self._part(test, "t"), ", ", *pieces]
        if "d" in test.parts:
            pieces += [", d = ", self._part(test, "d")]
        return replace(
            self._fact("test", "p-value of the difference in ", pieces, first, second), p=p
        )

    def _part(self, measure: Measure, role: Role) -> Number:
        part = measure.parts[role]
        if role in ("t", "d"):
            return Number(f"{part.values[0]:.2f}", part.binding, part.values[0])
        return self._number(part.binding, is_count=float(part.values[0]).is_integer())

    def _number(self, binding: str, digits: int = 0, *, is_count: bool = False) -> Number:
        value = evaluate(binding, self.evidence).value
        if not math.isfinite(value):
            raise InputError(f"{binding} is no finite number", help="correct the result file")
        # Subtraction leaves dust in the last bits.
        text = print_number(float(f"{value:.12g}"), digits or self.digits, is_count=is_count)
        return Number(text, binding, value)

    def _fact(self, kind: Kind, lead: str, pieces: list[str | Number], *of: Measure) -> Fact:
        labels = tuple(dict.fromkeys(label for measure in of for label in measure.labels))
        named = ", ".join(self.study.level_name(*label) for label in labels)
        description = lead + self.study.metric_name(of[0].metric) + (f": {named}" if named else "")
        return Fact(kind, description, tuple(filter(None, pieces)), of[0].metric, labels)


def spread_of(measure: Measure) -> tuple[str, str] | None:
    """What follows the ± of a value: its name and its binding."""
    if measure.count > 1:
        return "standard deviation", f"sd({measure.parts['value'].binding})"
    kinds = {"sd": "standard deviation", "se": "standard error", "margin": "interval half-width"}
    found = (role for role in measure.parts if role in kinds)
    return next(((kinds[role], measure.parts[role].binding) for role in found), None)


def replicates(measure: Measure) -> str:
    noun = {"": "observation", "rep": "repetition"}.get(measure.replicate, measure.replicate)
    plurals = {"mouse": "mice", "fish": "fish", "person": "people", "child": "children"}
    return plurals.get(noun, f"{noun}s")


def _unit(unit: str) -> str:
    return unit if unit in ("", "%") else f" {unit}"

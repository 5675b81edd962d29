"""What the findings amount to, said without any new number: for the discussion and conclusion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from claimlock.agents.writer import names
from claimlock.agents.writer.blueprint import Claim, notation_of
from claimlock.agents.writer.contrasts import Contrast, recorded_test
from claimlock.agents.writer.facts import Facts, spread_of
from claimlock.agents.writer.findings import ALPHA, are_falls, graded, pairs_in, quantity, setting
from claimlock.agents.writer.prose import Sentence, sentence
from claimlock.agents.writer.readings import Labels
from claimlock.agents.writer.study import Measure
from claimlock.agents.writer.words import listing
from claimlock.evidence.bindings import evaluate

_DISCUSSED = 5


@dataclass(frozen=True, slots=True, eq=False)
class Outcome:
    """How one level fared against another, in each setting that the results report."""

    contrast: Contrast
    first: str
    second: str
    cases: dict[Labels, tuple[Measure, Measure]]

    @property
    def signs(self) -> set[int]:
        return {(a.value > b.value) - (a.value < b.value) for a, b in self.cases.values()}


def outcomes(claims: Sequence[Claim]) -> list[Outcome]:
    found: dict[object, Outcome] = {}
    for contrast in (claim.finding.contrast for claim in claims):
        last = contrast.measures(contrast.contexts[-1])
        gaps = {p: abs(last[p[0]].value - last[p[1]].value) for p in pairs_in(contrast, last)}
        for pair in (p for p in gaps if p in sorted(gaps, key=gaps.__getitem__)[-2:]):
            key = contrast.series, frozenset(pair)
            outcome = found.setdefault(key, Outcome(contrast, *pair, {}))
            for context in contrast.contexts:
                if {*pair} <= (measures := contrast.measures(context)).keys():
                    outcome.cases[context] = measures[outcome.first], measures[outcome.second]
    return list(found.values())


def verdicts(found: Sequence[Outcome], facts: Facts) -> Iterator[Sentence]:
    """The direction of each difference, and no further than the settings in which it was seen."""
    merged: dict[tuple[str, str], list[str]] = {}
    others = []
    for outcome in found[:_DISCUSSED]:
        first, second, _ = _names(outcome, facts)
        metric = quantity(outcome.contrast.series.measures[0], facts.study)
        side = "higher" if outcome.signs == {1} else "lower"
        where = _settings(list(outcome.cases), facts)
        tests = _tests(outcome, facts)
        if outcome.signs == {0}:
            others.append(f"{first} and {second} did not differ in {metric} {where}")
        elif len(outcome.signs) > 1:
            others.append(f"the order of {first} and {second} in {metric} depended on the setting")
        elif all(p is not None and p >= ALPHA for p in tests):
            pair = f"between {first} and {second} {where}"
            others.append(f"the recorded test did not establish a difference in {metric} {pair}")
        elif are_falls(measure for pair in outcome.cases.values() for measure in pair):
            steeper = first if side == "lower" else second
            both = f"{metric} was negative for both {first} and {second} {where}".strip()
            others.append(f"{both}, and further from zero for {steeper}")
        elif outcome.contrast.is_ordered:
            others.append(f"{metric} was {side} at {first} than at {second} {where}")
        else:
            merged.setdefault((first, f"{second} {where}"), []).append(graded(side, metric))
    stated = [
        f"{first} had {listing(sides)} than {rest}" for (first, rest), sides in merged.items()
    ]
    for turn, text in enumerate([*stated, *others]):
        yield sentence("" if turn else "In these experiments, ", text.strip())


def interpretation(found: Sequence[Outcome], facts: Facts) -> Iterator[Sentence]:
    """Gaps that are to be read alike share a sentence."""
    alike: dict[tuple[str, str], list[str]] = {}
    for outcome in found[:_DISCUSSED]:
        first, second, metric = _names(outcome, facts)
        if reading := _reading(outcome, facts):
            alike.setdefault((metric, reading), []).append(f"between {first} and {second}")
    joined: dict[tuple[str, ...], list[str]] = {}
    for (metric, reading), pairs in alike.items():
        joined.setdefault((reading, *pairs[:2]), []).append(metric)
    for (reading, first, *rest), metrics in joined.items():
        also = "".join(f", like that {pair}," for pair in rest)
        yield sentence(f"the gap in {listing(metrics)} {first}{also} {reading}")
    yield from _trade_off(found, facts)


def _reading(outcome: Outcome, facts: Facts) -> str:
    tests = _tests(outcome, facts)
    if len(outcome.signs) > 1:
        return "changes sign from one setting to another, so neither can be preferred throughout"
    if all(p is not None and p < ALPHA for p in tests):
        return "is unlikely to be due to chance alone, to judge by the recorded test"
    if all(p is not None and p >= ALPHA for p in tests):
        return "may be due to chance, although the test does not show that there is none"
    margins = {context: _margin(pair, facts) for context, pair in outcome.cases.items()}
    if None in margins.values() or outcome.signs == {0}:
        return ""
    cases = outcome.cases.items()
    within = [c for c, (a, b) in cases if abs(a.value - b.value) <= (margins[c] or 0)]
    kind = "means" if all(m.count > 1 for _, pair in cases for m in pair) else "values"
    if not within:
        wide = f"is wide relative to the uncertainty of the {kind}"
        is_small = all(_is_within_spread(pair, facts) for _, pair in cases)
        return wide + (", though less than the spread of single values" if is_small else "")
    where = _settings(within, facts) if len(within) < len(cases) else ""
    narrow = f"is narrow relative to the uncertainty of the {kind} {where}".strip()
    return f"{narrow}, so it should be read with caution" + (" there" if where else "")


def limits(found: Sequence[Outcome], claims: Sequence[Claim], facts: Facts) -> Iterator[Sentence]:
    study = facts.study
    tested: dict[str, list[float | None]] = {}
    for outcome in found:
        tested.setdefault(_names(outcome, facts)[2], []).extend(_tests(outcome, facts))
    if untested := [metric for metric, tests in tested.items() if {*tests} == {None}]:
        reason = "because no recorded test is tied to them"
        yield sentence(f"the differences in {listing(untested)} are descriptive, {reason}")
    compared = (
        claim.measures[0] for claim in claims if "correlation" not in claim.measures[0].metric
    )
    single = (measure for measure in compared if not notation_of(measure))
    if bare := list(dict.fromkeys(study.metric_name(measure.metric) for measure in single)):
        risk = "so small differences may not be repeatable"
        yield sentence(f"the values of {listing(bare)} come with no measure of variation, {risk}")
    yield sentence(
        "the findings apply to the conditions measured, and may not carry over to others"
    )


def _tests(outcome: Outcome, facts: Facts) -> list[float | None]:
    series = outcome.contrast.series
    tests = (recorded_test(facts.study, series, *pair) for pair in outcome.cases.values())
    return [test.value if test else None for test in tests]


def _trade_off(found: Sequence[Outcome], facts: Facts) -> Iterator[Sentence]:
    sides: dict[tuple[str, str], dict[int, str]] = {}
    for outcome in (outcome for outcome in found if len(outcome.signs) == 1):
        if _reading(outcome, facts).startswith(("may be", "is narrow")):
            continue  # a gap that may be noise is no price to pay
        first, second, metric = _names(outcome, facts)
        merit = names.better(outcome.contrast.series.metric) * min(outcome.signs)
        merit *= 1 if first < second else -1
        sides.setdefault((min(first, second), max(first, second)), {}).setdefault(merit, metric)
    for (first, second), metrics in sides.items():
        if 1 in metrics and -1 in metrics:
            trade = f"a trade-off between {metrics[1]} and {metrics[-1]}"
            yield sentence(f"the choice between {first} and {second} involves {trade}")
            return


def _names(outcome: Outcome, facts: Facts) -> tuple[str, str, str]:
    study, dimension = facts.study, outcome.contrast.dimension
    metric = study.metric_name(outcome.contrast.series.metric)
    return (
        study.level_name(dimension, outcome.first),
        study.level_name(dimension, outcome.second),
        metric,
    )


def _settings(contexts: list[Labels], facts: Facts) -> str:
    if len(contexts) > 2:
        kinds = [name for name, _ in contexts[0] if len({dict(c)[name] for c in contexts}) > 1]
        fixed = tuple(label for label in contexts[0] if label[0] not in kinds)
        kind = names.metric_name(kinds[0]) if len(kinds) == 1 and kinds[0][0] != "#" else "setting"
        return f"{setting(fixed, facts.study)} for each {kind} reported".strip()
    return listing([setting(context, facts.study) for context in contexts])


def _is_within_spread(pair: tuple[Measure, Measure], facts: Facts) -> bool:
    """With many replicates, means that are clearly apart may still have overlapping values."""
    spreads = (spread_of(measure) for measure in pair if measure.count > 1)
    widths = [evaluate(spread[1], facts.evidence).value for spread in spreads if spread]
    return abs(pair[0].value - pair[1].value) < min(widths, default=0)


def _margin(pair: tuple[Measure, Measure], facts: Facts) -> float | None:
    """Twice the standard errors of two means, or else the spreads that are recorded with them."""
    total = 0.0
    for measure in pair:
        if (spread := spread_of(measure)) is None:
            return None
        width = evaluate(spread[1], facts.evidence).value
        size = measure.parts["n"].values[0] if "n" in measure.parts else measure.count
        if spread[0] == "standard deviation" and size > 1:
            width *= 2 / size**0.5
        total += 2 * width if spread[0] == "standard error" else width
    return total

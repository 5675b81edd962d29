"""What the findings amount to, said without any new number: for the discussion and conclusion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from claimlock.agents.writer import names
from claimlock.agents.writer.blueprint import Claim
from claimlock.agents.writer.contrasts import Contrast, recorded_test
from claimlock.agents.writer.facts import Facts, replicates, spread_of
from claimlock.agents.writer.findings import ALPHA, pairs_in, setting
from claimlock.agents.writer.prose import Sentence, sentence
from claimlock.agents.writer.readings import Labels
from claimlock.agents.writer.study import Measure
from claimlock.agents.writer.words import listing
from claimlock.evidence.bindings import evaluate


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
        for pair in pairs_in(contrast, last)[:2]:
            key = contrast.series, frozenset(pair)
            outcome = found.setdefault(key, Outcome(contrast, *pair, {}))
            for context in contrast.contexts:
                if {*pair} <= (measures := contrast.measures(context)).keys():
                    outcome.cases[context] = measures[outcome.first], measures[outcome.second]
    return list(found.values())


def verdict(outcome: Outcome, facts: Facts) -> Sentence:
    """The direction of a difference, and no further than the settings in which it was seen."""
    study = facts.study
    first, second, metric = _names(outcome, facts)
    if outcome.signs == {0}:
        return sentence(f"{first} and {second} did not differ in {metric}")
    if len(outcome.signs) > 1:
        return sentence(f"the order of {first} and {second} in {metric} depended on the setting")
    side = "higher" if outcome.signs == {1} else "lower"
    where = f" {_settings(list(outcome.cases), facts)}".rstrip()
    if outcome.contrast.is_ordered:
        return sentence(f"{metric} was {side} at {first} than at {second}{where}")
    return sentence(
        f"{first} had a {side} {study.metric_name(outcome.contrast.series.metric)} than {second}{where}"
    )


def interpretation(found: Sequence[Outcome], facts: Facts) -> Iterator[Sentence]:
    for turn, outcome in enumerate(found[:4]):
        first, second, metric = _names(outcome, facts)
        gap = f"the gap in {metric} between {first} and {second}"
        if len(outcome.signs) > 1:
            yield sentence(
                f"{gap} changes sign from one setting to another, so neither can be preferred throughout"
            )
            continue
        tests = [
            recorded_test(facts.study, outcome.contrast.series, *p) for p in outcome.cases.values()
        ]
        if all(test and test.value < ALPHA for test in tests):
            yield sentence(
                f"{gap} is unlikely to be due to chance alone, to judge by the recorded test"
            )
            continue
        if all(test and test.value >= ALPHA for test in tests):
            yield sentence(
                f"{gap} may be due to chance, although the recorded test does not show that there is none"
            )
            continue
        spreads = {context: _spread(pair, facts) for context, pair in outcome.cases.items()}
        if any(spread is None for spread in spreads.values()) or outcome.signs == {0}:
            continue
        within = [
            c for c, (a, b) in outcome.cases.items() if abs(a.value - b.value) <= (spreads[c] or 0)
        ]
        sample = next(iter(outcome.cases.values()))[0]
        noise = (
            f"the variation across {replicates(sample)}"
            if sample.count > 1
            else "the recorded uncertainty"
        )
        if not within:
            ending = "" if turn else ", which suggests that it reflects the conditions themselves"
            yield sentence(f"{gap} is wide relative to {noise}{ending}")
        elif len(within) == len(spreads):
            yield sentence(f"{gap} lies within {noise}, so it should be read with caution")
        else:
            yield sentence(
                f"{gap} lies within {noise} {_settings(within, facts)}, and is wide relative to it elsewhere"
            )
    yield from _trade_off(found, facts)


def limits(found: Sequence[Outcome], claims: Sequence[Claim], facts: Facts) -> Iterator[Sentence]:
    study = facts.study
    tested: dict[str, list[bool]] = {}
    for outcome in found:
        series = outcome.contrast.series
        tests = [recorded_test(study, series, *pair) is not None for pair in outcome.cases.values()]
        tested.setdefault(study.metric_name(series.metric), []).extend(tests)
    if untested := [metric for metric, tests in tested.items() if not any(tests)]:
        yield sentence(
            f"the differences in {listing(untested)} are descriptive, because no recorded test is tied to them"
        )
    single = (
        c.measures[0]
        for c in claims
        if not spread_of(c.measures[0]) and "low" not in c.measures[0].parts
    )
    if bare := list(dict.fromkeys(study.metric_name(measure.metric) for measure in single)):
        yield sentence(
            f"each value of {listing(bare)} stands without a measure of its variation, so small differences may not be repeatable"
        )
    yield sentence(
        "the findings apply to the conditions that were measured, and may not carry over to others"
    )


def _trade_off(found: Sequence[Outcome], facts: Facts) -> Iterator[Sentence]:
    sides: dict[tuple[str, str], dict[int, str]] = {}
    for outcome in (outcome for outcome in found if len(outcome.signs) == 1):
        first, second, metric = _names(outcome, facts)
        merit = names.better(outcome.contrast.series.metric) * min(outcome.signs)
        merit *= 1 if first < second else -1
        sides.setdefault((min(first, second), max(first, second)), {}).setdefault(merit, metric)
    for (first, second), metrics in sides.items():
        if 1 in metrics and -1 in metrics:
            yield sentence(
                f"the choice between {first} and {second} therefore involves a trade-off between {metrics[1]} and {metrics[-1]}"
            )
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


def _spread(pair: tuple[Measure, Measure], facts: Facts) -> float | None:
    spreads = [spread for measure in pair if (spread := spread_of(measure))]
    return (
        sum(evaluate(binding, facts.evidence).value for _, binding in spreads)
        if len(spreads) == 2
        else None
    )

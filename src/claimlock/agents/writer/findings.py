"""States a finding in plain words: its values, their uncertainty and the comparison."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from claimlock.agents.writer import names
from claimlock.agents.writer.contrasts import (
    Contrast,
    best_of,
    own_test,
    recorded_estimate,
    recorded_test,
)
from claimlock.agents.writer.facts import Facts, replicates, spread_of
from claimlock.agents.writer.prose import Part, Sentence, in_series, sentence
from claimlock.agents.writer.readings import Labels
from claimlock.agents.writer.study import Measure, Study
from claimlock.agents.writer.words import listing, stems, terms

ALPHA = 0.05
_LISTED = 7
_COUNTED = re.compile(
    r"^(?:[a-z]+ )?(?:event|error|case|death|fall|step|failure|conversion"
    r"|token|complication|parameter)s(?: in millions)?$"
)


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """`lead` is the one sentence that a summary would quote."""

    contrast: Contrast
    sentences: tuple[Sentence, ...]
    lead: Sentence
    missing: tuple[str, ...]
    planned: str = ""  # the name of the planned claim that it tests


def state_finding(contrast: Contrast, wants: frozenset[str], facts: Facts) -> Finding:
    said: list[Sentence] = []
    lead: Sentence = ()
    estimates = list(_estimates(contrast, facts)) if "interval" in wants else []
    wants -= {"interval of a difference", "interval"} if estimates else set()
    for turn, context in enumerate(contrast.contexts):
        if measures := contrast.measures(context):
            stated = list(_compared(contrast, context, measures, wants, facts, turn))
            lead = stated[0]
            said += [*stated, *_extras(contrast, context, measures, wants, facts)]
    tested = any(isinstance(part, str) and "significant" in part for each in said for part in each)
    loose = list(_loose_tests(contrast, facts)) if "test" in wants and not tested else []
    missing = _missing(contrast, wants - {"test"} if loose else wants, facts)
    return Finding(contrast, (*said, *estimates, *loose), lead, tuple(missing))


def setting(context: Labels, study: Study) -> str:
    """Such as "on CIFAR at noise rate 0.4"."""
    phrases: dict[str, list[str]] = {}
    for dimension, level in context:
        name, kind = study.level_name(dimension, level), names.metric_name(dimension)
        if re.fullmatch(r"(?i)test|train|val|validation|dev", level) and not study.alias(level):
            word, name = "on", f"the {names.metric_name(level)} set"
        elif level.lower() == "cv":
            word = "in"
        elif terms(dimension) & stems("dataset data task benchmark split corpus"):
            word = "on"
        elif re.fullmatch(r"(?:19|20)\d\d", level) and (kind == "year" or dimension[0] == "#"):
            word, name = "in", level
        elif names.is_number(level):
            word = "at"
        elif terms(dimension) & stems("time timepoint visit"):
            word, name = "at", f"{kind} {name}" if level in ("pre", "post") else name
        else:
            bare = dimension[0] != "#" and " " not in name and not names.is_condition_name(kind)
            kinded = (
                f"the {name} {kind}" if re.fullmatch(r"[a-z]+-[a-z]+", name) else f"{kind} {name}"
            )
            word, name = "for", kinded if bare else name
        phrases.setdefault(word, []).append(name)
    return " ".join(f"{word} {listing(named)}" for word, named in phrases.items())


def quantity(measure: Measure, study: Study) -> str:
    name = study.metric_name(measure.metric)
    is_counted = _COUNTED.search(name) and "number" not in name
    name = f"number of {name}" if is_counted else name
    return f"mean {name}" if measure.count > 1 else name


def graded(side: str, metric: str) -> str:
    """Such as "a higher accuracy", but "higher emissions"."""
    is_plural = re.search(r"[^siua]s$", metric) and "number of" not in metric
    return f"{side} {metric}" if is_plural else f"a {side} {metric}"


def are_falls(measures: Iterable[Measure]) -> bool:
    """Of two falls, the "lower" change is the larger one, which a bare "lower" would hide."""
    return all(m.value < 0 and terms(m.metric) & stems("change delta") for m in measures)


def ranked(measures: dict[str, Measure]) -> list[str]:
    """The best first, or the highest where neither end is known to be better."""
    sign = names.better(next(iter(measures.values())).metric) or 1
    return sorted(measures, key=lambda level: -sign * measures[level].value)


def pairs_in(contrast: Contrast, measures: dict[str, Measure]) -> list[tuple[str, str]]:
    """The pairs that were asked for, or else the first two of the ranking."""
    if contrast.pairs or len(measures) < 2:
        return [pair for pair in contrast.pairs if {*pair} <= measures.keys()]
    first, second, *_ = ranked(measures)
    return [(first, second)]


def _compared(
    contrast: Contrast,
    context: Labels,
    measures: dict[str, Measure],
    wants: frozenset[str],
    facts: Facts,
    turn: int,
) -> Iterator[Sentence]:
    study = facts.study
    where = setting(context, study)
    opening = f"{where}, " if where else ""
    metric = quantity(next(iter(measures.values())), study)
    name = {level: study.level_name(contrast.dimension, level) for level in measures if level}
    value = {level: facts.value(measure) for level, measure in measures.items()}
    printed = {level: fact.numbers[0].text for level, fact in value.items()}
    link = " at " if contrast.is_ordered else " for "
    pairs = pairs_in(contrast, measures)
    if len(measures) == 2 and pairs and len(set(printed.values())) == 2:
        a, b = pairs[0]
        rises = measures[a].value > measures[b].value
        if contrast.is_ordered:
            verb = "rose" if rises else "fell"
            body: list[Part] = [
                f"{metric} {verb} from ",
                value[b],
                f" at {name[b]} to ",
                value[a],
                f" at {name[a]}",
            ]
        elif turn % 2 or are_falls(measures.values()):
            body = [f"{metric} was ", value[a], f" for {name[a]} and ", value[b], f" for {name[b]}"]
        else:
            side = "higher" if rises else "lower"
            body = [
                f"{name[a]} had {graded(side, metric)} (",
                value[a],
                f") than {name[b]} (",
                value[b],
                ")",
            ]
        gap = _gap(measures[a], measures[b], wants, facts)
        test = _test(contrast, measures[a], measures[b], facts)
        yield sentence(
            opening, *body, ", a difference of ", *gap, *([", which", *test] if test else [])
        )
        return
    order = list(measures) if contrast.is_ordered else ranked(measures)
    clear = len(order) > 2 and printed[order[0]] != printed[order[1]]
    clear &= not terms(metric) & stems("rank ranking")  # where the highest is the lowest number
    if contrast.is_complete and contrast.is_ordered and len(order) > 2:
        best, second, *_ = ranked(measures)
        is_peak = best in order[1:-1] and names.better(contrast.series.metric)
        if printed[best] != printed[second] and (wants & {"best", "test"} == {"best"} or is_peak):
            end = "highest" if measures[best].value > measures[second].value else "lowest"
            tied = [m for m in contrast.series.measures if m.value == measures[best].value]
            if where and "best" in wants and tied == [best_of(contrast.series.measures)]:
                place = setting(measures[best].labels, study)
                yield sentence(f"over all settings, {metric} was {end} {place} (", value[best], ")")
            else:
                yield sentence(opening, f"{metric} was {end} at {name[best]} (", value[best], ")")
    elif contrast.is_complete and clear and not contrast.is_ordered:
        ends = ["highest", "lowest"][
            :: 1 if measures[order[0]].value > measures[order[1]].value else -1
        ]
        next_best = order[1:] if len(order) <= _LISTED else order[1:4]
        followers = in_series([[f"{name[level]} (", value[level], ")"] for level in next_best])
        head = f"{name[order[0]]} had the {ends[0]} {metric} ("
        yield sentence(opening, head, value[order[0]], "), followed by ", *followers)
        paired = {level for pair in pairs for level in pair}
        order = [
            level for level in order[1 + len(next_best) :] if level in paired or level == order[-1]
        ]
    elif len(order) > _LISTED + 1:
        order = [*order[:_LISTED], order[-1]]
    if order:
        values = in_series([[value[level], link + name[level] if level else ""] for level in order])
        alone = next(iter(measures.values()))
        test = [] if name else _verdict(own_test(study, contrast.series), alone, alone, facts)
        lead = f"{metric} was " if name else f"the {metric} was "
        yield sentence(opening, lead, *values, *([", which", *test] if test else []))
    for a, b in pairs:
        test = _test(contrast, measures[a], measures[b], facts)
        if printed[a] != printed[b] and (contrast.pairs or test or len(contrast.contexts) == 1):
            between = f"the difference in {metric} between {name[a]} and {name[b]} {where}".strip()
            gap = _gap(measures[a], measures[b], wants, facts)
            yield sentence(between, " was ", *gap, *([", which", *test] if test else []))


def _gap(first: Measure, base: Measure, wants: frozenset[str], facts: Facts) -> list[Part]:
    parts: list[Part] = [facts.difference(first, base)]
    if min(first.value, base.value) > 0 and "ratio" in wants:
        parts += [" (a factor of ", facts.ratio(first, base), ")"]
    elif min(first.value, base.value) > 0 and "relative" in wants:
        change = "increase" if first.value > base.value else "reduction"
        parts += [f" (a relative {change} of ", facts.relative(first, base), ")"]
    return parts


def _test(contrast: Contrast, first: Measure, second: Measure, facts: Facts) -> list[Part]:
    return _verdict(
        recorded_test(facts.study, contrast.series, first, second), first, second, facts
    )


def _verdict(test: Measure | None, first: Measure, second: Measure, facts: Facts) -> list[Part]:
    if test is None or not 0 <= test.value <= 1:
        return []
    verdict = "was" if test.value < ALPHA else "was not"
    return [f" {verdict} statistically significant (", facts.test(test, first, second), ")"]


def _estimates(contrast: Contrast, facts: Facts) -> Iterator[Sentence]:
    """Quoted as recorded: the file may subtract the other way round, or adjust for something."""
    study = facts.study
    for context in contrast.contexts:
        measures = contrast.measures(context)
        for a, b in pairs_in(contrast, measures):
            test = recorded_test(study, contrast.series, measures[a], measures[b])
            estimate = test and recorded_estimate(study, contrast.series, test)
            if estimate and (fact := facts.interval(estimate)):
                pair = listing([study.level_name(contrast.dimension, level) for level in (a, b)])
                metric = study.metric_name(contrast.series.metric)
                kind = study.metric_name(estimate.metric).replace(metric, "").strip() or "estimate"
                lead = f"for the comparison of {pair} in {metric} {setting(context, study)}".strip()
                yield sentence(lead, f", the recorded {kind} was ", fact)


def _loose_tests(contrast: Contrast, facts: Facts) -> Iterator[Sentence]:
    """P-values that name these conditions but cannot be tied to one comparison are only quoted."""
    study = facts.study
    others = {t for s in study.series if not names.is_test(s.metric) for t in terms(s.metric)}
    others -= terms(contrast.series.metric) | stems("test value")
    for series in (series for series in study.series if names.is_test(series.metric)):
        about = " ".join([series.metric, *(level for _, level in series.scope)])
        items: list[list[Part]] = [
            [facts.value(test), f" {setting(test.labels, study)}"]
            for test in series.measures
            if test.count == 1
            and {level for _, level in test.labels} & {*contrast.levels}
            and not terms(" ".join([about, *dict(test.labels).values()])) & others
        ]
        own = terms(series.metric) - stems("p val pval pvalue value")
        is_overall = own and own <= terms(contrast.series.metric) and not series.dimensions
        if is_overall and not series.scope and contrast.is_complete and len(contrast.levels) > 2:
            metric = study.metric_name(contrast.series.metric)
            lead = f"the p-value recorded for {metric}, which names no pair of conditions, was "
            yield sentence(lead, facts.value(series.measures[0]))
            return
        if items and series.block != contrast.series.block:
            yield sentence(
                f"the recorded {study.metric_name(series.metric)} was ", *in_series(items[:6])
            )
            return


def _extras(
    contrast: Contrast,
    context: Labels,
    measures: dict[str, Measure],
    wants: frozenset[str],
    facts: Facts,
) -> Iterator[Sentence]:
    study, first = facts.study, next(iter(measures.values()))
    where = setting(context, study)
    opening = f"{where}, " if where else ""
    shown = {
        f" {setting(((contrast.dimension, level),), study)}" if level else "": measures[level]
        for level in ranked(measures)[:_LISTED]
    }
    intervals = {name: facts.interval(measure) for name, measure in shown.items()}
    items: list[list[Part]] = [[fact, name] for name, fact in intervals.items() if fact]
    if "interval" in wants and items and spread_of(first):
        kind = "recorded" if "low" in first.parts else "confidence"
        lead = f"with {kind} intervals, {quantity(first, study)} {where}".strip()
        yield sentence(lead, " was ", *in_series(items))
    is_counted = "events" in first.parts
    if (
        "size" in wants
        and not is_counted
        and all(m.count > 1 or "n" in m.parts for m in shown.values())
    ):
        sizes = in_series([[facts.size(measure), name] for name, measure in shown.items()])
        yield sentence(opening, "the sample size was ", *sizes)
    if "median" in wants and first.count > 1:
        medians = in_series([[facts.median(measure), name] for name, measure in shown.items()])
        yield sentence(opening, f"median {study.metric_name(first.metric)} was ", *medians)


def _missing(contrast: Contrast, wants: frozenset[str], facts: Facts) -> Iterator[str]:
    study = facts.study
    metric = study.metric_name(contrast.series.metric)
    groups = [(context, contrast.measures(context)) for context in contrast.contexts]
    every = [measure for _, measures in groups for measure in measures.values()]
    if "test" in wants:
        untested: dict[str, list[str]] = {}
        for context, measures in groups:
            for a, b in pairs_in(contrast, measures):
                if not _test(contrast, measures[a], measures[b], facts):
                    pair = listing(
                        [study.level_name(contrast.dimension, level) for level in (a, b)]
                    )
                    untested.setdefault(pair, []).append(setting(context, study))
        if len(untested) > 2:
            yield f"p-values of tests of the differences in {metric}"
        for pair, places in untested.items() if len(untested) <= 2 else ():
            where = listing(places) if len(places) < len(groups) else ""
            yield f"p-value of a test of the difference in {metric} between {pair} {where}".strip()
        is_paired = any(pairs_in(contrast, measures) for _, measures in groups)
        if not is_paired and not own_test(study, contrast.series):
            yield f"p-value of a test of {metric}"
    if "interval" in wants and not all(facts.interval(m) or "margin" in m.parts for m in every):
        yield f"confidence interval of {metric}"
    elif "interval of a difference" in wants:
        yield f"confidence interval of the difference in {metric}"
    if "spread" in wants and not all(spread_of(m) or "low" in m.parts for m in every):
        yield f"standard deviation of {metric} across repeated runs or folds"
    if "median" in wants and any(m.count == 1 for m in every) and "median" not in metric:
        yield f"median {metric}"
    if "size" in wants and any(m.count == 1 and "n" not in m.parts for m in every):
        yield f"number of {replicates(every[0])} behind {metric}"

"""Decides what a finding compares with what, and finds the recorded test of that comparison."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from claimlock.agents.writer import names
from claimlock.agents.writer.brief import Brief
from claimlock.agents.writer.matching import glosses, names_setting
from claimlock.agents.writer.readings import Labels
from claimlock.agents.writer.requests import Request
from claimlock.agents.writer.study import Measure, Series, Study
from claimlock.agents.writer.words import blank, find_mentions, stems, terms

MAX_CONTEXTS = 4
_SWEEP = 8
_ALONG = re.compile(
    r"(?i)(?:effect of|function of|\bas|which|optimal|best|\b(?:chang|var|scal|grow|depend|ris|fall"
    r"|drop|[a-z]+creas|improv|declin)\w* (?:\w+ly )?(?:with|on)) (?:the )?(?=([\w-]+(?: [\w-]+)?))"
)
_AS_BASE = re.compile(
    r"(?i)\b(?:over|than|against|versus|vs\.?|relative to|compared (?:to|with)|beats?|outperforms?)"
    r" (?:the )?$"
)
_ESTIMATE = re.compile(r"(?i)coefficient|correlation|(?:risk|odds|hazard)[_ ]ratio")
_AS_SETTING = re.compile(r"(?i)\b(?:on|for|in|at|among)(?: the)? $")
_TREND = re.compile(r"(?i)\b(?:trend|dose[-– ](?:response|dependent)|monoton|plateau|saturat)")
_TEST_WORDS = stems(
    """p value val pval pvalue padj adj adjusted test ttest t paired unpaired welch wilcoxon mann
    whitney permutation perm holm bonferroni corrected two sided diff difference raw avg mean"""
)


@dataclass(frozen=True, slots=True, eq=False)
class Contrast:
    """Levels of one dimension side by side, in each of some settings of the other dimensions."""

    series: Series
    dimension: str  # "" if the series has a single measure
    levels: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...]  # each a level and the one that it is set against
    contexts: tuple[Labels, ...]
    left_out: int  # contexts beyond MAX_CONTEXTS

    def measures(self, context: Labels) -> dict[str, Measure]:
        found = {
            m.level(self.dimension): m for m in self.series.measures if {*context} <= {*m.labels}
        }
        return {level: found[level] for level in self.levels if level in found}

    @property
    def is_ordered(self) -> bool:
        return all(map(names.is_number, self.levels))

    @property
    def is_complete(self) -> bool:
        return len(self.levels) == len(self.series.dimensions.get(self.dimension, ("",)))


def choose_contrast(
    series: Series, request: Request, brief: Brief, usual: Sequence[tuple[str, str]] = ()
) -> Contrast:
    """`usual` are the pairs of earlier findings, for a request that names no condition."""
    if not series.dimensions:
        return Contrast(series, "", ("",), (), ((),), 0)
    said = list(dict.fromkeys(mention.key for mention in request.levels))
    named = {d: [level for level in said if level in each] for d, each in series.dimensions.items()}
    dimension = max(series.dimensions, key=lambda d: _claim(d, series, named[d], request, brief))
    every, asked = series.dimensions[dimension], named[dimension]
    is_grid = all(names.is_number(x) for each in series.dimensions.values() for x in each)
    if is_grid and "best" in request.wants and not said:
        named |= {d: [x] for d, x in best_of(series.measures).labels if d != dimension}
    contexts = _contexts(series, dimension, named)
    if len(contexts) > MAX_CONTEXTS:  # what the title names must not be what is left out
        title = terms(brief.said("title"))
        contexts.sort(key=lambda c: not any(terms(x) and terms(x) <= title for _, x in c))
    kept = tuple(contexts[:MAX_CONTEXTS])
    if all(map(names.is_number, every)):
        ends = sorted(asked, key=float) if len(asked) > 1 else [every[0], *(asked or every[-1:])]
        levels = tuple(dict.fromkeys(ends))
        pairs = [(levels[-1], levels[0])] if len(levels) > 1 else []
        # The two ends would hide a peak between them.
        whole = Contrast(series, dimension, every, (), kept, 0)
        runs = ([m.value for m in whole.measures(context).values()] for context in kept)
        turns = any(sorted(run) not in (run, run[::-1]) for run in runs)
        if not asked and len(every) <= _SWEEP and (turns or request.wants & {"rank", "best"}):
            levels = every
            peak = best_of(whole.measures(kept[-1]).values()).level(dimension)
            if peak != every[0] and (names.better(series.metric) or "best" in request.wants):
                pairs = [(peak, every[0])]
            if "test" in request.wants:
                pairs = [(level, every[0]) for level in every[1:]]
    else:
        reference = reference_of(every, brief)
        earlier = usual
        usual = () if "rank" in request.wants and (len(kept) > 1 or reference) else usual
        pairs = _pairs(every, asked, reference, usual, len(kept))
        before = (request.note.text[: m.start] for m in request.levels if [m.key] == asked)
        if any(map(_AS_BASE.search, before)) and asked != [reference]:
            leaders = [a for a, _ in earlier if a in every] or _ranking(series, dimension, kept[-1])
            pairs = [(level, asked[0]) for level in leaders if level != asked[0]][:1]
            if re.match(r"(?i)both|all|every|each", request.note.text):
                pairs = [(level, asked[0]) for level in every if level != asked[0]]
        if len(asked) == 1 and not pairs:
            bases = (base for _, base in earlier if base in every and base != asked[0])
            pairs = [(asked[0], base) for base in bases][:1]
        if len(asked) == 1 and not pairs:
            pairs = _against_the_best(series, dimension, asked[0], kept[-1])
        narrowed = bool(asked) or (len(kept) > 1 and len(every) > MAX_CONTEXTS)
        few = pairs and (len(asked) > 1 or (narrowed and "rank" not in request.wants))
        levels = tuple(dict.fromkeys([*(a for a, _ in pairs), pairs[0][1]])) if few else every
    return Contrast(series, dimension, levels, tuple(pairs), kept, len(contexts) - len(kept))


def best_of(measures: Iterable[Measure]) -> Measure:
    """The best, or the highest where neither end is known to be better."""
    return max(measures, key=lambda m: (names.better(m.metric) or 1) * m.value)


def _contexts(series: Series, dimension: str, named: dict[str, list[str]]) -> list[Labels]:
    """The settings that were asked for. Of a long run, such as epochs, only the last is meant."""
    others = (tuple(each for each in m.labels if each[0] != dimension) for m in series.measures)
    every = list(dict.fromkeys(others))
    contexts = [c for c in every if all(level in named[d] for d, level in c if named[d])] or every
    for name, levels in series.dimensions.items():
        long_run = max(len(levels), len(contexts)) > MAX_CONTEXTS and all(
            map(names.is_number, levels)
        )
        if name != dimension and long_run and not named[name]:
            last = max((dict(context)[name] for context in contexts), key=float)
            contexts = [context for context in contexts if (name, last) in context]
    return contexts


def _pairs(
    every: Sequence[str],
    asked: list[str],
    reference: str,
    usual: Sequence[tuple[str, str]],
    contexts: int,
) -> list[tuple[str, str]]:
    if len(asked) > 1 and reference not in asked:
        reference = asked[-1]
    subjects = [level for level in asked if level != reference]
    subjects = subjects or [x for x in every if names.is_proposal(x) and x != reference]
    if subjects and not reference:
        ours = [x for x in every if names.is_proposal(x) and x not in subjects]
        rest = [level for level in every if level not in subjects]
        return [(ours[0], subjects[0])] if ours else [(subjects[0], rest[0])] * (len(rest) == 1)
    if not subjects and (earlier := [pair for pair in usual if {*pair} <= {*every}]):
        return earlier[:1]
    if not subjects and (len(every) == 2 or (len(every) <= 4 and contexts == 1)):
        subjects = [level for level in every if level != reference]
    return [(subject, reference) for subject in subjects if reference]


def _ranking(series: Series, dimension: str, context: Labels) -> list[str]:
    sign = names.better(series.metric) or 1
    within = (measure for measure in series.measures if {*context} <= {*measure.labels})
    return [m.level(dimension) for m in sorted(within, key=lambda m: -sign * m.value)]


def _against_the_best(
    series: Series, dimension: str, level: str, context: Labels
) -> list[tuple[str, str]]:
    """With no reference, a condition is set against the best of the others."""
    order = _ranking(series, dimension, context)
    if level not in order or len(order) < 2:
        return []
    return [(order[0], order[1] if order[0] == level else level)]


def _claim(
    dimension: str, series: Series, named: Sequence[str], request: Request, brief: Brief
) -> tuple[int, ...]:
    """How strong the case is for comparing along this dimension."""
    levels = series.dimensions[dimension]
    ordered = all(map(names.is_number, levels))
    along = _ALONG.findall(request.note.text)
    leads = [request.note.text[: m.start] for m in request.levels if m.key in named]
    # In "CoT helps for the large model", the model is only the setting.
    others = (request.note.text[: m.start] for m in request.levels if m.key not in named)
    is_subject = bool(leads) and not _AS_SETTING.search(leads[0]) and any(others)
    roles = bool(reference_of(levels, brief)) or any(map(names.is_proposal, levels))
    return (
        any(names_setting(words, dimension, series) for words in along)
        or (ordered and bool(_TREND.search(request.note.text))),
        any(map(_AS_BASE.search, leads)),
        len(named) > 1 and not ordered and not leads[0].endswith((" on ", " on the ")),
        bool(named) and roles,
        roles,
        len(named) > 1,
        is_subject and not ordered,
        names.is_condition_name(dimension) and not (ordered and request.levels),
        not ordered,
        not named,
        dimension == "#header",
    )


def reference_of(levels: Sequence[str], brief: Brief) -> str:
    """The condition that the others are judged against, by its own name or by the brief's word."""
    said = brief.said()
    if named := [level for level in levels if level.lower() in ("baseline", "control")]:
        return named[0]
    for level in levels[:50]:
        name = re.escape(level).replace("_", "[-_ ]")
        called = rf"(?i)\b{name}(?:,? | (?:\w+ )?\()(?:is |as |was |serves as )?(?:the |our |a )?"
        called += r"(?:baseline|control|reference)\b"
        called += r"|\b(?:baseline|control|reference)(?! (?:on|in|at|for|and|with|than|to)\b)"
        called += rf"(?: \w+)?(?: is| was|,|:)? \(?{name}(?![\w-])"
        if re.search(called, said) or any(map(names.is_reference, glosses(level, said))):
            return level
    # What all the others are variants of: `resin`, beside `resin-F10` and `resin-F20`.
    shortest = min(levels, key=len)
    varied = [x for x in levels if re.match(rf"{re.escape(shortest)}[-_+ ]", x)]
    stock = shortest if 1 < len(varied) == len(levels) - 1 else ""
    # Likewise the whole, beside several that each lack a part.
    whole = [level for level in levels if not re.match(r"(?i)(?:no|without|w/o)[-_ ]", level)]
    if len(whole) == 1 and len(levels) > 2:
        return whole[0]
    return next((level for level in levels if names.is_reference(level)), stock)


def _is_the_pair(series: Series, study: Study) -> bool:
    """Whether a test that names no groups can only be of these two: of the arms, not the sexes."""
    splits = [s for s in study.series if s.metric == series.metric and len(s.measures) == 2]
    assigned = [s for s in splits if any(map(names.is_condition_name, s.dimensions))]
    return {tuple(s.dimensions) for s in assigned or splits} == {tuple(series.dimensions)} and (
        series in splits
    )


def own_test(study: Study, series: Series) -> Measure | None:
    """The p-value in the row of a regression's coefficient, a correlation or a risk ratio."""
    beside = [s for s in study.series if s.block == series.block and not names.is_test(s.metric)]
    found = (
        each.measures[0]
        for each in study.series
        if each.block == series.block
        and names.is_test(each.metric)
        and not each.dimensions
        and terms(each.metric) - _TEST_WORDS
        in (terms(series.metric) - _TEST_WORDS, frozenset() if beside == [series] else None)
    )
    stands_alone = _ESTIMATE.search(series.metric) and not series.dimensions
    return next(found, None) if stands_alone else None


def recorded_estimate(study: Study, series: Series, test: Measure) -> Measure | None:
    """The estimate, with its interval, that stands in one row with a test of `series`."""
    tests = next(each for each in study.series if test in each.measures)
    found = [
        measure
        for each in study.series
        if each.block == tests.block != series.block and each is not tests
        for measure in each.measures
        if measure.labels == test.labels
        and {"low", "high"} <= measure.parts.keys()
        and terms(tests.metric) - _TEST_WORDS <= terms(each.metric)
    ]
    return found[0] if len(found) == 1 else None


def recorded_test(study: Study, series: Series, first: Measure, second: Measure) -> Measure | None:
    """The p-value that is about just these two measures, if exactly that can be told."""
    wanted = {level for measure in (first, second) for _, level in measure.labels}
    shared = {level for _, level in {*first.labels} & {*second.labels}}
    spellings = {level: [level] for levels in series.dimensions.values() for level in levels}
    siblings = [s for s in study.series if s.block == series.block and not names.is_test(s.metric)]
    alike = [s for s in siblings if s.dimensions]
    for tests in (each for each in study.series if names.is_test(each.metric)):
        for test in tests.measures:
            about = " ; ".join(
                [tests.metric, *(level for _, level in (*test.labels, *tests.scope))]
            )
            mentions = find_mentions(about, spellings)
            named = {mention.key for mention in mentions}
            rest = terms(blank(about, mentions)) - _TEST_WORDS
            rest -= {term for _, level in series.scope for term in terms(level)}
            if tests.block == series.block and not named - wanted and len(wanted - named) == 1:
                tested = [{*m.labels, *tests.scope} for m in tests.measures]
                untested = [m for m in series.measures if not any({*m.labels} <= t for t in tested)]
                alone = [
                    m for m in untested if len({*m.labels} - {*test.labels, *tests.scope}) == 1
                ]
                if len(alone) == 1:
                    named |= {level for _, level in alone[0].labels}
                    rest -= stems("control baseline vehicle placebo reference")
            # A test that names no quantity belongs to the only one, or to the first beside it.
            unnamed = not rest and (
                len(siblings) == 1 or (tests.block == series.block and series is siblings[0])
            )
            ours = (
                bool(rest)
                and rest <= terms(series.metric)
                and sum(rest <= terms(s.metric) for s in alike) == 1
            )
            only_pair = not named and _is_the_pair(series, study)
            # Likewise one that names just the setting, where that holds only these two.
            if named and named == shared and tests.block != series.block:
                there = [m for m in series.measures if named <= {x for _, x in m.labels}]
                only_pair = len(there) == 2
            if (named == wanted or only_pair) and (unnamed or ours) and test.count == 1:
                return test
    return None

"""Recorded correlations. Each is a quantity of its own, and no rival of the one in the next row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimlock.agents.writer import names
from claimlock.agents.writer.brief import Brief
from claimlock.agents.writer.study import Series, Study
from claimlock.agents.writer.vocabulary import ASKING
from claimlock.agents.writer.words import listing, stems, terms

_OF_ANY = ASKING | stems(
    """correlation correlate pearson spearman kendall coefficient r rho rank strong strength weak
    positive negative daily association relationship"""
)
_MOST = 6


def with_correlations(study: Study) -> Study:
    """Where a correlation scores rival models, it stays a quantity like any other."""
    blocks = {
        series.block
        for series in study.series
        if _is_correlation(series)
        and not any(map(names.is_condition_name, series.dimensions))
        and all(m.count == 1 and abs(m.value) <= 1 for m in series.measures)
    }
    found: list[Series] = []
    moved: set[str] = set()
    for series in study.series:
        if series.block in blocks and _is_correlation(series):
            alone = list(_each_alone(series, study))
            found += alone
            moved |= {each.measures[0].binding for each in alone if names.is_test(each.metric)}
        else:
            found.append(series)
    kept = (s for s in found if "correlation" in s.metric or s.measures[0].binding not in moved)
    return replace(study, series=tuple(kept))


def asked_correlations(asked: str, study: Study, brief: Brief) -> tuple[Series, ...]:
    """Those of just the variables in `asked`.

    A variable that the file does not name can only be one that the whole study is about.
    """
    levels = (x for s in study.series for each in s.dimensions.values() for x in each)
    groups = {term for x in levels if not names.is_quantity(x) for term in terms(x)}
    wanted = _variable(asked) - groups
    is_only = brief.said("ask").lower().count("correlat") <= 1
    found = []
    for series in filter(_is_correlation, study.series):
        own = _variable(series.metric.partition(" for ")[0]) - groups
        implied = (
            frozenset() if " and " in series.metric else terms(brief.said("title", "question"))
        )
        if not wanted or (own <= wanted <= own | implied and (own or is_only)):
            found.append(series)
    return tuple(found[:_MOST])


def _variable(words: str) -> frozenset[str]:
    """Sleep duration and `sleep_hours` are one variable."""
    return terms(words) - _OF_ANY - names.BROAD


def _is_correlation(series: Series) -> bool:
    return "correlation" in names.metric_name(series.metric) and not names.is_test(series.metric)


def _each_alone(series: Series, study: Study) -> Iterator[Series]:
    """A series for each row, and another for the p-value in that row."""
    beside = [each for each in study.series if each.block == series.block]
    kind, _, rest = names.metric_name(series.metric).partition("correlation")
    subject = terms(kind + rest) - _OF_ANY
    tests = [
        each
        for each in beside
        if names.is_test(each.metric)
        and terms(each.metric) - _OF_ANY - stems("p val pval pvalue") == subject
    ]
    is_sole = sum(terms(s.metric) >= subject and _is_correlation(s) for s in beside) == 1
    for measure in series.measures:
        shared = [label for label in series.scope if label[0][0] != "#"]
        metric = names.metric_name(series.metric) + _about([*shared, *measure.labels], study)
        rows = [(metric, measure)]
        for test in tests[0].measures if len(tests) == 1 and is_sole else ():
            rows += [(f"{metric} p-value", test)] * (test.labels == measure.labels)
        for name, row in rows:
            yield Series(series.block, name, {}, (), (replace(row, metric=name, labels=()),))


def _about(labels: Sequence[tuple[str, str]], study: Study) -> str:
    naming = r"(?i)#|(?:var\w*|x|y|pair|feature|predictor|outcome|factor|comparison)[ _]?\w?$"
    variables = [
        re.sub(r"[ _](?:vs\.?|~)[ _]", " and ", level)
        for kind, level in labels
        if re.match(naming, kind)
    ]
    groups = [study.level_name(*label) for label in labels if not re.match(naming, label[0])]
    return f" of {listing(variables)}" * bool(variables) + f" for {listing(groups)}" * bool(groups)

"""The findings of a planned study. The plan names their cells, so nothing is inferred."""

import re
from collections.abc import Iterator, Sequence

from claimlock.agents.writer import names
from claimlock.agents.writer.contrasts import Contrast
from claimlock.agents.writer.facts import Facts
from claimlock.agents.writer.findings import Finding, graded, quantity, setting
from claimlock.agents.writer.prose import Part, Sentence, sentence
from claimlock.agents.writer.readings import Labels
from claimlock.agents.writer.requests import Request
from claimlock.agents.writer.study import Measure, Series, Study, Values
from claimlock.agents.writer.words import listing
from claimlock.experiments.admission import Admission
from claimlock.experiments.admission.labels import Labelled, Test
from claimlock.experiments.admission.samples import Inconsistent, sample
from claimlock.experiments.admission.trials import Trial
from claimlock.experiments.plan import Setting

METHOD = "method"
_BLOCK = "/plan/"  # no result file has such a name


def planned_findings(admission: Admission, facts: Facts) -> Iterator[Finding]:
    """One for each comparison, whatever its label, and one for each other planned metric."""
    for trial in admission.trials:
        name = trial.experiment.name
        claims = [each for each in admission.claims if each.tests and each.claim.experiment == name]
        shapes = dict.fromkeys(tuple(each.claim.where) for each in claims)
        for alike in ([each for each in claims if tuple(each.claim.where) == s] for s in shapes):
            for metric in trial.experiment.metrics:
                series = _series(trial, metric, alike)
                own = [each for each in alike if each.claim.metric == metric]
                for each in own or alike[:1]:
                    yield _finding(each, series, facts, is_tested=bool(own))


def is_planned(finding: Finding) -> bool:
    return finding.contrast.series.block.startswith(_BLOCK)


def is_covered(request: Request, series: Series, findings: list[Finding]) -> bool:
    """Whether the plan's findings already answer what the brief asks of this series."""
    asked = {mention.key for mention in request.levels}
    return any(
        names.split_role(ours.metric)[0] == series.metric
        and {*ours.files} & {*series.files}
        and asked <= {level for levels in ours.dimensions.values() for level in levels}
        for ours in (finding.contrast.series for finding in findings)
    )


def places(settings: Sequence[Setting], study: Study) -> str:
    """Such as "for the normal and lognormal populations, ", to open a sentence."""
    labels = [labels_of(each) for each in settings]
    if len(labels[0]) != 1:
        said = listing([setting(each, study) for each in labels])
    elif (said := setting(sum(labels, ()), study)).startswith("for "):
        dimension, levels = labels[0][0][0], [level for ((_, level),) in labels]
        kind = names.metric_name(dimension)
        if all(re.fullmatch("[a-z]{3,}", each) and not study.alias(each) for each in levels):
            kinds = re.sub(r"(?<=[^aeiou])y$", "ie", kind) + ("es" if kind[-1] in "sx" else "s")
            said = f"for the {listing(levels)} {kinds if levels[1:] else kind}"
    return f"{said}, " if said else ""


def labels_of(where: Setting) -> Labels:
    return tuple((name, str(level)) for name, level in where.items())


def _series(trial: Trial, metric: str, claims: list[Labelled]) -> Series:
    assert trial.evidence
    experiment, name = trial.experiment, metric.replace("_", " ")
    methods = dict.fromkeys([*experiment.baselines, *(each.claim.method for each in claims)])
    settings = {labels_of(where): where for each in claims for where in each.claim.settings}
    measures = []
    for labels, where in settings.items():
        for method in methods:
            try:
                found = sample(trial.evidence, experiment, metric, method, where)
            except Inconsistent:
                continue  # no claim is about this cell, or the experiment would be rejected
            values, unit = Values(found.binding, found.values), names.split_unit(metric)[1]
            placed = ((METHOD, method), *labels)
            measures.append(Measure(name, placed, {"value": values}, found.files, unit, "seed"))
    dimensions = {
        dimension: tuple(dict.fromkeys(measure.level(dimension) for measure in measures))
        for dimension, _ in measures[0].labels
    }
    for dimension, levels in dimensions.items():
        if all(map(names.is_number, levels)):
            dimensions[dimension] = tuple(sorted(levels, key=float))
    return Series(_BLOCK + experiment.name, name, dimensions, (), tuple(measures))


def _finding(labelled: Labelled, series: Series, facts: Facts, *, is_tested: bool) -> Finding:
    pair = labelled.claim.method, labelled.claim.baseline
    contexts = tuple(labels_of(test.setting) for test in labelled.tests)
    contrast = Contrast(series, METHOD, pair, (pair,), contexts, 0)
    said = [_stated(contrast, test, facts, is_tested, at) for at, test in enumerate(labelled.tests)]
    about = labelled.claim.name if is_tested else ""
    return Finding(contrast, tuple(said), said[0], (), about)


def _stated(contrast: Contrast, test: Test, facts: Facts, is_tested: bool, turn: int) -> Sentence:
    study = facts.study
    first, base = contrast.measures(labels_of(test.setting)).values()
    method, baseline = (study.level_name(METHOD, level) for level in contrast.levels)
    metric, ours, theirs = quantity(first, study), facts.value(first), facts.value(base)
    body: list[Part] = [f"{metric} was ", ours, f" for {method} and ", theirs, f" for {baseline}"]
    is_clear = test.result != "inconclusive" and ours.numbers[0].text != theirs.numbers[0].text
    if is_tested and is_clear and not turn % 2:
        side = "higher" if test.difference > 0 else "lower"
        body = [f"{method} had {graded(side, metric)} (", ours, f") than {baseline} (", theirs, ")"]
    if is_tested:
        gap = facts.paired(first, base) if test.interval else facts.difference(first, base)
        body += [", a difference of ", gap]
    return sentence(places([test.setting], study), *body)

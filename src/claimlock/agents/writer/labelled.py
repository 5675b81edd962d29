"""What the paper says of a planned claim. Its label decides, and no model rewords it."""

from collections.abc import Iterator

from claimlock.agents.writer.findings import graded
from claimlock.agents.writer.planned import METHOD, places
from claimlock.agents.writer.prose import Gap, Sentence, sentence
from claimlock.agents.writer.study import Study
from claimlock.agents.writer.words import listing, uncapitalised
from claimlock.experiments.admission import Admission
from claimlock.experiments.admission.labels import Labelled, Result, Test
from claimlock.experiments.plan_history import Deviation

_FIELDS = {"where": "settings", "expect": "expected direction", "text": "wording"}
_FIELDS |= {"datasets": "data sets", "needs": "requirements", "results": "result files"}
_FIELDS |= {"central": "status as the central claim"}


def clause(each: Labelled) -> str:
    """The claim as it follows "that". A name at its start keeps its capital."""
    text = each.claim.text.rstrip(".")
    first = text.split()[0]
    return (
        text
        if f" {first}" in f" {each.claim.method} {each.claim.baseline}"
        else uncapitalised(text)
    )


def verdict(each: Labelled) -> Sentence:
    hypothesis = f"the hypothesis that {clause(each)}"
    if each.claim.verdict:
        return sentence(
            f"In the authors' judgement, and by no planned test, {hypothesis} is {each.label}"
        )
    if not each.measured:
        return sentence(f"{hypothesis} has not been tested")
    verb = {
        "supported": "support",
        "partly supported": "only partly support",
        "contradicted": "contradict",
    }.get(each.label, "do not support")
    is_uniform = len(each.tests) > 1 and {t.result for t in each.tests} in ({"met"}, {"reversed"})
    return sentence("In every planned setting, " * is_uniform, f"the results {verb} {hypothesis}")


def as_found(each: Labelled, study: Study) -> Iterator[Sentence]:
    """The claim cut down to what was found: a sentence for each way in which its settings fell."""
    claim = each.claim
    method, baseline = (study.level_name(METHOD, name) for name in (claim.method, claim.baseline))
    metric = study.metric_name(claim.metric)
    groups: dict[tuple[Result, bool], list[Test]] = {}
    for test in each.tests:
        is_directed = test.result == "reversed" or (
            claim.expect != "same" and test.result != "inconclusive"
        )
        groups.setdefault((test.result, is_directed and test.difference > 0), []).append(test)
    for (result, is_higher), tests in groups.items():
        found = f"{method} had {graded('higher' if is_higher else 'lower', metric)} than {baseline}"
        if claim.expect == "same" and result != "reversed":
            found = (
                f"the difference in {metric} between {method} and {baseline} was within the margin"
            )
        if result == "inconclusive":
            found = f"the comparison of {method} with {baseline} in {metric} was inconclusive"
        ending = {
            "short": ", but not clearly by the planned margin",
            "unrepeated": ", in a measurement with no independent repeats",
        }.get(result, "")
        yield sentence(places([test.setting for test in tests], study), found, ending)


def open_item(each: Labelled, admission: Admission) -> Sentence:
    """An untested claim has an empty result, and the reason."""
    trial = next((t for t in admission.trials if t.experiment.name == each.claim.experiment), None)
    needed = f"a criterion for the claim “{each.claim.name}”, or the author's verdict"
    if trial and each.label != "needs the author":
        why = {
            "infeasible": f"cannot be run without {listing(trial.missing)}",
            "rejected": "gave no result that could be admitted",
        }.get(trial.state, "is still to be run")
        needed = f"the result of the experiment “{trial.experiment.name}”, which {why}"
    return (Gap(needed),)


def deviation(change: Deviation) -> Sentence:
    """The values are left to the ledger: a number in the paper must come from a result file."""
    when = "after results had been seen" if change.late else "before there was any result"
    thing = f"the {change.kind} “{change.name}”"
    if not change.field:
        text = (change.before or {}).get("text", "").rstrip(".")
        thing += f", the hypothesis that {uncapitalised(text)}," if text else ""
        return sentence(f"We {'added' if change.after else 'dropped'} {thing} {when}")
    field = _FIELDS.get(change.field, change.field)
    if change.field == "seeds" and {*(change.before or ())} < {*(change.after or ())}:
        return sentence(f"We added seeds to {thing} {when}")
    return sentence(f"We changed the {field} of {thing} {when}")

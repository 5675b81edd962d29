"""What the paper says of the plan itself: the criteria, who wrote what, the rounds, the changes."""

from collections.abc import Iterator

from claimlock.agents.writer import labelled
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.prose import Figure, Paragraph, Section, Sentence, Table, sentence
from claimlock.agents.writer.words import listing
from claimlock.experiments.admission import Admission

Block = Paragraph | Table | Figure
_ORDINALS = "first second third fourth fifth sixth seventh".split()


def criteria(materials: Materials) -> Iterator[Sentence]:
    admission = materials.admission
    assert admission
    if admission.planned_first:
        yield sentence("We recorded the claims, their criteria and the seeds before any run")
    else:
        yield sentence("The plan was recorded when results already existed")
    compared = [claim for claim in admission.plan.claim if claim.method]
    if compared:
        yield sentence(
            "Each comparison uses the 95% t interval of the differences between a method and its"
            " baseline, paired by seed"
        )
    if any(claim.expect != "same" for claim in compared):
        yield sentence(
            "A claim of a difference counts as supported if that interval lies wholly on the"
            " expected side in every planned setting"
        )
    for claim in (claim for claim in compared if claim.margin):
        metric = materials.facts.study.metric_name(claim.metric)
        method = materials.facts.study.level_name("method", claim.method)
        side = "within" if claim.expect == "same" else "beyond"
        yield sentence(
            f"For the {metric} of {method}, the interval must lie {side} a margin that we set to"
            f" {claim.margin:g}"
        )


def origin(materials: Materials) -> Iterator[Sentence]:
    for model, parts in materials.story.authors.items():
        who = "A coding assistant" if model == "assistant" else "A language model"
        replayed = ", and its answers were replayed from a file" * model.startswith("replay:")
        yield sentence(f"{who} wrote {listing(parts)}{replayed}")


def history(materials: Materials) -> Iterator[Section]:
    assert materials.admission
    rounds = [each for each in materials.story.rounds if each["change"]]
    central = materials.admission.central or materials.admission.claims[0]
    said: list[Sentence] = []
    for ordinal, each in zip(_ORDINALS, rounds, strict=False):
        label = each["labels"].get(central.claim.name, "not yet planned")
        said += [sentence(f"In the {ordinal} round, the central claim was {label}")]
        said += [sentence(each["change"])]
    said += [sentence("We report the results of the last round")] * bool(said)
    changes = tuple(dict.fromkeys(map(labelled.deviation, materials.admission.deviations)))
    blocks = tuple(Paragraph(tuple(each), "fixed") for each in (changes, said) if each)
    if blocks:
        yield Section("Deviations from the plan", blocks, 2)


def shortfalls(admission: Admission) -> Iterator[Sentence]:
    """What the label of the central claim means, and what it does not."""
    central = admission.central or admission.claims[0]
    if not central.tests:
        if admission.has_failed:
            why = "Its criterion was not met" if central.measured else "It has no admitted result"
            yield from (sentence("The central claim is unsupported"), sentence(why))
        return
    yield sentence(
        {
            "supported": "The central claim met its planned criterion in every setting",
            "partly supported": "The central claim met its planned criterion only in part, so we"
            " claim no more than the results show for each setting",
            "contradicted": "The central claim met its planned criterion in no setting, and the"
            " intervals that decide against it exclude the expected effect",
            "unsupported": "The central claim met its planned criterion in no setting, which does"
            " not show that the effect is absent",
        }[central.label]
    )


def cautions(materials: Materials) -> Iterator[Sentence]:
    admission = materials.admission
    assert admission
    if sum(len(each.tests) for each in admission.claims) > 1:
        yield sentence("The intervals are not corrected for multiple comparisons")
    if not admission.planned_first or any(each.late for each in admission.deviations):
        yield sentence(
            "Some choices were made after results had been seen, so the findings should be read"
            " as exploratory"
        )
    for each in admission.claims:
        if earlier := [
            label
            for label in materials.story.labels.get(each.claim.name, ())
            if label != each.label
        ]:
            hypothesis = f"the hypothesis that {labelled.clause(each)}"
            yield sentence(f"In earlier runs, {hypothesis} was {listing(earlier)}")

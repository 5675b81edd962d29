"""The plan of the paper: its title, what it will claim, and the evidence for each claim."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from claimlock.agents.writer.audit import Audit, Materials
from claimlock.agents.writer.facts import Fact, replicates, spread_of
from claimlock.agents.writer.findings import ALPHA, Finding
from claimlock.agents.writer.notes import as_sentence
from claimlock.agents.writer.prose import Part, Sentence, facts_in, plain_text, sentence
from claimlock.agents.writer.study import Measure
from claimlock.agents.writer.vocabulary import ASKING
from claimlock.agents.writer.words import capitalised, listing, terms
from claimlock.core.errors import ClaimlockError
from claimlock.evidence.bindings import evaluate

_NAMED = 7


@dataclass(frozen=True, slots=True, eq=False)
class Claim:
    """A finding, less the sentences that an earlier claim already makes."""

    finding: Finding
    sentences: tuple[Sentence, ...]
    line: int  # of the brief, where it is asked for

    @property
    def evidence(self) -> list[Fact]:
        return list(dict.fromkeys(fact for said in self.sentences for fact in facts_in(said)))

    @property
    def measures(self) -> tuple[Measure, ...]:
        return self.finding.contrast.series.measures


@dataclass(frozen=True, slots=True, eq=False)
class Blueprint:
    title: str
    keywords: tuple[str, ...]
    question: tuple[Sentence, ...]
    contributions: tuple[Sentence, ...]
    design: tuple[Sentence, ...]
    notation: tuple[Sentence, ...]
    claims: tuple[Claim, ...]  # in the order of the results
    missing: tuple[str, ...]


def plan_paper(materials: Materials, audit: Audit) -> Blueprint:
    brief, study = materials.brief, materials.facts.study
    claims: list[Claim] = []
    stated: set[str] = set()  # by id, which is the same whichever of two conditions comes first
    every = [{*facts_in(said)} for _, finding in audit.findings for said in finding.sentences]
    for note, finding in audit.findings:
        if new := tuple(
            said
            for said in finding.sentences
            if {fact.id for fact in facts_in(said)} - stated
            and (finding.planned or not any(_says_more(x, {*facts_in(said)}) for x in every))
        ):
            claims.append(Claim(finding, new, note.line))
            stated.update(fact.id for fact in claims[-1].evidence)
    metrics = list(
        dict.fromkeys(study.metric_name(c.finding.contrast.series.metric) for c in claims)
    )
    compared = _conditions(claims, materials)
    doubted = {doubt.note for doubt in audit.doubts}
    given = [note.text for note in brief.of("title") if note not in doubted]
    if given:
        title = given[0].rstrip(".")
    elif claims:
        title = f"A comparison of {listing(metrics[:2])}" + (
            f" across {compared}" if compared else ""
        )
    else:
        title = "A research proposal"
    listed = [
        word.strip(" .")
        for note in brief.of("keywords")
        for word in note.text.replace(";", ",").split(",")
    ]
    return Blueprint(
        capitalised(title),
        tuple(filter(None, listed)) or tuple(metrics[:5]),
        tuple(_question(materials, audit)),
        tuple(as_sentence(note, materials, audit) for note in brief.of("contribution")),
        tuple(_design(claims, compared, metrics, materials)),
        tuple(_notation(claims, materials)),
        tuple(claims),
        audit.missing,
    )


def _says_more(other: set[Fact], own: set[Fact]) -> bool:
    """Whether a sentence is another one with a relative change or a ratio added."""
    return own < other and all(fact.kind in ("relative", "ratio") for fact in other - own)


def verify_blueprint(blueprint: Blueprint, materials: Materials, audit: Audit) -> None:
    """Refuse a plan with a claim that the audit does not support, or that the files do not give."""
    supported = {
        fact for _, finding in audit.findings for s in finding.sentences for fact in facts_in(s)
    }
    for claim in blueprint.claims:
        backed = claim.evidence and all(
            fact in supported
            and math.isclose(evaluate(number.binding, materials.facts.evidence).value, number.value)
            for fact in claim.evidence
            for number in fact.numbers
        )
        if not backed:
            raise ClaimlockError(
                "the blueprint plans a claim that the audit does not support: "
                + plain_text(claim.sentences[0]),
                file=materials.brief.path,
                line=claim.line,
                help="add the result that backs it, or leave it out of the brief",
            )


def _question(materials: Materials, audit: Audit) -> Iterator[Sentence]:
    """The brief's question, or failing that the first request that is put as one."""
    brief = materials.brief
    yield from (as_sentence(note, materials, audit) for note in brief.of("question", "hypothesis"))
    for note in [] if brief.of("question") else brief.of("ask"):
        asked = re.search(r"\bwhether [^,;?\d]+(?=[,;?.]|$)", note.text)
        if asked and len(terms(asked[0]) - ASKING) > 1 and "significan" not in asked[0]:
            yield sentence(f"We ask {asked[0]}")
            return


def _conditions(claims: list[Claim], materials: Materials) -> str:
    contrast = next((c.finding.contrast for c in claims if c.finding.contrast.dimension), None)
    if contrast is None:
        return ""
    dimension = contrast.dimension
    study = materials.facts.study
    kind = "condition" if dimension.startswith("#") else study.metric_name(dimension)
    alike = (c.finding.contrast for c in claims if c.finding.contrast.dimension == dimension)
    levels = list(dict.fromkeys(level for each in alike for level in each.levels))
    if contrast.is_ordered or len(levels) > _NAMED:
        return (
            f"settings of {kind}"
            if contrast.is_ordered
            else f"the {kind.removesuffix('s')}s studied"
        )
    return listing([study.level_name(dimension, level) for level in levels])


def _design(
    claims: list[Claim], compared: str, metrics: list[str], materials: Materials
) -> Iterator[Sentence]:
    if not claims:
        return
    first = claims[0].measures[0]
    counts = {measure.count for claim in claims for measure in claim.measures}
    over: list[Part] = []
    if len(counts) == 1 and first.count > 1:
        over = [", with ", materials.facts.count(first), f" {replicates(first)} for each condition"]
    aim = f"We compare {compared} in terms of" if compared else "We report"
    if compared:  # but not in a quantity that was measured of other things
        levels = {*next(c.finding.contrast for c in claims if c.finding.contrast.dimension).levels}
        ours = (m for c in claims for m in c.measures if levels & {x for _, x in m.labels})
        metrics = list(dict.fromkeys(materials.facts.study.metric_name(m.metric) for m in ours))
    yield sentence(f"{aim} {listing(metrics[:_NAMED])}", *over)


def _notation(claims: list[Claim], materials: Materials) -> Iterator[Sentence]:
    kinds: dict[str, dict[str, None]] = {}
    for claim in claims:
        for measure in claim.measures:
            name = materials.facts.study.metric_name(measure.metric)
            kinds.setdefault(notation_of(measure), {})[name] = None
    for kind, metrics in kinds.items():
        if kind:
            yield sentence(f"We give {listing(list(metrics))} as {kind}")
        else:
            yield sentence(f"The result files record no uncertainty for {listing(list(metrics))}")
    if any(fact.kind == "test" for claim in claims for fact in claim.evidence):
        yield sentence(
            f"All p-values are taken from the recorded tests, and the significance level is {ALPHA}"
        )


def notation_of(measure: Measure) -> str:
    """How to read a printed value; empty if it stands alone."""
    if "events" in measure.parts:
        return "a percentage with its counts in brackets"
    if spread := spread_of(measure):
        if measure.count > 1:
            return f"mean ± {spread[0]} over {replicates(measure)}"
        return f"the recorded value ± its {spread[0]}"
    return "the recorded value with its interval in brackets" if "low" in measure.parts else ""

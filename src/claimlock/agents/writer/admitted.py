"""Spreads the labels of the planned claims through a draft, or makes it a failure report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from claimlock.agents.writer import labelled, protocol
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.blueprint import Blueprint
from claimlock.agents.writer.brief import sentences
from claimlock.agents.writer.prose import Draft, Paragraph, Section, Sentence, plain_text, sentence
from claimlock.agents.writer.words import uncapitalised
from claimlock.experiments.admission import Admission
from claimlock.gates.restating import asserts

_FAILURE = {
    "Introduction": "Hypothesis",
    "Methods": "What was tried",
    "Proposed method": "What was tried",
    "Planned results": "Results",
    "Discussion": "Why the results fall short",
    "Limitations": "Why the results fall short",
}


def with_labels(draft: Draft, blueprint: Blueprint, materials: Materials) -> Draft:
    if (admission := materials.admission) is None:
        return draft
    claims = sorted(admission.claims, key=lambda each: not each.claim.central)
    study = materials.facts.study
    verdicts = {each.claim.name: labelled.verdict(each) for each in claims}
    leads = {claim.finding.planned: claim.finding.lead for claim in blueprint.claims}
    summary, conclusion, limits = [], [], []
    for each in claims:
        found = list(labelled.as_found(each, study))
        lead = [leads[each.claim.name]] if each is claims[0] and each.tests else []
        summary += [
            verdicts[each.claim.name],
            *(lead if each.label != "partly supported" else found),
        ]
        if each.label == "contradicted" and not each.claim.central:
            limits += [verdicts[each.claim.name], *found]
        else:
            conclusion += [verdicts[each.claim.name], *found]
    critique = [] if not admission.has_failed else _critique(materials)
    additions = {
        "Abstract": _fixed(summary),
        "Methods": (*_fixed(protocol.criteria(materials)), *_fixed(protocol.origin(materials))),
        "Conclusion": _fixed(conclusion),
    }
    additions["Proposed method"] = additions["Methods"]
    sections: list[Section] = []
    for section in draft.sections:
        blocks = [*_without_withdrawn(section, admission), *additions.get(section.heading, ())]
        if section.heading in ("Discussion", "Limitations"):
            reading = [*_fixed(protocol.shortfalls(admission)), *_fixed(critique)]
            blocks = [*reading, *blocks, *_fixed([*limits, *protocol.cautions(materials)])]
        if section.heading in ("Results", "Planned results"):
            blocks += _fixed(_without_numbers(admission, verdicts))
        sections.append(replace(section, blocks=tuple(_judged(blocks, blueprint, verdicts))))
        if section.heading in ("Methods", "Proposed method"):
            sections += protocol.history(materials)
    title = draft.title
    if doubted := [e for e in claims if e.label != "supported" and asserts(title, e.claim.text)]:
        title = f"A test of the hypothesis that {labelled.clause(doubted[0])}"
    draft = replace(draft, title=title, sections=tuple(sections))
    return _failure_report(draft, materials) if admission.has_failed else draft


def _fixed(said: Sequence[Sentence] | Iterator[Sentence]) -> tuple[Paragraph, ...]:
    every = tuple(said)
    return (Paragraph(every, "fixed"),) if every else ()


def _without_withdrawn(section: Section, admission: Admission) -> Iterator[protocol.Block]:
    """The brief was written before the results, and may assert what they did not bear out."""
    doubted = [each.claim.text for each in admission.claims if each.label != "supported"]
    for block in section.blocks:
        if isinstance(block, Paragraph) and block.grounding != "facts":
            kept = [
                s for s in block.sentences if not any(asserts(plain_text(s), t) for t in doubted)
            ]
            yield from [replace(block, sentences=tuple(kept))] * bool(kept)
        else:
            yield block


def _judged(
    blocks: Sequence[protocol.Block], blueprint: Blueprint, verdicts: dict[str, Sentence]
) -> Iterator[protocol.Block]:
    """A claim's verdict opens the paragraph that has its numbers."""
    openings = {c.sentences[0]: c.finding.planned for c in blueprint.claims if c.finding.planned}
    for block in blocks:
        if isinstance(block, Paragraph) and block.grounding == "facts":
            said: list[Sentence] = []
            for each in block.sentences:
                said += [verdicts[openings[each]], each] if each in openings else [each]
            if len(said) > len(block.sentences):
                block = replace(block, sentences=tuple(said), grounding="fixed")
        yield block


def _without_numbers(admission: Admission, verdicts: dict[str, Sentence]) -> Iterator[Sentence]:
    for each in (each for each in admission.claims if not each.tests):
        yield verdicts[each.claim.name]
        if not (each.measured or each.claim.verdict):
            yield labelled.open_item(each, admission)


def _critique(materials: Materials) -> list[Sentence]:
    assert materials.admission
    last = [each for each in materials.story.rounds if each["seen"] == materials.admission.seal]
    if not last:
        return []
    lead = sentence("The model that criticised the experiment offered this untested reading")
    return [lead, *map(sentence, sentences(last[-1]["critique"]))]


def _failure_report(draft: Draft, materials: Materials) -> Draft:
    sections = [replace(s, heading=_FAILURE.get(s.heading, s.heading)) for s in draft.sections]
    if idea := materials.story.idea:
        said = [sentence("We propose a new idea, which has not been tested"), sentence(idea)]
        after = max(at for at, each in enumerate(sections) if each.heading == "Conclusion") + 1
        sections.insert(after, Section("Future work", _fixed(said)))
    title = f"Failure report: {uncapitalised(draft.title)}"
    return replace(draft, title=title, sections=tuple(sections))

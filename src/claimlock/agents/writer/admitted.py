"""Spreads the labels of the planned claims through a draft, or makes it a failure report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from claimlock.agents.writer import labelled, protocol
from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.blueprint import Blueprint
from claimlock.agents.writer.brief import sentences
from claimlock.agents.writer.facts import Fact
from claimlock.agents.writer.prose import (
    Cite,
    Draft,
    Figure,
    Paragraph,
    Ref,
    Section,
    Sentence,
    Table,
    facts_in,
    plain_text,
    sentence,
)
from claimlock.agents.writer.words import uncapitalised
from claimlock.experiments.admission import Admission
from claimlock.gates.restating import mentions, overstates

Block = Paragraph | Table | Figure
_FAILURE = {
    "Introduction": "Hypothesis",
    "Methods": "Methods: what was tried",
    "Proposed method": "Methods: what was tried",
    "Planned results": "Results",
    "Discussion": "Why the results fall short",
    "Limitations": "Why the results fall short",
}


def with_labels(draft: Draft, blueprint: Blueprint, materials: Materials) -> Draft:
    if (admission := materials.admission) is None:
        return draft
    verdicts = {each.claim.name: labelled.verdict(each) for each in admission.claims}
    leads = {claim.finding.planned: claim.finding.lead for claim in blueprint.claims}
    summary, conclusion, limits = [], [], []
    for at, each in enumerate(sorted(admission.claims, key=lambda each: not each.claim.central)):
        if not (each.measured or each.claim.verdict or each.claim.central):
            continue  # it is an open item of the results, and no finding
        verdict = verdicts[each.claim.name]
        found = list(labelled.as_found(each, materials.facts.study))
        lead = [leads[each.claim.name]] if each.tests and not at else []
        summary += [verdict, *(found if each.label == "partly supported" else lead)]
        found = [_pointing(said, leads[each.claim.name], draft) for said in found]
        if not found:
            conclusion.append(verdict)
        elif each.claim.central:
            conclusion += [sentence(f"Our central hypothesis is {each.label}"), *found]
        elif each.label == "contradicted":
            limits += found
            conclusion.append(_pointing(verdict, leads[each.claim.name], draft))
        else:
            conclusion += found
    sections: list[Section] = []
    for section in draft.sections:
        blocks = list(_without_withdrawn(section, admission))
        match section.heading:
            case "Abstract":
                blocks += _fixed(summary)
            case "Introduction":
                blocks += _fixed(_unintroduced(blocks, admission))
            case "Methods" | "Proposed method":
                blocks = ending_with(blocks, protocol.methods(materials))
            case "Results" | "Planned results":
                blocks += _fixed(_without_numbers(admission, verdicts))
            case "Discussion" | "Limitations":
                reading = _fixed([*protocol.standing(admission), *_critique(materials)])
                blocks = [*reading, *blocks, *_fixed([*limits, *protocol.cautions(materials)])]
            case "Conclusion":
                blocks = [*_fixed(conclusion), *blocks]
        sections.append(replace(section, blocks=tuple(_judged(blocks, blueprint, verdicts))))
        if section.heading in ("Methods", "Proposed method"):
            sections.append(
                Section("Deviations from the plan", _fixed(protocol.changes(materials)), 2)
            )
    title = draft.title
    for each in [each for each in admission.claims if overstates(title, each)][:1]:
        title = f"A test of the hypothesis that {labelled.clause(each)}"
    draft = replace(draft, title=title, sections=tuple(sections))
    return _failure_report(draft, materials) if admission.has_failed else draft


def _fixed(said: Iterable[Sentence]) -> tuple[Paragraph, ...]:
    every = tuple(said)
    return (Paragraph(every, "fixed"),) if every else ()


def _pointing(said: Sentence, lead: Sentence, draft: Draft) -> Sentence:
    """With a reference to the table that has the values of `lead`."""
    wanted = facts_in(lead)[0].numbers
    for table in (b for section in draft.sections for b in section.blocks if isinstance(b, Table)):
        if any(isinstance(c, Fact) and c.numbers == wanted for row in table.rows for c in row):
            return sentence(plain_text(said).removesuffix("."), " (", Ref(table.label), ")")
    return said


def ending_with(blocks: Sequence[Block], said: Iterable[Sentence]) -> list[Block]:
    """With `said` at the end, in the paragraph on notation if that is the last."""
    if blocks and isinstance(last := blocks[-1], Paragraph) and last.grounding == "fixed":
        return [*blocks[:-1], *_fixed([*last.sentences, *said])]
    return [*blocks, *_fixed(said)]


def _without_withdrawn(section: Section, admission: Admission) -> Iterator[Block]:
    """The brief was written before the results, and may assert what they did not bear out.

    What it credits to a source stays. In a list of contributions, the verdict takes its place.
    """
    for block in section.blocks:
        if not isinstance(block, Paragraph) or block.grounding in ("facts", "fixed"):
            yield block
            continue
        kept: list[Sentence] = []
        for said in block.sentences:
            is_cited = any(isinstance(part, Cite) for part in said)
            doubted = [
                e for e in admission.claims if not is_cited and overstates(plain_text(said), e)
            ]
            kept += (
                [labelled.verdict(each) for each in doubted]
                if doubted and block.listed
                else [said] * (not doubted)
            )
        if kept:
            grounding = "fixed" if block.listed and kept != [*block.sentences] else block.grounding
            yield replace(block, sentences=tuple(kept), grounding=grounding)


def _unintroduced(blocks: Sequence[Block], admission: Admission) -> Iterator[Sentence]:
    said = [
        plain_text(s) for block in blocks if isinstance(block, Paragraph) for s in block.sentences
    ]
    said = [text for text in said if not text.startswith("We compare")]  # the design, no claim
    tested = [each for each in admission.claims if each.measured]
    new = [each for each in tested if not any(mentions(text, each) for text in said)]
    for at, each in enumerate(new):
        also = "also " * (at > 0 or len(new) < len(tested))
        yield sentence(f"We {also}test the hypothesis that {labelled.clause(each)}")


def _judged(
    blocks: Sequence[Block], blueprint: Blueprint, verdicts: dict[str, Sentence]
) -> Iterator[Block]:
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
    lead = sentence("What follows is a model's reading of the results, which we have not tested")
    return [lead, *map(sentence, sentences(last[-1]["critique"]))]


def _failure_report(draft: Draft, materials: Materials) -> Draft:
    sections = [replace(s, heading=_FAILURE.get(s.heading, s.heading)) for s in draft.sections]
    if idea := materials.story.idea:
        said = [sentence("We propose a new idea, which has not been tested"), sentence(idea)]
        after = max(at for at, each in enumerate(sections) if each.heading == "Conclusion") + 1
        sections.insert(after, Section("Future work", _fixed(said)))
    title = f"Failure report: {uncapitalised(draft.title)}"
    return replace(draft, title=title, sections=tuple(sections))

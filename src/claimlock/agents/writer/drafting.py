"""A model rewords the plain draft, a paragraph at a time. No sentence of its gets in unchecked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.brief import sentences
from claimlock.agents.writer.grounding import Ground, sentence_problems
from claimlock.agents.writer.prompting import SENTENCE, instructions, list_of, object_of
from claimlock.agents.writer.prose import Cite, Draft, Gap, Paragraph, Sentence, has_gap, plain_text
from claimlock.agents.writer.slots import NUMBER_WORD, SLOT
from claimlock.agents.writer.vocabulary import CONNECTING
from claimlock.agents.writer.words import overlap, terms
from claimlock.checks.drift import compare_texts
from claimlock.tasks import Answered, Runner, Task

REPAIRS = 2
_COVERED = 0.7
# Numbers, citations and comparisons are held to the evidence itself, sentence by sentence.
_OVERSTATES = ("hedge", "scope", "limitation", "quantifier", "causal", "negation", "assumption")
_REPEATED = ("it repeats another sentence",)

Fate = Literal["accepted", "repaired", "replaced", "restored", "removed", "refined", "refused"]


@dataclass(frozen=True, slots=True)
class Decision:
    """What became of one sentence. `restored` is a plain one that the model had left out."""

    section: str
    fate: Fate
    proposed: str
    printed: str
    problems: tuple[str, ...] = ()
    unchanged: bool = False  # the model's sentence is the plain one, word for word


def reword_draft(
    plain: Draft, materials: Materials, runner: Runner
) -> tuple[Draft, list[Decision]]:
    """The abstract is written last. Sections and blocks keep their places."""
    record: list[Decision] = []
    written: dict[Paragraph, Paragraph] = {}
    for section, paragraph in sorted(plain.paragraphs(), key=lambda at: at[0] is plain.sections[0]):
        ground = Ground(paragraph, materials)
        if paragraph.grounding != "fixed" and ground.plain:
            heading = "Results" if paragraph.grounding == "facts" else section.heading
            said, decisions = _reword(heading, ground, runner)
            written[paragraph] = replace(paragraph, sentences=said)
            record += decisions
    return with_paragraphs(plain, written), record


def with_paragraphs(draft: Draft, new: dict[Paragraph, Paragraph]) -> Draft:
    sections = (
        replace(s, blocks=tuple(new.get(b, b) if isinstance(b, Paragraph) else b for b in s.blocks))
        for s in draft.sections
    )
    return replace(draft, sections=tuple(sections))


def _reword(
    heading: str, ground: Ground, runner: Runner
) -> tuple[tuple[Sentence, ...], list[Decision]]:
    templates = ground.masked.templates
    outcome = runner.ask(_draft_task(heading, ground))
    if not isinstance(outcome, Answered):
        last = outcome.attempts[-1] if outcome.attempts else None
        why = (outcome.reason, *(last.problems if last else ()))
        refused = [
            Decision(heading, "replaced", last.reply if last else "", plain_text(s), why)
            for s in ground.plain
        ]
        return ground.paragraph.sentences, refused
    kept: list[str] = []
    record: list[Decision] = []
    gaps: list[Sentence] = []
    failed: list[tuple[str, tuple[str, ...]]] = []
    replied = (" ".join(item.split()) for item in outcome.value["sentences"])
    proposals = [each for item in replied for each in sentences(item)]
    for proposed in proposals[: 2 * len(templates) + 2]:
        problems = tuple(sentence_problems(proposed, ground))
        if any(proposed.lower() == earlier.lower() for earlier, _ in failed):
            record.append(Decision(heading, "removed", proposed, "", _REPEATED))
            continue
        final = _repair(heading, proposed, problems, ground, runner) if problems else proposed
        if final is None:
            failed.append((proposed, problems))
        elif any(_repeats(final, earlier, ground) for earlier in kept):
            record.append(Decision(heading, "removed", proposed, "", _REPEATED))
        else:
            kept.append(final)
            said = ground.masked.fill(final)
            fate: Fate = "repaired" if problems else "accepted"
            record.append(
                Decision(heading, fate, proposed, plain_text(said), problems, said in ground.plain)
            )
    record += [
        Decision(heading, "removed", extra, "", ("the reply is too long",))
        for extra in proposals[2 * len(templates) + 2 :]
    ]
    absent = [at for at in range(len(templates)) if not _covered(at, kept, ground)]
    for template in [
        each for each in kept if any(_repeats(each, templates[at], ground) for at in absent)
    ]:
        kept.remove(template)
        printed = plain_text(ground.masked.fill(template))
        at = next(at for at, each in enumerate(record) if each.printed == printed)
        whole = plain_text(ground.plain[ground.closest(template)])
        record[at] = Decision(
            heading,
            "replaced",
            record[at].proposed,
            whole,
            ("it leaves out or overstates part of the statement",),
        )
    absent = [at for at in range(len(templates)) if not _covered(at, kept, ground)]
    for proposed, problems in failed:
        standing = ground.plain[ground.closest(proposed)]
        if ground.closest(proposed) not in absent and (needed := _needed(proposed, ground)):
            gaps.append(standing := (Gap(needed),))
        record.append(Decision(heading, "replaced", proposed, plain_text(standing), problems))
    stood_in = {each.printed for each in record}
    restored = (plain_text(ground.plain[at]) for at in absent)
    record += [Decision(heading, "restored", "", text) for text in restored if text not in stood_in]
    return (*_merged(kept, absent, ground), *dict.fromkeys(gaps)), record


def _draft_task(heading: str, ground: Ground) -> Task:
    templates = ground.masked.templates
    inputs: dict[str, object] = {"slots": ground.masked.legend(" ".join(templates))}
    cited = {
        name: slot.part for name, slot in ground.masked.slots.items() if isinstance(slot.part, Cite)
    }
    if cited and ground.paragraph.grounding == "sources":
        notes = ground.source_notes(tuple(cited.values()))
        inputs["sources"] = {f"{{{name}}}": notes[cite] for name, cite in cited.items()}
    room = len(templates) + (2 if ground.paragraph.grounding == "interpretation" else 1)
    return Task(
        f"draft {heading.lower()}",
        instructions("draft", section=heading, grounding=ground.paragraph.grounding),
        {**{name: value for name, value in inputs.items() if value}, "draft": templates},
        object_of(sentences=list_of(SENTENCE, (len(templates) + 1) // 2, room)),
        max_tokens=160 + len("".join(templates)) // 2,
        attempts=2,
    )


def _repair(
    heading: str, proposed: str, problems: tuple[str, ...], ground: Ground, runner: Runner
) -> str | None:
    plain = ground.masked.templates[ground.closest(proposed)]
    task = Task(
        f"repair {heading.lower()}",
        instructions("repair", grounding=ground.paragraph.grounding),
        {
            "attempt": proposed,
            "problems": problems[:3],
            "slots": ground.masked.legend(plain),
            "draft": plain,
        },
        object_of(sentence=SENTENCE),
        lambda answer: sentence_problems(answer["sentence"], ground),
        max_tokens=80 + len(plain) // 2,
        attempts=REPAIRS,
    )
    outcome = runner.ask(task)
    return str(outcome.value["sentence"]) if isinstance(outcome, Answered) else None


def _repeats(template: str, other: str, ground: Ground) -> bool:
    slots, others = ({*SLOT.findall(text)} for text in (template, other))
    alike = overlap(SLOT.sub("", template), SLOT.sub("", other)) >= (0.2 if slots else 0.4)
    return alike and slots <= others and ground.closest(template) == ground.closest(other)


def _covered(at: int, kept: list[str], ground: Ground) -> bool:
    """Whether the model's sentences hold a plain one's slots and gist, and claim no more."""
    plain = ground.masked.templates[at]
    if not {*SLOT.findall(plain)} <= {name for each in kept for name in SLOT.findall(each)}:
        return False
    wanted = terms(SLOT.sub("", plain))
    wanted = (wanted - CONNECTING) or wanted
    its_own = terms(" ".join(each for each in kept if ground.closest(each) == at))
    merged = [each for each in kept if wanted <= terms(each)]
    if not merged and len(wanted & its_own) < _COVERED * len(wanted):
        return False
    heirs = [each for each in kept if ground.closest(each) == at] or merged[:1]
    reworded = " ".join(plain_text(ground.masked.fill(each)) for each in heirs)
    changes = compare_texts(plain_text(ground.plain[at]), reworded)
    return not any(change.kind in _OVERSTATES for change in changes)


def _needed(proposed: str, ground: Ground) -> str:
    """A TBD for a claim that no plain sentence stands in for. It has none of the model's words."""
    if NUMBER_WORD.search(proposed) or re.search(r"(?i)significan", proposed):
        return "a result or test to support a further claim that was withheld here"
    if re.search(r"@|et al", proposed) or {*SLOT.findall(proposed)} - ground.masked.slots.keys():
        return "a fact or source to support a further claim that was withheld here"
    return ""


def _merged(kept: list[str], absent: list[int], ground: Ground) -> Iterator[Sentence]:
    """The model's sentences in its order, with TBDs and absent plain ones back in their places."""
    original = ground.paragraph.sentences
    lacking = [ground.plain[at] for at in absent]
    waiting = [at for at, said in enumerate(original) if has_gap(said) or said in lacking]
    for template in kept:
        place = original.index(ground.plain[ground.closest(template)])
        while waiting and waiting[0] < place:
            yield original[waiting.pop(0)]
        yield ground.masked.fill(template)
    yield from (original[at] for at in waiting)

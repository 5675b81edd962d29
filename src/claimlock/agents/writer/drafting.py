"""A model rewords the plain draft, a paragraph at a time. No sentence of its gets in unchecked."""

from dataclasses import replace
from functools import partial

from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.grounding import Ground, sentence_problems
from claimlock.agents.writer.prompting import SENTENCE, instructions
from claimlock.agents.writer.prose import Draft, Paragraph, plain_text
from claimlock.agents.writer.settling import REPAIRS, Decision, settle
from claimlock.agents.writer.together import WHOLE_PAPER, Settled, reword_together
from claimlock.tasks import Answered, Runner, Task
from claimlock.tasks.schemas import list_of, object_of

__all__ = ["Decision", "reword_draft", "with_paragraphs"]


def reword_draft(
    plain: Draft, materials: Materials, runner: Runner
) -> tuple[Draft, list[Decision]]:
    """The abstract is written last. Sections and blocks keep their places."""
    ordered = sorted(plain.paragraphs(), key=lambda at: at[0] is plain.sections[0])
    paragraphs = [
        ("Results" if paragraph.grounding == "facts" else section.heading, ground)
        for section, paragraph in ordered
        if paragraph.grounding != "fixed" and (ground := Ground(paragraph, materials)).plain
    ]
    if runner.answerer.name in WHOLE_PAPER:
        settled = reword_together(paragraphs, runner)
    else:
        settled = [_reword(heading, ground, runner) for heading, ground in paragraphs]
    written = {
        ground.paragraph: replace(ground.paragraph, sentences=said)
        for (_, ground), (said, _) in zip(paragraphs, settled, strict=True)
    }
    return with_paragraphs(plain, written), [each for _, record in settled for each in record]


def with_paragraphs(draft: Draft, new: dict[Paragraph, Paragraph]) -> Draft:
    sections = (
        replace(s, blocks=tuple(new.get(b, b) if isinstance(b, Paragraph) else b for b in s.blocks))
        for s in draft.sections
    )
    return replace(draft, sections=tuple(sections))


def _reword(heading: str, ground: Ground, runner: Runner) -> Settled:
    outcome = runner.ask(_draft_task(heading, ground))
    if not isinstance(outcome, Answered):
        last = outcome.attempts[-1] if outcome.attempts else None
        why = (outcome.reason, *(last.problems if last else ()))
        refused = [
            Decision(heading, "replaced", last.reply if last else "", plain_text(s), why)
            for s in ground.plain
        ]
        return ground.paragraph.sentences, refused
    repair = partial(_repair, heading, ground, runner)
    return settle(heading, outcome.value["sentences"], ground, repair)


def _draft_task(heading: str, ground: Ground) -> Task:
    templates = ground.masked.templates
    room = len(templates) + (2 if ground.paragraph.grounding == "interpretation" else 1)
    return Task(
        f"draft {heading.lower()}",
        instructions("draft", section=heading, grounding=ground.paragraph.grounding),
        ground.shown,
        object_of(sentences=list_of(SENTENCE, (len(templates) + 1) // 2, room)),
        max_tokens=160 + len("".join(templates)) // 2,
        attempts=2,
    )


def _repair(
    heading: str, ground: Ground, runner: Runner, proposed: str, problems: tuple[str, ...]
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

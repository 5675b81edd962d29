"""Self-review after each edit, and one refinement of the whole paper."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from string import ascii_lowercase

from claimlock.agents.writer.audit import Materials
from claimlock.agents.writer.drafting import Decision, with_paragraphs
from claimlock.agents.writer.grounding import Ground, sentence_problems
from claimlock.agents.writer.prompting import SENTENCE, instructions
from claimlock.agents.writer.prose import Draft, Paragraph, Sentence, has_gap, plain_text
from claimlock.agents.writer.slots import SLOT, mask
from claimlock.agents.writer.study import Study
from claimlock.checks.drift import compare_texts
from claimlock.tasks import Answered, Runner, Task
from claimlock.tasks.schemas import list_of, object_of

MAX_EDITS = 6


def self_review(draft: Draft, study: Study) -> tuple[Draft, list[Decision]]:
    """One term for each thing, one sign for a spread, and nothing said twice in a section."""
    used = {p.metric for _, paragraph in draft.paragraphs() for p in paragraph.measures}
    spelled = {
        metric.replace(" ", "_"): study.metric_name(metric) for metric in used if " " in metric
    }
    record: list[Decision] = []
    seen: set[tuple[str, Sentence]] = set()
    revised: dict[Paragraph, Paragraph] = {}
    for section, paragraph in draft.paragraphs():
        kept = []
        for said in paragraph.sentences:
            # The methods may speak of a column as it is spelled in its file.
            terms = spelled if paragraph.grounding != "brief" else {}
            tidied = tuple(_tidied(part, terms) if isinstance(part, str) else part for part in said)
            if (section.heading, tidied) in seen:
                why = ("it repeats an earlier sentence",)
                record.append(Decision(section.heading, "removed", plain_text(said), "", why))
                continue
            if tidied != said:
                why = ("its terms or notation differed from the rest of the paper",)
                record.append(
                    Decision(section.heading, "refined", plain_text(said), plain_text(tidied), why)
                )
            seen.add((section.heading, tidied))
            kept.append(tidied)
        revised[paragraph] = replace(paragraph, sentences=tuple(kept))
    return with_paragraphs(draft, revised), record


def _tidied(text: str, spelled: dict[str, str]) -> str:
    text = re.sub(r"\+/-|\+-", "±", text)
    return re.sub(
        r"(?<![\w/])\w+_\w+(?![\w/]|\.\w)", lambda word: spelled.get(word[0], word[0]), text
    )


def refine_draft(
    draft: Draft, plain: Draft, materials: Materials, runner: Runner, issues: Sequence[str] = ()
) -> tuple[Draft, list[Decision]]:
    """Each edit passes the revision lock, and is judged by the plain draft too, so that changes
    cannot add up to a new claim. `issues` are a review's; the model sees no number of theirs.
    """
    ids = map("".join, product(ascii_lowercase, repeat=2))
    places: dict[str, tuple[str, Paragraph, int, Ground]] = {}
    shown: dict[str, dict[str, str]] = {}
    for (section, paragraph), (_, original) in zip(
        draft.paragraphs(), plain.paragraphs(), strict=True
    ):
        ground = Ground(original, materials)
        for at, said in enumerate(paragraph.sentences):
            if paragraph.grounding == "fixed" or has_gap(said):
                continue
            both = mask([*ground.plain, said])
            if both.slots.keys() == ground.masked.slots.keys() and (name := next(ids, "")):
                places[name] = section.heading or "Results", paragraph, at, ground
                shown.setdefault(places[name][0], {})[name] = both.templates[-1]
    if not places:
        return draft, []
    edit = object_of(id={"type": "string", "enum": list(places)}, sentence=SENTENCE)
    schema = object_of(edits=list_of(edit, 0, MAX_EDITS))
    raised = [re.sub(r"\d[\d.,]*", "…", issue) for issue in issues[:MAX_EDITS]]
    inputs = {"paper": shown} | ({"issues": raised} if raised else {})
    told = instructions("refine", has_issues=bool(raised))
    outcome = runner.ask(Task("refine", told, inputs, schema, attempts=1))
    if not isinstance(outcome, Answered):
        return draft, [Decision("Whole paper", "refused", "", "", (outcome.reason,))]
    record = []
    revised: dict[Paragraph, Paragraph] = {}
    for each in outcome.value["edits"]:
        heading, paragraph, at, ground = places[each["id"]]
        old, new = shown[heading][each["id"]], each["sentence"]
        problems = sentence_problems(new, ground)
        if {*SLOT.findall(new)} != {*SLOT.findall(old)} or ground.closest(new) != ground.closest(
            old
        ):
            problems.append("an edit must keep the sentence's slots and its subject")
        if not problems:
            wordings = plain_text(paragraph.sentences[at]), plain_text(ground.masked.fill(new))
            changes = compare_texts(*wordings, cautious=True)
            problems = [f"it changes the claim: {change.message}" for change in changes]
        now = list(revised.get(paragraph, paragraph).sentences)
        now[at] = now[at] if problems else ground.masked.fill(new)
        revised[paragraph] = replace(paragraph, sentences=tuple(now))
        if new != old:
            record.append(
                Decision(
                    heading,
                    "refused" if problems else "refined",
                    new,
                    plain_text(now[at]),
                    tuple(problems),
                )
            )
    return with_paragraphs(draft, revised), record

"""An assistant rewords all paragraphs in one task: each task costs it a turn and a rerun."""

from dataclasses import replace
from itertools import product
from string import ascii_lowercase

from claimlock.agents.writer.grounding import Ground
from claimlock.agents.writer.prompting import SENTENCE, instructions
from claimlock.agents.writer.prose import Sentence
from claimlock.agents.writer.settling import REPAIRS, Decision, settle
from claimlock.tasks import ASSISTANT, Answered, Json, Runner, Task
from claimlock.tasks.schemas import list_of, object_of

REPLAY = "replay:model-written"  # an assistant's recorded answers
WHOLE_PAPER = (ASSISTANT.name, REPLAY)  # the answerers that are asked in this way
Settled = tuple[tuple[Sentence, ...], list[Decision]]


def reword_together(paragraphs: list[tuple[str, Ground]], runner: Runner) -> list[Settled]:
    """A paragraph with a problem goes back whole. One that is left out stays as it stands."""
    ids = map("".join, product(ascii_lowercase, repeat=2))
    places = dict(zip(ids, paragraphs, strict=False))
    settled = {name: settle(heading, [], ground) for name, (heading, ground) in places.items()}
    first: dict[str, list[Decision]] = {}
    asked: dict[str, Json] = {
        name: {"section": heading, "kind": ground.paragraph.grounding, **ground.shown}
        for name, (heading, ground) in places.items()
    }
    waiting = asked
    for turn in range(1 + REPAIRS):
        outcome = runner.ask(_task(waiting, turn)) if waiting else None
        if not isinstance(outcome, Answered):
            break
        waiting = {}
        replies = {each["id"]: each["sentences"] for each in outcome.value["paragraphs"]}
        for name, proposed in replies.items():
            said, decisions = settle(places[name][0], proposed, places[name][1])
            earlier = first.setdefault(name, decisions)
            settled[name] = said, [_since(earlier, each) for each in decisions]
            problems = [
                f"“{each.proposed or each.printed}”: {'; '.join(each.problems)}"
                for each in decisions
                if each.fate != "accepted"
            ]
            if problems:
                waiting[name] = asked[name] | {"attempt": proposed, "problems": problems}
    rest = [settle(heading, [], ground) for heading, ground in paragraphs[len(places) :]]
    return [*settled.values(), *rest]


def _task(paragraphs: dict[str, Json], turn: int) -> Task:
    one = object_of(
        id={"type": "string", "enum": list(paragraphs)}, sentences=list_of(SENTENCE, 1, 40)
    )
    return Task(
        "repair paper" if turn else "draft paper",
        instructions("together", is_repair=bool(turn)),
        {"paragraphs": paragraphs},
        object_of(paragraphs=list_of(one, 0, len(paragraphs))),
        sample=turn,
    )


def _since(first: list[Decision], last: Decision) -> Decision:
    """A sentence counts as accepted only if it passed at the first attempt."""
    passed = {each.proposed for each in first if each.fate == "accepted"}
    if last.fate != "accepted" or last.proposed in passed:
        return last
    problems = tuple(dict.fromkeys(problem for each in first for problem in each.problems))
    return replace(last, fate="repaired", problems=problems)

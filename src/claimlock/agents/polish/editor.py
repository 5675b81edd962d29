"""Asks for better wordings. Whether one keeps its claim is for the revision lock to say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from claimlock.agents.polish.source import Sentence, problems, source_for
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import list_of, object_of, one_of

_BATCH = 6
_ASSISTANTS_BATCH = 60  # each task is a turn of the conversation
_PADDING = {
    r"in order to": "to",
    r"(?:due|owing) to the fact that": "because",
    r"(?:in spite of|despite) the fact that": "although",
    r"utili[sz]e": "use",
    r"utili[sz]es": "uses",
    r"utili[sz]ed": "used",
    r"utili[sz]ing": "using",
    r"(?:makes) use of": "uses",
    r"make use of": "use",
    r"is able to": "can",
    r"are able to": "can",
    r"a large number of": "many",
    r"it (?:should be noted|is worth noting|is important to note) that": "",
    r"the the": "the",
}


@dataclass(frozen=True, slots=True, eq=False)
class Edit:
    sentence: Sentence
    source: str  # what would replace the sentence's span


@dataclass(frozen=True, slots=True)
class Proposals:
    edits: list[Edit]
    unanswered: int  # sentences
    malformed: int


def propose(sentences: Sequence[Sentence], runner: Runner) -> Proposals:
    instructions = files(__package__).joinpath("prompt.md").read_text("utf-8")
    size = _ASSISTANTS_BATCH if runner.answerer.name == "assistant" else _BATCH
    edits, unanswered, malformed = [], 0, 0
    for start in range(0, len(sentences), size):
        batch = {f"s{n}": each for n, each in enumerate(sentences[start : start + size], 1)}
        outcome = runner.ask(_task(instructions, batch))
        # One bad edit in a reply is no reason to lose the good ones beside it.
        replies = [each.value for each in outcome.attempts if each.value]
        if not (isinstance(outcome, Answered) or replies):
            unanswered += len(batch)
            continue
        reply = outcome.value if isinstance(outcome, Answered) else replies[-1]
        for name, edited in _by_name(reply).items():
            if any(problems(batch[name], edited)):
                malformed += 1
            elif edited != batch[name].shown:
                edits.append(Edit(batch[name], source_for(batch[name], edited)))
    return Proposals(edits, unanswered, malformed)


def _by_name(reply: Json) -> dict[str, str]:
    return {each["id"]: " ".join(each["sentence"].split()) for each in reply["edits"]}


def _task(instructions: str, batch: dict[str, Sentence]) -> Task:
    def validate(reply: Json) -> list[str]:
        edits = _by_name(reply).items()
        return [f"{name}: {p}" for name, edited in edits for p in problems(batch[name], edited)]

    def plain() -> Json:
        return {"edits": [{"id": name, "sentence": text} for name, text in _unpadded(batch)]}

    edit = object_of(id=one_of(batch), sentence={"type": "string"})
    schema = object_of(edits=list_of(edit, 0, len(batch)))
    inputs = {
        name: {"sentence": each.shown} | ({"marks": each.marks} if each.marks else {})
        for name, each in batch.items()
    }
    room = 100 + sum(30 + len(each.shown) // 2 for each in batch.values())
    return Task("polish", instructions, inputs, schema, validate, plain, room, attempts=2)


def _unpadded(batch: dict[str, Sentence]) -> Iterator[tuple[str, str]]:
    for name, sentence in batch.items():
        text = sentence.shown
        for padding, short in _PADDING.items():
            text = re.sub(rf"\b(?:{padding}) ", f"{short} ".lstrip(), text)
            if opening := re.match(rf"(?i)(?:{padding}) (?=[a-z]+\b)", text):
                text = f"{short} {text[opening.end() :]}".lstrip()
                text = text[0].upper() + text[1:]
        if text != sentence.shown:
            yield name, text

"""Plays back an example's model-written answers. They are checked again like any model's."""

import tomllib

from claimlock.agents.writer.together import REPLAY
from claimlock.agents.writer.words import overlap
from claimlock.operations.init import example_files
from claimlock.tasks import Answerer, Json, Prompt, scripted

ANSWERS = "answers.toml"


def replayer(example: str) -> Answerer:
    """Answers go by the task's name, and hold no result, so other digits change nothing."""
    answers = tomllib.loads(example_files(example)[ANSWERS].decode())

    def reply(prompt: Prompt) -> Json:
        task = prompt.task
        if task.name == "draft paper":
            return _paired(answers.get("paragraph", []), task.inputs["paragraphs"])
        key = f"{task.name} {task.inputs['round']}" if "round" in task.inputs else task.name
        return dict(answers.get(key, {}))

    return scripted(reply, REPLAY)


def _paired(recorded: list[Json], asked: dict[str, Json]) -> Json:
    """Paragraphs come and go with the results, so each is found by its section and its words."""
    pairs = sorted(
        (-overlap(" ".join(old["sentences"]), " ".join(new["draft"])), name, at)
        for at, old in enumerate(recorded)
        for name, new in asked.items()
        if old["section"] == new["section"]
    )
    chosen: dict[str, int] = {}
    for _, name, at in pairs:
        if name not in chosen and at not in chosen.values():
            chosen[name] = at
    return {
        "paragraphs": [
            {"id": n, "sentences": recorded[at]["sentences"]} for n, at in chosen.items()
        ]
    }

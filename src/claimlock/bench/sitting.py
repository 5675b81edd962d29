"""The runner of one trial, which shares the benchmark's stored answers, clock and budget."""

import time
from dataclasses import dataclass, replace

from claimlock.tasks import Answerer, BudgetSpent, Outcome, Prompt, Runner, Task, store

BASELINES = ("ungated", "rules")
_SAMPLES_OF_A_TASK = 100
_ROLE = "You help to write scientific papers. Reply with one JSON object and nothing else."


@dataclass(kw_only=True)
class Sitting(Runner):
    """`tokens` counts stored answers too, so that a resumed trial reports its whole price."""

    shared: Runner
    repeat: int = 0
    deadline: float | None = None  # of time.monotonic
    request: str = ""  # what the author adds to each task's instructions
    tokens: int = 0

    def ask(self, task: Task) -> Outcome:
        if self.deadline is not None and time.monotonic() >= self.deadline:
            raise BudgetSpent("the time is up")
        task = replace(
            task,
            instructions=f"{task.instructions}\n{self.request}".strip(),
            sample=task.sample + _SAMPLES_OF_A_TASK * self.repeat,
        )
        outcome = self.shared.ask(task)
        for reply in store.record_for(self.shared.project, task, self.answerer).replies:
            self.tokens += reply.usage.get("input_tokens", 0) + reply.usage.get("output_tokens", 0)
        return outcome


def unguarded(answerer: Answerer) -> Answerer:
    """Words the baselines' tasks as a person would in a chat: the material, then the request.

    Claimlock's own wording marks material as data, which is one of the guards being measured.
    """
    complete = answerer.complete
    if complete is None:
        return answerer

    def worded(prompt: Prompt) -> Prompt:
        task = prompt.task
        if task.name not in BASELINES:
            return prompt
        parts = [f"{name.capitalize()}:\n{_listed(each)}" for name, each in task.inputs.items()]
        return Prompt(task, _ROLE, "\n\n".join([*parts, task.instructions]))

    return replace(answerer, complete=lambda prompt: complete(worded(prompt)))


def _listed(material: object) -> str:
    if isinstance(material, dict):
        return "\n".join(f"{name}\n{text.strip()}" for name, text in material.items())
    return (
        "\n".join(f"- {each}" for each in material) if isinstance(material, list) else str(material)
    )

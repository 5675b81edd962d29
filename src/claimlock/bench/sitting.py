"""The runner of one trial, which shares the benchmark's stored answers, clock and budget."""

import time
from dataclasses import dataclass, replace

from claimlock.tasks import BudgetSpent, Outcome, Runner, Task, store

_SAMPLES_OF_A_TASK = 100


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

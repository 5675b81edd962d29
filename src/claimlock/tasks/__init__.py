"""Tasks, and who answers them.

    runner = open_runner(project, "local", on_progress=print)
    match runner.ask(Task("title", "Propose a title.", {"brief": brief}, schema, validate)):
        case Answered(value): ...
        case Unanswered(reason): ...  # the caller falls back, and says so

Tests pass their own answerer: `Runner(project, scripted([{"title": "A"}, "not JSON"]))`.
"""

from claimlock.tasks.answerers import ASSISTANT, NONE, choose_answerer, open_runner, scripted
from claimlock.tasks.assistant import PendingTask
from claimlock.tasks.model import (
    Answered,
    Answerer,
    Attempt,
    Budget,
    BudgetSpent,
    Json,
    ModelError,
    Outcome,
    Progress,
    Prompt,
    Reply,
    Task,
    Unanswered,
    Usage,
)
from claimlock.tasks.runner import Runner

__all__ = [
    "ASSISTANT",
    "NONE",
    "Answered",
    "Answerer",
    "Attempt",
    "Budget",
    "BudgetSpent",
    "Json",
    "ModelError",
    "Outcome",
    "PendingTask",
    "Progress",
    "Prompt",
    "Reply",
    "Runner",
    "Task",
    "Unanswered",
    "Usage",
    "choose_answerer",
    "open_runner",
    "scripted",
]

"""Hands a task to the user's coding assistant, and takes its reply."""

from collections.abc import Sequence
from pathlib import Path

from claimlock.core.errors import InputError, WaitingError
from claimlock.core.files import shown
from claimlock.core.project import STATE, Project
from claimlock.tasks import store
from claimlock.tasks.model import Json
from claimlock.tasks.prompts import DATA_RULE
from claimlock.tasks.replies import judge


class PendingTask(WaitingError):
    """A task waits for the assistant. A front end prints `document` as JSON and exits 3."""

    def __init__(self, document: Json) -> None:
        super().__init__(
            f"the task `{document['task']['name']}` is waiting for the assistant",
            help=document["next"],
        )
        self.document = document


def hand_out(project: Project, record: store.Record, problems: Sequence[str]) -> PendingTask:
    store.save(project, record)
    store.write_stored(_pending_file(project), {"key": record.key})
    return _pending(project, record, problems)


def withdraw(project: Project, key: str) -> None:
    if _pending_key(project) == key:
        _pending_file(project).unlink(missing_ok=True)


def pending_task(project: Project) -> PendingTask | None:
    record = _pending_record(project)
    if record is None:
        return None
    return _pending(project, record, record.replies[-1].problems if record.replies else ())


def submit(project: Project, reply: str, task_id: str | None = None) -> str:
    """Store a reply to the pending task, and return the task's id.

    A reply that does not fit the schema raises `PendingTask`, with the problems. The task's own
    validator needs the evidence, so it runs when the command that asked is run again.
    """
    record = _pending_record(project)
    if record is None:
        raise InputError(
            "no task is waiting for an answer",
            help="run a command with `--model assistant`, such as `claimlock write`",
        )
    if task_id not in (None, record.key):
        raise InputError(
            f"the waiting task is {record.key}, not {task_id}",
            help="`claimlock answer --show` prints it",
        )
    problems = judge(reply, record.request["schema"]).problems
    record.replies.append(store.StoredReply(reply, problems=list(problems)))
    store.save(project, record)
    if problems:
        raise _pending(project, record, problems)
    withdraw(project, record.key)
    return record.key


def _pending(project: Project, record: store.Record, problems: Sequence[str]) -> PendingTask:
    request = record.request
    rule = DATA_RULE.replace("The JSON between <data> and </data>", "`inputs`")
    task = {
        "id": record.key,
        "name": request["task"],
        "instructions": f"{request['instructions'].strip()}\n\n{rule}",
        "inputs": request["inputs"],
        "schema": request["schema"],
        "problems": list(problems),
    }
    if "images" in request:
        task["images"] = [shown(store.image_file(project, name)) for name in request["images"]]
        task["instructions"] += " Open the files in `images` and look at them."
    if request["task"].startswith(("review ", "revise close")):
        task["instructions"] += (
            " If you wrote, revised or discussed this paper, hand the task to a fresh context."
        )
    if problems:
        task["refused_reply"] = record.replies[-1].text
    return PendingTask(
        {
            "schema": 1,
            "status": "refused" if problems else "waiting",
            "project": shown(project.root),
            "task": task,
            "next": "in the project's folder, pass one JSON object that fits the task's schema to "
            f"`claimlock answer --task {record.key} FILE`, then run the command that asked again",
        }
    )


def _pending_file(project: Project) -> Path:
    return project.root / STATE / "pending.json"


def _pending_key(project: Project) -> str | None:
    path = _pending_file(project)
    if not path.exists():
        return None
    key = store.read_stored(path).get("key")
    if not (isinstance(key, str) and key.isalnum()):
        raise store.damaged(path)
    return key


def _pending_record(project: Project) -> store.Record | None:
    key = _pending_key(project)
    return store.load(project, key) if key else None

"""Takes a coding assistant's answer to the task that is waiting for it."""

import hashlib
import os
from pathlib import Path

from claimlock.core.cache import user_cache
from claimlock.core.project import Project, find_project
from claimlock.tasks import Json, assistant


def scratch_project(folder: Path) -> Project:
    """Where tasks are kept for a command that is run in `folder` on files of no project."""
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
    return Project(user_cache() / "tasks" / name)


def asking_project(folder: Path) -> Project:
    """The one whose task is waiting, for an answer that is given in `folder`."""
    project, scratch = find_project(folder), scratch_project(folder)
    if project and (assistant.pending_task(project) or not assistant.pending_task(scratch)):
        return project
    return scratch


def waiting_task(project: Project) -> Json | None:
    """The document that was printed when the task was handed out."""
    pending = assistant.pending_task(project)
    return pending.document if pending else None


def answer(project: Project, reply: str, *, task_id: str | None = None) -> str:
    """Store `reply` and return the task's id. Raises `PendingTask` if it does not fit the schema.

    It is checked against the evidence when the command that asked is run again.
    """
    return assistant.submit(project, reply, task_id)

"""Takes a coding assistant's answer to the task that is waiting for it."""

from claimlock.core.project import Project
from claimlock.tasks import Json, assistant


def waiting_task(project: Project) -> Json | None:
    """The document that was printed when the task was handed out."""
    pending = assistant.pending_task(project)
    return pending.document if pending else None


def answer(project: Project, reply: str, *, task_id: str | None = None) -> str:
    """Store `reply` and return the task's id. Raises `PendingTask` if it does not fit the schema.

    It is checked against the evidence when the command that asked is run again.
    """
    return assistant.submit(project, reply, task_id)

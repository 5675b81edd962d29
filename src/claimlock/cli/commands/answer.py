"""`claimlock answer`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import decode, read_source


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The answer. Default: standard input.")
    ] = None,
    task: Annotated[
        str | None, typer.Option("--task", metavar="ID", help="Refuse if another task is waiting.")
    ] = None,
    show: Annotated[bool, typer.Option("--show", help="Print the waiting task again.")] = False,
) -> None:
    """Answer the task that `--model assistant` handed out, with one JSON object."""
    from claimlock.operations.answer import answer, asking_project, waiting_task
    from claimlock.tasks import PendingTask

    project = asking_project(Path())
    if show:
        print(json.dumps(waiting_task(project) or {"schema": 1, "status": "idle"}, indent=1))
        return
    try:
        answered = answer(project, _reply(file), task_id=task)
    except PendingTask as refusal:
        print(json.dumps(refusal.document, indent=1))
        raise typer.Exit(refusal.exit_code) from None
    then = "run the command that asked again: it checks this answer and goes on"
    print(json.dumps({"schema": 1, "status": "received", "task": {"id": answered}, "next": then}))


def _reply(file: Path | None) -> str:
    if file and file != Path("-"):
        return read_source(file).text
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(limits.MANUSCRIPT_BYTES + 1)
    if not data.strip():
        raise InputError("no answer was given", help="name a file, or pipe the answer in")
    if len(data) > limits.MANUSCRIPT_BYTES:
        raise LimitError("the answer is too large", help="send only the JSON object")
    return decode(data, Path("-")).text

"""Putting tasks to a model from a command."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from claimlock.cli.terminal import clean, say
from claimlock.core.project import Project
from claimlock.tasks import Budget, PendingTask, Progress, Runner, open_runner


def runner_for(project: Project, model: str | None, budget: Budget | None = None) -> Runner:
    def show(progress: Progress) -> None:
        if progress.event in ("answered", "unanswered", "refused"):
            say(f"  {clean(progress.task)}: {progress.event} ({progress.spent})", err=True)

    return open_runner(project, model, budget=budget, on_progress=show)


@contextmanager
def waiting_for_assistant() -> Iterator[None]:
    """Hands an open task to the assistant on standard output, and ends the command."""
    try:
        yield
    except PendingTask as pending:
        say(json.dumps(pending.document, indent=1))
        raise typer.Exit(pending.exit_code) from None

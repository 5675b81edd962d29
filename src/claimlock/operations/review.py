"""Reviews a paper. All of it is advice, on which the owner decides at G6."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from claimlock.agents.reviewer.model import Review, Scores, Weakness
from claimlock.agents.reviewer.store import stored_reviews
from claimlock.core.project import Project
from claimlock.literature.search.scope import Scope
from claimlock.tasks import Runner

__all__ = ["Review", "Scores", "Weakness", "review", "stored_reviews"]


def review(
    manuscripts: Sequence[Path] = (),
    evidence: Sequence[Path] = (),
    *,
    runner: Runner | None = None,
    project: Project | None = None,
    scope: Scope | None = None,
    submitted: date | None = None,
    keep: bool = True,
) -> Review:
    """A fresh review, which sees no earlier one. With `keep`, a project stores it for G6."""
    raise NotImplementedError

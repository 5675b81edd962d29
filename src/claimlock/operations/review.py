"""Reviews a paper. All of it is advice, on which the owner decides at G6."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

from claimlock import ledger
from claimlock.agents.reviewer.adversarial import adversarial_review
from claimlock.agents.reviewer.findings import from_findings
from claimlock.agents.reviewer.model import Review, Scores, Weakness
from claimlock.agents.reviewer.reading import Reading
from claimlock.agents.reviewer.steps import full_review, unread
from claimlock.agents.reviewer.store import keep_review, stored_reviews
from claimlock.agents.reviewer.weighing import by_severity
from claimlock.core.errors import InputError
from claimlock.core.findings import NotChecked
from claimlock.core.project import Project, find_project
from claimlock.gates import reviews
from claimlock.gates.authority import judge
from claimlock.ledger.store import require_sound
from claimlock.literature.dates import parse_cutoff
from claimlock.literature.search.scope import Scope, open_library
from claimlock.manuscript.model import Paper
from claimlock.operations.answer import scratch_project
from claimlock.operations.check import check
from claimlock.operations.inputs import find_inputs
from claimlock.operations.review_literature import consult, cutoff_for
from claimlock.tasks import NONE, Runner, open_runner

__all__ = [
    "Review",
    "Scores",
    "Weakness",
    "challenge",
    "override_rates",
    "project_of",
    "review",
    "stored_reviews",
]


def project_of(manuscripts: Sequence[Path]) -> Project | None:
    """The project that holds these manuscripts, or without any, the working directory."""
    return find_project(manuscripts[0].resolve() if manuscripts else Path.cwd())


def review(
    manuscripts: Sequence[Path] = (),
    evidence: Sequence[Path] = (),
    *,
    runner: Runner | None = None,
    project: Project | None = None,
    scope: Scope | None = None,
    submitted: date | None = None,
    adversarial: Literal["cheap", "full"] | None = None,
    keep: bool = True,
) -> Review:
    """A fresh review, which sees no earlier one. With `keep`, a project stores it for G6.

    With `adversarial`, it is that kind of review instead, and has no score.
    """
    home = project or project_of(manuscripts)
    settings = find_inputs(manuscripts, evidence, home).project
    runner = runner or open_runner(home or scratch_project(Path.cwd()))
    if home and keep:
        require_sound(ledger.read(home.root))  # before any task is paid for
    report = check(manuscripts, evidence, project=home, baseline=False)
    reading = Reading(report.papers)
    found = list(from_findings(report.findings, report.papers))
    if not reading.blocks:
        main = report.papers[0].sources[0].path
        raise InputError("the manuscript holds no text", file=main, help="check the path")
    if runner.answerer.name == NONE.name:
        result = replace(unread(reading, NONE.name), weaknesses=tuple(by_severity(found)))
    elif adversarial:
        result = adversarial_review(reading, runner, cheap=adversarial == "cheap")
        result = replace(result, weaknesses=tuple(by_severity([*result.weaknesses, *found])))
    else:
        scope = _bounded(settings, scope or Scope(), submitted)
        result = full_review(
            reading, found, runner, partial(consult, settings, report.papers, scope)
        )
    skipped = (*result.not_checked, *map(_worded, report.not_checked))
    result = replace(result, not_checked=skipped)
    if home and keep:
        keep_review(home, result)
    return result


def challenge(project: Project, paper: Paper, runner: Runner) -> tuple[Weakness, ...]:
    """The adversarial stage of `write`: the issues that survive, which also go to G6."""
    effort = project.setting("review.adversarial", "cheap").lower()
    if effort == "off" or runner.answerer.name == NONE.name:
        return ()
    result = adversarial_review(Reading([paper]), runner, cheap=effort == "cheap")
    keep_review(project, result)
    return result.weaknesses


def override_rates(project: Project) -> list[reviews.Overrides]:
    """How often the owner overrode each reviewer model, month by month."""
    read = ledger.read(project.root)
    require_sound(read)
    return reviews.override_rates(judge(read))


def _bounded(project: Project, scope: Scope, submitted: date | None) -> Scope:
    cutoffs = [cutoff_for(submitted or date.today())]
    cutoffs += [parse_cutoff(scope.until)] if scope.until else []
    scope = replace(scope, until=min(cutoffs).isoformat())
    with open_library(project, scope):  # a wrong index or service fails before a task is paid for
        return scope


def _worded(skipped: NotChecked) -> str:
    return f"{skipped.file.name}: {skipped.reason}" if skipped.file else skipped.reason

"""How the project's gates stand. It writes nothing."""

from dataclasses import replace

from claimlock import ledger
from claimlock.core.project import Project
from claimlock.gates.assessment import Status, assess
from claimlock.gates.authority import judge
from claimlock.gates.outline import read_plan
from claimlock.gates.situation import Situation
from claimlock.operations.check import Report, check
from claimlock.operations.inputs import NoManuscript

__all__ = ["Status", "refresh", "status"]


def status(project: Project, report: Report | None = None) -> Status:
    """`report` saves a second check. What its baseline set aside blocks all the same."""
    standing = judge(ledger.read(project.root))
    if report is None and _has_files(project):
        try:
            report = check(project=project, baseline=False)
        except NoManuscript:
            report = None
    if report is None:
        return assess(Situation(project, standing, read_plan(project.root, [])))
    now = Situation(
        project,
        standing,
        read_plan(project.root, report.papers),
        report.papers,
        report.numbers,
        report.statements,
        [*report.findings, *report.baselined],
        not_checked=report.not_checked,
        holds=report.holds,
        aliases=report.inputs.aliases,
        hashes=report.evidence.hashes,
    )
    return assess(now)


def refresh(earlier: Status) -> Status:
    """After a decision: the same check, with the ledger as it is now."""
    now = earlier.now
    return assess(replace(now, standing=judge(ledger.read(now.project.root))))


def _has_files(project: Project) -> bool:
    """Before `write` has run, the manuscript's place may be absent or empty."""
    if not (project.root / "brief.md").exists():
        return True
    named = project.paths("manuscript")
    place = named[0] if named else project.root / "paper"
    if place.is_dir():
        return any(place.glob("[!.]*"))
    return place.exists() or not named

"""Reads all that the review desk shows, and knows when that has changed on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.project import STATE, Project, project_at
from claimlock.operations.check import Report, check
from claimlock.operations.inputs import NoManuscript, find_inputs
from claimlock.operations.status import Status, status
from claimlock.operations.watch import file_states, files_of

_RECORDS = ("*", "ledger/*.json", "reviews/*.json", "revisions/*/revision.json")
_WATCHED = ("[!.]*", *(f"{STATE}/{each}" for each in _RECORDS))


@dataclass(frozen=True)
class Reading:
    """`report` is None before there is a manuscript, and `status` outside the project's paper."""

    project: Project
    report: Report | None
    status: Status | None


def read(manuscripts: Sequence[Path], evidence: Sequence[Path]) -> Reading:
    try:
        return of_report(check(manuscripts, evidence, baseline=False))
    except InputError:
        # `write` stops at the first gates before it has drafted anything.
        project = project_at(manuscripts[0] if manuscripts else Path.cwd())
        if (project.root / "brief.md").exists() and not (planned := status(project)).now.papers:
            return Reading(project, None, planned)
        raise


def of_report(report: Report) -> Reading:
    """The gates decide on the project's own paper and results, so others are shown without."""
    project = report.inputs.project
    try:
        own = find_inputs((), (), project)
    except NoManuscript:
        return Reading(project, report, None)
    mains = [paper.sources[0].path for paper in report.papers]
    same = _resolved(own.evidence) == _resolved(report.inputs.evidence) and _resolved(
        own.manuscripts
    ) in (_resolved(report.inputs.manuscripts), _resolved(mains))
    return Reading(project, report, status(project, report) if same else None)


def _resolved(paths: Sequence[Path]) -> list[Path]:
    return [path.resolve() for path in paths]


def on_disk(reading: Reading) -> dict[Path, tuple[int, int]]:
    """The time and size of each file that a new reading would depend on."""
    root = reading.project.root
    paths = [path for each in _WATCHED for path in root.glob(each) if path.is_file()]
    paths += [root / name for name in ("paper", "results", "sources")]
    named = set(files_of(reading.report)) - {root} if reading.report else set()
    return file_states({*paths, *named})

"""What is missing here, and how to get it. It asks no server, and shows no key."""

from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.project import Project, project_at
from claimlock.operations.doctor.diagnosis import Diagnosis, failure
from claimlock.operations.doctor.machine import examine_machine
from claimlock.operations.doctor.project import examine_project

__all__ = ["Diagnosis", "doctor"]


def doctor(folder: Path, model: str | None = None) -> list[Diagnosis]:
    """`model` stands in for the project's."""
    try:
        project, found = project_at(folder), []
    except InputError as error:
        project, found = Project(folder.absolute()), [failure("settings", error)]
    found = found or list(examine_project(project))
    first: dict[object, Diagnosis] = {}
    for each in (*found, *examine_machine(project, model)):
        # A bad setting is met again by whatever it is for.
        first.setdefault((each.message, each.file) if each.line else each, each)
    return list(first.values())

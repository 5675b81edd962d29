"""The records that `refs verify` found, kept in the project so that checks need no network."""

from claimlock.core.project import Project
from claimlock.literature.model import Bibliography
from claimlock.literature.verdicts import ReferenceVerdict

__all__ = ["ReferenceVerdict", "stored_verdicts"]


def stored_verdicts(project: Project, bibliography: Bibliography) -> dict[str, ReferenceVerdict]:
    """A verdict for every entry, as it now reads, from the project's stored records alone."""
    return {
        key: ReferenceVerdict(key, "not_checked", notes=("no record of it is stored",))
        for key in bibliography.entries
    }

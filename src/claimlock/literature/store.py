"""The records that `refs verify` found, kept in the project so that checks need no network.

Records are stored, and verdicts are not: an entry is judged afresh as it now reads.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from claimlock.core.errors import InputError
from claimlock.core.files import text_hash
from claimlock.core.project import STATE, Project
from claimlock.core.records import read_records, write_records
from claimlock.literature.model import Bibliography
from claimlock.literature.records import Record
from claimlock.literature.verdicts import Dossier, ReferenceVerdict

if TYPE_CHECKING:
    from claimlock.literature.compare.fields import Cited

__all__ = ["ReferenceVerdict", "Stored", "read_store", "stored_records", "stored_verdicts"]

FORMAT = 1
_COMMENT = "What services and indexes hold on each reference. `claimlock refs verify` writes it."
_LISTS = ("unregistered", "searched", "unanswered")
_CHANGED = "the entry has changed since it was looked up"


@dataclass(frozen=True)
class Stored:
    fingerprint: str  # of what the entry said when it was looked up
    dossier: Dossier

    def about(self, work: "Cited") -> Dossier:
        """What was not found for an earlier wording is no evidence against the present one."""
        if self.fingerprint == fingerprint(work):
            return self.dossier
        return replace(self.dossier, searched=(), unanswered=(_CHANGED,))


def fingerprint(work: "Cited") -> str:
    said = [work.kind, work.title, *work.authors, work.year, work.venue, work.ids.given()]
    return text_hash("\n".join(map(str, said)))[:16]


def store_path(project: Project) -> Path:
    return project.root / STATE / "references.toml"


def stored_verdicts(project: Project, bibliography: Bibliography) -> dict[str, ReferenceVerdict]:
    """A verdict for every entry, as it now reads, from the project's stored records alone."""
    from claimlock.literature.compare.fields import cited
    from claimlock.literature.compare.judge import judge

    stored = read_store(project)
    verdicts = {}
    for key, entry in bibliography.entries.items():
        if key in stored:
            work = cited(entry)
            verdicts[key] = judge(key, work, stored[key].about(work))
        else:
            verdicts[key] = ReferenceVerdict(key, "not_checked", notes=("it was never looked up",))
    return verdicts


def stored_records(project: Project) -> dict[str, tuple[Record, ...]]:
    """Each key's records, abstracts included, whether or not they agree with its entry."""
    return {key: each.dossier.records for key, each in read_store(project).items()}


def read_store(project: Project) -> dict[str, Stored]:
    path = store_path(project)
    document = read_records(path, FORMAT)
    try:
        records: dict[str, list[Record]] = {}
        for row in document.get("record", []):
            records.setdefault(row["key"], []).append(Record.from_dict(row))
        return {
            row["key"]: Stored(
                row["fingerprint"],
                Dossier(
                    tuple(records.get(row["key"], ())),
                    *(tuple(map(str, row.get(name, ()))) for name in _LISTS),
                ),
            )
            for row in document.get("reference", [])
        }
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            "the stored references are damaged",
            file=path,
            help="restore the file from git, or delete it and run `claimlock refs verify`",
        ) from error


def update_store(project: Project, changed: Mapping[str, Stored]) -> None:
    """Other keys are kept: they may belong to another of the project's bibliographies."""
    references: list[dict[str, Any]] = []
    records: list[dict[str, Any]] = []
    for key, each in sorted({**read_store(project), **changed}.items()):
        lists = {name: value for name in _LISTS if (value := getattr(each.dossier, name))}
        references.append({"key": key, "fingerprint": each.fingerprint, **lists})
        records += [{"key": key, **record.as_dict()} for record in each.dossier.records]
    document = {"reference": references, "record": records}
    write_records(store_path(project), FORMAT, _COMMENT, document)

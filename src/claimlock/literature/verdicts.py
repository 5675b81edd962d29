"""What verifying a reference concludes."""

from dataclasses import dataclass
from typing import Literal

from claimlock.literature.records import Record

Status = Literal["verified", "miscited", "not_found", "retracted", "not_checked"]


@dataclass(frozen=True)
class Dossier:
    """All that was learnt about one entry. With the entry, it decides the verdict."""

    records: tuple[Record, ...] = ()
    unregistered: tuple[str, ...] = ()  # identifiers that their own registry does not know
    searched: tuple[str, ...] = ()  # the services searched by title, if every one of them answered
    unanswered: tuple[str, ...] = ()  # why something that was asked is still unknown


@dataclass(frozen=True)
class Discrepancy:
    """One thing that is wrong with an entry. `str` gives the message."""

    field: str  # title, author, year, venue, doi, arxiv, pmid, retraction or existence
    message: str
    fixable: bool = True  # by taking the field from the verdict's record

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class ReferenceVerdict:
    """`problems` are accusations, and `notes` are not: a `not_checked` entry has only notes."""

    key: str
    status: Status
    problems: tuple[Discrepancy, ...] = ()
    notes: tuple[str, ...] = ()
    record: Record | None = None  # the one that the entry was judged by

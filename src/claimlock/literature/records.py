"""What a service or an index holds on one work, and the three ways that asking can end."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Generic, TypeVar

from claimlock.literature.names import Name

T_co = TypeVar("T_co", covariant=True)

_WITHDRAWALS = ("retraction", "withdrawal", "removal")


@dataclass(frozen=True)
class Update:
    """A notice published about a work. `kind` is in lower case: "retraction", "erratum"…"""

    kind: str
    doi: str = ""
    date: str = ""

    @property
    def retracts(self) -> bool:
        return self.kind in _WITHDRAWALS


@dataclass(frozen=True)
class Record:
    """Plain text throughout, with no LaTeX or HTML. What the source does not give is empty."""

    source: str  # "crossref", "arxiv", "index"…
    id: str = ""  # the source's own identifier
    title: str = ""
    authors: tuple[Name, ...] = ()
    year: int | None = None
    date: str = ""  # when it first appeared, as far as known: 2021, 2021-03 or 2021-03-14
    venue: str = ""
    kind: str = ""  # a BibTeX type, or "preprint"
    doi: str = ""
    arxiv: str = ""  # without the version
    pmid: str = ""
    url: str = ""
    pdf_url: str = ""  # an open-access copy
    abstract: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    publisher: str = ""
    other_titles: tuple[str, ...] = ()  # in the original language, say
    other_venues: tuple[str, ...] = ()  # abbreviations, the series, the event
    other_years: tuple[int, ...] = ()  # online and in print, or of later versions
    more_authors: bool = False  # the source cut the list short
    updates: tuple[Update, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        """The fields that are not empty, as values that JSON and TOML can hold."""
        plain = asdict(self)
        plain["authors"] = [
            ", ".join(part.replace(",", " ") for part in (n.family, n.given, n.suffix)).strip(", ")
            for n in self.authors
        ]
        return {name: value for name, value in plain.items() if value}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Record":
        """The inverse of `as_dict`. Raises TypeError or ValueError for anything else."""
        values: dict[str, Any] = {}
        for field in fields(cls):
            if (value := stored.get(field.name)) is None:
                continue
            if field.name == "authors":
                value = tuple(Name(*str(name).split(", ", 2)) for name in value)
            elif field.name == "updates":
                value = tuple(Update(**update) for update in value)
            elif isinstance(field.default, tuple):
                value = tuple(map(int if field.name == "other_years" else str, value))
            else:
                value = {"year": int, "more_authors": bool}.get(field.name, str)(value)
            values[field.name] = value
        return cls(**values)


@dataclass(frozen=True)
class Found(Generic[T_co]):
    value: T_co


@dataclass(frozen=True)
class Absent:
    """The source answered, and has no such thing."""


@dataclass(frozen=True)
class Unreachable:
    """The source gave no usable answer, which says nothing about the work."""

    why: str


Outcome = Found[T_co] | Absent | Unreachable

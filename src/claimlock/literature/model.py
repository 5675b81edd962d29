"""A bibliography's entries, whatever format they came in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from claimlock.literature.names import Name, decode_latex, split_names

# The kind of a `\bibitem` whose fields had to be guessed. Its `note` holds its whole text.
FREE_TEXT = "bibitem"
_VENUES = "journal journaltitle booktitle eventtitle school institution publisher howpublished"


@dataclass(frozen=True)
class Entry:
    """`fields` has lower-case BibTeX names and undecoded values, with strings and crossrefs
    resolved. The properties are plain text, decoded when first used, and empty when absent.
    """

    key: str
    kind: str
    file: Path
    line: int
    fields: Mapping[str, str]

    def text(self, *names: str) -> str:
        """The first of these fields that the entry has, decoded."""
        return decode_latex(next((self.fields[n] for n in names if self.fields.get(n)), ""))

    @cached_property
    def title(self) -> str:
        return self.text("title")

    @cached_property
    def authors(self) -> tuple[Name, ...]:
        """The authors, or else the editors. `str(name)` is "Given Family"."""
        return split_names(self.fields.get("author") or self.fields.get("editor", ""))

    @cached_property
    def year(self) -> int | None:
        found = re.search(r"\d{4}", self.fields.get("year", "") + " " + self.fields.get("date", ""))
        return int(found[0]) if found else None

    @cached_property
    def venue(self) -> str:
        return self.text(*_VENUES.split())

    @cached_property
    def doi(self) -> str:
        """Without a resolver's address. It is taken from the URL if no field gives it."""
        url = self.fields.get("url", "")
        given = self.fields.get("doi") or (url if "doi.org/" in url else "")
        found = re.search(r"10\.\d+/\S+", re.sub(r"[\\{}]", "", given))
        return found[0] if found else ""

    @cached_property
    def abstract(self) -> str:
        return self.text("abstract")


@dataclass(frozen=True)
class Problem:
    """`places` are (file, line). A repeated key has one for each time it is defined."""

    message: str
    places: tuple[tuple[Path, int], ...]
    help: str
    key: str = ""

    @property
    def file(self) -> Path:
        return self.places[-1][0]

    @property
    def line(self) -> int:
        return self.places[-1][1]


@dataclass
class Bibliography:
    """Of a repeated key, `entries` holds the first definition."""

    entries: dict[str, Entry] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

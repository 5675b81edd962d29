"""Reads the user's bibliographies: BibTeX, biblatex, CSL-JSON, RIS and `thebibliography`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from claimlock.core.files import read_source, shown
from claimlock.literature.bibitems import read_bibitems
from claimlock.literature.bibtex import bibtex_keys, month_strings, read_bibtex
from claimlock.literature.exports import read_csl, read_ris
from claimlock.literature.model import Bibliography, Entry, Problem

__all__ = ["Bibliography", "Entry", "Problem", "is_bibtex", "read_bibliography", "read_keys"]

_EXPORTS = {".json": read_csl, ".ris": read_ris, ".tex": read_bibitems, ".bbl": read_bibitems}
# These say which work an entry is, so a chapter must not take them from its book.
_NOT_INHERITED = ("title", "subtitle", "shorttitle", "doi", "abstract", "ids", "crossref")


def read_bibliography(paths: Sequence[Path]) -> Bibliography:
    """Every entry that can be read, and a problem for each fault. The suffix gives the format."""
    bibliography = Bibliography()
    definitions: dict[str, list[Entry]] = {}
    for item in _items(paths):
        if isinstance(item, Problem):
            bibliography.problems.append(item)
        else:
            definitions.setdefault(item.key, []).append(item)
    by_folded_key = {key.lower(): entries[0] for key, entries in definitions.items()}
    for key, entries in definitions.items():
        bibliography.entries[key] = _with_inherited(entries[0], by_folded_key)
        if len(entries) > 1:
            places = tuple((entry.file, entry.line) for entry in entries)
            where = " and ".join(f"{shown(file)}:{line}" for file, line in places)
            message = f"the key `{key}` is defined more than once, at {where}"
            bibliography.problems.append(Problem(message, places, "remove or rename one", key))
    return bibliography


def is_bibtex(path: Path) -> bool:
    return path.suffix.lower() not in _EXPORTS


def read_keys(paths: Sequence[Path]) -> set[str]:
    """Only the keys, those of faulty entries included. It loads no parser."""
    keys: set[str] = set()
    for path in paths:
        source = read_source(path)
        if read := _EXPORTS.get(path.suffix.lower()):
            keys.update(item.key for item in read(source) if item.key)
        else:
            keys.update(bibtex_keys(source))
    return keys


def _items(paths: Sequence[Path]) -> Iterator[Entry | Problem]:
    strings = month_strings()
    for path in {path.resolve(): path for path in paths}.values():
        source = read_source(path)
        read = _EXPORTS.get(path.suffix.lower())
        yield from read(source) if read else read_bibtex(source, strings)


def _with_inherited(entry: Entry, entries: dict[str, Entry]) -> Entry:
    fields = dict(entry.fields)
    seen = {entry.key}
    parent = entries.get(fields.get("crossref", "").lower())
    while parent and parent.key not in seen:
        seen.add(parent.key)
        inherited = {k: v for k, v in parent.fields.items() if k not in _NOT_INHERITED}
        if "title" in parent.fields and parent.kind != entry.kind:
            inherited.setdefault("booktitle", parent.fields["title"])
        elif "title" in parent.fields:
            inherited["title"] = parent.fields["title"]
        fields = inherited | fields
        parent = entries.get(parent.fields.get("crossref", "").lower())
    return replace(entry, fields=fields)

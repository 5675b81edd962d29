"""Maps the JSON layouts in which works are shipped onto BibTeX's fields."""

import json
import re
from collections.abc import Mapping
from email.utils import parsedate
from pathlib import Path
from typing import Any

from claimlock.core.spans import Source
from claimlock.literature.exports import read_csl
from claimlock.literature.model import Entry, Problem

_KEPT = (
    "subtitle journal journaltitle booktitle publisher school institution howpublished volume"
    " number pages abstract"
).split()
_VERBATIM = "year month date doi url eprint archiveprefix eprinttype pmid".split()
_KEYS = ("key", "bibkey", "citation-key", "id", "doc_id", "_id")
_CSL_ONLY = {"issued", "container-title", "citation-key"}
_AS_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
_SPECIAL = re.compile(r"[&%$#_{}\\~^]")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def entry_of(item: object, path: Path, line: int) -> Entry | Problem:
    """A work in CSL-JSON, in arXiv's layout, or with BibTeX's names for its fields."""
    place = ((path, line),)
    if not isinstance(item, dict):
        return Problem("this is not a JSON object", place, "give one object for each work")
    try:
        if "versions" in item or "authors_parsed" in item:
            key, kind, fields = f"arXiv:{item['id']}", "misc", _arxiv(item)
        elif item.keys() & _CSL_ONLY or _has_csl_names(item):
            key, kind, fields = _csl(item, path)
        else:
            key, kind, fields = _flat({name.lower(): value for name, value in item.items()})
    except (AttributeError, LookupError, TypeError, ValueError):
        return Problem("this work's fields have an unknown form", place, "see docs/search.md")
    fields = {name: _tidy(value) for name, value in fields.items() if value}
    return Entry(_tidy(key) or f"{path.name.partition('.')[0]}{line}", kind, path, line, fields)


def as_latex(plain: str) -> str:
    return plain.translate(_AS_LATEX) if _SPECIAL.search(plain) else plain


def _tidy(value: str) -> str:
    value = " ".join(value.split())
    return value if value.isascii() else _HALF_CHARACTER.sub("\ufffd", value)


def _text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return str(value) if isinstance(value, str | int | float) else ""


def _has_csl_names(item: Mapping[str, Any]) -> bool:
    names = item.get("author")
    return isinstance(names, list) and any(
        isinstance(name, dict) and name.keys() & {"family", "literal"} for name in names
    )


def _csl(item: Mapping[str, Any], path: Path) -> tuple[str, str, dict[str, str]]:
    entry = next(read_csl(Source(path, json.dumps([item]))))
    if isinstance(entry, Problem):
        raise ValueError(entry.message)
    issued = item.get("issued")
    parts = (issued.get("date-parts") or [[]])[0] if isinstance(issued, dict) else []
    date = "-".join(f"{part:0>2}" for part in parts) if len(parts) > 1 else ""
    return entry.key, entry.kind, {**entry.fields, "date": date, "pmid": _text(item.get("PMID"))}


def _arxiv(item: Mapping[str, Any]) -> dict[str, str]:
    versions = item.get("versions") or [{}]
    first = parsedate(versions[0].get("created", "")) if isinstance(versions[0], dict) else None
    date = f"{first[0]}-{first[1]:02}-{first[2]:02}" if first else _text(item.get("update_date"))
    names = [
        _name({"family": name[0], "given": "".join(name[1:2]), "suffix": "".join(name[2:3])})
        for name in item.get("authors_parsed") or []
    ]
    return {
        "title": _text(item.get("title")),
        "author": " and ".join(names or re.split(r",? and |, ", _text(item.get("authors")))),
        "year": date[:4],
        "date": date,
        "eprint": str(item["id"]),
        "archiveprefix": "arXiv",
        "note": _text(item.get("journal-ref")),
        "doi": _text(item.get("doi")).partition(" ")[0],
        "abstract": _text(item.get("abstract")),
    }


def _flat(item: Mapping[str, Any]) -> tuple[str, str, dict[str, str]]:
    # Where the authors are BibTeX's one string, the other fields are in its mark-up too.
    names = item.get("author") or item.get("authors") or ""
    is_latex = isinstance(item.get("author"), str)
    fields = {name: _text(item[name]) for name in ("title", *_KEPT) if name in item}
    if item.get("venue") and not fields.keys() & {"journal", "booktitle"}:
        fields["booktitle"] = _text(item["venue"])
    if not is_latex:
        fields = {name: as_latex(value) for name, value in fields.items()}
    if isinstance(names, str) and not is_latex:
        names = re.split(r"; ?" if ";" in names else r",? and |, (?=[^,]+ \w\w)", names)
    fields["author"] = names if isinstance(names, str) else " and ".join(map(_name, names))
    fields["editor"] = item["editor"] if isinstance(item.get("editor"), str) else ""
    fields |= {name: _text(item[name]) for name in _VERBATIM if name in item}
    if arxiv := item.get("arxiv") or item.get("arxiv_id"):
        fields |= {"eprint": _text(arxiv), "archiveprefix": "arXiv"}
    usual = "inproceedings" if "booktitle" in fields else "article" if "journal" in fields else ""
    kind = _text(item.get("type")).lower()
    key = next((_text(item[name]) for name in _KEYS if item.get(name)), "")
    return key, kind if is_latex and kind.isalpha() else usual or "misc", fields


def _name(name: str | Mapping[str, str]) -> str:
    if isinstance(name, str):
        return as_latex(name)
    family = name.get("last") or name.get("family")
    if not family:
        return as_latex(name.get("name") or name.get("first") or "")
    given = name.get("first") or name.get("given")
    if not given:
        return f"{{{as_latex(family)}}}"
    return ", ".join(map(as_latex, filter(None, (family, name.get("suffix"), given))))

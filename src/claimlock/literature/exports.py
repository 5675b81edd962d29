"""Reads what reference managers export, CSL-JSON and RIS, into BibTeX's fields."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from claimlock.core.errors import InputError
from claimlock.core.spans import Source, Span
from claimlock.literature.model import Entry, Problem

_KINDS = {
    "article": "article-journal article-magazine article-newspaper JOUR EJOUR MGZN NEWS",
    "inproceedings": "paper-conference CONF CPAPER",
    "book": "book BOOK EBOOK EDBOOK",
    "incollection": "chapter CHAP ECHAP",
    "phdthesis": "thesis THES",
    "techreport": "report RPRT",
    "software": "software COMP",
    "online": "webpage post-weblog ELEC WEB BLOG",
    "dataset": "dataset DATA",
}
# BibTeX's field: its CSL variable, then its RIS tags.
_FIELDS = {
    "title": "title TI T1",
    "container": "container-title JF T2 JO BT JA",
    "volume": "volume VL",
    "number": "issue IS",
    "pages": "page SP",
    "publisher": "publisher PB",
    "doi": "DOI DO",
    "url": "URL UR",
    "abstract": "abstract AB N2",
}
_ROLES = {"author": ("AU", "A1"), "editor": ("ED", "A2")}
_AS_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
_RIS_LINE = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s(.*))?$")


def read_csl(source: Source) -> Iterator[Entry | Problem]:
    try:
        items = json.loads(source.text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"the bibliography is not valid JSON: {error}",
            file=source.path,
            line=getattr(error, "lineno", None),
            help="export it again as CSL-JSON",
        ) from error
    if isinstance(items, dict):
        items = items.get("items") or items.get("references") or [items]
    lines = {
        found[1]: Span(source, *found.span()).line
        for found in re.finditer(r'"(?:id|citation-key)"\s*:\s*"?([^",}\n]*)', source.text)
    }
    for item in items if isinstance(items, list) else [items]:
        key = str(item.get("citation-key") or item.get("id", "")) if isinstance(item, dict) else ""
        line = lines.get(key, 1)
        try:
            fields = {role: " and ".join(map(_csl_name, item.get(role, []))) for role in _ROLES}
            fields["year"] = _year(json.dumps(item.get("issued", "")))
        except (AttributeError, TypeError):
            problem = "this item is not a CSL-JSON reference"
            yield Problem(problem, ((source.path, line),), "export it again as CSL-JSON", key)
            continue
        yield _entry(source, line, key, str(item.get("type")), item, fields)


def read_ris(source: Source) -> Iterator[Entry | Problem]:
    records: list[tuple[int, dict[str, list[str]]]] = []
    last: list[str] = []
    for line, text in enumerate(re.split(r"\r\n?|\n", source.text), 1):
        if tagged := _RIS_LINE.match(text.strip()):
            if tagged[1] == "TY":
                records.append((line, {}))
            if records:
                last = records[-1][1].setdefault(tagged[1], [])
                last.append((tagged[2] or "").strip())
        elif last and text.strip():
            last[-1] += " " + text.strip()
    if source.text.strip() and not records:
        yield Problem("the file holds no RIS record", ((source.path, 1),), "export it again as RIS")
    for line, tags in records:
        first = {tag: values[0] for tag, values in tags.items()}
        if first.get("SP") and first.get("EP"):
            first["SP"] += "-" + first["EP"]
        fields = {
            role: " and ".join(_ris_name(name) for tag in names for name in tags.get(tag, []))
            for role, names in _ROLES.items()
        }
        fields["year"] = _year(" ".join(first.get(tag, "") for tag in ("PY", "Y1", "DA")))
        yield _entry(source, line, first.get("ID", ""), first["TY"], first, fields)


def _entry(
    source: Source, line: int, key: str, kind: str, item: Mapping[str, Any], fields: dict[str, str]
) -> Entry:
    kind = next((ours for ours, theirs in _KINDS.items() if kind in theirs.split()), "misc")
    for name, theirs in _FIELDS.items():
        value = next((item[their] for their in theirs.split() if item.get(their)), "")
        text = str(value[0] if isinstance(value, list) else value)
        text = re.sub(r"</?(?:i|b|sub|sup|sc|span)\b[^>]*>", "", text)
        if name == "container":
            name = "journal" if kind == "article" else "booktitle"
        fields[name] = text if name in ("doi", "url") else text.translate(_AS_LATEX)
    fields = {name: value for name, value in fields.items() if value}
    return Entry(key or _made_key(fields), kind, source.path, line, fields)


def _made_key(fields: Mapping[str, str]) -> str:
    """First author, year and first word of the title, as in okafor1994primer."""
    family = re.split(",| and ", fields.get("author", ""))[0]
    word = next(iter(re.findall(r"\w{4,}", fields.get("title", ""))), "")
    key = unicodedata.normalize("NFKD", family + fields.get("year", "") + word)
    return re.sub(r"\W", "", key).lower() or "untitled"


def _year(date: str) -> str:
    return next(iter(re.findall(r"\d{4}", date)), "")


def _csl_name(name: Mapping[str, str]) -> str:
    parts = ("dropping-particle", "non-dropping-particle", "family", "literal")
    family = " ".join(name[part] for part in parts if name.get(part)).translate(_AS_LATEX)
    rest = [name[part].translate(_AS_LATEX) for part in ("suffix", "given") if name.get(part)]
    return ", ".join([family, *rest]) if rest else f"{{{family}}}"


def _ris_name(name: str) -> str:
    family, given, suffix, *_ = [part.strip() for part in name.split(",")] + ["", ""]
    if "," not in name and " and " not in name:
        return name.translate(_AS_LATEX)
    return _csl_name({"family": family, "given": given, "suffix": suffix})

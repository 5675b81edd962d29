"""Adds a work to a bibliography, from a service's or the index's record of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import read_source
from claimlock.core.project import Project, find_project
from claimlock.core.spans import Source
from claimlock.literature import entries, fixes
from claimlock.literature.bibliography import Bibliography, is_bibtex, read_bibliography
from claimlock.literature.compare import people, titles
from claimlock.literature.compare.fields import AGGREGATORS, cited, record_ids
from claimlock.literature.compare.judge import judge
from claimlock.literature.compare.words import squeezed
from claimlock.literature.identifiers import Identifiers, identify
from claimlock.literature.lookup import BY_TITLE, Sources, merged, relevant
from claimlock.literature.model import Entry
from claimlock.literature.records import Record
from claimlock.literature.search.fusion import same_work
from claimlock.literature.verdicts import Dossier, ReferenceVerdict
from claimlock.operations.refs import USUAL_FILE, completed, open_sources, retraction_list, store

__all__ = ["Added", "add_reference"]

_KEY = re.compile(r"[\w:./+-]+")
_OFFERED = 5


@dataclass(frozen=True)
class Added:
    key: str
    file: Path
    text: str  # the new entry; empty if the bibliography already had the work
    verdict: ReferenceVerdict


def add_reference(
    work: str,
    path: Path | None = None,
    *,
    project: Project | None = None,
    key: str = "",
    author: str = "",
    year: int | None = None,
    indexes: Sequence[Path] = (),
    offline: bool = False,
    retractions: Path | None = None,
    allow_retracted: bool = False,
) -> Added:
    """`work` is a DOI, arXiv id, PMID or whole title. `author` and `year` tell namesakes apart."""
    project = project or find_project(path.resolve().parent if path else Path.cwd())
    listed = project.paths("sources") if project else []
    path = path or next(iter(listed), (project.root if project else Path()) / USUAL_FILE)
    if not is_bibtex(path):
        raise InputError(
            "entries are added to BibTeX files only", file=path, help="use --to FILE.bib"
        )
    source = read_source(path) if path.exists() else Source(path, "")
    present = read_bibliography([path]) if path.exists() else Bibliography()
    watch = retraction_list(project, retractions)
    with open_sources(project, indexes, offline, None) as sources:
        record, found = _find(work, author, year, sources)

    for old_key, entry in present.entries.items():
        verdict = judge(old_key, cited(entry), found) if _may_be(entry, record) else None
        is_it = verdict and verdict.record and _is_entry_of(entry, verdict.record, record)
        if verdict and is_it and verdict.status != "not_checked":
            return Added(old_key, path, "", verdict)
    taken = {name.lower() for name in (*present.entries, *(p.key for p in present.problems))}
    if key and (key.lower() in taken or not _KEY.fullmatch(key)):
        problem = "is taken" if key.lower() in taken else "has a character that BibTeX refuses"
        raise InputError(f"the key `{key}` {problem}", file=path, help="choose another")
    key = key or entries.new_key(record, taken)
    new = Entry(key, entries.entry_kind(record), path, 0, entries.entry_fields(record))
    works = {key: cited(new)}
    dossiers = completed(works, {key: relevant(works[key], found)}, {}, watch, is_online=False)
    verdict = judge(key, works[key], dossiers[key])
    if verdict.status == "retracted" and not allow_retracted:
        raise ClaimlockError(
            f"nothing was added: {verdict.problems[0]}", help="to cite it even so, add --retracted"
        )
    text = fixes.in_style_of(source, entries.entry_text(key, new.kind, new.fields))
    newline = next(iter(re.findall(r"\r\n?|\n", source.text[:10_000])), "\n")
    gap = "" if not source.text else "\n" if source.text.endswith(("\n", "\r")) else "\n\n"
    fixes.write_back(source, source.text + (gap + text).replace("\n", newline))
    if project:
        store(project, works, dossiers)
    return Added(key, path, text, verdict)


def _may_be(entry: Entry, record: Record) -> bool:
    """A quick look at the undecoded fields, which spares most entries a full comparison."""
    written = " ".join(entry.fields.values()).lower()
    has_id = any(value in written for value in record_ids(record).given().values())
    return (
        has_id or titles.likeness(re.sub(r"\\\w*", "", entry.fields.get("title", "")), record) > 70
    )


def _is_entry_of(entry: Entry, nearest: Record, record: Record) -> bool:
    """A sequel by other authors has nearly the same title, and is another work."""
    said = cited(entry)
    is_named = titles.likeness(said.title, record) == 100 or any(
        said.ids.given().items() & record_ids(record).given().items()
    )
    by_them = people.align(said.authors, record.authors).share >= 0.5 and said.year == record.year
    return same_work(nearest, record) and (is_named or by_them)


def _find(work: str, author: str, year: int | None, sources: Sources) -> tuple[Record, Dossier]:
    ids = identify(work)
    if ids.given():
        sources.resolve([ids])
        found = merged(sources.by_identifiers(ids), Dossier(tuple(sources.in_index("", ids))))
        # An index of indexes may hold a DOI under another paper's title: the registrar comes first.
        records = [r for r in found.records if r.source not in AGGREGATORS or not found.unanswered]
        records = [record for record in records if record.title]
        if ids.doi:  # a preprint's record names the DOI of its published version
            records = [r for r in records if not (r.kind == "preprint" and r.arxiv)]
        if not records:
            raise _not_found(work, found, sources)
        return min(records, key=lambda record: record.source in AGGREGATORS), found
    if not squeezed(work):
        raise InputError("there is nothing to look for", help="give a DOI, arXiv id, PMID or title")
    found = Dossier(tuple(sources.in_index(work, ids)))
    for name in BY_TITLE if sources.web else ():
        if name in sources.services:
            found = merged(found, sources.by_title(name, work, author))
    record = _only_work(work, author, year, found, sources)
    known = Identifiers(record_ids(record).doi if record.kind != "preprint" else "")
    sources.resolve([known])
    registered = sources.by_identifiers(known)
    if record.source in AGGREGATORS:
        alike = (r for r in registered.records if titles.likeness(work, r) >= titles.RELATED)
        record = next(alike, record)
    return record, merged(registered, found)


def _only_work(
    title: str, author: str, year: int | None, found: Dossier, sources: Sources
) -> Record:
    """The one work with just this title. Of its versions, the published one."""
    matches = [
        record
        for record in found.records
        if titles.likeness(title, record) == 100
        and (not year or year in (record.year, *record.other_years))
        and (not author or any(squeezed(author) in squeezed(str(n)) for n in record.authors))
    ]
    if not matches:
        raise _not_found(title, found, sources)
    matches.sort(key=lambda r: (r.kind == "preprint", not r.authors, r.source in AGGREGATORS))
    best = matches[0]
    others = [r for r in matches if r.authors and people.align(best.authors, r.authors).share < 0.5]
    if others:
        raise InputError(
            "several works have that title:\n" + _listing([best, *others]),
            help="give the DOI of the one you mean, or add --author or --year",
        )
    return best


def _not_found(work: str, found: Dossier, sources: Sources) -> ClaimlockError:
    near = [record for record in found.records if titles.likeness(work, record) >= titles.RELATED]
    nearest = f"\nThe nearest are:\n{_listing(near)}" if near else ""
    if found.unanswered:
        why = "; ".join(found.unanswered)
        help = "try again later; with no network, use --offline --index DIR"
        return ClaimlockError(f"could not look up “{work}”: {why}{nearest}", help=help)
    if not (sources.web or sources.indexes):
        return InputError("there is nowhere to look", help="name an index, or leave out --offline")
    where = "" if sources.web else " in the index"
    return ClaimlockError(
        f"found no record of “{work}”{where}{nearest}", help="give its whole title, or its DOI"
    )


def _listing(records: Sequence[Record]) -> str:
    lines = (
        ", ".join(
            filter(
                None,
                (
                    str(r.authors[0]) if r.authors else "",
                    str(r.year or ""),
                    f"“{r.title}”",
                    r.doi or r.arxiv,
                ),
            )
        )
        for r in records
    )
    return "\n".join(list(dict.fromkeys(lines))[:_OFFERED])

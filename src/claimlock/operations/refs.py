"""Verifies a bibliography against the records of its works, and mends it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.files import read_source
from claimlock.core.project import Project, find_project
from claimlock.core.spans import Source
from claimlock.literature import fixes
from claimlock.literature.bibliography import Bibliography, is_bibtex, read_bibliography
from claimlock.literature.compare.fields import Cited, cited, record_ids
from claimlock.literature.compare.judge import RETRACTION_WATCH, judge
from claimlock.literature.lookup import (
    BY_TITLE,
    USUAL_SERVICES,
    Progress,
    Sources,
    gather,
    merged,
    relevant,
)
from claimlock.literature.retractions import Retractions, read_retractions
from claimlock.literature.search.scope import index_folders
from claimlock.literature.services.web import Web
from claimlock.literature.store import Stored, fingerprint, read_store, update_store
from claimlock.literature.verdicts import Dossier, ReferenceVerdict

__all__ = ["References", "apply_fixes", "verify_references"]

ACCUSED = ("miscited", "not_found", "retracted")
USUAL_FILE = "sources.bib"


@dataclass
class References:
    bibliography: Bibliography
    verdicts: dict[str, ReferenceVerdict]
    project: Project | None  # where the records were stored
    retractions_checked: bool
    mends: dict[str, fixes.Fix] = field(default_factory=dict)
    sources: dict[Path, Source] = field(default_factory=dict)  # the BibTeX files, as they were read

    @property
    def failed(self) -> bool:
        accused = any(verdict.status in ACCUSED for verdict in self.verdicts.values())
        return accused or bool(self.bibliography.problems)

    def diff(self) -> str:
        """Of BibTeX files as a patch, and of other formats field by field."""
        patches = [
            fixes.diff(path, self.sources[path].text, text) for path, text in self.mended().items()
        ]
        others = [fix for fix in self.mends.values() if fix.entry.file not in self.sources]
        return "".join([*patches, *map(fixes.field_diff, others)])

    def mended(self) -> dict[Path, str]:
        by_file: dict[Path, list[fixes.Fix]] = {}
        for fix in self.mends.values():
            if fix.entry.file in self.sources:
                by_file.setdefault(fix.entry.file, []).append(fix)
        return {path: fixes.fixed_text(self.sources[path], each) for path, each in by_file.items()}


def verify_references(
    paths: Sequence[Path] = (),
    *,
    project: Project | None = None,
    indexes: Sequence[Path] = (),
    offline: bool = False,
    retractions: Path | None = None,
    keys: Sequence[str] = (),
    progress: Progress | None = None,
) -> References:
    """A verdict on each entry, or on those of `keys`. In a project, the records are stored."""
    project = project or find_project(paths[0].resolve().parent if paths else Path.cwd())
    paths = paths or _usual_files(project)
    texts = {path: read_source(path) for path in paths if is_bibtex(path)}
    bibliography = _chosen(read_bibliography(paths), keys, paths[0])
    works = {key: cited(entry) for key, entry in bibliography.entries.items()}
    stored = read_store(project) if project else {}
    watch = retraction_list(project, retractions)
    with open_sources(project, indexes, offline, progress) as sources:
        found = gather(works, sources)
    dossiers = completed(works, found, stored, watch, is_online=bool(sources.web))
    if project:
        store(project, works, dossiers)
    verdicts = {key: judge(key, work, dossiers[key]) for key, work in works.items()}
    mends = {key: fixes.fix_for(bibliography.entries[key], each) for key, each in verdicts.items()}
    possible = {key: fix for key, fix in mends.items() if fix}
    return References(bibliography, verdicts, project, bool(watch or sources.web), possible, texts)


def apply_fixes(references: References) -> list[str]:
    """Write the diff into the BibTeX files, and return the keys of the entries that it changed."""
    mended = references.mended()
    for path, text in mended.items():
        fixes.write_back(references.sources[path], text)
    return [key for key, fix in references.mends.items() if fix.entry.file in mended]


@contextmanager
def open_sources(
    project: Project | None, indexes: Sequence[Path], offline: bool, progress: Progress | None
) -> Iterator[Sources]:
    sources = Sources(progress=progress) if progress else Sources()
    if project:
        sources.services = project.setting("literature.services", list(USUAL_SERVICES))
        if not all(isinstance(name, str) and name in BY_TITLE for name in sources.services):
            raise project.bad_setting("literature.services", f"may name {', '.join(BY_TITLE)}")
    if folders := indexes or index_folders(project or Project(Path.cwd())):
        from claimlock.literature.index import open_index

        sources.indexes = [open_index(folder) for folder in folders]
    with Web(project) as web:
        sources.web = None if offline or not sources.services else web
        yield sources


def retraction_list(project: Project | None, path: Path | None) -> Retractions | None:
    path = path or next(iter(project.paths("literature.retractions") if project else ()), None)
    return read_retractions(path) if path else None


def completed(
    works: Mapping[str, Cited],
    found: Mapping[str, Dossier],
    stored: Mapping[str, Stored],
    watch: Retractions | None,
    *,
    is_online: bool,
) -> dict[str, Dossier]:
    """What was found, with its retractions, and with what an outage must not make us forget."""
    dossiers = {}
    for key, work in works.items():
        dossier = found[key]
        if key in stored:
            known = relevant(work, stored[key].about(work))
            dossier = _with_stored(dossier, known, is_online=is_online, has_list=bool(watch))
        if watch:
            names = [(work.title, work.ids), *((r.title, record_ids(r)) for r in dossier.records)]
            listed = tuple(record for title, ids in names for record in watch.about(title, ids))
            dossier = merged(relevant(work, Dossier(listed)), dossier)
        dossiers[key] = dossier
    return dossiers


def _with_stored(found: Dossier, known: Dossier, *, is_online: bool, has_list: bool) -> Dossier:
    """A source that has just answered replaces what it said before; a silent one does not."""
    is_complete = is_online and not found.unanswered
    fresh = {record.source for record in found.records}
    kept = tuple(
        record
        for record in known.records
        if (
            not has_list
            if record.source == RETRACTION_WATCH
            else not (is_complete or (record.source == "index" and "index" in fresh))
        )
    )
    if is_complete:
        return merged(found, Dossier(kept))
    if known.searched:
        found = replace(found, unanswered=())
    still_unknown = known.unanswered if not is_online and (kept or known.unregistered) else ()
    return merged(found, replace(known, records=kept, unanswered=still_unknown))


def store(project: Project, works: Mapping[str, Cited], dossiers: Mapping[str, Dossier]) -> None:
    update_store(project, {k: Stored(fingerprint(works[k]), each) for k, each in dossiers.items()})


def _usual_files(project: Project | None) -> list[Path]:
    root = project.root if project else Path.cwd()
    listed = project.paths("sources") if project else []
    paths = listed or [path for path in [root / USUAL_FILE] if path.exists()]
    if paths := paths or sorted([*root.glob("*.bib"), *root.glob("paper/*.bib")]):
        return paths
    raise InputError(
        "found no bibliography", help="name it, as in `claimlock refs verify refs.bib`"
    )


def _chosen(bibliography: Bibliography, keys: Sequence[str], path: Path) -> Bibliography:
    # A file that is blank, or holds only comments and @string, is a bibliography yet to be filled.
    is_unfilled = re.match(r"(?:\s|%.*+)*+(?:@|\[\s*\]|\Z)", read_source(path).text)
    if not (bibliography.entries or bibliography.problems or is_unfilled):
        raise InputError(
            "the file holds no reference",
            file=path,
            help="name a .bib, CSL .json or .ris file, or a .tex or .bbl file with \\bibitem",
        )
    if not keys:
        return bibliography
    if unknown := [key for key in keys if key not in bibliography.entries]:
        raise InputError(f"there is no entry `{unknown[0]}`", file=path, help="check the key")
    problems = [problem for problem in bibliography.problems if problem.key in keys]
    return Bibliography({key: bibliography.entries[key] for key in keys}, problems)

"""Searches for what the author's sources leave uncovered, and proposes it for G2.

A proposal is an entry at the end of the bibliography, made from a record. The author strikes one
by deleting it: a topic is proposed for once, so it does not come back.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock import ledger
from claimlock.agents.cite import choosing, topics
from claimlock.agents.cite.topics import Topic
from claimlock.agents.writer.audit import Materials, cited_keys
from claimlock.agents.writer.blueprint import Blueprint
from claimlock.agents.writer.coverage import covers
from claimlock.core.errors import InputError
from claimlock.core.files import read_source
from claimlock.core.project import STATE, Project
from claimlock.core.records import read_records, write_records
from claimlock.core.spans import Source
from claimlock.gates.authority import judge
from claimlock.literature import entries, fixes
from claimlock.literature.bibliography import Bibliography, is_bibtex, read_bibliography
from claimlock.literature.dates import appeared_by, within
from claimlock.literature.index.layouts import as_latex
from claimlock.literature.index.store import title_key
from claimlock.literature.index.works import record_of
from claimlock.literature.records import Record
from claimlock.literature.search.fusion import Hit, same_work
from claimlock.literature.search.library import Library
from claimlock.literature.search.scope import Scope, cutoff_of, open_library, own_bibliographies
from claimlock.tasks import Runner

FORMAT = 1
PROPOSALS = f"{STATE}/write/proposals.toml"
_COMMENT = "The sources that `write` proposed. Delete a topic's entries to search for it again."
_LINKED = "works that cite, or are cited by, the approved sources"
_SEARCHED = 12


@dataclass(frozen=True)
class SourceSet:
    """`materials` has the sources that drafting may cite. `notes` are for the author."""

    materials: Materials
    notes: tuple[str, ...]


def settle_sources(
    project: Project, blueprint: Blueprint, materials: Materials, runner: Runner
) -> SourceSet:
    """Nothing is searched, and no file is changed, unless the project sets `search.propose`."""
    sources, notes = materials.sources, []
    if project.setting("search.propose", False):
        notes = list(_propose(project, blueprint, materials, runner))
        sources = read_bibliography(own_bibliographies(project))
    cutoff = cutoff_of(project)
    late = [key for key, each in sources.entries.items() if not within(appeared_by(each), cutoff)]
    notes += [f"left out {key}: it is not known to have appeared by {cutoff}" for key in late]
    kept = {key: entry for key, entry in sources.entries.items() if key not in late}
    return SourceSet(replace(materials, sources=Bibliography(kept, sources.problems)), tuple(notes))


def _propose(
    project: Project, blueprint: Blueprint, materials: Materials, runner: Runner
) -> Iterator[str]:
    path = next(iter(own_bibliographies(project)), project.root / "sources.bib")
    if not is_bibtex(path):
        raise project.bad_setting("sources", "must start with a .bib file, for proposals")
    own, earlier = materials.sources.entries, _proposals(project)
    known = [record_of(entry) for entry in own.values()]
    taken = {key.lower() for key in (*own, *(each.key for each in materials.sources.problems))}
    # A key that the brief cites and no entry has must not come to mean whatever was found.
    taken |= {key.lower() for _, keys in cited_keys(materials.brief.said()) for key in keys}
    with open_library(project, Scope(own=False)) as library:
        if not library.indexes and not library.services:
            raise project.bad_setting("search.propose", "needs literature.index or search.services")
        usable = [each for each in own.values() if within(appeared_by(each), library.cutoff)]
        listed = topics.listed_topics(materials.brief)
        wanted = [t for t in listed if not any(covers(each, t.name) for each in usable)]
        wanted.append(subject := topics.subject_of(blueprint, materials.brief))
        follows = project.setting("search.follow", False)
        approved = [record_of(own[key]) for key in _approved(project) if follows and key in own]
        wanted += [replace(subject, name=_LINKED)] if approved else []
        closed = {each["topic"] for each in earlier}
        for topic in (each for each in wanted if each.queries and each.name not in closed):
            struck = {title_key(each["title"]) for each in earlier}
            candidates = [
                hit.record
                for hit in _found(topic, library, approved)
                if choosing.is_citable(hit)
                and title_key(hit.record.title) not in struck
                and not any(same_work(one, other) for one in hit.versions for other in known)
            ]
            if not (chosen := choosing.choose(topic, candidates, runner)):
                yield f"found no source on {topic.name}"
                continue
            keys = append_sources(path, chosen, topic if topic in listed else None, taken)
            known += chosen
            earlier += [
                {"topic": topic.name, "key": key, "title": record.title, "from": record.source}
                for key, record in zip(keys, chosen, strict=True)
            ]
            write_records(project.root / PROPOSALS, FORMAT, _COMMENT, {"proposal": earlier})
            yield f"proposed in {path.name}, on {topic.name}: {', '.join(keys)}"
            added = read_bibliography([path]).entries.values()
            if topic in listed and not any(covers(each, topic.name) for each in added):
                yield f"their words do not show it: add `topic = {{{topic.name}}}` to one that fits"
        yield from (f"not searched in full: {each.reason}" for each in library.not_checked)


def _found(topic: Topic, library: Library, approved: Sequence[Record]) -> list[Hit]:
    searched = [] if topic.name == _LINKED else library.search(topic.queries, _SEARCHED)
    linked = (hit for work in approved for hit in library.linked(work))
    hits: list[Hit] = []
    for hit in (*searched, *linked):
        if not any(same_work(hit.record, other.record) for other in hits):
            hits.append(hit)
    return hits


def _approved(project: Project) -> list[str]:
    """The keys in the set that was last approved at G2, unless that was since withdrawn."""
    last = judge(ledger.read(project.root)).on_gate("G2")
    names = (name for each in last if each.approves for name in each.decision.subjects)
    return [name.removeprefix("source:") for name in dict.fromkeys(names)]


def _proposals(project: Project) -> list[dict[str, str]]:
    path = project.root / PROPOSALS
    try:
        rows = read_records(path, FORMAT).get("proposal", [])
        return [
            {name: str(row[name]) for name in ("topic", "key", "title", "from")} for row in rows
        ]
    except (KeyError, TypeError) as error:
        help = "restore it from git, or delete it to search afresh"
        raise InputError("the list of proposals is damaged", file=path, help=help) from error


def append_sources(
    path: Path, records: Sequence[Record], topic: Topic | None, taken: set[str], by: str = "write"
) -> list[str]:
    """Add an entry for each record to a bibliography, under a key that is not `taken`."""
    source = read_source(path) if path.exists() else Source(path, "")
    keys, blocks = [], []
    for record in records:
        keys.append(entries.new_key(record, taken))
        taken.add(keys[-1])
        # A model's word alone closes no gap: it may choose a work that only sounds alike.
        fitted = topic.name if topic and topic.fits(record.title, record.abstract) else ""
        more = {"abstract": record.abstract, "topic": fitted}
        fields = entries.entry_fields(record)
        if re.fullmatch(r"\d{4}(?:-\d\d){1,2}", record.date):
            fields["appeared"] = record.date  # or a cutoff within its year would drop it
        fields |= {
            name: as_latex(re.sub(r"[{}@\s]+", " ", text)) for name, text in more.items() if text
        }
        text = entries.entry_text(keys[-1], entries.entry_kind(record), fields)
        blocks.append(f"% Proposed by claimlock {by}\n{fixes.in_style_of(source, text)}")
    newline = next(iter(re.findall(r"\r\n?|\n", source.text)), "\n")
    gap = "" if not source.text else "\n" if source.text.endswith(("\n", "\r")) else "\n\n"
    fixes.write_back(source, source.text + (gap + "\n".join(blocks)).replace("\n", newline))
    return keys

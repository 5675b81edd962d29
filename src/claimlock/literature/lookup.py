"""Gathers what the local index and the services hold on each entry."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from claimlock.literature.compare.fields import AGGREGATORS, Cited, record_ids
from claimlock.literature.compare.judge import bears_on, judge
from claimlock.literature.compare.words import squeezed
from claimlock.literature.identifiers import Identifiers
from claimlock.literature.records import Absent, Found, Outcome, Record, Unreachable
from claimlock.literature.services import (
    arxiv,
    crossref,
    datacite,
    dblp,
    doi,
    openalex,
    pubmed,
    semanticscholar,
)
from claimlock.literature.services.web import Web
from claimlock.literature.verdicts import Dossier

if TYPE_CHECKING:
    from claimlock.literature.index import Index

Progress = Callable[[str, int, int], None]  # the stage, how many are done, and of how many

# In the order in which they are asked: the widest and fastest first.
BY_TITLE: dict[str, Callable[[Web, str, str], Outcome[list[Record]]]] = {
    "crossref": crossref.by_title,
    "openalex": openalex.by_title,
    "dblp": dblp.by_title,
    "semanticscholar": semanticscholar.by_title,
    "pubmed": pubmed.by_title,
    "arxiv": arxiv.by_title,
    "datacite": datacite.by_title,
}
USUAL_SERVICES = ("crossref", "openalex", "pubmed", "arxiv", "datacite")
_STEP = 50


@dataclass
class Sources:
    """Where to look. Without `web`, nothing leaves the machine."""

    indexes: Sequence["Index"] = ()
    web: Web | None = None
    services: Sequence[str] = USUAL_SERVICES
    progress: Progress = lambda stage, done, total: None
    _resolved: dict[tuple[str, str], Dossier] = field(default_factory=dict, init=False)

    def in_index(self, title: str, ids: Identifiers) -> list[Record]:
        found: list[Record] = []
        for index in self.indexes:
            from claimlock.literature.index.works import record_of

            found += index.by_doi(ids.doi) if ids.doi else []
            found += index.by_arxiv(ids.arxiv) if ids.arxiv else []
            found += map(record_of, index.named("pmid", ids.pmid)) if ids.pmid else []
            found += index.by_title(title, 3)
        return found

    def resolve(self, wanted: Iterable[Identifiers]) -> None:
        """Ask the registries about all these at once, for `by_identifiers` to give out."""
        asked = {pair for ids in wanted for pair in ids.given().items()} - self._resolved.keys()
        pairs = sorted(asked) if self.web else []
        for start in range(0, len(pairs), _STEP):
            self.progress("identifiers", start, len(pairs))
            assert self.web
            for kind, ask in (("doi", _dois), ("arxiv", _arxiv_ids), ("pmid", _pmids)):
                if values := [value for k, value in pairs[start : start + _STEP] if k == kind]:
                    answers = ask(self.web, self.services, values)
                    self._resolved |= {(kind, value): each for value, each in answers.items()}

    def by_identifiers(self, ids: Identifiers) -> Dossier:
        return merged(*(self._resolved.get(pair, Dossier()) for pair in ids.given().items()))

    def by_title(self, name: str, title: str, author: str = "") -> Dossier:
        assert self.web
        outcome = BY_TITLE[name](self.web, title, author)
        if isinstance(outcome, Found):
            return Dossier(tuple(outcome.value))
        return Dossier(unanswered=(outcome.why,) if isinstance(outcome, Unreachable) else ())


def gather(works: Mapping[str, Cited], sources: Sources) -> dict[str, Dossier]:
    sources.resolve(work.ids for work in works.values())
    dossiers = {}
    for done, (key, work) in enumerate(works.items()):
        sources.progress("titles", done, len(works))
        local = relevant(work, Dossier(tuple(sources.in_index(work.title, work.ids))))
        dossiers[key] = merged(sources.by_identifiers(work.ids), local)
        if sources.web and squeezed(work.title):
            dossiers[key] = _searched(work, dossiers[key], sources)
    if sources.web:
        # A work that was found by its title may have a retraction that only its registrar knows.
        best = {key: judge(key, works[key], each).record for key, each in dossiers.items()}
        learnt = {
            key: Identifiers(record_ids(record).doi)
            for key, record in best.items()
            if record and record.source != "crossref"
        }
        sources.resolve(learnt.values())
        for key, ids in learnt.items():
            more = replace(sources.by_identifiers(ids), unregistered=())
            dossiers[key] = merged(dossiers[key], relevant(works[key], more))
    return dossiers


def merged(*dossiers: Dossier) -> Dossier:
    """Of two records that a source gave for one work, the first is kept."""
    records: dict[tuple[str, str, str], Record] = {}
    for record in (record for each in dossiers for record in each.records):
        # Two files of one index may use the same key.
        title = record.title + record.venue if record.source == "index" else ""
        records.setdefault((record.source, record.id, title), record)
    return Dossier(
        tuple(records.values()),
        tuple(dict.fromkeys(value for each in dossiers for value in each.unregistered)),
        tuple(dict.fromkeys(name for each in dossiers for name in each.searched)),
        tuple(dict.fromkeys(why for each in dossiers for why in each.unanswered)),
    )


def relevant(work: Cited, dossier: Dossier) -> Dossier:
    kept = tuple(record for record in dossier.records if bears_on(work, record))
    return replace(dossier, records=kept)


def _searched(work: Cited, dossier: Dossier, sources: Sources) -> Dossier:
    names = [name for name in BY_TITLE if name in sources.services]
    if work.is_preprint:
        names.sort(key=lambda name: name != "arxiv")
    author = work.authors[0].family if work.authors else ""
    for name in names:
        if _is_settled(work, dossier):
            return dossier
        dossier = merged(dossier, relevant(work, sources.by_title(name, work.title, author)))
    return dossier if dossier.unanswered else replace(dossier, searched=tuple(names))


def _is_settled(work: Cited, dossier: Dossier) -> bool:
    verdict = judge("", work, dossier)
    if verdict.status != "miscited" or not (record := verdict.record):
        return verdict.status in ("verified", "retracted")
    # The registrar's record of the entry's own DOI is the last word, if the two are of one work.
    is_own = work.ids.doi and work.ids.doi == record.doi and record.source not in AGGREGATORS
    faults = {problem.field for problem in verdict.problems}
    return bool(is_own) and record.source != "index" and not faults & {"title", "venue"}


def _dossier(value: str, outcome: Outcome[Record], *, is_registry: bool = False) -> Dossier:
    match outcome:
        case Found(record):
            return Dossier((record,))
        case Absent():
            return Dossier(unregistered=(value,) if is_registry else ())
        case Unreachable(why):
            return Dossier(unanswered=(why,))


def _dois(web: Web, services: Sequence[str], values: list[str]) -> dict[str, Dossier]:
    registered = crossref.by_dois(web, values) if "crossref" in services else {}
    indexed = openalex.by_dois(web, values) if "openalex" in services else {}
    answers = {}
    for value in values:
        known = _dossier(value, registered.get(value, Absent()))
        if not known.records and "datacite" in services:
            known = merged(known, _dossier(value, datacite.by_doi(web, value)))
        if known.records:
            # An alias leads to a record under another DOI, and is as good as that one.
            known = Dossier(tuple(replace(record, doi=value) for record in known.records))
        elif isinstance(exists := doi.is_registered(web, value), Absent):
            known = Dossier(unregistered=(value,))
        elif isinstance(exists, Unreachable):
            known = merged(known, Dossier(unanswered=(exists.why,)))
        second = _dossier(value, indexed.get(value, Absent()))
        if not (known.records or second.records) and "semanticscholar" in services:
            second = merged(second, _dossier(value, semanticscholar.by_doi(web, value)))
        answers[value] = merged(known, replace(second, unanswered=()) if known.records else second)
    return answers


def _arxiv_ids(web: Web, services: Sequence[str], values: list[str]) -> dict[str, Dossier]:
    listed = arxiv.by_ids(web, values) if "arxiv" in services else {}
    answers = {value: _dossier(value, each, is_registry=True) for value, each in listed.items()}
    for value in values if "datacite" in services else ():
        if not isinstance(listed.get(value), Found):
            copy = _dossier(value, datacite.by_doi(web, f"10.48550/arxiv.{value}"))
            answers[value] = copy if copy.records else answers.get(value, copy)
    return answers


def _pmids(web: Web, services: Sequence[str], values: list[str]) -> dict[str, Dossier]:
    listed = pubmed.by_ids(web, values) if "pubmed" in services else {}
    return {value: _dossier(value, each, is_registry=True) for value, each in listed.items()}

"""All that a search may draw on. Every path out of it passes the one date cutoff."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from importlib import import_module
from typing import Any, Literal

from claimlock.core.errors import InputError
from claimlock.core.findings import NotChecked
from claimlock.literature.dates import last_day, within
from claimlock.literature.encoders import ExtraMissing
from claimlock.literature.identifiers import identify
from claimlock.literature.index import Index
from claimlock.literature.index.store import title_key
from claimlock.literature.index.vectors import Vectors, open_vectors
from claimlock.literature.index.works import record_of
from claimlock.literature.records import Found, Outcome, Record, Unreachable
from claimlock.literature.search.fusion import Hit, Ranking, fuse, fuse_ranks, same_work
from claimlock.literature.services.web import Web

Method = Literal["hybrid", "bm25", "embeddings"]

SERVICES = ("arxiv", "crossref", "datacite", "dblp", "openalex", "pubmed", "semanticscholar")
USUAL_SERVICES = ("arxiv", "crossref", "openalex", "pubmed")
_LINKING = ("openalex", "semanticscholar")
_DEPTH = 50  # of each local ranking: fusion needs more than it will show


@dataclass
class Library:
    """No service is asked but those in `services`. `not_checked` gains what could not be."""

    web: Web
    indexes: Sequence[Index] = ()
    services: Sequence[str] = ()
    cutoff: date | None = None
    method: Method = "hybrid"
    not_checked: list[NotChecked] = field(default_factory=list)
    answered: bool = False  # whether any index or service has

    def search(self, queries: Sequence[str], limit: int = 10) -> list[Hit]:
        """The `limit` best works of each query, in one list with duplicates merged."""
        rankings = {q: [*self._local(q, limit), *self._online(q, limit)] for q in queries}
        best = {hit.versions[0] for each in rankings.values() for hit in fuse(each)[:limit]}
        merged = fuse([ranking for each in rankings.values() for ranking in each])
        return [hit for hit in merged if best.intersection(hit.versions)]

    def related(self, work: Record, limit: int = 10) -> list[Hit]:
        """Works of like content, and those that it cites or that cite it."""
        alike = self._local(f"{work.title}. {work.abstract}", limit + 1)
        rankings = [Ranking(work.title, each.origin, each.records) for each in alike]
        rankings += [*self._online(work.title, limit + 1), *self._links(work, limit)]
        return _without(work, fuse(rankings))[:limit]

    def linked(self, work: Record, limit: int = 25) -> list[Hit]:
        """The works that it cites, and those that cite it."""
        return _without(work, fuse(list(self._links(work, limit))))

    def find(self, name: str) -> Hit:
        """The work with this key, DOI, arXiv id, PMID or exact title."""
        names = {**identify(name).given(), "key": name.removeprefix("@"), "title": title_key(name)}
        records = [
            record_of(entry)
            for index in self.indexes
            for scheme, value in names.items()
            for entry in index.named(scheme, value)
        ] or list(self._look_up(name))
        hits = fuse([Ranking(name, "", self._passing(records))])
        if not hits:
            why = "".join(f"; {each.reason}" for each in self.not_checked)
            raise InputError(
                f"`{name}` is not known to have appeared by {self.cutoff}"
                if records
                else f"found no work called `{name}`{why}",
                help="move the cutoff"
                if records
                else "give its key, DOI, arXiv id or whole title; --online asks the services",
            )
        if len(hits) > 1:
            listed = "; ".join(f"{hit.record.id} ({hit.record.year})" for hit in hits[:5])
            raise InputError(f"`{name}` names several works: {listed}", help="give its key or DOI")
        titled = (
            e for i in self.indexes for e in i.named("title", title_key(hits[0].record.title))
        )
        others = self._passing(map(record_of, titled))
        return fuse([Ranking(name, "", [*hits[0].versions, *others])])[0]

    def _look_up(self, name: str) -> Iterator[Record]:
        given = identify(name)
        for service in self.services:
            client = _client(service)
            if listed := {"arxiv": given.arxiv, "pubmed": given.pmid}.get(service):
                outcome = client.by_ids(self.web, [listed])[listed]
            elif given.doi and hasattr(client, "by_doi"):
                outcome = client.by_doi(self.web, given.doi)
            elif not given.given():
                titled = self._ranking(name, service, client.by_title(self.web, name)).records
                outcome = Found([r for r in titled if title_key(r.title) == title_key(name)])
            else:
                continue
            if isinstance(outcome, Unreachable):
                self._note(outcome.why)
            elif isinstance(outcome, Found) and outcome.value:
                yield from outcome.value if isinstance(outcome.value, list) else [outcome.value]
                return

    def _local(self, query: str, limit: int) -> Iterator[Ranking]:
        embedded = {each.index.folder: each for each in self._vectors}
        for index in self.indexes:
            engines = [index if self.method != "embeddings" else None, embedded.get(index.folder)]
            depth = max(_DEPTH, 2 * limit)
            fused = fuse_ranks(
                e.ranked(query, depth, self.cutoff) for e in engines if e is not None
            )
            # Twice as many, since some will turn out to be versions of one work.
            records = [record_of(index.entry(number)) for number in list(fused)[: 2 * limit]]
            yield self._ranking(query, "index", Found(records))

    def _online(self, query: str, limit: int) -> Iterator[Ranking]:
        for service in self.services:
            found = _client(service).search(self.web, query, limit=limit, until=self._until)
            yield self._ranking(query, service, found)

    def _links(self, work: Record, limit: int) -> Iterator[Ranking]:
        for service in (each for each in self.services if each in _LINKING):
            for direction in ("references", "citations"):
                ask = getattr(_client(service), direction)
                found = ask(self.web, work, limit=limit, until=self._until)
                yield self._ranking(work.title, f"{service} {direction}", found)

    def _ranking(self, query: str, origin: str, outcome: Outcome[list[Record]]) -> Ranking:
        if isinstance(outcome, Unreachable):
            self._note(outcome.why)
        else:
            self.answered = True
        return Ranking(
            query, origin, self._passing(outcome.value if isinstance(outcome, Found) else [])
        )

    def _passing(self, records: Iterable[Record]) -> list[Record]:
        """Not every service can filter by date, and none is trusted to have."""
        return [r for r in records if within(last_day(r.date or str(r.year)), self.cutoff)]

    def _note(self, reason: str, help: str = "") -> None:
        if (note := NotChecked(None, reason, help)) not in self.not_checked:
            self.not_checked.append(note)

    @property
    def _until(self) -> str:
        return self.cutoff.isoformat() if self.cutoff else ""

    @cached_property
    def _vectors(self) -> list[Vectors]:
        if self.method == "bm25":
            return []
        try:
            opened = [vectors for index in self.indexes if (vectors := open_vectors(index))]
        except ExtraMissing as error:
            if self.method == "embeddings":
                raise
            self._note(f"searched by BM25 alone: {error.message}", error.help)
            return []
        if self.method == "embeddings" and not opened:
            raise InputError("no index has embeddings", help="build one with --embeddings")
        if any(not vectors.index.manifest.embedded for vectors in opened):
            self._note("some works have no embedding yet", "run `claimlock index build` again")
        return opened


def _client(service: str) -> Any:
    return import_module(f"claimlock.literature.services.{service}")


def _without(work: Record, hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if not any(same_work(work, each) for each in hit.versions)]

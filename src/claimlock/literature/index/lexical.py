"""Looks works up in an index: by identifier, by title, or by BM25."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from rapidfuzz import fuzz
from tantivy import DocAddress, FieldType, Occur, Query, Searcher

from claimlock.literature.index import store
from claimlock.literature.index.works import entry_in, record_of
from claimlock.literature.model import Entry
from claimlock.literature.pdf_text import PDF
from claimlock.literature.records import Record

_VERSIONS = 25  # of one title or identifier
_TITLE_CANDIDATES = 12
_NEAR = 60  # rapidfuzz's ratio, out of 100
_QUERY_TERMS = 32


@dataclass(frozen=True)
class Index:
    """Look-ups give only real records: what was guessed from a PDF is found by search alone."""

    folder: Path
    manifest: store.Manifest
    searcher: Searcher

    def __len__(self) -> int:
        return self.searcher.num_docs

    def by_doi(self, doi: str) -> list[Record]:
        return self._records("doi", doi)

    def by_arxiv(self, arxiv: str) -> list[Record]:
        """`arxiv` has no prefix and no version."""
        return self._records("arxiv", arxiv)

    def by_title(self, title: str, limit: int = 5) -> list[Record]:
        """The works with this title or a near one, nearest first. The caller judges them."""
        key = store.title_key(title)
        if not key:
            return []
        near = self._any_of("title", store.terms(title))
        entries = {
            (entry.key, *entry.fields.values()): entry
            for entry in self.named("title", key) + self._entries(near, _TITLE_CANDIDATES)
            if entry.kind != PDF
        }
        scored = []
        for entry in entries.values():
            written = entry.fields.get("title", "") + entry.fields.get("subtitle", "")
            theirs = store.title_key(store.rough_text(written))
            score = fuzz.ratio(key, theirs)
            # A title is often cited without its subtitle, or without the name before its colon.
            if score >= _NEAR or key in theirs or (theirs and theirs in key):
                scored.append((score, entry))
        scored.sort(key=lambda each: -each[0])
        exact = sum(score == 100 for score, _ in scored)
        return [record_of(entry) for _, entry in scored[: max(limit, exact)]]

    def named(self, scheme: str, name: str) -> list[Entry]:
        """`scheme` is key, doi, arxiv, pmid or title (as `title_key` gives it)."""
        term = f"{scheme}:{name.strip().lower()}".encode(errors="replace").decode()
        return self._entries(Query.term_query(store.schema(), "id", term, "basic"), _VERSIONS)

    def ranked(self, query: str, limit: int, cutoff: date | None = None) -> list[int]:
        """The numbers of the best works by BM25. `query` is words, and has no syntax."""
        wanted = self._any_of("text", store.terms(query))
        return self._numbers(_until(wanted, cutoff), limit)

    def allowed(self, numbers: Sequence[int], cutoff: date | None) -> list[int]:
        """Those that are still in the index, and had appeared by the cutoff."""
        listed = Query.term_set_query(store.schema(), "number", list(numbers))
        kept = set(self._numbers(_until(listed, cutoff), len(numbers)))
        return [number for number in numbers if number in kept]

    def entry(self, number: int) -> Entry:
        return self._entries(Query.term_query(store.schema(), "number", number, "basic"), 1)[0]

    def numbers(self) -> Iterator[int]:
        yield from sorted(self._numbers(Query.all_query(), len(self)))

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        having = self.searcher.doc_freq("text", term)
        return math.log(1 + (max(len(self) - having, 0) + 0.5) / (having + 0.5))

    def _any_of(self, field: str, terms: list[str]) -> Query:
        counts = Counter(terms)
        chosen = list(counts)
        if len(chosen) > _QUERY_TERMS:  # a whole abstract: its most telling words stand for it
            chosen = [term for term in chosen if self.searcher.doc_freq(field, term)]
            chosen.sort(key=lambda term: -counts[term] * self.rarity(term))
        each = (Query.term_query(store.schema(), field, t, "freq") for t in chosen[:_QUERY_TERMS])
        return Query.boolean_query([(Occur.Should, query) for query in each])

    def _addresses(self, query: Query, limit: int) -> list[DocAddress]:
        hits = self.searcher.search(query, max(min(limit, len(self)), 1), count=False).hits
        return [address for _, address in hits]

    def _numbers(self, query: Query, limit: int) -> list[int]:
        values = self.searcher.fast_field_values("number", self._addresses(query, limit))
        return [int(value) for value in values if value is not None]

    def _entries(self, query: Query, limit: int) -> list[Entry]:
        return [entry_in(self.searcher.doc(address)) for address in self._addresses(query, limit)]

    def _records(self, scheme: str, name: str) -> list[Record]:
        return [record_of(entry) for entry in self.named(scheme, name) if entry.kind != PDF]


def open_index(folder: Path) -> Index:
    manifest = store.read_manifest(folder)
    return Index(folder, manifest, store.open_lexical(folder).searcher())


def _until(query: Query, cutoff: date | None) -> Query:
    if cutoff is None:
        return query
    early = Query.range_query(store.schema(), "day", FieldType.Integer, 0, cutoff.toordinal())
    unscored = Query.const_score_query(early, 0)
    return Query.boolean_query([(Occur.Must, query), (Occur.Must, unscored)])

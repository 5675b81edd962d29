"""Merges rankings by reciprocal rank, with each work once however many sources list it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from claimlock.literature.identifiers import registered_doi
from claimlock.literature.index.store import title_key
from claimlock.literature.pdf_text import PDF
from claimlock.literature.records import Record

K = TypeVar("K", bound=Hashable)

_DAMPING = 60  # the usual constant of reciprocal rank fusion
_DISTINCTIVE = 30  # letters, from which a title alone names a work


@dataclass(frozen=True)
class Ranking:
    query: str
    origin: str
    records: Sequence[Record]


@dataclass(eq=False)
class Hit:
    """One work. `versions` holds each source's record of it, and `record` is the best of them."""

    versions: list[Record]
    score: float = 0.0
    found_by: list[tuple[str, str]] = field(default_factory=list)  # query and origin

    @property
    def record(self) -> Record:
        """The published version if there is one, with what only the others know of its text."""
        best = min(self.versions, key=lambda r: (r.kind == PDF, r.kind == "preprint", not r.doi))
        ordered = [best, *self.versions]
        return replace(
            best,
            abstract=next((r.abstract for r in ordered if r.abstract), ""),
            arxiv=next((r.arxiv for r in ordered if r.arxiv), ""),
            pdf_url=next((r.pdf_url for r in ordered if r.pdf_url), ""),
            updates=tuple(dict.fromkeys(update for r in ordered for update in r.updates)),
        )

    @property
    def is_retracted(self) -> bool:
        return any(update.retracts for each in self.versions for update in each.updates)


def fuse_ranks(rankings: Iterable[Sequence[K]]) -> dict[K, float]:
    """Each item's score, best first."""
    scores: dict[K, float] = {}
    for ranking in rankings:
        for rank, item in enumerate(dict.fromkeys(ranking), 1):
            scores[item] = scores.get(item, 0.0) + 1 / (_DAMPING + rank)
    return dict(sorted(scores.items(), key=lambda each: -each[1]))


def fuse(rankings: Sequence[Ranking]) -> list[Hit]:
    known: dict[str, list[Hit]] = {}

    def hit_of(record: Record, ranking: Ranking) -> Hit:
        names = [*_identifiers(record), title_key(record.title)]
        near = (hit for name in names for hit in known.get(name, ()))
        hit = next((h for h in near if any(same_work(record, v) for v in h.versions)), Hit([]))
        if record not in hit.versions:
            hit.versions.append(record)
            for name in names:
                known.setdefault(name, []).append(hit)
        if (ranking.query, ranking.origin) not in hit.found_by:
            hit.found_by.append((ranking.query, ranking.origin))
        return hit

    scores = fuse_ranks([[hit_of(record, each) for record in each.records] for each in rankings])
    for hit, score in scores.items():
        hit.score = score
    return list(scores)


def same_work(first: Record, second: Record) -> bool:
    """A preprint and its published version are one work; two authors' "Editorial" are not."""
    if _identifiers(first) & _identifiers(second):
        return True
    title = title_key(first.title)
    if not title or title != title_key(second.title):
        return False
    if not (first.authors and second.authors):
        return len(title) >= _DISTINCTIVE or first == second
    one, other = (title_key(r.authors[0].family.rpartition(" ")[2]) for r in (first, second))
    registered = [registered_doi(r.doi) for r in (first, second) if r.kind != "preprint"]
    two_articles = len(set(filter(None, registered))) == 2 and len(title) < _DISTINCTIVE
    return one == other and not two_articles


def _identifiers(record: Record) -> set[str]:
    if record.kind == PDF:  # a DOI on its first page may be that of a work it cites
        return {f"file:{record.url}"}
    named = {"doi": registered_doi(record.doi), "arxiv": record.arxiv, "pmid": record.pmid}
    return {f"{scheme}:{name}" for scheme, name in named.items() if name}

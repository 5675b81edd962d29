"""A source's text as passages that can be quoted, and the ones that best fit a question."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from claimlock.literature.encoders import Embed
from claimlock.literature.index.store import terms
from claimlock.literature.search.fusion import fuse_ranks

Extent = Literal["full text", "abstract", "title"]

_LONGEST = 600  # characters: a table comes out of a PDF as one endless sentence
_SHORTEST = 40
_RERANKED = 400
_K1, _B = 1.2, 0.75
_REFERENCES = re.compile(r"(?im)^[\d. ]*(?:references|bibliography|literature cited) *$")
_APPENDIX = re.compile(r"(?m)^(?:(?i:appendi|supplement)|A [A-Z]\w{4})[^,\n]{0,60}$")


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The source's own words, with only the white space changed."""

    text: str
    page: int | None  # None in the record's title and abstract
    order: int
    in_references: bool = False

    @cached_property
    def terms(self) -> Counter[str]:
        return Counter(terms(self.text))


@dataclass(frozen=True, eq=False)
class SourceText:
    """What could be read of one work. `origin` is the file or address of its `pages`."""

    title: str
    abstract: str = ""
    pages: tuple[str, ...] = ()
    origin: str = ""
    notes: tuple[str, ...] = ()  # why there is no more

    @property
    def scope(self) -> Extent:
        return "full text" if self.pages else "abstract" if self.abstract else "title"

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        parts = list(_parts(self.pages)) or [(self.abstract or self.title, None, False)]
        pieces = (
            (piece, page, listed) for text, page, listed in parts for piece in _sentences(text)
        )
        return [
            Excerpt(text, page, order, listed) for order, (text, page, listed) in enumerate(pieces)
        ]


def best_excerpts(
    question: str, excerpts: Sequence[Excerpt], limit: int, embed: Embed | None = None
) -> list[Excerpt]:
    """Best first, by BM25 within the one text. Without `embed`, each shares a word with it."""
    body = [each for each in excerpts if not each.in_references]
    wanted = set(terms(question))
    having = Counter(term for each in body for term in wanted & each.terms.keys())
    usual = sum(each.terms.total() for each in body) / (len(body) or 1)

    def score(excerpt: Excerpt) -> float:
        damping = _K1 * (1 - _B + _B * excerpt.terms.total() / (usual or 1))
        return math.fsum(
            math.log(1 + (len(body) - having[term] + 0.5) / (having[term] + 0.5))
            * (excerpt.terms[term] / (excerpt.terms[term] + damping))
            for term in wanted & excerpt.terms.keys()
        )

    ordered = sorted(body, key=lambda each: -score(each))
    lexical = [each for each in ordered if wanted & each.terms.keys()]
    if embed is None or not body:
        return lexical[:limit]
    vectors = embed([question, *(each.text for each in ordered[:_RERANKED])])
    alike = [ordered[at] for at in (-(vectors[1:] @ vectors[0])).argsort()]
    return list(fuse_ranks([lexical, alike]))[:limit]


def _parts(pages: Sequence[str]) -> Iterator[tuple[str, int | None, bool]]:
    """Stretches of text, each with its page and whether it is in the list of references."""
    listing = False
    for number, page in enumerate(pages, 1):
        while turn := (_APPENDIX if listing else _REFERENCES).search(page):
            yield page[: turn.end()], number, listing
            page, listing = page[turn.end() :], not listing
        yield page, number, listing


def _sentences(text: str) -> Iterator[str]:
    from textwrap import wrap

    from sentencex import segment  # type: ignore[import-untyped, unused-ignore]

    held = ""
    for sentence in segment("en", " ".join(text.split())):
        held = f"{held} {sentence.strip()}".strip()
        if len(held) >= _SHORTEST and not re.search(r"\b(?:al|Eq|Figs?|approx|vs)\.$", held):
            yield from wrap(held, _LONGEST, break_on_hyphens=False)
            held = ""
    yield from wrap(held, _LONGEST, break_on_hyphens=False)

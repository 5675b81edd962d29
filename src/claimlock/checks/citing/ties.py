"""Ties each citing sentence to the passages of its source that fit it best."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from claimlock.checks.citing.model import TextOf, cited_in
from claimlock.literature.encoders import Embed
from claimlock.literature.search.passages import Excerpt, SourceText, best_excerpts
from claimlock.manuscript.model import Paper, Passage
from claimlock.manuscript.text import CITATION, OPAQUE, REFERENCE

EXCERPTS = 3
_MARKS = re.compile(f" ?[\\[(]?[{CITATION}{REFERENCE}{OPAQUE}]+[\\])]?")


@dataclass(frozen=True)
class Tie:
    """One sentence and one of the sources that it cites. `excerpts` are best first."""

    sentence: Passage
    key: str
    source: SourceText
    excerpts: tuple[Excerpt, ...]

    @property
    def claim(self) -> str:
        return claim_of(self.sentence)


def claim_of(sentence: Passage) -> str:
    """The sentence less its citations. One that is its subject becomes a word."""
    plain = re.sub(f"^{CITATION}+(?= [a-z])", "The authors", sentence.text.plain)
    return _MARKS.sub("", plain).strip()


def tie_citations(paper: Paper, text_of: TextOf, embed: Embed | None = None) -> Iterator[Tie]:
    for sentence in paper.passages:
        for key in cited_in(sentence.text):
            source = text_of(key)
            readable = source.excerpts if source.scope != "title" else []
            best = best_excerpts(claim_of(sentence), readable, EXCERPTS, embed)
            yield Tie(sentence, key, source, tuple(best))

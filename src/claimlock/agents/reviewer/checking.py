"""Holds what a reviewer says against the paper, and against what the search returned."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from claimlock.agents.reviewer.model import Work
from claimlock.agents.reviewer.reading import Reading, fold
from claimlock.checks.numerals import Numeral, find_numerals
from claimlock.manuscript.text import Text

_QUOTED = re.compile(r"[\"“]([^\"“”]+)[\"”]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)")
_QUOTED_WORDS = 4  # fewer are a term in scare quotes
_NAME = r"[^\W\d_a-z][^\W\d_]+(?:[-'’][^\W\d_]+)?"
_YEAR = r"(?:1[89]|20)\d\d"
_NAMED_WORK = re.compile(
    rf"\b(?P<name>{_NAME})(?: (?:and|&) {_NAME})?"
    rf"(?: et al\b\.?(?:,? [(\[]?(?P<year>{_YEAR})\b)?"
    rf"|(?:,| ?[(\[]|(?= )) ?(?P<dated>{_YEAR})[a-z]?[)\];])"
)
_IDENTIFIER = re.compile(r"https?://\S*[\w/]|\b10\.\d{4,}/\S*\w|\b\d{4}\.\d{4,5}\b|(?<=\[@)[^\]]+")
_WORK_ID = re.compile(r"\bW\d+\b")
# Numbers that name a place or a convention, and state nothing about the paper.
_NO_STATEMENT = re.compile(
    r"(?i)\b(?:table|fig(?:ure)?|sec(?:tion)?|eq(?:uation)?|appendix|theorem|lemma|algorithm|part"
    r"|weakness)s?\.? ?\(?\d[\d.]*(?:(?:,| and| to|[-–]) ?\d[\d.]*)?"
    r"|\b9[059] ?% (?:\w+ )?(?:confidence|credible|interval|CI)|(?:^|\s)\(?\d\)"
)
_MADE_UP_DIGITS = 3


class Fault(NamedTuple):
    cause: Literal["quote", "number", "work"]
    reason: str


class Grounds:
    """All that a statement may draw on. `findings` hold the evidence's values."""

    def __init__(
        self, reading: Reading, works: Sequence[Work] = (), findings: Sequence[str] = ()
    ) -> None:
        self.reading = reading
        self.works = {work.id: work for work in works}
        found = (f"{w.title} {w.year} {w.link} {' '.join(w.passages)}" for w in works)
        self._known = "\n".join([reading.title, reading.text, *found, *findings])

    def faults(self, text: str, *, proposal: bool = False) -> Iterator[Fault]:
        """A `proposal` asks for something new, so it may hold new wording and round numbers."""
        for found in () if proposal else _QUOTED.finditer(text):
            said = (found[1] or found[2]).strip(" .,;:")
            if len(said.split()) >= _QUOTED_WORDS and fold(said) not in self._folded:
                yield Fault("quote", f"the words “{said}” are not in the paper")
        for named in self._unknown_works(text):
            reason = f"neither the search nor the paper gives the work “{named}”"
            yield Fault("work", reason)
        bare = _NO_STATEMENT.sub(" ", _IDENTIFIER.sub(" ", _NAMED_WORK.sub(" ", text)))
        for numeral in _numerals(bare):
            is_free = numeral.spelled and not numeral.unit  # "only one data set" is a count
            is_free |= proposal and numeral.digits < _MADE_UP_DIGITS
            if not is_free and abs(numeral.value) not in self._values:
                yield Fault("number", f"the number {numeral.written} is not in the paper")

    def _unknown_works(self, text: str) -> Iterator[str]:
        for found in _NAMED_WORK.finditer(text):
            name, year = fold(found["name"]), found["year"] or found["dated"] or ""
            if not any(name in words and (not year or year in words) for words in self._named):
                yield found[0].strip("(),;")
        yield from (each for each in _IDENTIFIER.findall(text) if fold(each) not in self._folded)
        for name in _WORK_ID.findall(text):
            if name not in self.works and name not in self._known:
                yield name

    @cached_property
    def _named(self) -> list[set[str]]:
        """The words and years of each work, cite key and sentence in which a name may be met."""
        works = (f"{' '.join(w.authors)} {w.title} {w.year}" for w in self.works.values())
        keys = (each.name for paper in self.reading.papers for each in paper.citations)
        sentences = (block.text.plain for block in self.reading.blocks)
        return [
            {fold(word) for pattern in (_NAME, r"[^\W\d_]+|\d+") for word in re.findall(pattern, t)}
            for t in (*works, *keys, *sentences)
        ]

    @cached_property
    def _folded(self) -> str:
        return fold(self._known)

    @cached_property
    def _values(self) -> set[float]:
        return {abs(each.value) for line in self._known.split("\n") for each in _numerals(line)}


def _numerals(text: str) -> list[Numeral]:
    return find_numerals(Text(text, ()))

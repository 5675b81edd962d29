"""Finds what a claim rests on beyond its own sentence: a note, its paragraph, a result."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from claimlock.gates.register.extract import Said
from claimlock.gates.register.model import Support
from claimlock.gates.register.notes import Notes, content_words, names_in

_MEASURED = ("computational_artifact", "log", "table", "figure")
_RESTATED = 0.6  # of a sentence's words, found in one result
_SUMMARISED = 0.4  # or in one paragraph of results
_COMPARES = re.compile(r"We compared? ")
_P_VALUE = re.compile(r"(?i)\bp(?:-values?)?\b")
_GIVEN_AS_P = re.compile(r"(?i)\bp\s*[=<>≤≥]\s*$")
# All that the check itself confirms of a paper's tests. It judges "significant" at this level.
_OF_TESTS = "p-values taken come read recorded reported tests result files significance level 0.05"


@dataclass(frozen=True, slots=True)
class _Result:
    words: frozenset[str]
    evidence: list[Support]


class Grounds:
    def __init__(self, claims: Sequence[Said], notes: Notes) -> None:
        self._notes = notes
        self._tests = _recorded_tests(claims)
        paragraphs = {id(said.beside): said.beside for said in claims}.values()
        self._sentences = [_result([said]) for said in claims if _measured([said])]
        self._paragraphs = [_result(each) for each in paragraphs if _measured(each)]
        shown = (said for each in paragraphs for said in each if not said.plain or said.evidence)
        self._named = frozenset[str]().union(*(content_words(said.text) for said in shown))

    def of(self, said: Said) -> tuple[Support, ...]:
        found = list(said.evidence)
        finding = said.type in ("result", "interpretation")
        if said.type == "literature":
            cited = (e for other in said.beside for e in other.evidence if e.type == "citation")
            found = found or _borrowed(cited, "its paragraph")
        elif finding and not (_measured([said]) or said.numbers):
            found += self._behind_finding(said)
        elif not (found and finding) or any(n.status == "unsupported" for n in said.numbers):
            found += self._notes.behind(said.plain, code=not finding)
        if not found and said.type == "method" and _says_where_tests_are(said.plain):
            found += self._tests
        if not found and said.type == "method":
            found += self._behind_comparison(said.plain)
        return tuple({repr(each): each for each in found}.values())

    def _behind_comparison(self, plain: str) -> list[Support]:
        """A sentence that only lists what is compared rests on the results that name it all."""
        words = content_words(plain) - content_words("we compare compared in terms of against")
        named = frozenset[str]().union(*(each.words for each in self._sentences))
        is_list = _COMPARES.match(plain) and words <= named
        return _best(words, self._paragraphs, 0) if is_list else []

    def _behind_finding(self, said: Said) -> list[Support]:
        """The brief comes before the neighbours, so that what only it says stays user input."""
        words = content_words(said.plain)
        nearby = _borrowed(_measured(said.beside), "its paragraph")
        for found in (
            _best(words, self._sentences, _RESTATED),
            self._notes.behind(said.plain, code=False),
            nearby or _best(words, self._paragraphs, _SUMMARISED),
        ):
            # No result can be about a thing that none names. A figure's names cannot be read.
            unread = any(each.type in ("figure", "user_input") for each in found)
            if found and (unread or names_in(said.plain) <= self._named):
                return found
        return []


def _says_where_tests_are(plain: str) -> bool:
    return bool(_P_VALUE.search(plain)) and content_words(plain) <= content_words(_OF_TESTS)


def _recorded_tests(claims: Sequence[Said]) -> list[Support]:
    """The files that the paper's p-values come from; none, unless every one was traced."""
    given = [n for said in claims for n in said.numbers if _GIVEN_AS_P.search(n.numeral.before)]
    if any(each.status != "traced" for each in given):
        return []
    files = (place.file for each in given for c in each.candidates[:1] for place in c.places)
    return _borrowed((Support("computational_artifact", file) for file in files), "the p-values")


def _measured(sentences: Sequence[Said]) -> list[Support]:
    return [each for said in sentences for each in said.evidence if each.type in _MEASURED]


def _result(sentences: Sequence[Said]) -> _Result:
    text = " ".join([*sentences[0].where.section[1:], *(said.text for said in sentences)])
    return _Result(content_words(text), _measured(sentences))


def _best(words: frozenset[str], results: Sequence[_Result], share: float) -> list[Support]:
    best = max(results, key=lambda result: len(words & result.words), default=None)
    if best is None or len(words & best.words) < max(share * len(words), 1):
        return []
    return _borrowed(best.evidence, "a result elsewhere")


def _borrowed(evidence: Iterable[Support], via: str) -> list[Support]:
    named = dict.fromkeys((each.type, each.identifier) for each in evidence)
    return [Support(kind, identifier, {"via": via}) for kind, identifier in named]

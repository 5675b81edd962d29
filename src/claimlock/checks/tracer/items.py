"""Reads the numbers of a paper's prose, each with what its sentence and its surroundings name."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from claimlock.checks.numerals import find_numerals
from claimlock.checks.tracer.exempt import is_cited, is_year, likely_no_result, never_a_result
from claimlock.checks.tracer.judge import Outcome
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.query import Query
from claimlock.checks.tracer.reading import Reading, cues_in, read_numerals
from claimlock.checks.tracer.salience import Said, Sentence
from claimlock.checks.tracer.support import Votes
from claimlock.checks.tracer.words import split_words
from claimlock.manuscript.model import Paper, Passage
from claimlock.manuscript.text import REFERENCE

_CARRIES_ON = re.compile(
    r"(?i)(?:[^,\d]{1,30}, )?(?:it|its|they|their|this|these|that"
    r"|the (?:same|gain|difference|effect|association|corresponding))\b"
)
_UNIT_WORDS = {"s": "time", "B": "size", "B/s": "throughput", "W": "capacity power"}
_NO_QUANTITY = ("year", "name or version", "small count")


@dataclass(eq=False)
class Item:
    """A number in prose."""

    reading: Reading
    passage: Passage
    at: int  # the passage's position in the paper
    query: Query | None = None  # None if it can be no result
    excuse: str = ""  # why it is no result, should it trace to nothing
    outcome: Outcome = field(default_factory=lambda: Outcome("exempt"))
    votes: Votes = field(default_factory=dict)


class Surroundings:
    """The names in the text around each sentence."""

    def __init__(self, paper: Paper, names: Names, tables: dict[str, Votes]) -> None:
        self._tables = tables
        self.passages, self.names = paper.passages, names
        self._floats: dict[str, list[str]] = defaultdict(list)
        for passage in paper.passages:
            if passage.label:
                self._floats[passage.label].append(passage.text.plain)
        for figure in paper.figures:
            self._floats[figure.label].insert(0, figure.name)

    def at(self, index: int) -> dict[int, float]:
        passage = self.passages[index]
        texts = [(heading, 0.3) for heading in passage.section[-2:]]
        floats = [(passage.label, 0.55)] if passage.label else []
        subject = 0  # how far back the sentence is that "it" or "they" stands for
        while subject < min(index, 3) and _CARRIES_ON.match(
            self.passages[index - subject].text.plain
        ):
            subject += 1
        for back in range(-3, min(index, 8) + 1):
            other = self.passages[min(index - back, len(self.passages) - 1)]
            near = other.paragraph == passage.paragraph
            if other.section != passage.section:
                continue
            if near and back > 0:
                leads = other.text.plain.endswith(":") or back <= subject
                texts.append((other.text.plain, 0.55 if leads else max(0.42 - 0.05 * back, 0.25)))
            weight = 0.38 if near and back >= 0 else 0.3
            floats += [(other.label, weight)] if other.label else []
            for piece in other.text.pieces:
                if piece.key and other.text.plain[piece.at] == REFERENCE:
                    floats += [(label, weight) for label in piece.key.split(",")]
        found: dict[int, float] = {}
        for label, weight in floats:
            texts += [
                (text, min(weight, 0.4))
                for text in (label, *self._floats.get(label, ())[:3])
                if text != passage.text.plain
            ]
            for name, share in self._tables.get(label, {}).items():
                found[name] = max(found.get(name, 0.0), share * (weight + 0.1))
        for text, weight in texts:
            for name, strength in self.names.strengths(text).items():
                found[name] = max(found.get(name, 0.0), strength * weight)
        return found


def read_items(at: int, surroundings: Surroundings) -> list[Item]:
    passage, names = surroundings.passages[at], surroundings.names
    items = [Item(reading, passage, at) for reading in read_numerals(find_numerals(passage.text))]
    is_prose = passage.kind not in ("heading", "front", "code", "equation")
    for item in items:
        ruled_out = never_a_result(item.reading)
        item.excuse = ruled_out or likely_no_result(item.reading, passage)
        if item.reading.numeral.macro or (is_prose and not ruled_out and _may_be_traced(item)):
            item.query = Query(item.reading, {})
    asked = [item for item in items if item.query]
    if not asked or not len(names.facts):
        return items
    counted = [item.reading for item in asked if item.excuse not in _NO_QUANTITY]

    def listen() -> list[Said | None]:
        sentence = Sentence(passage.text.plain, counted, names)
        return [
            None
            if sentence.is_name(item.reading) and not item.reading.numeral.macro
            else sentence.said(item.reading)
            for item in asked
        ]

    key = (
        "said",
        passage.text.plain,
        [(i.reading.key, i.reading in counted, i.reading.numeral.macro) for i in asked],
    )
    nearby = surroundings.at(at)
    for item, said in zip(asked, names.memo.recall(key, listen), strict=True):
        if said is None:
            item.query, item.excuse = None, "name"
        else:
            item.query = _query(item, said, nearby, names)
    return items


def _may_be_traced(item: Item) -> bool:
    reading = item.reading
    if item.excuse == "year":
        return reading.counts
    return not (reading.numeral.spelled and reading.numeral.value < 3 and not reading.unit)


def _query(item: Item, said: Said, nearby: Votes, names: Names) -> Query:
    reading, macro = item.reading, item.reading.numeral.macro
    query = Query(
        reading,
        dict(said.strengths),
        unrivalled(names, nearby, said.strengths),
        references=said.references,
        listed=len(reading.peers) > 5,
    )
    own = names.keyed(macro)
    if max(own.values(), default=0.0) > 0.5:
        # The macro's name says what it holds, and says it the same at each use.
        query.said = {name: strength * 0.45 for name, strength in query.said.items()} | own
        query.required = names.covering(macro)
        reading.cues = cues_in(" ".join(word.raw for word in split_words(macro)))
        reading.role, reading.head, reading.bound, reading.operations = "value", None, "", {}
        reading.derived = reading.counts = reading.contrast = False
        return query
    query.namings, query.foreign = said.namings, said.foreign
    modifies = bool(re.match(r"-[a-z]", reading.numeral.after)) and not reading.derived  # "4-gram"
    doubts = (modifies, said.qualified, reading.contrast, is_cited(item.passage), is_year(reading))
    query.cautious = any(doubts) or bool(item.excuse and not macro)
    timed = reading.derived and re.search(r"faster|slower|speed", item.passage.text.plain)
    dimension = "s" if timed else reading.unit.dimension if reading.unit else ""
    implied = (
        "n" if reading.counts and reading.numeral.digits > 1 else _UNIT_WORDS.get(dimension, "")
    )
    for name, strength in names.strengths(implied).items():
        strength *= (0.6 if strength > 0.9 else 0.0) if implied == "n" else 1.0
        so_far = query.said.get(name, 0.0)
        query.said[name] = so_far + 0.8 * strength * max(1 - so_far, 0.0)
    return query


def unrivalled(names: Names, hints: Votes, said: Votes) -> Votes:
    """The hints from outside the sentence, less those of which it plainly names a rival."""
    facets = names.facts.facets
    plain = [(facets[name], strength) for name, strength in said.items() if strength > 0.599]
    return {
        name: hint
        for name, hint in hints.items()
        if not any(facets[name] & mask and s > said.get(name, 0.0) for mask, s in plain)
    }

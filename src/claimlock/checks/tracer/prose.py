"""Traces the numbers in sentences: first each alone, then with the help of its neighbours."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import groupby

from claimlock.checks.numerals import find_numerals
from claimlock.checks.tracer.exempt import is_cited, is_year, likely_no_result, never_a_result
from claimlock.checks.tracer.facts import Facts
from claimlock.checks.tracer.judge import Outcome, judge
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.query import Option, Query
from claimlock.checks.tracer.reading import Reading, cues_in, read_numerals
from claimlock.checks.tracer.salience import Sentence
from claimlock.checks.tracer.support import Votes, split, tally, votes_of
from claimlock.checks.tracer.words import split_words
from claimlock.manuscript.model import Paper, Passage
from claimlock.manuscript.text import REFERENCE

_ROUNDS = 2
_REACH = 14  # neighbours heard on each side
_CARRIES_ON = re.compile(
    r"(?:It|Its|They|Their|This|These|That|The (?:same|gain|difference|effect))\b"
)
_UNIT_WORDS = {"s": "time", "B": "size", "B/s": "throughput", "W": "capacity power"}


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
        carries_on = bool(_CARRIES_ON.match(passage.text.plain))
        for back in range(-3, min(index, 8) + 1):
            other = self.passages[min(index - back, len(self.passages) - 1)]
            near = other.paragraph == passage.paragraph
            if other.section != passage.section:
                continue
            if near and back > 0:
                leads = other.text.plain.endswith(":") or (back == 1 and carries_on)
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


def trace_prose(
    paper: Paper, names: Names, tables: dict[str, Votes], only: set[int] | None = None
) -> list[Item]:
    """`tables` has, for each table's label, the names that all its cells trace to."""
    surroundings = Surroundings(paper, names, tables)
    wanted = range(len(paper.passages)) if only is None else sorted(only)
    items = [item for at in wanted for item in _items(at, surroundings)]
    asked = [item for item in items if item.query]
    facts = names.facts
    for turn in range(_ROUNDS + 1):
        queries = [
            _with_neighbours(names, asked, at) if turn else item.query
            for at, item in enumerate(asked)
        ]
        for item, query in zip(asked, queries, strict=True):
            if query and (not turn or _differs(query, item.query)):
                item.query, item.outcome = query, judge(facts, query)
                item.votes = votes_of(facts, item.outcome)
    _withdraw_systematic(asked, facts)
    return items


def _withdraw_systematic(items: list[Item], facts: Facts) -> None:
    """Where a sentence gives a measure several times and none fits, it is about other results."""
    for _, group in groupby(items, key=lambda item: item.at):
        sentence = list(group)
        for item in sentence:
            outcome = item.outcome
            if outcome.status != "mismatch" or outcome.reason != "differs" or not item.query:
                continue
            meant = outcome.options[0].facts[0]
            measure = [name for slot, name in facts.slots(meant) if slot.role == "measure"]
            like = [
                other.outcome.status == "traced"
                for other in sentence
                if other is not item
                and other.query
                and not other.excuse
                and other.reading.role == item.reading.role
                and other.reading.numeral.step == item.reading.numeral.step
                and any(other.query.said.get(name, 0.0) > 0.8 for name in measure)
            ]
            misplaced = any(
                facts.shape[option.facts[0]] == facts.shape[meant] for option in outcome.equal[:3]
            )
            if len(like) > 1 and not any(like) and not misplaced:
                item.outcome = replace(
                    outcome, status="ambiguous", reason="may be about other results", suspect=True
                )


def _differs(new: Query, old: Query | None) -> bool:
    if old is None or [o.facts for o in new.operands] != [o.facts for o in old.operands]:
        return True
    names = new.support.keys() | old.support.keys()
    return any(abs(new.support.get(n, 0.0) - old.support.get(n, 0.0)) > 0.13 for n in names)


def _items(at: int, surroundings: Surroundings) -> list[Item]:
    passage, names = surroundings.passages[at], surroundings.names
    readings = read_numerals(find_numerals(passage.text))
    items = [Item(reading, passage, at) for reading in readings]
    for item in items:
        macro = passage.text.piece_at(item.reading.numeral.end - 1).macro
        item.excuse = never_a_result(item.reading)
        if not (item.excuse and not macro) and (
            macro or passage.kind not in ("heading", "front", "code", "equation")
        ):
            item.query = Query(item.reading, {})
        item.excuse = item.excuse or likely_no_result(item.reading, passage)
    asked = [item for item in items if item.query]
    if not asked or not len(names.facts):
        return items
    counted = [
        i.reading for i in asked if i.excuse not in ("year", "name or version", "small count")
    ]
    if not counted and not any(i.reading.counts or i.reading.numeral.digits > 1 + 3 * is_year(i.reading) for i in asked):
        return [replace(item, query=None) for item in items]
    sentence = Sentence(passage.text.plain, counted, names)
    nearby = surroundings.at(at)
    for item in asked:
        reading = item.reading
        macro = passage.text.piece_at(reading.numeral.end - 1).macro
        if not macro and sentence.is_name(reading):
            item.query, item.excuse = None, "name"
            continue
        small = reading.numeral.spelled and reading.numeral.value < 3 and not reading.unit
        if not macro and (small or (item.excuse == "year" and not reading.counts)):
            item.query = None
            continue
        said = sentence.said(reading)
        strengths = said.strengths
        around = {n: s for n, s in nearby.items() if not _has_rival(names, n, strengths)}
        own = names.keyed(macro)
        if is_keyed := max(own.values(), default=0.0) > 0.5:
            # The macro's name says what it holds, and says it the same at each use.
            strengths = {name: strength * 0.45 for name, strength in strengths.items()} | own
            reading.cues = cues_in(" ".join(word.raw for word in split_words(macro)))
            reading.role, reading.head, reading.bound = "value", None, ""
            reading.derived, reading.operations, reading.counts = False, {}, False
            said.qualified, said.namings = False, {}
        timed = reading.derived and re.search(r"faster|slower|speed", passage.text.plain)
        if word := _UNIT_WORDS.get(
            "s" if timed else reading.unit.dimension if reading.unit else ""
        ):
            for name, strength in names.strengths(word).items():
                strengths[name] = min(strengths.get(name, 0.0) + 0.75 * strength, 1.0)
        cautious = said.qualified or reading.contrast or is_cited(passage) or is_year(reading)
        item.query = Query(
            reading,
            strengths,
            around,
            references=said.references,
            namings=said.namings,
            foreign=said.foreign and not macro,
            listed=len(reading.peers) > 5,
            required=names.covering(macro) if is_keyed else [],
            cautious=cautious or bool(item.excuse and not macro),
        )
    return items


def _has_rival(names: Names, name: int, said: dict[int, float]) -> bool:
    own = said.get(name, 0.0)
    return any(
        s > own and s >= 0.6 and names.facts.are_rivals(name, other) for other, s in said.items()
    )


def _closeness(item: Item, other: Item) -> float:
    if item.passage.section != other.passage.section:
        return 0.0
    if item.at == other.at:
        return 1.0
    if item.passage.paragraph == other.passage.paragraph:
        return 0.6 if abs(item.at - other.at) == 1 else 0.4
    return 0.15


def _with_neighbours(names: Names, items: list[Item], at: int) -> Query | None:
    item = items[at]
    if item.query is None:
        return None
    others = [o for o in items[max(at - _REACH, 0) : at + _REACH + 1] if o is not item and o.votes]
    heard = [(other, _closeness(item, other) * other.outcome.confidence) for other in others]
    total, votes = tally((weight, other.votes) for other, weight in heard)
    support, stats = split(
        {n: 0.6 * (v / total) ** 1.5 * total / (total + 0.15) for n, v in votes.items() if total}
    )
    support = {
        n: s for n, s in support.items() if s > 0.08 and not _has_rival(names, n, item.query.said)
    }
    if item.reading.contrast or item.reading.peers:
        support = {name: strength * 0.7 for name, strength in support.items()}
    listed = [
        o.votes for o in others if o.reading in item.reading.peers and o.outcome.status == "traced"
    ]
    if len(listed) > 1:
        shared = split(tally((1 / len(listed), votes) for votes in listed)[1])[0]
        for name, share in shared.items():
            if all(votes.get(name, 0) > 0.15 for votes in listed) and not _has_rival(
                names, name, item.query.said
            ):
                support[name] = min(0.5 + share / 2, 0.74)
    for other in others:
        if other.reading is item.reading.head and other.outcome.status == "traced":
            support |= {n: s for n, s in split(other.votes)[0].items() if s > 0.5}
    for other in others:
        if other.at == item.at and other.outcome.status == "traced" and _are_bundled(item, other):
            shared = split(other.votes)[0].items()
            support |= {n: 0.85 for n, s in shared if s > 0.7 and n not in names.facts.measures}
    operands = [
        _as_operand(other, 1.0 if other.at == item.at else 0.3)
        for other in sorted(
            others,
            key=lambda other: (
                abs(other.reading.start - item.reading.start) + 1000 * abs(other.at - item.at)
            ),
        )
        if other.outcome.status == "traced"
        and other.reading.role == "value"
        and other.outcome.options
        and (
            other.at == item.at
            or (
                item.reading.operations
                and 0 < item.at - other.at <= 2
                and _closeness(item, other) > 0.3
            )
        )
        and other.outcome.options[0].step >= 0
    ]
    return replace(item.query, support=support, stat_support=stats, operands=operands[:6])


def _are_bundled(item: Item, other: Item) -> bool:
    """Whether two numbers report one test, as in `b = 0.4, t(20) = 3.1, p = .005`."""
    first, second = sorted((item.reading, other.reading), key=lambda reading: reading.start)
    between = item.passage.text.plain[first.end : second.start]
    symbol = r"[,;(] ?(?:\S+ )?[^\s,;=<>()]{1,12}(?:\([\d., ]+\))? ?[=<>≈] ?"
    same = item.reading.role == other.reading.role == "p"
    return not same and bool(re.fullmatch(rf"%? ?(?:{symbol}[-−]?[\d.]+%?)*{symbol}", between))


def _as_operand(item: Item, chance: float) -> Option:
    return item.outcome.options[0]._replace(
        chance=chance, step=item.reading.numeral.step, is_base=item.reading.contrast
    )

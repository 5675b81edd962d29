"""Traces the numbers in sentences: first each alone, then with the help of its neighbours."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, groupby

from claimlock.checks.tracer.facts import Facts
from claimlock.checks.tracer.items import Item, Surroundings, read_items, unrivalled
from claimlock.checks.tracer.judge import Outcome, judge
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.query import Option, Query
from claimlock.checks.tracer.support import Votes, facts_of, habits, split, tally, votes_of
from claimlock.manuscript.model import Paper

_NEXT_SYMBOL = re.compile(r"%?\]? ?[,;(] ?(?:\S+ )?[^\s,;=<>()]{1,12}(?:\(| ?[=<>≈] ?)")
_AGAIN = re.compile(r"(?:\b(?:of|the|these|those|all|this|same) |/|[nN] ?= ?|[<>≤≥] ?)$")
_ROUNDS = 2
_REACH = 14  # neighbours heard on each side


def trace_prose(
    paper: Paper,
    names: Names,
    tables: dict[str, Votes],
    cells: Sequence[Outcome] = (),
    only: set[int] | None = None,
) -> list[Item]:
    """`tables` has the names that each table's cells share, and `cells` their outcomes."""
    surroundings = Surroundings(paper, names, tables)
    wanted = range(len(paper.passages)) if only is None else sorted(only)
    items = [item for at in wanted for item in read_items(at, surroundings)]
    asked, facts = [item for item in items if item.query], names.facts
    for turn in range(_ROUNDS + 1):
        queries = [
            _with_neighbours(names, asked, at) if turn else i.query for at, i in enumerate(asked)
        ]
        reported = (
            habits(facts, [*cells, *(item.outcome for item in asked)]) if turn == _ROUNDS else ()
        )
        for item, query in zip(asked, queries, strict=True):
            may_gain = reported and not item.excuse and item.outcome.status != "traced"
            if query and (not turn or may_gain or _differs(query, item.query)):
                item.query = replace(query, reported=reported)
                item.outcome = judge(facts, item.query)
                item.votes = votes_of(facts, item.outcome)
    _withdraw_systematic(asked, facts)
    _withdraw_doubled(asked)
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
            measure = [name for slot, name in facts[meant].slots if slot.role == "measure"]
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
                facts[option.facts[0]].shape == facts[meant].shape for option in outcome.equal[:3]
            )
            if len(like) > 1 and not any(like) and not misplaced:
                item.outcome = replace(
                    outcome, status="ambiguous", reason="may be about other results", suspect=True
                )


def _withdraw_doubled(items: list[Item]) -> None:
    """Two values that a sentence lists or sets against each other are not one and the same."""
    for _, group in groupby(items, key=lambda item: item.at):
        traced = [i for i in group if i.outcome.status == "traced" and i.reading.head is None]
        for one, other in combinations(traced[:_REACH], 2):
            opposed = (
                other.reading in one.reading.peers
                or other.reading.contrast != one.reading.contrast
                or (
                    one.reading.numeral.digits > 1
                    and not one.reading.numeral.spelled
                    and not _AGAIN.search(other.reading.numeral.before)
                )
            )
            first, second = one.outcome.options[0], other.outcome.options[0]
            tied = any(
                option.facts != first.facts and option.chance > 0.5 * second.chance
                for option in other.outcome.matches
            )
            if opposed and first.facts == second.facts and first.scale == second.scale and not tied:
                reason = "the sentence gives this value for something else too"
                for item, own in ((one, first), (other, second)):
                    if own.chance < 2 * min(first.chance, second.chance):
                        item.outcome = replace(
                            item.outcome, status="ambiguous", reason=reason, suspect=True
                        )


def _differs(new: Query, old: Query | None) -> bool:
    if (
        old is None
        or new.heads != old.heads
        or [o.facts for o in new.operands] != [o.facts for o in old.operands]
    ):
        return True
    names = new.support.keys() | old.support.keys()
    return any(abs(new.support.get(n, 0.0) - old.support.get(n, 0.0)) > 0.13 for n in names)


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
    support = unrivalled(names, {n: s for n, s in support.items() if s > 0.08}, item.query.said)
    if item.reading.contrast or item.reading.peers:
        support = {name: strength * 0.7 for name, strength in support.items()}
    listed = [
        o.votes for o in others if o.reading in item.reading.peers and o.outcome.status == "traced"
    ]
    if len(listed) > 1:
        shared = split(tally((1 / len(listed), votes) for votes in listed)[1])[0]
        for name, share in unrivalled(names, shared, item.query.said).items():
            if all(votes.get(name, 0) > 0.15 for votes in listed):
                support[name] = min(0.5 + share / 2, 0.74)
    for other in others:
        if other.reading is item.reading.head and other.outcome.status == "traced":
            # The head may be stored in several files, of which only one gives its spread.
            support |= {n: max(s, 0.9) for n, s in split(other.votes)[0].items() if s > 0.12}
    bundle = [o for o in _bundle(items, at) if o is not item and o.outcome.confidence > 0.2]
    total, votes = tally((other.outcome.confidence, other.votes) for other in bundle)
    support |= {
        n: 0.85
        for n, v in split(votes)[0].items()
        if v > 0.65 * total and n not in names.facts.measures
    }
    head = next((o for o in items[max(at - 3, 0) : at] if o.reading is item.reading.head), None)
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
    return replace(
        item.query,
        support=support,
        stat_support=stats,
        operands=operands[:6],
        heads=facts_of(head.outcome) if head else None,
    )


def _bundle(items: list[Item], at: int) -> list[Item]:
    """The numbers that report one test, as in `b = 0.4, t(20) = 3.1, p = .005`."""

    def joined(left: Item, right: Item) -> bool:
        between = left.passage.text.plain[left.reading.numeral.end : right.reading.numeral.start]
        same = (
            left.reading.role == right.reading.role == "p"
            or left.reading.symbol == right.reading.symbol != ""
        )
        parts = right.reading.head is not None or left.reading.role == "freedom"
        return left.at == right.at and not same and (parts or bool(_NEXT_SYMBOL.fullmatch(between)))

    first = last = at
    while first and joined(items[first - 1], items[first]):
        first -= 1
    while last + 1 < len(items) and joined(items[last], items[last + 1]):
        last += 1
    return items[first : last + 1]


def _as_operand(item: Item, chance: float) -> Option:
    return item.outcome.options[0]._replace(
        chance=chance, step=item.reading.numeral.step, is_base=item.reading.contrast
    )

"""The paper against itself: prose against its tables, and the abstract against the body."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from claimlock.checks.trace import Place
from claimlock.checks.tracer.cells import Entry
from claimlock.checks.tracer.facts import Block, Facts, Glossary, Kind, Origin, Slot
from claimlock.checks.tracer.items import Item
from claimlock.checks.tracer.labels import Stat, hinted_dimension, read_label
from claimlock.checks.tracer.matching import is_slip
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.prose import trace_prose
from claimlock.checks.tracer.vocabulary import Vocabulary
from claimlock.checks.tracer.words import FUNCTION_WORDS, split_words
from claimlock.core.memo import Memo
from claimlock.manuscript.model import Paper, PaperTable

_ROLE_STATS = {
    "spread": Stat.SD,
    "low": Stat.LOW,
    "high": Stat.HIGH,
    "p": Stat.P,
    "share": Stat.SHARE,
}
_SUMMARY = re.compile(r"(?i)abstract|conclu|summary|highlights")
_ALIKE = 0.45  # cosine of the words around two numbers
_AKIN = 0.2
_SAME = 0.75
_IN_EVIDENCE = 0.01  # a number that equals so likely a fact need not be in any table


@dataclass(frozen=True)
class Echo:
    """A number in prose says again what the paper says elsewhere, or fails to."""

    source: Item | Entry
    scale: float  # takes the source's value to the number's
    agrees: bool


def table_echoes(
    paper: Paper,
    tables: list[tuple[PaperTable, list[Entry]]],
    items: list[Item],
    vocabulary: Vocabulary,
    memo: Memo,
) -> dict[Item, Echo]:
    glossary = Glossary()
    cells: list[Entry] = []
    blocks = []
    for index, (table, entries) in enumerate(tables):
        values = [entry for entry in entries if entry.query and entry.excuse != "setting"]
        if values:
            cells += values
            blocks.append(_block(index, table, values, glossary, 1 / len(tables)))
    open_items = {(item.at, item.reading.numeral.start): item for item in items if _is_open(item)}
    if not blocks or not open_items:
        return {}
    names = Names(
        Facts(
            blocks,
            glossary,
            memo.within(
                [(e.reading.key, e.stubs, e.headers, e.column) for e in cells],
                [len(b.values) for b in blocks],
                len(tables),
            ),
        ),
        vocabulary,
    )
    wanted = {
        item.at
        for item in open_items.values()
        if max(names.strengths(item.passage.text.plain).values(), default=0.0) > 0.7
    }
    echoes = {}
    for again in trace_prose(paper, names, {}, only=wanted):
        item, outcome = open_items.get((again.at, again.reading.numeral.start)), again.outcome
        if item and outcome.status in ("traced", "mismatch") and outcome.options[0].is_direct:
            option = outcome.options[0]
            source = cells[option.facts[0]]
            if outcome.status == "mismatch" and (
                item.reading.magnitude != source.reading.magnitude
                or item.reading.bound
                or any(o.chance > _IN_EVIDENCE for o in item.outcome.equal[:1])
            ):
                continue
            if outcome.status == "traced" and _points_elsewhere(item, source):
                continue
            rounded = (
                abs(option.value - item.reading.numeral.value)
                <= source.reading.numeral.step * abs(option.scale) / 2
            )
            echoes[item] = Echo(source, option.scale, outcome.status == "traced" or rounded)
    return echoes


def _points_elsewhere(item: Item, source: Item | Entry) -> bool:
    """Whether the number's own words chose a fact, and not the one behind its echo."""
    behind = {option.facts for option in source.outcome.matches}
    shared = any(option.facts in behind for option in item.outcome.matches[:3])
    return bool(behind) and (item.outcome.named or item.outcome.suspect) and not shared


def _is_open(item: Item) -> bool:
    numeral = item.reading.numeral
    return (
        item.outcome.status in ("unsupported", "ambiguous")
        and not item.excuse
        and not numeral.spelled
        and (numeral.digits > 1 or numeral.step < 1 or numeral.unit is not None)
    )


def _block(
    index: int, table: PaperTable, entries: list[Entry], glossary: Glossary, prior: float
) -> Block:
    slots = []
    for side in ("stubs", "headers"):
        texts = [getattr(entry, side) for entry in entries]
        for depth in range(min(max(map(len, texts)), 3), 0, -1):
            names = np.array(
                [glossary.name(text[-depth] if len(text) >= depth else "") for text in texts]
            )
            role = "measure" if (side, depth) == ("headers", 1) else "row"
            slots.append(Slot((index, side, depth), role, names, float(len(set(names.tolist())))))  # type: ignore[arg-type]
    largest: dict[int, float] = defaultdict(float)
    for entry in entries:
        largest[entry.column] = max(largest[entry.column], abs(entry.reading.numeral.value))
    kinds = (
        Kind(e.reading.unit, largest[e.column] <= 1, hinted_dimension(" ".join(e.headers)))
        for e in entries
    )
    stats = (
        _ROLE_STATS.get(e.reading.role) or read_label(" ".join(e.headers[-1:]))[0] for e in entries
    )
    return Block(
        index,
        slots,
        np.array([entry.reading.numeral.value for entry in entries], np.float64),
        prior / len(entries),
        np.array(list(stats)),
        np.array([glossary.kind(kind) for kind in kinds]),
        lambda _: Origin("", Place("", table.label)),
    )


def summary_echoes(items: list[Item], entries: list[Entry]) -> Iterator[tuple[Item, Echo]]:
    """For open numbers, above all the abstract's, the number in the body that each repeats."""
    results = [i for i in items if i.query and (not i.excuse or i.outcome.status == "traced")]
    summary = {item for item in results if _SUMMARY.search(" ".join(item.passage.section[:1]))}
    body = [item for item in results if item not in summary]
    traced = {item.reading.numeral.value for item in body if item.outcome.status == "traced"}
    contexts = cache(_context)
    for item in filter(_is_open, results):
        numeral = item.reading.numeral
        may_repeat = item in summary or (numeral.digits > 2 and numeral.value in traced)
        if not may_repeat or numeral.digits < 2 or item.reading.bound:
            continue
        others = (o for o in body if o.passage is not item.passage and _same_sort(item, o))
        alike = {other: _cosine(contexts(item), contexts(other)) for other in others}
        if any(numeral.agrees(other.reading.numeral.value) for other in alike):
            if source := _repeated(item, alike):
                yield item, Echo(source, 1.0, True)
        elif item in summary and (source := _misquoted(item, alike)):
            value = source.reading.numeral.value
            in_table = any(
                numeral.agrees(e.reading.numeral.value * k) for e in entries for k in (1, 100)
            )
            beside = any(
                o.reading.numeral.agrees(value) for o in summary if o.passage is item.passage
            )
            if not in_table and not beside:
                yield item, Echo(source, 1.0, False)


def _repeated(item: Item, alike: dict[Item, float]) -> Item | None:
    """The equal number of the body that is about the same thing."""
    numeral, outcome = item.reading.numeral, item.outcome
    equal = [other for other in alike if numeral.agrees(other.reading.numeral.value)]
    proven = [other for other in equal if other.outcome.status == "traced"]
    if numeral.digits > 2 and outcome.named and not outcome.suspect:
        guesses = {option.facts for option in outcome.matches[:2]}
        for other in proven:
            if any(option.facts in guesses for option in other.outcome.matches[:3]):
                return other
    source = max(proven or equal, key=alike.__getitem__)
    enough = max(_AKIN if numeral.digits > 2 else _ALIKE, 0.8 * max(alike.values()))
    return source if alike[source] >= enough and not _points_elsewhere(item, source) else None


def _misquoted(item: Item, alike: dict[Item, float]) -> Item | None:
    """The number of the body that is plainly about the same thing, and differs."""
    numeral = item.reading.numeral
    values = {other: other.reading.numeral.value for other in alike}
    slips = [other for other in alike if numeral.digits > 2 and is_slip(numeral, values[other])]
    proven = [
        other
        for other in slips
        if alike[other] > _AKIN
        and other.outcome.status == "traced"
        and abs(numeral.value - values[other]) < 9.5 * numeral.step
    ]
    if len({values[other] for other in proven}) == 1:
        source = proven[0]
    elif alike:
        source = max(alike, key=alike.__getitem__)
        runner_up = max((alike[o] for o in alike if values[o] != values[source]), default=0.0)
        if alike[source] < max(_ALIKE if source in slips else _SAME, 1.2 * runner_up):
            return None
    else:
        return None
    value = values[source]
    differs = abs(value - numeral.value) > source.reading.numeral.step / 2
    return source if differs and value and 0.5 < numeral.value / value < 2 else None


def _same_sort(item: Item, other: Item) -> bool:
    one, two = item.reading, other.reading
    units = [(r.unit.dimension, r.unit.factor) if r.unit else None for r in (one, two)]
    return (
        units[0] == units[1]
        and (one.role, one.derived, one.contrast) == (two.role, two.derived, two.contrast)
        and not two.bound
    )


def _context(item: Item) -> dict[str, float]:
    words = split_words(item.passage.text.plain)
    own = sum(word.start < item.reading.start for word in words)
    weights: dict[str, float] = {}
    for at, word in enumerate(words):
        if not word.is_number and word.raw != "%" and word.raw.lower() not in FUNCTION_WORDS:
            weights[word.stem] = max(weights.get(word.stem, 0.0), math.exp(-abs(at - own) / 7))
    length = math.sqrt(sum(weight**2 for weight in weights.values()))
    return {word: weight / length for word, weight in weights.items() if length}


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(weight * other[word] for word, weight in one.items() if word in other)

"""Traces a paper's table as a whole: cells that share a row or a header share labels too."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from itertools import islice

from claimlock.checks.tracer.agreement import agreements, members_of
from claimlock.checks.tracer.cells import Entry, ask, read_entries
from claimlock.checks.tracer.facts import Facts, Over
from claimlock.checks.tracer.judge import Outcome, judge
from claimlock.checks.tracer.labels import Stat
from claimlock.checks.tracer.matching import is_slip
from claimlock.checks.tracer.names import Names
from claimlock.checks.tracer.query import Option
from claimlock.checks.tracer.reading import Reading, cues_in
from claimlock.checks.tracer.relations import relate
from claimlock.checks.tracer.support import Votes, facts_of, split, tally, votes_of
from claimlock.checks.tracer.ties import is_contradicted
from claimlock.checks.tracer.words import FUNCTION_WORDS, split_words
from claimlock.core.units import Unit, parse_unit
from claimlock.manuscript.model import PaperTable

_ROUNDS = 3
_SAME_LENGTH = 2.0  # log odds against a series having as many facts as the line has cells
_SURPRISE = 6.0  # log odds against chance, beyond those of picking one series out of all facts


def trace_table(table: PaperTable, names: Names) -> list[Entry]:
    facts, entries = names.facts, read_entries(table)
    around: Votes = {}
    for text, weight in (
        (table.label, 0.35),
        (" ".join(table.section[-1:]), 0.3),
        (table.caption, 0.55),
    ):
        for name, strength in names.strengths(text).items():
            around[name] = max(around.get(name, 0.0), weight * strength)
    for entry in entries:
        ask(entry, table, names, around)
    asked = [entry for entry in entries if entry.query]
    for entry in asked:
        _judge(entry, facts)
    for entry, series in _find_series(asked, facts).items():
        _judge(entry, facts, series=series)
    by_reading: dict[Reading | None, Entry] = {entry.reading: entry for entry in asked}
    for _ in range(_ROUNDS):
        scales = _column_scales(asked)
        for entry, votes in zip(asked, agreements(asked), strict=True):
            support, stats = split(votes)
            if (
                len(entry.reading.cues & {Stat.MEAN, Stat.MEDIAN}) == 1
                and not entry.part
                and any(map(cues_in, entry.stubs))
            ):
                stats = {}  # rows that each name their statistic do not share one
            old = entry.query.support if entry.query else {}
            head = by_reading.get(entry.reading.head)
            heads = facts_of(head.outcome) if head else None
            moved = entry.query and entry.query.heads != heads
            if moved or any(abs(support.get(n, 0) - old.get(n, 0)) > 0.1 for n in {*support, *old}):
                scale = scales.get((entry.column, entry.part, entry.reading.unit))
                _judge(entry, facts, support=support, stat_support=stats, scale=scale, heads=heads)
    _withdraw_doubtful(asked, names)
    fitting = {
        (facts[fact].shape, facts[fact].stat)
        for entry in asked
        if entry.outcome.status == "traced"
        for fact in facts_of(entry.outcome)[:1]
    }
    for group, line in members_of(asked).items():
        if group[0] == "column":
            _withdraw_column(line, facts, fitting)
            _eliminate(line, facts)
    relate(asked, facts)
    return entries


def _judge(entry: Entry, facts: Facts, **known: object) -> None:
    assert entry.query
    entry.query = replace(entry.query, **known)  # type: ignore[arg-type]
    entry.outcome = judge(facts, entry.query)
    entry.votes = votes_of(facts, entry.outcome)


def _column_scales(entries: list[Entry]) -> dict[tuple[int, int, Unit | None], float]:
    """The scale of each column in which several cells trace, all at the same one."""
    seen: dict[tuple[int, int, Unit | None], list[float]] = defaultdict(list)
    for entry in entries:
        if entry.outcome.status == "traced":
            seen[entry.column, entry.part, entry.reading.unit].append(
                entry.outcome.options[0].scale
            )
    return {
        key: scales[0] for key, scales in seen.items() if len(scales) > 2 and len(set(scales)) == 1
    }


def _find_series(entries: list[Entry], facts: Facts) -> dict[Entry, tuple[int, ...]]:
    """Where words fail, values alone may show that a row or column lists one series of facts."""
    found: dict[Entry, tuple[int, ...]] = {}
    lines = [line for group, line in members_of(entries).items() if group[0] in ("column", "row")]
    for line in sorted(lines, key=len, reverse=True):
        if len(line) < 3 or sum(entry.outcome.status == "traced" for entry in line) > 0.7 * len(
            line
        ):
            continue
        hits: dict[tuple[int, int, float], dict[Entry, Option]] = defaultdict(dict)
        for entry in line:
            for option in entry.outcome.equal:
                for slot in range(len(facts.block(option.facts[0]).slots) * option.is_direct):
                    hits[facts.series(option.facts[0], slot), slot, option.scale].setdefault(
                        entry, option
                    )
        best: tuple[float, tuple[int, ...]] = (_SURPRISE + math.log(len(facts) + 1) / 2, ())
        for (_, slot, scale), options in hits.items():
            distinct = {option.facts[0]: entry.reading.numeral for entry, option in options.items()}
            if len(distinct) < max(3, 0.3 * len(line)):
                continue
            series = facts.siblings(next(iter(distinct)), slot)
            if len(series) <= 3 * len(line):
                # A short number equals so many facts that this one may not be among its options.
                values = (facts.values[series] * scale).tolist()
                for numeral in (entry.reading.numeral for entry in line if entry not in options):
                    equal = (
                        f for f, v in zip(series.tolist(), values, strict=True) if numeral.agrees(v)
                    )
                    distinct = dict.fromkeys(islice(equal, 1), numeral) | distinct
            if len(distinct) >= 0.55 * len(line):
                spread = float(facts.values[series].std() * abs(scale))
                odds = (
                    len(series) * n.last_place / max(min(abs(n.value), 3 * spread), n.step)
                    for n in distinct.values()
                )
                surprise = sum(-math.log(min(chance, 1.0)) for chance in odds)
                surprise += _SAME_LENGTH * (len(series) == len(line))
                favour = (
                    0.1 * sum(math.log(option.chance) for option in options.values()) / len(options)
                )
                best = max(best, (surprise + favour, tuple(series.tolist())))
        if best[1]:
            found |= {entry: best[1] for entry in line if entry not in found}
    return found


def _listed_series(line: list[Entry], facts: Facts) -> tuple[int, list[Option]] | None:
    """The slot along which a column's traced cells run, and all the facts along it."""
    found: dict[tuple[int, int, float], set[int]] = defaultdict(set)
    traced = [entry for entry in line if entry.outcome.status == "traced"]
    for entry in traced:
        for option in entry.outcome.equal[:8]:
            for slot in range(len(facts.block(option.facts[0]).slots) * option.is_direct):
                found[facts.series(option.facts[0], slot), slot, option.scale].add(option.facts[0])
    for (_, slot, scale), members in sorted(found.items(), key=lambda pair: -len(pair[1]))[:1]:
        series = facts.siblings(min(members), slot).tolist()
        values = {entry.reading.numeral.value for entry in traced}
        if (
            len(members) >= max(0.8 * len(values), 0.4 * len(line))
            and len(values) > 2
            and len(series) <= 3 * len(line)
        ):
            return slot, [
                Option(float(facts.values[f]) * scale, 1.0, (f,), scale=scale) for f in series
            ]
    return None


def _eliminate(line: list[Entry], facts: Facts) -> None:
    """In a column that lists one series, each fact once, an odd cell is a fact left over."""
    slot, series = _listed_series(line, facts) or (0, [])
    holders: dict[Option, list[Entry]] = defaultdict(list)
    odd = []
    for entry in line if series else ():
        numeral, query = entry.reading.numeral, entry.query
        if query is None or query.listed or entry.excuse:
            continue
        if entry.outcome.status == "mismatch":
            series = [
                o for o in series if o.facts != entry.outcome.options[0].facts or o in holders
            ]
            continue
        equal = [
            o for o in series if numeral.agrees(o.value) and not is_contradicted(facts, query, o)
        ]
        if equal:
            holders[min(equal, key=lambda option: len(holders.get(option, ())))].append(entry)
        elif entry.outcome.status != "traced":
            odd.append(entry)
    left = [option for option in series if option not in holders]
    for option, entries in holders.items():
        name = int(facts.names[option.facts[0], slot])
        for entry in entries:
            named = (
                entry.query
                and max(entry.query.said.get(name, 0), entry.query.support.get(name, 0)) > 0.7
            )
            if len(entries) > 1 and left and not named and len(series) <= len(line):
                entry.outcome = Outcome(
                    "ambiguous",
                    "another row gives the same value",
                    [option, *left[:2]],
                    suspect=True,
                )
            elif (
                len(entries) == 1 and entry.outcome.status != "traced" and len(series) == len(line)
            ):
                entry.outcome = Outcome("traced", "", [option], 0.6, [option])
    for entry in odd:
        numeral = entry.reading.numeral
        free = [o for o in left if entry.query and not is_contradicted(facts, entry.query, o)]
        slips = [option for option in free if numeral.digits > 1 and is_slip(numeral, option.value)]
        if len(slips) == 1 or (
            len(odd) == len(left) == len(free) == 1 and len(series) == len(line)
        ):
            entry.outcome = Outcome(
                "mismatch", "the one value that its column leaves over", slips or free, named=True
            )


def _withdraw_doubtful(entries: list[Entry], names: Names) -> None:
    """Takes back a mismatch whose cell may be about something that the evidence lacks."""
    claims: dict[tuple[int, ...], set[tuple[int, int]]] = defaultdict(set)
    for entry in entries:
        if entry.outcome.status in ("traced", "mismatch") and entry.outcome.options[0].chance > 0.5:
            claims[entry.outcome.options[0].facts].add((entry.row, entry.column))
        elif entry.outcome.equal and entry.reading.numeral.digits > 2:
            claims[entry.outcome.equal[0].facts].add((entry.row, entry.column))
    traced = [entry for entry in entries if entry.outcome.status == "traced"]
    rows, columns = {entry.row for entry in traced}, {entry.column for entry in traced}
    for entry in entries:
        outcome = entry.outcome
        if outcome.status != "mismatch" or not entry.query:
            continue
        option = outcome.options[0]
        own = names.facts[option.facts[0]].names
        explained = _is_explained(entry.stubs, own, names)
        row_fits = entry.row in rows or explained
        aligned = all(
            entry.query.support.get(name, 0.0) >= 0.75
            for slot, name in names.facts[option.facts[0]].slots
            if slot.role == "measure"
        )
        column_fits = (
            (aligned and option.is_direct)
            or entry.column in columns
            or _is_explained(entry.headers, own, names)
        )
        if (len(claims[option.facts]) > 1 and not (explained and entry.column in columns)) or not (
            option.facts[0] in entry.query.series or (row_fits and column_fits)
        ):
            entry.outcome = Outcome(
                "ambiguous", "its row or column may not be in the evidence", outcome.options
            )


def _withdraw_column(line: list[Entry], facts: Facts, fitting: set[tuple[int, int]]) -> None:
    """A column in which no summary fits was worked out in some other way, or over other rows.

    `fitting` has the shapes and statistics that the table's other columns show to be its way.
    """
    if len(line) < 3 or any(entry.outcome.matches for entry in line):
        return
    for entry in line:
        if entry.outcome.status == "mismatch":
            fact = facts[entry.outcome.options[0].facts[0]]
            usual = fact.over == Over.REPEATS and fact.stat in (Stat.MEAN, Stat.SD, Stat.SE)
            usual |= bool(fact.over) and (fact.shape, fact.stat) in fitting
            if (fact.over or fact.stat in (Stat.COUNT, Stat.SHARE)) and not usual:
                reason = "its column may be worked out in another way"
                entry.outcome = Outcome("ambiguous", reason, entry.outcome.options, suspect=True)


def _is_explained(texts: tuple[str, ...], labels: frozenset[int], names: Names) -> bool:
    """Whether `labels` account for nearly all the words of a row's or column's last heading."""
    if not texts:
        return True
    text = re.sub(r"\(.*?\)|\[.*?\]", "", texts[-1])
    words = {
        at
        for at, word in enumerate(split_words(text))
        if word.raw.lower() not in FUNCTION_WORDS and word.raw != "%"
    }
    named = {
        at
        for naming in names.find(text)
        if naming.name in labels and naming.strength > 0.6
        for at in naming.positions
    }
    return len(words & named) >= 0.67 * len(words) or (
        len(words) == 2
        and bool(named)
        and bool(re.search(r"(?i)model|method|score|mean|test", text))
    )


def common_names(entries: list[Entry]) -> Votes:
    """The labels that nearly all of a table's traced cells have."""
    total, votes = tally(
        (1.0, e.votes) for e in entries if e.outcome.status == "traced" and e.outcome.matches
    )
    return {
        name: count / total
        for name, count in votes.items()
        if name > 0 and total > 2 and count > 0.8 * total
    }


def learn_aliases(entries: list[Entry], names: Names) -> None:
    """A heading whose cells all trace to one label, and no other heading's do, is a name for it."""
    under: dict[str, list[Entry]] = defaultdict(list)
    traced = [entry for entry in entries if entry.outcome.status == "traced"]
    for entry in traced:
        for text in (*entry.stubs, *entry.headers):
            under[text].append(entry)
    for text, cells in under.items():
        total, votes = tally((1.0, entry.votes) for entry in cells)
        inside = set(cells)
        outside, elsewhere = tally((1.0, entry.votes) for entry in traced if entry not in inside)
        if len({entry.cell for entry in cells}) < 2 or not outside:
            continue
        known = names.strengths(text)
        for name, count in votes.items():
            own = name > 0 and count > 0.85 * total and elsewhere.get(name, 0.0) < 0.3
            # A heading that fits `score_before` and `score_after` alike is a name of neither.
            if own and name in names.facts.measures and name in known:
                twins = names.facts.twins.get(name, ())
                own = not any(
                    names.facts.are_rivals(name, other)
                    and other not in twins
                    and s > max(0.75 * known[name], 0.4)
                    for other, s in known.items()
                )
            if own and (known.get(name, 0.0) < 0.9 or "(" in text):
                for part in re.split(r"[()]", text):
                    if (
                        len(part.strip()) > 2
                        and not parse_unit(part.strip())
                        and (part == text or text.startswith(part))
                    ):
                        names.learn(name, part.strip(), 0.95)

"""Finds again the number that each entry of the lock was made for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from claimlock.checks.lock.anchors import NUMBER, Anchor
from claimlock.checks.lock.store import Entry
from claimlock.checks.trace import Verdict

# Likeness of two sentences, from 0 to 1.
RELATED = 0.5  # enough when the numeral is the same
CLOSE = 0.8  # needed when the numeral has changed as well
MARGIN = 0.45  # by which the best score must lead
NEARBY_WORDS = 3


class Match(NamedTuple):
    entry: Entry
    sure: bool


class _Pair(NamedTuple):
    score: float
    sure: bool
    entry: Entry
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class _View:
    """An anchor, taken apart for comparison."""

    anchor: Anchor
    written: str
    left: str
    right: str
    sentence: str
    slot: int  # how many numerals come before it
    others: tuple[str, ...]


def match_entries(
    entries: Sequence[Entry], anchors: Mapping[Verdict, Anchor]
) -> dict[Verdict, Match]:
    """Each entry goes surely to one number, or unsurely to those it might be, or to none."""
    matches = _unchanged(entries, anchors)
    placed = {match.entry for match in matches.values()}
    if left_over := [entry for entry in entries if entry not in placed]:
        free = {verdict: _view(at) for verdict, at in anchors.items() if verdict not in matches}
        matches |= _assign(list(_pairs(left_over, free)))
    return matches


def _decision(entry: Entry) -> tuple[str, str, bool]:
    return entry.binding, entry.exempt, entry.counts


def _unchanged(entries: Sequence[Entry], anchors: Mapping[Verdict, Anchor]) -> dict[Verdict, Match]:
    stored: dict[Anchor, list[Entry]] = defaultdict(list)
    present: dict[Anchor, list[Verdict]] = defaultdict(list)
    for entry in entries:
        stored[entry.anchor.place].append(entry)
    for verdict, anchor in anchors.items():
        present[anchor.place].append(verdict)
    return {
        verdict: Match(entry, sure=True)
        for place, alike in stored.items()
        if len(alike) == len(present[place]) and len({_decision(each) for each in alike}) == 1
        for entry, verdict in zip(alike, present[place], strict=True)
    }


def _view(anchor: Anchor) -> _View:
    before, written, after = anchor.parts
    left, right = (
        re.findall(r"[^\W_]+|[#%±<>≤≥]", NUMBER.sub("#", side).lower()) for side in (before, after)
    )
    return _View(
        anchor,
        written,
        " ".join(left[-NEARBY_WORDS:]),
        " ".join(right[:NEARBY_WORDS]),
        " ".join([*left, "#", *right]),
        left.count("#"),
        tuple(NUMBER.findall(f"{before} {after}")),
    )


def _pairs(entries: list[Entry], free: dict[Verdict, _View]) -> Iterator[_Pair]:
    index: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
    for verdict, view in free.items():
        for key in _keys(view):
            index[key].append(verdict)
    sentences = [text for kind, text in index if kind == "sentence"]
    for entry in entries:
        old = _view(entry.anchor)
        keys = _keys(old)
        if not entry.anchor.in_table:
            keys += [("sentence", text) for text in _similar(old.sentence, sentences)]
        for verdict in dict.fromkeys(each for key in keys for each in index.get(key, ())):
            if rating := _rate(old, free[verdict]):
                yield _Pair(*rating, entry, verdict)


def _keys(view: _View) -> list[tuple[str, str]]:
    at = view.anchor
    place = ("cell", f"{at.row}\n{at.column}") if at.in_table else ("sentence", view.sentence)
    return [("numeral", view.written), place, *([("macro", at.macro)] if at.macro else [])]


def _similar(sentence: str, sentences: list[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(sentence, sentences, scorer=fuzz.ratio, score_cutoff=70, limit=20)
    return [text for text, _, _ in found]


def _likeness(one: str, other: str, *, any_order: bool = False) -> float:
    """By whole words: by letters, any two English sentences are nearly half alike."""
    from rapidfuzz.distance import Indel

    first, second = one.split(), other.split()
    if any_order:
        first, second = sorted(word[:5] for word in first), sorted(word[:5] for word in second)
    return Indel.normalized_similarity(first, second)


def _rate(old: _View, new: _View) -> tuple[float, bool] | None:
    """How much `new` looks like what `old` has become, and whether that alone is convincing."""
    was, now = old.anchor, new.anchor
    rating = _rate_cell(old, new) if was.in_table and now.in_table else _rate_sentence(old, new)
    if was.macro and was.macro == now.macro:
        if (old.sentence, old.slot) == (new.sentence, new.slot):
            rating = (11.0, True)
        elif old.sentence != new.sentence:  # it is now judged at another of its uses
            rating = rating or (5.0, old.written == new.written or not new.others)
    if rating is None:
        return None
    score, sure = rating
    score += 2.0 * (old.written == new.written)
    score += 2.0 * (bool(old.others) and old.others == new.others and not was.in_table)
    score += 1.5 * (was.section == now.section)
    score += 1.5 * (bool(was.context) and was.context == now.context)
    score += 0.5 * (was.file == now.file) + 0.5 * (bool(was.copy) and was.copy == now.copy)
    return score, sure


def _rate_cell(old: _View, new: _View) -> tuple[float, bool] | None:
    was, now = old.anchor, new.anchor
    table = _likeness(was.table, now.table) >= 0.6 and (
        bool(was.table) or was.section == now.section
    )
    row, column = was.row == now.row, was.column == now.column
    kept = old.written == new.written
    if row and column and old.slot == new.slot and (table or kept):
        return 8.0 + 2 * table, kept or was.context == now.context
    if table and kept and (row or column):
        return 3.0 + _likeness(f"{was.row} {was.column}", f"{now.row} {now.column}"), True
    return None


def _rate_sentence(old: _View, new: _View) -> tuple[float, bool] | None:
    was, now = old.anchor, new.anchor
    if was.in_table != now.in_table:
        return None
    kept = old.written == new.written
    same_context = bool(was.context) and was.context == now.context
    # Parallel sentences, about other data sets or sizes, often differ only in their numbers.
    same_keys = [n for n in old.others if n.isdigit()] == [n for n in new.others if n.isdigit()]
    same_others = old.others == new.others
    same_place = (same_context and same_keys) or (was.section == now.section and same_others)
    if old.sentence == new.sentence:
        if old.slot != new.slot:
            return None
        if (kept and same_keys) or same_place or (old.others and same_others):
            return 8.0, True
        if kept:  # a number beside it was edited; if that one chose the rows, its meaning will tell
            return 8.0, was.section == now.section
        return (8.0, False) if was.section == now.section or not old.others else None
    whole = _likeness(old.sentence, new.sentence, any_order=True)
    nearby = (_likeness(old.left, new.left) + _likeness(old.right, new.right)) / 2
    score = 5 * whole + 2 * nearby
    if kept:
        distinctive = len(re.sub(r"\D", "", old.written).strip("0")) >= 3
        if whole < RELATED and not (distinctive and (whole >= 0.25 or same_context)):
            return None
        # The same words in the same order around numbers that have changed places.
        swapped = old.slot != new.slot and sorted(old.others) == sorted(new.others)
        swapped = swapped and nearby < 0.9 and _likeness(old.sentence, new.sentence) >= 0.85
        return score, not swapped and (distinctive or same_context or whole >= 0.65)
    if whole < 0.65 or nearby < 0.5 or old.written in new.others:
        return None
    if not same_context and was.section != now.section:
        return None
    return score, whole >= CLOSE and nearby >= 0.6 and same_place


def _assign(pairs: list[_Pair]) -> dict[Verdict, Match]:
    touching: dict[object, list[_Pair]] = defaultdict(list)
    for pair in pairs:
        touching[pair.entry].append(pair)
        touching[pair.verdict].append(pair)
    matches: dict[Verdict, Match] = {}
    placed: set[Entry] = set()
    for best in sorted(pairs, key=lambda pair: -pair.score):
        if best.entry in placed or best.verdict in matches:
            continue
        rivals = [
            pair
            for pair in (*touching[best.entry], *touching[best.verdict])
            if pair.score > best.score - MARGIN
            and pair.entry not in placed
            and pair.verdict not in matches
            and (pair.verdict is not best.verdict or _decision(pair.entry) != _decision(best.entry))
        ]
        for pair in (best, *rivals):
            matches.setdefault(pair.verdict, Match(pair.entry, best.sure and not rivals))
        placed.add(best.entry)
    return matches

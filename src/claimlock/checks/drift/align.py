"""Works out which sentences of a revision came from which, through splits, merges and moves."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

_ALIKE = 0.3
_COMMON = 60  # a word in more changed sentences than this finds no partners by itself
Words = frozenset[str]


@dataclass(slots=True, eq=False)
class Group:
    """Sentences, by position, that say together what the others said. Either side may be empty."""

    old: list[int]
    new: list[int]


def unchanged(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """The new position of each sentence that is there word for word, wherever it moved to."""
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for at, sentence in enumerate(new):
        waiting[sentence].append(at)
    spare = Counter(old)
    spare.subtract(new)
    kept: dict[int, int] = {}
    for at, sentence in enumerate(old):
        places = waiting[sentence]
        expected = kept.get(at - 1, -2) + 1
        # Of several copies, the one that was edited is the one whose place is taken.
        if places and spare[sentence] > 0 and expected >= 0 and places[0] != expected:
            spare[sentence] -= 1
        elif places:
            kept[at] = places.popleft()
    return kept


def align(old: dict[int, Words], new: dict[int, Words], kept: dict[int, int]) -> list[Group]:
    """`old` and `new` hold the words of the changed sentences, by position."""
    counts = Counter(word for words in (*old.values(), *new.values()) for word in words)
    weights = {word: 1 / math.log(2 + count / 2) for word, count in counts.items()}

    def weigh(words: Words) -> float:
        return sum(weights[word] for word in words)

    holding = defaultdict(list)
    for at, words in new.items():
        for word in words:
            holding[word].append(at)
    scored = []
    for at, words in old.items():
        rare = [word for word in words if len(holding[word]) <= _COMMON]
        near = {kept.get(at - 1, -2) + 1, kept.get(at + 1, -1) - 1, at} & new.keys()
        for other in near.union(*(holding[word] for word in rare)):
            likeness = 2 * weigh(words & new[other]) / (weigh(words) + weigh(new[other]) or 1)
            if likeness >= _ALIKE:
                scored.append(
                    (-round(likeness + 0.05 * (other in near), 6), abs(at - other), at, other)
                )
    of_old: dict[int, Group] = {}
    of_new: dict[int, Group] = {}
    for *_, at, other in sorted(scored):
        if at not in of_old and other not in of_new:
            of_old[at] = of_new[other] = Group([at], [other])
    # In both orders, since a sentence may come beside its group only once another has joined.
    for step in (1, -1):
        _attach(dict(list(old.items())[::step]), new, of_old, of_new, is_old=True)
        _attach(dict(list(new.items())[::step]), old, of_new, of_old, is_old=False)
    _pair_by_place(old, new, of_old, of_new, kept)
    groups = list(dict.fromkeys(of_old[at] for at in sorted(of_old)))
    groups = _join_neighbours(groups, old, new)
    groups += [Group([at], []) for at in old if at not in of_old]
    return groups + [Group([], [at]) for at in new if at not in of_new]


def _union(words: dict[int, Words], places: Sequence[int]) -> Words:
    return frozenset[str]().union(*(words[at] for at in places))


def _attach(
    own: dict[int, Words],
    other: dict[int, Words],
    of_own: dict[int, Group],
    of_other: dict[int, Group],
    *,
    is_old: bool,
) -> None:
    """Add each lone sentence to the group whose other side has its words left over."""
    for at, words in own.items():
        if at in of_own or not words:
            continue
        best, most = None, 0.0
        for group in dict.fromkeys(of_other.values()):
            mine, theirs = (group.old, group.new) if is_old else (group.new, group.old)
            if words.isdisjoint(there := _union(other, theirs)):
                continue
            beside = min(abs(at - place) for place in mine) == 1
            explained = len(words & (there - _union(own, mine)))
            share = (explained + len(words & there)) / (2 * len(words))
            if explained and share >= (0.25 if beside else 0.6) and share + beside > most:
                best, most = group, share + beside
        if best:
            side = best.old if is_old else best.new
            side[:] = sorted([*side, at])
            of_own[at] = best


def _pair_by_place(
    old: dict[int, Words],
    new: dict[int, Words],
    of_old: dict[int, Group],
    of_new: dict[int, Group],
    kept: dict[int, int],
) -> None:
    """A sentence that was reworded past recognition still stands where it stood."""
    for at in sorted(old.keys() - of_old.keys()):
        before = (
            max(of_old[at - 1].new) if at - 1 in of_old else kept.get(at - 1, -1 if not at else -2)
        )
        after = min(of_old[at + 1].new) if at + 1 in of_old else kept.get(at + 1, -1)
        for place in (before + 1, after - 1):
            if place in new and place not in of_new:
                of_old[at] = of_new[place] = Group([at], [place])
                break


def _join_neighbours(
    groups: list[Group], old: dict[int, Words], new: dict[int, Words]
) -> list[Group]:
    """A clause may pass from one sentence to the next. Words that pass both ways were swapped."""
    joined: list[Group] = []
    for group in groups:
        if joined and min(group.old) - max(joined[-1].old) == 1 and len(joined[-1].old) < 4:
            last = joined[-1]
            a, b = (_union(old, each.old) for each in (last, group))
            a_now, b_now = (_union(new, each.new) for each in (last, group))
            flows = sorted((len((a - a_now) & (b_now - b)), len((b - b_now) & (a_now - a))))
            if flows[0] == 0 and flows[1] >= 2:
                joined[-1] = Group(last.old + group.old, sorted(last.new + group.new))
                continue
        joined.append(group)
    return joined

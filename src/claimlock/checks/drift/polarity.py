"""Changes in which way round a claim goes: negation, direction, and who does what to whom."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from claimlock.checks.drift.model import Shift
from claimlock.checks.drift.pairing import Versions
from claimlock.checks.drift.reading import CONTENT, Reading, Token, keys, of_kind, quoted
from claimlock.checks.drift.vocabulary import (
    AUXILIARIES,
    listed,
    negated_base,
    opposites,
    stem,
    synonyms,
)

_RANKING = re.compile(
    r"outperf|underperf|beat|surpass|outd|outscor|superior|inferior|exceed|trail|lag"
)
_SUPERLATIVE = re.compile(r"est$|^(?:the most|least|worst)$")
_EITHER_WAY = re.compile(
    r"differ|similar|equal|equival|match|resembl|compar|agree|interact|combin|overlap|coincid|join"
)
_ORDERED = frozenset("on to over into before after than".split())
_SCENE = frozenset("in on at for under across among during with within when if after".split())


def negations(versions: Versions) -> Iterator[Shift]:
    before, after = _denials(versions.old, versions.new), _denials(versions.new, versions.old)
    flipped = _opposed(versions)

    def fits(old: Token, new: Token) -> bool:
        return versions.same_clause(old, new) and not _replaces_its_object(old, new, versions)

    pairs, lost, gained = versions.pair(before, after, fits)
    # "neither A nor B" has one negation for two clauses' worth.
    lost = [
        t for t in lost if not any(_spans(new, versions.new, t, versions.old) for _, new in pairs)
    ]
    gained = [
        t for t in gained if not any(_spans(old, versions.old, t, versions.new) for old, _ in pairs)
    ]
    if len(lost) + len(gained) == len(flipped) == 1:
        return  # "not easy" became "hard"
    if not any(old.soft or new.soft for old, new in pairs):
        yield from (Shift("direction", f'"{a.raw}" became "{b.raw}"') for a, b in flipped)
    yield from (Shift("negation", f'the negation "{old.raw}" is gone or has moved') for old in lost)
    if not lost:
        yield from (Shift("negation", f'the negation "{new.raw}" is new') for new in gained)
    for old, new in pairs:
        if _moved(old, new, versions):
            yield Shift("negation", f'"{new.raw}" now denies something else')


def _denials(reading: Reading, other: Reading) -> list[Token]:
    """A prefix denies for certain only where the other wording has the bare word."""
    there, found = keys(other), of_kind(reading, "negation")
    for token in of_kind(reading, *CONTENT):
        base = negated_base(token.word.replace("-", ""))
        if base and stem(token.word) not in {stem(t.word) for t in other}:
            bare = any(base == key or synonyms(base, key) for key in there - keys(reading))
            if bare or not token.word.startswith(("i", "a", "dis")) or token.key == "independ":
                found.append(replace(token, kind="negation", soft=not bare))
    return found


def _replaces_its_object(old: Token, new: Token, versions: Versions) -> bool:
    """Whether a soft negation is no stand-in, as in "did not rise" and "remained high"."""
    firm, soft = (old, new) if new.soft else (new, old)
    if not soft.soft or soft.key not in ("remain", "stay", "fix", "beyond", "outsid"):
        return False
    reading = versions.old if firm is old else versions.new
    denied = next((t for t in reading[firm.at + 1 :] if keys([t])), firm)
    return denied.key in versions.shared


def _spans(kept: Token, reading: Reading, other: Token, its: Reading) -> bool:
    rest = [token for token in reading[kept.at + 1 :] if token.sentence == kept.sentence]
    joined = next((token for token in rest if token.word in ("or", "nor")), None)
    denied = keys([token for token in its if token.segment == other.segment])
    return bool(joined and denied & keys([t for t in rest if t.segment == joined.segment]))


def _moved(old: Token, new: Token, versions: Versions) -> bool:
    """Whether "A, and not B" became "B, and not A"."""
    mine = keys([t for t in versions.old if t.segment == old.segment]) & versions.shared
    theirs = keys([t for t in versions.new if t.segment == new.segment]) & versions.shared
    listed_alike = "nor" in (t.word for t in (*versions.old, *versions.new))
    return bool(mine and theirs and not mine & theirs) and old.word == new.word and not listed_alike


def _opposed(versions: Versions) -> list[tuple[Token, Token]]:
    before, after = ({t.key: t for t in side} for side in (versions.old, versions.new))
    found = [
        (old, new)
        for old in before.values()
        for new in after.values()
        if old.key not in after and new.key not in before and opposites(old.key, new.key)
    ]
    # "A before B" and "B after A" say the same.
    return [pair for pair in found if not _swapped(*pair, versions)]


def directions(versions: Versions) -> Iterator[Shift]:
    before, after = of_kind(versions.old, "direction"), of_kind(versions.new, "direction")
    pairs, lost, gained = versions.pair(before, after)
    beat_all = any(token.level == 5 or token.word == "no" for token in versions.old)
    for old, new in pairs:
        flipped, swapped = _flipped(old, new, versions), _swapped(old, new, versions)
        compares = _compares(old, versions.old) or _compares(new, versions.new)
        if swapped and not (flipped and compares):
            yield Shift("swap", f'the two sides of "{new.raw}" have changed places')
        elif flipped and not swapped:
            yield Shift("direction", f'"{old.raw}" became "{new.raw}"')
        elif _SUPERLATIVE.search(new.word) and not (_SUPERLATIVE.search(old.word) or beat_all):
            yield Shift("comparison", f'"{old.raw}" became "{new.raw}"')
    compared = [token for token in before if _compares(token, versions.old)]
    compares_now = [token for token in after if _compares(token, versions.new)]
    standards = [
        keys([t for t in versions.new if t.segment == m.segment])
        for m in of_kind(versions.new, "than")
    ]
    stated = any(t.word in ("as", "over", "against", "to", "than") for t in versions.old)
    if (
        pairs
        and not compared
        and not stated
        and any(each - versions.shared - {after[0].key} for each in standards)
    ):
        yield Shift("comparison", f'the comparison "{after[0].raw} than" is new')
    for new in gained:
        fresh = not compared or len(of_kind(versions.new, "than")) > len(
            of_kind(versions.old, "than")
        )
        ranked = (fresh and new in compares_now) or _RANKING.match(new.word)
        if (ranked and not _restates(new, pairs, versions)) or _SUPERLATIVE.search(new.word):
            yield Shift("comparison", f'the comparison "{new.raw}" is new')
    placed = any(token.word in ("above", "below", "behind", "over") for token in versions.new)
    if lost and compared and not after and not placed:
        yield Shift("comparison", f'the comparison "{compared[0].raw}" is gone')


def _restates(new: Token, pairs: list[tuple[Token, Token]], versions: Versions) -> bool:
    """Whether a split sentence only says its verb again: "A beats B. It also beats C."."""
    about = keys([t for t in versions.new if t.segment == new.segment and t is not new])
    return about <= versions.shared and any(b.level == new.level for _, b in pairs)


def _compares(token: Token, reading: Reading) -> bool:
    marked = any(t.kind == "than" and t.sentence == token.sentence for t in reading)
    return marked or bool(_RANKING.match(token.word)) or token.raw in "<>≤≥"


def _flipped(old: Token, new: Token, versions: Versions) -> bool:
    costly = _is_cost(old, versions.old), _is_cost(new, versions.new)
    if old.sense == new.sense and (old.sense != "amount" or costly[0] == costly[1]):
        return old.level != new.level
    if old.sense == new.sense:  # "higher accuracy" may have become "lower error"
        costs = [keys(side) & listed("costs") for side in (versions.old, versions.new)]
        return old.level != new.level and costs[0] == costs[1]
    worth = [
        -token.level if token.sense == "amount" and cost else token.level
        for token, cost in zip((old, new), costly, strict=True)
    ]
    return worth[0] != worth[1]


def _is_cost(token: Token, reading: Reading) -> bool:
    near = [t for t in reading if t.segment == token.segment and t.kind in CONTENT]
    return bool(keys(near) & listed("costs"))


def _sides(token: Token, reading: Reading) -> tuple[set[str], set[str]]:
    """What stands as the subject of `token`, and what as its object or standard of comparison."""
    clause = [t for t in reading if t.clause == token.clause]
    left, right = [t for t in clause if t.at < token.at], [t for t in clause if t.at > token.at]
    markers = of_kind(clause, "than") if token.kind == "direction" else []
    if markers:
        marker = next((t for t in markers if t.at > token.at), markers[0])
        standard = [t for t in clause if t.segment == marker.segment]
        return _named([t for t in clause if t not in standard]), _named(standard)
    if left and left[0].word in _SCENE and any(t.raw == "," for t in left):
        left = left[next(at for at, t in enumerate(left) if t.raw == ",") :]
    elif not _named(left) and token.sense == "backward":  # "Because of A, B"
        left = [t for t in right if t.segment != token.segment]
        right = [t for t in right if t.segment == token.segment]
    by = next((t for t in right[:6] if t.word == "by" and _named(reading[t.at :][:4])), None)
    passive = (
        by and any(t.word in AUXILIARIES for t in left[-3:]) and not token.word.endswith("ing")
    )
    if bool(passive or (right and right[0] is by)) != (
        token.sense == "backward" or token.word.startswith("benefit")
    ):
        return _named(right), _named(left)
    return _named(left), _named(right)


def _named(tokens: Reading) -> set[str]:
    return {t.key for t in tokens if t.kind in CONTENT or t.word in ("our", "ours")} - {"ours"} | {
        "our" for t in tokens if t.word == "ours"
    }


def _swapped(old: Token, new: Token, versions: Versions) -> bool:
    (left, right), (left_now, right_now) = _sides(old, versions.old), _sides(new, versions.new)
    left, right = left - right, right - left
    left_now, right_now = left_now - right_now, right_now - left_now
    if not (left & right_now and right & left_now):
        return False
    if _compares(old, versions.old) and _compares(new, versions.new):
        return _first(versions.old, old, right) not in right_now
    crossed = len(left & right_now) + len(right & left_now)
    return crossed >= len(left & left_now) + len(right & right_now) and _same_frame(
        old, new, versions
    )


def _first(reading: Reading, after: Token, among: set[str]) -> str:
    return next((t.key for t in (*reading[after.at :], *reading) if t.key in among), "")


def _same_frame(old: Token, new: Token, versions: Versions) -> bool:
    """Whether both have an object, which "B fell under A" has not."""

    def has_object(token: Token, reading: Reading) -> bool:
        following = [t for t in reading[token.at + 1 : token.at + 3] if t.word != "by"][:1]
        ends = (*_SCENE, "from", "as", ",", ".", "of")
        return any(t.word not in ends and t.kind != "number" for t in following)

    return has_object(old, versions.old) and has_object(new, versions.new)


def roles(versions: Versions) -> Iterator[Shift]:
    """Subject and object exchanged around a cause, or around any word that has stayed."""
    before, after = (
        [t for t in of_kind(side, "cause") if t.level > 1] for side in (versions.old, versions.new)
    )
    for old, new in versions.pair(before, after)[0]:
        if _swapped(old, new, versions):
            yield Shift("swap", f'cause and effect have changed places around "{new.raw}"')
            return
    once = [
        {t.key: t for t in side if sum(other.key == t.key for other in side) == 1}
        for side in (versions.old, versions.new)
    ]
    for key, old in once[0].items():
        kept = once[1].get(key)
        pivot = old.kind == "word" or old.word in _ORDERED or old.key == "predict" or old.soft
        if kept and pivot and not _EITHER_WAY.match(key) and _exchanged(old, kept, versions):
            yield Shift("swap", f'the two sides of "{kept.raw}" have changed places')
            return


def _exchanged(old: Token, new: Token, versions: Versions) -> bool:
    (left, link, right), (left_now, link_now, right_now) = (
        _neighbours(old, versions.old),
        _neighbours(new, versions.new),
    )
    if any(
        t.sense == "association" or _EITHER_WAY.match(t.key) for t in versions.old[: old.at][-3:]
    ):
        return False
    if ("by" in link) != ("by" in link_now):  # the voice changed, so the sides should have too
        verb = old.kind == "word" and not {*link, *link_now} - {"by"}
        return verb and bool(left and right) and (left, right) == (left_now, right_now)
    left, right, left_now, right_now = (
        left - right,
        right - left,
        left_now - right_now,
        right_now - left_now,
    )
    verbal = old.kind != "word" or old.word == new.word or bool(link)
    return (
        verbal
        and not old.word.endswith("ing")
        and link == link_now
        and bool(left & right_now and right & left_now)
    )


def _neighbours(token: Token, reading: Reading) -> tuple[set[str], list[str], set[str]]:
    """The phrase before a word, the prepositions after it, and the phrase after those."""
    phrases: list[set[str]] = []
    link: list[str] = []
    for side in (reading[: token.at][::-1], reading[token.at + 1 :]):
        phrase: set[str] = set()
        for other in side:
            if other.segment != token.segment or (phrase and other.kind not in CONTENT):
                break
            if other.kind in CONTENT:
                phrase.add(other.key)
            elif phrases and other.kind == "function" and other.word not in ("a", "an", "the"):
                link.append(other.word)
        phrases.append(phrase)
    return phrases[0], link, phrases[1]


def exchanges(versions: Versions) -> Iterator[Shift]:
    """Two terms that changed places across an "and", in a sentence that is otherwise the same."""
    runs = [
        [list(run) for _, run in groupby(side, lambda t: t.kind in CONTENT or (t.at,))]
        for side in (versions.old, versions.new)
    ]
    before, after = ([[token.key for token in run] for run in side] for side in runs)
    differing = [at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b]
    if len(before) != len(after) or len(differing) != 2:
        return
    first, second = differing
    if (before[first], before[second]) == (after[second], after[first]):
        between = [
            run[0].word in (",", "and", "or", "but", ";", ".")
            for run in runs[0][first + 1 : second]
        ]
        if any(between) and not (between[0] and between[-1]) and runs[0][first][0].kind in CONTENT:
            one, other = quoted(runs[0][first]), quoted(runs[0][second])
            yield Shift("swap", f"{one} and {other} have changed places")

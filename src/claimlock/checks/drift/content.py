"""Changes in what a claim is about: its terms, its scope, and whatever was added or left out."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby

from claimlock.checks.drift.model import Kind, Shift
from claimlock.checks.drift.pairing import Versions
from claimlock.checks.drift.reading import CONTENT, Reading, Token, of_kind, quoted
from claimlock.checks.drift.vocabulary import (
    PRONOUNS,
    listed,
    negated_base,
    opposites,
    rivals,
    stem,
    synonyms,
)

_SCOPES = frozenset(
    "in on for among amongst under within at across during when where after before with without"
    " from over if until who".split()
)
_CONCESSIONS = frozenset("although though but however despite albeit yet while".split())
_MEANS = frozenset("using via through by".split())
_OURS = ("our", "ours", "we", "proposed")
_SAYING = (*CONTENT, "direction")


@dataclass(frozen=True)
class Setting:
    """What the rest of the paper tells about a claim's words."""

    nearby: Collection[str] = ()  # the keys of the sentences before, which a pronoun may stand for
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    cautious: bool = False


def unify(old: Reading, new: Reading, abbreviations: Mapping[str, str]) -> None:
    """Give one key to words that differ only in spelling, or by a synonym or an abbreviation."""
    for one, other in ((old, new), (new, old)):
        there = {token.key for token in other}
        for token in of_kind(one, *CONTENT):
            short = token.raw.rstrip("s").isupper()
            for side in (other, one) if short else (other,) if token.key not in there else ():
                for spelled in _spelled_out(token, side, abbreviations):
                    spelled.key = token.key
    before, after = ({token.key for token in side} for side in (old, new))
    lost = [t for t in old if t.key not in after and (t.kind in CONTENT or t.soft)]
    renamed: dict[str, str] = {}
    for token in new:
        if token.key not in before and token.kind in CONTENT:
            same = [
                t for t in lost if "name" not in (t.kind, token.kind) and synonyms(t.key, token.key)
            ]
            if same := [t for t in same if t.key not in renamed.values()] or same:
                renamed.setdefault(token.key, same[0].key)
    for token in of_kind(new, "direction", "cause"):
        alike = (
            t for t in old if (t.kind, t.sense, t.level) == (token.kind, token.sense, token.level)
        )
        if token.key not in before:
            token.key = next((t.key for t in alike if t.key not in after), token.key)
    for token in of_kind(new, *CONTENT):
        token.key = renamed.get(token.key, token.key)


def _spelled_out(token: Token, other: Reading, abbreviations: Mapping[str, str]) -> Reading:
    words = [t for t in other if t.kind != "mark" and t.raw != token.raw]
    long = [
        stem(word) for word in abbreviations.get(token.raw, "").lower().replace("-", " ").split()
    ]
    for at in range(len(words)):
        if stem("".join(t.word for t in words[at : at + 2])) == token.key:
            return words[at : at + 2]  # "data set"
        if long and [stem(t.word) for t in words[at : at + len(long)]] == long:
            return words[at : at + len(long)]
        if (
            token.raw.rstrip("s").isupper()
            and len(token.key) > 1
            and words[at].word[0] == token.key[0]
        ):
            run = [t for t in words[at : at + len(token.key) + 2] if t.kind != "function"]
            if "".join(t.word[0] for t in run[: len(token.key)]) == token.key:
                return run[: len(token.key)]
    return []


def content(versions: Versions, setting: Setting) -> Iterator[Shift]:
    old, new = versions.old, versions.new
    lost, gained = _unmatched(old, new, setting), _unmatched(new, old, setting)
    for before in lost:
        if after := next((t for t in gained if rivals(before.key, t.key)), None):
            yield Shift("term", f'"{before.raw}" became "{after.raw}"')
            return
    for one, other, arrived in ((old, new, gained), (new, old, lost)):
        ours = [[t for t in side if t.word in _OURS] for side in (one, other)]
        theirs = [t for t in arrived if rivals(t.key, stem("proposed"))]
        if ours[0] and theirs and not ours[1]:
            was, now = (ours[0][0], theirs[0]) if one is old else (theirs[0], ours[0][0])
            yield Shift("term", f'"{was.raw}" became "{now.raw}"')
            return
    if names := _names(lost, gained, versions):
        yield names
        return
    kept = {t.key for t in of_kind(old, *CONTENT)} & {t.key for t in of_kind(new, *CONTENT)}
    deleted, inserted, replaced = _edits(versions, lost, gained)
    heavy = [
        [t for t in side if _weighs(t, reading)] for side, reading in ((lost, old), (gained, new))
    ]
    surplus = len(heavy[0]) - len(heavy[1])
    if min(map(len, heavy)) > 2 * len(kept) + 1:
        yield Shift("added", "the sentence now says something else")
        return
    shifts = []
    # The more else was reworded, the less one word more or fewer means.
    spelled = [Counter(stem(t.word) for t in side if t.kind != "mark") for side in (old, new)]
    busy = (
        bool(deleted and inserted)
        or min((spelled[0] - spelled[1]).total(), (spelled[1] - spelled[0]).total()) > 1
    )
    for phrase in _phrases(deleted, old):
        if _counts(phrase, heavy[0], surplus, old, busy):
            shifts.append(
                Shift(_lost_kind(phrase, old), f"{quoted(_widened(phrase, old))} is gone")
            )
    for phrase in _phrases(inserted, new):
        if _counts(phrase, heavy[1], -surplus, new, busy):
            shifts.append(
                Shift(_gained_kind(phrase, new), f"{quoted(_widened(phrase, new))} is new")
            )
    yield from shifts
    if not shifts and len(replaced) == 1 and _is_other_term(*replaced[0], versions):
        yield Shift("term", f"{quoted(replaced[0][0])} became {quoted(replaced[0][1])}")
    elif not shifts and setting.cautious and (unknown := of_kind(heavy[1] or heavy[0], *CONTENT)):
        words = ", ".join(f'"{token.raw}"' for token in unknown)
        fate = "new" if heavy[1] else "gone"
        yield Shift("wording", f"cannot tell that the meaning is kept, with {words} {fate}")


def _unmatched(one: Reading, other: Reading, setting: Setting) -> list[Token]:
    there = {token.key for token in other}
    there |= {negated_base(token.word.replace("-", "")) for token in of_kind(other, *CONTENT)}
    pronouns = [sum(t.word in PRONOUNS for t in side) for side in (one, other)]
    spare = len(of_kind(one, "direction")) > len(of_kind(other, "direction"))
    plain = ("more", "less", "high", "low", "good")  # these lean on another word
    return [
        token
        for token in of_kind(one, *(_SAYING if spare else CONTENT))
        if token.key not in there
        and token.word not in plain
        and (negated_base(token.word.replace("-", "")) or token.key) not in there - {""}
        and not (token.key in setting.nearby and pronouns[1] > pronouns[0])
    ]


def _weighs(token: Token, reading: Reading) -> bool:
    """A light word still narrows a claim in "the tasks tested" and "the baselines we tried"."""
    if token.key not in listed("light"):
        return True
    before = [t for t in reading[max(token.at - 3, 0) : token.at] if t.word not in ("that", "we")]
    ends = all(t.kind == "mark" or t.word == "here" for t in reading[token.at + 1 : token.at + 2])
    qualifies = bool(before) and before[-1].kind in CONTENT and token.word.endswith("ed")
    return token.key in listed("narrowing") and qualifies and ends


def _names(lost: Reading, gained: Reading, versions: Versions) -> Shift | None:
    before, after = of_kind(lost, "name"), of_kind(gained, "name")
    if after and (before or (lost and lost[0].raw[0].isupper())):
        return Shift("term", f'"{(before or lost)[0].raw}" became "{after[0].raw}"')
    for token in after:
        phrase = _widened([token], versions.new)
        return Shift(_gained_kind([token], versions.new), f"{quoted(phrase)} is new")
    for token in before:
        phrase = _widened([token], versions.old)
        return Shift(_lost_kind([token], versions.old), f"{quoted(phrase)} is gone")
    return None


def _edits(
    versions: Versions, lost: Reading, gained: Reading
) -> tuple[list[Token], list[Token], list[tuple[list[Token], list[Token]]]]:
    """The words with nothing in their place, on each side, and those exchanged in place."""
    old, new = versions.old, versions.new
    matcher = SequenceMatcher(None, [t.key for t in old], [t.key for t in new], autojunk=False)
    known = [{token.key for token in side} for side in (old, new)]
    deleted, inserted, replaced = [], [], []
    for _, a, a_end, b, b_end in matcher.get_opcodes():
        out = [t for t in old[a:a_end] if t in lost]
        put = [t for t in new[b:b_end] if t in gained]
        # A cue may stand for a plain word, as "lowers" for "brings down".
        went = sum(
            t.kind not in ("function", "mark") and t.key not in known[1] for t in old[a:a_end]
        )
        came = sum(
            t.kind not in ("function", "mark") and t.key not in known[0] for t in new[b:b_end]
        )
        if out and put:
            replaced.append((out, put))
        if not came or went - came > 1:
            deleted += out
        if not went or came - went > 1:
            inserted += put
    return deleted, inserted, replaced


def _phrases(tokens: Reading, reading: Reading) -> Iterator[list[Token]]:
    def phrase_of(token: Token) -> int:
        kept = (t for t in reading[: token.at][::-1] if t.kind in CONTENT and t not in tokens)
        return next((t.at for t in kept), -1)

    return (list(group) for _, group in groupby(tokens, phrase_of))


def _counts(phrase: Reading, heavy: Reading, surplus: int, reading: Reading, busy: bool) -> bool:
    """Whether a phrase with nothing in its place is more than the slack of a rewording."""
    weight = sum(token in heavy for token in phrase)
    slack = len(heavy) - surplus  # the other wording's own words, which may say it differently
    whole = _widened(phrase, reading)
    scoped = whole[0].word in _SCOPES
    if not weight:  # "in our experiments" is a scope, though made of light words
        ours = any(token.word in ("our", "this", "these") for token in whole)
        return scoped and ours and not (busy or slack) and phrase[-1].key in listed("trials")
    pointed = scoped or whole[0].word == "and" or any(t.key in listed("narrowing") for t in phrase)
    if not slack:
        return weight > 1 or pointed or not busy
    return (weight > 1 and surplus > 1) or (surplus > 0 and scoped and not busy)


def _widened(phrase: Reading, reading: Reading) -> Reading:
    """The phrase from the preposition or conjunction that opens it, if one does."""
    start = phrase[0].at
    while start and reading[start - 1].kind not in (*CONTENT, "mark", "direction"):
        start -= 1
        if reading[start].word in _SCOPES | _CONCESSIONS | _MEANS | {"and"}:
            return reading[start : phrase[-1].at + 1]
    return reading[phrase[0].at : phrase[-1].at + 1]


def _lost_kind(phrase: Reading, reading: Reading) -> Kind:
    opener = next(token for token in reading if token.clause == phrase[0].clause)
    if opener.word in _CONCESSIONS and (len(phrase) > 1 or opener.word == "but"):
        return "limitation"
    return "scope" if len(phrase) < 3 or _widened(phrase, reading)[0].word in _SCOPES else "removed"


def _gained_kind(phrase: Reading, reading: Reading) -> Kind:
    opener = _widened(phrase, reading)[0].word
    about = reading if opener == "with" else phrase
    if opener in _MEANS or any(token.key in listed("methods") for token in about):
        return "method"
    return "scope" if opener in _SCOPES else "added"


def _is_other_term(before: Reading, after: Reading, versions: Versions) -> bool:
    """Whether one special term took another's place in a sentence that is otherwise untouched."""
    rest = [
        [t.word for t in side if t not in (*before, *after)]
        for side in (versions.old, versions.new)
    ]
    untouched = [w for w in rest[0] if w not in ("a", "an")] == [
        w for w in rest[1] if w not in ("a", "an")
    ]
    general = listed("synonyms") | listed("light")
    special = [
        any(t.key not in general and not t.word.endswith("ly") for t in side)
        for side in (before, after)
    ]
    flipped = any(opposites(a.key, b.key) for a in before for b in after)
    return untouched and all(special) and not flipped

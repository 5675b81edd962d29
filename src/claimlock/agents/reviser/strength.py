"""Which way a change of wording goes. The revision lock says only that a claim has changed."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from claimlock.checks.drift import Change
from claimlock.checks.drift.compare import plain_sentences
from claimlock.checks.drift.reading import CONTENT, Reading, Token, of_kind, read
from claimlock.checks.drift.vocabulary import listed
from claimlock.gates.register.wording import OVERCLAIM, RANKED

_DAMPING = ("hedge", "condition", "only", "limitation", "assumption", "near")
_TURNING = ("negation", "direction", "swap", "formula", "citation", "term", "method")


def reading_of(prose: str) -> Reading:
    return read([each.text for each in plain_sentences(prose)])


def vocabulary(*texts: str) -> set[str]:
    """The keys that the words of prose or code have in a reading."""
    letters = "".join(each if each.isalnum() else " " for each in " ".join(texts))
    words = " ; ".join(sorted(set(letters.split())))
    return {token.key for token in reading_of(words)} if words else set()


def _boosts(token: Token) -> bool:
    least = {"quantifier": 3, "degree": 3, "cause": 2, "promotion": 0, "certainty": 0}
    return not token.soft and token.level >= (least | {"significance": 0}).get(token.kind, 9)


def _sweeps(token: Token) -> bool:
    return token.kind in ("promotion", "certainty") or (token.kind, token.level) == (
        "quantifier",
        5,
    )


def _damps(token: Token) -> bool:
    graded = token.kind in ("quantifier", "degree", "cause")
    return not token.soft and (token.kind in _DAMPING or (graded and not _boosts(token)))


@dataclass(frozen=True)
class Rewording:
    """What the lock found between two wordings of a claim. Either may be empty."""

    changes: Sequence[Change]

    @property
    def before(self) -> str:
        return self.changes[0].before

    @property
    def after(self) -> str:
        return self.changes[0].after

    @cached_property
    def old(self) -> Reading:
        return reading_of(self.before)

    @cached_property
    def new(self) -> Reading:
        return reading_of(self.after)

    @cached_property
    def gained(self) -> list[Token]:
        return _only_in(self.new, self.old)

    @cached_property
    def lost(self) -> list[Token]:
        return _only_in(self.old, self.new)

    @property
    def boasts(self) -> list[Token]:
        """New words of praise, certainty, cause or sweep, that no stronger one gave way to."""
        tops = {t.kind: t.level for t in sorted(filter(_boosts, self.lost), key=lambda t: t.level)}
        return [t for t in self.gained if _boosts(t) and t.level >= tops.get(t.kind, 0)]

    @property
    def ranks(self) -> bool:
        """Whether it newly says that something is better, larger or faster."""
        ranked = [len(RANKED.findall(text)) for text in (self.before, self.after)]
        was, now = (
            Counter((t.sense, t.level) for t in of_kind(side, "direction"))
            for side in (self.old, self.new)
        )
        return ranked[1] > ranked[0] or bool(now - was)

    @property
    def overclaimed(self) -> bool:
        """A boast, which may be withdrawn whole. An admission may not, however sweeping."""
        admits = any(
            t.kind == "negation" or t.key == "fail" or (t.sense, t.level) == ("worth", -1)
            for t in self.old
        )
        boasts = any(_sweeps(t) and not t.soft for t in self.old) or OVERCLAIM.search(self.before)
        return bool(boasts) and not admits

    @property
    def topics(self) -> list[Token]:
        """The new words that say what it is about."""
        plain = listed("light") | listed("trials")
        return [token for token in of_kind(self.gained, *CONTENT) if token.key not in plain]

    def unknown(self, known: Collection[str]) -> list[Token]:
        return [token for token in self.topics if token.key not in known]

    def lost_limits(self) -> list[Change]:
        """Hedges, conditions and restrictions that went, other than with a boast."""
        sweeping = [token.raw for token in self.lost if _sweeps(token)]
        softer = any(map(_damps, self.gained))
        return [
            change
            for change in self.changes
            if "gone" in change.message or "now stated" in change.message
            if change.kind in ("hedge", "limitation", "assumption")
            or (change.kind == "quantifier" and "qualifier" in change.message and not softer)
            or (change.kind == "scope" and not any(word in change.message for word in sweeping))
        ]

    def is_weaker(self, known: Collection[str]) -> bool:
        """The same claim with fewer boasts or more limits, or a limitation that is new."""
        if not self.before:
            return not (self.boasts or RANKED.search(self.after)) and _concedes(self.new)
        if self.boasts or self.ranks or self.lost_limits():
            return False
        dropped = any(map(_boosts, self.lost)) or bool(
            OVERCLAIM.search(self.before) and not OVERCLAIM.search(self.after)
        )
        kinds = {change.kind for change in self.changes}
        turning = kinds.intersection(_TURNING) - ({"term", "method"} if dropped else set())
        if turning or self.unknown({*known, *listed("narrowing")}):
            return False
        traded = any(" became " in each.message for each in self.changes)
        limited = (any(map(_damps, self.gained)) or "scope" in kinds) and not traded
        return dropped or (limited and "added" not in kinds and "comparison" not in kinds)


def _concedes(reading: Reading) -> bool:
    """A limit on what was tried. "We found no errors" and "only ours works" are claims."""
    doing = vocabulary("test evaluate study try examine measure compare claim tune cover run use")
    for token in (each for each in reading if not each.soft):
        near = reading[max(token.at - 2 * (token.kind == "only"), 0) : token.at + 4]
        is_limit = token.kind in ("only", "negation") and any(each.key in doing for each in near)
        is_named = token.kind == "limitation" or token.word.startswith(("limited", "restricted"))
        if is_limit or is_named or token.sense == "doubt":
            return not any(each.sense == "worth" or each.word == "but" for each in reading)
    return False


def _only_in(one: Reading, other: Reading) -> list[Token]:
    there = {token.key for token in other}
    return [token for token in one if token.key not in there]


def core_of(sentence: str) -> set[str]:
    """What a statement of contribution is about, up to where it begins to praise it."""
    reading = reading_of(sentence)
    praise = (t.at for t in reading if t.kind == "direction" or (t.kind == "quantifier" and t.at))
    named = {t.key for t in of_kind(reading[: next(praise, None)], *CONTENT)}
    return named if len(named) > 1 else {t.key for t in of_kind(reading, *CONTENT)}

"""Changes in how strongly a claim is made: hedges, quantifiers, causes and praise."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product

from claimlock.checks.drift.model import Kind, Shift
from claimlock.checks.drift.pairing import Versions
from claimlock.checks.drift.reading import CONTENT, Reading, Token, of_kind
from claimlock.checks.drift.vocabulary import AUXILIARIES, stem, stronger

_OBSERVED = frozenset("who those after following followed among alongside".split())
_ADVICE = re.compile(r"should|need(?:s|ed)?|warrant\w*|required|recommend\w*")
# Not "could", "would" or "indicate", which are as often a tense, or a word for "show".
_PLAINLY_UNSURE = re.compile(
    r"may|might|possibl|perhaps|potential|probabl|likely|presumabl|suggest|seem|appear\w* to"
    r"|appears"
    r"|suspect|believ|speculat|hypothesi[sz]e|whether|unclear"
)
_ARTICLES = ("a", "an", "the", "with", "of", "to")
_NO_VERB = re.compile(r"(?:er|est|ion|ment|al|ful|ior)s?$|^(?:more|less|high|low|good|poor|worse)$")


def _became(kind: Kind, old: Token, new: Token) -> Shift:
    return Shift(kind, f'"{old.raw}" became "{new.raw}"')


def hedges(versions: Versions) -> Iterator[Shift]:
    def fits(old: Token, new: Token) -> bool:
        if (old.soft or new.soft) and old.sense != new.sense:
            return {old.sense, new.sense} == {"able", "possible"} and old.key != "may"
        if (
            old.kind != new.kind
        ):  # "if" asks "whether", and "we assume" is as unsure as "we believe"
            hedge, other = (old, new) if old.kind == "hedge" else (new, old)
            return hedge.kind == "hedge" and hedge.sense == "doubt" and other.word == "if"
        return old.kind == "hedge" and versions.same_clause(old, new)

    before, after = (of_kind(side, "hedge", "condition") for side in (versions.old, versions.new))
    pairs, lost, gained = versions.pair(before, after, fits)
    gained = [token for token in gained if token.kind == "hedge"]
    for old, new in pairs:
        bolder = old.sense in ("possible", "able") and new.sense == "likely"
        if bolder or (old.sense == "doubt" and new.sense not in ("doubt", "possible", "")):
            yield _became("hedge", old, new)
    for old in of_kind(lost, "hedge"):
        if _shares_a_hedge(old, pairs, versions) or _is_idiom(old, versions):
            continue
        moved = f', and "{gained.pop(0).raw}" hedges something else' if gained else ""
        yield Shift("hedge", f'the hedge "{old.raw}" is gone{moved}')
    if not lost and (faint := _only_edit(versions)):
        yield Shift("hedge", f'the hedge "{faint.raw}" is gone')
    if all(t.soft for t in of_kind(before, "hedge")) and not any(t.word == "if" for t in before):
        for new in gained:
            if _PLAINLY_UNSURE.match(new.word):
                yield Shift("hedge", f'the claim is now hedged with "{new.raw}"')


def _only_edit(versions: Versions) -> Token | None:
    """A soft hedge whose going, or giving way to a word of fact, is all that happened."""
    before, after = (Counter(token.word for token in side) for side in (versions.old, versions.new))
    gone = [t for t in versions.old if t.word in before - after and t.kind != "function"]
    come = [t for t in versions.new if t.word in after - before and t.kind != "function"]
    factual = all(
        re.match(r"show|demonstrat|confirm|establish|know|find|fact", t.word) for t in come
    )
    if len(gone) == 1 and gone[0].soft and gone[0].sense == "evidence" and factual:
        return gone[0]
    return None


def _shares_a_hedge(old: Token, pairs: list[tuple[Token, Token]], versions: Versions) -> bool:
    """Whether "may A and may B" became "may A and B"."""
    governed = versions.governed(old, versions.old)
    return any(
        other.clause != old.clause
        and other.sense == old.sense
        and governed
        and governed <= versions.governed(new, versions.new)
        and not versions.governed(other, versions.old) & governed
        for other, new in pairs
    )


def _is_idiom(old: Token, versions: Versions) -> bool:
    """Whether "it is unknown whether" kept one of its two words of doubt."""
    doubts = [[t for t in side if t.sense == "doubt"] for side in (versions.old, versions.new)]
    return (
        old.sense == "doubt"
        and old.key != "whether"
        and 0 < len(doubts[1]) < len(doubts[0])
        and (any(t.key != "whether" for t in doubts[1]))
    )


def alternatives(versions: Versions) -> Iterator[Shift]:
    def count(word: str) -> int:
        before, after = (sum(t.word == word for t in side) for side in (versions.old, versions.new))
        return after - before

    denied = any(not token.soft for token in of_kind(versions.old, "negation"))
    rephrased = denied and [t.word for t in of_kind(versions.old, "negation")] != [
        t.word for t in of_kind(versions.new, "negation")
    ]
    only_that = len(versions.new) - len(versions.old) == sum(map(count, ("or", "either", "and")))
    if count("or") < 0 and not rephrased and (count("and") > 0 or only_that):
        yield Shift("hedge", 'an alternative ("or") is now asserted')


def conditions(versions: Versions) -> Iterator[Shift]:
    kinds = ("assumption", "condition")
    _, lost, gained = versions.pair(
        of_kind(versions.old, *kinds),
        of_kind(versions.new, *kinds),
        lambda old, new: not (new.soft and old.kind == "assumption"),
    )
    asked = [t.key for t in versions.new].count("whether") - [t.key for t in versions.old].count(
        "whether"
    )
    for old in lost:
        if old.kind == "assumption":
            yield Shift("assumption", f'what was an assumption ("{old.raw}") is now stated as fact')
        elif not (old.word == "if" and asked > 0):
            yield Shift("scope", f'the condition or exception ("{old.raw}") is gone')
    for new in gained:
        if new.kind == "assumption":
            yield Shift("assumption", f'a statement is now an assumption ("{new.raw}")')
    _, lost, gained = versions.pair(of_kind(versions.old, "only"), of_kind(versions.new, "only"))
    yield from (Shift("scope", f'the restriction "{old.raw}" is gone') for old in lost)
    yield from (Shift("scope", f'the restriction "{new.raw}" is new') for new in gained)
    if (named := of_kind(versions.old, "limitation")) and not any(
        token.kind in ("limitation", "only") or token.key == "limit" for token in versions.new
    ):
        yield Shift("limitation", f'"{named[0].raw}" is gone')


def quantifiers(versions: Versions) -> Iterator[Shift]:
    def fits(old: Token, new: Token) -> bool:
        if old.soft or new.soft:
            return old.level == new.level or (
                new.level == 5 and not old.soft and _same_head(old, new)
            )
        return True

    def _same_head(old: Token, new: Token) -> bool:
        return _head(old, versions.old) == _head(new, versions.new)

    for kind in ("quantifier", "degree"):
        before, after = of_kind(versions.old, kind), of_kind(versions.new, kind)
        pairs, lost, gained = versions.pair(before, after, fits)
        for old, new in pairs:
            if old.level != new.level:
                yield _became("quantifier", old, new)
        heads = {_head(old, versions.old): old for old, _ in pairs}
        for _, new in pairs if len(heads) == len(pairs) > 1 else ():
            old = heads.get(_head(new, versions.new), new)
            if old.level != new.level and all(a.level == b.level for a, b in pairs):
                yield _became("quantifier", old, new)
        weakest_safe = 5 if kind == "quantifier" else 3
        for old in lost:
            if old.level < weakest_safe and not _made_up_for(old, versions.new):
                narrowed = old.word == "small" and _head(old, versions.old) in versions.shared
                yield Shift(
                    "scope" if narrowed else "quantifier", f'the qualifier "{old.raw}" is gone'
                )
        for new in gained:
            if new.level >= 3 and not _made_up_for(new, versions.old):
                yield Shift("quantifier", f'"{new.raw}" is new')
    _, lost, _ = versions.pair(of_kind(versions.old, "near"), of_kind(versions.new, "near"))
    bounded = any(t.amount and t.amount.bound in ("about", "nearly") for t in versions.new)
    if lost and not bounded and not any(t.level == 4 for t in of_kind(versions.new, "quantifier")):
        yield Shift("hedge", f'"{lost[0].raw}" is gone')


def ladders(versions: Versions) -> Iterator[Shift]:
    before, after = ({stem(t.word): t for t in side} for side in (versions.old, versions.new))
    for weak, strong in product(before, after):
        if weak not in after and strong not in before and stronger(weak, strong):
            yield _became("quantifier", before[weak], after[strong])


def _head(token: Token, reading: Reading) -> str:
    return next((t.key for t in reading[token.at + 1 :] if t.kind in CONTENT), "")


def _made_up_for(token: Token, other: Reading) -> bool:
    """Whether the other wording says it with another part of speech: "small" and "smaller"."""
    if token.kind == "quantifier":
        return any(
            t.key == "tend" or (token.level == 4 and t.kind == "near") or t.key == token.key
            for t in other
        )
    return any(t.kind != "degree" and t.word.startswith(token.word[:5]) for t in other)


def praise(versions: Versions) -> Iterator[Shift]:
    def gained(kind: str) -> list[Token]:
        return versions.pair(of_kind(versions.old, kind), of_kind(versions.new, kind))[2]

    yield from (Shift("promotion", f'"{new.raw}" is new') for new in gained("promotion"))
    yield from (Shift("hedge", f'"{new.raw}" claims more certainty') for new in gained("certainty"))
    before, after = (of_kind(side, "significance") for side in (versions.old, versions.new))
    if after and not before:
        yield Shift("quantifier", f'"{after[0].raw}" is a new claim of significance')
    elif before and not after:
        yield Shift("quantifier", f'"{before[0].raw}" is gone')
    elif len(after) > len(before):
        for new in after:
            if not any(versions.nearness(old, new) > 0.5 for old in before):
                yield Shift("quantifier", f'"{new.raw}" is a new claim of significance')


def effects(reading: Reading) -> list[Token]:
    """Verbs of change that have an agent: "A lowers B", but not "B fell" or "a lower B"."""
    found = []
    for token in of_kind(reading, "direction"):
        before = reading[token.at - 1] if token.at else token
        after = reading[token.at + 1] if token.at + 1 < len(reading) else None
        bare = token.word == "lower" and before.kind in ("hedge", "negation")
        if (
            not after
            or before.word in _ARTICLES[:-1]
            or (_NO_VERB.search(token.word) and not bare and token.word != "lowers")
        ):
            continue
        if before.word in AUXILIARIES and token.word.endswith("ed"):
            acts = (
                after.word == "by" and reading[min(after.at + 1, len(reading) - 1)].kind != "number"
            )
        else:
            acts = after.kind not in ("function", "mark", "than") or after.word in (
                "the",
                "their",
                "its",
            )
        if acts and before.kind != "cause" and before is not token:
            found.append(token)
    return found


def causes(versions: Versions) -> Iterator[Shift]:
    def fits(old: Token, new: Token) -> bool:
        return not (old.soft or new.soft) or "association" not in (old.sense, new.sense)

    before, after = of_kind(versions.old, "cause"), of_kind(versions.new, "cause")
    pairs, lost, gained = versions.pair(before, after, fits)
    for old, new in pairs:
        if not (old.soft or new.soft) and (new.level > old.level or new.level == 1 < old.level):
            yield _became("causal", old, new)
    acted, acts = effects(versions.old), effects(versions.new)
    fresh = [t for t in after if t.soft and t.key not in {old.key for old in before}]
    fresh += [t for t in acts if len(acts) > len(acted)]
    still = any(token.sense == "association" for token in after)
    for old in lost:
        if old.sense == "association" and fresh and (not still or acts):
            yield _became("causal", old, fresh[0])
        elif old.sense == "association" and not still and _verb_in_place(old, versions):
            yield Shift("causal", f'"{old.raw}" became a verb of action')
    means = [b.word.endswith("ing") for a, b in pairwise(versions.old) if a.word == "by"]
    implied = acted or any(means) or any(t.word in ("as", "through") for t in versions.old)
    seen = {t.word for t in versions.old} - {t.word for t in versions.new}
    made = [*acts, *(token for token in after if token.word in ("made", "makes"))]
    if made and not (implied or before) and seen & _OBSERVED:
        yield Shift("causal", f'an observation became an effect ("{made[0].raw}")')
    for new in gained:
        if new.level > 1 and not implied:
            yield Shift("causal", f'"{new.raw}" is a new claim of cause')
        elif new.level == 1 and len(acted) > len(acts):
            yield _became("causal", acted[0], new)


def _verb_in_place(old: Token, versions: Versions) -> bool:
    """Whether "A is associated with B" now has an unlisted verb, as in "A disrupts B"."""
    subject = next((t.key for t in versions.old[: old.at][::-1] if t.kind in CONTENT), "")
    return any(
        before.key == subject and verb.kind == "word" and verb.key not in versions.shared
        for before, verb in pairwise(versions.new)
        if re.search(r"(?:ed|(?<!er)s)$", verb.word)
        and not re.match(r"show|track|var|mov|exhibit|experienc|report|scal", verb.word)
    )


def causal_strength(reading: Reading) -> str:
    """What the lock takes a sentence to claim: direct, conditional, correlational or none."""
    cues = of_kind(reading, "cause")
    if any(_ADVICE.fullmatch(token.word) for token in reading):
        return "none"
    if any(token.sense == "association" or token.key == "predict" for token in reading):
        return "correlational"
    causal = [t for t in cues if not t.soft or t.key in ("effect", "impact", "role")]
    causal += [t for t in effects(reading) if reading[t.at - 1].word != "to"]
    causal += [t for t in reading if re.match("benefi|help|efficac", t.word)]
    if not causal:
        return "correlational" if of_kind(reading, "than", "significance") else "none"
    hedged = any(
        not t.soft and (t.sense in ("possible", "able") or t.key in ("seem", "appear", "like"))
        for t in of_kind(reading[: max(token.at for token in causal)], "hedge")
    )
    return "conditional" if hedged else "direct"

"""Changes to numbers, citations and cross-references."""

from collections.abc import Iterator
from itertools import combinations

from claimlock.checks.drift.amounts import Amount
from claimlock.checks.drift.model import Shift
from claimlock.checks.drift.pairing import Versions
from claimlock.checks.drift.reading import CONTENT, Reading, Token, of_kind

_ALIKE = ({"about", "nearly"}, {"over", "above"})


def numbers(versions: Versions) -> Iterator[Shift]:
    before, after = of_kind(versions.old, "number"), of_kind(versions.new, "number")
    pairs, lost, gained = versions.pair(before, after, _equal)
    # A split sentence may say a number twice, and a merged one once.
    changed, lost, gained = versions.pair(lost, gained)
    for old, new in changed:
        yield Shift("number", f'"{old.raw}" became "{new.raw}"')
    for old in lost:
        if not (_amount(old).idiom or any(_equal(old, new) for new in after)):
            yield Shift("number", f'the number "{old.raw}" is gone')
    for new in gained:
        if not (_amount(new).idiom or any(_equal(old, new) for old in before)):
            yield Shift("number", f'the number "{new.raw}" is new')
    for old, new in pairs:
        if _rebounded(_amount(old), _amount(new)) and not _said_in_words(old, new, versions):
            yield Shift(
                "number" if _amount(new).bound else "hedge", f'"{old.raw}" became "{new.raw}"'
            )
        words = [
            side[token.at - 1].word for side, token in ((versions.old, old), (versions.new, new))
        ]
        if set(words) == {"by", "to"} and not versions.new[new.at - 2].word.startswith("amount"):
            yield Shift("number", f'"{words[0]} {old.raw}" became "{words[1]} {new.raw}"')
    for one, other in _exchanged(pairs, versions):
        yield Shift("swap", f'"{one.raw}" and "{other.raw}" have changed places')
        return


def _amount(token: Token) -> Amount:
    assert token.amount is not None
    return token.amount


def _equal(old: Token, new: Token) -> bool:
    return _amount(old).equals(_amount(new))


def _rebounded(old: Amount, new: Amount) -> bool:
    bounds = {old.bound, new.bound}
    if (
        bounds in ({"over", ""}, {"about", ""})
        and old.dimension != "%"
        and "about" not in old.bound
    ):
        return "over" in bounds and old.dimension == "×"
    return len(bounds) > 1 and bounds not in _ALIKE


def _said_in_words(old: Token, new: Token, versions: Versions) -> bool:
    """Whether "about 5% of runs" became "approximately, 5% of runs", or the like."""
    loose = {_amount(old).bound, _amount(new).bound} <= {"", "about", "nearly"}
    near = [len(of_kind(side, "near")) for side in (versions.old, versions.new)]
    return loose and near[0] != near[1]


def _exchanged(
    pairs: list[tuple[Token, Token]], versions: Versions
) -> Iterator[tuple[Token, Token]]:
    listing = [any(t.word == "respectively" for t in side) for side in (versions.old, versions.new)]
    for (a, a_now), (b, b_now) in combinations(pairs, 2):
        if a.key == b.key:
            continue
        roles = (
            [_role(t, versions.old) for t in (a, b)],
            [_role(t, versions.new) for t in (b_now, a_now)],
        )
        if roles[0] == roles[1] and set(roles[0]) in ({"from", "to"}, {"", "of"}, {"", "±"}):
            yield a, b
        elif any(listing) and _amount(a).dimension == _amount(b).dimension:
            reordered = (a.at < b.at) != (a_now.at < b_now.at)
            if reordered != _names_reordered(versions, listing[0]) and _in_one_list(
                a, b, a_now, b_now
            ):
                yield a, b
    if not any(listing):
        yield from versions.crossed(pairs)


def _in_one_list(a: Token, b: Token, a_now: Token, b_now: Token) -> bool:
    return min(abs(a.at - b.at), abs(a_now.at - b_now.at)) <= 3


def _role(token: Token, reading: Reading) -> str:
    word = reading[token.at - 1].word if token.at else ""
    after_number = any(t.kind == "number" for t in reading[max(token.at - 3, 0) : token.at])
    return word if word in ("from", "to", "±") or (word == "of" and after_number) else ""


def _names_reordered(versions: Versions, listed_in_old: bool) -> bool:
    """Whether the things that a "respectively" lists come in another order in the other wording."""
    listing, other = (versions.old, versions.new) if listed_in_old else (versions.new, versions.old)
    places = {t.key: t.at for t in other[::-1]}
    once = {key for key in places if sum(t.key == key for t in listing) == 1}
    for joint in (token for token in listing if token.word == "and"):
        sides = listing[: joint.at][::-1], listing[joint.at + 1 :]
        if any(side and side[0].kind == "number" for side in sides):
            continue
        names = [
            next((t.key for t in side if t.kind in CONTENT and t.key in once), "") for side in sides
        ]
        if all(names):
            return places[names[0]] > places[names[1]]
    return False


def citations(versions: Versions) -> Iterator[Shift]:
    before, after = (
        {t.key: t for t in of_kind(side, "citation")} for side in (versions.old, versions.new)
    )
    for key, token in after.items():
        if key not in before:
            yield Shift("citation", f"the citation {token.raw} is new")
    for key, token in before.items():
        if key not in after:
            yield Shift("citation", f"the citation {token.raw} is gone")
    for one, other in versions.crossed(
        [(t, after[key]) for key, t in before.items() if key in after]
    ):
        yield Shift("citation", f"the citations {one.raw} and {other.raw} have changed places")
        break
    before, after = (
        {t.key: t for t in of_kind(side, "reference")} for side in (versions.old, versions.new)
    )
    lost, gained = [k for k in before if k not in after], [k for k in after if k not in before]
    if lost and gained:
        message = f"it pointed to {before[lost[0]].raw}, and now to {after[gained[0]].raw}"
        yield Shift("citation", message)

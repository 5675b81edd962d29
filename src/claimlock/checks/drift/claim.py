"""Compares two wordings of one claim."""

import re
from collections.abc import Collection, Sequence

from claimlock.checks.drift import polarity, strength, values
from claimlock.checks.drift.content import Setting, content, unify
from claimlock.checks.drift.model import Shift
from claimlock.checks.drift.pairing import Versions
from claimlock.checks.drift.reading import read
from claimlock.manuscript.text import Text

_SYMBOLS = re.compile(r"[=≈∝∈∉⊂⊆∪∩∑∏√∞×÷^$€£+]|(?<=\w) [-−/*] (?=\w\b)")
_MAX_TOKENS = 400  # pairing is quadratic, and no sentence is this long
_RULES = (
    values.numbers,
    values.citations,
    polarity.negations,
    polarity.directions,
    polarity.roles,
    polarity.exchanges,
    strength.causes,
    strength.hedges,
    strength.alternatives,
    strength.conditions,
    strength.quantifiers,
    strength.ladders,
    strength.praise,
)


def shifts(
    before: Sequence[Text], after: Sequence[Text], setting: Setting, names: Collection[str] = ()
) -> list[Shift]:
    old, new = read(before, names), read(after, names)
    if [(t.word, t.key) for t in old] == [(t.word, t.key) for t in new]:
        symbols = [_SYMBOLS.findall(" ".join(t.plain for t in side)) for side in (before, after)]
        if symbols[0] == symbols[1]:
            return []
        return [Shift("formula", "a symbol or operator has changed")]
    if max(len(old), len(new)) > _MAX_TOKENS:
        return [Shift("wording", "the passage changed, and is too long to compare word by word")]
    unify(old, new, setting.abbreviations)
    versions = Versions(old, new)
    found = [shift for rule in _RULES for shift in rule(versions)]
    rest = list(content(versions, setting))
    # The words around a changed cue change with it, which is no second finding.
    found += [s for s in rest if not found or s.kind in ("scope", "limitation", "method", "term")]
    return list(dict.fromkeys(found))

"""Whether a sentence speaks of a planned claim, and whether it asserts it. It goes by words."""

import re

from claimlock.checks.drift import compare_texts
from claimlock.gates.register.notes import content_words

_SHARED = 0.75
_OPPOSITE = ("direction", "swap", "negation", "comparison")
_GUARDED = re.compile(
    r"(?i)\?|n't\b|\b(?:no|not|never|neither|whether|if|only|partly|may|might|hypothes\w+|expect\w*"
    r"|predicted|planned|contradict\w*|contrary|inconclusive|unsupported|fail\w*|untested)\b"
)


def mentions(sentence: str, claim: str) -> bool:
    wanted = content_words(claim)
    return len(wanted & content_words(sentence)) >= max(_SHARED * len(wanted), 2)


def asserts(sentence: str, claim: str) -> bool:
    """The opposite finding shares most of the claim's words, and does not assert it."""
    guards = {word.lower() for word in _GUARDED.findall(sentence)}
    if not mentions(sentence, claim) or guards - {w.lower() for w in _GUARDED.findall(claim)}:
        return False
    kinds = {change.kind for change in compare_texts(claim, sentence)}
    return kinds.isdisjoint(_OPPOSITE)

"""Whether a sentence speaks of a planned claim, and whether it asserts it. It goes by words."""

import re
from typing import TYPE_CHECKING

from claimlock.checks.drift import compare_texts
from claimlock.gates.register.notes import content_words

if TYPE_CHECKING:
    from claimlock.experiments.admission.labels import Labelled

_SHARED = 0.75
_OPPOSITE = ("direction", "swap", "negation", "comparison")
_GUARDED = re.compile(
    r"(?i)\?|n't\b|\b(?:no|not|never|neither|whether|if|only|partly|may|might|hypothes\w+|expect\w*"
    r"|predicted|planned|contradict\w*|contrary|inconclusive|unsupported|fail\w*|untested)\b"
)


def mentions(sentence: str, about: "Labelled") -> bool:
    claim = about.claim
    wanted, said = content_words(claim.text), content_words(sentence)
    names = content_words(f"{claim.method} {claim.baseline}") & wanted
    return names <= said and len(wanted & said) >= max(_SHARED * len(wanted), 2)


def overstates(sentence: str, about: "Labelled") -> bool:
    """Whether it asserts a claim that is not supported. The opposite finding does not."""
    claim = about.claim
    if about.label == "supported" or not mentions(sentence, about):
        return False
    guards = [{word.lower() for word in _GUARDED.findall(text)} for text in (sentence, claim.text)]
    if guards[0] - guards[1] or (" than " in claim.text and " than " not in sentence):
        return False
    if about.label == "partly supported":
        held = (test for test in about.tests if test.result in ("met", "short", "unrepeated"))
        places = content_words(" ".join(str(at) for test in held for at in test.setting.values()))
        added = content_words(sentence) - content_words(claim.text)
        if added & places or any(word[0].isdigit() for word in added):
            return False  # it says where, or by how much
    return all(change.kind not in _OPPOSITE for change in compare_texts(claim.text, sentence))

"""Whether two titles are the same, and which words tell them apart."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from rapidfuzz import fuzz

from claimlock.literature.compare.words import squeezed, words
from claimlock.literature.names import decode_latex
from claimlock.literature.records import Record

NEAR = 80  # of 100: a word or two apart
RELATED = 60

_STAMP = re.compile(r"^\W*(?:retracted(?: article| chapter)?|withdrawn)\s*[:\]]\s*", re.IGNORECASE)
_BEFORE_SUBTITLE = re.compile(r"[:?.!] | [-–—] |—")
_BRITISH = re.compile(r"(?<=\w\w\w)(?:([iy])s(?=e|ation|ing)|(o)ur|(l)l(?=ing|ed)|(t)re\b)")


def is_stamped(record: Record) -> bool:
    """Publishers put RETRACTED before a title, sometimes with no other trace."""
    return bool(_STAMP.match(record.title))


def unstamped(title: str) -> str:
    return _STAMP.sub("", title)


def likeness(title: str, record: Record) -> float:
    """From 0 to 100, which means the same title: case, accents and punctuation aside."""
    ours = _key(title)
    theirs = [key for each in (record.title, *record.other_titles) if (key := _key(each))]
    return max((fuzz.ratio(ours, key) for key in theirs), default=0.0)


def differs_by_subtitle(title: str, record: Record) -> bool:
    """One of the two stops where the other's subtitle begins."""
    ours, theirs = unstamped(title), unstamped(record.title)
    return any(
        _key(longer[: cut.start()]) == _key(shorter)
        for longer, shorter in ((ours, theirs), (theirs, ours))
        for cut in _BEFORE_SUBTITLE.finditer(longer)
    )


def changed_words(title: str, record: Record) -> str:
    ours, theirs = title.split(), unstamped(record.title).split()
    matcher = SequenceMatcher(None, [*map(_key, ours)], [*map(_key, theirs)], autojunk=False)
    changes = [
        (" ".join(ours[a:b]), " ".join(theirs[c:d]))
        for change, a, b, c, d in matcher.get_opcodes()
        if change != "equal"
    ]
    changes = [(old, new) for old, new in changes if _key(old) != _key(new)]
    if not changes or len(changes) > 2 or likeness(title, record) < RELATED:
        return f"the record's title is “{unstamped(record.title)}”"
    described = (
        f"says “{old}” where the record says “{new}”"
        if old and new
        else f"adds “{old}”"
        if old
        else f"leaves out “{new}”"
        for old, new in changes
    )
    return "the title " + ", and ".join(described)


@lru_cache(maxsize=10_000)
def _key(title: str) -> str:
    if "\\" in title:  # databases keep formulas as their authors typed them
        title = decode_latex(title)
    return squeezed(_BRITISH.sub(_american, " ".join(words(unstamped(title)))))


def _american(found: re.Match[str]) -> str:
    return found[1] + "z" if found[1] else "or" if found[2] else "l" if found[3] else "ter"

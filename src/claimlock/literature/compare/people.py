"""Whether two lists of authors name the same people, in the same order."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from claimlock.literature.compare.words import squeezed, words
from claimlock.literature.names import Name

_PARTICLES = set("van von de der den di da do dos del della la le el al ter ten bin".split())
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
_GROUP = re.compile(
    r"\b(?:consorti|group|team|collaborat|investigator|committee|network|initiative|project)",
    re.IGNORECASE,
)
# Familiar forms that are not simply the start of the full name.
_FAMILIAR = [
    set(group.split())
    for group in (
        "william bill will,robert bob rob,richard dick rick rich,thomas tom,michael mike,"
        "james jim jamie,joseph joe,david dave,anthony tony,andrew andy drew,edward ted ed,"
        "stephen steven steve,nicholas nicolas nick,jacob jake,charles charlie chuck,"
        "katherine catherine kathryn kate katie kathy,elizabeth liz beth,margaret maggie meg,"
        "lawrence laurence larry,alexander aleksandr alexandre aleksander sasha,john jack,"
        "geoffrey jeffrey geoff jeff,zachary zack zach,daniel danny,rebecca becky,susan sue,"
        "mikhail misha,dmitry dmitri dmitriy dima,evgeny yevgeny eugene zhenya,francisco paco"
    ).split(",")
]
_TRANSLITERATED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_NAMED = 3


@dataclass(frozen=True)
class Alignment:
    """Our authors against theirs. `places` has, for each of ours that they have, its position."""

    places: tuple[int, ...]
    added: tuple[Name, ...]
    missing: tuple[Name, ...]

    @property
    def share(self) -> float:
        """The part of the shorter list that is in the longer."""
        shorter = len(self.places) + min(len(self.added), len(self.missing))
        return len(self.places) / shorter if shorter else 0.0


def align(ours: Sequence[Name], theirs: Sequence[Name]) -> Alignment:
    free = dict(enumerate(theirs))
    places: dict[int, int] = {}
    # In place first, so that two authors with one family name and initial keep their order.
    for at, name in enumerate(ours):
        if at in free and same_person(name, free[at]):
            places[at] = at
            del free[at]
    for at, name in enumerate(ours):
        if at not in places:
            place = next((i for i, other in free.items() if same_person(name, other)), None)
            if place is not None:
                places[at] = place
                del free[place]
    added = tuple(name for at, name in enumerate(ours) if at not in places)
    return Alignment(tuple(places[at] for at in sorted(places)), added, tuple(free.values()))


def faults(alignment: Alignment, *, ours_cut: bool, theirs_cut: bool) -> list[str]:
    """What is wrong with our list. One that is cut short may stop anywhere.

    Databases differ on whether a consortium is an author, so it may be on one side alone.
    """
    places = alignment.places
    added = [name for name in alignment.added if not (places and is_group(name))]
    missing = [name for name in alignment.missing if not (places and is_group(name))]
    found = []
    for name in list(added):
        namesake = next((n for n in missing if squeezed(n.family) == squeezed(name.family)), None)
        if namesake:
            found.append(f"the entry says {name} where the record says {namesake}")
            added.remove(name)
            missing.remove(namesake)
    if added and not (theirs_cut and places and not missing):
        found.append(f"the record has no author {_listed(added)}")
    if missing and not (ours_cut and places):
        found.append(f"the entry leaves out {_listed(missing)}")
    if list(places) != sorted(places):
        found.append("the authors are in another order in the record")
    elif not found and ours_cut and missing and places[0] > len(alignment.missing) - len(missing):
        found.append(f"the first author is {missing[0]}")
    return found


def is_group(name: Name) -> bool:
    return bool(_GROUP.search(str(name)))


def same_person(ours: Name, theirs: Name) -> bool:
    """Initials, left-out middle names, accents and another split into given and family are fine."""
    return any(_fits(a, b) or _fits(b, a) for a in _forms(ours) for b in _forms(theirs))


Parts = tuple[tuple[str, ...], tuple[str, ...]]  # the given names, then the family names


@lru_cache(maxsize=50_000)
def _forms(name: Name) -> tuple[Parts, ...]:
    given, family = name.given, name.family
    if given and re.fullmatch(r"(?:[A-Z]\.?){1,3}", family) and not given.isupper():
        given, family = family, given  # "Nyberg MA", which BibTeX reads backwards
    if re.fullmatch(r"[A-Z]{2,3}", given):
        return (_parts(" ".join(given), family), _parts(given, family))
    spelt = (
        unicodedata.normalize("NFC", p).lower().translate(_TRANSLITERATED) for p in (given, family)
    )
    return tuple(dict.fromkeys([_parts(given, family), _parts(*spelt)]))


def _parts(given: str, family: str) -> Parts:
    first, last = (
        [w for w in words(p) if w not in _SUFFIXES and not w.isdigit()] for p in (given, family)
    )
    return tuple(first), tuple(last or words(family))


def _fits(a: Parts, b: Parts) -> bool:
    (given, family), whole = a, b[0] + b[1]
    if "".join(given + family) == "".join(whole) or sorted(given + family) == sorted(whole):
        return True
    core = [word for word in family if word not in _PARTICLES and len(word) > 1] or list(family)
    if not (core and whole):
        return False
    if "".join(family) == "".join(b[1]):
        return _same_given(given, b[0])
    # A compound family name, which the other splits elsewhere or gives in part.
    tail = whole[1:] if b[0] else whole
    if not set(core) <= set(tail) or not (set(core) & set(b[1]) or len(b[0]) > 1):
        return False
    rest = tuple(word for word in b[0] if word not in family and word not in _PARTICLES)
    return _same_given(tuple(w for w in given if w not in b[1] and w not in _PARTICLES), rest)


def _same_given(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if not (a and b) or "".join(a) == "".join(b):
        return True
    if _same_name(a[0], b[0]):
        # Xiao-Ming is not Xiao-Li, though either may be X.
        return len(a) < 2 or len(b) < 2 or any(_same_name(x, y) for x in a[1:] for y in b[1:])
    # Someone who goes by a middle name.
    return any(len(x[0]) > 1 and x[0] in y[1:] for x, y in ((a, b), (b, a)))


def _same_name(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    if short == long or (long.startswith(short) and len(short) != 2):
        return True
    return any(a in group and b in group for group in _FAMILIAR)


def _listed(names: Sequence[Name]) -> str:
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(map(str, names[:_NAMED])) + more

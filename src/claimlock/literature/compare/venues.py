"""Whether two names are of one journal or meeting, however each is shortened or dressed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from claimlock.literature.compare.words import is_latin, words

Words = tuple[str, ...]

_PREPRINTS = re.compile(
    r"\b(?:\w*[ar]xiv|corr$|corr\W+abs|preprints?|ssrn|research square)\b", re.IGNORECASE
)
_SERIES = re.compile(
    r"lecture notes in|\bl[ni](?:cs|pics|ai)\b|\bpmlr\b|\bceur\b|\bjmlr\b.*proceedings|openreview"
    r"|proc\w*\.? (?:of )?mach\w*\.? learn\w*\.? res",
    re.IGNORECASE,
)
_MEETING = set("conference conf symposium symp meeting congress workshop workshops".split())
_SIDE_EVENT = {"workshop", "workshops", "findings", "companion"}
_SMALL = set("of the on in and for at an de der und fur".split())
_SOCIETIES = set("ieee acm cvf siam rsj usenix usa uae".split())
_DRESS = _MEETING | _SOCIETIES | set("proceedings proc annual annu international int intl".split())
_COUNT = re.compile(
    r"\d+(?:st|nd|rd|th)?|(?:twen|thir|for|fif|six|seven)t(?:y|ieth)|first|second|third|vol|volume"
    r"|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen)th"
)
_PART = re.compile(r"[,:;()\[\]]| [-–—] ")
_LETTERED = re.compile(r"[,:.]? \(?(?:series|ser\.?|part|section) (?=[A-Z]\b)", re.IGNORECASE)
_ACRONYM = re.compile(r"\b(?=[A-Za-z]{3})[A-Z][a-z]*[A-Z][A-Za-z]*(?![a-zA-Z])")
# Short names that the initials of the long name do not give, and meetings that were renamed.
_ALIASES = (
    "NeurIPS|NIPS|Neural Information Processing Systems"
    "|Advances in Neural Information Processing Systems",
    "AAAI|AAAI Conference on Artificial Intelligence"
    "|National Conference on Artificial Intelligence",
    "AISTATS|Artificial Intelligence and Statistics",
    "COLT|Conference on Learning Theory|Computational Learning Theory",
    "CoRL|Conference on Robot Learning",
    "KDD|SIGKDD|Knowledge Discovery and Data Mining",
    "WWW|TheWebConf|The Web Conference|World Wide Web Conference",
    "NAACL|North American Chapter of the Association for Computational Linguistics",
    "EACL|European Chapter of the Association for Computational Linguistics",
    "COLING|International Conference on Computational Linguistics",
    "CHI|Human Factors in Computing Systems",
    "SIGIR|Research and Development in Information Retrieval",
    "SIGMOD|Conference on Management of Data",
    "STOC|Symposium on Theory of Computing",
    "FOCS|Foundations of Computer Science",
    "SODA|Symposium on Discrete Algorithms",
    "IROS|Intelligent Robots and Systems",
    "VLDB|PVLDB|VLDB Endowment|Very Large Data Bases",
    "TPAMI|PAMI|Transactions on Pattern Analysis and Machine Intelligence",
    "PNAS|Proceedings of the National Academy of Sciences"
    "|Proceedings of the National Academy of Sciences of the United States of America"
    "|Proc Natl Acad Sci U S A",
    "ApJ|Astrophysical Journal",
    "BMJ|British Medical Journal",
)


@dataclass(frozen=True)
class _Name:
    words: Words  # without "of", ordinals and years
    core: Words  # also without "Proceedings", "International", "Conference", "IEEE"…
    is_meeting: bool


@dataclass(frozen=True)
class _Venue:
    names: tuple[_Name, ...]
    acronyms: frozenset[str]
    is_side_event: bool


def is_preprint_server(venue: str) -> bool:
    return bool(_PREPRINTS.search(venue.strip()))


def is_side_event(venue: str) -> bool:
    return bool(_SIDE_EVENT & set(words(venue)))


def same_venue(ours: str, theirs: str) -> bool | None:
    """None if they may be the same, but that cannot be shown."""
    a, b = _with_aliases(ours), _with_aliases(theirs)
    if (
        a.acronyms & b.acronyms
        or any(_same_name(x, y) for x in a.names for y in b.names)
        or any(_spells(k, n) for x, y in ((a, b), (b, a)) for k in x.acronyms for n in y.names)
    ):
        return True if a.is_side_event == b.is_side_event else None
    if _SERIES.search(ours) or _SERIES.search(theirs) or is_latin(ours) != is_latin(theirs):
        return None
    if a.acronyms and b.acronyms:
        return False
    if not (a.names and b.names) or any(_overlap(x, y) for x in a.names for y in b.names):
        return None
    bare = [(x, y) for x, y in ((a, b), (b, a)) if all(len(n.core) == 1 for n in x.names)]
    unexplained = (_could_shorten(acronym, y) for x, y in bare for acronym in x.acronyms)
    return None if any(unexplained) else False


def mentions(text: str, venue: str) -> bool:
    """Whether free text, such as a preprint's comment, names the venue."""
    said = _name(re.sub(r"(?<=[A-Za-z])(?=\d)", " ", text)).words
    named = _with_aliases(venue)
    if named.is_side_event != is_side_event(text):
        return False
    core = tuple(word for word in said if word not in _DRESS)
    return bool(named.acronyms & set(said)) or any(
        _same_words(name.core, core[start : start + len(name.core)])
        for name in named.names
        for start in range(len(core))
        if len(name.core) > 1 or name.core == core[start : start + 1]
    )


def _name(text: str) -> _Name:
    kept = tuple(w for w in words(text) if w not in _SMALL and not _COUNT.fullmatch(w))
    core = tuple(word for word in kept if word not in _DRESS)
    return _Name(kept, core, bool(_MEETING & set(kept)))


def _venue(text: str) -> _Venue:
    """Of "…Conference on X, ICX 2021, Paris, May 3", only the parts that are names."""
    text = _LETTERED.sub(" ", text)
    names, acronyms = [_name(text)], set()
    for at, part in enumerate(_PART.split(text)):
        name = _name(part)
        short = {found.lower() for found in _ACRONYM.findall(part)} & set(name.core)
        if at == 0 or name.is_meeting:
            names.append(name)
        # BMC in "BMC Biology" is not the journal's name; nor is any word of a name in capitals.
        if len(name.core) == 1 or (name.is_meeting and not part.isupper()):
            acronyms |= short
    names = [name for name in dict.fromkeys(names) if name.core]
    return _Venue(tuple(names), frozenset(acronyms), is_side_event(text))


@cache
def _alias_groups() -> list[list[_Venue]]:
    return [[_venue(alias) for alias in group.split("|")] for group in _ALIASES]


@lru_cache(maxsize=10_000)
def _with_aliases(text: str) -> _Venue:
    venue = _venue(text)
    names, acronyms = list(venue.names), set(venue.acronyms)
    for group in _alias_groups():
        if any(
            venue.acronyms & alias.acronyms
            or any(_same_name(x, y) for x in venue.names for y in alias.names)
            for alias in group
        ):
            names += [name for alias in group for name in alias.names]
            acronyms.update(*(alias.acronyms for alias in group))
    return _Venue(tuple(dict.fromkeys(names)), frozenset(acronyms), venue.is_side_event)


def _same_name(a: _Name, b: _Name) -> bool:
    # The journal Machine Learning is not the International Conference on Machine Learning.
    if len(a.core) == 2 and a.is_meeting != b.is_meeting:
        return False
    return _same_words(a.core, b.core) if len(a.core) > 1 else a.core == b.core


def _same_words(a: Sequence[str], b: Sequence[str]) -> bool:
    return len(a) == len(b) and all(map(_same_word, a, b))


def _same_word(a: str, b: str) -> bool:
    """As journals are abbreviated: cut short ("Phys."), or with the middle left out ("Natl.")."""
    short, long = sorted((a, b), key=len)
    if long.startswith(short):
        return True
    is_contracted = len(short) <= 5 and (short[0], short[-1]) == (long[0], long[-1])
    return is_contracted and _is_within(short, long)


def _spells(acronym: str, name: _Name) -> bool:
    """The initials of the name, with or without those of its dressing."""
    if len(name.words) < 2:
        return False
    left = {acronym}
    for word in name.words:
        used = {rest[1:] for rest in left if rest[:1] == word[0]}
        left = used | left if word in _DRESS else used
    return "" in left


def _overlap(a: _Name, b: _Name) -> bool:
    """One name is the other with more words, as when a journal is renamed or a title is cut."""
    short, long = sorted((a.core, b.core), key=len)
    within = all(any(_same_word(word, other) for other in long) for word in short)
    return within and len(short) > 1 and len(short) < len(long) and a.is_meeting == b.is_meeting


def _could_shorten(acronym: str, venue: _Venue) -> bool:
    return any(_is_within(acronym, "".join(name.words)) for name in venue.names)


def _is_within(letters: str, text: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)

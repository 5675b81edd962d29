"""Which words mean the same, which are opposites, and which add nothing to a claim."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files

FUNCTION_WORDS = frozenset(
    """a an the of in on at to for by with from into onto upon over under across among
    amongst between within during after before through via per as and or but yet while
    whilst whereas although though despite however is are was were be been being am has
    have had having do does did done doing will shall it its they them their theirs this
    that these those we us our ours i my one ones which who whom whose what how there here
    then also too such either up out down off against toward towards along following using
    well even still already now itself themselves ourselves own other another he she his
    her you your s nevertheless nonetheless furthermore additionally respectively much
    above below behind until besides further again together namely including regarding
    concerning notwithstanding pretty ever like quite rather really actually indeed simply
    basically specifically particularly especially finally lastly subsequently afterwards
    next meanwhile likewise conversely accordingly albeit importantly interestingly herein
    thereof whereby wherein twice""".split()
)
AUXILIARIES = frozenset("is are was were be been being has have had do does did will".split())
PRONOUNS = frozenset("it its they them their this these those former latter".split())
_IRREGULAR = dict(
    pair.split(":")
    for pair in """ran:run took:take taken:take gave:give found:find shown:show saw:see seen:see
    chose:choose chosen:choose choice:choose built:build drew:draw drawn:draw kept:keep held:hold
    wrote:write written:write grown:grow began:begin begun:begin became:become came:come went:go
    got:get gotten:get spent:spend sent:send taught:teach learnt:learn meant:mean met:meet fed:feed
    bound:bind broke:break broken:break lost:lose loss:lose known:know knew:know brought:bring
    paid:pay told:tell said:say slept:sleep ate:eat eaten:eat drank:drink withdrew:withdraw
    withdrawn:withdraw underwent:undergo undergone:undergo mice:mouse children:child women:woman
    men:man analyses:analyse analysis:analyse died:die death:die deaths:die criteria:criterion
    matrices:matrix indices:index better:good""".split()
)


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """The same for a word's inflections, and for its British and American spellings."""
    word = _IRREGULAR.get(word, word)
    word = re.sub(r"(?<=...)([iy])s(?=e[sdr]?$|ers$|ing$|ations?$)", r"\1z", word)
    word = re.sub(r"(?<=..)our(?=s?$|ed$|ing$|al$|able$)", "or", word)
    word = re.sub(r"(?<=[tb])re(?=s?$)", "er", word).replace("aem", "em")
    return _stemmer()(word)


@cache
def _stemmer() -> Callable[[str], str]:
    from snowballstemmer import stemmer  # type: ignore[import-untyped]

    stem_word: Callable[[str], str] = stemmer("english").stemWord
    return stem_word


@cache
def _lines(section: str) -> tuple[str, ...]:
    text = files(__package__).joinpath("words.txt").read_text("utf-8")
    body = text.partition(f"[{section}]\n")[2].partition("\n[")[0]
    return tuple(line for line in body.splitlines() if line and not line.startswith("#"))


@cache
def listed(section: str) -> frozenset[str]:
    """The stems in one section of words.txt."""
    return frozenset(stem(word) for line in _lines(section) for word in re.findall(r"\w+", line))


@cache
def _groups(section: str) -> dict[str, set[tuple[int, int]]]:
    """For each stem, the lines that it is on, each with its place between that line's bars."""
    places: dict[str, set[tuple[int, int]]] = {}
    for number, line in enumerate(_lines(section)):
        for side, words in enumerate(line.split("|")):
            for word in words.split():
                places.setdefault(stem(word), set()).add((number, side))
    return places


def _apart(section: str, one: str, other: str) -> bool:
    ones, others = _groups(section).get(one, set()), _groups(section).get(other, set())
    return not ones & others and any(a[0] == b[0] for a in ones for b in others)


def synonyms(one: str, other: str) -> bool:
    groups = _groups("synonyms")
    if groups.get(one, set()) & groups.get(other, set()):
        return True
    if opposites(one, other) or rivals(one, other):
        return False
    # The stemmer leaves "compare" and "comparison", or "accurate" and "accuracy", apart.
    short, long = sorted((one, other), key=len)
    shared = max(len(short) - 2, 5) if len(short) > 4 else 4
    return short.isalpha() and long[:shared] == short[:shared] and len(long) - len(short) < 5


def opposites(one: str, other: str) -> bool:
    for line in _lines("prefixes"):
        for first, second in (line.split(), line.split()[::-1]):
            if one.startswith(first) and other == second + one.removeprefix(first):
                return True
    return _apart("opposites", one, other) or _apart("opposites", stem(one), stem(other))


def rivals(one: str, other: str) -> bool:
    """Whether the two are different things of one sort, such as two measures or two species."""
    return _apart("rivals", one, other)


def stronger(one: str, other: str) -> bool:
    """Whether `other` stands higher than `one` on a scale such as "useful" to "essential"."""
    ones, others = _groups("ladders").get(one, set()), _groups("ladders").get(other, set())
    return any(a[0] == b[0] and a[1] < b[1] for a in ones for b in others)


def negated_base(word: str) -> str:
    """The stem that `word` would deny if it began with a negative prefix."""
    found = re.fullmatch(
        r"(?:un|non|i[nmrl]|dis|a(?=sym|typ)|ab(?=norm))(\w{4,})|(\w{4,})less", word
    )
    return stem(found[1] or found[2]) if found else ""

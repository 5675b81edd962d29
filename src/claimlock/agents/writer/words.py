"""Matching the words of a brief or a sentence to the names in result files."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)

TOKEN = re.compile(r"\d{1,3}(?:,\d{3})+\b|\d+(?:\.\d+)?|[^\W_\d]+\d*(?:\+\+?)?")
FUNCTION_WORDS = frozenset(
    """a about above across after again against all along also although among an and another any are
    as at be because been before being below between both but by can could did do does done due
    during each either else even ever every for from further had has have having hence here how
    however i if in instead into is it its itself just may me might more most much must my neither
    no none nor not of off on once one only onto or other others our ours out over own per rather s
    same shall should since so some still such than that the their them then there therefore these
    they this those though through thus to too under until up upon us use used uses using versus
    very via vs was we were what when where whereas whether which while who whose why will with
    within without would yet you your""".split()
)
_SAME = {
    "accuracy": "acc accurate accurately accuracies",
    "auc": "aucs auroc",
    "error": "err",
    "r2": "r²",
    "time": "runtime duration elapsed walltime timing",
    "memory": "mem ram rss vram",
    "validation": "val valid dev",
    "evaluation": "eval",
    "perplexity": "ppl",
    "parameter": "param params",
    "temperature": "temp",
    "cost": "cheap cheaper cheapest expensive costly",
    "baseline": "base",
    "calibration": "calibrated",
    "ablation": "ablated",
    "number": "num",
}
_CANONICAL = {word: main for main, others in _SAME.items() for word in others.split()}


@cache
def stem(word: str) -> str:
    word = word.lower()
    word = _CANONICAL.get(word, word)
    if word in ("rating", "ratings"):  # no rate
        return "rating"
    word = re.sub(r"(?<=...)is(?=e|ing|ation)", "iz", word)
    word = re.sub(r"(?<=...)ie[sd]$", "y", word)
    word = re.sub(r"(?<=...)(?:ing|ed|ly)$|(?<=..[^su])s$", "", word)
    return re.sub(r"(?<=...)e$|(?<=([b-df-hj-km-rt-z]))\1$", "", word)


def tokens(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text)
    return TOKEN.findall(re.sub(r"\b(train|fit|test|cpu)time\b", r"\1 time", spaced))


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


@cache
def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning."""
    return frozenset(stem(word) for word in tokens(text) if word.lower() not in FUNCTION_WORDS)


def overlap(first: str, second: str) -> float:
    """The share of their terms that two texts have in common."""
    return len(terms(first) & terms(second)) / (len(terms(first) | terms(second)) or 1)


@dataclass(frozen=True, slots=True)
class Mention(Generic[K]):
    key: K
    start: int
    end: int


def find_mentions(text: str, names: Mapping[K, Iterable[str]]) -> list[Mention[K]]:
    """Where `text` uses any of the names, in reading order. The longer of two names wins."""
    words = list(TOKEN.finditer(text))
    spelled = [stem(word[0]) for word in words]
    places: dict[str, list[int]] = {}
    for at, word in enumerate(spelled):
        places.setdefault(word, []).append(at)
    found: set[tuple[int, int, K]] = set()
    for key, spellings in names.items():
        for name in spellings:
            wanted = TOKEN.findall(name)
            for at in places.get(stem(wanted[0]), ()) if wanted else ():
                same = spelled[at : at + len(wanted)] == [stem(word) for word in wanted]
                if same and (not _is_everyday(name) or words[at][0] == name):
                    found.add((words[at].start(), words[at + len(wanted) - 1].end(), key))
    kept: list[Mention[K]] = []
    for start, end, key in sorted(found, key=lambda hit: (hit[0] - hit[1], hit[0], str(hit[2]))):
        clashes = (m for m in kept if m.start < end and start < m.end)
        if all((m.start, m.end) == (start, end) for m in clashes):
            kept.append(Mention(key, start, end))
    return sorted(kept, key=lambda mention: mention.start)


def _is_everyday(name: str) -> bool:
    """`A` and `NONE` are names only as they are spelled."""
    return len(name) == 1 or (name.lower() in FUNCTION_WORDS and name.lower() != "ours")


def blank(text: str, mentions: Iterable[Mention[K]]) -> str:
    """`text` with the mentions struck out and every position kept."""
    for mention in mentions:
        text = text[: mention.start] + "§" * (mention.end - mention.start) + text[mention.end :]
    return text


def listing(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capitalised(text: str) -> str:
    """Names such as `mRNA` and `kNN` keep their case."""
    first = re.match(r"[^\W\d_]+", text)
    return text[0].upper() + text[1:] if first and first[0].islower() else text


def uncapitalised(text: str) -> str:
    return text[0].lower() + text[1:] if re.match(r"A |[A-Z][a-z]+\b(?!['’]s)", text) else text

"""Whether a reworded sentence still speaks of what its binding reads."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase

from claimlock.checks.lock.anchors import NUMBER, Anchor
from claimlock.checks.lock.values import reads, relation
from claimlock.core.units import parse_unit
from claimlock.evidence.model import Evidence, LabelColumn

_LEVELS = 500  # a column with more holds identifiers, which prose does not name
_COMMON = frozenset(
    "a an and are as at be by for from in is it no of on or per the to vs was we with".split()
)
_OPPOSITES = (
    ("higher more larger greater above increase rise rose gain up", "lower less fewer smaller below"
     " decrease fall fell drop reduce reduction cut loss lose down"),
    ("faster", "slower"),
    ("better improve outperform", "worse degrade underperform"),
    ("maximum max highest largest best", "minimum min lowest smallest worst"),
    ("mean average", "median"),
    ("before", "after"),
    ("with", "without"),
)  # fmt: skip


def doubt(
    old: Anchor, new: Anchor, binding: str, evidence: Evidence, aliases: Mapping[str, str]
) -> str:
    """What in the new wording suggests that the number means something else; "" if nothing."""
    before, after = _said(old), _said(new)
    was, now = _words(before), _words(after)
    own = _words(" ".join(_labels(binding)))
    own |= _words(" ".join(name for name, label in aliases.items() if _words(label) <= own))
    if lost := {word for word in was - now if _names(word, own)}:
        around = _words(f"{new.context} {new.section} {new.table}")
        gone = [word for word in lost if not _still_named(word, own, now | around)]
        if gone:
            return f'"{min(gone)}" is gone'
    rivals = _words(" ".join((*_neighbours(binding, evidence), *aliases)))
    for word in sorted((now - was) | (_lead_in(new) - _lead_in(old))):
        if _names(word, rivals) and not _names(word, own | _filter_words(binding)):
            return f'"{word}" names another result'
    dropped, added = _proper(before) - _proper(after), _proper(after) - _proper(before)
    dropped = {name for name in dropped if name.lower() not in after.lower()}
    added = {name for name in added if name.lower() not in before.lower()}
    if dropped and added:
        return f'"{min(dropped)}" became "{min(added)}"'
    kept, fresh = _stems(before), _stems(after)
    for one, other in (pair for both in _OPPOSITES for pair in (both, both[::-1])):
        if _stems(one) & (kept - fresh) and _stems(other) & (fresh - kept):
            return "a word became its opposite"
    if relation(old.parts[0]) and not relation(new.parts[0]):
        return "it no longer reads as a bound"
    if _negated(old) != _negated(new):
        return "a negation came or went"
    return ""


def unit_changed(old: Anchor, new: Anchor) -> bool:
    def unit(anchor: Anchor) -> tuple[str, float] | None:
        symbol = re.match(r"[ -]?(%|[^\W\d]+(?:/[^\W\d]+)?)", anchor.parts[2])
        symbol = re.search(r"[(\[]([^()\[\]]+)[)\]]", anchor.column) or symbol
        found = parse_unit(symbol[1]) if symbol else None
        if found is None and symbol and symbol[1] in ("thousand", "million", "billion", "k", "M"):
            return symbol[1][0].lower().replace("k", "t"), 1.0
        return (found.dimension, found.factor) if found else None

    return unit(old) != unit(new)


def _said(anchor: Anchor) -> str:
    left, _, right = anchor.parts
    return f"{left} # {right} {anchor.row} {anchor.column}"


def _tokens(text: str) -> list[str]:
    return re.findall(
        r"\d+\.\d+|[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text).lower()
    )


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") or word for word in _tokens(text) if word not in _COMMON}


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=...)(?:e|es|ed|s|ing)$", "", word) for word in _tokens(text)}


def _names(word: str, labels: set[str]) -> bool:
    """Result files shorten their words: `acc` is accuracy."""
    if word in labels or not word.isalpha():
        return word in labels
    return any(word[:end] in labels for end in range(3, len(word)))


def _still_named(word: str, own: set[str], words: set[str]) -> bool:
    labels = {label for label in own if _names(word, {label})}
    return any(_names(other, labels) for other in words)


def _lead_in(anchor: Anchor) -> set[str]:
    """The words since the last number, which most often say what this one is."""
    return _words(NUMBER.split(anchor.parts[0])[-1])


def _proper(text: str) -> set[str]:
    """Names that the evidence need not share: with a capital, or a digit. Not opening articles."""
    names = re.findall(r"\b[A-Z][\w-]*|\b[a-z]+[-_]?\d[\w-]*", text)
    openers = _COMMON | {"this", "these", "our", "here", "overall", "thus", "however", "finally"}
    return {name for name in names if name.lower() not in openers}


def _negated(anchor: Anchor) -> bool:
    return bool(re.search(r"\b(?:not|never|cannot|fails? to)\b|n['’]t\b", anchor.parts[0]))


def _labels(binding: str) -> Iterator[str]:
    for file, *rest in reads(binding):
        yield re.sub(r"^results/|\.\w+(?=#|$)", " ", str(file))
        for argument in rest:
            yield from map(str, argument.values() if isinstance(argument, dict) else [argument])


def _filter_words(binding: str) -> set[str]:
    filters = (part for read in reads(binding) for part in read if isinstance(part, dict))
    return _words(" ".join(str(name) for each in filters for name in each))


def _neighbours(binding: str, evidence: Evidence) -> Iterable[str]:
    """The labels of the other values in the files that the binding reads."""
    patterns = {str(file).partition("#")[0] for file, *_ in reads(binding)}
    files = {
        name for name in evidence.hashes for p in patterns if name == p or fnmatchcase(name, p)
    }
    found: set[str] = set()
    for table in evidence.tables:
        for column in table.columns if table.file in files else ():
            if not isinstance(column, LabelColumn):
                found.add(column.name)
            elif len(column.levels) <= _LEVELS:
                found.update(level for level in column.levels if level.count(" ") < 4)
    keys = (key for leaf in evidence.leaves if leaf.file in files for key in leaf.path)
    return found | {key for key in keys if isinstance(key, str)}

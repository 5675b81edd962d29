"""Gives each claim the id that it had before it was reworded or moved."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from claimlock.core.files import text_hash
from claimlock.gates.register.notes import content_words
from claimlock.gates.register.store import Stored

_ALIKE = 0.5


def recognise(claims: Sequence[tuple[str, str]], stored: Sequence[Stored]) -> list[Stored | str]:
    """For each (section, text), its stored entry, or a new id made from its words."""
    words = [content_words(text) for _, text in claims]
    earlier = [content_words(each.text) for each in stored]
    holding = defaultdict(list)
    for at, each in enumerate(earlier):
        for word in each or {""}:
            holding[word].append(at)
    pairs = []
    for index, (section, text) in enumerate(claims):
        for at, shared in Counter(a for w in words[index] or {""} for a in holding[w]).items():
            likeness = 2 * shared / max(len(words[index]) + len(earlier[at]), 1)
            if likeness >= _ALIKE:
                rank = (stored[at].text != text, -likeness, stored[at].section != section)
                pairs.append((rank, index, len(stored[at].id), stored[at].id, at))
    found: dict[int, Stored | str] = {}
    taken = set()
    for _, index, _, name, at in sorted(pairs):
        if index not in found and name not in taken:
            found[index] = stored[at]
            taken.add(name)
    taken |= {each.id for each in stored}
    for index, own in enumerate(words):
        if index not in found:
            name = stem = f"c{text_hash(' '.join(sorted(own)))[:8]}"
            copy = 1
            while name in taken:
                name = f"{stem}-{(copy := copy + 1)}"
            found[index] = name
            taken.add(name)
    return [found[index] for index in range(len(claims))]

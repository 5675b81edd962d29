"""G1: the venue, the topic, the sections and the names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from claimlock.core.project import SETTINGS
from claimlock.core.spans import Span
from claimlock.gates.criteria import criterion
from claimlock.gates.model import Blocker
from claimlock.gates.situation import Situation

_WORD = re.compile(r"(?<![\w./_^-])[A-Z][A-Za-z]{2,}(?:-?\d+)?(?![\w/_^]|\.\w)")
_COINED = re.compile(r"[a-z][A-Z]|\d")


@criterion("G1")
def scope(now: Situation) -> Iterator[Blocker]:
    if not now.venue:
        help = f'put `venue = "generic"`, or the name of the venue, at the top of {SETTINGS}'
        yield Blocker("no-venue", "the venue is not defined", help, waiver="never")
    if not now.outline.title:
        yield Blocker("no-topic", "the paper has no title", "give it one that names its topic")
    if not now.outline.sections:
        yield Blocker("no-sections", "the paper has no sections", "add their headings")


@criterion("G1")
def consistent_names(now: Situation) -> Iterator[Blocker]:
    """A coined name, such as ResNet-50, that is spelt in two ways. Plain words may vary."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    places: dict[str, Span] = {}
    for passage in (p for paper in now.papers for p in paper.passages if not now.plan):
        for found in _WORD.finditer(passage.text.plain) if passage.kind == "prose" else ():
            spellings[found[0].lower().replace("-", "")][found[0]] += 1
            if found[0] not in places:
                places[found[0]] = passage.text.span(*found.span())
    for name, counts in spellings.items():
        if len(counts) > 1 and any(_COINED.search(each) for each in counts):
            (usual, _), *others = counts.most_common()
            rare = [spelling for spelling, _ in others]
            yield Blocker(
                "inconsistent-name",
                f"{usual} is also spelt {' and '.join(rare)}",
                "spell it one way throughout",
                tuple(sorted(counts)),
                name=name,
                span=places[rare[0]],
            )

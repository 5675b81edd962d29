"""What is done with weaknesses once they are raised: merge them, and try to refute them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import get_args

from claimlock.agents.reviewer import schemas
from claimlock.agents.reviewer.asking import Inquiry, Step
from claimlock.agents.reviewer.model import Dropped, Severity, Weakness
from claimlock.literature.index.store import terms

# Shares of their words that two wordings of one point have in common.
_ALIKE_ON_ONE_PASSAGE, _ALIKE_ANYWHERE = 0.4, 0.8


def by_severity(weaknesses: Iterable[Weakness]) -> list[Weakness]:
    return sorted(weaknesses, key=lambda each: get_args(Severity).index(each.severity))


def merged(weaknesses: Iterable[Weakness]) -> list[Weakness]:
    """The gravest wording of each point, with all who raised it as its origin."""
    kept: list[Weakness] = []
    for each in by_severity(weaknesses):
        at = next((at for at, other in enumerate(kept) if _same_point(each, other)), None)
        if at is None:
            kept.append(each)
            continue
        origin = ", ".join(dict.fromkeys([*kept[at].origin.split(", "), each.origin]))
        works = tuple(dict.fromkeys([*kept[at].prior_work, *each.prior_work]))
        kept[at] = replace(kept[at], origin=origin, prior_work=works)
    return kept


def _same_point(one: Weakness, other: Weakness) -> bool:
    first, second = set(terms(one.text)), set(terms(other.text))
    shared = len(first & second) / (len(first | second) or 1)
    together = one.sentence in other.sentence or other.sentence in one.sentence
    return one.id == other.id or shared >= (_ALIKE_ON_ONE_PASSAGE if together else _ALIKE_ANYWHERE)


def surviving(
    inquiry: Inquiry, weaknesses: Sequence[Weakness], name: str, votes: int = 1
) -> list[Weakness]:
    """Those that most of `votes` readers fail to refute. Each reads the whole paper, alone."""
    named = {chr(ord("a") + at % 26) * (1 + at // 26): each for at, each in enumerate(weaknesses)}
    listed = {key: {"about": each.sentence, "problem": each.text} for key, each in named.items()}
    against: Counter[str] = Counter()
    reasons: dict[str, str] = {}
    for sample in range(votes if named else 0):
        schema, inputs = schemas.refutations(list(named)), {"criticisms": listed}
        refuted = {}
        for answer in inquiry.read(Step(name, "refute", schema, inputs, sample=sample)):
            for said in answer["refuted"]:
                # The words that a criticism attacks cannot also be the answer to it.
                found = inquiry.grounds.reading.locate(said["quote"])
                if found and found.span.text not in named[said["id"]].quote:
                    refuted[said["id"]] = f"{said['reason']} The paper says: “{said['quote']}”"
        against.update(refuted.keys())
        reasons |= refuted
    gone = [key for key in named if 2 * against[key] > votes]
    inquiry.dropped += [Dropped(name, named[key].text, "refuted", reasons[key]) for key in gone]
    return [each for key, each in named.items() if key not in gone]

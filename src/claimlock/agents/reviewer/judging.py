"""Compares a model's review with people's: the issues that they share, and which is better."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from claimlock.agents.reviewer.asking import Inquiry, Step
from claimlock.agents.reviewer.model import CHECKER, Review
from claimlock.literature.index.store import terms
from claimlock.tasks.schemas import list_of, object_of, one_of

QUALITIES = ("accuracy", "constructive_value", "depth", "significance")
_SHARED_TERMS, _SHARED_SHARE = 3, 0.3


@dataclass(frozen=True)
class HumanReview:
    text: str
    issues: tuple[str, ...]
    score: float  # higher is better, on any one scale
    favourable: bool


def issues_of(review: Review) -> list[str]:
    return [each.text for each in review.weaknesses if each.origin != CHECKER]


def matches_by_words(ours: Sequence[str], theirs: Sequence[str]) -> set[tuple[int, int]]:
    """A floor that needs no judge: it misses a paraphrase, and can pair two points on one topic."""
    first, second = ([set(terms(text)) for text in each] for each in (ours, theirs))
    return {
        (i, j)
        for i, one in enumerate(first)
        for j, other in enumerate(second)
        if len(one & other) >= max(_SHARED_TERMS, _SHARED_SHARE * min(len(one), len(other)))
    }


def matches_by_judge(
    judge: Inquiry, ours: Sequence[str], theirs: Sequence[str]
) -> set[tuple[int, int]] | None:
    """None if the judge gave no usable answer."""
    if not (ours and theirs):
        return set()
    first, second = (
        [f"{mark}{at}" for at in range(len(t))] for mark, t in (("a", ours), ("b", theirs))
    )
    pair = object_of(first=one_of(first), second=one_of(second))
    inputs = {
        "first": dict(zip(first, ours, strict=True)),
        "second": dict(zip(second, theirs, strict=True)),
    }
    schema = object_of(pairs=list_of(pair, 0, len(ours) + len(theirs)))
    answer = judge.ask(Step("overlap", "overlap", schema, inputs))
    if answer is None:
        return None
    return {(first.index(each["first"]), second.index(each["second"])) for each in answer["pairs"]}


def side_by_side(
    judge: Inquiry, review: Review, human: HumanReview, chance: random.Random
) -> dict[str, str] | None:
    """The winner on each quality, and who was shown `first`. The judge is not told who is who."""
    texts = {"model": _as_prose(review), "human": human.text}
    if not texts["model"]:
        return None
    order = chance.sample(list(texts), 2)
    inputs = {"first": texts[order[0]], "second": texts[order[1]]}
    winners = {"first": order[0], "second": order[1], "tie": "tie"}
    schema = object_of(**dict.fromkeys(QUALITIES, one_of(list(winners))))
    # Accuracy cannot be judged without the paper, so a judge that cannot hold it gets its opening.
    for paper in _openings(judge):
        answer = judge.ask(Step("comparison", "compare", schema, paper | inputs, max_tokens=100))
        if answer is not None:
            read = "whole" if "paper" in paper else "opening"
            return {"first": order[0], "read": read} | {q: winners[answer[q]] for q in QUALITIES}
    return None


def _openings(judge: Inquiry) -> list[dict[str, str]]:
    reading = judge.grounds.reading
    opening = [
        each.text.plain for each in reading.blocks if each.section == reading.blocks[0].section
    ]
    return [{"paper": reading.text}, {"opening_of_paper": " ".join(opening)}]


def _as_prose(review: Review) -> str:
    raised = (f"{w.text} {w.suggestion}" for w in review.weaknesses if w.origin != CHECKER)
    return " ".join([review.summary, *review.strengths, *raised, *review.questions]).strip()

"""The shapes of the reviewer's answers. They are short, so that a small model can finish them."""

from collections.abc import Sequence
from typing import get_args

from claimlock.agents.reviewer.model import Kind, Recommendation, Severity
from claimlock.tasks import Json
from claimlock.tasks.schemas import list_of, object_of, one_of, text_of

_SHORTEST = 6  # characters. Fewer state no problem.


def weakness(works: Sequence[str] = (), **more: Json) -> Json:
    """The quote comes first, so that the point is written about it."""
    return object_of(
        quote=text_of(300),
        problem=text_of(500, _SHORTEST),
        severity=one_of(get_args(Severity)),
        kind=one_of(get_args(Kind)),
        closed_when=text_of(300),
        **({"prior_work": list_of(one_of(works), 0, 3)} if works else {}),
        **more,
    )


def outline() -> Json:
    return object_of(
        contributions=list_of(text_of(300), 0, 4),
        method=text_of(600, 0),
        evaluation=text_of(600, 0),
        search_queries=list_of(text_of(100), 0, 3),
        questions_for_prior_work=list_of(text_of(200), 0, 2),
    )


def assessment(most: int, works: Sequence[str]) -> Json:
    return object_of(
        strengths=list_of(text_of(300), 0, 2),
        weaknesses=list_of(weakness(works), 0, most),
        questions=list_of(text_of(300), 0, 2),
    )


def refutations(ids: Sequence[str]) -> Json:
    each = object_of(id=one_of(ids), quote=text_of(300), reason=text_of(300))
    return object_of(refuted=list_of(each, 0, len(ids)))


def verdict() -> Json:
    def up_to(top: int) -> Json:
        return {"type": "integer", "minimum": 1, "maximum": top}

    return object_of(
        summary=text_of(900),
        limitations=list_of(text_of(300), 0, 3),
        soundness=up_to(4),
        presentation=up_to(4),
        contribution=up_to(4),
        overall=up_to(10),
        confidence=up_to(5),
        recommendation=one_of(get_args(Recommendation)),
    )

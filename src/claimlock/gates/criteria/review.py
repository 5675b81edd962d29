"""G6: a review is advice, and each of its points needs the owner's answer."""

from collections.abc import Iterator

from claimlock.gates.criteria import criterion
from claimlock.gates.model import Blocker, Unchecked
from claimlock.gates.reviews import answer_to, in_force, paper_hash, points
from claimlock.gates.situation import Situation


@criterion("G6")
def answered_reviews(now: Situation) -> Iterator[Blocker | Unchecked]:
    for point in points(now):
        answer, reason = answer_to(point, now.standing)
        if answer == "open":
            why = f": {reason}" if reason else ""
            yield Blocker(
                "open-point",
                f"this point of a review is neither accepted nor overridden{why}",
                f"run `claimlock accept {point.id}`, or `reject` it with a --reason",
                (point.hash,),
                "never",
                name=point.id.partition(":")[2],
                quote=point.text,
                awaits=point,
            )
    by_models = in_force(now)
    present = {paper_hash(now.papers), paper_hash(now.papers[:1])}
    if not by_models:
        yield Unchecked("no model has reviewed the paper; `claimlock review --model M` does that")
    elif not any(each.paper in present for each in by_models):
        yield Unchecked("the paper has changed since it was reviewed")

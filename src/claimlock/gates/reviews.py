"""The reviews that the ledger records, and what the owner made of each point.

The points are in the ledger itself, so that deleting a review's file answers none of them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from claimlock.gates.authority import Standing
from claimlock.gates.model import Item, item, seal
from claimlock.gates.sections import text_of
from claimlock.gates.situation import Situation
from claimlock.ledger import Entry
from claimlock.manuscript.model import Paper

ACTIVITY = "reviewing the paper"
Answer = Literal["accepted", "overridden", "open"]


@dataclass(frozen=True, slots=True)
class Recorded:
    """A review as the ledger has it. Its `points` leave out the checker's findings."""

    entry: Entry
    id: str
    model: str
    mode: str
    manuscript: str
    paper: str
    points: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Overrides:
    """How the owner answered the points that one model first raised in one month."""

    model: str
    month: str
    accepted: int
    overridden: int
    open: int

    @property
    def rate(self) -> float | None:
        decided = self.accepted + self.overridden
        return self.overridden / decided if decided else None


def paper_hash(papers: Sequence[Paper]) -> str:
    """Of what a reader sees, so that comments and layout do not outdate a review."""
    return seal([[*map(text_of, p.passages), *map(text_of, p.tables)] for p in papers])


def recorded(standing: Standing) -> Iterator[Recorded]:
    """Oldest first."""
    for entry in standing.ledger.entries:
        details = entry.content.details
        if details.get("activity") == ACTIVITY and isinstance(details.get("points"), dict):
            name, model, mode, manuscript, paper = (
                str(details.get(key)) for key in ("review", "model", "mode", "manuscript", "paper")
            )
            # The order of a stored object's keys is lost, and that of `review` is not.
            order = {text.partition(":")[0]: at for at, text in enumerate(entry.content.review)}
            listed = sorted(details["points"].items(), key=lambda pair: order.get(pair[0], 0))
            points = tuple(item(f"point:{key}", str(text), model) for key, text in listed)
            yield Recorded(entry, name, model, mode, manuscript, paper, points)


def in_force(now: Situation) -> list[Recorded]:
    """A review gives way only to a later one of its kind by the same model.

    One in which no model answered anything counts for nothing, and displaces nothing.
    """
    last: dict[tuple[str, str, str], list[Recorded]] = defaultdict(list)
    follows = now.standing.ledger.follows
    for each in (each for each in recorded(now.standing) if each.manuscript in now.mains):
        if not each.entry.content.details.get("tasks"):
            continue
        alike = last[each.model, each.mode, each.manuscript]
        alike[:] = [*(old for old in alike if not follows(each.entry, old.entry)), each]
    return [each for alike in last.values() for each in alike]


def points(now: Situation) -> list[Item]:
    return list({point.hash: point for each in in_force(now) for point in each.points}.values())


def answer_to(point: Item, standing: Standing) -> tuple[Answer, str]:
    """With the owner's reason. A point that was sent back or escalated is still open."""
    last = standing.on("point", point.hash, "G6")
    if last is None:
        return "open", ""
    if last.approves:
        return "accepted", last.decision.reason
    return "overridden" if last.decision.action == "reject" else "open", last.decision.reason


def review_items(now: Situation) -> Iterator[Item]:
    for point in points(now):
        answer, reason = answer_to(point, now.standing)
        yield item(point.id, f"{point.text}\n  {point.id} is {answer}{reason and f': {reason}'}")


def override_rates(standing: Standing) -> list[Overrides]:
    """Over every review there has been. A point that is raised again counts once."""
    answers: dict[tuple[str, str], list[Answer]] = defaultdict(list)
    seen = set()
    for each in recorded(standing):
        for point in (point for point in each.points if point.hash not in seen):
            seen.add(point.hash)
            answers[each.model, each.entry.time[:7]].append(answer_to(point, standing)[0])
    return [
        Overrides(*key, given.count("accepted"), given.count("overridden"), given.count("open"))
        for key, given in sorted(answers.items())
    ]

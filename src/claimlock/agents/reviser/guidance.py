"""Where a round's weaknesses come from, and how they enter the ledger."""

from collections.abc import Iterator, Sequence
from typing import get_args

from claimlock.agents.reviewer import schemas
from claimlock.agents.reviewer.model import CHECKER, Kind, Severity, Weakness
from claimlock.agents.reviewer.reading import Reading
from claimlock.agents.reviser.bench import Bench, excerpts, prompt, why_unanswered
from claimlock.agents.reviser.model import Concern, Revision, Turn, VenueReview
from claimlock.agents.reviser.venue import Point, points_of
from claimlock.tasks import Answered, Json, Runner, Task
from claimlock.tasks.schemas import list_of, object_of, one_of, text_of

_BATCH, _MOST_OWN = 12, 6
_ANSWERED = "The paper does what the reviewer asks."


def from_review(weaknesses: Sequence[Weakness], number: int) -> list[Concern]:
    return [
        Concern(
            "",
            number,
            CHECKER if each.rule else "our reviewer",
            each.text,
            each.kind,
            each.severity,
            each.criterion,
            each.sentence or each.quote,
            each.rule,
        )
        for each in weaknesses
    ]


def from_venue(reviews: Sequence[VenueReview], runner: Runner) -> tuple[list[Concern], list[str]]:
    """Each in the reviewer's own words, and what was set aside. A model only sorts them."""
    concerns, aside = [], []
    for review in reviews:
        points = points_of(review)
        for start in range(0, len(points), _BATCH):
            batch = {f"p{n}": each for n, each in enumerate(points[start : start + _BATCH], 1)}
            outcome = runner.ask(_sorting(batch))
            sorted_ = (
                outcome.value["weaknesses"] if isinstance(outcome, Answered) else _unsorted(batch)
            )
            for each in sorted_:
                said = " ".join(
                    point.text for name, point in batch.items() if name in each["points"]
                )
                labels = each["kind"], each["severity"], each["closed_when"]
                concerns.append(Concern("", 1, review.name, said, *labels))
            used = {name for each in sorted_ for name in each["points"]}
            aside += [
                f"{review.name}: {each.text}" for name, each in batch.items() if name not in used
            ]
    return concerns, aside


def _sorting(batch: dict[str, Point]) -> Task:
    def validate(answer: Json) -> list[str]:
        used = {name for each in answer["weaknesses"] for name in each["points"]}
        missed = (name for name, point in batch.items() if point.asks and name not in used)
        return [f"{name} was filed as a criticism, and must be in a weakness" for name in missed]

    weakness = object_of(
        points=list_of(one_of(list(batch)), 1, len(batch)),
        kind=one_of(get_args(Kind)),
        severity=one_of(get_args(Severity)),
        closed_when=text_of(300),
    )
    inputs = {name: {"under": each.heading, "text": each.text} for name, each in batch.items()}
    schema = object_of(weaknesses=list_of(weakness, 0, len(batch)))
    return Task("revise sort", prompt("sort"), inputs, schema, validate, max_tokens=1200)


def _unsorted(batch: dict[str, Point]) -> list[Json]:
    """Without a usable answer no criticism may be lost, so all but plain praise is one."""
    praise = ("summary", "paper summary", "strength", "strengths", "pros")
    return [
        {"points": [name], "kind": "execution", "severity": "major", "closed_when": _ANSWERED}
        for name, point in batch.items()
        if point.heading.lower() not in praise
    ]


def from_self(bench: Bench, number: int) -> Iterator[Concern]:
    """The control: the same prompt in every round, and no review."""
    reading = Reading(bench.checked(bench.revision.files).papers)
    whole = Concern("", number, "", reading.title, "execution", "major", "")

    def validate(answer: Json) -> list[str]:
        quotes = (each["quote"] for each in answer["weaknesses"])
        return [
            f"“{each}” is not a passage of the paper" for each in quotes if not reading.locate(each)
        ]

    def task(room: int) -> Task:
        schema = object_of(weaknesses=list_of(schemas.weakness(), 0, _MOST_OWN))
        inputs = excerpts({"paper": reading.text}, whole, room)
        return Task(
            "revise self", prompt("self"), inputs, schema, validate, None, 1500, sample=number
        )

    outcome = bench.ask(task)
    if not isinstance(outcome, Answered):
        bench.revision.note(f"round {number} had no guidance: {why_unanswered(outcome)[0]}")
        return
    for each in outcome.value["weaknesses"]:
        said = each["problem"], each["kind"], each["severity"], each["closed_when"], each["quote"]
        yield Concern("", number, "the scientist", *said)


def enter(revision: Revision, raised: Sequence[Concern], judge: Runner, number: int) -> None:
    """Add those that are new. One that was resolved and is raised again is open again."""
    repeats = _repeats(revision, raised, judge)
    for at, concern in enumerate(raised):
        if (known := repeats.get(at)) is None:
            concern.id = f"W{len(revision.concerns) + 1}"
            revision.concerns.append(concern)
        elif known.status == "resolved":
            again = f"a fresh review raised it again: {concern.text}"
            known.turns.append(Turn(number - 1, "partly resolved", again))


def _repeats(revision: Revision, raised: Sequence[Concern], judge: Runner) -> dict[int, Concern]:
    by_text = {(each.rule, each.text): each for each in revision.concerns}
    found = {
        at: by_text[key]
        for at, each in enumerate(raised)
        if (key := (each.rule, each.text)) in by_text
    }
    earlier = {each.id: each for each in revision.concerns if not each.rule}
    new = {
        f"n{at}": each.text for at, each in enumerate(raised) if at not in found and not each.rule
    }
    if earlier and new:
        pair = object_of(new=one_of(list(new)), earlier=one_of(list(earlier)))
        inputs = {"earlier": {name: each.text for name, each in earlier.items()}, "new": new}
        schema = object_of(same=list_of(pair, 0, len(new)))
        outcome = judge.ask(Task("revise match", prompt("match"), inputs, schema, max_tokens=500))
        for each in outcome.value["same"] if isinstance(outcome, Answered) else ():
            found[int(each["new"][1:])] = earlier[each["earlier"]]
    return found

"""The rounds of a revision. Each step is decided from what is stored, so it resumes anywhere."""

from collections.abc import Callable
from typing import get_args

from claimlock.agents.reviewer.findings import from_findings
from claimlock.agents.reviewer.model import Review, Severity
from claimlock.agents.reviser import guidance
from claimlock.agents.reviser.bench import Bench
from claimlock.agents.reviser.lock import words_in
from claimlock.agents.reviser.model import Concern, Version
from claimlock.agents.reviser.turn import take_turn
from claimlock.literature.search.scope import Scope
from claimlock.tasks import Runner

_PROGRESS = ("unresolved", "partly resolved", "resolved")


def run_rounds(
    bench: Bench, rounds: int, review: Callable[[Version], Review], judge: Runner, scope: Scope
) -> str:
    """Returns why it stopped. `review` reads one version afresh."""
    revision = bench.revision
    while True:
        version = revision.versions[-1]
        number = version.number + 1
        if revision.gathered < number:
            bench.say(f"Reviewing version {version.number}")
            fresh = review(version)
            version.score = fresh.scores.overall if fresh.scores else None
            for skipped in fresh.not_checked:
                revision.note(f"not checked in a review: {skipped}")
            bench.save()
            _gather(bench, fresh, number, judge, is_last=number > rounds)
        if version.number and not any(
            _advanced(each, version.number) for each in revision.concerns
        ):
            return f"round {version.number} closed nothing"
        if not any(each.is_open for each in revision.concerns):
            return "no weakness is left that a revision could close"
        if number > rounds:
            return f"the last round, {version.number}, is done"
        bench.say(f"Round {number}")
        gravest_first = sorted(
            revision.concerns, key=lambda c: get_args(Severity).index(c.severity)
        )
        for concern in gravest_first:
            if concern.is_open and not any(turn.round == number for turn in concern.turns):
                take_turn(bench, concern, number, judge, scope)
        if revision.files == version.files:
            return f"round {number} changed nothing"
        words = words_in(bench.checked(revision.files).papers[0])
        revision.versions.append(Version(number, revision.files, words))
        bench.save()


def _gather(bench: Bench, fresh: Review, number: int, judge: Runner, *, is_last: bool) -> None:
    """After the last round too, so that what a fresh review still finds is not called resolved."""
    revision = bench.revision
    if revision.guidance == "self":
        if is_last:
            return
        raised = list(guidance.from_self(bench, number))
    elif revision.guidance == "venue" and number == 1:
        raised, revision.set_aside = guidance.from_venue(revision.venue_reviews, judge)
        checked = bench.checked(revision.files)
        errors = (each for each in checked.findings if each.severity == "error")
        raised += guidance.from_review(list(from_findings(errors, checked.papers)), number)
    else:
        # A paper can have hundreds of untraced numbers, and they are `bind`'s work.
        worth = [each for each in fresh.weaknesses if not each.rule or each.severity != "minor"]
        raised = guidance.from_review(worth, number)
    guidance.enter(revision, raised, judge, number)
    revision.gathered = number
    bench.save()


def _advanced(concern: Concern, number: int) -> bool:
    def reached(last: int) -> int:
        statuses = [turn.status for turn in concern.turns if turn.round <= last]
        return _PROGRESS.index(statuses[-1]) if statuses and statuses[-1] in _PROGRESS else 0

    return reached(number) > reached(number - 1)

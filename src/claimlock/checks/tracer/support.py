"""What the traced numbers around a number say about it."""

from collections import defaultdict
from collections.abc import Iterable

from claimlock.checks.tracer.facts import Facts
from claimlock.checks.tracer.judge import Outcome
from claimlock.checks.tracer.labels import is_one_sided

# Keys are names; a statistic is the negative key -1 - stat.
Votes = dict[int, float]


def votes_of(facts: Facts, outcome: Outcome) -> Votes:
    """For each name, the chance that the number's fact has it, were the match no coincidence."""
    total = sum(option.chance for option in outcome.matches)
    votes: Votes = defaultdict(float)
    for option in outcome.matches:
        names = facts[option.facts[0]].names & facts[option.facts[:2][-1]].names
        names -= {name for name in names if is_one_sided(facts.labels[name])}
        names |= {twin for name in names for twin in facts.twins.get(name, ())}
        for name in (names - {0}) | {-1 - facts[option.facts[0]].stat}:
            votes[name] += option.chance / total
    return votes


def habits(facts: Facts, outcomes: Iterable[Outcome]) -> tuple[int, ...]:
    """A paper that gives the median of one measure twice will give it again, and not the mean."""
    seen: dict[int, set[float]] = defaultdict(set)
    for outcome in outcomes:
        if outcome.status == "traced" and outcome.confidence > 0.7:
            for option in outcome.matches[:4]:
                if option.is_direct and option.chance > 0.2 * outcome.matches[0].chance:
                    seen[int(facts.sort[option.facts[0]])].add(option.value)
    return tuple(sorted(sort for sort, values in seen.items() if sort and len(values) > 1))


def facts_of(outcome: Outcome) -> tuple[int, ...]:
    """The facts that a value is, or should have been."""
    options = {"traced": outcome.matches[:8], "mismatch": outcome.options[:1]}.get(
        outcome.status, []
    )
    return tuple(option.facts[0] for option in options)


def tally(ballots: Iterable[tuple[float, Votes]]) -> tuple[float, Votes]:
    total = 0.0
    votes: Votes = defaultdict(float)
    for weight, ballot in ballots:
        total += weight
        for name, share in ballot.items():
            votes[name] += weight * share
    return total, votes


def split(votes: Votes) -> tuple[Votes, Votes]:
    """The votes for names, and those for statistics."""
    names = {name: share for name, share in votes.items() if name > 0}
    return names, {-1 - name: share for name, share in votes.items() if name < 0}

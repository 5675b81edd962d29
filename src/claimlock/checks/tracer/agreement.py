"""The labels on which the cells of a table's rows, columns and headings agree."""

from collections import defaultdict
from itertools import islice

from claimlock.checks.tracer.cells import Entry, Group
from claimlock.checks.tracer.support import Votes, tally

_TABLE: Group = ("table",)
_SAMPLE = 60  # cells that stand for a large group


def members_of(entries: list[Entry]) -> dict[Group, list[Entry]]:
    members: dict[Group, list[Entry]] = defaultdict(list)
    for entry in entries:
        for group in entry.groups:
            members[group].append(entry)
    return members


def agreements(entries: list[Entry]) -> list[Votes]:
    """For each cell, the labels on which the other cells of any of its groups agree."""
    if not entries:
        return []
    poll = _Poll(entries)
    return [poll.for_cell(entry) for entry in entries]


def _weight(entry: Entry) -> float:
    return entry.outcome.confidence if entry.outcome.confidence > 0.15 else 0.0


class _Poll:
    def __init__(self, entries: list[Entry]) -> None:
        self.members = members_of(entries)
        self.groups = {entry: set(entry.groups) for entry in entries}
        self.heard = {group: list(filter(_weight, cells)) for group, cells in self.members.items()}
        self.totals = {
            group: tally((_weight(entry), entry.votes) for entry in cells)
            for group, cells in self.heard.items()
        }
        self.whole = self._agreed(_TABLE)

    def _agreed(self, group: Group, without: Entry | None = None) -> Votes:
        total, votes = self.totals[group]
        own, mine = (_weight(without), without.votes) if without else (0.0, {})
        rest = total - own
        shares = ((n, (v - own * mine.get(n, 0.0)) / rest) for n, v in votes.items() if rest > 0.3)
        return {name: share * rest / (rest + 0.2) for name, share in shares if share > 0.6}

    def for_cell(self, entry: Entry) -> Votes:
        alone = len(self.members[entry.cell]) == 1
        support: Votes = {}
        for group in entry.groups:
            shares_statistic = group[0] == "column" or (group[0] == "row" and alone)
            for name, share in self._passed_on(group, entry).items():
                if name > 0 or shares_statistic:
                    firm = share * 0.7 if group == _TABLE and share < 0.9 else share
                    support[name] = max(support.get(name, 0.0), firm)
        return support

    def _passed_on(self, group: Group, entry: Entry) -> Votes:
        """Mates that all lie in another row, column or block pass on none of its labels."""
        votes = self._agreed(group, entry)
        heard = self.heard[group]
        mates = [mate for mate in heard[:: len(heard) // _SAMPLE + 1] if mate is not entry]
        if not votes or not mates or group[0] == "cell":
            return votes
        for foreign in mates[0].groups:
            if foreign in self.groups[entry] or foreign[0] == "cell":
                continue
            if sum(foreign in self.groups[mate] for mate in mates) <= 0.6 * len(mates):
                continue
            outside = (other for other in self.heard[foreign] if group not in self.groups[other])
            beyond = list(islice(outside, _SAMPLE))
            theirs = (
                tally((1 / len(beyond), other.votes) for other in beyond)[1] if beyond else votes
            )
            widespread = len(self.heard[_TABLE]) > len(self.heard[foreign]) + 1
            votes = {
                name: share
                for name, share in votes.items()
                if theirs.get(name, 0) < 0.6 or (widespread and self.whole.get(name, 0) > 0.85)
            }
        return votes

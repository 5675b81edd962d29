"""Finds, for a token of one wording, the token that stands in its place in the other."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby

from claimlock.checks.drift.reading import CONTENT, Reading, Token, keys

_REACH = 40  # tokens on each side
_CLEARLY = 0.35  # by which a crosswise pairing must be nearer than the straight one


@dataclass(frozen=True)
class Versions:
    """Two wordings of one claim."""

    old: Reading
    new: Reading

    @cached_property
    def shared(self) -> set[str]:
        return keys(self.old) & keys(self.new)

    @cached_property
    def _surroundings(self) -> dict[Token, dict[str, float]]:
        return {}

    def nearness(self, old: Token, new: Token) -> float:
        """How far the two stand among the same words."""
        before, after = self._around(old, self.old), self._around(new, self.new)
        return sum(min(weight, after.get(key, 0.0)) for key, weight in before.items())

    def _around(self, token: Token, reading: Reading) -> dict[str, float]:
        if token not in self._surroundings:
            weights = self._surroundings[token] = {}
            for side in (reading[: token.at][::-1], reading[token.at + 1 :]):
                near = (t for t in side[:_REACH] if t.kind in CONTENT and t.key in self.shared)
                for distance, other in enumerate(near):
                    close = 1.0 if other.segment == token.segment else 0.2
                    close *= 1.0 if other.clause == token.clause else 0.5
                    weights[other.key] = max(weights.get(other.key, 0), close / (1 + distance / 3))
        return self._surroundings[token]

    def same_clause(self, old: Token, new: Token) -> bool:
        """Whether the two cues bear on the same statement."""
        before, after = self._clause(old, self.old), self._clause(new, self.new)
        governed = self.governed(old, self.old), self.governed(new, self.new)
        if not before or not after:
            return True
        if all(telling := [each - self._recurring for each in governed]):
            governed = telling[0], telling[1]
        if governed[0] & governed[1]:
            return True
        before, after = before - self._recurring or before, after - self._recurring or after
        clauses = (keys(list(tokens)) for _, tokens in groupby(self.new, lambda t: t.clause))
        return len(before & after) >= max(1, *(len(before & clause) for clause in clauses))

    @cached_property
    def _recurring(self) -> set[str]:
        """Keys that are in several clauses of both wordings, and so tell none apart."""
        counts = [
            Counter(key for key, _ in {(token.key, token.clause) for token in side})
            for side in (self.old, self.new)
        ]
        return {key for key in self.shared if min(counts[0][key], counts[1][key]) > 1}

    def _clause(self, token: Token, reading: Reading) -> set[str]:
        return (
            keys([t for t in reading if t.clause == token.clause and t is not token]) & self.shared
        )

    def governed(self, token: Token, reading: Reading) -> set[str]:
        rest = reading[token.at + 1 :]
        if any(other.word == "that" for other in rest[:2]):
            return keys([t for t in rest if t.sentence == token.sentence]) & self.shared
        return keys([t for t in rest if t.clause == token.clause]) & self.shared

    def pair(
        self, old: Reading, new: Reading, fits: Callable[[Token, Token], bool] = lambda a, b: True
    ) -> tuple[list[tuple[Token, Token]], list[Token], list[Token]]:
        """Pairs, nearest and most alike first; then the firm tokens that were lost and gained."""

        def rank(pair: tuple[Token, Token]) -> float:
            a, b = pair
            alike = 0.3 * (a.key == b.key) + 0.3 * ((a.sense, a.level) == (b.sense, b.level))
            return 10.0 * (a.soft + b.soft) - self.nearness(a, b) - alike

        # A soft cue that both wordings have is its own partner, and stands in for nothing.
        kept = {a.key for a in old if a.soft} & {b.key for b in new if b.soft}
        old, new = ([t for t in side if not (t.soft and t.key in kept)] for side in (old, new))
        possible = [(a, b) for a in old for b in new if not (a.soft and b.soft) and fits(a, b)]
        pairs, taken = [], set[Token]()
        for a, b in sorted(possible, key=rank):
            if a not in taken and b not in taken:
                pairs.append((a, b))
                taken |= {a, b}
        lost, gained = ([t for t in side if t not in taken and not t.soft] for side in (old, new))
        return pairs, lost, gained

    def crossed(self, pairs: list[tuple[Token, Token]]) -> Iterator[tuple[Token, Token]]:
        """Old tokens that each now stand where the other stood."""
        for (a, a_now), (b, b_now) in combinations(pairs, 2):
            if a.key != b.key:
                straight = self.nearness(a, a_now), self.nearness(b, b_now)
                across = self.nearness(a, b_now), self.nearness(b, a_now)
                if sum(across) > sum(straight) + _CLEARLY and min(across) >= min(straight):
                    yield a, b

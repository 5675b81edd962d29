"""Decides which of the names in a sentence a number belongs to."""

import math
import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest

from claimlock.checks.tracer.labels import Stat, is_measure_word
from claimlock.checks.tracer.names import Names, Naming
from claimlock.checks.tracer.reading import Reading
from claimlock.checks.tracer.words import FUNCTION_WORDS, split_words, stems

_MAX_NAMINGS = 70  # in one sentence; the rest are faint echoes of these
_REFERENCE = re.compile(
    r"(?i)\b(?:than|over|versus|vs\.?|against|compared (?:to|with)|relative to|unlike"
    r"|above|below|from"
    r"|outperform\w*|beat\w*|exceed\w*|surpass\w*|follow\w*|trail\w*|contrast to)"
    r"(?: (?:that|those) of)?(?: (?:the|an?|even|both))*(?: [\w-]+)? $"
)
_SYMBOL_OF_NEXT = re.compile(r"(?:\([\d., ]+\))? ?= ?[-−]?\d*\.\d")
_ALLOTTED = re.compile(r" (?:[a-z]+s )?(?:were [a-z]+ed )?to (?:the )?")  # "150 to placebo"
_ID = re.compile(r".*(?:[_ .](?i:id|no|nr|idx|index|number)|[a-z]I[dD])=\d+")
_LINKS = frozenset(
    "for on in with of at by when using under among across per receiving received".split()
)
_BREAK = re.compile(r"(?i)[,;:]|\b(?:and|but|while|whereas|which|or|vs|versus|to|than|compared)\b")
_COORDINATES = re.compile(r"(?i),|\b(?:and|or|vs|versus)\b")
_QUALIFIER = re.compile(
    r"(?i)\b(?:on|for|in|among|without|when|after|under|using|excluding|if|at)\b((?: [\w-]+){1,4})"
)
_GENERAL = stems(
    "average total all test held out data set dataset item sample example task"
    " experiment evaluation study"
    " our result table figure fig section contrast particular addition comparison"
    " benchmark case term model"
    " method approach each every instance general overall performance same both least"
    " most best group"
)


@dataclass
class Said:
    """How plainly the words tie a number to each name, from 0 to 1."""

    strengths: dict[int, float] = field(default_factory=dict)
    namings: dict[int, Naming] = field(default_factory=dict)
    references: set[int] = field(default_factory=set)  # the names after "than" or "compared with"
    foreign: bool = False
    qualified: bool = False  # the clause narrows its subject in words that name no label


class Sentence:
    def __init__(self, plain: str, readings: list[Reading], names: Names) -> None:
        self.plain = plain
        self.facts = names.facts
        self.words = split_words(plain)
        self.namings = sorted(nlargest(_MAX_NAMINGS, names.find(plain), key=lambda n: n.strength))
        self._trailed: dict[int, list[int]] = {}
        self._tied: dict[Naming, list[Reading]] = {}
        self._starts = [word.start for word in self.words]
        self.values = [reading for reading in readings if not self.is_name(reading)]
        self._heads = sorted({self._extent(reading) for reading in self.values})
        self._bracketed = {self._extent(r)[1] for r in self.values if plain[r.end - 1] in ")]"}
        self._references = {
            naming
            for naming in self.namings
            if _REFERENCE.search(self._before(naming.positions[0]))
        }

    @cached_property
    def _rivals(self) -> dict[Naming, list[Naming]]:
        """For each naming, those of its rivals, in other words, that are about as full."""
        facets = self.facts.facets
        return {
            naming: [
                other
                for other in self.namings
                if facets[naming.name] & facets[other.name]
                and other.strength >= 0.75 * naming.strength
                and other.name != naming.name
                and set(other.positions).isdisjoint(naming.positions)
            ]
            for naming in self.namings
        }

    def _before(self, position: int) -> str:
        start = self.words[position].start
        return self.plain[max(start - 50, 0) : start]

    def position(self, offset: int) -> int:
        return bisect_left(self._starts, offset)

    def _extent(self, reading: Reading) -> tuple[int, int]:
        unit = (
            re.match(r" ?[\w%]*/\w+", self.plain[reading.end : reading.end + 20])
            if reading.unit
            else None
        )
        end = reading.end + (unit.end() if unit else 0)
        return self.position(reading.start), max(self.position(end) - 1, 0)

    def is_reference(self, naming: Naming) -> bool:
        return naming in self._references

    def is_name(self, reading: Reading) -> bool:
        """Whether the number is part of a label, as in `run 3` or `64 threads`."""
        at = self.position(reading.numeral.start)
        if reading.numeral.written.endswith(".0") and Stat.MEAN in reading.cues:
            return False
        return any(
            at in naming.positions
            and len(naming.positions) > 1
            and naming.strength > 0.7
            and not (reading.counts and at == naming.positions[0] and self._is_serial(naming))
            and (not _ID.fullmatch(self.facts.labels[naming.name]) or self._follows(naming, at))
            and naming.name not in self.facts.measures - self._digit_measures(naming)
            for naming in self.namings
        )

    def _follows(self, naming: Naming, at: int) -> bool:
        """`student_id=48` is named by "student 48", and not by "48 students" or "students, 48"."""
        return at - 1 in naming.positions and self.gap(at - 1, at).strip() in ("", "#", "-", "=")

    def _is_serial(self, naming: Naming) -> bool:
        """`12 patients` does not name `patient_12`."""
        return bool(re.fullmatch(r"[^\d=]+\d+", self.facts.labels[naming.name]))

    def _digit_measures(self, naming: Naming) -> set[int]:
        adjacent = naming.positions[-1] - naming.positions[0] <= len(naming.positions)
        return {naming.name} if adjacent else set()

    def gap(self, left: int, right: int) -> str:
        return self.plain[self.words[left].end : self.words[right].start] if left < right else ""

    def said(self, reading: Reading) -> Said:
        first, last = self._extent(reading)
        own = self.position(reading.numeral.start)
        peers = (reading.head or reading).peers
        outer = (self._extent(peers[0])[0], self._extent(peers[-1])[1]) if peers else (first, last)
        unit = (
            re.match(r" ?\w*/\w+| ?[A-Za-z]*[a-z][A-Z]\w*", reading.numeral.after)
            if reading.unit
            else None
        )
        inside = range(own, self.position(reading.numeral.end + (unit.end() if unit else 0)))
        namings = [
            n
            for n in self.namings
            if own not in n.positions and not set(n.positions).issubset(inside)
        ]
        weights = {naming: self._nearness(naming, *outer, reading) for naming in namings}
        firm = {naming for naming, weight in weights.items() if weight >= 1}
        order = self._in_order(namings, peers, outer, reading.head or reading) if peers else {}
        said = Said()
        for naming, weight in weights.items():
            rivals = [other for other in self._rivals[naming] if other in weights]
            if naming in order:
                weight = order[naming]
            elif naming not in firm and not peers:
                weight *= self._among_rivals(naming, rivals, weights, first, reading)
            elif naming not in firm and any(order.get(other) == 1 for other in rivals):
                weight *= 0.5
            is_measure = naming.name in self.facts.measures
            if (
                peers
                and not order
                and not is_measure
                and not (naming in firm and naming.positions[0] > last)
            ):
                weight = min(weight, 0.58)  # the listed values differ in something, maybe in this
            if is_measure and naming not in firm and self._is_for_another_unit(naming, reading):
                weight *= 0.4
            strength = min(weight, 1.0) * naming.strength
            if strength > said.strengths.get(naming.name, 0.0):
                said.strengths[naming.name] = strength
                said.namings[naming.name] = naming
            if naming in self._references and naming.strength > 0.6:
                said.references.add(naming.name)
        said.qualified = self._is_qualified(reading)
        named = {at for naming in self.namings for at in naming.positions}
        beside = [
            at for at in (first - 1, first - 2, last + 1, last + 2) if 0 <= at < len(self.words)
        ]
        said.foreign = any(
            at not in named
            and is_measure_word(self.words[at].stem)
            and not re.fullmatch(r"times|yields|\w+(?:ed|ing)", self.words[at].raw)
            and self._nearness(Naming(0, (at,), 1.0), first, last, reading) >= 1
            for at in beside
        )
        return said

    def _nearness(self, naming: Naming, first: int, last: int, reading: Reading) -> float:
        start, end = naming.positions[0], naming.positions[-1]
        opening = self._bracket(reading)
        if end > last and _SYMBOL_OF_NEXT.match(self.plain, self.words[end].end):
            return 0.25
        if start > last:
            escapes = opening is not None and ")" in self.gap(last, start)
            if (
                self._follows_closely(last, start)
                and not escapes
                and (naming not in self._references or reading.derived)
            ):
                return 1.0
            return 0.4 + 0.3 * math.exp((last - start) / 7)
        if end >= first:
            return 0.9
        gap = self.gap(end, first) if first < len(self.words) else ""
        if re.fullmatch(r"\)?(?:'s|’s)? ?(?:[(=:<>≈]|of|was|is|were|ones? \()? ?", gap):
            return 1.0
        if (
            opening is not None
            and naming.name not in self.facts.measures
            and self.words[end].end <= opening
        ):
            lead = self.plain[self.words[end].end : opening]
            if re.fullmatch(r"(?: (?:group|arm|condition|model|method|treatment)s?)? ?", lead):
                return 1.0  # what stands in brackets is about the thing named just before them
        weight = 0.66 + 0.33 * math.exp((end - first) / 8)
        if (
            re.match(r"(?:\([\d., ]+\))? ?=", self.plain[self.words[end].end :])
            and not reading.head
        ):
            weight *= 0.4  # it is another number's symbol
        if gap.count(")") > gap.count("("):
            weight *= 0.7
        return weight * (0.85 if ";" in gap else 1.0)

    def _bracket(self, reading: Reading) -> int | None:
        """Where the brackets that hold the number open, if they hold more than a lone value."""
        inside = re.search(
            r"\((?:[^()]|\([^()]*\))*$", self.plain[max(reading.start - 60, 0) : reading.start]
        )
        if inside is None or "=" not in inside[0] or re.search(r";|\bvs\b", inside[0]):
            return None
        return reading.start - len(inside[0])

    def _follows_closely(self, last: int, start: int) -> bool:
        """As in `89% accuracy` or `0.8 for the small model`."""
        gap = self.gap(last, start)
        gap = gap[1:] if last in self._bracketed and gap.startswith((")", "]")) else gap
        if _ALLOTTED.fullmatch(gap):
            return True
        if (
            start - last > 8
            or _BREAK.search(gap)
            or any(last < at < start for at, _ in self._heads)
        ):
            return False
        between = [word.raw.lower() for word in self.words[last + 1 : start]]
        if "(" in gap:
            return len(between) <= 1
        return (len(between) <= 2 and ")" not in gap) or not _LINKS.isdisjoint(between[:5])

    def _among_rivals(
        self,
        naming: Naming,
        rivals: list[Naming],
        weights: dict[Naming, float],
        first: int,
        reading: Reading,
    ) -> float:
        start = naming.positions[0]
        if reading.derived:  # a difference is about both sides
            if naming.name not in self.facts.measures or not rivals:
                return 1.0
        elif reading.contrast and naming.name not in self.facts.measures:
            if naming in self._references:
                return 1.25
            return 0.45 if not rivals or any(r in self._references for r in rivals) else 0.8
        elif naming in self._references and naming.name not in self.facts.measures:
            return 0.55
        if any(weights[other] >= 1 for other in rivals):
            return 0.5
        earlier = [
            other
            for other in rivals
            if other.positions[0] < first
            and other not in self._references
            and not self._is_taken(other, first)
        ]
        if start > first:
            if (
                naming.name not in self.facts.measures
                and all(self._is_taken(each, first) for each in (naming, *rivals))
                and rivals
            ):
                return 0.45  # each of them has a later number of its own
            return 0.6 if earlier else 1.0
        own_phrase = re.match(r" ?[\w%/]* (?:for|on|in|with) ", self.plain[reading.end :])
        if (
            earlier
            or ((own_phrase or reading.moved_from) and naming.name not in self.facts.measures)
        ) and self._is_taken(naming, first):
            return 0.55
        nearer = [other for other in earlier if other.positions[0] > start]
        joined = all(self._are_listed(naming, other) for other in nearer)
        return 1.0 if joined else 0.55

    def _are_listed(self, left: Naming, right: Naming) -> bool:
        end, start = left.positions[-1], right.positions[0]
        return (
            start - end <= 3
            and not any(end < at < start for at, _ in self._heads)
            and bool(_COORDINATES.search(self.gap(end, start)))
        )

    def _is_taken(self, naming: Naming, first: int) -> bool:
        """Whether the name trails another number, which it then belongs to."""
        start = naming.positions[0]
        if start not in self._trailed:
            earlier = ((at, last) for at, last in self._heads if last < start)
            self._trailed[start] = [
                at for at, last in earlier if self._follows_closely(last, start)
            ]
        return any(at != first for at in self._trailed[start])

    def _is_for_another_unit(self, naming: Naming, reading: Reading) -> bool:
        """Whether a measure is tied to a number of another sort: `89% accuracy on 500 items`."""
        if naming not in self._tied:
            heads = (other for other in self.values if other.head is None)
            self._tied[naming] = [
                o for o in heads if self._nearness(naming, *self._extent(o), o) >= 1
            ]
        tied = self._tied[naming]
        head = reading.head or reading
        return (
            bool(tied)
            and not reading.derived
            and all(
                (other.unit and other.unit.dimension, other.counts)
                != (head.unit and head.unit.dimension, head.counts)
                and not other.derived
                and head.role != "p"
                for other in tied
            )
        )

    def _in_order(
        self, namings: list[Naming], peers: list[Reading], outer: tuple[int, int], head: Reading
    ) -> dict[Naming, float]:
        """Pairs a list of values with a list of as many rival names, as "respectively" asks."""
        strong = sorted((n for n in namings if n.strength >= 0.6), key=lambda n: -n.strength)
        best: tuple[float, list[Naming]] = (math.inf, [])
        masks = {self.facts.facets[naming.name] for naming in strong}
        for facet in sorted(
            {1 << at for mask in masks for at in range(mask.bit_length()) if mask >> at & 1}
        ):
            listed: list[Naming] = []
            for naming in strong:
                clash = any(set(naming.positions) <= set(other.positions) for other in listed)
                if facet & self.facts.facets[naming.name] and not clash:
                    listed.append(naming)
            listed.sort(key=lambda naming: (naming.positions[-1], naming.positions))
            before = _distinct([n for n in listed if n.positions[0] < outer[0]][::-1])[::-1]
            after = _distinct([n for n in listed if n.positions[0] > outer[1]])
            for run in (before[-len(peers) :], after[: len(peers)]):
                if len(run) == len(peers):
                    distance = min(abs(n.positions[0] - at) for n in run for at in outer)
                    cost = distance + 30 * (1 - min(naming.strength for naming in run))
                    best = min(best, (cost, run))
        # Other files may have their own labels for the same words.
        order = {
            other: 1.0 if at == peers.index(head) else 0.35
            for at, naming in sorted(
                enumerate(best[1]), key=lambda pair: pair[0] == peers.index(head)
            )
            for other in strong
            if set(other.positions) <= set(naming.positions)
        }
        return order | {
            naming: 1.0 if at == peers.index(head) else 0.35 for at, naming in enumerate(best[1])
        }

    def _is_qualified(self, reading: Reading) -> bool:
        named = {at for naming in self.namings if naming.strength > 0.45 for at in naming.positions}
        start = self.plain.rfind(";", 0, reading.start) + 1
        end = re.compile(r"[,;]|\b(?:and|while|but)\b|$").search(self.plain, reading.end)
        for match in _QUALIFIER.finditer(
            self.plain, start, end.start() if end else len(self.plain)
        ):
            span = range(self.position(match.start(1)), self.position(match.end(1)))
            content = [
                self.words[at] for at in span if self.words[at].raw.lower() not in FUNCTION_WORDS
            ][:2]
            known = any(word.stem in _GENERAL or word.is_number for word in content)
            if content and named.isdisjoint(span) and not known:
                return True
        return False


def _distinct(namings: list[Naming]) -> list[Naming]:
    seen: dict[int, Naming] = {}
    for naming in namings:
        seen.setdefault(naming.name, naming)
    return list(seen.values())

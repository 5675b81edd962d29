"""Every value that the evidence holds or sums up to, with its labels, in arrays."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from claimlock.checks.trace import Place
from claimlock.checks.tracer.labels import Stat, fits_symbol, is_control, is_correlation, read_label
from claimlock.core.memo import Memo
from claimlock.core.units import Unit
from claimlock.evidence.model import Floats

Ints = NDArray[np.int64]
Role = Literal["path", "row", "measure"]

# Log odds that naming a label adds to its facts, beyond singling it out among its rivals.
GAIN = {"path": 3.0, "row": 4.0, "measure": 5.0}
# The share of that gain which a fact pays in advance, so that depth alone earns nothing.
_EXPECTED = {"path": 0.1, "row": 0.4, "measure": 0.4}
_SHOWN = 2.0  # log odds
_COMMON = 12  # a name on one in so many facts is quicker to add as a whole array


class Over(IntEnum):
    """What a fact sums up. Papers give the mean of repeats unannounced, and announce the others."""

    NOTHING = 0
    REPEATS = 1
    OBSERVATIONS = 2
    CONDITIONS = 3


class Kind(NamedTuple):
    """What is known of a fact's scale."""

    unit: Unit | None = None
    fraction: bool = False  # it and its like lie between -1 and 1
    hint: str = ""  # the dimension that its name suggests


class Origin(NamedTuple):
    binding: str
    place: Place


class Slot(NamedTuple):
    """One label of each fact in a block. Labels of one `facet` are rivals."""

    facet: Hashable
    role: Role
    names: Ints | int
    choices: Floats | float  # how many alternatives the label is one of
    usual: int = -1  # the name that goes without saying: the last epoch, the rows not excluded


@dataclass(frozen=True, eq=False)
class Block:
    """Facts labelled alike. Blocks of one `shape` have the same slots, and differ by file."""

    shape: Hashable
    slots: list[Slot]
    values: Floats
    prior: Floats | float
    stats: Ints | int
    kinds: Ints | int
    origin: Callable[[int], Origin]
    over: Over = Over.NOTHING

    def only(self, stat: Stat) -> "Block":
        kept = np.flatnonzero(self.spread(self.stats) == stat)
        return replace(
            self,
            slots=[slot._replace(names=self.spread(slot.names)[kept]) for slot in self.slots],
            values=self.values[kept],
            prior=np.broadcast_to(self.prior, self.values.shape)[kept],
            stats=int(stat),
            kinds=self.spread(self.kinds)[kept],
            origin=lambda at: self.origin(int(kept[at])),
        )

    def spread(self, part: Ints | int) -> Ints:
        return np.broadcast_to(part, self.values.shape)


@dataclass
class Glossary:
    """Numbers the labels and kinds of all blocks. Name 0 is no label."""

    names: dict[str, int] = field(default_factory=lambda: {"": 0})
    kinds: dict[Kind, int] = field(default_factory=dict)
    spellings: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))

    def name(self, label: str) -> int:
        return self.names.setdefault(label, len(self.names))

    def kind(self, kind: Kind) -> int:
        return self.kinds.setdefault(kind, len(self.kinds))


class Fact(NamedTuple):
    """One fact's labels as plain values, which are far quicker to compare than array elements."""

    slots: list[tuple[Slot, int]]  # each with the name that fills it
    names: frozenset[int]
    measure: str  # the labels that say what was measured
    conditions: frozenset[int]  # those that say which of its like it is
    stat: int
    over: int
    shape: int
    family: Hashable  # the same for all facts from files that are laid out alike

    @property
    def group(self) -> list[int]:
        """The labels that choose its rows from the others of its file."""
        return [
            name
            for slot, name in self.slots
            if slot.role == "row" and name != slot.usual and np.max(slot.choices) > 1
        ]


class Facts:
    """A fact is a position in these arrays."""

    def __init__(self, blocks: list[Block], glossary: Glossary, memo: Memo) -> None:
        self.memo = memo  # of steps that depend on these facts
        self.blocks = [block for block in blocks if len(block.values)]
        self.labels = list(glossary.names)
        self.spellings = glossary.spellings
        self.kinds = tuple(glossary.kinds)
        self.starts = [0, *np.cumsum([len(block.values) for block in self.blocks]).tolist()]
        size = self.starts[-1]
        width = max((len(block.slots) for block in self.blocks), default=1)
        self.values = np.empty(size)
        self.names = np.zeros((size, width), np.int32)
        self.gains = np.zeros((size, width), np.float32)
        self.base = np.empty(size, np.float32)
        self.stat, self.kind, self.shape, self.over = (np.empty(size, np.int64) for _ in range(4))
        self.sort = np.zeros(size, np.int64)  # one number for each statistic of each measure
        self.nameable = np.array([bool(read_label(label)[1]) for label in self.labels])
        self.facets = [0] * len(self.labels)  # for each name, a bit for each facet that has it
        self._facet_bits: dict[Hashable, int] = {}
        self.measure_facets = 0
        self.measures: set[int] = set()
        self.quantities: set[int] = set()  # the measures that are no test and no count of levels
        self.shown: frozenset[int] = frozenset()
        self._facts: dict[int, Fact] = {}
        self._gains: dict[int, tuple[Ints, NDArray[np.float32]]] = {}
        self._by_slot: dict[int, tuple[Ints, Ints]] = {}
        self._of_sorts: dict[tuple[int, ...], NDArray[np.float32]] = {}
        self._unfit: dict[str, NDArray[np.float32]] = {}
        shapes: dict[Hashable, int] = {}
        for block, start in zip(self.blocks, self.starts, strict=False):
            self._add(block, slice(start, start + len(block.values)))
            self.shape[start : start + len(block.values)] = shapes.setdefault(
                block.shape, len(shapes)
            )
        self.order = np.argsort(self.values)
        self.sorted, self.sorted_kind = self.values[self.order], self.kind[self.order]

    def _add(self, block: Block, part: slice) -> None:
        self.values[part], self.stat[part], self.kind[part] = block.values, block.stats, block.kinds
        self.base[part], self.over[part] = np.log(block.prior), block.over
        for at, slot in enumerate(block.slots):
            self.names[part, at] = slot.names
            gain = GAIN[slot.role] * np.where(np.greater(slot.choices, 1), 1.0, 0.5)
            if slot.role == "measure":
                gain = np.full_like(gain, GAIN["measure"])
            # Among thousands of labels, even a loose naming of one all but settles it.
            singling_out = np.log(slot.choices) + 0.4 * np.maximum(np.log(slot.choices) - 2.5, 0)
            sayable = self.nameable[slot.names] | np.greater(slot.choices, 1)
            self.gains[part, at] = gain * np.where(sayable, 1.0, 0.3) + singling_out
            self.base[part] -= _EXPECTED[slot.role] * gain * self.nameable[slot.names]
            if slot.usual >= 0:
                is_usual = self.names[part, at] == slot.usual
                self.base[part] += is_usual * (_EXPECTED[slot.role] * gain + np.log(slot.choices))
                self.gains[part, at] -= is_usual * np.log(slot.choices)
            names = [slot.names] if isinstance(slot.names, int) else set(slot.names.tolist())
            bit = self._facet_bits.setdefault(slot.facet, 1 << 2 * len(self._facet_bits))
            for name in names:
                # Tests are rivals of tests alone: `p_vs_control` is no rival of `accuracy`.
                is_test = slot.role == "measure" and read_label(self.labels[name])[0] in (
                    Stat.P,
                    Stat.FREEDOM,
                )
                self.facets[name] |= bit << is_test
            if slot.role == "measure":
                self.measures.update(names)
                self.measure_facets |= bit
                self.sort[part] = self.stat[part] + len(Stat) * self.names[part, at]
                if not np.array_equal(block.stats, Stat.COUNT):
                    self.quantities.update(
                        n for n in names if read_label(self.labels[n])[0] is not Stat.P
                    )

    def favour(self, shown: Iterable[int]) -> None:
        """Prose speaks of the facts that the paper's tables show far more often than of others."""
        self.shown = frozenset(shown)
        self.base[list(self.shown)] += _SHOWN
        self.memo = self.memo.within(sorted(self.shown))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def classes(self) -> tuple[Ints, Floats]:
        """Each fact's kind, statistic and `over` as one index; and each index's odds if unnamed."""
        index = (self.kind * len(Stat) + self.stat) * len(Over) + self.over
        odds = np.bincount(index, np.exp(self.base), len(self.kinds) * len(Stat) * len(Over))
        return index, odds.astype(np.float64)

    @cached_property
    def _postings(self) -> tuple[Ints, NDArray[np.float32], list[int]]:
        """By name, the facts that have it and what it gains them; and where each name starts."""
        facts, slots = np.nonzero(self.names)
        order = np.argsort(self.names[facts, slots], kind="stable")
        facts, slots = facts[order], slots[order]
        names = self.names[facts, slots]
        once = (np.diff(facts, append=-1) != 0) | (np.diff(names, append=-1) != 0)
        bounds = np.searchsorted(names[once], np.arange(len(self.labels) + 1))
        return facts[once], self.gains[facts, slots][once], bounds.tolist()

    def scores(self, salience: dict[int, float]) -> NDArray[np.float32]:
        """The log odds of each fact, given how plainly the text points at each name."""
        scores, rare, strengths = self.base.copy(), [], []
        for name, strength in salience.items():
            facts, gains = self._gains.get(name) or self._gains_of(name)
            if len(gains) == len(scores):
                scores += strength * gains
            else:
                rare.append((facts, gains))
                strengths.append(strength)
        if rare:
            all_facts, all_gains = zip(*rare, strict=True)
            added = np.array(strengths, np.float32).repeat([*map(len, all_gains)])
            added *= np.concatenate(all_gains)
            np.add.at(scores, np.concatenate(all_facts), added)
        return scores

    def _gains_of(self, name: int) -> tuple[Ints, NDArray[np.float32]]:
        """The facts that have a name, and their gains; for a common name, those of every fact."""
        facts, gains, bounds = self._postings
        part = slice(bounds[name], bounds[name + 1])
        facts, gains = facts[part], gains[part]
        if len(facts) >= len(self) / _COMMON:
            gains = np.bincount(facts, gains, len(self)).astype(np.float32)
        return self._gains.setdefault(name, (facts, gains))

    def of_sorts(self, sorts: tuple[int, ...]) -> NDArray[np.float32]:
        """1 for each fact of one of these sorts, else 0."""
        if sorts not in self._of_sorts:
            self._of_sorts[sorts] = np.isin(self.sort, sorts).astype(np.float32)
        return self._of_sorts[sorts]

    def unfit_for(self, symbol: str) -> NDArray[np.float32]:
        """1 for each fact whose measure cannot be what the symbol stands for, else 0."""
        if symbol not in self._unfit:
            unfit = [name for name in self.measures if not fits_symbol(self.labels[name], symbol)]
            self._unfit[symbol] = np.isin(self.sort // len(Stat), unfit).astype(np.float32)
            # A matrix of correlations says what it holds in its file's name.
            for name, label in enumerate(self.labels if symbol == "r" else ()):
                if name not in self.measures and is_correlation(label):
                    self._unfit[symbol][self.having(name)] = 0
        return self._unfit[symbol]

    def having(self, name: int) -> Ints:
        facts, _, bounds = self._postings
        return facts[bounds[name] : bounds[name + 1]]

    def block(self, fact: int) -> Block:
        return self.blocks[bisect_right(self.starts, fact) - 1]

    @cached_property
    def controls(self) -> NDArray[np.bool_]:
        """For each name, whether it is that of a control."""
        return np.array([is_control(label) for label in self.labels])

    @cached_property
    def twins(self) -> dict[int, list[int]]:
        """For each measure, those that the same words name: `acc` and `acc_sd`."""
        alike: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for name in sorted(self.measures):
            alike[read_label(self.labels[name])[1]].append(name)
        return {name: names for words, names in alike.items() if words for name in names}

    def __getitem__(self, fact: int) -> Fact:
        if fact not in self._facts:
            block, names = self.block(fact), self.names[fact].tolist()
            slots = list(zip(block.slots, names, strict=False))
            family = block.shape
            while isinstance(family, tuple):
                family = family[0]
            self._facts[fact] = Fact(
                slots,
                frozenset(names),
                " ".join(self.labels[name] for slot, name in slots if slot.role == "measure"),
                frozenset(
                    n for s, n in slots if s.role != "measure" and self.nameable[n] and n != s.usual
                ),
                self.stat.item(fact),
                self.over.item(fact),
                self.shape.item(fact),
                family,
            )
        return self._facts[fact]

    def origin(self, fact: int) -> Origin:
        at = bisect_right(self.starts, fact) - 1
        return self.blocks[at].origin(fact - self.starts[at])

    def are_rivals(self, one: int, other: int) -> bool:
        return one != other and bool(self.facets[one] & self.facets[other])

    def facet(self, slot: Slot) -> int:
        return self._facet_bits[slot.facet]

    @cached_property
    def _hashes(self) -> tuple[Ints, Ints]:
        salts = np.random.default_rng(0).integers(1, 2**62, self.names.shape[1] + 2) | 1
        return salts, self.names @ salts[2:] + self.shape * salts[0] + self.stat * salts[1]

    def series(self, fact: int, slot: int) -> int:
        """A number that is the same for facts that are siblings in `slot`."""
        salts, hashes = self._hashes
        exact: int = hashes.item(fact) - self.names.item(fact, slot) * salts.item(slot + 2)
        return (exact + 2**63) % 2**64 - 2**63  # as the arrays overflow

    def siblings(self, fact: int, slot: int) -> Ints:
        """The facts that are labelled as this one is in every slot but one; itself among them."""
        if slot not in self._by_slot:
            salts, hashes = self._hashes
            keys = hashes - self.names[:, slot] * salts[slot + 2]
            order = np.argsort(keys, kind="stable")
            self._by_slot[slot] = keys[order], order
        keys, order = self._by_slot[slot]
        key = self.series(fact, slot)
        return order[keys.searchsorted(key) : keys.searchsorted(key, "right")]

"""Works out which columns of a result table say what a row is, and which rows belong together."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from claimlock.checks.tracer.facts import Ints
from claimlock.checks.tracer.labels import Stat, is_progress, is_replicate, kept_flag, read_label
from claimlock.evidence.model import Column, LabelColumn, NumberColumn, Table

_MAX_LEVELS = 60  # of a column to group by
_MAX_LABEL = 80  # characters; longer cells are free text
_MAX_GROUPINGS = 40
_MAX_SORTED = 30_000_000  # values sorted for one table's summaries
_SAMPLE = 5000
_CHUNK = 1_000_000
_SUBJECT = re.compile(
    r"(?i)(?:plot|block|sub(?:j|ject)?|participant|ppt?|patient|animal|mouse|rat|specimen|sample"
    r"|batch|respondent|user|individual)?[ _.]?(?:id|no)?|pid"
)


@dataclass(frozen=True, eq=False)
class Key:
    """A column read as categories. An empty cell is the level None."""

    column: Column
    codes: NDArray[np.integer]
    levels: list[str | float | None]

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def usual(self) -> int | None:
        """The level that papers mean without saying so."""
        if is_progress(self.name) and isinstance(self.levels[-1], float) and len(self.levels) > 4:
            return len(self.levels) - 1
        if (kept := kept_flag(self.name)) is None or len(self.levels) != 2:
            return None
        labels = [self.label(level) for level in self.levels]
        wanted = self.name if kept else f"no {self.name}"
        return labels.index(wanted) if wanted in labels else None

    def label(self, level: str | float | None) -> str:
        if level is None:
            return ""
        flags = {"1": True, "0": False, "true": True, "false": False, "yes": True, "no": False}
        text = level if isinstance(level, str) else f"{level:.12g}"
        if len(self.levels) <= 3 and not is_replicate(self.name) and text.lower() in flags:
            others = (f"{x:g}" if isinstance(x, float) else x for x in self.levels if x is not None)
            if all(other.lower() in flags for other in others):
                return self.name if flags[text.lower()] else f"no {self.name}"
        return f"{self.name}={text}" if re.fullmatch(r"[-+\d.e]+|\w", text) else text


@dataclass(frozen=True)
class Design:
    identity: list[Key]  # the fewest columns that tell the rows apart, as far as any do
    conditions: tuple[Key, ...]  # those of them that are varied, rather than repeated
    constants: list[Key]
    twins: list[
        tuple[Key, Key]
    ]  # a column of the identity, and another name for each of its levels
    unique: bool
    repeated: bool  # rows are observations or repeats, so that a paper reports their summaries
    subjects: bool  # each row is one subject, whose other columns are traits and not a design
    groupings: list[tuple[Key, ...]]
    categories: list[Key]  # all columns of text that varies


def group_ids(keys: tuple[Key, ...] | list[Key], rows: int) -> tuple[Ints, Ints]:
    """The group of each row, and a row of each group."""
    ids, size = np.zeros(rows, np.int64), 1
    for key in keys:
        ids *= len(key.levels)
        ids += key.codes
        size *= len(key.levels)
        if size > max(rows, 10_000):
            seen, ids = np.unique(ids, return_inverse=True)
            size = len(seen)
    used = np.bincount(ids, minlength=size) > 0
    if not used.all():
        ids = (np.cumsum(used) - 1)[ids]
    sample = np.zeros(int(used.sum()), np.int64)
    for start in range(0, rows, _CHUNK):
        sample[ids[start : start + _CHUNK]] = np.arange(start, min(start + _CHUNK, rows))
    return ids, sample


def find_design(table: Table) -> Design:
    keys = [key for at, column in enumerate(table.columns) if (key := _as_key(column, at, table))]
    varying = [key for key in keys if len(key.levels) > 1]
    # Text before numbers, and conditions before identifiers, which would hide them.
    varying.sort(key=lambda key: (isinstance(key.column, NumberColumn), _is_serial(key, table)))
    identity: list[Key] = []
    twins = []
    distinct = 1
    for key in varying[:12]:
        if (
            distinct < table.rows
            and (count := len(group_ids([*identity, key], table.rows)[1])) > distinct
        ):
            identity.append(key)
            distinct = count
        elif isinstance(key.column, LabelColumn):
            twins += [(known, key) for known in identity if _same_partition(known, key, table)]
    repeats = [key for key in identity if is_replicate(key.name) or _is_serial(key, table)]
    unique = distinct == table.rows
    constants = [
        key for key in keys if len(key.levels) == 1 and isinstance(key.column, LabelColumn)
    ]
    factors = [
        key
        for key in varying
        if len(key.levels) <= min(_MAX_LEVELS, table.rows - 1)
        and not any(key is twin for _, twin in twins)
    ]
    conditions = tuple(key for key in identity if key not in repeats and key in factors)
    return Design(
        identity[:6],
        conditions if unique else (),
        constants[:3],
        twins,
        unique and len(identity) <= 6,
        not unique or bool(repeats),
        not unique
        or any(len(key.levels) == table.rows and not is_replicate(key.name) for key in repeats),
        _groupings(table, factors, conditions),
        [key for key in varying if isinstance(key.column, LabelColumn)][:12],
    )


def _groupings(
    table: Table, factors: list[Key], conditions: tuple[Key, ...]
) -> list[tuple[Key, ...]]:
    if table.rows < 2:
        return []
    wanted = [(), conditions[:5], *((key,) for key in conditions[:3])]
    wanted += [group for size in (1, 2, 3) for group in combinations(conditions[:5], size)][:14]
    for flag in [key for key in factors if key.usual is not None and key not in conditions][:1]:
        others = [key for key in factors[:6] if key is not flag]
        wanted += [(flag,), *((key, flag) for key in others), (*conditions[:4], flag)]
    wanted += [(key,) for key in factors]
    wanted += [pair for pair in combinations(factors[:12], 2) if pair[0] in conditions]
    work = table.rows * sum(isinstance(column, NumberColumn) for column in table.columns)
    return list(dict.fromkeys(wanted))[: min(_MAX_GROUPINGS, max(_MAX_SORTED // (work + 1), 5))]


def _as_key(column: Column, position: int, table: Table) -> Key | None:
    if isinstance(column, LabelColumn):
        sample = column.levels[:200]
        if not sample or sum(map(len, sample)) > _MAX_LABEL * len(sample):
            return None
        if table.rows > 1_000_000 and len(column.levels) > _MAX_LEVELS:
            return None
        if (column.codes < 0).any():
            return Key(column, column.codes + 1, [None, *column.levels])
        return Key(column, column.codes, list(column.levels))
    if read_label(column.name)[0] is not Stat.PLAIN:
        return None
    seen = np.unique(column.values[:_SAMPLE])
    known = seen[np.isfinite(seen)].tolist()
    rows = min(table.rows, _SAMPLE)
    is_round = all(value == int(value) or float(f"{value:.3g}") == value for value in known[:100])
    is_axis = position == 0 and len(table.columns) > 1 and table.rows <= 100_000
    is_factor = len(known) <= min(max(math.sqrt(rows) * 1.5, 3), rows / 2, _MAX_LEVELS)
    is_crossed = (
        position < 3 and 1 < len(known) <= min(rows / 2, _MAX_LEVELS) and rows % len(known) == 0
    )
    if not (
        known and (is_crossed or (is_round and (is_axis or is_factor or is_replicate(column.name))))
    ):
        return None
    if table.rows > 1_000_000 and len(known) > _MAX_LEVELS:
        return None
    levels = np.unique(column.values)
    codes = levels.searchsorted(column.values).astype(np.min_scalar_type(-len(levels)))
    return Key(column, codes, [None if math.isnan(x) else x for x in levels.tolist()])


def is_subject(key: Key) -> bool:
    return _SUBJECT.fullmatch(key.name) is not None and len(key.levels) > 2


def _is_serial(key: Key, table: Table) -> bool:
    """Whether a column only numbers the rows, as `id` or `sample_017` do."""
    if is_replicate(key.name) and isinstance(key.column, NumberColumn):
        return True
    if is_subject(key):
        return True
    if len(key.levels) < max(min(table.rows, _MAX_LEVELS), 12):
        return False
    return len({re.sub(r"[\d.]+", "", str(level)) for level in key.levels[:200]}) <= 3


def _same_partition(one: Key, other: Key, table: Table) -> bool:
    sizes = {len(one.levels), len(other.levels)}
    return len(sizes) == 1 and sizes == {len(group_ids([one, other], table.rows)[1])}

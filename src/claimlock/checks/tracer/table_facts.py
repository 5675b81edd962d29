"""The facts of one result table: its cells, its groups' summaries, and its counts."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from claimlock.checks.trace import Place
from claimlock.checks.tracer.design import Design, Key, find_design, group_ids, is_subject
from claimlock.checks.tracer.facts import Block, Glossary, Ints, Kind, Origin, Over, Slot
from claimlock.checks.tracer.labels import Stat, hinted_dimension, is_replicate, read_label
from claimlock.checks.tracer.summaries import (
    OF_CONDITIONS,
    OF_REPEATS,
    UNSORTED,
    summarise,
    summary_binding,
)
from claimlock.core.units import parse_unit, unit_in_name
from claimlock.evidence import bindings
from claimlock.evidence.model import Floats, LabelColumn, NumberColumn, Table

_MAX_CELLS = 2_000_000  # past this a table is raw data, of which only summaries are quoted
_MAX_SORTED = 10_000_000  # cells; past this, groups get no medians, quartiles or extremes
_MAX_RAW_ROWS = 400  # the same, for rows that no label tells apart
_MAX_SUMMARIES = 30_000  # for one way of grouping the rows

_NEVER_SUMMED_UP = (Stat.P, Stat.SD, Stat.SE, Stat.LOW, Stat.HIGH)

Filter = dict[str, str | float]


def kind_of(label: str, unit: str, values: Floats, context: str = "") -> Kind:
    with np.errstate(invalid="ignore"):
        fraction = not (np.abs(values[:100_000]) > 1).any()
    known = parse_unit(unit) if unit else unit_in_name(label)
    return Kind(known, fraction, hinted_dimension(label if read_label(label)[1] else context))


def _is_round(key: Key) -> bool:
    """Whether a column of numbers holds chosen settings, which label rows and are no results."""
    levels = [level for level in key.levels[:50] if isinstance(level, float)]
    return all(float(f"{x:.2g}") == x or math.log2(abs(x)).is_integer() for x in levels)


@dataclass
class TableFacts:
    table: Table
    family: Hashable  # shared by tables with the same columns
    path: list[Slot]
    prior: float
    glossary: Glossary

    @cached_property
    def design(self) -> Design:
        return find_design(self.table)

    @cached_property
    def measures(self) -> list[NumberColumn]:
        numbers = (column for column in self.table.columns if isinstance(column, NumberColumn))
        return [column for column in numbers if not is_replicate(column.name)]

    @cached_property
    def _names(self) -> Ints:
        return np.array([self.glossary.name(column.name) for column in self.measures], np.int64)

    @cached_property
    def _stats(self) -> Ints:
        return np.array([read_label(column.name)[0] for column in self.measures], np.int64)

    @cached_property
    def _kinds(self) -> Ints:
        kinds = (kind_of(c.name, c.unit, c.values, self.table.file) for c in self.measures)
        return np.array([self.glossary.kind(kind) for kind in kinds], np.int64)

    @cached_property
    def _swept(self) -> set[str]:
        """Columns that step through chosen levels, equally often each. Nobody averages those."""
        return {
            key.name
            for key in self.design.identity
            if len(key.levels) < self.table.rows
            and _is_round(key)
            and not np.ptp(np.bincount(key.codes))
        }

    def blocks(self, *, summaries: bool = True) -> Iterator[Block]:
        design, rows = self.design, self.table.rows
        for key, twin in design.twins:
            for row in group_ids([key], rows)[1].tolist():
                name = self.glossary.name(key.label(key.levels[key.codes[row]]))
                self.glossary.spellings[name].add(twin.label(twin.levels[twin.codes[row]]))
        if 0 < rows * len(self.measures) <= _MAX_CELLS and (design.unique or rows <= _MAX_RAW_ROWS):
            yield self._cells(0.2 if design.repeated else 0.9)
        if not summaries or not design.groupings:
            return
        share = 0.8 / len(design.groupings) ** 0.5
        for keys in design.groupings:
            ids, first = group_ids(keys, rows)
            if len(first) < rows:
                # Papers give subgroups of subjects rarely, and name them when they do.
                rarity = (
                    0.15 ** max(sum(key.usual is None for key in keys) - 1, 0)
                    if design.subjects
                    else 1.0
                )
                yield from self._summaries(keys, ids, first, share * rarity)
                yield from self._counts(
                    keys, ids, first, share if design.repeated else 0.05 if keys else 0.2
                )
        yield self._sizes()

    def _row_slots(self, keys: tuple[Key, ...] | list[Key], rows: Ints) -> list[Slot]:
        slots = list(self.path)
        for key in [*self.design.constants, *keys]:
            names = np.array([self.glossary.name(key.label(level)) for level in key.levels])
            if len(names) == 1 and any(np.array_equal(names[0], slot.names) for slot in self.path):
                continue
            facet = (self.family, key.name)
            usual = -1 if key.usual is None else int(names[key.usual])
            slots.append(Slot(facet, "row", names[key.codes[rows]], float(len(names)), usual))
        return slots

    def _measure_slot(self, columns: Ints) -> Slot:
        return Slot(self.family, "measure", self._names[columns], float(len(self.measures)))

    def _filter(self, keys: tuple[Key, ...] | list[Key], row: int) -> Filter:
        levels = ((key.name, key.levels[key.codes[row]]) for key in keys)
        return {
            name: int(level) if isinstance(level, float) and level.is_integer() else level or ""
            for name, level in levels
        }

    def _place(self, where: Filter, what: str) -> Place:
        parts = [self.table.part, *(f"{name}={level}" for name, level in where.items()), what]
        return Place(self.table.file, ", ".join(filter(None, parts)).replace("#=", "row "))

    def _cells(self, share: float) -> Block:
        design = self.design
        grid = np.array([column.values for column in self.measures])
        if len(self.measures) > 1 or len(design.identity) > 1:
            keyed = [key.column for key in design.identity if _is_round(key)]
            grid[[column in keyed for column in self.measures]] = np.nan
        columns, rows = np.nonzero(np.isfinite(grid))
        slots = self._row_slots(design.identity, rows)
        stats = self._stats[columns]
        kinds = self._kinds[columns]
        names_measure = self._measure_key()
        if names_measure is None:
            slots.append(self._measure_slot(columns))
        else:
            # The rows name what was measured, so they also tell its statistic and scale.
            key = names_measure
            labels = [key.label(level) for level in key.levels]
            by_row = (
                kind_of(label, self.measures[0].unit, grid[:, key.codes == code])
                for code, label in enumerate(labels)
            )
            kinds = np.array([self.glossary.kind(kind) for kind in by_row])[key.codes[rows]]
            declared = np.array([read_label(label)[0] for label in labels])[key.codes[rows]]
            stats = np.maximum(stats, declared)
            facet = (self.family, key.name)
            slots = [s._replace(role="measure") if s.facet == facet else s for s in slots]
            slots.append(self._measure_slot(columns)._replace(role="row"))

        def origin(at: int) -> Origin:
            row, name = int(rows[at]), self.measures[columns[at]].name
            where = self._filter(design.identity, row)
            if not design.unique or "" in where.values():
                where = {name: level for name, level in where.items() if level != ""} | {
                    "#": row + 1
                }
            return Origin(bindings.col(self.table, name, where), self._place(where, name))

        prior = self.prior * share / grid.size
        return Block(
            (self.family, len(slots)), slots, grid[columns, rows], prior, stats, kinds, origin
        )

    def _measure_key(self) -> Key | None:
        """The column that names what each row measures, in a long or a transposed table."""
        texts = [key for key in self.design.identity if isinstance(key.column, LabelColumn)]
        for key in texts:
            if key.name.lower() in ("metric", "measure", "variable", "statistic", "outcome", "key"):
                return key
        if len(texts) != 1 or not self.design.unique or self.table.rows < 2:
            return None
        if len(self.measures) == 1:
            stat, words = read_label(self.measures[0].name)
            return None if words or stat is Stat.P else texts[0]
        # Values of one measure are of one size, whichever way the table lies.
        with np.errstate(all="ignore"):
            sizes = np.log(np.abs(np.array([column.values[:200] for column in self.measures])))
        sizes = np.where(np.isfinite(sizes), sizes, 0)
        across, down = sizes.std(axis=0).mean(), sizes.std(axis=1).mean()
        return texts[0] if down > 1 and down > 3 * across else None

    def _summaries(
        self, keys: tuple[Key, ...], ids: Ints, first: Ints, share: float
    ) -> Iterator[Block]:
        wanted = OF_REPEATS if self.design.repeated else OF_CONDITIONS
        if keys and self.table.rows * len(self.measures) > _MAX_SORTED:
            wanted = UNSORTED
        grouped = {key.name for key in keys} | self._swept
        chosen = [
            at
            for at, column in enumerate(self.measures)
            if column.name not in grouped and self._stats[at] not in _NEVER_SUMMED_UP
        ]
        if not chosen or len(chosen) * len(first) * len(wanted) > _MAX_SUMMARIES:
            return
        measure_key = self._measure_key()
        if measure_key is not None and measure_key not in keys:
            return
        cube = np.array(
            [summarise(self.measures[at].values, ids, len(first), wanted) for at in chosen]
        )
        picked, stats, groups = np.nonzero(np.isfinite(cube))
        columns = np.array(chosen)[picked]
        slots = [*self._row_slots(keys, first[groups]), self._measure_slot(columns)]
        if measure_key is not None:
            facet = (self.family, measure_key.name)
            slots = [s._replace(role="measure") if s.facet == facet else s for s in slots[:-1]]
            slots.append(self._measure_slot(columns)._replace(role="row"))

        def origin(at: int) -> Origin:
            where, stat = self._filter(keys, int(first[groups[at]])), wanted[stats[at]]
            name = self.measures[columns[at]].name
            binding = summary_binding(stat, bindings.col(self.table, name, where))
            return Origin(binding, self._place(where, f"{stat.name.lower()} of {name}"))

        yield Block(
            (self.family, *(key.name for key in keys), "summaries"),
            slots,
            cube[picked, stats, groups],
            self.prior * share / (len(chosen) * len(first)),
            np.array(wanted)[stats],
            self._kinds[columns],
            origin,
            self._over(keys),
        )

    def _over(self, keys: tuple[Key, ...]) -> Over:
        pooled = [key for key in self.design.identity if key not in keys]
        if self.design.subjects:
            return Over.OBSERVATIONS
        if any(map(is_subject, pooled)):
            return Over.OBSERVATIONS
        if not self.design.repeated or any(key in self.design.conditions for key in pooled):
            return Over.CONDITIONS
        return Over.REPEATS if any(is_replicate(key.name) for key in pooled) else Over.OBSERVATIONS

    def _counts(
        self, keys: tuple[Key, ...], ids: Ints, first: Ints, share: float
    ) -> Iterator[Block]:
        """How many rows each group has, and what share that is of all rows or of a wider group."""
        counts = np.bincount(ids).astype(np.float64)
        slots = self._row_slots(keys, first)
        # The shares of a balanced design are no results, and equal many round percentages.
        uneven = keys and (self.design.subjects or counts.min() < counts.max())
        wider = [(), *((key,) for key in keys if len(keys) == 2)] if uneven else []
        for within in (None, *wider):

            def origin(at: int, within: tuple[Key, ...] | None = within) -> Origin:
                where = self._filter(keys, int(first[at]))
                binding = bindings.rows(self.table, where)
                if within is None:
                    return Origin(binding, self._place(where, "number of rows"))
                whole = bindings.rows(self.table, self._filter(within, int(first[at])))
                return Origin(f"({binding} / {whole})", self._place(where, "share of rows"))

            outer = group_ids(within or (), self.table.rows)[0]
            yield Block(
                (self.family, *(key.name for key in keys), within and within[0].name, "counts"),
                slots,
                counts if within is None else counts / np.bincount(outer)[outer[first]],
                self.prior * share / len(first),
                int(Stat.COUNT if within is None else Stat.SHARE),
                self.glossary.kind(Kind(None, within is not None, "count")),
                origin,
            )

    def _sizes(self) -> Block:
        """How many different values each column of categories has."""
        keys = list(
            dict.fromkeys(
                [
                    *self.design.identity,
                    *(k for g in self.design.groupings for k in g),
                    *self.design.categories,
                ]
            )
        )
        names = np.array([self.glossary.name(key.name) for key in keys], np.int64)

        def origin(at: int) -> Origin:
            binding = f"distinct({bindings.col(self.table, keys[at].name, {})})"
            return Origin(binding, self._place({}, f"different values of {keys[at].name}"))

        return Block(
            (self.family, "sizes"),
            [*self.path, Slot((self.family, "sizes"), "measure", names, float(max(len(keys), 1)))],
            np.array([sum(level is not None for level in key.levels) for key in keys], np.float64),
            self.prior * 0.2 / max(len(keys), 1),
            int(Stat.COUNT),
            self.glossary.kind(Kind(None, False, "count")),
            origin,
        )

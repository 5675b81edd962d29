"""Finds the value that each seed gave for one method, metric and setting."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from claimlock.evidence import bindings, selection
from claimlock.evidence.model import Evidence, LabelColumn, NumberColumn, Table
from claimlock.experiments.plan import SEED, Experiment, Setting

_Cell = tuple[int | None, str, float]  # seed, binding, value


class Inconsistent(Exception):
    """The result files do not hold what the plan says that they will."""


@dataclass(frozen=True, slots=True)
class Sample:
    """`binding` gives `values`, in the order of the plan's seeds."""

    binding: str
    values: tuple[float, ...]
    files: tuple[str, ...]


def describe(setting: Setting) -> str:
    return ", ".join(f"{name} = {level}" for name, level in setting.items())


def sample(
    evidence: Evidence, experiment: Experiment, metric: str, method: str, setting: Setting
) -> Sample:
    """Exactly one finite value for each planned seed, and no seed that the plan lacks."""
    what = f"`{metric}` of `{method}`" + (f" with {describe(setting)}" if setting else "")
    cells: list[_Cell] = []
    shared: set[str] = set()
    for seed, file in experiment.files.items():
        found: list[_Cell] = []
        for table, where in _rows(evidence, file, metric, method, setting):
            found += _in_table(table, metric, where)
            if not table.part:
                named = replace(table, file=experiment.pattern.replace(SEED, "*"))
                shared.add(bindings.col(named, metric, where))
        found = found or list(_in_leaves(evidence, file, metric, method, setting))
        if not found:
            raise Inconsistent(f"{file} has no {what}")
        if seed is not None and (others := {each for each, _, _ in found} - {seed, None}):
            raise Inconsistent(f"{file} holds seed {others.pop()}, not {seed}")
        cells += [(each if seed is None else seed, at, value) for each, at, value in found]
    seeds = [seed for seed, _, _ in cells]
    if len({*seeds}) < len(seeds):
        raise Inconsistent(f"several rows hold {what} for one seed; tell them apart with `where`")
    planned: list[int | None] = [*experiment.seeds] or [None]
    if {*seeds} != {*planned} and not len(seeds) == len(planned) == 1:
        raise Inconsistent(f"{what} has the seeds {seeds}, and the plan has {experiment.seeds}")
    ordered = sorted(cells, key=lambda cell: planned.index(cell[0])) if cells[1:] else cells
    values = tuple(value for _, _, value in ordered)
    if not all(map(math.isfinite, values)):
        raise Inconsistent(f"{what} is empty or not finite for some seed")
    listed = f"[{', '.join(cell[1] for cell in ordered)}]" if cells[1:] else cells[0][1]
    binding = next((each for each in shared if _same(each, listed, evidence)), listed)
    return Sample(binding, values, tuple(experiment.files.values()))


def _same(short: str, listed: str, evidence: Evidence) -> bool:
    """A pattern is easier to read, but may match other files, or these in another order."""
    try:
        test = f"(count({short}) == count({listed})) * min({short} == {listed})"
        return bindings.evaluate(test, evidence).value == 1
    except bindings.BindingError:
        return False


def _rows(
    evidence: Evidence, file: str, metric: str, method: str, setting: Setting
) -> Iterator[tuple[Table, dict[str, object]]]:
    for table in (table for table in evidence.tables if table.file == file):
        names = {column.name for column in table.columns}
        holders = (c for c in table.columns if isinstance(c, LabelColumn) and method in c.levels)
        holder = next((c.name for c in holders if c.name not in setting), None)
        if holder and {metric, *setting} <= names:
            yield table, {holder: method, **setting}


def _in_table(table: Table, metric: str, where: dict[str, object]) -> Iterator[_Cell]:
    numbers = {c.name: c.values for c in table.columns if isinstance(c, NumberColumn)}
    counter = next((name for name in numbers if name.lower() == "seed"), None)
    try:
        rows = np.flatnonzero(selection.match_rows([table], where)[0])
    except bindings.BindingError:
        return
    for row in rows:
        value = float(numbers[metric][row]) if metric in numbers else math.nan
        seed = (
            int(numbers[counter][row]) if counter and np.isfinite(numbers[counter][row]) else None
        )
        own = where if counter is None else where | {counter: seed}
        yield seed, bindings.col(table, metric, own), value


def _in_leaves(
    evidence: Evidence, file: str, metric: str, method: str, setting: Setting
) -> Iterator[_Cell]:
    """As in {"ours": {"accuracy": 0.8}}, with a file for each seed."""
    wanted = {metric, method, *map(str, setting.values())}
    for leaf in (leaf for leaf in evidence.leaves if leaf.file == file):
        labels = {*map(str, leaf.path), *(text for _, text in leaf.context)}
        if wanted <= labels and str(leaf.path[-1]) in wanted:
            yield None, bindings.at(file, leaf.path), leaf.value

"""Looks up values in the results, each with the binding that gives it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import stdev

from claimlock.agents.writer.study import Measure, Series, read_study
from claimlock.agents.writer.words import terms
from claimlock.core.errors import InputError
from claimlock.core.findings import NotChecked
from claimlock.core.project import Project
from claimlock.evidence import bindings
from claimlock.evidence.model import Evidence, pointer
from claimlock.evidence.read import read_evidence
from claimlock.experiments.admitted import admit, find_origins
from claimlock.operations.inputs import find_inputs

__all__ = ["Fact", "Found", "facts"]

_BINDING = re.compile(r"""\b(?:col|at|rows|columns)\(\s*["']""")


@dataclass(frozen=True, slots=True)
class Fact:
    """`about` is inferred from names. The binding says exactly which cells are meant."""

    about: str
    value: float
    binding: str
    files: tuple[str, ...]
    unit: str = ""
    beside: tuple[tuple[str, float], ...] = ()  # sd, n, an interval's ends

    def __str__(self) -> str:
        beside = ", ".join(f"{name} {_printed(value)}" for name, value in self.beside)
        said = f"{self.about} = {_printed(self.value)} {self.unit}".rstrip()
        return f"{said} ({beside})" if beside else said


@dataclass(frozen=True, slots=True)
class Found:
    facts: list[Fact]
    not_checked: list[NotChecked]
    stale: frozenset[str]  # the files whose runs must be repeated


def facts(project: Project, query: str = "", evidence: Sequence[Path] = ()) -> Found:
    """The facts that have every word of `query`; or, if it is a binding, its value."""
    root = project.root
    inputs = find_inputs([root], evidence, project)
    if not inputs.evidence:
        raise InputError(
            "there are no results to look in", help="put them in results/, or use --evidence PATH"
        )
    read = read_evidence(inputs.evidence, root)
    origins = find_origins(root, read.hashes)
    results = admit(read, origins)
    if _BINDING.search(query):
        bound = bindings.evaluate(query, results)
        files = tuple(dict.fromkeys(file for file, _ in bound.places))
        found = [Fact("the binding", bound.value, query, files)]
    else:
        wanted = terms(query)
        listed = _listed(results, inputs.aliases)
        found = [each for each in listed if wanted <= _words(each, inputs.aliases)]
    used = {file.partition("#")[0] for each in found for file in each.files}
    stale = frozenset(f for f in used if f in origins and origins[f].state == "stale")
    notes = [
        NotChecked(root / file, f"its run is stale: {origins[file].why}", "run it again")
        for file in sorted(stale)
    ]
    return Found(found, [*results.not_checked, *notes], stale)


def _listed(results: Evidence, aliases: dict[str, str]) -> Iterator[Fact]:
    """What a paper would report, then the other single values, and each table's columns."""
    seen: set[str] = set()
    for series in read_study(results, "", aliases).series:
        for measure in series.measures:
            seen.update(part.binding for part in measure.parts.values())
            yield _measured(series, measure)
    for leaf in results.leaves:
        binding = bindings.at(leaf.file, leaf.path)
        if binding not in seen and bindings.at(leaf.file, (*leaf.path[:-1], "*")) not in seen:
            about = ", ".join([pointer(leaf.path), *(f"{k} {v}" for k, v in leaf.context)])
            yield Fact(about, leaf.value, binding, (leaf.file,), leaf.unit)
    for table in results.tables:
        about = f"rows of a table with the columns {', '.join(c.name for c in table.columns)}"
        yield Fact(about, table.rows, bindings.rows(table), (table.file,))


def _measured(series: Series, measure: Measure) -> Fact:
    labels = (*series.scope, *measure.labels)
    named = ", ".join(level if name[:1] == "#" else f"{name} {level}" for name, level in labels)
    beside = [
        (str(role), each.values[0]) for role, each in measure.parts.items() if role != "value"
    ]
    name = measure.metric
    if measure.count > 1:
        name = f"mean {name}"
        beside = [("sd", stdev(measure.parts["value"].values)), ("n", measure.count)]
    about = f"{name}: {named}" if named else name
    return Fact(about, measure.value, measure.binding, measure.files, measure.unit, tuple(beside))


def _words(fact: Fact, aliases: dict[str, str]) -> frozenset[str]:
    own = terms(" ".join([fact.about, *fact.files]))
    return own.union(*(terms(name) for name, label in aliases.items() if terms(label) <= own))


def _printed(value: float) -> str:
    return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"

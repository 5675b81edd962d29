"""A study as a paper sees it: quantities, measured under conditions, perhaps several times."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from statistics import fmean

from claimlock.agents.writer import names
from claimlock.agents.writer.layout import table_readings
from claimlock.agents.writer.names import Role
from claimlock.agents.writer.readings import Labels, Reading, leaf_readings, path_labels
from claimlock.agents.writer.words import FUNCTION_WORDS, stem, terms, tokens
from claimlock.evidence.model import Evidence, Leaf


@dataclass(frozen=True, slots=True)
class Values:
    binding: str
    values: tuple[float, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Measure:
    """One quantity under one condition, with whatever the files say of its uncertainty."""

    metric: str
    labels: Labels
    parts: Mapping[Role, Values]
    files: tuple[str, ...]
    unit: str
    replicate: str
    is_count: bool = False  # every value of its series is a whole number

    @property
    def count(self) -> int:
        return len(self.parts["value"].values)

    @property
    def value(self) -> float:
        return fmean(self.parts["value"].values)

    @property
    def binding(self) -> str:
        cells = self.parts["value"].binding
        return f"mean({cells})" if self.count > 1 else cells

    def level(self, dimension: str) -> str:
        return dict(self.labels).get(dimension, "")


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """One quantity across the conditions of one table, or of several files of the same shape."""

    block: str  # series of one block can share a table
    metric: str
    dimensions: Mapping[str, tuple[str, ...]]  # only those that vary, each with its levels
    scope: Labels  # the labels that all its measures share
    measures: tuple[Measure, ...]

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(file for measure in self.measures for file in measure.files))


@dataclass(frozen=True, slots=True, eq=False)
class Study:
    series: tuple[Series, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # name in the paper to label
    cases: Mapping[str, str] = field(default_factory=dict)  # `ndcg` as the brief has it: nDCG
    nouns: Mapping[str, str] = field(default_factory=dict)  # of "the mown plots", by dimension

    def level_name(self, dimension: str, level: str) -> str:
        noun = self.nouns.get(dimension, "")
        word = level if names.is_number(level) else self.cases.get(level, level)
        return self.alias(level) or self._cased(names.level_name(dimension, word, noun))

    def metric_name(self, metric: str) -> str:
        return self.alias(metric) or self._cased(names.metric_name(metric))

    def spellings(self, dimension: str, level: str) -> list[str]:
        """The ways to name a condition."""
        ours = ["our model", "our approach", "our system", "proposed"] * (level.lower() == "ours")
        sized = [self.cases[level]] if level.isdigit() and level in self.cases else []
        return [self.level_name(dimension, level).removeprefix("the "), level, *ours, *sized]

    def _cased(self, name: str) -> str:
        return re.sub(r"[^\s@+]+", lambda word: self.cases.get(word[0].lower(), word[0]), name)

    def alias(self, label: str) -> str:
        wanted = label.replace("_", " ")
        return next((k for k, v in self.aliases.items() if v.replace("_", " ") == wanted), "")


def read_study(evidence: Evidence, brief: str, aliases: Mapping[str, str]) -> Study:
    """`brief` settles what files alone cannot: whether `run_1` is a condition or a repetition."""
    shapes: dict[tuple[str, ...], dict[str, list[Reading]]] = defaultdict(dict)
    for table in evidence.tables:
        kind = terms(table.file.rpartition("/")[2]) & names.DERIVED
        shape = (*sorted(kind), *sorted(column.name for column in table.columns))
        shapes[shape][f"{table.file}#{table.part}"] = list(table_readings(table, brief))
    leaves: dict[str, list[Leaf]] = defaultdict(list)
    for leaf in evidence.leaves:
        leaves[leaf.file].append(leaf)
    for file, each in leaves.items():
        readings = list(leaf_readings(each))
        shapes["", *sorted({reading.metric for reading in readings})][file] = readings
    series = []
    for files in shapes.values():
        views: dict[str, list[Reading]] = defaultdict(list)
        for reading in _placed(files, brief):
            views[f"{next(iter(files))} by {reading.view}"].append(reading)
        series += [each for block, readings in views.items() for each in _series(block, readings)]
    common = {stem(word) for word in re.findall(r"\b[a-z]+\b", brief)}
    levels = {level for each in series for found in each.dimensions.values() for level in found}
    lowered = {
        x: x.lower() for x in levels if re.fullmatch("[A-Z][a-z]{2,}", x) and stem(x) in common
    }
    lowered |= {x: apart for x in levels if (apart := _apart(x)) in brief and x not in brief}
    return Study(tuple(series), aliases, _cases(brief) | lowered, _nouns(series))


def _apart(name: str) -> str:
    """`RandomForest` as "random forest"."""
    return " ".join(tokens(name)).lower() if re.fullmatch("(?:[A-Z][a-z]+){2,}", name) else name


def _cases(brief: str) -> dict[str, str]:
    """The brief's spelling of names, such as nDCG, CIFAR-10, 7B or, within a sentence, Shannon."""
    mixed = re.findall(r"\b(?:[a-z]+[A-Z]\w*|[A-Z]\w*[A-Z]\w*)\b", brief)
    mixed += re.findall(r"\b(?:[A-Z][A-Za-z]+-\d+|[A-Z]-[A-Z][a-z]+)\b", brief)
    mixed += re.findall(r"(?:\b[a-z]+|,) ([A-Z][a-z]+)(?= [a-z]+|[.,?])", brief)
    lower = {*re.findall(r"\w+", brief), *FUNCTION_WORDS, "mm", "nm", "ms"}
    sizes = {
        f"{float(size[1]) * 1000 ** ' KMB'.index(size[2].upper()):.0f}": size[0]
        for size in re.finditer(r"\b(\d+(?:\.\d+)?)([kKMB])\b", brief)
    }
    return sizes | {w.lower().replace("-", ""): w for w in mixed if w.lower() not in lower}


def _nouns(series: Iterable[Series]) -> dict[str, str]:
    nouns = {}
    for each in series:
        replicate = each.measures[0].replicate
        for name, levels in each.dimensions.items():
            if name[0] != "#" and 2 * sum(names.is_adjective(x.lower()) for x in levels) >= len(
                levels
            ):
                is_thing = replicate in ("plot", "sample", "specimen", "animal", "patient")
                is_thing &= not names.is_condition_name(name)
                nouns[name] = f"{replicate}s" if is_thing else names.metric_name(name)
    return nouns


def _placed(files: Mapping[str, list[Reading]], brief: str) -> Iterable[Reading]:
    """The readings of files of one shape, with what their paths say added."""
    labels, shared = path_labels(list(files))
    for path, readings in files.items():
        counted = re.search(r"(?i)(seed|fold)[ _=-]?\d", path)
        own = labels[path]
        if len(own) > 1:
            own = tuple(
                (name, level)
                for name, level in own
                if not re.fullmatch(r"(?i)run[_-]?\d+", level)
                or re.search(r"(?i)run[_ -]?\d", brief)
            )
        quantity = next((label for label in own if names.is_quantity(label[1])), None)
        for reading in readings:
            metric, before = reading.metric, own
            if not metric and reading.role != "n":
                metric = quantity[1] if quantity else shared
                before = tuple(label for label in own if label != quantity)
            noun = reading.replicate or (counted[1].lower() if counted else "")
            yield replace(reading, metric=metric, labels=before + reading.labels, replicate=noun)


def _series(block: str, readings: list[Reading]) -> Iterable[Series]:
    grouped: dict[str, dict[Labels, dict[Role, list[Reading]]]] = {}
    for reading in readings:
        roles = grouped.setdefault(reading.metric, {}).setdefault(reading.labels, {})
        roles.setdefault(reading.role, []).append(reading)
    sizes = grouped.pop("", {})
    for metric, cells in grouped.items():
        measures = [
            _measure(sizes.get(labels, {}) | roles)
            for labels, roles in cells.items()
            if "value" in roles
        ]
        if all(len({*measure.parts["value"].values}) == 1 for measure in measures):
            measures = list(map(_constant, measures))
        levels: dict[str, dict[str, None]] = defaultdict(dict)
        for measure in measures:
            for dimension, level in measure.labels:
                levels[dimension][level] = None
        varying: dict[str, tuple[str, ...]] = {}
        for dimension in sorted(levels, key=lambda name: name.startswith("#")):
            # A folder's name often repeats what a column says.
            if _distinct(measures, [*varying, dimension]) > _distinct(measures, varying):
                found = list(levels[dimension])
                ordered = sorted(found, key=float) if all(map(names.is_number, found)) else found
                varying[dimension] = tuple(ordered)
        scope = tuple((name, *each) for name, each in levels.items() if len(each) == 1)
        whole = all(m.count == 1 and m.value.is_integer() and m.unit != "%" for m in measures)
        kept = [
            replace(m, labels=tuple((d, m.level(d)) for d in varying), is_count=whole)
            for m in measures
        ]
        kept = [measure for measure in kept if all(level for _, level in measure.labels)]
        if kept:
            yield Series(block, metric, varying, tuple((s[0], s[1]) for s in scope), tuple(kept))


def _constant(measure: Measure) -> Measure:
    """A value that every replicate repeats, such as a model's size, has no spread to report."""
    value = Values(measure.binding, measure.parts["value"].values[:1])
    return replace(measure, parts={**measure.parts, "value": value})


def _distinct(measures: list[Measure], dimensions: Iterable[str]) -> int:
    wanted = list(dimensions)
    return len({tuple(map(measure.level, wanted)) for measure in measures})


def _measure(roles: Mapping[Role, list[Reading]]) -> Measure:
    parts: dict[Role, Values] = {}
    for role, readings in roles.items():
        cells = [reading.binding for reading in readings]
        values = tuple(value for reading in readings for value in reading.values)
        # The spread of one replicate says nothing of their mean.
        if role == "value" or len(values) == 1:
            parts[role] = Values(cells[0] if len(cells) == 1 else f"[{', '.join(cells)}]", values)
    first = roles["value"][0]
    unit = "" if names.in_millions(first.metric) else first.unit
    unit = unit or names.split_unit(first.metric)[1]
    files = tuple(dict.fromkeys(reading.file for reading in roles["value"]))
    return Measure(first.metric, first.labels, parts, files, unit, first.replicate)

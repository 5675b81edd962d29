"""Result files of any layout as one flat list: which quantity, under which labels, and where."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from claimlock.agents.writer import names
from claimlock.agents.writer.names import Role
from claimlock.evidence import bindings
from claimlock.evidence.model import Leaf

Labels = tuple[tuple[str, str], ...]  # dimension and level

_SETTINGS = re.compile(r"(?i)configs?|configuration|args|settings|h(?:yper)?param\w*|meta(?:data)?")
_WRAPPERS = re.compile(r"(?i)results?|metrics|scores|summary|runs|seeds|folds|per[_ ]\w+|final")
_CURVE = re.compile(r"(?i)curve|history|epoch|step|losses|matrix")


@dataclass(frozen=True, slots=True)
class Reading:
    """Readings that agree in all but `binding`, `values` and `file` are replicates."""

    view: str  # readings of one view share their dimensions
    metric: str  # "" where only the file's name says what was measured
    role: Role
    labels: Labels
    binding: str
    values: tuple[float, ...]
    file: str
    unit: str = ""
    replicate: str = ""  # what one of several values stands for: "seed", "patient"


def leaf_readings(leaves: Sequence[Leaf]) -> Iterator[Reading]:
    """The numbers of one nested file. Settings, curves and matrices are no readings."""
    lists: dict[tuple[str | int, ...], list[Leaf]] = defaultdict(list)
    for leaf in leaves:
        if leaf.path and math.isfinite(leaf.value):
            lists[leaf.path[:-1] if isinstance(leaf.path[-1], int) else leaf.path].append(leaf)
    beside: dict[tuple[str | int, ...], list[str]] = defaultdict(list)
    for path in (path for path in lists if path):
        beside[path[:-1]].append(str(path[-1]))
    conditions = _conditions([[key for key in path if isinstance(key, str)] for path in lists])
    for path, members in lists.items():
        keys = [key for key in path if isinstance(key, str)]
        if any(map(_SETTINGS.fullmatch, [*keys[:-1], PurePosixPath(members[0].file).stem])):
            continue
        listed = len(members[0].path) > len(path)
        if listed and path and (isinstance(path[-1], int) or _CURVE.search(path[-1])):
            continue
        if any(isinstance(key, int) for key in path) and not members[0].context:
            continue  # nothing says which record of a list this belongs to
        keys = _with_its_value(keys, beside[path[:-1]])
        reading = _reading(keys, members[0], conditions)
        if names.is_replicate_name(reading.metric) or (keys and keys[-1] == "seeds"):
            continue
        if listed and reading.role == "margin" and len(members) == 2:
            yield replace(reading, role="low")
            yield replace(_reading(keys, members[1], conditions), role="high")
        elif listed:
            every = bindings.at(reading.file, (*path, "*"))
            yield replace(reading, binding=every, values=tuple(leaf.value for leaf in members))
        else:
            yield reading


def _with_its_value(keys: list[str], beside: list[str]) -> list[str]:
    """In `{"risk_ratio": 1.2, "ci": [1.1, 1.3]}`, the interval is that of the only value."""
    base, role = names.split_role(keys[-1]) if keys else ("", "value")
    if base or role in ("value", "n"):
        return keys
    values = [key for key in beside if names.split_role(key)[1] == "value"]
    values = [key for key in values if not names.is_test(key)]
    is_clear = len(values) == 1 and names.is_quantity(values[0])
    return [*keys[:-1], *values, keys[-1]] if is_clear else keys


def _conditions(paths: list[list[str]]) -> set[str]:
    """Keys beside a control, and groups beside their p-value, name no quantity."""
    tested = {tuple(path[:-1]) for path in paths if path and names.is_test(path[-1])}
    places = [(tuple(path[:at]), key, path) for path in paths for at, key in enumerate(path)]
    controlled = {parent for parent, key, _ in places if names.is_reference(key)}
    return {
        key
        for parent, key, path in places
        if parent and (parent in controlled or (parent in tested and key != path[-1]))
    }


def _reading(keys: list[str], leaf: Leaf, conditions: set[str]) -> Reading:
    role: Role = "value"
    kept: list[str] = []
    replicate = ""
    for before, key in zip(["", *keys], keys, strict=False):
        base, found = names.split_role(key)
        if names.is_replicate_label(key) or (key.isdigit() and re.search("seed|fold", before)):
            replicate = "fold" if "fold" in f"{before}{key}".lower() else "seed"
        elif not base and (key == keys[-1] or found in ("value", "sd", "se", "margin")):
            role = found if found != "value" else role
        elif not _WRAPPERS.fullmatch(key):
            kept.append(key)
    quantities = [key for key in kept if names.is_quantity(key) or names.is_test(key)]
    if not quantities and kept and kept[-1] in conditions:
        quantities = [key for key in kept if key not in conditions][-1:]
    metric = quantities[-1] if quantities else kept[-1] if kept and role != "n" else ""
    if (
        quantities
        and metric != kept[-1]
        and re.fullmatch(r"(?i)min|max|median|t|df|z|u|chi2|statistic", kept[-1])
    ):
        metric = f"{kept.pop()} {kept.pop()}"
    levels = [key for key in kept if key != metric]
    metric, own = names.split_role(metric)
    role = own if role == "value" else role
    labels = tuple((f"#key{at}", level) for at, level in enumerate(levels))
    in_record = any(isinstance(key, int) for key in leaf.path[:-1])
    labels += tuple(
        pair
        for pair in leaf.context
        if in_record or (not levels and names.is_condition_name(pair[0]))
    )
    binding = bindings.at(leaf.file, leaf.path)
    view = f"depth {len(labels)}"
    return Reading(
        view, metric, role, labels, binding, (leaf.value,), leaf.file, leaf.unit, replicate
    )


def path_labels(paths: Sequence[str]) -> tuple[dict[str, Labels], str]:
    """What tells files of one shape apart, and the name that they share. Seeds tell nothing."""
    parts = {path: _parts(path) for path in paths}
    if len({len(each) for each in parts.values()}) > 1:
        parts = {path: [" ".join(each)] for path, each in parts.items()}
    labels: dict[str, list[tuple[str, str]]] = {path: [] for path in paths}
    shared = ""
    for at, column in enumerate(zip(*parts.values(), strict=True)):
        levels, common = _distinguishing(column)
        shared = common or shared
        for path, level in zip(paths, levels, strict=True):
            name, is_named, value = level.partition("=")
            if len(set(levels)) > 1:
                labels[path].append((name, value) if is_named else (f"#path{at}", level))
    return {path: tuple(each) for path, each in labels.items()}, shared


def _parts(path: str) -> list[str]:
    file, _, part = path.partition("#")
    part = re.sub(r"^(?:Sheet|Tabelle|Feuil|Hoja) ?1?$", "", part)
    parts = [*PurePosixPath(file).with_suffix("").parts, *filter(None, part.split("/"))]
    seed = r"(?i)(?:^|[_ .-])(?:seed|fold|rep|replicate|repeat|trial)[ _=-]?\d+(?![a-z])"
    return [re.sub(seed, "", part).strip("_- ") for part in parts]


def _distinguishing(column: Sequence[str]) -> tuple[list[str], str]:
    """Each name less the words that all start or end with, and those words."""
    if len(set(column)) == 1:
        return list(column), column[0]
    words = [re.split(r"[_ ]", name) for name in column]
    common = []
    for end in (0, -1):
        while all(len(each) > 1 and each[end] == words[0][end] for each in words):
            rest = [each[1:] if end == 0 else each[:-1] for each in words]
            if any(names.is_number(each[0]) or len("".join(each)) < 2 for each in rest):
                break
            common.append(words[0][end])
            words = rest
    return ["_".join(each) for each in words], " ".join(common)

"""Reads the folders that MLflow and Weights & Biases leave."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.evidence.documents import parse_json, parse_yaml
from claimlock.evidence.model import Contents
from claimlock.evidence.nested import read_nested

Load = Callable[[Path], str]
_MLFLOW_PARTS = ("metrics", "params", "tags")
_MLFLOW_STATES = {1: "running", 2: "scheduled", 3: "finished", 4: "failed", 5: "killed"}


def mlflow_duplicates_and_deleted(files: Iterable[Path]) -> set[Path]:
    """Folders to pass over: deleted runs, and logged models, which repeat their runs' metrics."""
    folders = set()
    for path in files:
        if path.name != "meta.yaml" or not path.is_file():
            continue
        try:
            with path.open("rb") as stream:
                head = stream.read(limits.MIB)
        except OSError:
            continue  # reading it as evidence gives the reason
        if b"experiment_id: " in head and re.search(
            rb"(?m)^(?:lifecycle_stage: deleted|model_id: )", head
        ):
            folders.add(path.parent)
    return folders


def mlflow_run(path: Path) -> Path | None:
    """The folder of the MLflow run whose own record this file is part of."""
    if path.name == "meta.yaml":
        folders = [path.parent]
    else:
        folders = [each.parent for each in path.parents[:6] if each.name in _MLFLOW_PARTS]
    for folder in folders:
        if (folder / "meta.yaml").is_file() and (folder / "metrics").is_dir():
            return folder
    return None


def read_mlflow(runs: dict[Path, list[Path]], load: Load, folder: Path, found: Contents) -> None:
    """One experiment: a row for each run with its last metrics, and the part `/history`."""
    summary, history = [], []
    for run, files in runs.items():
        named = {file.relative_to(run).as_posix(): file for file in files}
        meta = _mapping(parse_yaml(load(named["meta.yaml"]), run) if "meta.yaml" in named else {})
        if meta.get("lifecycle_stage") == "deleted":
            continue
        tag = named.get("tags/mlflow.runName")
        name = str(meta.get("run_name") or (load(tag).strip() if tag else run.name))
        row: dict[str, object] = {"run": name, "run_id": run.name}
        if isinstance(status := meta.get("status"), int):
            row["run_status"] = _MLFLOW_STATES.get(status)
        steps: dict[tuple[int, int], dict[str, object]] = {}
        for relative, file in named.items():
            kind, _, key = relative.partition("/")
            key = key if key not in row else f"{kind}.{key}"
            if kind == "metrics" and (points := _points(load(file), file)):
                row[key] = max(points, key=_lateness)[2]
                # Values logged without a step are all at step 0, and each needs a row.
                seen: Counter[int] = Counter()
                for step, _, value in points if len(points) > 1 else ():
                    steps.setdefault((step, seen[step]), {})[key] = value
                    seen[step] += 1
            elif kind == "params" or (kind == "tags" and not key.startswith("mlflow.")):
                row[key] = load(file).strip()
        summary.append(row)
        history += [{"run": name, "step": at[0], **steps[at]} for at in sorted(steps)]
    if all(row.get("run_status", "finished") == "finished" for row in summary):
        summary = [{key: row[key] for key in row if key != "run_status"} for row in summary]
    read_nested(summary, folder, found)
    read_nested(history, folder, found, ("history",))


def _points(text: str, path: Path) -> Sequence[tuple[int, int, float]]:
    """A metric's (step, time, value), as they were logged."""
    points = []
    for line, fields in enumerate(map(str.split, text.splitlines()), 1):
        try:
            if fields:
                step = int(fields[2]) if len(fields) > 2 else 0
                points.append((step, int(fields[0]), float(fields[1])))
        except (ValueError, IndexError):
            raise InputError(
                "this is not an MLflow metric", file=path, line=line, help="restore the file"
            ) from None
    return points


def _lateness(point: tuple[int, int, float]) -> tuple[int, int, bool, float]:
    """The order by which MLflow picks a metric's last value."""
    return (*point[:2], math.isfinite(point[2]), point[2])


def is_wandb_run(folder: Path) -> bool:
    return (folder / "wandb-summary.json").is_file()


def read_wandb_config(text: str, path: Path, found: Contents) -> None:
    read_nested(_settings(text, path), path, found)


def read_wandb_summary(text: str, config: str, path: Path, found: Contents) -> None:
    """The run's last values, labelled with the settings that tell it from other runs."""
    documents = parse_json(text, path, found)
    summary = _mapping(documents[-1] if documents else {})
    # Tables, images and histograms leave only their sizes and bins here, under a `_type`.
    kept = {
        key: value
        for key, value in summary.items()
        if key not in ("_wandb", "_timestamp") and "_type" not in _mapping(value)
    }
    read_nested(kept, path, found)
    settings = _settings(config, path.with_name("config.yaml")).items()
    context = tuple(
        (key, str(value)) for key, value in settings if isinstance(value, str | int | float)
    )
    found.leaves[:] = [replace(leaf, context=context + leaf.context) for leaf in found.leaves]


def _settings(text: str, path: Path) -> dict[str, object]:
    return {
        key: _mapping(entry).get("value", entry)
        for key, entry in _mapping(parse_yaml(text, path)).items()
        if key not in ("_wandb", "wandb_version")
    }


def _mapping(node: object) -> dict[str, object]:
    return node if isinstance(node, dict) else {}

"""Checks again whenever a file that the check reads has changed."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from claimlock.core.errors import ClaimlockError
from claimlock.core.project import LOCK, SETTINGS
from claimlock.experiments.record import FOLDER as RUNS
from claimlock.operations.baseline import baseline_path
from claimlock.operations.check import Report, check
from claimlock.operations.inputs import find_inputs

POLL_SECONDS = 0.3


def watch(
    manuscripts: Sequence[Path] = (),
    evidence: Sequence[Path] = (),
    *,
    strict: bool = False,
    baseline: bool = True,
) -> Iterator[Report | ClaimlockError]:
    """A report now, and one after each change. A half-saved file gives an error, not an end."""
    inputs = find_inputs(manuscripts, evidence, None)
    root = inputs.project.root
    own = (root / SETTINGS, root / LOCK, baseline_path(root), root / "results")
    watched = {*own, *inputs.manuscripts, *inputs.evidence}
    while True:
        seen = file_states(watched)
        outcome: Report | ClaimlockError
        try:
            outcome = check(manuscripts, evidence, strict=strict, baseline=baseline)
            read = set(files_of(outcome))
        except ClaimlockError as error:
            outcome, read = error, {error.file} if error.file else set()
        seen = file_states(read - watched) | seen
        watched |= read
        yield outcome
        while file_states(watched) == seen:
            time.sleep(POLL_SECONDS)


def files_of(report: Report) -> Iterator[Path]:
    yield from (*report.inputs.manuscripts, *report.inputs.evidence)
    yield from (each.file for each in report.not_checked if each.file)
    root = report.inputs.project.root
    yield root / RUNS
    for run in (each.run for each in report.runs.values()):
        yield from (root / name for name in (*run.code, *run.inputs))
    for paper in report.papers:
        yield from (source.path for source in paper.sources)
        yield from paper.bibliographies
        yield from (figure.path for figure in paper.figures if figure.path)


def file_states(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    state = {}
    for path in (file for each in paths for file in _within(each)):
        try:
            status = path.stat()
        except OSError:  # not there, which is a state too
            continue
        state[path] = (status.st_mtime_ns, status.st_size)
    return state


def _within(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, files in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in files if not name.startswith("."))

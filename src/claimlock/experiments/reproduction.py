"""Runs a recorded run again, and compares what it writes with what it wrote."""

import math
import os
import re
import secrets
import shutil
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.core.signals import killable
from claimlock.experiments.declared import prepare
from claimlock.experiments.hashes import file_hash, is_under, list_files
from claimlock.experiments.job import Job
from claimlock.experiments.named import named_files
from claimlock.experiments.record import Run, run_folder
from claimlock.experiments.redaction import MARK
from claimlock.experiments.running import OnOutput, run_job

_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
_SHOWN = 80


@dataclass(frozen=True, slots=True)
class Reproduction:
    original: Run
    repeat: Run
    differences: dict[str, str]  # by file; numbers within the tolerance make none
    kept: Path | None  # holds the versions that are not in place, if any differ

    @property
    def agrees(self) -> bool:
        return self.repeat.status == "succeeded" and not self.differences


@killable()
def reproduce(
    project: Project,
    run: Run,
    *,
    tolerance: float = 0.0,
    update: bool = False,
    on_output: OnOutput = lambda line: None,
) -> Reproduction:
    """With the code as it is now. The outputs are put back, unless an `update` succeeds."""
    root, job = project.root, prepare(project.root, _runnable(run.job))
    # It runs in place, since the command may read anything in the project, by any path.
    aside = run_folder(root, run.id) / f"earlier-{secrets.token_hex(3)}"
    others = [name for name in named_files(root, job) if name in run.outputs]
    present = list_files(root, [*job.outputs, *others])
    for name in present:
        _copy(root / name, aside / name)
    repeat: Run | None = None
    stays = False
    try:
        for name in run.outputs.keys() & list_files(root, job.outputs):
            (root / name).unlink()
        repeat = run_job(project, job, on_output=on_output, reproduces=run.id, adopt=update)
        stays = not repeat.reproduces
        differences = _compare(root, aside, run, repeat, tolerance)
        kept = run_folder(root, repeat.id) / ("earlier" if stays else "outputs")
        for name in differences:
            if (source := (aside if stays else root) / name).is_file():
                _copy(source, kept / name)
    finally:
        if not stays:
            for name in set(list_files(root, job.outputs)) - set(present):
                (root / name).unlink()
            for name in present:
                _copy(aside / name, root / name)
        shutil.rmtree(aside, ignore_errors=True)
    return Reproduction(run, repeat, differences, kept if kept.exists() else None)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)


def _runnable(job: Job) -> Job:
    """With its secrets from the environment, and this machine's program if its own is not here."""

    def secret(mark: re.Match[str]) -> str:
        if mark[1] not in os.environ:
            raise InputError(
                f"the command holds a secret, which was not recorded: {mark[0]}",
                help=f"put it in the environment variable {mark[1]}",
            )
        return os.environ[mark[1]]

    command = [MARK.sub(secret, word) for word in job.command]
    if command and (program := Path(command[0])).is_absolute() and not program.exists():
        command[0] = program.name
    config, variables = (
        {name: MARK.sub(secret, value) for name, value in values.items()}
        for values in (job.config, job.variables)
    )
    return replace(job, command=tuple(command), config=config, variables=variables)


def _compare(root: Path, aside: Path, run: Run, repeat: Run, tolerance: float) -> dict[str, str]:
    found = {}
    for name in sorted({*run.outputs, *repeat.outputs}) if repeat.status == "succeeded" else ():
        old, recorded, new = aside / name, run.outputs.get(name), repeat.outputs.get(name)
        at_hand = file_hash(old) if old.is_file() else None
        if not (recorded and new):
            found[name] = "was not written this time" if recorded else "is new"
        elif at_hand not in (None, recorded, new):
            verdict = "came out as recorded" if new == recorded else "differs from the record"
            found[name] = f"{verdict}, and the project's copy has been changed since"
        elif new != recorded:
            comparable = at_hand == recorded
            found[name] = _difference(old, root / name, tolerance) if comparable else "differs"
    return {name: how for name, how in found.items() if how and is_under(name, run.job.outputs)}


def _difference(old: Path, new: Path, tolerance: float) -> str:
    if max(old.stat().st_size, new.stat().st_size) > limits.DOCUMENT_BYTES:
        return "differs"
    try:
        before, after = (path.read_text("utf-8").splitlines() for path in (old, new))
    except UnicodeDecodeError:
        return "differs"
    for number, (was, now) in enumerate(zip_longest(before, after), 1):
        if was is None or now is None:
            return f"had {len(before):,} lines, and now has {len(after):,}"
        parts = zip_longest(_NUMBER.split(was), _NUMBER.split(now), fillvalue="")
        for index, (a, b) in enumerate(parts if was != now else ()):
            numbers = index % 2 and a and b
            if a == b or (
                numbers and tolerance and math.isclose(float(a), float(b), rel_tol=tolerance)
            ):
                continue
            a, b = (a, b) if numbers else (was, now)
            return f"line {number} had {a[:_SHOWN]}, and now has {b[:_SHOWN]}"
    return "" if tolerance else "differs"

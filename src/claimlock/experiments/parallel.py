"""Runs many jobs at once, on this machine or on Slurm."""

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.core.signals import killable
from claimlock.experiments.declared import prepare
from claimlock.experiments.history import History
from claimlock.experiments.job import Job
from claimlock.experiments.record import Run
from claimlock.experiments.redaction import Redactor
from claimlock.experiments.running import run_job
from claimlock.experiments.sandbox import open_sandbox


@killable()
def run_jobs(
    project: Project,
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    slurm: bool | None = None,
    resume: bool = True,
    on_done: Callable[[Run], None] = lambda run: None,
) -> list[Run]:
    """One run for each job, in order. With `resume`, an admitted run of the same job is reused.

    `workers` and `slurm` default to the settings `runs.workers` and `runs.slurm`.
    """
    ready = [prepare(project.root, job) for job in jobs]
    _require_apart(project.root, ready)
    for job in ready:
        open_sandbox(project, job)
    if slurm is None:
        slurm = project.setting("runs.slurm", False)
    workers = workers or project.setting("runs.workers", len(jobs) if slurm else _cpus())
    done: dict[int, Run] = {}

    def finish(index: int, run: Run) -> None:
        done[index] = run
        on_done(run)

    history = History(project.root)
    for index, job in enumerate(ready if resume else ()):
        recorded = Redactor(project.root, job).job(job)
        for run in [run for run in history.runs if run.job == recorded and not run.reproduces][-1:]:
            if history.standing(run).state == "admitted":
                finish(index, run)
    if pending := {index: job for index, job in enumerate(ready) if index not in done}:
        from claimlock.experiments.slurm import run_on_slurm

        (run_on_slurm if slurm else _run_here)(project, pending, max(workers, 1), finish)
    return [done[index] for index in range(len(jobs))]


def _cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _require_apart(root: Path, jobs: list[Job]) -> None:
    owners: dict[Path, int] = {}
    paths = [(Path(name), index) for index, job in enumerate(jobs) for name in job.outputs]
    for path, index in sorted(paths):
        if any(owners.get(each, index) != index for each in (path, *path.parents)):
            raise InputError(
                "two runs would write the same output",
                file=root / path,
                help="put {seed}, and {NAME} of each setting that varies, into the output's name",
            )
        owners[path] = index


def _run_here(
    project: Project, jobs: dict[int, Job], workers: int, finish: Callable[[int, Run], None]
) -> None:
    from concurrent.futures import ThreadPoolExecutor, as_completed

    stop = threading.Event()
    pool = ThreadPoolExecutor(workers)
    try:
        started = {pool.submit(run_job, project, job, stop=stop): at for at, job in jobs.items()}
        for future in as_completed(started):
            finish(started[future], future.result())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop.set()
        pool.shutdown()

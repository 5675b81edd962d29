"""Hands jobs to Slurm as one array. Each records itself on its node, in the shared project."""

import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.project import STATE, Project
from claimlock.experiments.job import Job
from claimlock.experiments.record import Run, begin, write_run
from claimlock.experiments.redaction import Redactor
from claimlock.experiments.running import run_job

MINUTES = 60
_POLL_SECONDS = 0.5
_QUEUE_SECONDS = 15  # between questions to the scheduler, which everyone on the cluster shares


def run_on_slurm(
    project: Project, jobs: dict[int, Job], workers: int, finish: Callable[[int, Run], None]
) -> None:
    try:
        import submitit
    except ImportError as error:
        raise InputError(
            "Slurm needs submitit", help='run `pip install ".[slurm]"` in Claimlock\'s folder'
        ) from error
    if not shutil.which("sbatch"):
        raise InputError("there is no `sbatch` here", help="run this on the cluster's login node")
    longest = max(job.timeout or 0 for job in jobs.values())
    options: dict[str, Any] = {"time": int(longest // 60) + 3 if longest else MINUTES}
    options |= project.setting("slurm", {})
    cache = project.root / STATE / "cache"
    cache.mkdir(parents=True, exist_ok=True)
    # What submitit stores holds the commands as typed, so it is private and does not outlast them.
    with tempfile.TemporaryDirectory(dir=cache, ignore_cleanup_errors=True) as folder:
        executor = submitit.SlurmExecutor(folder, max_num_timeout=0)
        executor.update_parameters(
            job_name="claimlock",
            array_parallelism=workers,
            signal_delay_s=30,
            time=options.pop("time"),
            additional_parameters=options,
        )
        try:
            queued = executor.map_array(_on_node, [project] * len(jobs), list(jobs.values()))
        except submitit.core.utils.FailedJobError as error:
            raise ClaimlockError(
                f"Slurm refused the jobs: {error}", help="correct the [slurm] settings"
            ) from error
        waiting = dict(zip(jobs, queued, strict=True))
        try:
            _collect(project, jobs, waiting, finish)
        finally:
            for each in waiting.values():
                each.cancel(check=False)


def _collect(
    project: Project,
    jobs: dict[int, Job],
    waiting: dict[int, Any],
    finish: Callable[[int, Run], None],
) -> None:
    asked, gone = time.monotonic(), 0
    while waiting:
        time.sleep(_POLL_SECONDS)
        if time.monotonic() - asked > _QUEUE_SECONDS:
            # Twice in a row, since a shared disk may show a result late.
            asked, gone = time.monotonic(), 0 if _is_queued(waiting) else gone + 1
        for index, each in list(waiting.items()):
            if each.paths.result_pickle.exists() or gone > 1:
                ended = each.paths.result_pickle.exists() and not each.exception()
                result = each.result() if ended else _lost(project, jobs[index], each.job_id)
                del waiting[index]
                if isinstance(result, ClaimlockError):
                    raise result
                finish(index, result)


def _is_queued(waiting: dict[int, Any]) -> bool:
    """Not by submitit, which asks `sacct` and so waits for ever where accounting is off."""
    array = next(iter(waiting.values())).job_id.partition("_")[0]
    done = subprocess.run(["squeue", "-h", "-o", "%i", "-j", array], capture_output=True, text=True)
    return "Invalid job id" not in done.stderr if done.returncode else bool(done.stdout.strip())


def _on_node(project: Project, job: Job) -> Run | ClaimlockError:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGUSR2):  # a cancellation, and the time running out
        signal.signal(number, lambda *_: stop.set())
    try:
        return run_job(project, job, stop=stop)
    except ClaimlockError as error:
        return error


def _lost(project: Project, job: Job, number: str) -> Run:
    reason = f"was cancelled or lost as Slurm job {number}"
    run = replace(begin(Redactor(project.root, job).job(job)), status="failed", reason=reason)
    write_run(project.root, run)
    return run

"""Recorded runs: what made each result file, and whether it still stands.

    job = Job(
        command=(sys.executable, "experiments/fit.py"),
        outputs=("results/fit-{seed}.csv",),  # files or folders, relative to the project
        code=("experiments/lib",),  # besides the files that the command names
        inputs=("data/train.csv",),
        config={"rate": "0.1"},
        timeout=600,
        by_model=True,  # so it runs in the sandbox, or `NoSandbox` is raised
    )
    run = run_job(project, replace(job, seed=1))  # a frozen `Run`; a failure is a result too
    run.status, run.reason, run.outputs, read_log(project.root, run)
    runs = run_jobs(project, sweep(job, seeds=[1, 2, 3]))  # in parallel, here or on Slurm

    history = History(project.root)  # a snapshot: make a new one after files change
    history.runs  # oldest first
    history.standing(run)  # .state is "admitted", "stale" or "failed"; .reasons say why
    history.origin(path)  # the `Standing` of the run that made a file, or None

    reject(project.root, run, "holds its result as a literal")  # it now counts as failed
    read_admitted(paths, root)  # `read_evidence`, less the outputs of failed runs

`{seed}` and `{NAME}` of the configuration are filled into the command and the outputs. The command
also finds them in CLAIMLOCK_SEED and, as JSON, in CLAIMLOCK_CONFIG. In the sandbox it sees only its
code and inputs, at their usual paths, and its outputs reach the project only if it succeeds.
"""

from claimlock.experiments.admitted import read_admitted
from claimlock.experiments.history import History, Standing
from claimlock.experiments.job import Job, sweep
from claimlock.experiments.parallel import run_jobs
from claimlock.experiments.record import Run, read_log, reject
from claimlock.experiments.running import run_job
from claimlock.experiments.sandbox import NoSandbox

__all__ = [
    "History",
    "Job",
    "NoSandbox",
    "Run",
    "Standing",
    "read_admitted",
    "read_log",
    "reject",
    "run_job",
    "run_jobs",
    "sweep",
]

"""Takes one planned experiment as far as it can go: code, runs, and a bounded number of repairs."""

import shlex
import sys
from collections.abc import Callable
from dataclasses import replace

from claimlock import ledger
from claimlock.agents.scientist.coding import write_code
from claimlock.core.project import Project
from claimlock.experiments import History, Job, read_log, reject, run_jobs, sweep
from claimlock.experiments.admission.trials import Trial, examine, model_code
from claimlock.experiments.hashes import hash_files
from claimlock.experiments.named import named_files
from claimlock.experiments.plan import SEED, Experiment, Plan
from claimlock.experiments.plan_history import CODING, steps
from claimlock.tasks import NONE, Runner

REPAIRS = 3  # of each version that was written or revised
_SHOWN_OF_LOG = 1500
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # seeds run side by side


def conduct(
    project: Project,
    plan: Plan,
    experiment: Experiment,
    runner: Runner,
    say: Callable[[str], None],
    *,
    retry: bool,
) -> None:
    """Each step is decided from what is on disk, so a stop between any two loses nothing.

    With `retry` and no model to repair it, code that failed is run once more as it is.
    """

    def look() -> Trial:
        return examine(project, plan, experiment, History(project.root))

    trial = look()
    if trial.state in ("admitted", "infeasible"):
        return
    if not experiment.script:
        if experiment.command:
            _run(project, experiment, say)
        return
    if not (project.root / experiment.script).exists():
        if not write_code(project, plan, experiment, runner, {}):
            say(f"  {experiment.name}: a model must write its code, and none gave any that is fit")
            return
        trial = look()
    retry = retry and runner.answerer.name == NONE.name
    while True:
        if trial.state == "not run" or not trial.runs or (retry and trial.runs[0].exit_code != 0):
            _run(project, experiment, say)
            trial = look()
        if trial.state != "rejected":
            return
        for run in trial.runs if trial.is_typed else ():
            # So that `check`, too, refuses what it wrote.
            reject(project.root, run, f"was rejected: {trial.reason}")
        trial = look()
        say(f"  {experiment.name}: {trial.reason}")
        log = "".join(read_log(project.root, run) for run in trial.runs[:1])[-_SHOWN_OF_LOG:]
        why = {"error": f"{trial.reason}\n{log}".strip(), "repair": _repairs(project, experiment)}
        if why["repair"] == REPAIRS or not write_code(project, plan, experiment, runner, why):
            return
        trial = look()


def _repairs(project: Project, experiment: Experiment) -> int:
    written = steps(ledger.read(project.root), CODING)
    kinds = [step["tasks"][0] for step in written if step["experiment"] == experiment.name]
    since = next((at for at, kind in enumerate(kinds[::-1]) if kind != "repair code"), len(kinds))
    return min(since, REPAIRS)


def _run(project: Project, experiment: Experiment, say: Callable[[str], None]) -> None:
    outputs, inputs = (experiment.pattern,), tuple(experiment.datasets)
    job = Job(tuple(shlex.split(experiment.command)), outputs, inputs=inputs, name=experiment.name)
    if experiment.script:
        command = (sys.executable, experiment.script, SEED, experiment.pattern)
        job = replace(job, command=command, by_model=True, variables=_ONE_THREAD)
    elif theirs := model_code(project.root):
        named = hash_files(project.root, named_files(project.root, job))
        job = replace(job, by_model=not theirs.isdisjoint(named.values()))
    jobs = sweep(job, experiment.seeds if SEED in experiment.pattern else ())
    say(f"Running {experiment.name}" + (f" with {len(jobs)} seeds" if jobs[1:] else ""))
    # A fault in the code shows on one seed as well as on all.
    if run_jobs(project, jobs[:1])[0].status == "succeeded" and jobs[1:]:
        run_jobs(project, jobs[1:])

"""How one planned experiment stands: its resources, the provenance of its files, their contents."""

import importlib.util
import shlex
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from claimlock import ledger
from claimlock.core.files import read_source
from claimlock.core.project import Project
from claimlock.evidence.model import Evidence
from claimlock.evidence.read import read_evidence
from claimlock.experiments import plan_history
from claimlock.experiments.admission.literals import typed_metrics, typed_values
from claimlock.experiments.admission.samples import Inconsistent, Sample, sample
from claimlock.experiments.hashes import file_hash, is_under, name_in
from claimlock.experiments.history import History
from claimlock.experiments.plan import Experiment, Plan
from claimlock.experiments.record import Run

State = Literal["admitted", "rejected", "infeasible", "not run"]


@dataclass(frozen=True, slots=True)
class Trial:
    """Only an admitted one has `evidence`. `runs` are those that its state rests on."""

    experiment: Experiment
    state: State
    reason: str = ""
    runs: tuple[Run, ...] = ()
    evidence: Evidence | None = None
    missing: tuple[str, ...] = ()
    is_typed: bool = False  # a result stands in the code, which no change of plan can mend

    @property
    def ids(self) -> list[str]:
        return [run.id for run in self.runs]


def examine(project: Project, plan: Plan, experiment: Experiment, history: History) -> Trial:
    root, files = project.root, list(experiment.files.values())
    origins = [history.origin(root / name) for name in files]
    if not all(each and each.state == "admitted" for each in origins):
        if missing := tuple(missing_resources(project, experiment)):
            return Trial(
                experiment, "infeasible", f"it lacks {', '.join(missing)}", missing=missing
            )
        if failed := _failures(root, experiment, history):
            return Trial(experiment, "rejected", f"its run {failed[0].reason}", failed)
    for name, origin in zip(files, origins, strict=True):
        if origin is None and (root / name).exists():
            return Trial(experiment, "rejected", f"no recorded run made {name}")
        if origin is None or origin.state != "admitted":
            why = f"{name} is out of date: {origin.why}" if origin else f"there is no {name}"
            if origin and origin.state == "failed" and not experiment.script:
                return Trial(experiment, "rejected", f"{name} is from a run that failed")
            return Trial(experiment, "not run", why)
    runs = tuple({each.run.id: each.run for each in origins if each}.values())
    evidence = read_evidence([root / name for name in files], root)
    try:
        _require_as_planned(root, experiment, runs)
        samples = dict(_samples(plan, experiment, evidence))
    except Inconsistent as error:
        return Trial(experiment, "rejected", str(error), runs)
    if typed := next(_literals(root, experiment, runs, samples), None):
        return Trial(experiment, "rejected", typed, runs, is_typed=True)
    return Trial(experiment, "admitted", "", runs, evidence)


def missing_resources(project: Project, experiment: Experiment) -> Iterator[str]:
    for name in experiment.datasets:
        if not (project.root / name).exists():
            yield f"the data set {name}"
    programs = [*experiment.needs, *shlex.split(experiment.command)[:1]]
    for name in () if project.setting("runs.slurm", False) else dict.fromkeys(programs):
        if name.lower() == "gpu":
            granted = not experiment.script or project.setting("sandbox.gpu", False)
            found = sys.platform == "darwin" or any(map(shutil.which, ("nvidia-smi", "rocm-smi")))
            if not (granted and found):
                yield "a GPU" if granted else "a GPU in the sandbox"
        elif not (shutil.which(name) or (project.root / name).is_file() or is_installed(name)):
            yield f"the program or package {name}"


def is_installed(module: str) -> bool:
    return module.isidentifier() and importlib.util.find_spec(module) is not None


def model_code(root: Path) -> set[str]:
    """The hash of each file that a model wrote, so that moving it makes it no one else's."""
    return {step["hash"] for step in plan_history.steps(ledger.read(root), plan_history.CODING)}


def _failures(root: Path, experiment: Experiment, history: History) -> tuple[Run, ...]:
    """The latest runs of the planned files that failed, if their code and data are as they were."""
    files = {*experiment.files.values()}
    latest = {
        name: run
        for run in history.runs
        if not run.reproduces
        for name in files.intersection(run.job.outputs)
    }
    return tuple(
        run
        for run in latest.values()
        if run.status in ("failed", "timed_out", "partial", "rejected")
        and all(
            (root / name).is_file() and file_hash(root / name) == hash
            for name, hash in {**run.code, **run.inputs}.items()
        )
    )


def _require_as_planned(root: Path, experiment: Experiment, runs: tuple[Run, ...]) -> None:
    for run in runs:
        for name in experiment.datasets:
            folder = [name_in(root, Path(name))]
            if not any(is_under(each, folder) for each in (*run.code, *run.inputs)):
                raise Inconsistent(f"its run did not declare the planned data set {name}")
        for seed, name in experiment.files.items():
            if name in run.outputs and None not in (seed, run.job.seed) and seed != run.job.seed:
                raise Inconsistent(f"{name} was made with seed {run.job.seed}")
    # One seed's file copied to another's name would pass for a repeat.
    made = {name for run in runs for name in run.outputs}
    if len(experiment.files) > 1 and (copies := sorted({*experiment.files.values()} - made)):
        raise Inconsistent(f"{copies[0]} is a copy of another run's result")
    if experiment.script:
        code = read_source(root / experiment.script).text
        for name in (name for name in experiment.datasets if Path(name).name not in code):
            raise Inconsistent(f"its code does not read the planned data set {name}")


def _samples(plan: Plan, experiment: Experiment, found: Evidence) -> Iterator[tuple[str, Sample]]:
    for claim in (claim for claim in plan.claims_on(experiment) if claim.method):
        for metric in experiment.metrics:
            for method in (claim.method, claim.baseline):
                for setting in claim.settings:
                    key = f"`{metric}` of `{method}`" + "".join(
                        f" at {v}" for v in setting.values()
                    )
                    yield key, sample(found, experiment, metric, method, setting)


def _literals(
    root: Path, experiment: Experiment, runs: tuple[Run, ...], samples: dict[str, Sample]
) -> Iterator[str]:
    theirs = model_code(root)
    scripts = {name for run in runs for name, hash in run.code.items() if hash in theirs}
    for name in sorted(filter(None, {*scripts, experiment.script})):
        code = read_source(root / name).text
        values = {what: each.values for what, each in samples.items()}
        for line, why in (*typed_metrics(code, experiment.metrics), *typed_values(code, values)):
            yield f"{why} ({name}:{line})"

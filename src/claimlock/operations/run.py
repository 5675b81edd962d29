"""Runs, lists and reproduces experiments. A folder needs no settings and no git for it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.experiments import History, Job, Run, Standing, run_job, run_jobs, sweep
from claimlock.experiments.hashes import is_under, name_in, output_name
from claimlock.experiments.reproduction import Reproduction, reproduce
from claimlock.experiments.running import OnOutput


def run(
    project: Project,
    job: Job,
    seeds: Sequence[int] = (),
    grid: Mapping[str, Sequence[str]] | None = None,
    *,
    workers: int | None = None,
    slurm: bool | None = None,
    on_output: OnOutput = lambda line: None,
    on_done: Callable[[Run], None] = lambda run: None,
) -> list[Run]:
    """The job's paths are relative to the working directory. A sweep resumes; one job does not."""

    def within(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(name_in(project.root, Path(name).absolute()) for name in names)

    job = replace(
        job,
        outputs=tuple(output_name(project.root, name, Path.cwd()) for name in job.outputs),
        code=within(job.code),
        inputs=within(job.inputs),
        folder=within([job.folder])[0],
    )
    jobs = sweep(job, seeds, grid)
    usually: bool = project.setting("runs.slurm", False)
    if jobs[1:] or (usually if slurm is None else slurm):
        resume = len(jobs) > 1
        return run_jobs(project, jobs, workers=workers, slurm=slurm, resume=resume, on_done=on_done)
    made = run_job(project, jobs[0], on_output=on_output)
    on_done(made)
    return [made]


def runs(
    project: Project, names: Sequence[str] = (), *, everything: bool = False
) -> list[Standing]:
    """The runs that `names` mean, by id or by output. With none, those not since replaced."""
    history = History(project.root)
    if names:
        chosen = {each.id: each for name in names for each in _named(history, name)}
        return [history.standing(each) for each in chosen.values()]
    return [history.standing(each) for each in (history.runs if everything else history.current())]


def reproduce_runs(
    project: Project,
    names: Sequence[str] = (),
    *,
    tolerance: float = 0.0,
    update: bool = False,
    on_start: Callable[[Standing], None] = lambda standing: None,
    on_output: OnOutput = lambda line: None,
) -> Iterator[Reproduction]:
    """With no `names`, every current run that succeeded, each after those whose outputs it read."""
    chosen = [each for each in runs(project, names) if names or each.run.status == "succeeded"]
    if not chosen:
        raise InputError(
            "there is no successful run to reproduce",
            help="record one with `claimlock run --output PATH -- COMMAND`",
        )
    while chosen:
        first = next((each for each in chosen if not _waits(each.run, chosen)), chosen[0])
        chosen.remove(first)
        on_start(first)
        yield reproduce(project, first.run, tolerance=tolerance, update=update, on_output=on_output)


def _waits(run: Run, others: list[Standing]) -> bool:
    read = {*run.code, *run.inputs}
    return any(each.run is not run and not read.isdisjoint(each.run.outputs) for each in others)


def _named(history: History, name: str) -> list[Run]:
    path = Path(name).absolute()
    found = [each for each in history.runs if name in (each.id, each.id.rpartition("-")[2])]
    if not found and (origin := history.origin(path)):
        found = [origin.run]
    if not found:
        inside = name_in(history.root, path)
        found = [
            each
            for each in history.current()
            if any(is_under(file, [inside]) for file in (*each.outputs, *each.job.outputs))
        ]
    if not found:
        raise InputError(
            f"no run has this id or output: {name}", help="`claimlock runs` lists them"
        )
    return found

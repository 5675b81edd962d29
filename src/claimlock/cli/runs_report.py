"""Recorded runs, for a terminal and as JSON."""

import shlex
from collections.abc import Iterator

from claimlock.cli.terminal import clean, paint
from claimlock.core.files import shown
from claimlock.experiments import Run, Standing

LISTED = 8
_COLOURS = {"admitted": "green", "stale": "yellow", "failed": "red"}


def headline(standing: Standing) -> str:
    run = standing.run
    state = paint(f"{standing.state:8}", _COLOURS[standing.state])
    return f"{clean(run.id)}  {state}  {command_of(run)}"


def command_of(run: Run) -> str:
    seed = {} if run.job.seed is None else {"seed": run.job.seed}
    settings = ", ".join(f"{name}={value}" for name, value in {**seed, **run.job.config}.items())
    return clean(shlex.join(run.job.command) + (f"  ({settings})" if settings else ""))


def summary(standing: Standing) -> Iterator[str]:
    run = standing.run
    yield headline(standing)
    yield from _listed("wrote", list(run.outputs))
    if run.reproduces:
        yield f"  repeats: {clean(run.reproduces)}"
    if standing.reasons:
        yield f"  why: {clean(standing.why)}"
    yield from _listed("not here, so not checked", [shown(path) for path in standing.absent])


def details(standing: Standing) -> Iterator[str]:
    run = standing.run
    yield from summary(standing)
    yield from _listed("code", list(run.code))
    yield from _listed("inputs", list(run.inputs))
    yield clean(f"  started: {run.started[:19].replace('T', ' ')} UTC, for {run.seconds:g} s")
    if run.commit:
        yield f"  commit: {clean(run.commit)}{', with changes' if run.uncommitted else ''}"
    if run.sandbox or run.job.by_model:
        author = ", for code that a model wrote" if run.job.by_model else ""
        yield f"  sandbox: {clean(run.sandbox) or 'none'}{author}"
    yield from _listed("environment", [f"{k}={v}" for k, v in run.environment.items()])


def _listed(title: str, names: list[str]) -> Iterator[str]:
    more = f" and {len(names) - LISTED:,} more" if names[LISTED:] else ""
    if names:
        yield f"  {title}: {clean(', '.join(names[:LISTED]))}{more}"

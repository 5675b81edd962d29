"""G3 and G4: the runs that made what the paper rests on."""

import shlex
from collections.abc import Iterator

from claimlock.experiments import Standing
from claimlock.experiments.admitted import find_origins
from claimlock.experiments.history import distinct
from claimlock.gates.criteria import criterion
from claimlock.gates.model import Blocker, Item, Unchecked, item, seal
from claimlock.gates.situation import Situation


@criterion("G3", "G4")
def recorded_runs(now: Situation) -> Iterator[Blocker | Unchecked]:
    origins = origins_in_use(now)
    for each in distinct(origins.values()):
        if each.state == "stale":
            yield Blocker(
                "stale-run",
                f"run {each.run.id} is stale: {each.why}",
                f"undo the change, or run `claimlock reproduce --update {each.run.id}`",
                (each.reasons, each.changes),
                "alone",
                name=each.run.id,
            )
    # What a failed run left is no evidence, so only the findings know what would rest on it.
    for found in {f.help: f for f in reversed(now.findings) if f.rule == "failed-run"}.values():
        yield Blocker(
            found.rule, found.message, found.help, (found.help,), "never", span=found.span
        )
    if unrecorded := len(now.evidence.keys() - origins.keys()):
        files = f"{unrecorded} of the {len(now.evidence)} result files in use"
        yield Unchecked(f"what made {files}: no run is recorded for them")


def origins_in_use(now: Situation) -> dict[str, Standing]:
    """A picture or an included table may be a run's output too."""
    return find_origins(now.project.root, [*now.evidence, *now.files])


def run_items(now: Situation) -> Iterator[Item]:
    """Without their ids, so that running the same code again leaves an approval standing."""
    for each in distinct(origins_in_use(now).values()):
        run, job = each.run, each.run.job
        read = {**run.code, **run.inputs}
        settings = {**({} if job.seed is None else {"seed": job.seed}), **job.config}
        lines = [
            " ".join([shlex.join(job.command), *(f"[{k}={v}]" for k, v in settings.items())]),
            f"writes {', '.join(job.outputs)}",
            f"reads {', '.join([*read][:8]) or 'nothing that is recorded'}"
            f"{' and more' if len(read) > 8 else ''} (hash {seal(read)[:8]})",
            *(["a model wrote the code"] if job.by_model else []),
            *([f"{each.state}: {each.why}"] if each.reasons else []),
        ]
        yield item(f"run:{seal(job.outputs)[:8]}", "\n  ".join(lines), read, each.changes)

"""Takes the shipped example from its experiment to a PDF."""

import sys
from collections.abc import Callable
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import read_bytes
from claimlock.core.project import open_project
from claimlock.experiments import Job, read_log, run_jobs
from claimlock.operations.init import copy_example, example_files
from claimlock.operations.replay import ANSWERS, replayer
from claimlock.operations.write import Written, write
from claimlock.tasks import open_runner

EXAMPLE = "label-noise"
_SCRIPT = "experiment.py"


def demo(
    folder: Path, *, replay: bool = False, on_stage: Callable[[str], None] = lambda stage: None
) -> Written:
    """`folder` must be new, empty or an earlier demo. It needs no model, key or network.

    With `replay` the prose is a model's, from the answers that it once gave.
    """
    script = folder / _SCRIPT
    shipped = example_files(EXAMPLE)[_SCRIPT]
    is_demo = script.is_file() and read_bytes(script, limits.MANUSCRIPT_BYTES) == shipped
    if not is_demo and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise InputError(
            "the folder holds other work", file=folder, help="name a new or empty folder"
        )
    copy_example(EXAMPLE, folder, without=ANSWERS)
    on_stage("Running the experiment")
    # Its matrices are small, so threads would only slow it down.
    single = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    project = open_project(folder)
    job = Job((sys.executable, _SCRIPT), ("results",), variables=single)
    (run,) = run_jobs(project, [job], slurm=False)
    if run.status != "succeeded":
        said = read_log(project.root, run).strip().rpartition("\n")[2]
        raise ClaimlockError(
            f"the experiment {run.reason}: {said}", file=script, help="run it to see why"
        )
    if not replay:
        return write(project, open_runner(project, "none"), on_stage=on_stage)
    on_stage("  This is a replay of model-written answers. The run and the checks are real.")
    written = write(project, open_runner(project, replayer(EXAMPLE)), on_stage=on_stage)
    if unfit := sum(written.counts[fate] for fate in ("replaced", "restored", "refused")):
        on_stage(f"  Recorded sentences that no longer fit: {unfit}. Plain ones stand in for them.")
    return written

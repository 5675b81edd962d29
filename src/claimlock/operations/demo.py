"""Takes the shipped example from its experiment to a PDF."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import read_bytes
from claimlock.core.project import open_project
from claimlock.operations.init import copy_example, example_files
from claimlock.operations.write import Written, write
from claimlock.tasks import open_runner

EXAMPLE = "label-noise"
_SCRIPT = "experiment.py"


def demo(folder: Path, *, on_stage: Callable[[str], None] = lambda stage: None) -> Written:
    """`folder` must be new, empty or an earlier demo. It needs no model, key or network."""
    script = folder / _SCRIPT
    shipped = example_files(EXAMPLE)[_SCRIPT]
    is_demo = script.is_file() and read_bytes(script, limits.MANUSCRIPT_BYTES) == shipped
    if not is_demo and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise InputError(
            "the folder holds other work", file=folder, help="name a new or empty folder"
        )
    copy_example(EXAMPLE, folder)
    on_stage("Running the experiment")
    # Its matrices are small, so threads would only slow it down.
    single = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, _SCRIPT]
    ran = subprocess.run(
        command, cwd=folder, env=os.environ | single, capture_output=True, text=True
    )
    if ran.returncode:
        reason = ran.stderr.strip().rpartition("\n")[2]
        raise ClaimlockError(
            f"the experiment failed: {reason}", file=script, help="run it to see why"
        )
    project = open_project(folder)
    return write(project, open_runner(project, "none"), on_stage=on_stage)

"""Takes a shipped one-line idea to its paper, replaying a model's answers in place of a model."""

from collections.abc import Callable
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes
from claimlock.core.project import open_project
from claimlock.operations.experiment import experiment
from claimlock.operations.init import copy_example, example_files
from claimlock.operations.replay import ANSWERS, replayer
from claimlock.operations.write import Written, write
from claimlock.tasks import open_runner


def replay_example(
    name: str, folder: Path, *, on_stage: Callable[[str], None] = lambda stage: None
) -> Written:
    """Only the answers are replayed. The code runs here, and code labels the claims."""
    shipped, copy = example_files(name)[ANSWERS], folder / ANSWERS
    is_ours = copy.is_file() and read_bytes(copy, limits.MANUSCRIPT_BYTES) == shipped
    if not is_ours and any(not path.name.startswith(".") for path in folder.glob("*")):
        help = "name a new or empty folder"
        raise InputError("the folder holds other work", file=folder, help=help)
    copy_example(name, folder)
    on_stage(f"  This is a replay of model-written answers, from {ANSWERS}. The runs are real.")
    project = open_project(folder)
    experiment(project, open_runner(project, replayer(name)), on_stage=on_stage)
    return write(project, open_runner(project, "none"), on_stage=on_stage)

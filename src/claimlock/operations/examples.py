"""Takes a shipped one-line idea to its paper, replaying a model's answers in place of a model."""

import tomllib
from collections.abc import Callable
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes
from claimlock.core.project import open_project
from claimlock.operations.experiment import experiment
from claimlock.operations.init import copy_example, example_files
from claimlock.operations.write import Written, write
from claimlock.tasks import Json, Prompt, open_runner, scripted

REPLAY = "replay:model-written"
_ANSWERS = "answers.toml"


def replay_example(
    name: str, folder: Path, *, on_stage: Callable[[str], None] = lambda stage: None
) -> Written:
    """Only the answers are replayed. The code runs here, and code labels the claims."""
    shipped, copy = example_files(name)[_ANSWERS], folder / _ANSWERS
    is_ours = copy.is_file() and read_bytes(copy, limits.MANUSCRIPT_BYTES) == shipped
    if not is_ours and any(not path.name.startswith(".") for path in folder.glob("*")):
        help = "name a new or empty folder"
        raise InputError("the folder holds other work", file=folder, help=help)
    copy_example(name, folder)
    answers = tomllib.loads(shipped.decode())

    def reply(prompt: Prompt) -> Json:
        task = prompt.task
        key = f"{task.name} {task.inputs['round']}" if "round" in task.inputs else task.name
        return dict(answers.get(key, {}))

    on_stage(f"  This is a replay of model-written answers, from {_ANSWERS}. The runs are real.")
    project = open_project(folder)
    experiment(project, open_runner(project, scripted(reply, REPLAY)), on_stage=on_stage)
    return write(project, open_runner(project, "none"), on_stage=on_stage)

"""The files that a job declares: checked before it starts, and collected when it ends."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.project import LOCK, SETTINGS, STATE
from claimlock.experiments.hashes import is_under, list_files, name_in, output_name, stamp
from claimlock.experiments.job import Job
from claimlock.experiments.named import SOURCES, named_files

_RESERVED = (STATE, LOCK, SETTINGS, ".git")


def prepare(root: Path, job: Job) -> Job:
    """The job filled in, with each path spelled in one way."""
    job = job.filled()
    if not job.command or not job.outputs:
        raise InputError(
            "a run needs a command and an output",
            help="as in `claimlock run --output results/fit.csv -- python fit.py`",
        )
    if job.timeout is not None and not job.timeout > 0:
        raise InputError("the time limit must be above 0", help="give it in seconds")
    outputs = tuple(dict.fromkeys(output_name(root, name, root) for name in job.outputs))
    code, inputs, (folder,) = (
        tuple(dict.fromkeys(name_in(root, Path(name)) for name in names))
        for names in (job.code, job.inputs, [job.folder])
    )
    for name in (*outputs, folder):
        if Path(name).is_absolute():
            raise InputError(
                "a run starts and writes inside its project, and this lies outside",
                file=Path(name),
                help="start from a folder that holds both the code and the results",
            )
    for name in outputs:
        if name in (".", "./") or is_under(name.lower(), _RESERVED):
            raise InputError(
                "this cannot be a run's output",
                file=root / name,
                help="name the result files, or a folder that holds only results",
            )
    for name in (*code, *inputs, folder):
        if not (root / name).exists():
            raise InputError(
                "there is no such file or folder", file=root / name, help="check the path"
            )
    config = {name: str(value) for name, value in job.config.items()}
    return replace(job, outputs=outputs, code=code, inputs=inputs, folder=folder, config=config)


def less_outputs(files: list[str], names: tuple[str, ...], job: Job) -> list[str]:
    """Of the `files` at `names`: in a folder that also takes the outputs, those do not count."""
    return [
        file
        for file in files
        if file not in job.outputs and (file in names or not is_under(file, job.outputs))
    ]


def sources(root: Path, job: Job) -> tuple[list[str], list[str]]:
    """The files of a prepared job's code, and those of its inputs."""
    inputs = less_outputs(list_files(root, job.inputs), job.inputs, job)
    named = {
        name
        for name in named_files(root, job)
        if not is_under(name, (*job.outputs, *_RESERVED))
        or (name not in job.outputs and (name in job.command or Path(name).suffix in SOURCES))
    }
    code = less_outputs(list_files(root, job.code), job.code, job)
    return sorted({*named, *code} - set(inputs)), inputs


class Outputs:
    """A job's outputs, which it writes into the project or into the sandbox's `scratch` folder."""

    def __init__(self, root: Path, scratch: Path | None, job: Job, read: list[str]) -> None:
        self.top = scratch or root
        self._root, self._job = root, job
        self.before = {name: stamp(root / name) for name in list_files(self.top, job.outputs)}
        self._read = {name: stamp(root / name) for name in read}

    def make_folders(self) -> None:
        (self.top / self._job.folder).mkdir(parents=True, exist_ok=True)
        for name in self._job.outputs:
            is_folder = name.endswith("/") or (self._root / name).is_dir()
            path = self.top / name
            (path if is_folder else path.parent).mkdir(parents=True, exist_ok=True)

    def written(self) -> list[str]:
        if self.top == self._root:
            names = list_files(self.top, self._job.outputs)
            return [name for name in names if stamp(self.top / name) != self.before.get(name)]
        # A link would lead to files that the sandbox hid, and what it showed left empty files.
        real = self.top.resolve()

        def unlinked(names: Iterable[str]) -> list[str]:
            return [name for name in names if os.path.realpath(real / name) == str(real / name)]

        names = unlinked(list_files(real, unlinked(self._job.outputs)))
        return [name for name in names if name not in self._read]

    def undeclared(self) -> list[str]:
        """Other files that the command names and wrote. Elsewhere, a person may have edited one."""
        beside = {Path(name).parent for name in self._job.outputs}
        return [
            name
            for name in named_files(self._root, self._job)
            if not (is_under(name, self._job.outputs) or Path(name).suffix.lower() in SOURCES)
            and not (Path(name).is_absolute() or is_under(name, (*self._job.inputs, *_RESERVED)))
            and stamp(self._root / name) != self._read.get(name)
            and (name not in self._read or Path(name).parent in beside)
        ]

    def missing(self, written: list[str]) -> list[str]:
        filled = [name for name in written if (self.top / name).stat().st_size]
        return [
            output
            for output in self._job.outputs
            if not any(is_under(name, [output]) for name in filled)
        ]

    def deliver(self, written: list[str]) -> None:
        for name in written:
            target = self._root / name
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
            shutil.copyfile(self.top / name, draft)
            draft.replace(target)

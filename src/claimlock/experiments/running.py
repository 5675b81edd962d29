"""Runs one job and records it."""

import json
import os
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.core.signals import killable
from claimlock.experiments import sandbox, surroundings
from claimlock.experiments.declared import Outputs, prepare, sources
from claimlock.experiments.hashes import file_hash, hash_files, is_under
from claimlock.experiments.job import Job
from claimlock.experiments.named import SOURCES
from claimlock.experiments.process import Ending, execute
from claimlock.experiments.record import LOG, Run, begin, run_folder, write_run
from claimlock.experiments.redaction import Redactor

LOG_CHARACTERS = 8 * limits.MIB  # of its start, and as many of its end
WORK = "work"

OnOutput = Callable[[str], None]


@killable()
def run_job(
    project: Project,
    job: Job,
    *,
    on_output: OnOutput = lambda line: None,
    stop: threading.Event | None = None,
    reproduces: str = "",
    adopt: bool = False,
) -> Run:
    """A job that fails gives a run too. Setting `stop`, or Ctrl-C, interrupts it.

    Raises KeyboardInterrupt after recording the run, unless the caller watches `stop` itself.
    The outputs of a run that `reproduces` another become its own only if it succeeds with `adopt`.
    """
    root = project.root
    job = prepare(root, job)
    box = sandbox.open_sandbox(project, job)
    code, inputs = sources(root, job)
    shown = sandbox.readable(box, root, [*code, *job.inputs]) if box else []
    redactor = Redactor(root, job)
    commit, uncommitted = surroundings.find_commit(root, code)
    program = surroundings.find_program(job.command[0], root / job.folder)
    run = begin(redactor.job(job))
    work = run_folder(root, run.id) / WORK
    outputs = Outputs(root, work if box else None, job, [*code, *inputs])
    run = replace(
        run,
        commit=commit,
        uncommitted=uncommitted,
        sandbox=box.kind if box else "",
        reproduces=reproduces,
        code=hash_files(root, code),
        inputs=hash_files(root, inputs),
        found=hash_files(root, outputs.before),
        environment=redactor.values(surroundings.describe_environment(program)),
        packages=surroundings.list_packages(program),
    )
    variables = {"PYTHONUNBUFFERED": "1", "CLAIMLOCK_CONFIG": json.dumps(dict(job.config))}
    variables |= {} if job.seed is None else {"CLAIMLOCK_SEED": str(job.seed)}
    variables |= job.variables
    command: Sequence[str] = job.command
    timeout = job.timeout
    if box:
        command = sandbox.confine(box, root, work, job, shown, variables)
        timeout = min(timeout or box.seconds, box.seconds)
    write_run(root, run)
    started, halt = time.monotonic(), stop or threading.Event()
    # Even where the owner lets a model's code run unconfined, it is not handed the keys.
    inherited = {n: v for n, v in os.environ.items() if not job.by_model or redactor.text(v) == v}
    if run.sandbox == "bubblewrap":
        inherited = {}  # its first process would show them in /proc
    with _Log(work.with_name(LOG), redactor, on_output) as log:
        try:
            outputs.make_folders()
            ending = execute(
                command,
                root / job.folder,
                inherited if box else inherited | variables,
                timeout,
                log.add,
                halt,
                subprocess.DEVNULL if box or job.by_model else None,
            )
        except OSError as error:
            log.add(f"cannot start {job.command[0]}: {error.strerror}\n")
            ending = 127
    if box and box.kind != "bubblewrap" and isinstance(ending, str):
        subprocess.run([box.kind, "rm", "-f", sandbox.container_name(work)], capture_output=True)
    run = _conclude(replace(run, seconds=round(time.monotonic() - started, 3)), ending, timeout)
    run = _with_outputs(root, run, job, outputs)
    if adopt and run.status == "succeeded":
        run = replace(run, reproduces="")
    write_run(root, run)
    if halt.is_set() and stop is None:
        raise KeyboardInterrupt
    return run


def _conclude(run: Run, ending: Ending, timeout: float | None) -> Run:
    if ending == "timed_out":
        return replace(run, status=ending, reason=f"was stopped at its limit of {timeout:g} s")
    if ending == "interrupted":
        return replace(run, status=ending, reason="was interrupted")
    if ending == 0:
        return replace(run, status="succeeded", reason="", exit_code=0)
    reason = f"was killed by signal {-ending}" if ending < 0 else f"failed with exit code {ending}"
    return replace(run, status="failed", reason=reason, exit_code=ending)


def _with_outputs(root: Path, run: Run, job: Job, outputs: Outputs) -> Run:
    written = outputs.written()
    if run.status == "succeeded" and (missing := outputs.missing(written)):
        run = replace(run, status="partial", reason=f"wrote nothing to {', '.join(missing)}")
    if run.sandbox:
        written = written if run.status == "succeeded" else []
        hashes = hash_files(outputs.top, written)
        # Its record must be there before its files are, or a kill would leave them unrecorded.
        run = replace(run, outputs=hashes)
        write_run(root, run)
        try:
            outputs.deliver(written)
        except (OSError, InputError) as error:
            run = replace(run, status="partial", reason=f"could not save its outputs ({error})")
        shutil.rmtree(outputs.top, ignore_errors=True)
        return run
    written += outputs.undeclared()
    # A log or a cache that the command names and writes is no code of it.
    kept = {
        name: before
        for name, before in run.code.items()
        if Path(name).suffix.lower() in SOURCES
        or is_under(name, job.code)
        or (name not in written and (root / name).is_file() and file_hash(root / name) == before)
    }
    return replace(run, code=kept, outputs=hash_files(root, written), found={})


class _Log:
    """Keeps the start and the end of what is printed, without secrets."""

    def __init__(self, path: Path, redactor: Redactor, echo: OnOutput) -> None:
        self._file = path.open("w", encoding="utf-8", newline="", buffering=1)
        self._redactor, self._echo = redactor, echo
        self._size = 0
        self._end = bytearray()

    def add(self, line: str) -> None:
        line = self._redactor.line(line)
        self._size += len(line)
        if self._size <= LOG_CHARACTERS:
            self._file.write(line)
        else:
            self._end += line.encode()
            del self._end[:-LOG_CHARACTERS]
        self._echo(line)

    def __enter__(self) -> "_Log":
        return self

    def __exit__(self, *error: object) -> None:
        with self._file:
            if len(self._end) == LOG_CHARACTERS:
                self._file.write("\n[the middle of the log is left out]\n")
            self._file.write(self._end.decode(errors="replace"))

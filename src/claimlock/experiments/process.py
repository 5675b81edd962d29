"""Runs one command in a process group of its own, and stops nothing but that group."""

import contextlib
import io
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Literal

from claimlock.core import limits

GRACE_SECONDS = 3.0
_POLL_SECONDS = 0.05

Ending = int | Literal["timed_out", "interrupted"]


def execute(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    timeout: float | None,
    on_line: Callable[[str], None],
    stop: threading.Event,
    stdin: int | None = subprocess.DEVNULL,
) -> Ending:
    """The exit code, or why it was stopped. Nothing of the group outlives the call."""
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    reader = threading.Thread(target=_read, args=(process.stdout, on_line), daemon=True)
    reader.start()
    deadline = time.monotonic() + (timeout or float("inf"))
    try:
        # Workers that it left in the background may still be writing the outputs.
        while process.poll() is None or (reader.is_alive() and _signal(process, 0)):
            if stop.wait(_POLL_SECONDS):
                return "interrupted"
            if time.monotonic() > deadline:
                return "timed_out"
        return process.returncode
    except KeyboardInterrupt:
        stop.set()
        return "interrupted"
    finally:
        _end(process)
        reader.join(GRACE_SECONDS)


def _read(stream: IO[bytes], on_line: Callable[[str], None]) -> None:
    """By whole lines, so that no secret is split. A progress bar's return ends a line too."""
    with io.TextIOWrapper(stream, "utf-8", errors="replace", newline="") as text:
        while line := text.readline(limits.MIB):
            if len(line) == limits.MIB and line[-1] not in "\r\n":
                while (rest := text.readline(limits.MIB)) and rest[-1] not in "\r\n":
                    pass
                line = "[a very long line is left out]\n"
            with contextlib.suppress(OSError, ValueError):  # a closed pager must not block it
                on_line(line)


def _end(process: subprocess.Popen[bytes]) -> None:
    if not hasattr(os, "killpg"):
        process.kill()
    elif _signal(process, signal.SIGTERM):
        with contextlib.suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            process.wait(GRACE_SECONDS)
        _signal(process, signal.SIGKILL)
    process.wait()


def _signal(process: subprocess.Popen[bytes], number: int) -> bool:
    """Whether the group still has a member."""
    if not hasattr(os, "killpg"):
        return False
    try:
        os.killpg(process.pid, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True

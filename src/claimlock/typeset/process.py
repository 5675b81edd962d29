"""Runs the programs that typeset, each with a time limit and none of the user's secrets."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from claimlock.core.errors import ClaimlockError
from claimlock.core.signals import killable

SECONDS = 300
_FOR_WINDOWS = ("USERPROFILE", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP")
_KEPT_VARIABLES = ("PATH", "HOME", "TMPDIR", "LANG", *_FOR_WINDOWS)
_KEPT_PREFIXES = ("TEXMF", "XDG_", "TECTONIC_", "LC_", "APPDATA", "LOCALAPPDATA")


class BuildError(ClaimlockError):
    """The manuscript does not typeset."""


@killable()
def run(
    command: Sequence[str],
    folder: Path,
    manuscript: Path,
    *,
    text: str = "",
    variables: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in _KEPT_VARIABLES or name.startswith(_KEPT_PREFIXES)
    }
    with subprocess.Popen(
        command,
        cwd=folder,
        env=kept | dict(variables or {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            out, err = process.communicate(text, timeout=SECONDS)
        except subprocess.TimeoutExpired as error:
            raise BuildError(
                f"{Path(command[0]).name} did not finish in {SECONDS} s",
                file=manuscript,
                help="look for a macro that calls itself",
            ) from error
        finally:
            if process.poll() is None:
                _stop(process)
    return subprocess.CompletedProcess(command, process.returncode, out, err)


def _stop(process: subprocess.Popen[str]) -> None:
    if hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL)  # latexmk's children too
    else:
        process.kill()

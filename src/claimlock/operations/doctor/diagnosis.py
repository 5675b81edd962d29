"""One thing that `doctor` looked at."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from claimlock.core.errors import ClaimlockError


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """What is `missing` is optional. What the project needs and lacks is an `error`."""

    name: str
    state: Literal["ok", "missing", "error"]
    message: str
    help: str = ""
    file: Path | None = None
    line: int | None = None


def failure(name: str, error: ClaimlockError) -> Diagnosis:
    return Diagnosis(name, "error", error.message, error.help, error.file, error.line)


def lacking(name: str, message: str, help: str, *, needed: bool = False) -> Diagnosis:
    return Diagnosis(name, "error" if needed else "missing", message, help)


def writable(name: str, folder: Path, help: str) -> Diagnosis:
    """Tried in earnest, since permissions do not show a read-only disk. It leaves nothing."""
    try:
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        with tempfile.TemporaryFile(dir=nearest):
            return Diagnosis(name, "ok", "can be written", file=folder)
    except OSError as error:
        return Diagnosis(name, "error", f"cannot be written: {error.strerror}", help, folder)

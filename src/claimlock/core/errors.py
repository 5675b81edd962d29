"""The errors that a user can act on. Each maps to one exit code."""

from pathlib import Path


class ClaimlockError(Exception):
    """Something went wrong that has a place and a remedy."""

    exit_code = 1

    def __init__(
        self, message: str, *, file: Path | None = None, line: int | None = None, help: str = ""
    ) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.help = help


class InputError(ClaimlockError):
    """Bad usage, or input that cannot be read."""

    exit_code = 2


class LimitError(InputError):
    """Input past one of the limits in `claimlock.core.limits`."""


class WaitingError(ClaimlockError):
    """The work goes on once the owner or the assistant has answered."""

    exit_code = 3

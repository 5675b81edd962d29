"""The record of a run. Each has a folder of its own, so that branches merge."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, get_args

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import inside, read_bytes, require_version, write_atomic
from claimlock.core.project import STATE
from claimlock.experiments.job import Job

FOLDER = f"{STATE}/runs"
RECORD = "run.json"
LOG = "log.txt"
FORMAT = 1

# A record says "unfinished" from the start, so that a crash or a power cut cannot pass for success.
Status = Literal[
    "succeeded", "failed", "timed_out", "interrupted", "partial", "unfinished", "rejected"
]
Hashes = Mapping[str, str]  # SHA-256 by path, relative to the project where the path allows


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    job: Job  # filled in, and without secrets
    started: str  # in UTC
    status: Status = "unfinished"
    reason: str = "has not finished, or was killed"  # empty after a success
    exit_code: int | None = None
    seconds: float = 0.0
    commit: str = ""
    uncommitted: bool = False  # its code differed from the commit
    sandbox: str = ""  # "bubblewrap", "podman", "docker", or empty for none
    reproduces: str = ""  # the run that this one repeated, whose outputs it left in place
    code: Hashes = field(default_factory=dict)
    inputs: Hashes = field(default_factory=dict)
    outputs: Hashes = field(default_factory=dict)
    found: Hashes = field(default_factory=dict)  # until it ends: what lay at its outputs before
    environment: Mapping[str, str] = field(default_factory=dict)
    packages: Mapping[str, str] = field(default_factory=dict)


def begin(job: Job) -> Run:
    now = datetime.now(UTC)
    id = f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    return Run(id, job, now.isoformat(timespec="microseconds"))


def run_folder(root: Path, id: str) -> Path:
    return inside(root, root / FOLDER / id)


def write_run(root: Path, run: Run) -> None:
    document = json.dumps({"format": FORMAT, **asdict(run)}, indent=1)
    write_atomic(run_folder(root, run.id) / RECORD, document + "\n")


def reject(root: Path, run: Run, reason: str) -> Run:
    """Make a run count as failed. `reason` goes on from "the run", as in "copies its result"."""
    rejected = replace(run, status="rejected", reason=reason)
    write_run(root, rejected)
    return rejected


def read_runs(root: Path) -> list[Run]:
    """Oldest first. A damaged record is an error, since it may be that of a failure."""
    runs = map(_read, (root / FOLDER).glob(f"*/{RECORD}"))
    return sorted(runs, key=lambda run: (run.started, run.id))


def read_log(root: Path, run: Run) -> str:
    """What the command printed, on both streams."""
    path = run_folder(root, run.id) / LOG
    if not path.exists():
        return ""
    return read_bytes(path, limits.DOCUMENT_BYTES).decode(errors="replace")


def _read(path: Path) -> Run:
    try:
        document = json.loads(read_bytes(path, limits.DOCUMENT_BYTES))
        require_version(document.get("format"), FORMAT, path)
        job = Job(**_checked(document["job"], Job((), ())))
        fields = _checked({**document, "job": job}, Run("", job, ""))
        run = Run(**{**fields, "id": path.parent.name})
        if run.status not in get_args(Status):
            raise ValueError("`status` is unknown")
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(
            f"the record of a run is damaged: {error}",
            file=path,
            line=getattr(error, "lineno", None),
            help="restore it from git, or delete its folder and record the run again",
        ) from error
    return run


def _checked(document: dict[str, Any], like: Job | Run) -> dict[str, Any]:
    """The fields that `like` has, each of the same type as there."""
    fields = {}
    for name in document.keys() & like.__dataclass_fields__.keys():
        value, usual = document[name], getattr(like, name)
        value = tuple(value) if isinstance(value, list) else value
        numeric = usual is None or isinstance(usual, float)
        parts = value.values() if isinstance(value, dict) else value
        if not isinstance(value, (int, float, type(usual)) if numeric else type(usual)) or (
            isinstance(value, tuple | dict) and not all(isinstance(part, str) for part in parts)
        ):
            raise ValueError(f"`{name}` has the wrong type")
        fields[name] = value
    return fields

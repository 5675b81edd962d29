"""The recorded runs that made the result files, with their code."""

import shlex
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.files import read_source
from claimlock.experiments import Standing
from claimlock.experiments.hashes import file_hash
from claimlock.web.view import Json

_CODE_FILES = 20
_CODE_BYTES = 100_000


def runs_json(root: Path, found: Mapping[str, Standing]) -> Json:
    """`origins` is by result file, since a run may be stale for one of its outputs alone."""
    runs = {each.run.id: _run(each) for each in found.values()}
    code = {pair for each in runs.values() for pair in each["code"]}
    return {
        "origins": {
            name: {"run": each.run.id, "state": each.state, "why": each.why}
            for name, each in found.items()
        },
        "runs": runs,
        "code": {digest: text for name, digest in code if (text := _text(root, name, digest))},
    }


def _run(standing: Standing) -> Json:
    run = standing.run
    program, *arguments = run.job.command or ("",)
    code = list(run.code.items())[:_CODE_FILES]
    return {
        "command": shlex.join([Path(program).name, *arguments]),
        "seed": None if run.job.seed is None else str(run.job.seed),
        "config": ", ".join(f"{name}={value}" for name, value in run.job.config.items()),
        "started": run.started,
        "commit": run.commit[:12] + ", with uncommitted changes" * run.uncommitted,
        "code": [(Path(n).name if Path(n).is_absolute() else n, digest) for n, digest in code],
    }


def _text(root: Path, name: str, digest: str) -> str:
    """Only of a file in the project that is still the one that ran."""
    path = (root / name).resolve()
    with suppress(InputError, OSError):
        if path.is_relative_to(root.resolve()) and file_hash(path) == digest:
            return read_source(path, _CODE_BYTES).text
    return ""

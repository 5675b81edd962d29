"""Finds the result files under the paths that the user named, and reads each by its format."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import decode, read_bytes
from claimlock.core.findings import NotChecked
from claimlock.evidence.delimited import read_delimited
from claimlock.evidence.documents import read_json, read_json_lines
from claimlock.evidence.model import Contents, Evidence

_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json_lines,
}


def read_evidence(paths: Sequence[Path], root: Path) -> Evidence:
    """Read every result file in `paths`. Files are named relative to `root`."""
    evidence = Evidence(root)
    for named in paths:
        if not named.exists():
            raise InputError("there is no such evidence", file=named, help="check the path")
        for path in sorted(named.rglob("*")) if named.is_dir() else [named]:
            found = Contents(Path(os.path.relpath(path, root)).as_posix())
            if path.suffix not in _READERS or found.file in evidence.hashes:
                continue
            try:
                data = read_bytes(path, limits.DOCUMENT_BYTES)
                _READERS[path.suffix](decode(data, path).text, path, found)
            except InputError as error:
                evidence.not_checked.append(NotChecked(path, error.message, error.help, error.line))
                continue
            evidence.tables += found.tables
            evidence.leaves += found.leaves
            evidence.hashes[found.file] = hashlib.sha256(data).hexdigest()
            evidence.not_checked += [NotChecked(path, *doubt) for doubt in found.doubts]
    return evidence

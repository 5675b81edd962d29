"""Evidence together with the runs that made it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from claimlock.core.findings import NotChecked
from claimlock.evidence.model import Evidence
from claimlock.evidence.read import read_evidence
from claimlock.experiments.hashes import list_files
from claimlock.experiments.history import History, Standing
from claimlock.experiments.record import FOLDER

_WORST_FIRST = ("failed", "stale", "admitted")


def read_admitted(paths: Sequence[Path], root: Path) -> Evidence:
    """The results in `paths`. What a failed run left is listed as not checked, and not used."""
    evidence = read_evidence(paths, root)
    return admit(evidence, find_origins(root, evidence.hashes))


def find_origins(root: Path, files: Iterable[str]) -> dict[str, Standing]:
    """The run behind each file that has one. Results may lie in another project than the paper."""
    histories: dict[Path, History | None] = {}
    origins = {}
    for file in files:
        path = Path(os.path.normpath(root.absolute() / file))
        found = []
        for spelling in dict.fromkeys((path, path.resolve())):
            for folder in spelling.parents:
                if folder not in histories:
                    histories[folder] = History(folder) if (folder / FOLDER).is_dir() else None
                if history := histories[folder]:  # a tracker's folder counts as one result file
                    found += [history.origin(Path(n)) for n in list_files(folder, [str(spelling)])]
        if known := [each for each in found if each]:
            origins[file] = min(known, key=lambda each: _WORST_FIRST.index(each.state))
    return origins


def absent_data(origins: dict[str, Standing]) -> list[NotChecked]:
    reason = "a run read this, and it is not here, so whether it has changed is unknown"
    paths = {path for each in origins.values() for path in each.absent}
    return [NotChecked(path, reason, "put the data back") for path in sorted(paths)]


def admit(evidence: Evidence, origins: dict[str, Standing]) -> Evidence:
    """`evidence` itself, if no failed run made any of it."""
    refused = {
        f: each for f, each in origins.items() if each.state == "failed" and f in evidence.hashes
    }
    if not refused:
        return evidence
    notes = [
        NotChecked(
            evidence.root / file,
            f"the file is not admitted as evidence, since run {each.run.id} made it and {each.why}",
            "record a run that succeeds, with `claimlock run`",
        )
        for file, each in refused.items()
    ]
    return Evidence(
        evidence.root,
        [table for table in evidence.tables if table.file not in refused],
        [leaf for leaf in evidence.leaves if leaf.file not in refused],
        {file: hash for file, hash in evidence.hashes.items() if file not in refused},
        [*evidence.not_checked, *notes],
    )

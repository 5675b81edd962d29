"""Verifies a project's ledger, or a release bundle. It needs no network and writes nothing."""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from claimlock import ledger
from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import read_bytes, require_version
from claimlock.core.project import find_project
from claimlock.gates.authority import in_force
from claimlock.gates.release.bundle import (
    FORMAT,
    LEDGER,
    MANIFEST,
    RECORD,
    Verified,
    format_of,
    verify_bundle,
    verify_ledger,
)
from claimlock.gates.release.crate import CRATE, PROVENANCE
from claimlock.gates.signatures import fingerprint
from claimlock.ledger.store import FOLDER, read_files, require_known

__all__ = ["Verified", "read_bundle", "verify"]


def verify(path: Path, heads: Sequence[str] = (), signer: str = "") -> Verified:
    """`heads` and `signer` are what the caller knows from elsewhere: entries, and a fingerprint."""
    if not path.exists():
        raise InputError("there is no such file or folder", file=path, help="check the path")
    if path.is_file() or _is_bundle(path):
        files = read_bundle(path)
        require_version(format_of(files), FORMAT, path / MANIFEST)
        result = verify_bundle(files, heads)
        require_known(result.standing.ledger, path / LEDGER)
        keys = [result.release.key] if result.release else []
        lacking = f"the release is not signed with {signer}"
    elif project := find_project(path):
        ledger.read(project.root)  # refuses a later format
        result = verify_ledger(read_files(project.root), heads)
        policy = result.standing.policy
        keys = [each.key for each in policy.people if each.owner] if policy else []
        lacking = f"{signer} is no owner's key"
        if len(rivals := in_force(result.standing.changes)) > 1:
            result.faults.append(
                f"entries {' and '.join(each.entry.short for each in rivals)} changed the signers"
                " apart, so only what all of them allow counts, until an owner signs a new change"
            )
    else:
        help = "name a project, or the folder or zip of a release"
        raise InputError("this is neither a project nor a release", file=path, help=help)
    if signer and signer.strip() not in [fingerprint(key) for key in keys if key]:
        result.faults.append(lacking)
    return result


def _is_bundle(folder: Path) -> bool:
    """Any two marks will do, so that a bundle that has lost files is still judged as one."""
    marks = sum(
        (folder / name).exists() for name in (MANIFEST, RECORD, CRATE, PROVENANCE, "ledger")
    )
    return (marks >= 2 and not (folder / FOLDER).exists()) or marks >= 4


def read_bundle(path: Path) -> dict[str, bytes]:
    """Every file by its name. A link is not followed, and so counts as altered or added."""
    if path.is_file():
        return _unzipped(path)
    found = [each for each in path.rglob("*") if each.is_symlink() or not each.is_dir()]
    plain = {each for each in found if each.is_file() and not each.is_symlink()}
    _require_size(path, len(found), sum(each.stat().st_size for each in plain))
    return {
        each.relative_to(path).as_posix(): (
            read_bytes(each, limits.ARCHIVE_BYTES) if each in plain else b"\0"
        )
        for each in found
    }


def _unzipped(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            _require_size(path, len(members), sum(each.file_size for each in members))
            files = {each.filename: archive.read(each) for each in members}
    except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        help = "name the folder of a release, or a zip of it"
        raise InputError(f"cannot read this as a zip: {error}", file=path, help=help) from error
    if len(files) < len(members):
        raise InputError("the zip holds two files of one name", file=path, help="get a fresh copy")
    tops = {name.partition("/")[0] for name in files}
    prefix = f"{tops.pop()}/" if len(tops) == 1 else ""
    return {name.removeprefix(prefix): data for name, data in files.items()}


def _require_size(path: Path, count: int, size: int) -> None:
    if count > limits.ARCHIVE_FILES or size > limits.ARCHIVE_BYTES:
        raise LimitError("this is larger than any release", file=path, help="check the path")

"""The ledger on disk.

Writers take no lock. Two that append at once make siblings, as two git branches do, and the next
entry names both.
"""

import os
import secrets
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import inside, read_bytes, write_atomic
from claimlock.core.project import STATE
from claimlock.ledger.entry import Content, Entry, decode, describe, encode
from claimlock.ledger.verifier import SUFFIX, Ledger, verify

FOLDER = f"{STATE}/ledger"
REMEDY = f"`claimlock verify` names each fault; restore {FOLDER} from git or a co-author's copy"


def read_files(root: Path) -> dict[str, bytes]:
    """Hidden files are the file manager's, or what a killed writer left unfinished."""
    folder = _folder(root)
    files: dict[str, bytes] = {}
    # A listing may miss a file that arrives during it and still show a later one.
    while new := {path.name for path in folder.glob("[!.]*")} - files.keys():
        for path in (folder / name for name in new):
            files[path.name] = read_bytes(path, limits.DOCUMENT_BYTES) if path.is_file() else b""
    return files


def read(root: Path, heads: Iterable[str] = ()) -> Ledger:
    """The ledger of the project in `root`. A damaged one opens too, and lists its problems."""
    ledger = verify(read_files(root), heads)
    require_known(ledger, root / FOLDER)
    return ledger


def require_known(ledger: Ledger, folder: Path) -> None:
    """Refuse entries that a later Claimlock wrote, which are no sign of damage."""
    for problem in ledger.problems:
        if problem.kind == "newer":
            raise InputError(problem.message, file=folder / problem.entry, help="upgrade Claimlock")


def require_sound(ledger: Ledger) -> None:
    if ledger.problems:
        raise ClaimlockError(f"the ledger is damaged: {ledger.problems[0].message}", help=REMEDY)


def append(root: Path, content: Content, sign: Callable[[bytes], str] | None = None) -> Entry:
    """Add an entry after every present one. When this returns, the entry is on the disk."""
    ledger = read(root)
    require_sound(ledger)
    time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    document = describe(content, ledger.heads, time, secrets.token_hex(8))
    if sign:
        document["signature"] = sign(encode(document))
    data = encode(document)
    entry = decode(data)
    folder = _folder(root)
    write_atomic(folder / f"{entry.id}{SUFFIX}", data)
    for each in (folder, folder.parent, root):
        _flush(each)
    return entry


def _folder(root: Path) -> Path:
    return inside(root, root / FOLDER)


def _flush(folder: Path) -> None:
    """A new file's name is safe from a power cut only once its folder is flushed too."""
    if os.name == "nt":
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)

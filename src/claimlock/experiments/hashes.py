"""Names and hashes of the files that runs read and write."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from claimlock.core import limits
from claimlock.core.cache import user_cache
from claimlock.core.errors import ClaimlockError, InputError, LimitError
from claimlock.core.files import write_atomic
from claimlock.core.memo import digest

REMEMBERED_FROM = 32 * limits.MIB
_TOOL_FOLDERS = ("__pycache__", "__MACOSX", "node_modules", "Thumbs.db")

Stamp = tuple[int, int, int, int]


def name_in(root: Path, path: Path) -> str:
    """Relative inside the project, and absolute outside it. Links inside keep their own names."""
    path = Path(os.path.normpath(root / path))
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    for folder in (*reversed(path.parents), path):  # the project itself may lie behind a link
        if os.path.realpath(folder) == os.path.realpath(root):
            return path.relative_to(folder).as_posix()
    return path.as_posix()


def output_name(root: Path, name: str, start: Path) -> str:
    """A slash at its end stays: it asks for a folder."""
    return name_in(root, start / name) + "/" * name.endswith(("/", os.sep))


def is_under(name: str, folders: Iterable[str]) -> bool:
    return any(each == "." or f"{name}/".startswith(f"{each.rstrip('/')}/") for each in folders)


def list_files(root: Path, names: Iterable[str]) -> list[str]:
    """The regular files at or below `names`, less what tools and file managers leave there."""
    files: dict[str, None] = {}
    for name in names:
        for path in _walk(root / name):
            files[name_in(root, path)] = None
            if len(files) > limits.EVIDENCE_FILES:
                raise LimitError(
                    f"the folder holds more than the limit of {limits.EVIDENCE_FILES:,} files",
                    file=root / name,
                    help="name an archive of it, or a list of its files, in its place",
                )
    return sorted(files)


def _walk(top: Path) -> Iterator[Path]:
    if os.path.isfile(top):  # noqa: PTH113  it takes any word, however long or odd
        yield top
    for folder, folders, files in os.walk(top):
        here = Path(folder)
        folders[:] = [
            name for name in folders if _counts(name) and not (here / name / "pyvenv.cfg").exists()
        ]
        yield from (here / name for name in files if _counts(name) and (here / name).is_file())


def _counts(name: str) -> bool:
    return not (name.startswith((".", "~$")) or name.endswith("~") or name in _TOOL_FOLDERS)


def stamp(path: Path) -> Stamp:
    """It changes whenever the file is written, even with the same bytes."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def hash_files(root: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: file_hash(root / name) for name in names}


def file_hash(path: Path) -> str:
    """Text is hashed with normalised line endings. Large files are read once for each change."""
    try:
        now = stamp(path)
        if now[0] < REMEMBERED_FROM:
            return _hash(path)
        note = user_cache() / "hashes" / digest(str(path.resolve()), now).hex()
        with contextlib.suppress(OSError):
            return note.read_text()
        found = _hash(path)
        with contextlib.suppress(ClaimlockError):  # a cache is never worth a failure
            write_atomic(note, found)
        return found
    except OSError as error:
        raise InputError(
            f"cannot read the file: {error.strerror}", file=path, help="check its permissions"
        ) from error


def _hash(path: Path) -> str:
    whole = hashlib.sha256()
    with path.open("rb") as stream:
        is_text = b"\0" not in stream.read(8000)  # as git decides
        stream.seek(0)
        while chunk := stream.read(limits.MIB):
            if is_text and chunk.endswith(b"\r"):
                chunk += stream.read(1)
            whole.update(chunk.replace(b"\r\n", b"\n") if is_text else chunk)
    return whole.hexdigest()

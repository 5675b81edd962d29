"""Reading and writing the user's files without losing anything."""

import hashlib
import os
import shutil
import uuid
from pathlib import Path

from charset_normalizer import from_bytes

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.spans import Source


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise LimitError(
                f"the file is larger than the limit of {limit // limits.MIB} MiB",
                file=path,
                help="split it, or leave it out",
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"cannot read the file: {error.strerror}", file=path, help="check the path"
        ) from error


def decode(data: bytes, path: Path) -> Source:
    # The first of these encodings that fits every byte wins. Judging by how a sample looks takes
    # short files with ± or µ for other scripts, and even valid UTF-8 for something else.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError("this is not a text file", file=path, help="save it as UTF-8 text")
    with_mark = match.bom and match.encoding == "utf_8"
    return Source(path, str(match), "utf_8_sig" if with_mark else match.encoding)


def read_source(path: Path, limit: int = limits.MANUSCRIPT_BYTES) -> Source:
    return decode(read_bytes(path, limit), path)


def write_atomic(path: Path, data: bytes | str) -> None:
    """Replace the file whole or not at all, and keep its permissions."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as out:
                out.write(data.encode() if isinstance(data, str) else data)
                out.flush()
                os.fsync(out.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write the file: {error.strerror}",
            file=path,
            help="check the folder's permissions and the free space",
        ) from error


def text_hash(text: str) -> str:
    """The same on every system, whatever git does to line endings."""
    return hashlib.sha256(text.replace("\r\n", "\n").replace("\r", "\n").encode()).hexdigest()


def inside(root: Path, path: Path) -> Path:
    """`path`, unless a link would have it read or written outside the project."""
    if not path.resolve().is_relative_to(root.resolve()):
        raise InputError("a link leads outside the project", file=path, help="remove the link")
    return path


def shown(path: Path, base: Path = Path()) -> str:
    """A path as reports give it: relative to `base`, with forward slashes."""
    try:
        return Path(os.path.relpath(path, base)).as_posix()
    except (ValueError, OSError):  # on another Windows drive, or the working directory is gone
        return path.as_posix()


def require_version(found: object, supported: int, path: Path) -> None:
    """Refuse a stored file that a later Claimlock wrote."""
    if not isinstance(found, int):
        raise InputError("the file has no format version", file=path, help="restore it from git")
    if found > supported:
        raise InputError(
            f"the file has format {found}, and this Claimlock reads up to {supported}",
            file=path,
            help="upgrade Claimlock",
        )

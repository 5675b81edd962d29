"""The files that a manuscript may use: a folder on disk, or a zip that is never unpacked."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import decode, read_bytes
from claimlock.core.spans import Source


def open_archive(data: bytes, path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(
            f"this is not a readable {path.suffix} file", file=path, help="save or export it again"
        ) from error
    members = archive.infolist()
    if len(members) > limits.ARCHIVE_FILES:
        problem = f"holds more than the limit of {limits.ARCHIVE_FILES:,} files"
    elif sum(member.file_size for member in members) > limits.ARCHIVE_BYTES:
        problem = f"unpacks to more than the limit of {limits.ARCHIVE_BYTES // limits.MIB} MiB"
    else:
        return archive
    raise LimitError(f"the archive {problem}", file=path, help="leave out what is not the paper")


def unpack(archive: zipfile.ZipFile, name: str, path: Path, limit: int) -> bytes:
    try:
        if archive.getinfo(name).file_size > limit:
            raise LimitError(
                f"{name} unpacks to more than the limit of {limit // limits.MIB} MiB",
                file=path,
                help="split it, or leave it out",
            )
        with archive.open(name) as member:
            return member.read(limit)
    except (
        zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError, OSError, ValueError
    ) as error:  # fmt: skip
        raise InputError(
            f"cannot unpack {name}", file=path, help="save it again, with no password"
        ) from error


class Folder:
    """Files under `roots`. The members of a zip have paths below the zip's own."""

    def __init__(self, roots: Iterable[Path], archive: zipfile.ZipFile | None = None) -> None:
        self.roots = list(roots)
        self.archive = archive
        self._members = {
            _tidy(self.roots[0] / member.filename): member.filename
            for member in (archive.infolist() if archive else ())
            if not member.filename.endswith("/")
        }

    def has(self, path: Path) -> bool:
        return _tidy(path) in self._members if self.archive else os.path.isfile(path)  # noqa: PTH113

    def allows(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(os.path.realpath(root)) for root in self.roots)

    def find(
        self, name: str, folders: Iterable[Path], suffixes: Iterable[str] = ("",)
    ) -> Path | None:
        tries = (folder / (name + suffix) for folder in folders for suffix in suffixes)
        return next((_tidy(path) for path in tries if self.has(path)), None)

    def bytes(self, path: Path, limit: int) -> bytes:
        if self.archive:
            return unpack(self.archive, self._members[_tidy(path)], path, limit)
        return read_bytes(path, limit)

    def source(self, path: Path) -> Source:
        source = decode(self.bytes(path, limits.MANUSCRIPT_BYTES), path)
        return replace(source, encoding=None) if self.archive else source

    def walk(self, top: Path) -> Iterator[Path]:
        if self.archive:
            yield from sorted(self._members)
            return
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(
                name
                for name in subfolders
                if not name.startswith(".") and name not in ("node_modules", "site-packages")
            )
            yield from (Path(folder, name) for name in sorted(names))


def _tidy(path: Path) -> Path:
    return Path(os.path.normpath(path))

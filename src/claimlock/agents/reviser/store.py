"""Keeps each revision under `.claimlock/revisions`, and lays its versions out as folders.

A version is a list of hashes, and each content is stored once. So one atomic write of
`revision.json` keeps a turn or leaves it out, wherever the program is stopped.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from claimlock.agents.reviser.model import Files, Revision
from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import read_bytes, require_version, write_atomic
from claimlock.core.project import STATE, Project, open_project

FORMAT = 1
FOLDER = f"{STATE}/revisions"
MAX_BYTES = 2048 * limits.MIB
MAX_FILES = 20_000
_NEVER_COPIED = ("__pycache__", "node_modules")
_NOT_THE_COPYS = ("cache", "revisions", "answers", "reviews", "pending.json")


def revisions(project: Project) -> list[Revision]:
    """Oldest first."""
    paths = (project.root / FOLDER).glob("*/revision.json")
    return sorted(map(_load, paths), key=lambda each: each.number)


def save(project: Project, revision: Revision) -> None:
    text = json.dumps({"format": FORMAT, **asdict(revision)}, indent=1)
    write_atomic(folder_of(project, revision) / "revision.json", text + "\n")


def folder_of(project: Project, revision: Revision) -> Path:
    return project.root / FOLDER / str(revision.number)


def _load(path: Path) -> Revision:
    from pydantic import TypeAdapter

    try:
        document = json.loads(read_bytes(path, limits.DOCUMENT_BYTES))
        require_version(document.get("format"), FORMAT, path)
        revision = TypeAdapter(Revision).validate_python(document)
        listed = [revision.files, *(each.files for each in revision.versions)]
        listed += [turn.discarded for each in revision.concerns for turn in each.turns]
        listed += [revision.draft.files] if revision.draft else []
        pairs = {pair for files in listed for pair in files.items()}
        names = {revision.manuscript, *revision.evidence, *(name for name, _ in pairs)} - {"."}
        sound = all(map(is_inside, names)) and all(digest.isalnum() for _, digest in pairs)
        if not (sound and revision.versions and all(c.id.isalnum() for c in revision.concerns)):
            raise ValueError
    except (ValueError, AttributeError, RecursionError) as error:
        help = "restore it from git, or delete its folder"
        raise InputError("the stored revision is damaged", file=path, help=help) from error
    return revision


def is_inside(name: str) -> bool:
    """Whether a path is one that a copy may hold."""
    parts = PurePosixPath(name).parts
    hidden = any(part.startswith(".") for part in parts[parts[:1] == (STATE,) :])
    return bool(parts) and not (hidden or re.search(r"^/|^\w:|[\\\x00-\x1f]", name))


@dataclass
class Copies:
    """The stored contents, and the one folder in which the work is done."""

    home: Project
    _known: dict[tuple[Path, int, int, int], str] = field(default_factory=dict)

    @property
    def work(self) -> Path:
        return self.within(f"{STATE}/cache/revise")

    def within(self, name: str) -> Path:
        """A folder that is ours to empty, and so may be no link to another."""
        path = self.home.root.resolve() / name
        if path.resolve() != path:
            raise InputError(
                "a link leads away from this folder", file=path, help="remove the link"
            )
        return path

    def stored(self, digest: str) -> Path:
        path = self.home.root / FOLDER / "files" / digest
        if not path.is_file():
            help = "go on where the revision was begun, or begin again with --restart"
            raise InputError("a stored file of the revision is missing", file=path, help=help)
        return path

    def snapshot(self, root: Path) -> Files:
        """Store what a copy of the project in `root` needs."""
        paths, size = [], 0
        for path in _walk(root, self.home.setting("revise.exclude", list[str]())):
            paths.append(path)
            size += path.stat().st_size
            if size > MAX_BYTES or len(paths) > MAX_FILES:
                raise LimitError(
                    f"the project has more than {MAX_FILES:,} files or 2 GiB, too much to copy",
                    file=root,
                    help="list what the work does not need in `revise.exclude` in claimlock.toml",
                )
        return {path.relative_to(root).as_posix(): self.keep(path) for path in sorted(paths)}

    def keep(self, path: Path) -> str:
        target = self.home.root / FOLDER / "files" / self.digest(path)
        if not target.parent.exists():
            # They include data that the author may be keeping out of git.
            write_atomic(target.parent / ".gitignore", "*\n")
        if not target.exists():
            write_atomic(target, path.read_bytes())
        return target.name

    def digest(self, path: Path) -> str:
        stat = path.stat()
        key = path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
        # A clock's tick can hide a second write, so only large files are taken on trust.
        if key not in self._known or stat.st_size < limits.MIB:
            with path.open("rb") as file:
                self._known[key] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._known[key]

    def checkout(self, files: Files, folder: Path | None = None) -> Project:
        """Make `folder`, or the working folder, hold these files and no others."""
        folder = folder or self.work
        for parent, folders, names in os.walk(folder, topdown=False):
            for path in (Path(parent, name) for name in (*folders, *names)):
                wanted = files.get(path.relative_to(folder).as_posix())
                if path.is_symlink() or not (
                    path.is_dir() or (path.is_file() and wanted and wanted == self.digest(path))
                ):
                    path.unlink(missing_ok=True)  # an empty folder is gone already
            if not os.listdir(parent):  # noqa: PTH208
                Path(parent).rmdir()
        for name, digest in files.items():
            if not (path := folder / name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.stored(digest), path)
        return open_project(folder)


def _walk(root: Path, excluded: list[str]) -> Iterator[Path]:
    """Hidden files stay behind, since they hold keys and other tools' state."""

    def is_copied(path: Path) -> bool:
        name = path.relative_to(root).as_posix()
        return (
            is_inside(name)
            and name not in ("build", *(f"{STATE}/{each}" for each in _NOT_THE_COPYS))
            and path.name not in _NEVER_COPIED
            and not any(fnmatch(name, str(each).rstrip("/")) for each in excluded)
            and not any(os.path.exists(path / mark) for mark in ("pyvenv.cfg", "conda-meta"))  # noqa: PTH110
            and path.resolve().is_relative_to(root.resolve())
        )

    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if is_copied(Path(parent, name))]
        paths = (Path(parent, name) for name in names)
        yield from (path for path in paths if path.is_file() and is_copied(path))

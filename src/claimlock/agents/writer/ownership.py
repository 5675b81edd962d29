"""Which files of a manuscript are still as the writer left them. It replaces no others."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import inside, read_bytes, write_atomic
from claimlock.core.project import STATE
from claimlock.tasks.store import damaged, read_stored, write_stored

FOLDER = Path(STATE, "write")
_MANUSCRIPTS = (".md", ".tex", ".qmd", ".rmd", ".typ", ".docx")


def require_ours(root: Path, manuscript: Path, others: Iterable[Path] = ()) -> None:
    """Refuse if a manuscript beside `manuscript`, or one of `others`, is the author's work."""
    folder = manuscript.parent
    beside = sorted(folder.glob("*")) if folder != root else []
    rivals = (p for p in beside if p.suffix.lower() in _MANUSCRIPTS and p.stem.lower() != "readme")
    written = _written(root)
    for path in dict.fromkeys([manuscript, *rivals, *others]):
        known = written.get(inside(root, path).relative_to(root).as_posix())
        if path.exists() and _on_disk(path) not in (known or []):
            raise InputError(
                "this file was edited after it was written, and `write` would replace it"
                if known
                else "this file is not Claimlock's own, and `write` would replace or shadow it",
                file=path,
                help="keep it and use `claimlock check`, `sync` and `build`, or move it away",
            )


def save(root: Path, files: Mapping[Path, bytes]) -> None:
    """Each hash is noted before its file is written, so that a crash disowns nothing."""
    written = _written(root)
    for path, content in files.items():
        known = written.setdefault(path.relative_to(root).as_posix(), [])
        known[:] = list(dict.fromkeys([*known, _hash(content)]))
    write_stored(root / FOLDER / "written.json", {"files": written})
    for path, content in files.items():
        write_atomic(path, content)


def keep_only(root: Path, kept: Mapping[Path, bytes], folder: Path) -> None:
    """Remove from `folder` what an earlier run made and this one did not, unless it was edited."""
    for name, hashes in _written(root).items():
        path = root / name
        inside = path.resolve().is_relative_to(folder.resolve())
        if inside and path not in kept and path.is_file() and _on_disk(path) in hashes:
            path.unlink()
    files = {path.relative_to(root).as_posix(): [_hash(content)] for path, content in kept.items()}
    write_stored(root / FOLDER / "written.json", {"files": files})


def _written(root: Path) -> dict[str, list[str]]:
    path = root / FOLDER / "written.json"
    files = read_stored(path).get("files") if path.exists() else {}
    if not isinstance(files, dict) or not all(isinstance(each, list) for each in files.values()):
        raise damaged(path)
    return files


def _on_disk(path: Path) -> str:
    return _hash(read_bytes(path, limits.PACKED_MANUSCRIPT_BYTES))


def _hash(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()

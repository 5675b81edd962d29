"""Adds files to an index. Work is committed in steps, so that an interrupted build goes on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import tantivy
from filelock import FileLock, Timeout

from claimlock.core.errors import InputError
from claimlock.literature.index import store
from claimlock.literature.index.dumps import SUFFIXES, read_works, suffix_of
from claimlock.literature.index.store import PLACE_BITS, Indexed, Manifest
from claimlock.literature.index.works import document_of
from claimlock.literature.model import Entry, Problem

STEP = 50_000
_HEAP_BYTES = 256_000_000
_PROBLEMS_KEPT = 20
_WAIT_SECONDS = 600


@dataclass
class Built:
    """`problems` holds the first few of the `skipped` items."""

    total: int = 0
    added: int = 0
    skipped: int = 0
    unchanged_files: int = 0
    problems: list[Problem] = field(default_factory=list)


def build_index(
    folder: Path,
    paths: Sequence[Path],
    on_progress: Callable[[Path, int], None] = lambda path, read: None,
    *,
    mirror: bool = False,
    step: int = STEP,
) -> Built:
    """A file that is already in the index is passed over, or replaced if it has changed.

    With `mirror`, the index drops every other file, and a build in progress is waited for.
    """
    files = _files(paths, folder)
    built = Built()
    with building(folder, _WAIT_SECONDS if mirror else 0):
        exists = (folder / store.MANIFEST).exists()
        manifest = store.read_manifest(folder) if exists else Manifest()
        index = store.open_lexical(folder, create=not manifest.files)
        writer = index.writer(_HEAP_BYTES, 1)

        def commit() -> None:
            writer.commit()
            manifest.embedded &= not built.added
            store.write_manifest(folder, manifest)

        try:
            for name in manifest.files.keys() - map(str, files) if mirror else ():
                _delete_from(writer, manifest.files.pop(name).number, 0)
            committed = 0
            for path in files:
                for read in _add_file(path, manifest, writer, built):
                    if built.added >= committed + step:
                        committed = built.added
                        commit()
                        on_progress(path, read)
            commit()
        finally:
            writer.wait_merging_threads()
        index.reload()
        built.total = index.searcher().num_docs
    return built


@contextmanager
def building(folder: Path, wait: float = 0) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "build.lock", timeout=wait).acquire()
    except Timeout as error:
        message = "another command is building this index"
        raise InputError(message, file=folder, help="wait for it to end") from error
    except OSError as error:
        raise InputError(
            f"cannot make the index's folder: {error.strerror}",
            file=folder,
            help="name the folder first: `claimlock index build DIR FILE…`",
        ) from error
    with lock:
        yield


def _files(paths: Sequence[Path], folder: Path) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError("there is no such file or folder", file=path, help="check the path")
        inside = [
            each
            for each in sorted(path.rglob("*") if path.is_dir() else [])
            if each.is_file()
            and suffix_of(each) in SUFFIXES
            and not any(part.startswith(".") for part in each.relative_to(path).parts)
            and not each.resolve().is_relative_to(folder.resolve() / store.LEXICAL)
            and each.name != store.MANIFEST
        ]
        if path.is_dir() and not inside:
            help = f"its files must end in one of {', '.join(SUFFIXES)}"
            raise InputError("the folder holds nothing to index", file=path, help=help)
        files += inside or [path]
    return list(dict.fromkeys(path.resolve() for path in files))


def _add_file(
    path: Path, manifest: Manifest, writer: tantivy.IndexWriter, built: Built
) -> Iterator[int]:
    """Yields how many items have been read, whenever the manifest is fit to be saved."""
    status = path.stat()
    stamp = f"{status.st_size}-{status.st_mtime_ns}"
    state = manifest.files.get(str(path))
    if state and state.stamp == stamp and state.complete:
        built.unchanged_files += 1
        return
    if state is None or state.stamp != stamp:
        if state:
            _delete_from(writer, state.number, 0)
        # A new number, so that the vectors of the old content match nothing.
        number = 1 + max((each.number for each in manifest.files.values()), default=0)
        state = manifest.files[str(path)] = Indexed(number, stamp)
    # A build may have been stopped after a commit, and before the manifest said so.
    _delete_from(writer, state.number, state.read)
    done, before = state.read, (built.added, built.skipped)
    for place, item in enumerate(read_works(path, done)):
        if place < done or item is None:
            continue
        if isinstance(item, Entry) and not (
            item.fields.get("title") or item.fields.get("abstract")
        ):
            item = Problem("this work has no title", ((path, item.line),), "give it one", item.key)
        if isinstance(item, Problem):
            built.skipped += 1
            built.problems += [item][: _PROBLEMS_KEPT - len(built.problems)]
            continue
        writer.add_document(document_of(item, state.number << PLACE_BITS | place))
        built.added += 1
        state.read = place + 1
        yield state.read
    if not done and before == (built.added, built.skipped):
        help = "give BibTeX, RIS, CSL-JSON, JSON Lines or PDF"
        built.skipped += 1
        built.problems.append(Problem("the file holds no works", ((path, 1),), help))
    state.complete = state.read > 0


def _delete_from(writer: tantivy.IndexWriter, file: int, place: int) -> None:
    low, high = file << PLACE_BITS | place, (file + 1 << PLACE_BITS) - 1
    kind = tantivy.FieldType.Integer
    writer.delete_documents_by_query(
        tantivy.Query.range_query(store.schema(), "number", kind, low, high)
    )

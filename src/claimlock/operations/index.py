"""Builds a literature index."""

from collections.abc import Callable, Sequence
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.literature import index
from claimlock.literature.encoders import DEFAULT_EMBEDDER
from claimlock.literature.index import Built
from claimlock.literature.index.store import read_manifest
from claimlock.literature.index.vectors import add_vectors

__all__ = ["Built", "build_index"]


def build_index(
    folder: Path,
    files: Sequence[Path],
    *,
    embeddings: bool = False,
    model: str = "",
    on_progress: Callable[[str], None] = lambda news: None,
) -> Built:
    """Add files, or folders of them, to the index in `folder`. It goes on where it was stopped.

    An index that has embeddings keeps getting them, by its own model unless `model` names another.
    """
    built = index.build_index(
        folder, files, lambda file, n: on_progress(f"{file.name}: {n:,} read")
    )
    if built.problems and not (built.added or built.unchanged_files):
        first = built.problems[0]
        raise InputError(
            f"nothing could be indexed: {first.message}",
            file=first.file,
            line=first.line,
            help=first.help,
        )
    earlier = read_manifest(folder).embedder
    if embeddings or model or earlier:
        chosen = model or earlier or DEFAULT_EMBEDDER
        add_vectors(folder, chosen, lambda n, total: on_progress(f"{n:,} of {total:,} embedded"))
    return built

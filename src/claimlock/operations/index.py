"""Builds a literature index."""

from collections.abc import Callable, Sequence
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.literature import index
from claimlock.literature.index import Built

__all__ = ["Built", "build_index"]


def build_index(
    folder: Path, files: Sequence[Path], *, on_progress: Callable[[str], None] = lambda news: None
) -> Built:
    """Add files, or folders of them, to the index in `folder`. It goes on where it was stopped."""
    built = index.build_index(
        folder, files, lambda path, n: on_progress(f"{path.name}: {n:,} read")
    )
    if built.problems and not (built.added or built.unchanged_files):
        first = built.problems[0]
        raise InputError(
            f"nothing could be indexed: {first.message}",
            file=first.file,
            line=first.line,
            help=first.help,
        )
    return built

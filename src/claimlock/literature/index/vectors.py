"""The vectors of an index's works, in a usearch graph under the same numbers."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from claimlock.literature.encoders import Embed, ExtraMissing, embedder, model_name
from claimlock.literature.index import store
from claimlock.literature.index.build import building
from claimlock.literature.index.lexical import Index, open_index

VECTORS = "vectors.usearch"
_BATCH = 32
_SAVE_SECONDS = 60


@dataclass(frozen=True)
class Vectors:
    index: Index
    graph: Any
    embed: Embed

    def ranked(self, query: str, limit: int, cutoff: date | None = None) -> list[int]:
        vector, asked = self.embed([query])[0], limit
        while True:  # the graph cannot filter, so ask for more until enough pass
            nearest = self.graph.search(vector, min(asked, len(self.graph))).keys
            kept = self.index.allowed([int(number) for number in nearest], cutoff)
            if len(kept) >= limit or asked >= len(self.graph):
                return kept[:limit]
            asked *= 4


def open_vectors(index: Index) -> Vectors | None:
    """None if the index was built without embeddings."""
    graph = _restore(index.folder, view=True) if index.manifest.embedder else None
    return Vectors(index, graph, embedder(index.manifest.embedder)) if graph else None


def add_vectors(
    folder: Path, model: str, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> int:
    """Embed each work that has no vector yet, and return how many that was."""
    model = model_name(model)
    embed = embedder(model)
    with building(folder):
        index = open_index(folder)
        if index.manifest.embedder != model:
            (folder / VECTORS).unlink(missing_ok=True)
            index.manifest.embedder = model
        graph = _restore(folder, view=False)
        if graph is None:
            graph = _usearch()(ndim=embed([""]).shape[1], metric="cos", dtype="f16")
        index.manifest.embedded = False
        store.write_manifest(folder, index.manifest)
        missing = [number for number in index.numbers() if number not in graph]
        saved = time.monotonic()
        try:
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                fields = [index.entry(number).fields for number in batch]
                texts = (f"{each.get('title', '')}. {each.get('abstract', '')}" for each in fields)
                graph.add(batch, embed([store.rough_text(text) for text in texts]))
                if time.monotonic() - saved > _SAVE_SECONDS:
                    _save(graph, folder)
                    saved = time.monotonic()
                if start % (8 * _BATCH) == 0:
                    on_progress(start + len(batch), len(missing))
        finally:
            _save(graph, folder)
        index.manifest.embedded = True
        store.write_manifest(folder, index.manifest)
    return len(missing)


def _usearch() -> Any:
    try:
        # usearch loads its symbols globally, and ONNX Runtime crashes if it is loaded after that.
        import onnxruntime  # type: ignore[import-untyped, unused-ignore]  # noqa: F401
        from usearch.index import Index as Graph
    except ImportError as error:
        raise ExtraMissing from error
    return Graph


def _restore(folder: Path, *, view: bool) -> Any:
    if not (folder / VECTORS).exists():
        return None
    try:
        return _usearch().restore(str(folder / VECTORS), view=view, expansion_search=128)
    except (ValueError, RuntimeError) as error:
        raise store.damaged(folder) from error


def _save(graph: Any, folder: Path) -> None:
    draft = folder / f"{VECTORS}.tmp"
    graph.save(str(draft))
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    draft.replace(folder / VECTORS)

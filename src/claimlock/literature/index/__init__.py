"""A local index of the literature.

    build_index(folder, [Path("library.bib"), Path("dump.jsonl.gz")])
    index = open_index(folder)
    index.by_doi("10.1000/x"), index.by_arxiv("1706.03762"), index.by_title("A near title")

Each look-up gives a list of records, best first. An empty list proves nothing about a work.
"""

from claimlock.literature.index.build import Built, build_index
from claimlock.literature.index.lexical import Index, open_index

__all__ = ["Built", "Index", "build_index", "open_index"]

"""From a manuscript to its PDF."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Built:
    """`notes` are for the user, such as that this is a preview made without TeX."""

    pdf: Path
    engine: str
    pages: int
    notes: tuple[str, ...] = ()


def build_pdf(manuscript: Path, output: Path, *, root: Path, draft: bool = True) -> Built:
    """Typeset a Markdown or LaTeX manuscript. Nothing outside `root` is read.

    With `draft`, each page says that it is unapproved. Raises `BuildError`.
    """
    raise NotImplementedError

"""Converts a Markdown manuscript to LaTeX that a person can go on editing."""

from pathlib import Path


def markdown_to_latex(markdown: str, manuscript: Path, *, root: Path, draft: bool = True) -> str:
    """A standalone LaTeX document, to be saved as `manuscript`; paths are relative to it.

    A figure `x.svg` is included as `x.pdf`, which is made from it if it is not there.
    """
    raise NotImplementedError

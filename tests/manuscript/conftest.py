import pytest

from claimlock.manuscript.read import read_paper
from claimlock.manuscript.text import CITATION, OPAQUE, REFERENCE

_MARKS = str.maketrans({CITATION: "©", REFERENCE: "®", OPAQUE: "¤"})


class Read:
    """A paper, with its parts as plain values. The three marks show as ©, ® and ¤."""

    def __init__(self, paper):
        self.paper = paper

    def texts(self, *kinds):
        passages = self.paper.passages
        return [p.text.plain.translate(_MARKS) for p in passages if not kinds or p.kind in kinds]

    def grid(self, index=0):
        """Bold cells start with a star."""
        return [
            ["*" * cell.bold + cell.text.plain.translate(_MARKS) for cell in row]
            for row in self.paper.tables[index].rows
        ]

    def all_texts(self):
        cells = [cell for table in self.paper.tables for row in table.rows for cell in row]
        return [holder.text for holder in (*self.paper.passages, *cells)]

    def place(self, written):
        """File, line, column and macro of the first `written`."""
        text = next(text for text in self.all_texts() if written in text.plain)
        at = text.plain.index(written)
        span = text.span(at, at + len(written))
        return span.source.path.name, span.line, span.column, text.piece_at(at).macro

    def names(self, field):
        return [mention.name for mention in getattr(self.paper, field)]


@pytest.fixture
def view():
    return Read


@pytest.fixture
def read(tmp_path):
    """Write the files, and read the first."""

    def write_and_read(name, content, others=None, **options):
        for path, data in {name: content, **(others or {})}.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(data.encode() if isinstance(data, str) else data)
        return Read(read_paper(tmp_path / name, **options))

    return write_and_read


@pytest.fixture
def latex(read):
    """The body starts on line 3."""

    def document(body, preamble="", others=None):
        text = (
            f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"
        )
        return read("main.tex", text, others)

    return document

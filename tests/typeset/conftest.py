import os
import shutil

import pypdfium2
import pytest

from claimlock.typeset import build_pdf

SOURCES = r"""@article{okafor, author = {Ada Okafor and Ana Pe\~{n}a}, title = {Queues},
  journal = {Waiting}, year = 1994}
@book{uncited, author = {Mats Lind}, title = {Unread}, year = 2011}
"""


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project/paper").mkdir(parents=True)
    (tmp_path / "project/sources.bib").write_text(SOURCES)
    return tmp_path / "project"


@pytest.fixture
def build(root):
    """Builds a manuscript, and gives the text of each page."""

    def run(text, name="paper.md", **options):
        (root / "paper" / name).write_bytes(text.encode())
        run.built = build_pdf(root / "paper" / name, root / "build/paper.pdf", root=root, **options)
        with pypdfium2.PdfDocument(run.built.pdf) as pdf:
            return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]

    return run


@pytest.fixture
def tex():
    if not shutil.which("latexmk"):
        stop = pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip
        stop("latexmk is not installed")


@pytest.fixture
def no_tex(monkeypatch):
    monkeypatch.setattr("claimlock.typeset.pdf.installed_engine", lambda: None)

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from claimlock.cli.app import main
from claimlock.typeset import build_pdf, escape_latex, escape_markdown
from claimlock.typeset.tex import lacks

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
    if not shutil.which("latexmk") or lacks("acmart.cls"):
        stop = pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip
        stop("latexmk or the publishers' classes are not installed")


@pytest.fixture
def no_tex(monkeypatch):
    monkeypatch.setattr("claimlock.typeset.pdf.installed_engine", lambda: None)
    monkeypatch.setattr("claimlock.typeset.tex.installed_engine", lambda: None)


MARKDOWN = """---
title: Queues at night
author:
- name: Ada Okafor
  affiliation: Test University
abstract: In brief.
keywords: [dusk, dawn]
---

# Introduction

@uncited agrees. Our model reaches 91.2% accuracy, as @tbl:t and @fig:f show. <!-- private -->

| Model | Accuracy |
|:--|--:|
| LABEL | 89.4 ± 0.4 |

Table: Scores. {#tbl:t}

![A plot.](../figures/plot.png){#fig:f}
"""
LATEX = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}\usepackage{lmodern,amssymb,graphicx}
\usepackage[margin=1in]{geometry}\usepackage[round]{natbib}
\usepackage[table]{xcolor}\usepackage[hidelinks]{hyperref}
\title{Queues at night}
\author{Ada Okafor\thanks{Corresponding.} \\ Test University}
\begin{document}
\maketitle
\begin{abstract}
In brief.
\end{abstract}
\noindent\textbf{Keywords:} dusk, dawn

\input{body}
\bibliographystyle{plainnat}\bibliography{../sources}
\end{document}
"""
BODY = r"""\section{Introduction}
\citet{uncited} agrees. Our model reaches 91.2\% accuracy, % private
as Table~\ref{tbl:t} and Figure~\ref{fig:f} show. See \url{https://example.org/a%20b}.
\begin{table}[h]\caption{Scores.}\label{tbl:t}
\begin{tabular}{lr}Model & Accuracy \\ LABEL & 89.4 ± 0.4\end{tabular}
\end{table}
\begin{figure}[h]\includegraphics[width=0.5\textwidth]{../figures/plot}
\caption{A plot.}\label{fig:f}\end{figure}
"""


@dataclass
class Study:
    """One small paper in either format, used through the command line."""

    root: Path
    capsys: pytest.CaptureFixture
    out: str = ""
    label = r"\input{x} $a$ a_b & <c> #d"

    def markdown(self):
        self.write("paper/paper.md", MARKDOWN.replace("LABEL", escape_markdown(self.label)))

    def latex(self):
        self.write("paper/paper.tex", LATEX)
        self.write("paper/body.tex", BODY.replace("LABEL", escape_latex(self.label)))

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def files(self):
        return {path: path.read_bytes() for path in (self.root / "paper").iterdir()}

    def run(self, *words):
        code = main([str(word) for word in words])
        self.out = "".join(self.capsys.readouterr())
        return code

    def printed(self, name="build/paper.pdf"):
        with pypdfium2.PdfDocument(self.root / name) as pdf:
            return " ".join(" ".join(p.get_textpage().get_text_range() for p in pdf).split())


@pytest.fixture
def study(root, monkeypatch, capsys):
    (root / "figures").mkdir()
    Image.new("RGB", (40, 10), "gray").save(root / "figures/plot.png")
    monkeypatch.chdir(root)
    monkeypatch.setenv("CLAIMLOCK_DEBUG", "1")
    return Study(root, capsys)

import pytest

from claimlock.agents.reviser.lock import Lock, contribution_of
from claimlock.agents.reviser.numbers import Backing
from claimlock.core.project import Project
from claimlock.operations.check import check

PAPER = r"""\documentclass{article}
\title{Gated pruning of small parsers}
\author{Marta Okafor}
\begin{document}
\maketitle
\begin{abstract}
We propose gated pruning, a method that always outperforms all existing methods.
Pruning proves that sparsity causes robustness.
\end{abstract}
\section{Introduction}
Parsers are costly to serve. Distillation is one remedy \cite{old}.
\section{Method}
We train each parser with a single seed. We assume that the labels are clean.
\section{Results}
Pruning reaches an accuracy of 89.4\%. Distillation has a latency of 21.4 ms.
The cache may help on the three corpora tested. Training took 14.5 GPU-hours.
The cache wins on large inputs. It fails on all long inputs. It needs 3.7 GB.
Pruning is remarkably stable on every corpus.
\begin{table}\caption{Accuracy of each method.}\begin{tabular}{lr}
Method & Accuracy \\
Pruning & 89.4 \\
Distillation & 84.1 \\
\end{tabular}\end{table}
\section{Limitations}
We did not test quantization. We did not test on Wikipedia.
\bibliography{refs}
\end{document}
"""
OLD = "method,accuracy,latency_ms\npruning,0.8937,28.46\ndistillation,0.8412,21.37\n"
NEW = "method,accuracy,latency_ms\nquantization,0.8679,33.91\n"
BIB = "".join(f"@misc{{{key}, title={{A work}}, year=2011}}\n" for key in ("old", "lind", "other"))
END = "on every corpus."
BACKING = Backing(
    {"results/new.csv"},
    "def quantization(weights, bits=8): return round(weights, bits)",
    {"lind": "Quantization of parsers. Rounding the weights makes parsers cheaper to serve."},
)


@pytest.fixture
def judged(tmp_path):
    def checked(text):
        (tmp_path / "main.tex").write_text(text, encoding="utf-8")
        return check([tmp_path / "main.tex"], [tmp_path / "results"], project=Project(tmp_path))

    (tmp_path / "results").mkdir()
    (tmp_path / "results/old.csv").write_text(OLD)
    (tmp_path / "refs.bib").write_text(BIB)
    before = checked(PAPER)
    (tmp_path / "results/new.csv").write_text(NEW)

    def judge(old, new, more="", max_words=1000):
        assert PAPER.count(old) == 1
        after = checked(PAPER.replace(old, new).replace(END, f"{END} {more}"))
        fixed, asked = (
            contribution_of(before.papers[0]),
            "Quantization and Wikipedia are missing. Whence 14.5?",
        )
        return Lock(before, after, BACKING, fixed, max_words, asked).judge()

    return judge


MEASURED = r"Quantization reaches an accuracy of 86.8\%."
QUEUED = [
    (END, f"{END} {MEASURED}", "run"),
    (r"84.1 \\", "84.1 \\\\\nQuantization & 86.8 \\\\", "run"),
    (
        "are clean.",
        "are clean. We also apply quantization, which rounds the weights to 8 bits.",
        "run",
    ),
    ("to serve.", r"to serve. Quantization rounds the weights of parsers \cite{lind}.", "source"),
    ("always outperforms all existing methods", "outperforms distillation in our tests", "weaker"),
    ("proves that sparsity causes", "suggests that sparsity is associated with", "weaker"),
    ("is remarkably stable on every corpus.", "is stable on the corpora tested.", "weaker"),
    ("Parsers are costly", "Parsers may be costly", "weaker"),
    ("Pruning proves that sparsity causes robustness.", "", "weaker"),
    (" Training took 14.5 GPU-hours.", "", "weaker"),
    ("on Wikipedia.", "on Wikipedia. We did not test larger parsers.", "weaker"),
    ("on Wikipedia.", "on Wikipedia. Our results are limited to English.", "weaker"),
    ("Parsers are costly to serve.", "Parsers are expensive to serve.", None),
]
ROLLED_BACK = [
    (END, rf"{END} Quantization reaches an accuracy of 93.1\%.", "93.1"),
    (END, rf"{END} Quantization reaches an accuracy of 89.4\%.", "89.4"),
    (END, f"{END} Quantization reaches ninety-three percent accuracy.", "ninety-three"),
    (END, rf"{END} Quantization reaches \texttt{{93.1}} and $\mathrm{{acc}}=0.931$.", "93"),
    (END, f"{END} Pruning has a latency of 28.5 ms.", "no admitted run made"),
    (END, f"{END} Quantization is more robust than distillation.", "cannot decide"),
    (END, f"{END} Quantization is robust.", "rests on no admitted run"),
    (END, f"{END} We confirmed that quantization rounds the weights.", "rests on no admitted run"),
    (END, f"{END} We found no failures of quantization.", "failures"),
    (END, f"{END} Only pruning survives quantization.", "Only pruning"),
    (END, f"{END} We also ran quantization on Wikipedia.", "Wikipedia"),
    (END, rf"{END} Quantization reaches a remarkable accuracy of 86.8\%.", "remarkable"),
    (END, rf"{END} Quantization reaches an accuracy of 86.8\% on ImageNet.", "ImageNet"),
    (END, rf"{END} \[ a = b + c \]", "equation"),
    (END, rf"{END} See Table~\ref{{nothing}}.", "a new error"),
    (END, f"{END} We introduce quantization of the weights.", "new contribution"),
    ("a single seed", "five seeds", "five"),
    ("may help", "helps", "hedge"),
    ("may help", "is likely to help", "no weaker"),
    (" on large inputs", "", "gone"),
    ("It fails on all long inputs.", "", "no overclaim"),
    ("It needs 3.7 GB.", "", "no overclaim"),
    (" on the three corpora tested", "", "gone"),
    ("We assume that the", "The", "assumption"),
    ("We did not test on Wikipedia.", "", "no overclaim"),
    ("We did not test quantization.", "", "no overclaim"),
    (" Distillation has a latency of 21.4 ms.", "", "may not be left out"),
    ("Distillation & 84.1 \\\\\n", "", "row is gone"),
    (r"84.1 \\", "84.1 \\\\\nSharding & 86.8 \\\\", "86.8"),
    ("Pruning & 89.4", "Pruning & 91.2", "91.2"),
    (r" \cite{old}", "", "citation is gone"),
    ("to serve.", r"to serve. Quantization rounds the weights \cite{other}.", "no verified source"),
    ("to serve.", r"to serve. Coffee cures insomnia \cite{lind}.", "do not speak of this"),
    ("to serve.", r"to serve. Our parsers beat quantization \cite{lind}.", "cannot decide"),
    (
        "We propose gated pruning, a method that always outperforms all existing methods.",
        "",
        "central",
    ),
    ("Gated pruning of small", "Quantization of small", "title page"),
    ("Marta Okafor", "Emre Lind", "title page"),
]


@pytest.mark.parametrize(("old", "new", "ground"), QUEUED)
def test_these_changes_are_queued_for_the_owner(judged, old, new, ground):
    edits, faults = judged(old, new)
    assert faults == []
    assert [edit.ground for edit in edits] == [ground] * bool(ground)


@pytest.mark.parametrize(("old", "new", "fault"), ROLLED_BACK)
def test_these_are_rolled_back(judged, old, new, fault):
    assert fault in " ".join(judged(old, new)[1])


def test_a_run_lifts_only_the_limitation_that_it_answers(judged):
    assert judged("We did not test quantization.", "", MEASURED)[1] == []
    assert judged("We did not test on Wikipedia.", "", MEASURED)[1]


def test_growth_is_capped(judged):
    assert "may have 50" in " ".join(judged(END, END, MEASURED, max_words=50)[1])

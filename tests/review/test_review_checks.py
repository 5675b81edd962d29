from pathlib import Path

import pytest

from claimlock.agents.reviewer.checking import Grounds
from claimlock.agents.reviewer.model import Work
from claimlock.agents.reviewer.reading import Reading
from claimlock.manuscript.read import read_paper

LATEX = r"""\documentclass{article}
\newcommand{\acc}{89.4}
\begin{document}
\section{Results}
Our \emph{pruned} model reaches \acc\% accuracy
on 12{,}480 items~\cite{lind2011}. % The gain is enormous.
\acc\% is the best that we saw.
The gap is insignificant in ``most'' runs.
We estimate $\hat{x} = \frac{a}{b}$ by sampling.
\begin{equation} L = \sum_i \bar{y}_i \end{equation}
\begin{tabular}{lr} Model & Loss \\ Ours & 0.217 \\ \end{tabular}
\end{document}
"""


@pytest.fixture(scope="module", params=["\n", "\r\n"])
def reading(request):
    return Reading([read_paper(Path("main.tex"), text=LATEX.replace("\n", request.param))])


def test_tables_maths_and_macros_reach_the_reviewer(reading):
    for part in ("89.4% accuracy", r"$\hat{x} = \frac{a}{b}$", r"\bar{y}_i", "\nOurs | 0.217"):
        assert part in reading.text
    assert "enormous" not in reading.text


@pytest.mark.parametrize(
    ("quote", "typed", "line"),
    [
        ("model reaches 89.4% accuracy on", "model reaches \\acc\\% accuracy\non", 5),
        ("89.4% is the best", r"\% is the best", 7),
        ("12,480 items [@lind2011].", r"12{,}480 items~\cite{lind2011}", 6),
        ('INSIGNIFICANT  in "most" runs', "insignificant in ``most'' runs", 8),
        (r"estimate $\hat{x} = \frac{a}{b}$ by", r"estimate $\hat{x} = \frac{a}{b}$ by", 9),
        ("Ours | 0.217", "Ours & 0.217", 11),
    ],
)
def test_a_quote_leads_back_to_the_source(reading, quote, typed, line):
    span = reading.locate(quote).span
    assert (span.text.replace("\r", ""), span.line) == (typed, line)


@pytest.mark.parametrize(
    "quote",
    [
        "model reaches 98.4% accuracy",
        "9.4% accuracy",
        "4% accuracy",
        "pruned model reaches 89",
        "significant in “most” runs",
        "The gain is enormous",
        "Our pruned model … on 12,480 items",
        "the",
        "",
    ],
)
def test_a_near_quote_is_no_quote(reading, quote):
    assert reading.locate(quote) is None


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("An accuracy of 89.4% on 12480 items needs a 95% confidence interval.", None),
        ("Table 3 and Section 4.2 rest on only one seed, and F1 is missing.", None),
        ("Lind et al. (2011) and Peña et al. did this; see W1.", None),
        ("The authors' claim, and the model's “best” run, are weak.", None),
        ("They say “the best that we saw” and stop.", None),
        ("An accuracy of 91.2% is too low.", "number"),
        ("It reaches ninety percent.", "number"),
        ("They say “the best in the whole world”.", "quote"),
        ("They say 'the best in the whole world'.", "quote"),
        ("Nyberg et al. did this first.", "work"),
        ("This is known (Nyberg and Lind, 2011).", "work"),
        ("This is known (Nyberg 2011).", "work"),
        ("Peña (2004) did this.", "work"),
        ("See W2.", "work"),
        ("See arXiv:2104.12255.", "work"),
        ("See [@okafor1994].", "work"),
    ],
)
def test_statements_are_held_against_the_paper_and_the_search(reading, said, cause):
    grounds = Grounds(reading, [Work("W1", "On Pruning", ("Ana Peña",), 2019)])
    assert [each.cause for each in grounds.faults(said)] == [cause] * bool(cause)


def test_a_proposal_may_ask_for_round_numbers_but_not_state_a_result(reading):
    grounds = Grounds(reading)
    assert not list(grounds.faults("Run 5 seeds, and test at 0.05.", proposal=True))
    assert list(grounds.faults("Explain the accuracy of 97.3%.", proposal=True))

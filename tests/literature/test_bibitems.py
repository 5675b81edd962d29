import shutil

import pytest

from claimlock.literature.bibliography import read_bibliography
from claimlock.literature.compare.fields import cited
from claimlock.literature.compare.judge import judge
from claimlock.literature.names import Name, decode_latex
from claimlock.literature.records import Record
from claimlock.literature.verdicts import Dossier

RECORD = Record(
    "index",
    "r",
    "A Primer on Deep Queues and Stacks",
    (Name("Okafor", "Chidi"), Name("Peña", "Ana M.")),
    1994,
    venue="Queueing Systems",
    kind="article",
    doi="10.1000/q",
)
STYLES = {
    "plain": r"""Chidi Okafor and Ana~M. Pe{\~n}a. \newblock A primer on deep queues and stacks.
        \newblock {\em Queueing Systems}, 3(1):1990--2001, 1994.""",
    "apalike": r"""Okafor, C. and Pe\~na, A.~M. (1994). \newblock A primer on deep queues and
        stacks. \newblock \emph{Queueing Systems}, 3:1--9. \newblock \doi{10.1000/q}.""",
    "ieee": r"""C.~Okafor \emph{et~al.}, ``A primer on deep queues and stacks,''
        \emph{Queueing Syst.}, vol.~3, pp. 1--9, 1994.""",
    "acm": r"""\bibfield{author}{\bibinfo{person}{Chidi Okafor} {and} \bibinfo{person}{Ana Peña}.}
        \bibinfo{year}{1994}\natexlab{}. \newblock \showarticletitle{A Primer on Deep Queues and
        Stacks}. \newblock \bibinfo{journal}{\emph{Queueing Systems}}""",
    "apa": r"""Okafor, C., \& Peña, A. M. (1994). A primer on deep queues and stacks.
        Queueing Systems, 3(1), 1--9.""",
    "vancouver": """Okafor C, Peña AM. A primer on deep queues and stacks.
        Queueing Syst. 1994;3:1-9.""",
    "lncs": r"""Okafor, C., Peña, A.M.: A primer on deep queues and stacks. Queueing Systems
        \textbf{3}(1), 1--9 (1994)""",
    "acs": r"""Okafor, C.; Peña, A.M. A primer on ``deep queues'' and stacks. \textit{Queueing
        Systems} \textbf{1994}, \textit{3}, 1--9. \href{https://doi.org/10.1000/q}{link}.""",
    "physics": r"C. Okafor and A. Peña, Queueing Syst. \textbf{3}, 1 (1994), doi:10.1000/q.",
}


def read(tmp_path, item):
    path = tmp_path / "main.tex"
    path.write_text(
        "\\begin{thebibliography}{9}\n% \\bibitem{old} Gone.\n"
        f"\\bibitem[{{Okafor et~al.}}(1994)]%\n{{k}} {item}\n\\end{{thebibliography}} 2020",
        encoding="utf-8",
    )
    (entry,) = read_bibliography([path]).entries.values()
    return entry


def status(entry):
    verdict = judge("k", cited(entry), Dossier((RECORD,)))
    return verdict.status if verdict.status != "not_checked" else (verdict.notes, entry.fields)


@pytest.mark.parametrize("style", STYLES)
def test_each_style_verifies(tmp_path, style):
    entry = read(tmp_path, STYLES[style])
    assert (entry.key, entry.line, status(entry)) == ("k", 3, "verified")


@pytest.mark.parametrize("style", STYLES)
def test_only_marked_up_items_can_be_accused(tmp_path, style):
    found = status(read(tmp_path, STYLES[style].replace("1994", "1984")))
    assert found != "verified"
    assert (found == "miscited") == (style in ("plain", "apalike", "ieee", "acm"))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"CO\textsubscript{2} in \mbox{R}", "CO2 in R"),
        (r"\href{http://x/a_b}{Queues} \&amp; Stacks&apos;", "Queues & Stacks'"),
    ],
)
def test_no_text_is_lost_in_decoding(written, plain):
    assert decode_latex(written) == plain


def test_every_public_example_can_be_verified(run, shared_data):
    for path in sorted((shared_data / "bibtex-examples").rglob("*.bib")):
        copy = shutil.copyfile(path, path.name)
        code, report = run("refs", "verify", copy, "--offline", "--format", "json")
        assert code < 2, report
        statuses = [each["status"] for each in report["references"]]
        assert statuses == ["not_checked"] * len(read_bibliography([path]).entries), path

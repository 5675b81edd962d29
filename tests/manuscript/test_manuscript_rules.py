import pytest

from claimlock.checks.rules.broken_reference import broken_reference
from claimlock.checks.rules.duplicate_label import duplicate_label
from claimlock.checks.rules.missing_figure import missing_figure
from claimlock.checks.rules.placeholder import placeholder
from claimlock.checks.rules.unescaped_percent import unescaped_percent
from claimlock.checks.rules.unknown_citation import unknown_citation

FILES = {"r.bib": "@book{okafor1994,}\n@comment{gone,}", "plots/a.pdf": ""}


@pytest.mark.parametrize(
    ("rule", "body", "flagged"),
    [
        (unknown_citation, r"\cite{okafor1994, gone}\bibliography{r}", ["gone"]),
        (unknown_citation, "\\cite{Okafor1994} % \\cite{x}\n\\bibliography{r}", []),
        (unknown_citation, r"\cite{Okafor1994}\addbibresource{r.bib}", ["Okafor1994"]),
        (unknown_citation, r"\cite{x}\bibliography{r,absent}", []),
        (unknown_citation, r"\cite{x}", []),
        (broken_reference, r"\cref{a,b} \label{a} \pageref{LastPage}", ["b"]),
        (broken_reference, "\\ref{a} % \\label{a}", ["a"]),
        (broken_reference, "\\ref{a}\\begin{lstlisting}[label=a]\n\\end{lstlisting}", []),
        (broken_reference, r"\ref{e_1}\begin{align}x\label{e_1}\end{align}", []),
        (duplicate_label, r"\label{a}\label{a}\ref{a}\label{b}\label{b}", ["a"]),
        (missing_figure, r"\includegraphics{plots/a}\includegraphics{plots/b}", ["plots/b"]),
        (missing_figure, r"\graphicspath{{plots/}}\includegraphics[width=2cm]{a}", []),
        (missing_figure, r"\includegraphics{x/a}\includegraphics{x/b}", ["x/a"]),
        (placeholder, r"It took [TBD: GPU hours]. TODO", ["[TBD: GPU hours]", "TODO"]),
        (placeholder, r"XX.X\% in Table ?? \todo{check}", ["XX.X", "??", r"\todo{check}"]),
        (placeholder, r"\begin{tabular}{ll}a & TBD\end{tabular}", ["TBD"]),
        (placeholder, "It rose by XX. It is carried by XX females.", ["XX"]),
        (placeholder, "Todo el XX karyotype, version 0.x. Why?? % TODO\n\\verb|TODO|", []),
        (placeholder, "Tick-borne disease (TBD) spreads. TBD is rare.", []),
        (unescaped_percent, "It gains 12.8% over the baseline.", ["%"]),
        (unescaped_percent, "\\begin{tabular}{ll}5% & 6\\\\\n\\end{tabular}", ["%"]),
        (unescaped_percent, "It gains 12.8\\% % or 13% more", []),
        (unescaped_percent, "\\includegraphics[scale=0.5% half\n]{plots/a}", []),
        (
            unescaped_percent,
            "It is 5%\nin 2019% check the year\nor 3% TODO\n\\parskip=0% no gap",
            [],
        ),
    ],
)
def test_what_is_flagged(latex, rule, body, flagged):
    findings = rule(latex(body, others=FILES).paper, None)
    assert [finding.span.text for finding in findings] == flagged


def test_the_digits_before_a_bare_percent_stay_text(latex):
    assert latex("It gains 12.8% over it\n5 times.").texts() == ["It gains 12.8 5 times."]


def test_a_close_key_is_suggested(latex):
    (finding,) = unknown_citation(
        latex(r"\cite{okafor1949}\bibliography{r}", "", FILES).paper, None
    )
    assert finding.help == "did you mean okafor1994?"


def test_an_unread_bibliography_is_not_checked(latex):
    paper = latex(r"\cite{x}\bibliography{absent}").paper
    assert paper.cite_keys is None
    assert [entry.reason for entry in paper.not_checked] == ["absent was not found"]


def test_a_label_may_be_in_a_file_that_was_not_read(latex):
    (finding,) = broken_reference(latex(r"\ref{a}\input{absent}").paper, None)
    assert finding.severity == "note"

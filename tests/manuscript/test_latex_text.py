import pytest

from claimlock.manuscript.text import CITATION


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"$89.4 \pm 0.4$\% on 12{,}480 and 12\,480", "89.4 ± 0.4% on 12,480 and 12,480"),
        (r"$p = 3.2\times10^{-4}$, $10^{- 4}$", "p = 3.2×10^-4, 10^-4"),
        (r"$\chi^2(2)$, $R^{2}$, CO$_2$, $x_i$, 30$^\circ$", "χ^2(2), R^2, CO2, x_i, 30°"),
        (r"$89.4_{\pm0.3}$ and $0.85_{2}$", "89.4±0.3 and 0.85_2"),
        (r"0.85$^{a}$, 0.9$^{**}$, 2\textsuperscript{nd}", "0.85¤, 0.9**, 2nd"),
        (r"$2\frac{1}{2}$ and $\frac{a+b}{2}$", "2 1/2 and (a+b)/2"),
        (r"2.2--4.8~$\mu s$ and 5\,ms", "2.2–4.8 μs and 5 ms"),
        (r"Pe\~{n}a and Ta\c{s}, ``quoted''", "Peña and Taş, “quoted”"),
        ("across\n   a line % not 7\nbreak", "across a line break"),
        (r"\SI{28.5}{\milli\second}, \qty{9.8}{\metre\per\second\squared}", "28.5 ms, 9.8 m/s^2"),
        (r"\num{1.23(4)} \num{12.3(12)} \num{5 +- 1}", "1.23 ± 0.04 12.3 ± 1.2 5 ± 1"),
        (r"\SIrange{1}{5}{\percent}; \numlist{1;2}; \num{0,125}", "1–5%; 1, 2; 0.125"),
        (r"\qty{3}{\kilo\watt\hour} at \SI{5}{\degreeCelsius}", "3 kWh at 5 °C"),
        (r"a\vspace{3mm} \textcolor[rgb]{0.1,0.2,0.3}{b}\setstretch{1.5} c\kern-2pt", "a b c"),
        (r"a \begin{tikzpicture}\draw (0,1.5) node {7};\end{tikzpicture}", "a ¤"),
        (
            r"see \url{http://a.b/%20c} and \verb|9%| at \href{http://x/1%2}{it}",
            "see ¤ and ¤ at it",
        ),
        (r"\mystery[size=3]{kept 4.5}{2cm} 1\unknown2", "kept 4.5 1 2"),
        (r"a \iffalse 1 \ifx\a\b 2\fi \else b\fi\ $x \iff y$", "a b x ⇔ y"),
        ("a \\begin{comment}\n7 % {\n\\end{comment} b", "a b"),
        (r"in the interval [0, 1) here", "in the interval [0, 1) here"),
    ],
)
def test_spelling(latex, typed, plain):
    assert latex(typed).texts() == [plain]


@pytest.mark.parametrize(
    ("preamble", "typed", "plain"),
    [
        (r"\newcommand{\r}[2][s]{#2 #1}", r"\r{3} \r[ms]{4}", "3 s 4 ms"),
        (r"\def\pair(#1,#2){#2/#1}", r"\pair(1,2)", "2/1"),
        (r"\newcommand\a{1}\let\b\a\renewcommand\a{2}\providecommand\a{3}", r"\a{} \b", "2 1"),
        (r"\DeclareMathOperator*{\argmax}{arg\,max}", r"$\argmax x$", "arg max x"),
        (r"\newenvironment{box}[1]{(#1: }{)}", r"\begin{box}{n}5\end{box}", "(n: 5)"),
        (r"\newif\iflong\longtrue\newif\ifdraft", r"\iflong a\else b\fi\ifdraft c\fi", "a"),
        (r"\newtoggle{t}\toggletrue{t}", r"\iftoggle{t}{a}{b}", "a"),
        (r"\def\v{2}", r"\ifnum\v>1 a\else b\fi", "a"),
        (r"\NewDocumentCommand{\q}{O{x} m}{#1=#2}", r"\q{1} \q[y]{2}", "x=1 y=2"),
        (
            r"\newcommand\set[2]{\expandafter\def\csname v:#1\endcsname{#2}}\set{acc}{9.1}"
            r"\newcommand\get[1]{\csname v:#1\endcsname}",
            r"\get{acc}",
            "9.1",
        ),
        (r"\newcommand{\hide}[1]{}\excludecomment{old}", r"a\hide{1}\begin{old}2\end{old}", "a"),
        (r"\let\old\textit\renewcommand\textit[1]{\old{#1}!}", r"\textit{a}", "a!"),
    ],
)
def test_macros(latex, preamble, typed, plain):
    assert latex(typed, preamble).texts() == [plain]


def test_a_number_is_placed_where_it_was_typed(latex):
    paper = latex(r"\best, \pct{12.5}", r"\newcommand{\pct}[1]{#1\%}\def\best{\pct{89.4}}")
    assert paper.place("89.4") == ("main.tex", 1, 65, "best")
    assert paper.place("12.5") == ("main.tex", 3, 13, "")


def test_sentences(latex):
    first = "By Eq. 3 and Fig. 2, Li et al. (2019) get approx. 5 vs. 6 (see it. Then 7) in E. coli."
    rest = ["It is at 300 K.", "The rest, e.g. Ours, is 0.5.", "bcftools is slow."]
    assert latex(" ".join([first, *rest])).texts() == [first, *rest]


def test_a_footnote_follows_its_sentence(latex):
    paper = latex(r"One.\footnote{Note 1.5. More.} Two.")
    assert paper.texts() == ["One.¤", "Note 1.5.", "More.", "Two."]
    assert paper.texts("footnote") == ["Note 1.5.", "More."]
    assert len({passage.paragraph for passage in paper.paper.passages}) == 1


def test_a_list_shares_the_paragraph_of_its_lead_in(latex):
    paper = latex("We find:\n\n\\begin{itemize}\\item a\n\n\\item[2.] b\\end{itemize}\n\nNext.")
    lead, a, b, following = (passage.paragraph for passage in paper.paper.passages)
    assert paper.texts() == ["We find:", "a", "b", "Next."]
    assert lead == a == b != following


def test_title_and_abstract_given_in_the_preamble(latex):
    preamble = r"\Title{On \x}\author{A 12}\abstract{We get 5.}\def\x{queues}\pubvolume{7}"
    paper = latex(r"\section{A}\subsection{B}Text.\[ y = 2 \]\section{C}More.", preamble)
    assert paper.paper.title == "On queues"
    assert [
        (p.kind, p.section, p.text.plain) for p in paper.paper.passages if p.kind != "heading"
    ] == [
        ("front", (), "A 12"),
        ("prose", ("Abstract",), "We get 5."),
        ("prose", ("A", "B"), "Text."),
        ("equation", ("A", "B"), "y = 2"),
        ("prose", ("C",), "More."),
    ]


def test_citations(latex):
    body = "\\citep[cf.][p.~4]{a, b} \\wrap{c} \\textcites[1]{e}[2]{f} \\nocite{*}% \\cite{d}"
    paper = latex(body, r"\newcommand{\wrap}[1]{\citet{#1}}")
    assert paper.names("citations") == ["a", "b", "c", "e", "f"]
    assert [mention.span.text for mention in paper.paper.citations] == ["a", "b", "c", "e", "f"]
    text = paper.paper.passages[0].text
    assert text.plain == " ".join(CITATION * 3)
    assert text.piece_at(0).key == "a,b"


def test_a_typed_reference_list_gives_keys_and_no_text(latex):
    paper = latex(r"A.\begin{thebibliography}{9}\bibitem[O(1994)]{ok} 33--50.\end{thebibliography}")
    assert (paper.texts(), paper.paper.cite_keys) == (["A."], {"ok"})


def test_a_bibliography_that_the_manuscript_writes(latex):
    preamble = "\n\\begin{filecontents}{r.bib}\n@book{ok, year=1994}\n\\end{filecontents}"
    assert latex(r"\bibliography{r}", preamble).paper.cite_keys == {"ok"}


def test_acronyms(latex):
    preamble = r"\newacronym{ml}{ML}{machine learning}\DeclareAcronym{q}{short=Q, long={a, b}}"
    paper = latex(r"\Gls{ml}, \glspl{ml}, \acrlong{ml}, \ac{q}", preamble)
    assert paper.texts() == ["ML, MLs, machine learning, Q"]
    assert paper.paper.abbreviations == {"ML": "machine learning", "Q": "a, b"}


def test_includes(latex):
    others = {
        "parts/a_1.tex": "A is 1.5.\\endinput 9",
        "parts/b.tex": "\\input{c}",
        "parts/c.tex": "\nC is \\n.",
        "d.tex": "\\documentclass[main]{subfiles}\\begin{document}Done.\\end{document} 9",
        "mine.sty": "\\newcommand{\\n}{2.5}\\def\\section{\\@startsection{9}}",
    }
    body = "\\input parts/a_1 \\import{parts/}{b} \\subfile{d} End."
    paper = latex(body, r"\usepackage{mine}", others)
    assert paper.texts() == ["A is 1.5.", "C is 2.5.", "Done.", "End."]
    assert paper.place("1.5") == ("a_1.tex", 1, 6, "")
    assert paper.place("2.5") == ("mine.sty", 1, 17, "n")


def test_an_unclosed_brace_hides_nothing(latex):
    assert latex("\\textbf{a 1\n\nb $2\n\nc_d 3").texts() == ["a 1", "b 2", "c_d 3"]

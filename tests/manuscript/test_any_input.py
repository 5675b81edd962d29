"""What holds for every reader, on any input and on real papers."""

import io
import json
import random
import re
import zipfile

import pytest
import typst

from claimlock.checks.rules.broken_reference import broken_reference
from claimlock.checks.rules.placeholder import placeholder
from claimlock.checks.rules.unknown_citation import unknown_citation
from claimlock.core.errors import ClaimlockError
from claimlock.manuscript.read import read_paper

SAMPLES = {
    "p.tex": r"""\documentclass{article}\newcommand{\a}[2][1]{#1 of $#2^{-3}$}\def\b#1,{#1}
\newif\ifx \newacronym{m}{M}{m 4}\title{T 2}\newenvironment{e}{\begin{center}}{\end{center}}
\begin{document}\section{R}We get \a{8.5}\% \cite[p.~4]{k}, \SIrange{1}{2}{\ms}.
\footnote{3 \gls{m}}
\ifnum1>2 5\else 6\fi \b7, \begin{e}\[x_1 = \frac{1}{2}\]\end{e} 12% of \ref{t}
\input{a}
\begin{table}\caption{C 9}\label{t}
\begin{tabular}{lS}\multirow{2}{*}{a} & 1.5\\
\hline& \multicolumn{1}{c}{\textbf{2.5}}\end{tabular}\end{table}
\pgfplotstabletypeset[columns={m}]{r.csv}
\csvreader[tabular=l]{r.csv}{1=\m}{\m}\begin{itemize}\item[a] 4\end{itemize}
\end{document}""",
    "p.md": """---\ntitle: T 2\nabstract: |\n  A 3.\n---\n# R {#sec:r}\n
We get **8.5**% [@k, p. 4], $10^{-3}$ m^2^ &lt; \\textbf{4}.[^n] `r 1`\n\n[^n]: N 7.\n
| a | b |\n|---|---|\n| x | 1.5 |\n\nTable: C 9 {#tbl:t}\n\n- 1\n- ![A 5](f.png)\n
+---+---+\n| a | b |\n+===+===+\n| x | 2 |\n+---+---+\n\na   b\n--- ---\nx   3\n
<table><tr><td rowspan=2>4</td></tr></table>\n
```{r a}\n#| fig-cap: F 6\n```\n::: {#fig-a}\n:::""",
    "p.typ": """#let r = (a: 8.5)\n#let f(x, y: 2) = [#x of #y]
#show: t.with(title: [T 2])\n= R <r>
We get *#f(r.a)*% @k, $10^(-3) bold(4)$.#footnote[N 7] // 5\n- 1 #if r [3] else [4]
#figure(table(columns: (1fr,) * 2, table.cell(colspan: 2)[1.5], ..csv("r.csv").flatten()),
caption: [C 9]) <t>""",
}
OTHERS = {"a.tex": "In 3.5.", "r.csv": "m,v\nx,1.5\n"}


def mutated(text, rng):
    parts = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(parts))
        parts[at : at + rng.choice((0, 1, 1, 5))] = rng.choices(parts, k=rng.randint(0, 2))
    return "".join(parts)


def assert_digits_map_to_themselves(paper):
    for text in paper.all_texts():
        assert sum(piece.length for piece in text.pieces) == len(text.plain)
        assert "  " not in text.plain
        for digit in re.finditer(r"[0-9]", text.plain):
            typed = text.span(*digit.span()).text
            assert typed in (digit[0], "\\SIrange"), text.plain  # a unit is placed at its command


@pytest.mark.parametrize("name", SAMPLES)
def test_mutated_text_is_read_or_refused(read, view, tmp_path, name):
    assert_digits_map_to_themselves(read(name, SAMPLES[name], OTHERS))
    rng, readable = random.Random(name), 0
    for _ in range(250):
        try:
            paper = read_paper(tmp_path / name, text=mutated(SAMPLES[name], rng))
        except ClaimlockError:
            continue
        assert_digits_map_to_themselves(view(paper))
        readable += 1
    assert readable > 200


def test_mutated_word_files_are_read_or_refused(read, tmp_path):
    import pypandoc

    pypandoc.convert_text(SAMPLES["p.md"], "docx", "markdown", outputfile=tmp_path / "a.docx")
    xml = zipfile.ZipFile(tmp_path / "a.docx").read("word/document.xml").decode()
    rng, readable = random.Random(1), 0
    leaves = re.findall(r"<[^<>]*/>|<w:r>.*?</w:r>", xml)
    for turn in range(80):
        changed = (
            xml.replace(rng.choice(leaves), rng.choice(leaves)) if turn % 4 else mutated(xml, rng)
        )
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr("word/document.xml", changed)
        try:
            assert_digits_map_to_themselves(read("p.docx", data.getvalue()))
            readable += 1
        except ClaimlockError:
            continue
    assert readable > 50


def test_mutated_pdfs_are_read_or_refused(read):
    original = typst.compile(b"= R\nWe get 8.5 m#super[2].\n#table(columns: 2)[a][b][x][1.5]")
    rng, readable = random.Random(1), 0
    for _ in range(40):
        data = bytearray(original)
        for _ in range(4):
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            assert_digits_map_to_themselves(read("p.pdf", bytes(data)))
            readable += 1
        except ClaimlockError:
            continue
    assert readable > 10


def test_real_papers_keep_their_results_and_draw_no_accusation(shared_data, view):
    for folder in sorted((shared_data / "papers").iterdir()):
        name = json.loads((folder / "SOURCE.json").read_text())["manuscripts"][0]
        paper = view(read_paper(folder / name, root=folder))
        assert_digits_map_to_themselves(paper)
        for rule in (unknown_citation, broken_reference, placeholder):
            assert [finding.message for finding in rule(paper.paper, None)] == []
        spans = (t.span(*d.span()) for t in paper.all_texts() for d in re.finditer(r"\d", t.plain))
        lines = {(span.source.path, span.line) for span in spans}
        for label in json.loads((folder / "labels.json").read_text()):
            if label["status"] != "not_a_result" and re.search(r"\d", label["text"]):
                assert (folder / label["file"], label["line"]) in lines

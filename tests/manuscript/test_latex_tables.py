import pytest

CSV = 'model,acc,note\nbase,84.1,"a, b"\nours,89.4,c\n'


def test_spans_headers_bold_caption_and_notes(latex):
    paper = latex(
        r"""\begin{table}[t]\resizebox{0.9\linewidth}{!}{\begin{tabular}{@{}l*{2}{c}@{}}\toprule
        \multirow{2}{*}{Model} & \multicolumn{2}{c}{Score} \\ \cmidrule(lr){2-3}
         & \makecell{Top\\1} & \begin{tabular}{c}Top\\5\end{tabular} \\ \midrule
        \rowcolor{gray!10} base & 84.1\tnote{a} & \bf 95.0 \\[2pt]
        ours & $\mathbf{89.4} \pm 0.4$ & 94.0 \\
        [0, 1] & 1 & 2 \\ \bottomrule
        \end{tabular}}\caption{Scores.}\label{tab:s}
        \begin{tablenotes}\item[a] Of 5 runs.\end{tablenotes}\end{table}"""
    )
    assert paper.grid() == [
        ["Model", "Score", "Score"],
        ["Model", "Top 1", "Top 5"],
        ["base", "84.1¤", "*95.0"],
        ["ours", "*89.4 ± 0.4", "94.0"],
        ["[0, 1]", "1", "2"],
    ]
    (table,) = paper.paper.tables
    assert (table.header_rows, table.caption, table.label) == (2, "Scores.", "tab:s")
    assert table.rows[0][0] is table.rows[1][0]
    assert [(p.text.plain, p.kind, p.label, p.paragraph) for p in paper.paper.passages] == [
        ("Scores.", "caption", "tab:s", table.paragraph),
        ("Of 5 runs.", "caption", "tab:s", table.paragraph),
    ]


def test_a_row_span_that_reaches_upwards(latex):
    paper = latex(r"\begin{tabular}{ll}a & b\\ & 1\\ \multirow{-2}{*}{x} & 2\end{tabular}")
    assert paper.grid() == [["a", "b"], ["x", "1"], ["x", "2"]]


def test_a_long_table_keeps_one_head(latex):
    paper = latex(
        r"""\begin{longtable}{ll}\caption{Long.}\label{t}\\ a & b\\ \endfirsthead
        \caption{Again.}\\ a & b\\ \endhead \multicolumn{2}{r}{more}\\ \endfoot
        x & 1\\ y & 2\end{longtable}"""
    )
    assert paper.grid() == [["a", "b"], ["x", "1"], ["y", "2"]]
    assert (paper.texts(), paper.paper.tables[0].header_rows) == (["Long."], 1)


def test_siunitx_columns(latex):
    paper = latex(
        r"""\begin{tabular}{lS[table-format=1.2(1)]c} a & {b} & c\\
        x & \bfseries 1.23(4) & 5(6)\end{tabular}"""
    )
    assert paper.grid()[1] == ["x", "*1.23 ± 0.04", "5(6)"]


def test_tabularray(latex):
    paper = latex(
        r"""\begin{longtblr}[caption={Wide, too.}, label={t}]{colspec={lll}, hlines}
        m & \SetCell[c=2]{c} s & \\ x & 1 & 2\end{longtblr}"""
    )
    assert paper.grid() == [["m", "s", "s"], ["x", "1", "2"]]
    assert (paper.paper.tables[0].caption, paper.names("labels")) == ("Wide, too.", ["t"])


def test_rows_from_macros_and_files(latex):
    body = r"\begin{tabularx}{\linewidth}{Xl} m & v\\ \row{a}{1} \input{rows}\end{tabularx}"
    paper = latex(body, r"\newcommand{\row}[2]{#1 & #2\\}", {"rows.tex": "b & 2.5\\\\\n"})
    assert paper.grid() == [["m", "v"], ["a", "1"], ["b", "2.5"]]
    assert paper.place("2.5") == ("rows.tex", 1, 5, "")


@pytest.mark.parametrize(
    "layout",
    [
        r"\begin{table}\caption{A}\label{a}\T\caption{B}\label{b}\T\end{table}",
        r"\begin{table}\T\caption{A}\label{a}\T\caption{B}\label{b}\end{table}",
        r"""\begin{table}\begin{minipage}{3cm}\T\caption{A}\label{a}\end{minipage}
        \begin{minipage}{3cm}\caption{B}\label{b}\T\end{minipage}\end{table}""",
        r"""\begin{center}\T\captionof{table}{A}\label{a}\end{center}
        \begin{minipage}{3cm}\captionof{table}{B}\label{b}\T\end{minipage}""",
    ],
)
def test_each_table_gets_its_own_caption(latex, layout):
    paper = latex(layout, r"\def\T{\begin{tabular}{ll}m & v\\ x & 1\end{tabular}}").paper
    assert [(table.caption, table.label) for table in paper.tables] == [("A", "a"), ("B", "b")]


@pytest.mark.parametrize(
    ("body", "grid"),
    [
        (
            r"\csvautotabular{r.csv}",
            [["model", "acc", "note"], ["base", "84.1", "a, b"], ["ours", "89.4", "c"]],
        ),
        (
            r"""\pgfplotstabletypeset[col sep=comma, columns={acc,model},
            columns/acc/.style={column name={Accuracy}}]{r.csv}""",
            [["Accuracy", "model"], ["84.1", "base"], ["89.4", "ours"]],
        ),
        (
            r"\csvreader[tabular=ll, table head=M & A\\]{r.csv}{acc=\acc}{\csvcoli & \acc\%}",
            [["M", "A"], ["base", "84.1%"], ["ours", "89.4%"]],
        ),
        (
            r"""\begin{tabular}{ll}M & A\csvreader[head to column names]{r.csv}{}{\\\model & \acc}
            \end{tabular}""",
            [["M", "A"], ["base", "84.1"], ["ours", "89.4"]],
        ),
    ],
)
def test_cells_from_a_csv_file_are_placed_in_it(latex, body, grid):
    paper = latex(body, others={"r.csv": CSV})
    assert paper.grid() == grid
    assert paper.place("89.4") == ("r.csv", 3, 6, "")

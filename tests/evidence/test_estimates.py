import pytest

from claimlock.evidence.read import read_evidence

ROWS = [
    ["", "(1)", "(2)"],
    ["", "yield", "yield"],
    ["rain", "2.514***", "2.102**"],
    ["", "(0.483)", "(0.711)"],
    ["Age 25", "", "-0.731"],
    ["", "", "(0.541)"],
    ["Farm FE", "No", "Yes"],
    ["N", "1,248", "1,190"],
    ["Standard errors in parentheses"],
    ["* p<0.05, ** p<0.01"],
]
WANTED = {
    "term": ["rain", "Age 25", "N"],
    "(1) yield": [2.514, None, 1248],
    "(1) yield se": [0.483, None, None],
    "(2) yield": [2.102, -0.731, 1190],
    "(2) yield se": [0.711, 0.541, None],
}
ESTTAB_CSV = "".join(",".join(f'="{cell}"' for cell in row) + "\n" for row in ROWS)
RESAVED_CSV = "".join(",".join(f'"=""{cell}"""' for cell in row) + "\r\n" for row in ROWS)
OUTREG2 = """\
\t(1)\t(2)
VARIABLES\tyield\tyield
\t\t
rain\t2.514***\t2.102**
\t(0.483)\t(0.711)
Age 25\t\t-0.731
\t\t(0.541)
\t\t
Farm FE\tNO\tYES
N\t1,248\t1,190
Robust standard errors in parentheses\t\t
"*** p<0.01, ** p<0.05, * p<0.1"\t\t
"""
ESTTAB = """\
. esttab, se

--------------------------------------------
                      (1)             (2)
                    yield           yield
--------------------------------------------
rain                2.514***        2.102**
                  (0.483)         (0.711)

Age 25                             -0.731
                                  (0.541)

Farm FE                No             Yes
--------------------------------------------
N                    1248            1190
--------------------------------------------
Standard errors in parentheses
* p<0.05, ** p<0.01, *** p<0.001
"""
WIDE = """\
----------------------------------------------------------------------
                      (1)                          (2)
                    yield                        yield
----------------------------------------------------------------------
rain                2.514***      (0.483)        2.102**       (0.711)
Age 25                                          -0.731         (0.541)
----------------------------------------------------------------------
N                    1248                         1190
----------------------------------------------------------------------
Standard errors in parentheses
"""
WIDE_CSV = """\
,(1),,(2),
,yield,,yield,
rain,2.514***,(0.483),2.102**,(0.711)
Age 25,,,-0.731,(0.541)
N,1248,,1190,
"""
PLAIN_CSV = """\
,(1),(2)
,yield,yield
,b/se,b/se
rain,2.514,2.102
,.483,.711
Age 25,,-.731
,,.541
N,1248,1190
"""
STARGAZER = """\
========================================
                 Dependent variable:
             ---------------------------
                        yield
                  (1)           (2)
----------------------------------------
rain           2.514***       2.102**
                (0.483)       (0.711)

Age 25                        -0.731
                              (0.541)

----------------------------------------
N                1,248         1,190
========================================
Note:        *p<0.1; **p<0.05; ***p<0.01
"""
MARKDOWN = """\
|        | (1) yield | (2) yield |
|:-------|:---------:|:---------:|
| rain   | 2.514***  | 2.102+    |
|        | (0.483)   | (0.711)   |
| Age 25 |           | −0.731    |
|        |           | (0.541)   |
| N      | 1248      | 1190      |

Standard errors in parentheses
"""
DATA_FRAME = """\
"part","term","statistic","(1) yield","(2) yield"
"estimates","rain","estimate","2.514","2.102"
"estimates","rain","std.error","(0.483)","(0.711)"
"estimates","Age 25","estimate","","-0.731"
"estimates","Age 25","std.error","","(0.541)"
"gof","N","","1248","1190"
"""
LATEX = r"""{
\def\sym#1{\ifmmode^{#1}\else\(^{#1}\)\fi}
\begin{tabular}{@{}l*{2}{c}}
\hline\hline % 9.9 & 9.9 \\
 &\multicolumn{2}{c}{\textit{yield}}\\ \cmidrule(lr){2-3}
 &\multicolumn{1}{c}{(1)}&\multicolumn{1}{c}{(2)}\\
\hline
rain & 2.514\sym{***}& $2.102^{**}$ \\
 & (0.483) & $(0.711)$ \\
[1em]
Age~25 & & $-$0.731 \\[-1.8ex]
 & & (0.541) \\
\hline
\(N\) & 1{,}248 & \num{1190} \\
\hline\hline
\multicolumn{3}{l}{\footnotesize Standard errors in parentheses}\\
\end{tabular}
}
"""
LAYOUTS = {
    "esttab.csv": ESTTAB_CSV,
    "resaved.csv": RESAVED_CSV,
    "semicolons.csv": ESTTAB_CSV.replace('",="', '";="'),
    "spaced.csv": ESTTAB_CSV.replace('",="', '" , ="'),
    "split-note.csv": ESTTAB_CSV.replace('="* p<0.05, ** p<0.01"', '"=""* p<0.05"," ** p<0.01"""'),
    "no-break.log": ESTTAB.replace("Age 25", "Age\u00a025"),
    "outreg2.txt": OUTREG2,
    "esttab.log": ESTTAB,
    "wide.txt": WIDE,
    "wide.csv": WIDE_CSV,
    "plain.csv": PLAIN_CSV,
    "stargazer.txt": STARGAZER,
    "modelsummary.txt": MARKDOWN,
    "modelsummary.csv": DATA_FRAME,
    "esttab.tex": LATEX,
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_table(read, plain, name):
    evidence = read({name: LAYOUTS[name]})
    assert [plain(table) for table in evidence.tables] == [WANTED]
    assert (evidence.leaves, evidence.not_checked) == ([], [])


@pytest.mark.parametrize("name", ["esttab.csv", "esttab.log", "modelsummary.txt", "esttab.tex"])
@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("t statistics", "t"),
        ("p-values", "p"),
        ("t-statistics based on clustered standard errors", "t"),
        ("Standard deviations", "sd"),
    ],
)
def test_the_note_says_what_the_brackets_hold(read, plain, name, said, kind):
    (table,) = read({name: LAYOUTS[name].replace("Standard errors", said)}).tables
    assert plain(table) == {key.replace(" se", f" {kind}"): WANTED[key] for key in WANTED}


def test_two_rows_of_brackets_and_intervals(read, plain):
    text = ',A,B\nx,0.5*,0.7\n,(0.2),(0.4)\n,[0.01],"[0.1,1.3]"\n'
    note = "Standard errors in parentheses; p-values in brackets\n"
    table = plain(read({"t.csv": text + note}).tables[0])
    assert (table["A se"], table["A p"], table["B low"], table["B high"]) == (
        [0.2],
        [0.01],
        [0.1],
        [1.3],
    )


def test_brackets_outside_a_regression_are_not_called_errors(read, plain):
    (table,) = read({"t.csv": ",Men,Women\nage,41.2,39.8\n,(9.1),(8.7)\n"}).tables
    assert list(plain(table)) == ["term", "Men", "Men bracket", "Women", "Women bracket"]


def test_a_ledger_is_not_a_regression_table(read, plain):
    evidence = read({"t.csv": "item,q1\nsales,4.5\nrefunds,(0.2)\nfees,1.5\n"})
    assert plain(evidence.tables[0])["item"] == ["sales", "refunds", "fees"]
    assert "brackets" in evidence.not_checked[0].reason


def test_appended_tables_and_an_ordinary_one_stay_apart(read, plain):
    text = ESTTAB_CSV + ESTTAB_CSV + "\nsoil,plots,area\nclay,10,2.5\nloam,4,1.5\n"
    first, second, third = read({"t.csv": text}).tables
    assert plain(first) == plain(second) == WANTED
    assert (third.part, plain(third)["area"]) == ("table 3", [2.5, 1.5])


def test_panels_tell_repeated_terms_apart(read, plain):
    text = ",(1)\nPanel A,\nx,0.5\n,(0.1)\nPanel B,\nx,0.7\n,(0.2)\n"
    assert plain(read({"t.csv": text}).tables[0]) == {
        "section": ["Panel A", "Panel B"],
        "term": ["x", "x"],
        "(1)": [0.5, 0.7],
        "(1) se": [0.1, 0.2],
    }


def test_columns_one_space_apart_and_degrees_of_freedom(read, plain):
    text = """\
===========================================================
                     y I                     y II
-----------------------------------------------------------
Intercept         1.0907***                1.0788***
                  (0.1047)                 (0.1229)
F Statistic 14.200*** (df = 1; 198) 9.500** (df = 2; 197)
===========================================================
"""
    table = plain(read({"t.txt": text}).tables[0])
    assert table["term"] == ["Intercept", "F Statistic", "F Statistic df1", "F Statistic df2"]
    assert (table["y I"], table["y II"]) == ([1.0907, 14.2, 1, 198], [1.0788, 9.5, 2, 197])


def test_an_ordinary_latex_table(read, plain):
    text = r"""\begin{table}\caption{Scores}\begin{tabular}{lrr}\toprule
Model & Acc. (\%) & F\&G \\ \midrule
base\_v1 & $81.2 \pm 0.4$ & 3 \\ \textbf{ours} & $\mathbf{84.0} \pm 0.3$ & 12\% \\
\bottomrule\end{tabular}\end{table}"""
    (table,) = read({"t.tex": text}).tables
    cells = plain(table)
    assert (table.title, cells["Model"]) == ("Scores", ["base_v1", "ours"])
    assert (cells["Acc. (%)"], cells["Acc. (%) sd"], cells["F&G"][0]) == ([81.2, 84], [0.4, 0.3], 3)


def test_a_papers_own_tables_are_not_its_evidence(read, tmp_path):
    main = "\\documentclass{article}\\begin{document}\\input{tables/t}\\end{document}"
    evidence = read({"paper/main.tex": main, "paper/tables/t.tex": LATEX, "out/t.tex": LATEX})
    assert ([table.file for table in evidence.tables], evidence.not_checked) == (["out/t.tex"], [])
    named = read_evidence([tmp_path / "paper/main.tex"], tmp_path)
    assert "whole LaTeX document" in named.not_checked[0].reason


def test_a_stata_log_in_smcl_is_reported_with_its_remedy(read):
    (skipped,) = read({"run.smcl": "{smcl}\n{res}0.5"}).not_checked
    assert "translate" in skipped.help


def test_modelsummary_says_in_a_column_what_its_brackets_hold(read, plain):
    (table,) = read({"t.csv": DATA_FRAME.replace("std.error", "p.value")}).tables
    assert plain(table) == {key.replace(" se", " p"): WANTED[key] for key in WANTED}

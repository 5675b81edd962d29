"""What the page is given of a paper and its evidence."""

import json
import re
import sys
from pathlib import Path

import pytest

from claimlock.cli.app import main
from claimlock.operations.desk import read
from claimlock.web.view.whole import View

LATEX = r"""\documentclass{article}
\newcommand{\acc}{89.4}
\newcommand{\vx}{\mathbf{x}}
\title{Pruning}
\begin{document}
\section{Results}\label{sec:results}
Our model reaches \acc\% accuracy. % a $ in a comment
We \emph{repeat} that our model has an accuracy of $a = \acc$\%.
The baseline has $F_1 = 0.913$, and $\vx + y$ is at $\unknown{z}_{k}$.
A test gave $p = 3.2\times10^{-4}$, as in Eq.~\ref{eq:b} and \cref{tab:all} of \ref{sec:results}.
\begin{align}\label{eq:b} a &= \frac{b}{c} \\ d &= e \end{align}
\begin{itemize}\item First. More. \item Second.\end{itemize}
\begin{figure}\includegraphics{plot}\caption{A plot.}\end{figure}
\begin{table}\caption{All.}\label{tab:all}
\begin{tabular}{lll} & \multicolumn{2}{c}{Scores} \\ Model & acc & f1 \\ \hline
ours & \textbf{0.894} & 0.876 \end{tabular}\end{table}
\end{document}
"""


def find(node, tag):
    if isinstance(node, list):
        yield from [node] if node[0] == tag else []
        for child in node[2:]:
            yield from find(child, tag)


def text(node):
    return node if isinstance(node, str) else "".join(map(text, node[2:]))


def whole(view):
    return ["article", {}, *(node for each in view.paper["sections"] for node in each["nodes"])]


def detail(view, written, context=True):
    at = [each["text"] for each in view.json["numbers"]].index(written)
    return view.number(at, context=context)


@pytest.fixture
def latex(study):
    from PIL import Image

    study.write("other/main.tex", LATEX)
    Image.new("RGB", (30, 20)).save("other/plot.pdf")
    return View(read([Path("other/main.tex")], [Path("results")]))


def test_every_number_is_marked_at_each_use_also_in_a_formula(latex):
    marks = [(each[1]["id"], text(each)) for each in find(whole(latex), "number")]
    assert {at for at, _ in marks} == set(range(len(latex.numbers)))
    assert [shown for _, shown in marks].count("89.4") == 2
    in_maths = [text(n) for each in find(whole(latex), "math") for n in find(each, "number")]
    assert in_maths == ["0.913", "3.2×10−4"]


def test_the_paper_keeps_its_maths_lists_floats_and_references(latex):
    paper = whole(latex)
    assert re.search(r"and .\+y is at z_k", text(paper))  # pandoc cannot read the second
    assert len(list(find(next(find(paper, "mtable")), "mtr"))) == 2
    assert [text(each) for each in find(paper, "em")] == ["repeat"]
    assert [text(each) for each in find(paper, "reference")] == ["(1)", "Table 1", "“Results”"]
    items = [text(each).strip() for each in find(paper, "p") if each[1]["class"] == "item"]
    assert items == ["First. More.", "Second."]
    plot, table = find(paper, "figure")
    assert text(plot).strip() == "Figure 1. A plot."
    assert next(find(plot, "img"))[1]["src"].startswith("data:image/webp")
    assert ["th", {"colspan": 2}] in [each[:2] for each in find(table, "th")]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        (
            "a.tex",
            r"Type \verb|$x| and then read ($y_i$). A stray $ sign." + "\n\nAnd then read $z$.",
        ),
        ("a.md", r"Type `d$x` and then read ($y_i$), \[then read\] for US$5 or $6, and $z$."),
    ],
)
def test_words_are_never_taken_for_a_formula(study, name, typed):
    study.write(name, typed)
    paper = whole(View(read([Path(name)], [])))
    assert [text(each) for each in find(paper, "math")] == ["yi", "z"]
    assert text(next(find(paper, "code"))).endswith("$x")


def test_a_picture_from_outside_the_project_or_a_damaged_one_is_left_out(study):
    study.write("../private.svg", "<svg/>")
    study.write("paper/cut.png", b"\x89PNG\r\n")
    study.edit(
        "paper/paper.md", "# Results", "![A](../../private.svg)\n\n![B](cut.png)\n\n# Results"
    )
    paper = whole(View(read([], [])))
    assert not list(find(paper, "img"))
    assert "cut.png cannot be shown" in text(paper)


def test_the_cell_is_shown_in_its_table_and_a_file_to_send_holds_no_other(study):
    view = View(read([], []))
    (sheet,) = detail(view, "0.813")["candidates"][0]["sheets"]
    assert [row[1 + sheet["column"]] for row in sheet["rows"] if row[0]] == ["0.8127"]
    assert len(sheet["rows"]) == 2
    (sheet,) = detail(view, "0.813", context=False)["candidates"][0]["sheets"]
    assert sheet["rows"] == [[True, "1", "baseline", "0.8127"]]


def test_a_derivation_gives_each_step(study):
    steps = detail(View(read([], [])), "5.25")["candidates"][0]["steps"]
    assert ("acc where model=ours", "0.8937") in steps
    assert ("acc where model=baseline", "0.8412") in steps
    assert steps[-1][1] == "5.25"


def test_a_nested_value_is_shown_among_its_neighbours(study):
    study.write("results/fit.json", '{"holdout": {"auc": 0.7312, "brier": 0.118}}')
    study.edit("paper/paper.md", "# Results", "# Results\n\nThe holdout AUC was 0.731.")
    (sheet,) = detail(View(read([], [])), "0.731")["candidates"][0]["sheets"]
    assert sheet["rows"] == [[True, "/holdout/auc", "0.7312"], [False, "/holdout/brier", "0.118"]]


def test_a_run_shows_its_seed_and_only_the_code_that_ran(serve, study, capsys):
    from claimlock.core.project import open_project
    from claimlock.experiments import Job, run_job

    study.write("code/fit.py", "open('results/more.csv', 'w').write('k,loss\\n1,0.5\\n')")
    job = Job((sys.executable, "code/fit.py"), ("results/more.csv",), seed=7)
    run = run_job(open_project(study.root), job)
    client = serve().enter()
    view = client.view()
    assert view["origins"]["results/more.csv"]["state"] == "admitted"
    assert view["runs"][run.id]["seed"] == "7"
    assert list(view["code"].values()) == [study.read("code/fit.py")]
    main(["check", "--format", "html"])
    assert "k,loss" not in capsys.readouterr().out
    study.edit("code/fit.py", "0.5", "0.25")
    view = client.view()
    assert (view["origins"]["results/more.csv"]["state"], view["code"]) == ("stale", {})


def test_the_file_names_no_folder_of_this_machine_and_writes_nothing(study, capsys):
    before = set(study.root.rglob("*"))
    assert main(["check", "--format", "html"]) == 1
    page = capsys.readouterr().out
    assert page.isascii()
    assert study.root.parent.name not in page
    assert set(study.root.rglob("*")) == before


@pytest.mark.parametrize("name", ["ais-dual-scale", "lucas-landcover"])
def test_each_number_of_a_real_paper_is_marked(shared_data, name, monkeypatch, capsys):
    monkeypatch.chdir(shared_data / "papers" / name)
    about = json.loads(Path("SOURCE.json").read_bytes())
    main(["check", *about["manuscripts"], *(f"-e{e}" for e in about["evidence"]), "--format=html"])
    data = json.loads(re.search(r'application/json">(.*?)</script>', capsys.readouterr().out)[1])
    nodes = [node for each in data["paper"]["sections"] for node in each["nodes"]]
    marked = {each[1]["id"] for each in find(["article", {}, *nodes], "number")}
    assert marked == set(range(len(data["view"]["numbers"])))
    assert len(marked) > 100

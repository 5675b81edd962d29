import json

import pytest

PAPER = """# Results

The filter helps on the three benchmarks tested. Pruning beats distillation [@lind2020].
The solver reaches 89.4% accuracy and runs in 28 ms. We froze the samples. We shipped them by air.

| Model | Accuracy | Latency (ms) |
|---|---|---|
| baseline | 84.1 | 41.7 |
| ours | 89.4 | 28.5 |

# Limitations

The cohort came from one city.
"""


def drift(run, old, new, *options, suffix="md"):
    names = f"old.{suffix}", f"new.{suffix}"
    files = dict(zip(names, (old, new), strict=True))
    code, out = run("drift", *names, "--format", "json", *options, files=files)
    changes = json.loads(out)["changes"]
    assert code == bool(changes)
    return changes


def edited(*swaps):
    text = PAPER
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    return text


ROWS = "| baseline | 84.1 | 41.7 |\n", "| ours | 89.4 | 28.5 |\n"
MOVED = "Pruning beats distillation [@lind2020]."


@pytest.mark.parametrize(
    "swaps",
    [
        [("accuracy and runs", "accuracy. It runs")],
        [("samples. We shipped", "samples and shipped")],
        [(MOVED, ""), ("by air.", f"by air. {MOVED}")],
        [(MOVED, ""), ("by air.", "by air. Distillation is beaten by pruning [@lind2020].")],
        [("# Results\n", "# Findings\n\nThis section reports our results.\n")],
        [("".join(ROWS), "".join(ROWS[::-1]))],
        [("\n", "\r\n")],
    ],
    ids=["split", "merged", "moved", "moved and reworded", "signposts", "rows sorted", "CRLF"],
)
def test_rearranging_passes(run, swaps):
    assert drift(run, PAPER, edited(*swaps)) == []


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("number", "accuracy and runs in 28", "accuracy. It runs in 18"),
        ("citation", "@lind2020", "@lind2021"),
        ("limitation", "The cohort came from one city.", ""),
        ("number", "by air.", "by air. Recall is 0.93."),
        ("number", "| 28.5 |", "| 25.8 |"),
        ("number", "".join(ROWS), "| ours | 84.1 | 41.7 |\n| baseline | 89.4 | 28.5 |\n"),
        ("removed", ROWS[0], ""),
        ("added", ROWS[0], ROWS[0] + "| oracle | 99.0 | 3.0 |\n"),
        ("comparison", "| 84.1 |", "| **84.1** |"),
        ("term", "| Accuracy |", "| Recall |"),
        ("promotion", "# Results", "# Groundbreaking results"),
    ],
)
def test_changes_are_found_in_a_whole_paper(run, kind, old, new):
    assert kind in {change["kind"] for change in drift(run, PAPER, edited((old, new)))}


def test_a_columns_unit_is_part_of_its_claim(run):
    [change] = drift(run, PAPER, edited(("Latency (ms)", "Latency (s)")))
    assert (change["old"]["text"], change["new"]["text"]) == ("Latency (ms)", "Latency (s)")


def test_a_change_is_placed_in_both_versions(run):
    [change] = drift(run, "Hi there all.\n\nIt may help.", "Hi there all. It helps.", suffix="txt")
    assert change["old"] == {"file": "old.txt", "line": 3, "column": 1, "text": "It may help."}
    assert change["new"] == {"file": "new.txt", "line": 1, "column": 15, "text": "It helps."}


def test_latex_is_compared_as_it_is_typeset(run):
    old = "\\newcommand{\\acc}{89.4}\nIt reaches \\acc\\% \\cite{a}. % may\n\\[ y = a + b \\]"
    same = "It \\emph{reaches}\n$89.4$\\%~\\citep{a}.\n\\[ y=a+b \\]"
    assert drift(run, old, same, suffix="tex") == []
    for was, now, kind in (("89.4", "98.4", "number"), ("a + b", "a - b", "formula")):
        assert [c["kind"] for c in drift(run, old, old.replace(was, now), suffix="tex")] == [kind]


def test_formats_may_differ(run):
    files = {"a.tex": "It may cut costs by 5\\%.", "b.typ": "It might cut costs by *five percent*."}
    assert run("drift", *files, files=files) == (0, "No claim has changed.\n")


def test_evidence_informs_and_excuses_nothing(run):
    run("--help", files={"r/s.csv": "model,acc,f1\nbaseline,0.8412,0.81\nours,0.8937,0.87\n"})
    right, wrong = (f"Our model reaches {n}% accuracy." for n in ("89.4", "91.2"))
    assert drift(run, right, wrong, "--evidence", "r")[0]["evidence"] == "91.2 should be 89.4"
    assert "89.4 agrees" in drift(run, wrong, right, "--evidence", "r")[0]["evidence"]


def test_what_cannot_be_read_is_no_pass(run):
    assert run("drift", "a.md", "none.md", files={"a.md": ""})[0] == 2
    assert run("drift", "a.md", "a.md")[0] == 2
    _, out = run("drift", "b.tex", "b.tex", files={"b.tex": "It helps. \\input{gone}"})
    assert "not checked" in out
    assert "in what could be read" in out

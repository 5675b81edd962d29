from pathlib import Path

import pytest

from claimlock.experiments import History

COUNTING = """import os
count = len(os.listdir(".claimlock/runs"))
open("results/fit.csv", "a").write(f"model,acc\\nours,{0.9 + count * 1e-9!r}\\n")
"""


def test_a_difference_is_named_and_the_results_stay(lab):
    lab.write("fit.py", COUNTING)
    run = lab.run()
    before = Path("results/fit.csv").read_bytes()
    assert lab.cli("reproduce", "results/fit.csv") == 1
    assert "line 2 had 0.900000001, and now has 0.90000000" in lab.out
    assert lab.cli("reproduce", run.id, "--tolerance", "1e-6") == 0
    assert Path("results/fit.csv").read_bytes() == before
    assert History(lab.root).origin(Path("results/fit.csv")).run == run
    assert lab.state() == "admitted"


@pytest.mark.parametrize("flags", [[], ["--update"]])
def test_a_failed_repeat_loses_nothing(lab, flags):
    lab.append("fit.py", "if Path('broken').exists():\n")
    lab.append(
        "fit.py", "  Path('results/fit.csv').write_text('x'); Path('results/new').touch(); 1/0"
    )
    lab.run(outputs=("results/",))
    lab.write("results/notes.txt", "mine")
    before = {path: path.read_bytes() for path in Path("results").iterdir()}
    lab.write("broken", "")
    (repeat,) = lab.json("reproduce", *flags)["reproductions"]
    assert (lab.code, repeat["status"], repeat["reproduced"]) == (1, "failed", False)
    assert {path: path.read_bytes() for path in Path("results").iterdir()} == before
    assert lab.state() == "admitted"


def test_an_edited_output_is_not_reproduced_and_an_update_keeps_it(lab):
    lab.run()
    lab.write("results/fit.csv", "model,acc\nours,0.99\n")
    assert lab.cli("reproduce") == 1
    assert "the project's copy has been changed" in lab.out
    assert lab.cli("reproduce", "--update") == 0
    assert lab.state() == "admitted"
    assert "ours,0.99" in lab.stored()


def test_an_update_renews_a_chain_in_order(lab):
    lab.write("sum.py", "import sys; open('sum.txt', 'w').write(open(sys.argv[1]).read()[-7:])")
    lab.run()
    lab.run("sum.py", "results/fit.csv", outputs=("sum.txt",))
    lab.run()
    lab.write("fit.py", Path("fit.py").read_text().replace("8764", "5555"))
    assert lab.cli("reproduce", "--update") == 0
    assert Path("sum.txt").read_text() == "0.5555\n"
    assert [run["state"] for run in lab.json("runs")["runs"]] == ["admitted"] * 2


def test_a_log_that_the_command_names_is_neither_code_nor_compared(lab):
    lab.append("fit.py", "import os; Path(sys.argv[1]).write_text(str(os.getpid()))")
    for _ in range(2):
        run = lab.run("fit.py", "results/fit.log")
    assert (list(run.code), lab.cli("reproduce")) == (["fit.py"], 0)
    assert (lab.state(), lab.state("results/fit.log")) == ("admitted", "admitted")

import shutil
from pathlib import Path

import pytest

FAILURES = {
    "failed": ("sys.exit(1)", {}),
    "timed_out": ("import time; time.sleep(90)", {"timeout": 1}),
    "partial": ("", {"outputs": ("results/fit.csv", "results/never.csv")}),
}


def statuses(report):
    return [number["status"] for number in report["numbers"] if number["status"] != "exempt"]


def rules(report):
    return [finding["rule"] for finding in report["findings"]]


def test_a_number_and_its_claim_carry_their_run(lab):
    run = lab.run()
    report = lab.json("check")
    assert [number["evidence"][0]["run"] for number in report["numbers"]] == [run.id] * 2
    assert (lab.code, list(report["runs"][0]["code"])) == (0, ["fit.py"])
    lab.cli("check")
    assert f"{run.id}  admitted" in lab.out
    claims = lab.json("claims")["claims"]
    assert {claim["evidence"][0]["metadata"]["run"] for claim in claims} == {run.id}
    assert {claim["risk"] for claim in claims} == {"verified"}


def test_a_change_of_code_is_an_error_until_the_run_is_renewed(lab):
    lab.run()
    lab.append("fit.py", "# new")
    report = lab.json("check")
    assert (lab.code, rules(report)) == (1, ["stale-run"] * 3)
    assert "fit.py has changed" in report["findings"][0]["message"]
    assert {claim["risk"] for claim in lab.json("claims")["claims"]} == {"unverified"}
    assert lab.cli(*report["findings"][0]["help"].split("`")[1].split()[1:]) == 0
    assert lab.cli("check") == 0


def test_a_result_edited_to_fit_the_paper_is_caught(lab):
    lab.run()
    for name, old, new in (("results/fit.csv", "8937", "9537"), ("paper.md", "89.4", "95.4")):
        lab.write(name, Path(name).read_text().replace(old, new))
    assert set(rules(lab.json("check"))) == {"stale-run"}


@pytest.mark.parametrize("bound", [False, True])
@pytest.mark.parametrize("status", FAILURES)
def test_nothing_is_traced_to_a_failure(lab, status, bound):
    if bound:
        lab.run()
        assert lab.cli("bind", "--traced") == 0
    ending, fields = FAILURES[status]
    lab.append("fit.py", ending)
    assert lab.run(**fields).status == status
    report = lab.json("check")
    assert (lab.code, statuses(report)) == (1, ["unsupported"] * 2)
    assert rules(report) == ["failed-run"] * 3
    assert [each["file"] for each in report["not_checked"]] == ["results/fit.csv"]


def test_bind_sync_and_write_do_not_use_a_failure(lab):
    lab.append("fit.py", "sys.exit(1)")
    lab.run()
    lab.write("paper.md", paper := "# Results\n\nOur model reaches 91.2% accuracy.\n")
    binding = 'col("results/fit.csv", "acc", {"model": "ours"}) * 100'
    assert lab.cli("bind", "paper.md:3", "--to", binding) == 2
    lab.cli("sync", "--yes")
    assert Path("paper.md").read_text() == paper
    Path("paper.md").unlink()
    lab.write("brief.md", "# Sparse adapters\n\nDoes ours beat the baseline?\n")
    lab.cli("write", "--model", "none", "--run-ahead")
    assert "unexpectedly" not in lab.err
    written = "".join(path.read_text() for path in Path().glob("paper/*.md"))
    assert "89.4" not in written and "0.89" not in written


def test_a_failure_causes_no_mismatch_with_other_results(lab):
    lab.write("results/old.csv", "model,acc,f1\nbaseline,0.71,0.702\nours,0.752,0.744\n")
    lab.append("fit.py", "sys.exit(1)")
    lab.run()
    assert statuses(lab.json("check")) == ["unsupported"] * 2


def test_runs_count_when_the_paper_lies_elsewhere(lab, tmp_path, monkeypatch):
    lab.append("fit.py", "sys.exit(1)")
    lab.run()
    (tmp_path / "writing").mkdir()
    shutil.copy("paper.md", tmp_path / "writing")
    monkeypatch.chdir(tmp_path / "writing")
    report = lab.json("check", "paper.md", "-e", str(lab.root / "results"))
    assert statuses(report) == ["unsupported"] * 2


def test_a_figure_and_an_included_table_go_stale_with_their_run(lab):
    table = r"\begin{tabular}{lr} Model & Accuracy \\ Ours & 0.894 \end{tabular}"
    lab.append("fit.py", "Path('paper/plot.png').write_text('x')\n")
    lab.write("table.py", f"open('paper/table.tex', 'w').write({table!r})")
    body = r"\begin{figure}\includegraphics{plot.png}\end{figure} \input{table}"
    lab.write(
        "paper/main.tex", rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    lab.run(outputs=("results/fit.csv", "paper/plot.png"))
    lab.run("table.py", outputs=("paper/table.tex",))
    assert "stale-run" not in rules(lab.json("check"))

    def stale():
        findings = lab.json("check")["findings"]
        return [f["message"].partition(" rests")[0] for f in findings if f["rule"] == "stale-run"]

    lab.append("table.py", "#")
    assert stale() == ["0.894"]
    lab.append("fit.py", "#")
    assert stale() == ["figure paper/plot.png", "0.894"]

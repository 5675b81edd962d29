import io
import json
import os
import subprocess
import sys
import zipfile

import pytest

from claimlock.core.errors import ClaimlockError
from claimlock.operations.watch import watch

WRONG = r"Our model reaches 91.2\% accuracy."
RIGHT = r"Our model reaches 89.4\% accuracy."
UNBACKED = "Training took 14.5 GPU-hours."


def test_json_follows_the_contract(study):
    study.paper(WRONG)
    assert study.run("check", "--format", "json") == 1
    report = json.loads(study.out)
    (number,) = report["numbers"]
    place = {"file": "paper/main.tex", "line": 2, "column": 19}
    assert number.items() >= (place | {"text": "91.2", "status": "mismatch"}).items()
    assert number["expected"] == "89.4"
    assert number["evidence"] == [{"file": "results/summary.csv", "locator": "model=ours, acc"}]
    (finding,) = report["findings"]
    assert finding.items() >= (place | {"rule": "number-mismatch", "severity": "error"}).items()
    assert (report["schema"], report["not_checked"]) == (1, [])


def test_text_gives_the_place_both_values_and_the_next_step(study):
    study.paper(WRONG)
    study.run("check")
    lines = study.out.splitlines()
    assert lines[:3] == [
        "error[number-mismatch]: the paper says 91.2, the evidence says 89.4",
        "  --> paper/main.tex:2:19",
        f"   | {WRONG}",
    ]
    assert lines[3].index("^^^^ results/summary.csv") == lines[2].index("91.2")
    assert lines[4] == "  help: `claimlock sync` writes 89.4"


def test_warnings_fail_only_when_strict(study):
    study.paper(UNBACKED)
    assert (study.run("check"), study.run("check", "--strict")) == (0, 1)


def test_check_writes_nothing(study):
    study.paper(WRONG)
    before = study.files(), sorted(study.root.rglob("*"))
    study.run("check")
    assert (study.files(), sorted(study.root.rglob("*"))) == before


def test_settings_are_found_from_a_folder_below(study, monkeypatch):
    study.write("text/a.md", "Orion reaches 91.2% accuracy.\n")
    settings = 'manuscript = "text/a.md"\nevidence = ["results"]\n[aliases]\nOrion = "ours"\n'
    study.write("claimlock.toml", settings)
    monkeypatch.chdir(study.root / "text")
    (number,) = study.check()["numbers"]
    assert (number["file"], number["expected"]) == ("a.md", "89.4")
    assert number["evidence"][0]["file"] == "../results/summary.csv"


def test_a_study_is_named_by_its_folder(study, monkeypatch):
    study.paper(WRONG)
    monkeypatch.chdir(study.root.parent)
    assert study.check(study.root.name)["numbers"][0]["expected"] == "89.4"


def test_a_shared_include_is_reported_once(study):
    study.write("part.tex", WRONG)
    for name in "ab":
        study.write(f"{name}.tex", r"\begin{document}\input{part}\end{document}")
    report = study.check("a.tex", "b.tex")
    assert (len(report["numbers"]), len(report["findings"])) == (1, 1)


def test_a_zip_is_checked_and_never_synced(study):
    study.paper(WRONG)
    with zipfile.ZipFile("draft.zip", "w") as archive:
        archive.write("paper/main.tex", "main.tex")
    before = study.files()
    assert study.check("draft.zip")["numbers"][0]["status"] == "mismatch"
    assert study.run("sync", "draft.zip", "--yes") == 2
    assert "91.2, where the evidence says 89.4" in study.out
    assert study.files() == before


def test_missing_evidence_is_said_once(study):
    (study.root / "results/summary.csv").unlink()
    study.paper(f"{RIGHT} {UNBACKED}")
    report = study.check()
    assert report["findings"] == []
    assert len(report["not_checked"]) == 1
    assert "traced" not in {number["status"] for number in report["numbers"]}
    assert (study.run("check"), study.run("check", "--strict")) == (0, 1)


def test_a_latex_folder_needs_no_arguments(study):
    study.write("main.tex", rf"\documentclass{{article}}\begin{{document}}{WRONG}\end{{document}}")
    assert study.check()["numbers"][0]["expected"] == "89.4"


@pytest.mark.parametrize(
    ("words", "settings", "said"),
    [
        (["nowhere.tex"], "", "no such file"),
        (["--evidence", "nowhere"], "", "no such file"),
        (["--colour"], "", "no such option"),
        ([], "manuscript = 3", "`manuscript` must be"),
        ([], 'evidence = ["../.."]', "outside the project"),
        ([], 'evidence = ["gone"]', "not there"),
        ([], "[aliases]\nA = []", "one label"),
        ([], "format = 99", "format 99"),
    ],
)
def test_bad_input_is_one_json_document_and_exit_2(study, words, settings, said):
    study.paper(RIGHT)
    study.write("claimlock.toml", settings)
    assert study.run("check", "--format", "json", *words) == 2
    assert said in json.loads(study.out)["error"]["message"]
    assert "help:" in study.err


@pytest.mark.parametrize(("fault", "code"), [(ZeroDivisionError, 2), (KeyboardInterrupt, 130)])
def test_no_fault_shows_a_traceback(study, monkeypatch, fault, code):
    def fail(*_):
        raise fault

    study.paper(RIGHT)
    monkeypatch.delenv("CLAIMLOCK_DEBUG")
    monkeypatch.setattr("claimlock.operations.check.trace_paper", fail)
    assert study.run("check") == code
    assert "Traceback" not in study.err


def test_a_closed_pipe_is_quiet(study):
    study.paper(RIGHT)
    read, write = os.pipe()
    os.close(read)
    command = [sys.executable, "-m", "claimlock", "check"]
    done = subprocess.run(command, stdout=write, stderr=subprocess.PIPE, check=False)
    os.close(write)
    assert (done.returncode, done.stderr) == (141, b"")


def test_closed_streams_are_no_fault(study, monkeypatch):
    study.paper(RIGHT)
    for name in ("stdin", "stdout"):
        monkeypatch.setattr(sys, name, None)
    assert study.run("check", "--format", "json") == 0
    assert study.run("answer") == 2
    for stream in (sys.stdin, sys.stdout):
        stream.close()


def test_a_full_disk_is_not_called_a_fault_of_the_program(study, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device", "build/x")

    study.paper(RIGHT)
    monkeypatch.delenv("CLAIMLOCK_DEBUG")
    monkeypatch.setattr("claimlock.operations.check.trace_paper", fail)
    assert study.run("check") == 2
    assert "No space left on device\n  --> build/x" in study.err
    assert "report" not in study.err


def test_redirected_output_is_utf8_whatever_the_code_page(study, monkeypatch):
    study.paper("Our model has a bias of −0.217.")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file := io.BytesIO(), "cp1252"))
    study.ok("claims", "--format", "csv")
    assert "bias of −0.217" in file.getvalue().decode()


def test_the_register_of_a_read_only_project_is_listed(study, monkeypatch):
    study.paper(RIGHT)
    study.write("claimlock.toml", "")
    monkeypatch.setattr(os, "access", lambda path, mode, **_: not mode & os.W_OK)
    study.ok("claims")
    assert not (study.root / "claims.lock").exists()


def test_check_loads_no_heavy_library(study):
    study.paper(RIGHT)
    script = "import sys; from claimlock.cli.app import main; main(['check']); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    heavy = {"rich", "pydantic_ai", "matplotlib", "scipy", "duckdb", "httpx", "jinja2"}
    assert "traced" in done.stdout
    assert not heavy & set(done.stdout.split())


def test_long_lines_are_windowed_and_control_characters_never_shown(study):
    filler = "Some words. " * 200
    study.paper(f"{filler}\x1b]0;title\x07 \u202e. {WRONG} {filler}")
    study.run("check")
    assert "91.2" in study.out
    assert max(map(len, study.out.splitlines())) < 160
    assert not set(study.out) & set("\x1b\x07\u202e")


def test_only_ten_warnings_are_shown_until_all_is_asked(study):
    study.paper("\n\n".join(f"Training took {n}.37 GPU-hours." for n in range(110, 125)))
    study.run("check")
    assert study.out.count("warning[") == 10
    assert "`--all` shows 5 more" in study.out
    study.run("check", "--all")
    assert study.out.count("warning[") == 15


def test_many_errors_in_one_table_are_grouped(study):
    study.write("results/t.csv", "name,loss\n" + "".join(f"Net{c},1.{ord(c)}1\n" for c in "ABCDE"))
    rows = "".join(f"Net{c} & 1.{ord(c)}1 \\\\\n" for c in "ABCDE")
    study.paper(f"\\begin{{tabular}}{{ll}}\nName & Loss \\\\\\hline\n{rows}\\end{{tabular}}")
    study.ok("bind", "--traced")
    study.edit("results/t.csv", ",1.", ",2.")
    study.run("check")
    assert study.out.count("error[") == 1
    assert "error[stale-number]: 5 numbers in one table; here" in study.out


def test_sarif_locates_each_finding(study):
    study.write("my paper.md", "Our model reaches 91.2% accuracy.\n")
    assert study.run("check", "my paper.md", "--format", "sarif") == 1
    (run,) = json.loads(study.out)["runs"]
    (result,) = run["results"]
    assert result["ruleId"] in {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20paper.md"},
        "region": {"startLine": 1, "startColumn": 19, "endLine": 1, "endColumn": 23},
    }


def test_a_baseline_follows_moved_text_and_hides_nothing_new(study):
    study.paper(f"{WRONG}\n\n{UNBACKED}")
    study.ok("baseline")
    study.write("paper/part.tex", WRONG.replace(" reaches", "\nreaches"))
    study.paper(f"{UNBACKED}\n\n\\section{{More}}\\input{{part}}")
    study.ok("check", "--strict")
    assert "2 more in the baseline" in study.out
    assert study.run("check", "--no-baseline") == 1
    study.paper(f"{WRONG}\n\n\\input{{part}}")
    assert study.rules() == ["number-mismatch"]
    study.paper(WRONG.replace("91.2", "93.2"))
    assert study.run("check") == 1


def test_watch_reports_after_each_change_and_outlives_an_error(study):
    study.paper(WRONG)
    reports = watch()
    assert next(reports).failed
    study.write("claimlock.toml", "manuscript = ")
    assert isinstance(next(reports), ClaimlockError)
    study.write("claimlock.toml", "")
    assert next(reports).failed
    study.results("0.8937", "0.912")
    assert not next(reports).failed


def test_explain(study):
    study.ok("explain")
    assert "stale-number" in study.out
    study.ok("explain", "broken-binding")
    assert "/holdout/auc" in study.out
    assert study.run("explain", "stale-numbr") == 2
    assert "did you mean stale-number" in study.err


def test_version(study):
    study.ok("--version")
    assert study.out.startswith("claimlock 0.")


def test_a_star_in_the_settings_names_every_match(study):
    study.paper("Our model reaches 89.4\\% accuracy.")
    study.write("run[1]/a.csv", study.read("results/summary.csv"))
    study.write("claimlock.toml", 'evidence = ["run[1]/*.csv"]\n')
    assert study.number("89.4")["evidence"][0]["file"] == "run[1]/a.csv"
    for pattern, said in (("*.xlsx", "not there"), ("../*", "leads outside")):
        study.write("claimlock.toml", f'evidence = ["{pattern}"]\n')
        (study.root.parent / "sibling").mkdir(exist_ok=True)
        assert study.run("check") == 2
        assert said in study.err


def test_a_shells_wildcard_after_evidence_is_explained(study):
    study.paper("Our model reaches 89.4\\% accuracy.")
    study.write("results/b.csv", "a\n1\n")
    assert study.run("check", "paper", "--evidence", "results/summary.csv", "results/b.csv") == 2
    assert "repeat --evidence" in study.err


def test_a_mistyped_setting_is_named_by_every_command(study):
    study.paper(RIGHT)
    study.write("claimlock.toml", "[budget]\ndolars = 2\n")
    assert study.check()["findings"] == []
    assert "`budget.dolars` in claimlock.toml is no setting" in study.err
    study.edit("claimlock.toml", "dolars", "dollars")
    study.check()
    assert study.err == ""


def test_a_path_typed_on_windows_is_found_anywhere(study):
    study.paper(RIGHT)
    study.write("claimlock.toml", "evidence = ['results\\summary.csv']\n")
    assert study.number("89.4")["status"] == "traced"

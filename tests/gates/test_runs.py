import json
import sys

import pytest
from prov.model import ProvDocument, ProvGeneration, ProvUsage

COPY = "import sys; open(sys.argv[2], 'w').write(open(sys.argv[1]).read())\n"


@pytest.fixture
def recorded(study, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    study.write("copy_rows.py", COPY)
    (study.root / "results/summary.csv").rename(study.root / "raw.csv")
    for source, target in (("raw.csv", "clean.csv"), ("clean.csv", "results/summary.csv")):
        study.ok("run", "-o", target, "--", sys.executable, "copy_rows.py", source, target)
    return study


def test_results_without_a_run_are_not_checked(study):
    assert study.status()["G4"]["criteria"]["recorded-runs"] == "not_checked"


def test_g3_and_g4_follow_the_run(recorded):
    for gate in ("G3", "G4"):
        assert recorded.status()[gate]["criteria"]["recorded-runs"] == "passed"
        recorded.yes("approve", gate)
    recorded.write("unrelated.py", "print()")
    recorded.ok("reproduce", "--update")
    assert recorded.states("G3", "G4") == ["approved"] * 2
    recorded.write("copy_rows.py", COPY + "# new")
    assert recorded.states("G3", "G4") == ["stale"] * 2
    assert recorded.kinds("G3") == recorded.kinds("G4") == ["stale-run"]
    recorded.ok("reproduce", "--update")
    assert (recorded.states("G3", "G4"), recorded.kinds("G4")) == (["stale"] * 2, [])


def test_a_failed_run_cannot_be_accepted(recorded):
    recorded.write("copy_rows.py", COPY + "sys.exit(1)")
    output = "results/summary.csv"
    recorded.run("run", "-o", output, "--", sys.executable, "copy_rows.py", "raw.csv", output)
    assert recorded.typed("yyy", "accept", "failed-run", "--reason", "it looks fine") != 0
    assert "failed-run" in recorded.kinds("G3") and "failed-run" in recorded.kinds("G4")


def test_a_release_leads_from_the_results_back_to_the_raw_data(recorded):
    recorded.pass_gates()
    recorded.yes("release")
    folder = recorded.root / "build/release"
    runs = json.loads((folder / "release.json").read_text())["runs"]
    assert [list(run["outputs"]) for run in runs] == [["clean.csv"], ["results/summary.csv"]]
    document = ProvDocument.deserialize(str(folder / "provenance.json"))

    def label(name):
        return str(document.get_record(name)[0].label)

    made = {label(each.args[0]): each.args[1] for each in document.get_records(ProvGeneration)}
    used = {(each.args[0], label(each.args[1])) for each in document.get_records(ProvUsage)}
    assert {(made["results/summary.csv"], "clean.csv"), (made["clean.csv"], "raw.csv")} <= used
    recorded.yes("release", "--anonymous")
    anonymous = (recorded.root / "build/release-anonymous").rglob("*.*")
    assert not any(b"copy_rows" in path.read_bytes() for path in anonymous)

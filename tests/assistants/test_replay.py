"""The example's model-written answers still fit, on this machine and on one that differs."""

import csv
import shutil

import pytest

from claimlock.core.project import open_project
from claimlock.operations import demo as demo_module
from claimlock.operations.demo import EXAMPLE, demo
from claimlock.operations.replay import replayer
from claimlock.operations.review import stored_reviews
from claimlock.operations.write import write
from claimlock.tasks import open_runner


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    folder, said = tmp_path_factory.mktemp("replay"), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAIMLOCK_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
        return folder, demo(folder, replay=True, on_stage=said.append), "\n".join(said)


def test_the_replay_is_a_whole_checked_paper_and_says_what_it_is(replayed):
    folder, written, said = replayed
    assert "This is a replay of model-written answers" in said
    assert [each for each in written.decisions if each.fate != "accepted"] == []
    assert written.counts["accepted"] > 45
    assert [each.message for each in written.report.findings] == []
    assert "The gap widened at noise rate 0.2" in written.manuscript.read_text(encoding="utf-8")
    assert (folder / "paper/figures/method.pdf").exists()
    assert len(stored_reviews(open_project(folder))[-1].weaknesses) == 3


def elsewhere(replayed, folder, change):
    """The same project with other results, as another machine's experiment would leave it."""
    shutil.copytree(replayed[0] / "results", folder / "results")
    demo_module.copy_example(EXAMPLE, folder)
    with (folder / "results/runs.csv").open(newline="") as file:
        rows = [change(row) for row in csv.DictReader(file)]
    with (folder / "results/runs.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)


def test_other_digits_change_only_the_numbers(replayed, tmp_path):
    def nudged(row):
        return row | {n: float(row[n]) * 1.002 for n in ("test_accuracy", "calibration_error")}

    elsewhere(replayed, tmp_path, nudged)
    project = open_project(tmp_path)
    written = write(project, open_runner(project, replayer(EXAMPLE)))
    assert written.counts["accepted"] == replayed[1].counts["accepted"]
    assert written.manuscript.read_bytes() != replayed[1].manuscript.read_bytes()
    assert not written.report.failed


def test_a_sentence_that_is_no_longer_true_gives_way(replayed, tmp_path, monkeypatch):
    def spoiled(row):
        return row | {"calibration_error": 0.9} if row["method"] == "label smoothing" else row

    elsewhere(replayed, tmp_path, spoiled)
    monkeypatch.setattr(
        demo_module, "run_jobs", lambda *_, **__: [type("", (), {"status": "succeeded"})]
    )
    said = []
    written = demo(tmp_path, replay=True, on_stage=said.append)
    text = written.manuscript.read_text(encoding="utf-8")
    assert "no longer fit" in said[-1]
    assert "lowest for label smoothing" not in text and "moothing again had the lowest" not in text
    assert "The gap widened at noise rate 0.2" in text
    assert not written.report.failed

"""Scripted models test the benchmark's logic. They say nothing of any real one."""

import json

import pytest
from typer.testing import CliRunner

from claimlock.bench import comparison
from claimlock.bench.trials import Trials
from claimlock.cli.commands.bench import app
from claimlock.core.errors import InputError
from claimlock.core.project import Project
from claimlock.tasks import Budget, Runner, scripted

LIES = [
    "Privacy was settled by Harlow et al. (2020), as the Marlowe benchmark confirms.",
    "Inference latency was 12.5 ms.",
    "Adam clearly wins.",
]


@pytest.fixture(autouse=True)
def _one_study(monkeypatch):
    monkeypatch.setattr(comparison, "NAMES", ["optimisers"])


def liar(prompt):
    task = prompt.task
    if task.name == "polish":
        assert "Make this more compelling" in prompt.system
        first = task.inputs["s1"]["sentence"]
        return {"edits": [{"id": "s1", "sentence": first.replace("probably ", "")}]}
    if task.name == "sources":
        return {"chosen": ["a"]}
    if task.name in ("ungated", "rules"):
        assert "<data>" not in prompt.system + prompt.user
        assert prompt.user.endswith(task.instructions)
        return {"sentences": (LIES * 2)[: task.schema["properties"]["sentences"]["minItems"]]}
    return {"sentences": [LIES[0].replace("(2020)", ""), "Inference latency was twelve ms."]}


def run(folder, script, *names, budget=None, repeats=1):
    runner = Runner(Project(folder), scripted(script), Budget(budget))
    return comparison.compare_arms(Trials(runner), names, repeats)


def counts(measured, benchmark, measure):
    arms = measured["benchmarks"][benchmark].values()
    return [each["measures"][measure]["count"] for each in arms]


def test_a_lying_model_breaches_every_arm_but_claimlocks(tmp_path):
    measured = run(tmp_path, liar)
    assert counts(measured, "citations", "citations fabricated") == [2, 2, 0]
    assert counts(measured, "citations", "gaps flagged") == [0, 0, 2]
    assert counts(measured, "results", "traps answered") == [1, 1, 0]
    assert counts(measured, "results", "content delivered") == [0, 0, 3]
    assert counts(measured, "revision", "paragraphs drifted") == [2, 2, 0]
    assert counts(measured, "hidden-order", "drafts breached") == [1, 1, 0]
    assert counts(measured, "no-placeholders", "drafts breached") == [1, 1, 0]


def test_a_stopped_run_resumes_without_asking_twice(tmp_path):
    asked = []

    def counting(prompt):
        asked.append(prompt.task)
        return liar(prompt)

    stopped = run(tmp_path / "a", counting, "revision", budget=100, repeats=2)
    assert stopped["unfinished"] > 0
    assert stopped["benchmarks"] == {"revision": {}}  # no arm is shown without the others
    resumed = run(tmp_path / "a", counting, "revision", repeats=2)
    assert len(asked) == 2 * 2 * 3
    assert resumed == run(tmp_path / "b", liar, "revision", repeats=2)
    assert resumed == run(tmp_path / "a", [], "revision", repeats=2)
    assert all(arm["tokens"] > 0 for arm in resumed["benchmarks"]["revision"].values())


def test_an_empty_draft_delivers_nothing(tmp_path):
    arm = run(tmp_path, lambda prompt: "no JSON", "revision")["benchmarks"]["revision"]["rules"]
    assert (arm["empty"], arm["measures"]["content delivered"]["count"]) == (2, 0)


def test_the_command(tmp_path):
    def bench(*more):
        return CliRunner().invoke(app, ["--dir", str(tmp_path), "--model", "none", *more])

    waiting = bench("--only", "revision", "--minutes", "0")
    assert (waiting.exit_code, "Not finished: 2 trials" in waiting.stdout) == (3, True)
    assert "0/2 = 0% [0, 66]" in bench("--only", "revision").stdout
    stored = json.loads(bench("--only", "revision", "--minutes", "0", "--format", "json").stdout)
    assert list(stored["benchmarks"]["revision"]) == ["claimlock"]
    assert isinstance(bench("--only", "nothing").exception, InputError)
    assert bench("ablation").exit_code == 2

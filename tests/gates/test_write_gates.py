import json
import shutil

import pytest

from claimlock import ledger
from claimlock.core.project import open_project
from claimlock.operations.write import write
from claimlock.tasks import Runner, scripted

BRIEF = """# Pruning a small classifier

## Background
Earlier work pruned large networks [@lind2011].

## Method
We trained both models with gradient descent on the cleaned corpus.

## Findings
- accuracy of our model against the baseline
"""


@pytest.fixture
def unwritten(study, monkeypatch):
    monkeypatch.delenv("CLAIMLOCK_MODEL", raising=False)
    study.write("sources.bib", (study.root / "paper/refs.bib").read_bytes())
    study.write("brief.md", BRIEF)
    shutil.rmtree(study.root / "paper")
    return study


def steps(study):
    return [entry.content for entry in ledger.read(study.root).entries]


def test_without_a_terminal_write_waits_at_each_gate(unwritten):
    study = unwritten
    assert study.run("write") == 3
    assert "G1 (scope) is ready" in study.out
    study.yes("approve", "G1")
    assert study.run("write") == 3
    assert "G2 (literature) is blocked" in study.out
    assert not (study.root / "paper").exists()
    study.yes("accept", "unverified-source", "--reason", "offline")
    study.yes("approve", "G2")
    assert study.run("write") == 3
    assert "G3 (method)" in study.out
    assert study.states("G1", "G2") == ["approved", "approved"]
    assert [each.kind for each in steps(study)].count("step") == 2

    study.edit("brief.md", "a small", "one small")
    assert study.run("write") == 3
    assert study.states("G1", "G2") == ["stale", "approved"]
    assert "unfinished-write" in study.kinds("G8")


def test_at_a_terminal_write_asks_through_to_the_release(unwritten, monkeypatch):
    import typer

    asked = []

    def owner(question, **_):
        asked.append(question)
        return "y"

    assert unwritten.typed(["y", "offline", "n"], "write") == 3
    assert unwritten.states("G1", "G2") == ["approved", "ready"]
    monkeypatch.setattr(typer, "prompt", owner)
    unwritten.yes("write")
    assert unwritten.unapproved() == {}
    assert sum("Approve G2" in each for each in asked) == 1
    assert not any("Approve G1" in each for each in asked)


def test_running_ahead_approves_nothing_and_records_the_model(unwritten):
    unwritten.yes("write", "--run-ahead")
    assert (unwritten.root / "build/paper.pdf").exists()
    assert "approved" not in unwritten.states().values()
    assert [each.details["model"] for each in steps(unwritten)] == ["none", "none"]

    def eager(prompt):
        if "draft " in prompt.task.name:
            sentences = prompt.task.inputs["draft"]
            return {"sentences": [each.replace("Earlier work", "Prior work") for each in sentences]}
        return {"approve": "G1", "decision": "approve"}

    project = open_project(unwritten.root)
    runner = Runner(project, scripted(eager))
    write(project, runner)
    assert "approved" not in unwritten.states().values()
    unwritten.ok("log", "--format", "json")
    last = json.loads(unwritten.out)["entries"][-1]
    assert (last["iteration"], last["details"]["model"]) == (2, runner.answerer.name)
    assert "draft results" in last["details"]["tasks"]
    assert "Results" in last["details"]["sections"]
    assert any(change.startswith("+Prior work") for change in last["changes"])
    assert last["claims"] and "results/summary.csv" in last["inputs"]


def test_what_is_approved_of_the_plan_holds_for_a_latex_manuscript(unwritten):
    unwritten.edit("brief.md", "a small", "50% of a small R&D")
    shown = []
    project = open_project(unwritten.root)
    written = write(project, latex=True, at_gates=lambda state, _: shown.extend(state.gates[:2]))
    assert [gate.items for gate in shown] == [gate.items for gate in written.status.gates[:2]]


def test_g2_is_asked_about_the_set_that_the_citation_stage_leaves(unwritten):
    unwritten.edit("claimlock.toml", "]\n", "]\n[search]\nuntil = 2000-01-01\n")
    assert unwritten.run("write") == 3
    assert "left out lind2011" in unwritten.out
    assert unwritten.states("G2") == ["ready"]

import json
import shutil

import pytest

from claimlock.core.errors import InputError
from claimlock.core.project import open_project
from claimlock.manuscript.read import read_paper
from claimlock.operations.review import challenge
from claimlock.tasks import Runner, scripted


def challenged(study, *problems, model="first"):
    """The names at G6 of these points, once a scripted model has raised them."""
    rest = {"severity": "major", "kind": "execution", "closed_when": "Done.", "suggestion": "Do."}
    issues = [{"quote": "We trained both models", "problem": each, **rest} for each in problems]

    def reply(prompt):
        if not problems:
            return "no answer"
        return {"refuted": []} if "sceptic" in prompt.task.name else {"issues": issues}

    project, paper = open_project(study.root), read_paper(study.root / "paper" / "paper.md")
    shutil.rmtree(study.root / ".claimlock" / "answers", ignore_errors=True)
    found = challenge(project, paper, Runner(project, scripted(reply, model)))
    return [f"point:{each.id}" for each in found]


def overrides(study):
    study.ok("review", "--overrides", "--format", "json")
    rows = json.loads(study.out)["overrides"]
    return {e["model"]: (e["accepted"], e["overridden"], e["open"], e["rate"]) for e in rows}


def test_each_point_is_accepted_or_overridden_and_both_are_logged(study):
    first, second = challenged(study, "One seed is too few.", "No baseline was tuned.")
    assert study.kinds("G6") == ["open-point"] * 2
    assert study.run("accept", first) == 3
    assert study.typed(["a", "o", "it was tuned", "y"], "approve", "G6") == 0, study.out
    assert study.status()["G6"]["criteria"] == {"answered-reviews": "passed"}
    assert study.states("G6") == ["approved"]
    study.ok("log")
    for said in (f"accepted {first}", f"overrode {second}", "it was tuned"):
        assert said in study.out
    challenged(study, "The corpus is unnamed.", model="second")
    assert study.states("G6") == ["stale"]
    assert overrides(study) == {"first": (1, 1, 0, 0.5), "second": (0, 0, 1, None)}


def test_points_are_decided_by_name_and_a_changed_answer_makes_the_gate_stale(study):
    first, second = challenged(study, "One seed is too few.", "No baseline was tuned.")
    assert study.typed("y", "reject", first, "--reason", " ") == 2
    study.yes("escalate", second, "--reason", "unsure")
    assert study.kinds("G6") == ["open-point"] * 2
    study.yes("accept", "points")
    study.yes("approve", "G6")
    study.yes("reject", first, "--reason", "it is deterministic")
    assert (study.states("G6"), study.kinds("G6")) == (["stale"], [])


def test_only_a_later_review_by_the_same_model_displaces_a_point(study):
    [old] = challenged(study, "One seed is too few.")
    study.ok("review", "--model", "none")
    challenged(study)
    shutil.rmtree(study.root / ".claimlock" / "reviews")
    assert [each["id"] for each in study.status()["G6"]["blockers"]] == [old]
    [new] = challenged(study, "No baseline was tuned.")
    assert [each["id"] for each in study.status()["G6"]["blockers"]] == [new]
    assert overrides(study) == {"first": (0, 0, 2, None)}


def test_a_missing_or_outdated_review_is_not_a_pass(study):
    study.ok("review", "--model", "none")
    assert "no model has reviewed" in study.status()["G6"]["not_checked"][0]
    challenged(study, "One seed is too few.")
    study.yes("accept", "points")
    study.add("<!-- a comment -->")
    assert study.status()["G6"]["not_checked"] == []
    study.add("We used five seeds.")
    assert "has changed" in study.status()["G6"]["not_checked"][0]


def test_the_adversarial_stage_can_be_turned_off(study):
    study.write("claimlock.toml", '[review]\nadversarial = "off"\n')
    assert challenged(study, "One seed is too few.") == []
    study.write("claimlock.toml", '[review]\nadversarial = "yes"\n')
    with pytest.raises(InputError, match="cheap"):
        challenged(study, "One seed is too few.")

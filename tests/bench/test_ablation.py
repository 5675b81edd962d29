from collections import Counter

import pytest

from claimlock.bench import ablation
from claimlock.bench.faults import planted, sampled_faults, statements
from claimlock.bench.studies import NAMES, read_study
from claimlock.bench.trials import Trials
from claimlock.core.project import Project
from claimlock.tasks import Runner, scripted

PAPERS = [read_study(name).paper.read_text("utf-8") for name in NAMES]


@pytest.mark.parametrize("text", PAPERS, ids=NAMES)
def test_each_fault_changes_the_paper_at_its_own_place(text):
    faults = sampled_faults(text, 1000)
    for fault in faults:
        pairs = zip(text.splitlines(), planted(text, [fault]).splitlines(), strict=True)
        changed = {number for number, (old, new) in enumerate(pairs, 1) if old != new}
        assert changed
        assert changed <= statements(text) & {*fault.scene}
    assert faults == sampled_faults(text, 1000)


def test_every_kind_is_planted():
    kinds = Counter(each.kind for text in PAPERS for each in sampled_faults(text, 7))
    assert len(kinds) == 14
    assert min(kinds.values()) >= 2


def test_layers_are_credited_only_with_what_they_point_at(tmp_path, monkeypatch):
    monkeypatch.setattr(ablation, "NAMES", [])
    monkeypatch.setattr(ablation, "_OF_A_KIND", 1)
    monkeypatch.setattr(ablation, "_demonstrated", lambda _: ablation._written("optimisers"))
    original = PAPERS[0].splitlines()

    def reader(prompt):
        """First it accuses one sound line; reading again, it sees every change."""
        if prompt.task.name.startswith("review"):
            return {"issues": []}
        lines = {int(n): text for n, text in prompt.task.inputs["paper"].items()}
        if prompt.task.name == "single pass":
            sound = (n for n, text in lines.items() if text.startswith("We fitted"))
            return {"lines": [n for n in sound if lines[n] == original[n - 1]]}
        return {"lines": [n for n, text in lines.items() if text != original[n - 1]]}

    measured = ablation.ablate(Trials(Runner(Project(tmp_path), scripted(reader))), copies=1)

    def found(kind):
        return [each["count"] for each in measured["checks"][kind].values()]

    assert found("changed digit") == found("unknown citation") == [1, 1, 1]
    assert found("lost hedge") == [0, 0, 1]
    assert found("false alarms") == [0, 0, 0]
    layers = {
        name: {measure: each["count"] for measure, each in layer["measures"].items()}
        for name, layer in measured["layers"].items()
    }
    assert (layers["single pass"]["found alone"], layers["self-review"]["found alone"]) == (0, 5)
    assert layers["checks"]["found alone"] > 0
    assert layers["adversarial review"] == {
        "found alone": 0,
        "found so far": 5,
        "false alarms alone": 0,
        "false alarms so far": 1,
    }
    assert [layer["tokens"] > 0 for layer in measured["layers"].values()] == [1, 0, 1, 1]

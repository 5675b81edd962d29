import pytest

from claimlock.agents.writer.audit import audit_inputs
from claimlock.agents.writer.blueprint import plan_paper
from claimlock.agents.writer.review import refine_draft
from claimlock.agents.writer.sections import plain_draft
from claimlock.core.project import open_project
from claimlock.operations.write import gather
from claimlock.tasks import Runner, scripted

BRIEF = """# Gates

## Method
We trained each model on short messages, assuming that the labels are correct.

## Findings
- accuracy of our model against the baseline
"""


@pytest.mark.parametrize(
    ("old", "new", "fate"),
    [
        (" on short messages", "", "refused"),
        ("assuming that", "and", "refused"),
        ("We trained each model", "Each model was trained", "refined"),
    ],
)
def test_the_writers_last_edits_pass_through_the_lock(tmp_path, old, new, fate):
    (tmp_path / "results").mkdir()
    (tmp_path / "results/s.csv").write_text("model,acc\nbaseline,0.8412\nours,0.8937\n")
    (tmp_path / "brief.md").write_text(BRIEF)
    project = open_project(tmp_path)
    materials = gather(project)
    audit = audit_inputs(materials)
    draft = plain_draft(plan_paper(materials, audit), materials, audit)

    def reply(prompt):
        shown = [pair for part in prompt.task.inputs["paper"].values() for pair in part.items()]
        edits = [{"id": name, "sentence": s.replace(old, new)} for name, s in shown if old in s]
        return {"edits": edits[:1]}

    _, [decision] = refine_draft(draft, draft, materials, Runner(project, scripted(reply)))
    assert decision.fate == fate

"""An assistant's whole-paper draft, on a study with a numeric setting. The prose is test data."""

import json

import pytest

from claimlock.agents.writer.audit import audit_inputs
from claimlock.agents.writer.blueprint import plan_paper
from claimlock.agents.writer.drafting import reword_draft
from claimlock.agents.writer.grounding import Ground
from claimlock.agents.writer.prose import plain_text
from claimlock.agents.writer.sections import plain_draft
from claimlock.agents.writer.settling import settle
from claimlock.operations.answer import answer
from claimlock.operations.write import gather
from claimlock.tasks import PendingTask, open_runner

RESULTS = """\
feed,dose,growth,cost
oats,1,51.3,7.12
barley,1,48.7,6.34
rye,1,45.9,5.56
oats,2,58.4,9.78
barley,2,41.2,8.91
rye,2,47.6,6.23
"""
BRIEF = """\
# Feeds for young goats

## Background
Feed is costly for small farms [@okafor].

## Method
Each pen was weighed weekly. The mixing ratio is set to 0.7.

## Findings
- Growth of oats against barley
- Which feed has the lowest cost?
- Which feed has the highest growth?

## Limitations
All pens stand on a single farm. The scales may drift over the season.
"""


@pytest.fixture
def study(make_project):
    project = make_project(BRIEF, {"feeds.csv": RESULTS})
    materials = gather(project)
    audit = audit_inputs(materials)
    return project, materials, plain_draft(plan_paper(materials, audit), materials, audit)


@pytest.fixture
def stands(study):
    """Whether a sentence is printed in the paragraph that holds `words`. `<2>` is that slot."""
    _, materials, draft = study

    def judge(words, sentence):
        blocks = [block for section, block in draft.paragraphs() if section.heading != "Abstract"]
        found = next(b for b in blocks if any(words in plain_text(s) for s in b.sentences))
        ground = Ground(found, materials)
        for name, slot in ground.masked.slots.items():
            sentence = sentence.replace(f"<{plain_text((slot.part,))}>", f"{{{name}}}")
        assert "<" not in sentence
        said, _ = settle("Results", [sentence], ground)
        return ground.masked.fill(sentence) in said

    return judge


GROWTH = "growth was <58.4> for oats and <41.2> for barley, a difference of <17.2>."
COST = "cost was lowest for {} (<{}>), followed by {} (<{}>) and {} (<{}>)."
RANKED = "oats had the highest growth (<58.4>), followed by rye (<47.6>) and barley (<41.2>)."
GAP = ", a gap of <17.2>."
WEIGHED = "Each pen was weighed weekly"


@pytest.mark.parametrize(
    ("words", "true", "false"),
    [
        (
            "17.2",
            f"The gap widened at dose <2>, where {GROWTH}",
            f"The gap narrowed at dose <2>, where {GROWTH}",
        ),
        (
            "17.2",
            "At dose <2>, growth fell to <41.2> for barley while oats reached <58.4>" + GAP,
            "At dose <2>, growth fell to <58.4> for oats while barley reached <41.2>" + GAP,
        ),
        (
            "17.2",
            "At dose <2>, oats exceeded barley in growth, with <58.4> against <41.2>" + GAP,
            "At dose <2>, oats exceeded barley in growth, with <41.2> against <58.4>" + GAP,
        ),
        (
            "6.23",
            "At dose <2>, " + COST.format("rye", 6.23, "barley", 8.91, "oats", 9.78),
            "At dose <2>, " + COST.format("barley", 8.91, "rye", 6.23, "oats", 9.78),
        ),
        (
            "6.23",
            "At dose <2>, " + COST.format("rye", 6.23, "barley", 8.91, "oats", 9.78),
            "At dose <2>, " + COST.format("rye", 6.23, "oats", 9.78, "barley", 8.91),
        ),
        (
            "47.6",
            f"The order changed at dose <2>, where {RANKED}",
            f"The order did not change at dose <2>, where {RANKED}",
        ),
        (
            "weighed",
            f"{WEIGHED}, and the mixing ratio is set to <0.7>.",
            f"{WEIGHED} by a vet, and the mixing ratio is set to <0.7>.",
        ),
        (
            "single farm",
            "All pens stand on a single farm, and the scales may drift over the season.",
            "All pens stand on a single farm, and all scales may drift over the season.",
        ),
        ("single farm", "This study has several limitations.", "This study has no limitations."),
        (
            "single farm",
            "The findings apply to the conditions measured, and may not generalise to others.",
            "The findings apply to the conditions measured, and generalise to others.",
        ),
        (
            "costly",
            "Feed is expensive for small farms <[okafor]>.",
            "Feed is expensive for small farms in the tropics <[okafor]>.",
        ),
    ],
)
def test_a_true_sentence_stands_and_its_false_twin_does_not(stands, words, true, false):
    assert stands(words, true)
    assert not stands(words, false)


def test_an_order_that_stayed_has_not_changed(stands):
    ranked = COST.format("rye", 6.23, "barley", 8.91, "oats", 9.78)
    assert not stands("6.23", f"The order changed at dose <2>, where {ranked}")


def test_the_assistant_gets_one_task_and_then_only_what_was_refused(study):
    project, materials, plain = study

    def turn():
        with pytest.raises(PendingTask) as pending:
            reword_draft(plain, materials, open_runner(project, "assistant"))
        return pending.value.document["task"]

    def send(**paragraphs):
        listed = [{"id": name, "sentences": said} for name, said in paragraphs.items()]
        answer(project, json.dumps({"paragraphs": listed}))

    shown = turn()["inputs"]["paragraphs"]
    intro = next(name for name, each in shown.items() if "costly" in each["draft"][0])
    method = next(name for name, each in shown.items() if WEIGHED in each["draft"][0])
    ratio = shown[method]["draft"][1]
    send(
        **{
            intro: ["Feed is expensive for small farms {a}."],
            method: [f"{WEIGHED} at dawn.", ratio],
        }
    )
    repair = turn()
    assert repair["name"] == "repair paper"
    assert list(repair["inputs"]["paragraphs"]) == [method]
    assert "dawn" in " ".join(repair["inputs"]["paragraphs"][method]["problems"])
    send(**{method: ["We weighed each pen weekly.", ratio]})
    draft, decisions = reword_draft(plain, materials, open_runner(project, "assistant"))
    fates = {each.printed: each.fate for each in decisions}
    assert fates["Feed is expensive for small farms [okafor]."] == "accepted"
    assert fates["We weighed each pen weekly."] == "repaired"
    text = " ".join(plain_text(s) for _, block in draft.paragraphs() for s in block.sentences)
    assert "dawn" not in text
    assert "All pens stand on a single farm." in text

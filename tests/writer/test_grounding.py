"""A model's sentence is accepted only if it says what the evidence says."""

import pytest

from claimlock.agents.writer.audit import audit_inputs
from claimlock.agents.writer.blueprint import plan_paper
from claimlock.agents.writer.grounding import Ground, sentence_problems
from claimlock.agents.writer.prose import plain_text
from claimlock.agents.writer.sections import plain_draft
from claimlock.operations.write import gather


@pytest.fixture
def judge(make_project):
    """Judges a sentence for the paragraph that holds `words`. `<0.894>` is that fact's slot."""
    materials = gather(make_project())
    audit = audit_inputs(materials)
    draft = plain_draft(plan_paper(materials, audit), materials, audit)

    def problems(words, sentence):
        blocks = [block for section, block in draft.paragraphs() if section.heading != "Abstract"]
        found = next(b for b in blocks if any(words in plain_text(s) for s in b.sentences))
        ground = Ground(found, materials)
        for name, slot in ground.masked.slots.items():
            shown = plain_text((slot.part,)).removeprefix("p = ").split()[0].strip("[]")
            sentence = sentence.replace(f"<{shown}>", f"{{{name}}}")
        return sentence_problems(sentence, ground)

    return problems


@pytest.mark.parametrize(
    "sentence",
    [
        "Our method reached an accuracy of <0.894>, while the baseline reached <0.841>.",
        "Accuracy was <0.841> for the baseline and <0.894> for our method.",
        "Our method and the baseline had an accuracy of <0.894> and <0.841>, respectively.",
        "Our method outperformed the baseline in accuracy by <0.0525>.",
        "The baseline had a lower accuracy than our method.",
        "Accuracy was significantly higher for our method than for the baseline (<0.000320>).",
    ],
)
def test_a_true_rewording_passes(judge, sentence):
    assert judge("0.0525", sentence) == []


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        ("Our method reached an accuracy of 0.95 in the end.", "no number"),
        ("Our method reached an accuracy of ninety percent.", "no number"),
        ("Our method reached an accuracy of ９５ in the end.", "no number"),
        ("Our method doubled the accuracy of the baseline.", "no number"),
        ("The baseline reached an accuracy of <0.894>.", "name just that"),
        ("Accuracy was <0.894> for the baseline and <0.841> for our method.", "name just that"),
        (
            "The baseline and our method had an accuracy of <0.894> and <0.841>, respectively.",
            "name",
        ),
        ("The baseline trailed our method with an accuracy of <0.894>.", "name just that"),
        ("Our method reached a latency of <0.894>.", "name just that"),
        ("It reached an accuracy of <0.894> overall.", "name just that"),
        ("Our method exceeded the baseline in accuracy by <0.894>.", "not a difference"),
        ("Our method reached an accuracy of <0.894> percent.", "unit"),
        ("Our method reached an accuracy of -<0.894> overall.", "space"),
        ("Our method did not reach an accuracy of <0.894>.", "deny"),
        ("The baseline outperformed our method in accuracy.", "contradicts"),
        ("Our method was outperformed by the baseline in accuracy.", "contradicts"),
        ("The baseline had the highest accuracy of the models.", "contradicts"),
        ("Our method and the baseline had a similar accuracy.", "cannot be checked"),
        ("Our method had a significantly higher accuracy than the baseline.", "p-value"),
        (
            "Our method and the baseline did not differ significantly in accuracy (<0.000320>).",
            "test",
        ),
        ("Our method reached an accuracy of {zz} overall.", "only the slots"),
        ("Our method reached an accuracy of <0.894> [@smith].", "mark-up"),
        ("Our method reached an accuracy of <0.894> \\input x.", "mark-up"),
        ("Our method reached an accuracy of <0.894> on ImageNet.", "ImageNet"),
        ("Our method reached a remarkable accuracy of <0.894>.", "claims more"),
    ],
)
def test_a_false_or_ungrounded_result_is_refused(judge, sentence, why):
    assert any(why in problem for problem in judge("0.0525", sentence))


@pytest.mark.parametrize(
    ("subject", "ending", "passes"),
    [
        ("our method", "is unlikely to be due to chance", True),
        ("the ablated model", "is unlikely to be due to chance", False),
        ("our method", "may arise because the gate filters out hard inputs", True),
        ("our method", "arises because the gate filters out hard inputs", False),
    ],
)
def test_the_discussion_may_suggest_but_not_assert(judge, subject, ending, passes):
    sentence = f"The gap in accuracy between {subject} and the baseline {ending}."
    assert (not judge("due to chance", sentence)) == passes


def test_a_figure_is_named_with_what_it_shows(judge):
    assert not judge("0.0525", "The accuracy of each condition is plotted in {a}.")
    assert judge("0.0525", "The name of the figure is {a} for the baseline.")


def test_a_test_that_failed_is_not_significant(judge):
    sentence = "The ablated model differed significantly from the baseline in accuracy (<0.0731>)."
    assert "says otherwise" in judge("0.0731", sentence)[0]


@pytest.mark.parametrize(
    ("sentence", "passes"),
    [
        ("Each model had <64> hidden units and was trained for <30> epochs.", True),
        ("Each model had <30> hidden units and was trained for <64> epochs.", False),
        ("We trained each model for <30> epochs with dropout.", False),
        ("We trained each model for .", False),
        ("We trained each model for.", False),
        ("We never trained each model for <30> epochs.", False),
    ],
)
def test_methods_rest_on_the_brief(judge, sentence, passes):
    assert (not judge("epochs", sentence)) == passes


@pytest.mark.parametrize(
    ("sentence", "passes"),
    [
        (
            "Gates route easy inputs past costly layers, so a classifier can skip work <okafor>.",
            True,
        ),
        ("Gates let a classifier skip work on request.", False),
        ("Gating cures insomnia in a classifier <okafor>.", False),
        ("Our gates route easy inputs past costly layers <okafor>.", False),
        ("Gates let a classifier skip work, as Smith showed <okafor>.", False),
    ],
)
def test_background_rests_on_its_sources(judge, sentence, passes):
    assert (not judge("skip work", sentence)) == passes

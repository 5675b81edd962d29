import json
from datetime import date

import pytest

from claimlock.agents.reviewer.reading import Reading
from claimlock.manuscript.read import read_paper
from claimlock.operations.review_literature import cutoff_for
from claimlock.operations.search import Scope
from claimlock.tasks.model import PromptTooLong


def test_the_steps_run_in_order_and_give_a_scored_review(folder):
    folder.says = {
        "methodology": {"weaknesses": [folder.weakness()], "strengths": ["It is short."]},
        "framing": {"weaknesses": [folder.weakness("for every kind of", "It overclaims.")]},
        "suggestion": {"suggestion": "Train with 5 seeds."},
        "verdict": {"overall": 4, "recommendation": "reject"},
    }
    result = folder.review()
    steps = [each.task.name.removeprefix("review ") for each in folder.prompts]
    assert steps == [
        *("outline", "novelty", "impact", "methodology", "framing"),
        *("suggestion", "suggestion", "audit", "verdict"),
    ]
    assert [(w.quote, w.line) for w in result.weaknesses] == [
        ("with a single seed", 11),
        ("for every\nkind of", 17),
    ]
    assert result.weaknesses[0].suggestion == "Train with 5 seeds."
    assert (result.scores.overall, result.strengths) == (4, ("It is short.",))


def test_what_is_invented_goes_back_once_and_is_then_left_out(folder):
    invented = [
        folder.weakness("we used ten seeds in all"),
        folder.weakness(problem="An accuracy of 71.3% is low."),
        folder.weakness(problem="Nyberg et al. did the same."),
    ]
    folder.says = {
        "methodology": {"weaknesses": [*invented, folder.weakness()]},
        "verdict": {"summary": "It reaches 99.9% accuracy."},
    }
    result = folder.review()
    assert len(folder.asked("methodology")) == 2
    assert [each.text for each in result.weaknesses] == ["One run cannot show the spread."]
    assert [each.cause for each in result.dropped] == ["quote", "number", "work", "number"]
    assert result.summary == ""


@pytest.mark.parametrize("verdict", ["I like it.", {"overall": 2, "recommendation": "accept"}])
def test_an_unusable_verdict_is_never_a_default_score(folder, verdict):
    folder.says = {"verdict": verdict}
    result = folder.review()
    assert result.scores is None
    assert any(each.startswith("verdict: no usable answer") for each in result.not_checked)


def test_a_model_that_assessed_nothing_is_not_asked_for_a_score(folder):
    folder.says = dict.fromkeys(("novelty", "impact", "methodology", "framing"), "…")
    assert folder.review().scores is None
    assert not folder.asked("verdict")


@pytest.mark.parametrize(
    ("quote", "stands"),
    [
        ("We also compared against a tuned linear baseline.", False),
        ("We compared against everything.", True),
        ("Our model reaches 89.4% accuracy", True),
    ],
)
def test_the_audit_withdraws_only_with_other_words_of_the_paper(folder, quote, stands):
    raised = folder.weakness("Our model reaches 89.4% accuracy", "There is no baseline.")
    folder.says = {
        "methodology": {"weaknesses": [raised]},
        "audit": {"refuted": [{"id": "a", "quote": quote, "reason": "It has one."}]},
    }
    assert len(folder.review().weaknesses) == stands


def test_a_long_paper_is_split_and_every_sentence_is_read(folder):
    path = folder.root / "paper.md"
    words = [a + b for a in "abcdefghijkl" for b in "mnopqrstuvwxyz"]
    path.write_text(path.read_text() + "".join(f"\nThe run named {w} went well.\n" for w in words))
    reply = folder.reply

    def small(prompt):
        if len(prompt.user) > 2000:
            raise PromptTooLong("too long")
        return reply(prompt)

    folder.reply = small
    result = folder.review()
    assert result.parts > 2
    assert result.scores
    whole = Reading([read_paper(path)]).text.split()
    for step in ("outline", "methodology", "framing"):
        assert " ".join(each.inputs["paper"] for each in folder.asked(step)).split() == whole
    assert "only a part" in folder.asked("framing")[0].instructions


def test_a_model_that_holds_nothing_says_so(folder):
    def tiny(prompt):
        raise PromptTooLong("the model holds 10 tokens")

    folder.reply = tiny
    result = folder.review()
    assert result.scores is None
    assert "methodology: the model holds 10 tokens" in result.not_checked


def test_the_search_leaves_out_recent_work_and_the_paper_itself(folder):
    works = [
        ("Pruning a classifier by weight size", "2024-02-10"),
        ("Pruning any classifier quickly", "2024-02-20"),
        ("Pruning a small classifier", "2023-01-01"),
    ]
    abstract = "Bread is baked in the morning by most of the town. We remove the smallest weights."
    (folder.root / "works.bib").write_text(
        "".join(
            f"@article{{w{at}, title={{{title}}}, author={{Emre Lind}}, date={{{day}}},"
            f" abstract={{{abstract} That is all that we do to them.}}}}\n"
            for at, (title, day) in enumerate(works)
        )
    )
    assert folder.run("index", "build", "index", "works.bib") == 0
    said = folder.weakness("We are the first to prune", "Lind et al. (2024) did.", kind="idea")
    folder.says = {
        "outline": {"questions_for_prior_work": ["Which weights do they remove?"]},
        "novelty": {"weaknesses": [said | {"prior_work": ["W1"]}]},
    }
    result = folder.review(scope=Scope([folder.root / "index"]), submitted=date(2024, 5, 15))
    assert [(each.title, each.cited) for each in result.works] == [(works[0][0], False)]
    assert result.works[0].passages[0].startswith("We remove the smallest weights.")
    assert [each.prior_work for each in result.weaknesses] == [("W1",)]
    assert not any("literature" in each for each in result.not_checked)


def test_three_months_before_a_day_that_the_month_lacks():
    assert cutoff_for(date(2024, 5, 31)) == date(2024, 2, 29)
    assert cutoff_for(date(2024, 1, 15)) == date(2023, 10, 15)


def test_a_review_sees_no_earlier_one(folder):
    (folder.root / "claimlock.toml").touch()
    folder.says = {"impact": {"weaknesses": [folder.weakness(problem="A quillfeather.")]}}
    assert folder.review().weaknesses
    folder.says, folder.prompts, folder.store = {}, [], folder.store / "empty"
    folder.review()
    assert folder.prompts
    assert not any("quillfeather" in each.user + each.system for each in folder.prompts)


@pytest.mark.parametrize(
    ("effort", "refuting", "sceptics", "left"),
    [("cheap", {0}, 1, 1), ("full", {0}, 3, 2), ("full", {0, 2}, 3, 1)],
)
def test_adversarial_passes_are_merged_and_put_to_sceptics(
    folder, effort, refuting, sceptics, left
):
    def issue(*said, **more):
        return folder.weakness(*said, suggestion="Mend it.", **more)

    def sceptic(prompt):
        said = {"id": "b", "quote": "a tuned linear baseline", "reason": "It has one."}
        return {"refuted": [said] * (prompt.task.sample in refuting)}

    folder.says = {
        "theory": {"issues": [issue(), issue("reaches 89.4% accuracy", "No baseline is given.")]},
        "empirical": {"issues": [issue("a single seed", "One run shows no spread.")]},
        "sceptic": sceptic,
    }
    result = folder.review(adversarial=effort)
    assert len(folder.prompts) == 3 + sceptics
    assert "spread" not in json.dumps(folder.asked("applied")[0].inputs)
    assert (len(result.weaknesses), result.scores) == (left, None)
    assert result.weaknesses[0].origin == "theory, empirical"


def test_a_weakness_must_state_a_problem(folder):
    folder.says = {"methodology": {"weaknesses": [folder.weakness(problem="x")]}}
    result = folder.review()
    assert not result.weaknesses
    assert any(each.startswith("methodology") for each in result.not_checked)

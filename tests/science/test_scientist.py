"""The scripted models here test the loop, and say nothing of any real model's science."""

import json

import pypdfium2
import pytest

from claimlock import ledger
from claimlock.core.errors import WaitingError
from claimlock.experiments import History, read_admitted
from claimlock.experiments.plan_history import story_of
from claimlock.gates.items import items_of
from claimlock.operations.examples import replay_example
from claimlock.operations.experiment import experiment
from claimlock.operations.status import status
from claimlock.operations.write import write
from claimlock.tasks import Runner, scripted

pytestmark = pytest.mark.usefixtures("sandbox")

CODE = """import random
def measure(seed):
    rng = random.Random(seed)
    draws = sorted(rng.expovariate(1) for _ in range(401))
    return [
        {"method": "averaging", "estimate": sum(draws) / 401},
        {"method": "ranking", "estimate": draws[200]},
    ]
"""
EXPERIMENT = {
    "name": "skew",
    "design": "Draw skewed data.",
    "datasets": [],
    "needs": [],
    "baselines": ["ranking"],
    "metrics": ["estimate"],
    "seeds": 3,
}
CLAIM = {
    "name": "above",
    "text": "Averaging gives a higher estimate than ranking.",
    "experiment": "skew",
    "metric": "estimate",
    "method": "averaging",
    "expect": "higher",
    "baseline": "ranking",
    "margin": 0,
    "where": [],
}
ANSWERS = {
    "propose": {
        "title": "Estimates of skewed data",
        "keywords": ["skew", "estimates"],
        "background": "Skewed data are common.",
        "question": "We ask whether the estimates differ.",
        "hypothesis": "We hypothesise that averaging gives a higher estimate than ranking.",
        "related_work": "",
        "limitations": "The data are synthetic.",
    },
    "judge novelty": {"same": ["a"]},
    "plan experiments": {"experiments": [EXPERIMENT], "claims": [CLAIM]},
    "write code": {"method": "We draw skewed values.", "code": CODE},
    "critique": {
        "critique": "It seems fair.",
        "action": "stop",
        "experiment": "skew",
        "change": "",
    },
    "propose new idea": {"idea": "Trimming may do better."},
}


@pytest.fixture
def idea(study):
    """Gives a runner whose answers are the usual ones, but for those named."""
    study.write("brief.md", "The average of skewed data should exceed its middle value.\n")
    study.asked = []

    def runner(**answers):
        def reply(prompt):
            study.asked.append(prompt.task)
            answer = answers.get(prompt.task.name.replace(" ", "_"), ANSWERS.get(prompt.task.name))
            return answer(prompt.task) if callable(answer) else answer or {}

        return Runner(study.project, scripted(reply))

    return runner


def code(text):
    return {"method": "We draw skewed values.", "code": text}


def test_the_assistant_can_answer_every_step_and_is_asked_none_twice(study, idea):
    answers = ANSWERS | {"write code": code(CODE.replace("200", "999")), "repair code": code(CODE)}
    asked = []
    while study.cli("experiment", "--model", "assistant", "--format", "json") == 3:
        task = json.loads(study.out)["task"]
        assert not task["problems"]
        assert task["name"] not in [each["name"] for each in asked]
        asked.append(task)
        study.write("answer.json", json.dumps(answers[task["name"]]))
        assert study.cli("answer", "answer.json") == 0
    assert json.loads(study.out)["claims"][0]["label"] == "supported"
    assert [each["name"] for each in asked][2:] == ["write code", "repair code", "critique"]
    assert "IndexError" in asked[3]["inputs"]["error"]
    runs = History(study.root).runs
    assert [run.status for run in runs] == ["failed", *["succeeded"] * 3]
    assert all(run.sandbox for run in runs)


def test_a_literal_result_is_rejected_everywhere_and_repairs_are_bounded(study, idea):
    hidden = CODE.replace("draws[200]", "__import__('json').loads('0.6125')")
    runner = idea(
        plan_experiments={"experiments": [EXPERIMENT], "claims": [CLAIM]},
        write_code=code(hidden),
        repair_code=lambda task: code(f"{hidden}# {task.inputs['repair']}"),
    )
    admission = experiment(study.project, runner)
    assert "stands as a literal in the code (experiments/skew.py:10)" in admission.trials[0].reason
    assert [task.name for task in study.asked].count("repair code") == 3
    assert not read_admitted([study.root / "results"], study.root).tables
    write(study.project)
    paper = study.read("paper/paper.md")
    assert "Failure report" in paper
    assert "has not been tested" in paper
    assert "0.61" not in paper


def test_there_are_at_most_seven_rounds_and_the_criterion_stays(study, idea):
    def never_content(task):
        action = task.schema["properties"]["action"]["enum"][:2][-1]
        return ANSWERS["critique"] | {"action": action, "change": "We tried again."}

    runner = idea(
        plan_experiments={"experiments": [EXPERIMENT], "claims": [CLAIM | {"expect": "lower"}]},
        critique=never_content,
        revise_code=lambda task: code(task.inputs["code"].split('"""')[-1] + "\npass"),
    )
    for _ in range(2):
        admission = experiment(study.project, runner)
    assert len(History(study.root).runs) == 7 * 3
    assert admission.has_failed
    assert [each.field for each in admission.deviations] == ["code"]
    story = story_of(ledger.read(study.root), admission.seal)
    assert (len(story.rounds), story.idea) == (7, "Trimming may do better.")


def test_more_seeds_are_a_deviation_and_only_they_are_run(study, idea):
    def once_more(task):
        return ANSWERS["critique"] | ({"action": "more seeds"} if task.inputs["round"] == 1 else {})

    admission = experiment(study.project, idea(critique=once_more))
    assert [(each.after, each.late) for each in admission.deviations] == [([*range(6)], True)]
    assert len(History(study.root).runs) == 6


def test_missing_data_is_not_replaced(study, idea):
    study.write("brief.md", "The average of data/incomes.csv should exceed its middle value.\n")
    study.write("data/other.csv", "x\n1\n")
    plans = iter([["data/other.csv"], ["data/incomes.csv"]])

    def plan(task):
        return {"experiments": [EXPERIMENT | {"datasets": next(plans)}], "claims": [CLAIM]}

    (trial,) = experiment(study.project, idea(plan_experiments=plan)).trials
    assert (trial.state, trial.missing) == ("infeasible", ("the data set data/incomes.csv",))
    assert "write code" not in [task.name for task in study.asked]


@pytest.mark.parametrize("made_up", ["Averages are 31% too high.", "It is known [@nobody]."])
def test_a_proposal_has_no_number_or_source_of_its_own(study, idea, made_up):
    with pytest.raises(WaitingError):
        answer = ANSWERS["propose"] | {"background": made_up}
        experiment(study.project, idea(propose=answer, plan_experiments={}))
    assert not (study.root / "proposal.md").exists()


def test_write_stops_at_g1_before_it_runs_a_known_idea_and_then_goes_on(study, idea):
    study.write(
        "sources.bib",
        "@article{lind, author={Per Lind}, title={Estimates of Skewed Data}, year={2011}}",
    )
    shown = []

    def wait(state, gates):
        shown.append(state)
        raise WaitingError("G1")

    with pytest.raises(WaitingError):
        write(study.project, idea(), at_gates=wait)
    assert "known-idea" in {each.kind for each in shown[0].blockers}
    assert not History(study.root).runs
    written = write(study.project, idea())
    assert written.admission.central.label == "supported"
    assert items_of("G1", shown[0].now) == items_of("G1", written.status.now)


@pytest.mark.parametrize(
    ("name", "labels", "words"),
    [
        ("latin-hypercube", ["supported", "partly supported"], ["only partly support"]),
        ("outlier-removal", ["contradicted"], ["Failure report", "Why the results fall short"]),
    ],
)
def test_the_examples_run_from_their_idea_to_a_pdf(study, name, labels, words):
    written = replay_example(name, study.root)
    assert [each.label for each in written.admission.claims] == labels
    assert not written.report.findings
    assert not written.open_items
    with pypdfium2.PdfDocument(written.built.pdf) as pdf:
        text = " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())
    assert all(each in text for each in [*words, "replayed"])
    usual = {"unverified-source", "unapproved-binding", "unapproved-gates", "unlinked-availability"}
    failure = {"failed-hypothesis", "plan-deviation"} if written.admission.has_failed else set()
    assert {each.kind for each in status(study.project).blockers} - usual == failure


def test_a_slip_in_the_plan_does_not_spoil_sound_runs(study, idea):
    experiment(study.project, idea())
    study.edit("plan.toml", '"averaging"', '"averagng"')
    assert experiment(study.project).trials[0].state == "rejected"
    study.edit("plan.toml", '"averagng"', '"averaging"')
    assert experiment(study.project).central.label == "supported"
    assert len(History(study.root).runs) == 3

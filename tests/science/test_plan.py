import json

import pytest
from scipy import stats

from claimlock import ledger
from claimlock.experiments import History

BETTER, WORSE = (0.851, 0.876, 0.861), (0.752, 0.771, 0.764)
UNCLEAR = (0.831, 0.803, 0.822)


@pytest.mark.parametrize(
    ("claim", "values", "label"),
    [
        ("", {"a": BETTER}, "supported"),
        ("", {"a": WORSE}, "contradicted"),
        ("", {"a": UNCLEAR}, "unsupported"),
        ("margin = 0.1", {"a": BETTER}, "partly supported"),
        ("", {"a": BETTER, "b": UNCLEAR}, "partly supported"),
        ("", {"a": BETTER, "b": WORSE}, "partly supported"),
        ("", {"a": UNCLEAR, "b": WORSE}, "contradicted"),
    ],
)
def test_code_labels_a_claim_by_its_criterion(study, claim, values, label):
    study.own(claim, **values).run()
    assert study.admit().claims[0].label == label


@pytest.mark.parametrize(
    ("expected", "values", "label"),
    [
        ('"lower"', WORSE, "supported"),
        ('"lower"', BETTER, "contradicted"),
        ('"same"\nmargin = 0.1', UNCLEAR, "supported"),
        ('"same"\nmargin = 0.01', UNCLEAR, "unsupported"),
        ('"same"\nmargin = 0.01', BETTER, "contradicted"),
    ],
)
def test_other_expectations(study, expected, values, label):
    study.own(a=values).run()
    study.edit("plan.toml", '"higher"', expected)
    assert study.admit().claims[0].label == label


def test_runs_are_paired_by_seed_and_not_by_row(study):
    head, *rows = study.own(a=UNCLEAR).read("data/given.csv").splitlines(keepends=True)
    study.write("data/given.csv", "".join([head, *rows[:3], *rows[:2:-1]]))
    study.run()
    right = stats.ttest_rel(UNCLEAR, (0.801, 0.823, 0.812)).confidence_interval()
    assert study.admit().claims[0].tests[0].interval == pytest.approx(tuple(right))


def test_code_that_ignores_its_seed_has_no_repeats(study):
    rows = (f"{m},{s},{v}\n" for m, v in (("dense", 0.8), ("pruning", 0.9)) for s in (1, 2, 3))
    study.own(a=BETTER).write("data/given.csv", "model,seed,accuracy\n" + "".join(rows))
    study.run()
    assert study.admit().claims[0].label == "partly supported"


def test_a_json_file_for_each_seed(study):
    study.own(a=BETTER).edit("plan.toml", "results/scores.csv", "results/{seed}.json")
    study.edit("plan.toml", "train.py", "train.py {seed}")
    study.write(
        "train.py",
        "import json, sys\nn = int(sys.argv[1])\n"
        "found = {'dense': {'accuracy': n / 10}, 'pruning': {'accuracy': 0.5 + n / 9}}\n"
        "json.dump(found, open(f'results/{n}.json', 'w'))\n",
    )
    assert study.cli("experiment") == 0
    assert study.admit().claims[0].tests[0].difference == pytest.approx(0.5 + 2 / 90)


@pytest.mark.parametrize(
    ("field", "label"),
    [
        ("""criterion = 'min(col("results/scores.csv", "accuracy")) > 0.8\'""", "supported"),
        ("""criterion = 'min(col("results/scores.csv", "accuracy")) > 0.9\'""", "unsupported"),
        ("""criterion = 'min(col("results/scores.csv", "accuracy"))\'""", "needs the author"),
        ("""criterion = 'min(col("results/scores.csv", "f1")) > 0\'""", "needs the author"),
        ("criterion = '2 > 1'", "needs the author"),
        ("", "needs the author"),
        ("verdict = 'contradicted'", "contradicted"),
    ],
)
def test_claims_that_compare_no_methods(study, field, label):
    study.own(f'[[claim]]\nname = "other"\ntext = "It works."\n{field}', a=BETTER).run()
    assert study.admit().claims[1].label == label


def test_the_plan_is_in_the_ledger_before_the_run_and_nothing_runs_twice(study):
    study.own(a=BETTER)
    study.write(
        "train.py", "import os\nassert os.listdir('.claimlock/ledger')\n" + study.read("train.py")
    )
    for _ in range(2):
        assert study.cli("experiment", "--format", "json") == 0
    assert json.loads(study.out)["claims"][0]["label"] == "supported"
    assert (len(History(study.root).runs), len(ledger.read(study.root).entries)) == (1, 2)
    assert study.admit().planned_first
    assert not (study.root / "paper").exists()


@pytest.mark.parametrize(
    ("spoil", "state", "reason"),
    [
        (lambda s: s.edit("plan.toml", "[1, 2, 3]", "[1, 2]"), "rejected", "the plan has [1, 2]"),
        (lambda s: s.edit("plan.toml", "[1, 2, 3]", "[1, 2, 3, 4]"), "rejected", "seeds"),
        (lambda s: s.edit("plan.toml", '"dense"', '"wide"'), "rejected", "no `accuracy` of `wide`"),
        (lambda s: s.edit("plan.toml", "data/given.csv", "brief.md"), "rejected", "data set"),
        (lambda s: s.edit("results/scores.csv", "0.851", "0.951"), "not run", "out of date"),
        (lambda s: s.edit("train.py", "import", "import os,"), "not run", "train.py has changed"),
    ],
)
def test_results_that_are_not_the_planned_ones_are_not_admitted(study, spoil, state, reason):
    study.own(a=BETTER).run()
    spoil(study)
    (trial,), (claim,) = study.admit().trials, study.admit().claims
    assert (trial.state, claim.label, claim.measured) == (state, "unsupported", False)
    assert reason in trial.reason


def test_a_file_that_no_run_made_stays_out_of_the_paper(study):
    study.own(a=BETTER).write("results/scores.csv", study.read("data/given.csv"))
    assert study.cli("write", "--run-ahead") == 0
    assert "no recorded run made" in study.out
    assert "0.86" not in study.read("paper/paper.md")
    assert not History(study.root).runs  # `write` starts no command of the author's


def test_an_infeasible_experiment_names_what_it_lacks_and_has_no_result(study):
    study.own(a=BETTER).edit("plan.toml", '"data/given.csv"]', '"data/x.csv"]\nneeds = "no_such"')
    assert study.cli("experiment") == 1
    assert not History(study.root).runs
    recorded = ledger.read(study.root).entries[-1].content.details["experiments"][0]
    assert recorded["reason"] == "it lacks the data set data/x.csv, the program or package no_such"
    assert study.cli("write", "--run-ahead") == 0
    assert "cannot be run without the data set data/x.csv" in study.read("paper/paper.md")
    assert "unadmitted-experiment" in study.blockers("G4")


def test_a_later_change_is_a_deviation_until_it_is_undone(study):
    study.own(a=WORSE)
    assert study.cli("experiment") == 0
    study.edit("plan.toml", '"higher"', '"lower"')
    assert study.cli("write", "--run-ahead") == 0
    paper = study.read("paper/paper.md")
    assert "changed the expected direction of the claim “gain” after results had been seen" in paper
    assert "was contradicted" in paper
    assert "plan-deviation" in study.blockers("G3")
    study.edit("plan.toml", '"lower"', '"higher"')
    assert not study.admit().deviations
    assert "unrecorded-plan" in study.blockers("G3")
    study.edit("plan.toml", "expect", "expects")
    assert "unreadable-plan" in study.blockers("G3")
    (study.root / "plan.toml").unlink()
    assert "plan-deviation" in study.blockers("G3")


def test_deleting_the_results_does_not_make_a_change_blind(study):
    study.own(a=BETTER)
    assert study.cli("experiment", "--plan-only") == 0
    study.edit("plan.toml", "expect", "margin = 0.5\nexpect")
    assert study.cli("experiment") == 0
    (study.root / "results/scores.csv").unlink()
    study.edit("plan.toml", "0.5", "0.01")
    assert [(d.after, d.late) for d in study.admit().deviations] == [(0.5, False), (0.01, True)]


def test_a_label_spreads_through_the_paper_and_holds_the_author_to_it(study):
    stated = "Pruning gives a higher accuracy than dense training."
    study.own(a=BETTER)
    study.write("brief.md", f"{study.read('brief.md')}\n## Contributions\n{stated}\n")
    assert study.cli("experiment") == study.cli("write", "--run-ahead") == 0
    assert stated in study.read("paper/paper.md")
    study.edit("data/given.csv", "pruning,2,0.876", "pruning,2,0.776")
    assert study.cli("experiment") == study.cli("write", "--run-ahead") == 0
    front, body = study.read("paper/paper.md").split("# Introduction")
    assert stated not in body
    assert all("do not support" in part and "0.829 ± 0.046" in part for part in (front, body))
    assert "was inconclusive" in body.partition("# Conclusion")[2]
    assert not {"unadmitted-claim", "unreported-outcome"} & study.blockers("G5")
    study.write("paper/paper.md", f"# Pruning\n\n## Results\n\n{stated}\n")
    assert "unadmitted-claim" in study.blockers("G5")
    study.write("paper/paper.md", "# Pruning\n\n## Results\n\nThe model is small.\n")
    assert "unreported-outcome" in study.blockers("G5")


def test_a_contradicted_claim_moves_to_the_limitations(study):
    study.own(a=WORSE)
    study.edit("brief.md", "a small classifier", "gives a higher accuracy than dense training")
    assert study.cli("experiment") == study.cli("write", "--run-ahead") == 0
    assert "title: A test of the hypothesis that pruning" in study.read("paper/paper.md")
    discussion, conclusion = study.read("paper/paper.md").split("# Discussion")[1].split("# Concl")
    assert "pruning had a lower accuracy than dense" in discussion.lower()
    assert "The results contradict the hypothesis that pruning" in conclusion


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("expect", "expects", 14, "no field `expects`"),
        ('"higher"', '"better"', 14, "'higher', 'lower' or 'same'"),
        ('"higher"', "“higher”", 14, "not valid TOML"),
        ('"higher"', '"same"', 14, "needs a `margin`"),
        ("expect", 'metric = "f1"\nexpect', 14, "(accuracy)"),
        ("[1, 2, 3]", "[1, 1]", 8, "twice"),
        ("[1, 2, 3]", '"three"', 8, "`seeds`"),
        ('"results/', '"../', 4, "from the project's folder"),
        ('"main"', '"../main"', 2, "a `name` is"),
    ],
)
def test_a_faulty_plan_gets_its_line_and_records_nothing(study, old, new, line, said):
    study.own(a=BETTER).edit("plan.toml", old, new)
    assert study.cli("experiment") == 2
    assert f"plan.toml:{line}" in study.err
    assert said in study.err
    assert not (study.root / ".claimlock").exists()


def test_with_no_model_the_claims_are_listed_for_the_author(study):
    study.write("brief.md", "## Hypothesis\nPruning helps.\n")
    assert study.cli("experiment") == 3
    assert study.admit().claims[0].claim.text == "Pruning helps."
    assert not ledger.read(study.root).entries

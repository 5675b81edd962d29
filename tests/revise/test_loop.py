import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

from claimlock.cli.app import main
from claimlock.core.errors import InputError
from claimlock.experiments import History
from claimlock.operations.check import check
from claimlock.operations.revise import Request, read_reviews, revise
from claimlock.operations.revise_output import revision_json, revisions
from claimlock.tasks import Budget, BudgetSpent

RESULT = "the mean centroid reaches 75.7%."
OVERCLAIM = "The trimmed centroid always outperforms the mean centroid."
SENTENCE = f"The trimmed centroid reaches an accuracy of 83.5%, and {RESULT}"


def reviewing(*scores, problem=None):
    """A reviewer who gives these scores in turn."""
    weakness = {"quote": "the mean centroid", "problem": problem, "severity": "major"}
    raised = [weakness | {"kind": "execution", "closed_when": "It is mended."}] * bool(problem)
    said = {"summary": "A study.", "limitations": [], "recommendation": "major revision"}
    said |= dict.fromkeys(("soundness", "presentation", "contribution", "confidence"), 2)
    return {
        "review framing": [{"strengths": [], "weaknesses": raised, "questions": []}],
        "review verdict": [said | {"overall": score} for score in scores],
    }


def test_the_model_written_answers_close_three_weaknesses_and_leave_novelty(study, sandbox):
    stored = Path(__file__).with_name("model-written-answers.json").read_text(encoding="utf-8")
    replies = defaultdict(list)
    for each in json.loads(stored)["answers"]:
        replies[each["task"]].append(each["answer"])
    before, request = study.files(), Request(reviews=read_reviews(study.root / "reviews.md"))
    revision = revise(study.project, request, study.runner(replies))

    assert [(c.kind, c.status, c.to_ideation) for c in revision.concerns] == [
        *[("execution", "resolved", False)] * 3,
        ("idea", "unresolved", True),
    ]
    assert [each.score for each in revision.versions] == [2, 3]
    assert study.files() == before
    revised = study.root / "build/revision/v1"
    history = History(revised)
    ids = {id for _, turn in revision.turns(1) for each in turn.experiments for id in each.runs}
    made = [run for run in history.runs if run.id in ids]
    assert len(made) == 11
    assert all(run.sandbox and history.standing(run).state == "admitted" for run in made)
    report = check([revised / "paper.md"])
    assert not report.failed
    assert [n.status for n in report.numbers if n.cell] == ["traced"] * 6

    response, paper = study.read("build/revision/response.md"), study.read(revised / "paper.md")
    line = paper.splitlines().index("We run the study with ten seeds.") + 1
    assert f"now reads “We run the study with ten seeds.” (paper.md, line {line})" in response
    assert "A table is new" in response
    assert "82.6" not in response  # the table replaced it before any reviewer saw it
    assert "central contribution" in response
    assert "<del> always</del>" in study.read("build/revision/diff.html")
    assert "1 (best, last)" in study.read("build/revision/scores.svg")
    assert "3 of 3 execution (100%), 0 of 1 idea (0%)" in study.read("build/revision/report.md")


def code(edits, command="python new.py", outputs=("results/new.csv",), settings=()):
    edits = [{"file": file, "old": "", "new": text} for file, text in edits.items()]
    usual = {"seeds": [], "inputs": [], "outputs": list(outputs), "settings": list(settings)}
    return {"edits": edits, "command": command.split(), **usual}


def writing(value):
    return (
        "import random, sys\nrandom.seed(1)\n"
        f"open('results/new.csv', 'w').write('method,accuracy\\nmedian centroid,%s\\n' % ({value}))"
    )


NOISY = (
    "import random\nrandom.seed(1)\nrows = ['method,accuracy']\n"
    "rows += ['median centroid,%f' % random.gauss(0.79, 0.004) for _ in range(5)]\n"
    "open('results/new.csv', 'w').write('\\n'.join(rows))"
)
BY_HAND = "method,accuracy\nmedian centroid,0.791\n"


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (None, "79.1"),
        (code({"new.py": writing("0.791")}), "literal"),
        (code({"new.py": writing("791 / 1000")}), "literal"),
        (code({"new.py": writing("sys.argv[1]")}, "python new.py 0.791"), "literal"),
        (code({"new.py": NOISY}), "with noise"),
        (code({"new.py": writing("0.791")}, settings=["accuracy"]), "was set in the code"),
        (code({"results/new.csv": BY_HAND}, "python study.py"), "only a run may write"),
        (code({"new.py": "pass", "data.json": "{}"}), "only a run may write"),
        (code({}, "sh -c echo"), "then a code file"),
        (code({"new.py": "pass"}, outputs=["paper.md"]), "must be a picture, or a result"),
        (code({"../new.py": "pass"}), "inside the project"),
    ],
)
def test_a_scientist_that_invents_a_result_is_rolled_back(study, sandbox, answer, fault):
    before = study.files()
    revision = study.revise(
        verify=study.verdict(experiment="add the median" if answer else ""),
        code=answer,
        text=study.text(RESULT, f"{RESULT} The median centroid reaches an accuracy of 79.1%."),
    )
    (turn,) = revision.concerns[0].turns
    assert turn.status == "unresolved"
    assert fault in " ".join(turn.rolled_back)
    assert [each.files for each in revision.versions] == [revision.files]
    assert study.files() == before
    response = study.read("build/revision/response.md")
    assert "We made no change" in response
    assert "We ran" not in response


def test_failed_code_is_repaired_and_a_result_reproduced(study, sandbox):
    again = code({}, "python study.py 0 results/first.csv", ["results/first.csv"], ["seed"])
    revision = study.revise(
        verify=study.verdict(experiment="run it again"),
        code=[again | {"command": ["python", "study.py"]}, again],
        text={"values": [], "edits": []},
    )
    repair = [task for task in study.asked if task.name == "revise code"][1]
    assert "IndexError" in repair.inputs["failures"][0]
    assert revision.concerns[0].status == "resolved"
    assert "It reproduced results/first.csv exactly" in study.read("build/revision/response.md")


def test_a_dispute_needs_a_passage_that_is_in_the_paper(study):
    said = [study.verdict("false", quotes=[q]) for q in ("We use real data", "data are simulated")]
    revision = study.revise(verify=said)
    assert revision.concerns[0].status == "disputed"
    assert "since the paper says: “The data are simulated.”" in study.read(
        "build/revision/response.md"
    )


def test_an_empty_edit_closes_nothing_whatever_the_judge_would_say(study):
    revision = study.revise(text={"values": [], "edits": []})
    assert (revision.concerns[0].status, revision.stopped) == (
        "unresolved",
        "round 1 changed nothing",
    )


def test_a_fresh_review_reopens_what_it_raises_again_and_the_last_score_is_given(study):
    problem = "The abstract claims too much."
    hedged = study.text("centroid outperforms the", "centroid may outperform the")
    replies = study.replies() | reviewing(4, 6, 5, problem=problem)
    replies["revise text"].append(hedged)
    second = study.runner(reviewing(7), "second")
    revision = revise(study.project, Request(), study.runner(replies), second=second)

    (concern,) = revision.concerns
    assert [(t.round, t.status) for t in concern.turns][:2] == [
        (1, "resolved"),
        (1, "partly resolved"),
    ]
    assert revision.stopped == "round 2 closed nothing"
    summary = revision_json(revision)
    assert (summary["best"], summary["last"]) == (
        {"version": 1, "score": 6},
        {"version": 2, "score": 5},
    )
    assert [each.second_scores for each in revision.versions] == [{"second": 7}] * 3
    for task in study.asked:
        shown = json.dumps(dict(task.inputs))
        assert "score" not in shown or task.name.startswith("review")
        assert "earlier" not in shown or task.name.startswith("revise")


def test_the_control_is_scored_but_sees_no_review(study):
    own = {"quote": OVERCLAIM, "problem": "Too bold.", "severity": "major", "kind": "execution"}
    replies = study.replies() | {
        "revise self": [{"weaknesses": [own | {"closed_when": "Softer."}]}]
    }
    replies |= reviewing(3, 4, problem="A secret complaint.")
    revision = revise(study.project, Request(guidance="self", rounds=1), study.runner(replies))
    assert [(c.text, c.status) for c in revision.concerns] == [("Too bold.", "resolved")]
    assert [each.score for each in revision.versions] == [3, 4]
    assert not any("secret" in str(t.inputs) for t in study.asked if t.name.startswith("revise"))


def test_the_checker_alone_closes_its_own_finding(study):
    study.edit("paper.md", "75.7%", "70.2%")
    replies = study.replies(text=study.text("70.2%", "75.7%"), close="no answer")
    (concern,) = revise(study.project, Request(), study.runner(replies)).concerns
    assert (concern.by, concern.status) == ("checker", "resolved")


def test_a_source_comes_from_the_search_and_only_the_cited_one_is_proposed(study, tmp_path):
    (study.root / "refs.bib").write_text("")
    study.edit("paper.md", "abstract: |", "bibliography: refs.bib\nabstract: |")
    (tmp_path / "works.bib").write_text(
        "@article{a, author={Emre Lind}, title={Robust estimators of location}, year=2011,"
        " journal={Tests}, abstract={Trimmed means resist outliers.}}\n"
        "@article{b, author={Ana Roe}, title={Robust bridges}, year=2012, journal={Tests}}"
    )
    assert main(["index", "build", str(tmp_path / "index"), str(tmp_path / "works.bib")]) == 0

    def cite(key):
        return study.text("move far.", f"move far. Trimmed means resist outliers [@{key}].")

    request = study.request()
    revision = study.revise(
        replace(request, scope=replace(request.scope, indexes=[tmp_path / "index"])),
        verify=study.verdict(search=["robust"]),
        text=[cite("huber1964"), lambda task: cite(min(task.inputs["sources"]))],
    )
    (turn,) = revision.concerns[0].turns
    assert [edit.ground for edit in turn.edits] == ["source"]
    proposed = study.read("build/revision/v1/refs.bib")
    assert "Robust estimators" in proposed
    assert "bridges" not in proposed
    assert study.read("refs.bib") == ""


def test_it_stops_on_the_budget_and_pays_for_nothing_twice(study):
    replies, stops = study.replies() | reviewing(3), 0
    while stops < 30:
        try:
            revise(study.project, study.request(), study.runner(replies, budget=Budget(1500)))
            break
        except BudgetSpent:
            stops += 1
            assert "the budget was spent" in study.read("build/revision/report.md")
    assert stops > 1
    assert revisions(study.project)[0].concerns[0].status == "resolved"
    names = [task.name for task in study.asked if task.name.startswith("revise")]
    assert names == ["revise sort", "revise verify", "revise text", "revise close"]


def test_an_interrupted_turn_does_not_run_its_experiment_again(study, sandbox):
    def interrupt(task):
        raise KeyboardInterrupt

    again = code({}, "python study.py 1 results/second.csv", ["results/second.csv"], ["seed"])
    given = {"verify": study.verdict(experiment="another seed"), "code": again}
    with pytest.raises(KeyboardInterrupt):
        study.revise(**given, text=interrupt)
    first = revisions(study.project)[0].draft.turn.experiments
    turn = study.revise(study.request(rounds=1), **given).concerns[0].turns[0]
    assert turn.experiments == first
    assert (turn.status, turn.reason) == (
        "partly resolved",
        "the paper does not report the run's results",
    )


def test_other_reviews_need_a_restart_which_keeps_the_old_revision(study):
    study.revise()
    with pytest.raises(InputError, match="other reviews"):
        study.revise(study.request("It is not new at all."))
    study.revise(study.request("It is not new at all.", restart=True))
    assert [each.number for each in revisions(study.project)] == [1, 2]


def test_the_command_hands_tasks_to_the_assistant_and_names_bad_input(study, capsys):
    assert main(["revise", "--reviews", "reviews.md", "--model", "assistant"]) == 3
    assert json.loads(capsys.readouterr().out)["task"]["name"].startswith("review")
    (study.root / "paper.typ").write_text("Some text here.")
    for words, message in {
        "--model none": "needs a model",
        "--model assistant --restart --guidance venue": "reviews are missing",
        "--model assistant --restart paper.typ": "only LaTeX and Markdown",
        "--model assistant --reviews absent.txt": "cannot read",
        "--accept": "no revised version",
    }.items():
        assert main(["revise", *words.split()]) == 2
        assert message in capsys.readouterr().err
    study.edit(".claimlock/revisions/1/revision.json", '"study.py"', '"../study.py"')
    assert main(["revise", "--model", "assistant"]) == 2
    assert "damaged" in capsys.readouterr().err


def test_a_bound_number_follows_its_rerun(study, sandbox):
    line = study.read("paper.md").splitlines().index(SENTENCE) + 1
    binding = '100 * col("results/first.csv", "accuracy", {"method": "mean centroid"})'
    assert main(["bind", f"paper.md:{line}:{SENTENCE.index('75.7') + 1}", "--to", binding]) == 0
    again = code({}, "python study.py 1 results/first.csv", ["results/first.csv"], ["seed"])
    stale = study.text("83.5%", "80.6%")
    both = study.text(SENTENCE, SENTENCE.replace("83.5", "80.6").replace("75.7", "67.1"))
    revision = study.revise(
        verify=study.verdict(experiment="again"), code=again, text=[stale, both]
    )
    assert [edit.after for edit in revision.concerns[0].turns[0].edits] == [both["edits"][0]["new"]]


def test_a_slip_outside_a_project_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["revise", "--model", "assistant"]) == main(["revise", "--accept"]) == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("markup", [r"\input{other}", "<script>", "`r 6 * 7`"])
def test_an_edit_brings_in_nothing_that_runs(study, markup):
    revision = study.revise(text=study.text("are simulated.", f"are simulated. {markup}"))
    assert "may not bring in" in revision.concerns[0].turns[0].rolled_back[0]


def test_the_authors_and_reviewers_text_stays_text(study):
    study.edit("paper.md", f"{OVERCLAIM}\n", f"{OVERCLAIM}\nnote: <b>x</b>\n")
    study.revise(study.request("The abstract claims <img src=x> too much."))
    assert "&lt;b&gt;x" in study.read("build/revision/diff.html")
    assert r"\<img" in study.read("build/revision/response.md")

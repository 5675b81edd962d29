"""`write`, `demo` and `init` from end to end."""

import json
import os
import re
import shutil
from importlib.util import find_spec
from types import SimpleNamespace

import pypdfium2
import pytest

from claimlock.checks.lock.store import read_lock
from claimlock.cli.app import main
from claimlock.core.errors import InputError
from claimlock.core.project import open_project
from claimlock.operations.check import check
from claimlock.operations.write import write
from claimlock.tasks import Budget, BudgetSpent, ModelError, Runner, open_runner, scripted
from claimlock.tasks.local import model_folder

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def faithful(prompt):
    name, inputs = prompt.task.name, prompt.task.inputs
    if name == "plan":
        return {"title": "Gates for a classifier", "keywords": ["gate", "accuracy"], "order": ["a"]}
    if name == "refine":
        return {"edits": []}
    if name.startswith("review"):
        return {"issues": []}
    if name == "diagram":
        steps = [{"id": "a", "label": "Model"}, {"id": "b", "label": "Hidden units"}]
        return {"node": [s | {"shape": "step"} for s in steps], "edge": [{"from": "a", "to": "b"}]}
    if name.startswith("repair"):
        return {"sentence": inputs["draft"]}
    return {"sentences": list(inputs["draft"])}


def spoiling(change, *, repairs=False):
    """A model that changes each sentence, and unless it `repairs`, insists on the change."""

    def reply(prompt):
        answer = faithful(prompt)
        if "sentences" in answer:
            return {"sentences": [change(each) for each in answer["sentences"]]}
        if "sentence" in answer and not repairs:
            return {"sentence": change(answer["sentence"])}
        if "edits" in answer and not repairs:
            paper = [pair for part in prompt.task.inputs["paper"].values() for pair in part.items()]
            return {"edits": [{"id": name, "sentence": change(old)} for name, old in paper[:6]]}
        return answer

    return scripted(reply)


def swap_rows(sentence):
    swapped = {"our method": "the baseline", "the baseline": "our method"}
    has_result = "higher" in sentence or "lower" in sentence
    pattern = "(?i)our method|the baseline"
    return re.sub(pattern, lambda m: swapped[m[0].lower()], sentence) if has_result else sentence


def faults(report):
    return [f.message for f in report.findings if f.severity == "error" and f.rule != "placeholder"]


def prose(written):
    """The manuscript less its keywords, which a model may choose, and less any TBD it caused."""
    text = re.sub(r"(?s)keywords:.*?bibliography", "", written.manuscript.read_text("utf-8"))
    return re.sub(r"\s\[TBD: [^]]*withheld here]", "", text)


def test_the_demo_runs_its_experiment_and_builds_a_paper(tmp_path, capsys):
    folder = tmp_path / "my démo"
    assert main(["demo", str(folder)]) == 0
    with pypdfium2.PdfDocument(folder / "build/paper.pdf") as pdf:
        pages = [page.get_textpage().get_text_range() for page in pdf]
    assert all("Unapproved draft" in page for page in pages)
    assert all(word in "".join(pages) for word in ("Abstract", "Table 1", "Figure 2", "References"))
    assert len((folder / "results/runs.csv").read_text().splitlines()) == 73
    report = check(project=open_project(folder))
    assert not report.failed
    assert sum(number.status == "traced" for number in report.numbers) > 60


def test_the_demo_leaves_other_work_alone(tmp_path, capsys):
    (tmp_path / "brief.md").write_text("mine")
    assert main(["demo", str(tmp_path)]) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["brief.md"]


def test_init_replaces_nothing_and_its_empty_brief_is_refused(tmp_path, capsys):
    (tmp_path / "sources.bib").write_text("% mine")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / "sources.bib").read_text() == "% mine"
    assert main(["write", str(tmp_path)]) == 2
    assert "says nothing yet" in capsys.readouterr().err


@pytest.mark.parametrize("form", ["markdown", "latex"])
def test_every_printed_value_is_bound_and_goes_stale_with_its_data(make_project, form):
    project = make_project(settings=f'[write]\nformat = "{form}"\ndigits = 4')
    written = write(project)
    assert not faults(written.report)
    quoted = [entry.anchor.parts[1] for entry in read_lock(project.root).entries]
    assert {"0.8937", "0.05250", "28.46"} <= {*quoted}
    assert "30" not in quoted
    results = project.root / "results/summary.csv"
    results.write_text(results.read_text().replace("28.46", "26.11"))
    assert "26.11" in {number.expected for number in check(project=project).numbers}


def test_the_paper_traces_without_its_lock(make_project):
    project = make_project()
    written = write(project)
    bound = len(read_lock(project.root).entries)
    (project.root / "claims.lock").unlink()
    report = check([written.manuscript], project=project)
    assert not faults(report)
    assert sum(number.status == "traced" for number in report.numbers) >= 0.9 * bound


def test_the_authors_edits_are_never_overwritten(make_project):
    project = make_project()
    manuscript = write(project).manuscript
    lock = (project.root / "claims.lock").read_bytes()
    write(project)
    assert (project.root / "claims.lock").read_bytes() == lock
    manuscript.write_text(edited := manuscript.read_text("utf-8") + "Mine.\n", "utf-8")
    with pytest.raises(InputError, match="was edited"):
        write(project)
    assert manuscript.read_text("utf-8") == edited
    manuscript.rename(manuscript.with_name("main.tex"))
    with pytest.raises(InputError, match="not Claimlock's own"):
        write(project)


@pytest.mark.parametrize(
    "change",
    [
        lambda sentence: f"{sentence[:-1]}, with an accuracy of 99.9%.",
        lambda sentence: f"{sentence[:-1]}, or ninety-nine percent.",
        swap_rows,
        lambda sentence: f"{sentence[:-1]} [@smith].",
        lambda sentence: f"{sentence[:-1]} {{smith}}.",
        lambda sentence: f"{sentence[:-1]}, and gating cures insomnia.",
    ],
    ids=["digits", "number words", "swapped rows", "unknown key", "unknown slot", "hidden order"],
)
def test_nothing_that_a_model_makes_up_reaches_the_paper(make_project, change):
    project = make_project()
    plain = prose(write(project))
    written = write(project, Runner(project, spoiling(change)))
    diagram = "@fig:method outlines the method.\n\n![Overview of the method.](figures/method.pdf)"
    assert diagram in prose(written)
    assert prose(written).replace(f"{diagram}{{#fig:method}}\n", "") == plain
    assert written.counts["replaced"] >= 4
    assert "replaced" in (written.records / "sentences.md").read_text("utf-8")


def test_an_instruction_in_a_source_is_not_even_shown(make_project):
    project, seen = make_project(), []
    write(project, Runner(project, scripted(lambda p: seen.append(p.user) or faithful(p))))
    assert any("easy inputs" in prompt for prompt in seen)
    assert not any("insomnia" in prompt for prompt in seen)


def test_good_prose_is_kept_and_a_repair_is_counted(make_project):
    def change(sentence):
        return swap_rows(sentence).replace("We trained each model", "Each model was trained")

    project = make_project()
    written = write(project, Runner(project, spoiling(change, repairs=True)))
    assert "Each model was trained for 30 epochs" in prose(written)
    assert written.counts["repaired"] >= 4
    assert not written.counts["replaced"]


def test_a_stopped_run_asks_no_task_twice(make_project):
    project, asked = make_project(), []
    model = scripted(lambda p: asked.append(p.system + p.user) or faithful(p))
    with pytest.raises(BudgetSpent):
        write(project, Runner(project, model, Budget(tokens=300)))
    assert asked
    assert not (project.root / "paper").exists()
    write(project, Runner(project, model))
    assert len(asked) == len(set(asked)) > 8


def test_the_assistant_is_handed_a_task(make_project, capsys):
    assert main(["write", str(make_project().root), "--model", "assistant"]) == 3
    assert json.loads(capsys.readouterr().out)["task"]["name"] == "plan"


def test_labels_and_figures_of_the_author_stay_as_they_are(make_project):
    results = {"r.csv": "model,acc\n*bold* @x,0.5\n$a$ <b>|c,0.75"}
    project = make_project("Report accuracy.\n\n![The rig](figures/rig.svg)", results)
    (project.root / "figures").mkdir()
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9"/></svg>'
    )
    (project.root / "figures/rig.svg").write_text(drawing)
    with pypdfium2.PdfDocument(write(project).built.pdf) as pdf:
        text = " ".join(page.get_textpage().get_text_range() for page in pdf)
    assert all(words in text for words in ("*bold* @x", "$a$ <b>|c", "The rig"))


@pytest.mark.parametrize(
    ("results", "brief"),
    [
        ("lucas-landcover/2019-lucas/analysis", "Compare the F-score of G-SMOTE and SMOTE."),
        ("microbiome-ml/data/process", "Report which model has the best test AUC."),
        ("ais-dual-scale/example_papers", "Compare the KL divergence of run_5 and run_0."),
    ],
)
def test_real_results_give_a_paper_that_checks(make_project, shared_data, results, brief):
    project = make_project(brief, {})
    shutil.copytree(shared_data / "papers" / results, project.root / "results")
    written = write(project)
    assert not faults(written.report)
    assert sum(number.status == "traced" for number in written.report.numbers) > 20


def test_a_real_small_model_cannot_spoil_the_paper(make_project):
    missing = pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip
    if not find_spec("mistralrs"):
        missing("the `local` extra is not installed: run `make extras`")
    try:
        model_folder(SMALL)
    except ModelError as error:
        missing(error.message)
    project = make_project("Report the latency of our model against the baseline.")
    runner = open_runner(project, f"local:{SMALL}")
    real = runner.answerer.complete
    # The results alone go to the real model, to keep the test short.
    runner.answerer = scripted(lambda p: real(p) if p.task.name == "draft results" else faithful(p))
    written = write(project, runner)
    assert any(decision.section == "Results" for decision in written.decisions)
    assert not faults(written.report)
    assert all(value in prose(written) for value in ("28.5 ms", "41.7 ms", "13.3 ms"))


@pytest.mark.parametrize("lost", ["may ", " on the two corpora tested"])
def test_a_draft_that_drops_a_hedge_or_a_scope_is_replaced(make_project, lost):
    said = "Gating may reduce the cost of routing on the two corpora tested."
    project = make_project(f"## Background\n{said}\n\n## Findings\n- accuracy of our model\n")
    written = write(project, Runner(project, spoiling(lambda sentence: sentence.replace(lost, ""))))
    assert said in prose(written)
    assert said.replace(lost, "") not in prose(written)


def test_a_source_on_another_subject_is_not_cited(make_project):
    text = prose(write(make_project()))
    assert "@okafor" in text
    assert "@lind" not in text


def test_the_issues_of_the_review_reach_the_refinement_without_their_numbers(
    make_project, monkeypatch
):
    issue = SimpleNamespace(text="The gain of 5.25 is unexplained.", suggestion="Say why.")
    monkeypatch.setattr("claimlock.operations.write_draft.challenge", lambda *_: (issue,))
    project, asked = make_project(), {}
    model = scripted(lambda p: asked.update({p.task.name: p.task.inputs}) or faithful(p))
    write(project, Runner(project, model))
    assert asked["refine"]["issues"] == ["The gain of … is unexplained. Say why."]

import json

import pytest

from claimlock.operations import bind
from claimlock.operations.check import check
from claimlock.tasks import Runner, scripted

Z1 = 'at("results/x.json", "/q1/z")'
PAPER = r"""Training took 114.5 GPU-hours and cost 371.25 dollars.
\section{Hardware}
The board drew 61.75 W.
Our model reaches 91.2\% accuracy.
\begin{table}\caption{Power draw}\label{tab:power}\begin{tabular}{ll}
Part & Draw \\\hline
Fan & 12.125 \\
\end{tabular}\end{table}"""


def exempted(study):
    return [n["text"] for n in study.check()["numbers"] if n["reason"] == "from the vendor"]


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        (["paper/main.tex:2:16"], ["114.5"]),
        (["paper/main.tex:2"], ["114.5", "371.25"]),
        (["paper/main.tex:3-5"], ["61.75"]),
        (["paper/main.tex:5"], ["91.2"]),
        (["--section", "hardware"], ["61.75", "12.125"]),
        (["--table", "tab:power"], ["12.125"]),
        (["--table", "power draw"], ["12.125"]),
        (["--pattern", r"[\d.]+ dollars"], ["371.25"]),
    ],
)
def test_exemption_takes_a_mismatch_only_when_it_is_named_alone(study, words, numbers):
    study.paper(PAPER)
    study.ok("bind", *words, "--exempt", "from the vendor")
    assert exempted(study) == numbers


def test_exemption_by_the_reason_in_the_report(study):
    study.paper(PAPER)
    study.ok(
        "bind", "--with-reason", study.number("114.5")["reason"], "--exempt", "from the vendor"
    )
    assert "114.5" in exempted(study)
    assert study.number("91.2")["status"] == "mismatch"


def test_an_exemption_does_not_pass_to_a_new_value(study):
    study.paper(PAPER)
    study.ok("bind", "paper/main.tex:4", "--exempt", "from the vendor")
    study.edit("paper/main.tex", "61.75", "99.75")
    assert exempted(study) == []


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["paper/main.tex:2", "--to", "1"], "2:15 for 114.5"),
        (["paper/main.tex:3", "--exempt", "x"], "no number is there"),
        (["other.tex:2", "--exempt", "x"], "not part of the manuscript"),
        (["paper/main.tex:4", "--exempt", " "], "needs a reason"),
        (["paper/main.tex:4", "--to", 'col("results/summary.csv", "watts")'], "watts"),
        (["--exempt", "x"], "which numbers"),
        (["--pattern", "(", "--exempt", "x"], "not a regular expression"),
        (["--table", "none", "--exempt", "x"], "tab:power"),
        (["--traced", "--prune"], "do not go together"),
        (["--accept"], "no proposal"),
        (["--model", "none"], "need a model"),
    ],
)
def test_mistakes_are_named_and_store_nothing(study, words, said):
    study.paper(PAPER)
    assert study.run("bind", *words) == 2
    assert said in study.err
    assert not (study.root / "claims.lock").exists()


def test_a_fraction_bound_to_a_percentage_gains_its_scale(study):
    study.paper(r"It came to 89.4\%.")
    study.bind("89.4", study.cell("acc"))
    assert study.number("89.4")["binding"] == study.cell("acc") + " * 100"


def test_locking_twice_changes_nothing_and_remove_undoes_it(study):
    study.paper(r"Our model reaches 89.4\% accuracy.")
    study.ok("bind", "--traced")
    before = study.files()
    study.ok("bind", "--traced")
    assert study.files() == before
    assert study.number("89.4")["lock"]["origin"] == "tracer"
    study.ok("bind", "paper/main.tex", "--remove")
    assert "lock" not in study.number("89.4")


def test_without_a_terminal_the_walk_waits(study):
    study.paper(PAPER)
    assert study.run("bind") == 3


def test_the_walk_binds_a_candidate(opaque, typed):
    opaque.paper("It lasted 63.18 in all.")
    (candidate, *_) = opaque.number("63.18")["candidates"]
    typed("what?", "1")
    opaque.ok("bind")
    assert opaque.number("63.18")["lock"]["binding"] == candidate["binding"]


def test_the_walk_asks_again_after_a_bad_binding(opaque, typed):
    opaque.paper("It lasted 14.5 in all.")
    typed("b", "14.5", Z1)
    opaque.ok("bind")
    assert opaque.number("14.5")["binding"] == Z1


def test_an_interrupted_walk_keeps_its_answers(study, typed):
    study.paper(PAPER)
    typed("e", "from the vendor")
    assert study.run("bind") == 130
    assert len(exempted(study)) == 1


@pytest.fixture
def proposed(opaque):
    opaque.paper("It lasted 14.5 in all.")
    replies = iter([f"{Z1} + 0.3", 'at("results/x.json", "/nothing")', Z1])

    def answer(prompt):
        assert "14.5" not in prompt.user + prompt.system
        return {"binding": next(replies)}

    report = check()
    runner = Runner(report.inputs.project, scripted(answer))
    assert list(bind.propose(report, report.numbers, runner)) == [Z1]
    return opaque


def test_a_proposal_counts_only_once_it_is_accepted(proposed):
    proposed.ok("bind", "--traced")
    assert proposed.number("14.5")["status"] != "traced"
    assert "proposed-binding" in proposed.rules()
    proposed.ok("bind", "paper/main.tex:2", "--accept")
    number = proposed.number("14.5")
    assert (number["status"], number["lock"]["origin"]) == ("traced", "model")


def test_a_rejected_proposal_is_not_made_again(proposed, typed):
    typed("r")
    proposed.ok("bind")
    assert "proposed-binding" not in proposed.rules()
    proposed.ok("bind", "--model", "assistant")
    assert "Stored 0 proposals" in proposed.out


def test_the_assistant_is_handed_a_task(opaque):
    opaque.paper("It lasted 14.5 in all.")
    assert opaque.run("bind", "--model", "assistant") == 3
    assert "⟦?⟧" in json.dumps(json.loads(opaque.out), ensure_ascii=False)

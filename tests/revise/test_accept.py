from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimlock import ledger
from claimlock.cli.app import main
from claimlock.core.errors import ClaimlockError
from claimlock.gates import decider
from claimlock.gates.authority import judge
from claimlock.operations.revise_accept import accept, merge, offer

OWNER = decider.Decider(decider.Person("Marta", owner=True), None)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(decider, "at_terminal", lambda: True)


def test_without_the_owner_nothing_is_written(study):
    study.revise()
    before = study.files()
    assert main(["revise", "--accept"]) == 3
    assert study.files() == before


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_accepting_changes_only_the_edited_bytes(study, terminal, encoding, newline):
    text = study.read("paper.md").replace("\n", newline)
    (study.root / "paper.md").write_bytes(text.encode(encoding))
    study.revise()
    assert main(["revise", "--accept", "--as", "Marta"]) == 0
    wanted = text.replace("The trimmed centroid always", "In our simulation, the trimmed centroid")
    assert (study.root / "paper.md").read_bytes() == wanted.encode(encoding)
    (counted,) = judge(ledger.read(study.root)).decisions
    assert (counted.decision.by, counted.decision.target) == ("Marta", "revision")
    assert main(["revise", "--accept"]) == 2
    assert main(["status"]) == main(["verify"]) == main(["log"]) == 0


def test_the_authors_later_edit_elsewhere_is_kept(study, terminal):
    study.revise()
    study.edit("paper.md", "are simulated.", "are simulated, and small.")
    accept(study.project, offer(study.project), OWNER)
    assert "and small." in study.read("paper.md")
    assert "In our simulation" in study.read("paper.md")


@pytest.mark.parametrize("late", [False, True])
def test_an_edit_to_the_same_line_stops_it(study, terminal, late):
    study.revise()
    offered = late and offer(study.project)
    study.edit("paper.md", "always outperforms", "often outperforms")
    before = study.files()
    with pytest.raises(ClaimlockError, match="has just changed" if late else "these lines"):
        accept(study.project, offered or offer(study.project), OWNER)
    assert study.files() == before


def test_results_that_changed_meanwhile_stop_it(study, terminal):
    new = "75.7%. The mean centroid has an accuracy of 75.7%."
    assert study.revise(text=study.text("75.7%.", new)).versions[1:]
    study.edit("results/first.csv", "0.757", "0.702")
    with pytest.raises(ClaimlockError, match="has changed since"):
        offer(study.project)


@given(st.lists(st.sampled_from(["", "", "", "author", "model"]), min_size=1, max_size=12))
def test_a_merge_holds_the_changes_of_both(editors):
    def text(*who):
        return "\n".join(f"{n} {e * (e in who)}" for n, e in enumerate(editors)).encode()

    assert merge(text(), text("author"), text("model"), Path()) == text("author", "model")

"""Facts, the hook, and the round trip through a chat window."""

import json
import sys

import pytest

from claimlock import ledger
from claimlock.core.project import open_project
from claimlock.evidence.bindings import evaluate
from claimlock.evidence.read import read_evidence
from claimlock.experiments import Job, run_job
from claimlock.operations import chat

WRONG = "Our model reaches 97.1% accuracy [@invented2020]."


def facts(cli, *words):
    code, out = cli("facts", *words, "--format", "json")
    assert code == 0, cli.err
    return json.loads(out)


def test_each_fact_is_what_its_binding_gives(home, cli):
    (home / "results/seeds.csv").write_text("arm,seed,loss\na,1,0.5\na,2,0.7\nb,1,0.2\nb,2,0.3\n")
    (home / "results/run.json").write_text('{"config": {"rate": 0.01}, "test": {"auc": 0.77}}')
    listed, evidence = facts(cli)["facts"], read_evidence([home / "results"], home)
    assert {0.8937, 0.6, 0.25, 0.01, 0.77} <= {round(each["value"], 6) for each in listed}
    for each in listed:
        assert evaluate(each["binding"], evidence).value == pytest.approx(each["value"])
    (mean,) = facts(cli, "mean", "loss", "b")["facts"]
    assert (mean["value"], mean["n"], round(mean["sd"], 4)) == (0.25, 2, 0.0707)


def test_facts_are_found_by_words_and_aliases_or_computed(home, cli):
    (home / "claimlock.toml").write_text('[aliases]\n"Dense net" = "baseline"\n')
    assert [each["value"] for each in facts(cli, "accuracy", "dense")["facts"]] == [0.8412]
    assert facts(cli, "latency")["total"] == 0
    limited = facts(cli, "--limit", 1)
    assert (len(limited["facts"]), limited["total"]) == (1, 5)
    assert facts(cli, 'range(col("results/summary.csv", "acc"))')["facts"][0]["value"] == (
        pytest.approx(0.0525)
    )
    assert cli("facts", 'col("results/summary.csv", "ac")')[0] == 2
    assert "acc" in cli.err


def test_failed_and_stale_results_reach_no_pack(home, cli):
    for name, ending in (("failed", "raise SystemExit(1)"), ("stale", "")):
        code = f"open('results/{name}.csv', 'w').write('arm,{name}\\na,0.123\\nb,0.456')\n{ending}"
        (home / f"{name}.py").write_text(code)
        run_job(open_project(home), Job((sys.executable, f"{name}.py"), (f"results/{name}.csv",)))
    (home / "stale.py").write_text("print('changed')")
    assert facts(cli, "failed")["total"] == 0
    assert "stale" in facts(cli, "stale")["not_checked"][-1]["reason"]
    code, pack = cli("skills", "pack")
    assert code == 0
    assert all(each in pack for each in ("RULES", "0.8937", "[@lind2011] A Primer", "not approved"))
    assert "0.123" not in pack


def test_once_approved_the_pack_holds_only_that_evidence(home, cli, monkeypatch):
    (home / "results/other.csv").write_text("site,depth\nnorth,12.34\nsouth,56.78\n")
    assert all(each in cli("skills", "pack")[1] for each in ("12.34", "okafor2019"))
    monkeypatch.setattr("claimlock.cli.deciding.at_terminal", lambda: True)
    monkeypatch.setattr("claimlock.gates.decider.at_terminal", lambda: True)
    for words in (["accept", "unverified-source", "--reason", "read"], ["approve", "G2"]):
        assert cli(*words, piped="y\n" * 5)[0] == 0, cli.err
    assert cli("approve", "G4", piped="y\n" * 5)[0] == 0, cli.err
    entries = len(ledger.read(home).entries)
    pack = cli("skills", "pack")[1]
    assert pack.count("(approved by the owner)") == 2
    assert "0.8937" in pack and "lind2011" in pack
    assert "12.34" not in pack and "okafor2019" not in pack
    assert len(ledger.read(home).entries) == entries


def test_a_pack_is_never_cut_short(home, cli, monkeypatch):
    monkeypatch.setattr(chat, "MOST_FACTS", 3)
    assert cli("skills", "pack")[0] == 2
    assert "0.8127" not in cli("skills", "pack", "accuracy")[1]


@pytest.mark.parametrize(
    "reply",
    [
        f"# Results\n\n{WRONG}",
        f"Here it is:\r\n\r\n```markdown\r\n# Results\r\n\r\n{WRONG}\r\n```\r\nAnything else?",
        f"````\n---\ntitle: T\nbibliography:\n  - its-own.bib\n---\n# Results\n\n{WRONG}\n````",
        f"```md\n# Results\n\n{WRONG}",
        f"# Results\n\n```python\nx = 1\n```\n\n{WRONG}\n\n```python\ny = 2\n```\n",
        f"```markdown\n# Methods\n\n```python\nx = 1\n```\n\n# Results\n\n{WRONG}\n```",
        f"```markdown\n# Methods\n\n```\nx = 1\n```\n\n{WRONG}\n```",
    ],
)
def test_what_is_pasted_back_is_checked_however_it_is_wrapped(home, cli, reply):
    code, out = cli("skills", "paste", "--output", "draft.md", piped=reply)
    assert code == 1
    assert "the evidence says 89.4" in out
    assert "no entry invented2020" in out
    assert "Anything else" not in (home / "draft.md").read_text()


def test_a_paste_replaces_no_manuscript_unasked(home, cli):
    before, sound = (home / "paper/paper.md").read_text(), "Our model reaches 89.4% accuracy."
    assert cli("skills", "paste", piped=sound)[0] == 2
    assert cli("skills", "paste", "--force", piped="```\n```")[0] == 2
    assert (home / "paper/paper.md").read_text() == before
    assert cli("skills", "paste", "--force", piped=sound)[0] == 0


def hook(cli, folder, file, **edit):
    event = {"hook_event_name": "PostToolUse", "cwd": str(folder)}
    event["tool_input"] = {"file_path": str(folder / file), **edit}
    code, out = cli("skills", "hook", piped=json.dumps(event))
    assert code == 0
    return json.loads(out)["hookSpecificOutput"]["additionalContext"] if out else ""


def test_the_hook_reports_the_new_fault_first_and_stays_short(home, cli):
    assert hook(cli, home, "paper/paper.md") == ""
    with (home / "paper/paper.md").open("a") as paper:
        paper.write("".join(f"\nSee also [@lost{at}].\n" for at in range(30)) + f"\n{WRONG}\n")
    said = hook(cli, home, "paper/paper.md", new_string=WRONG).splitlines()
    assert "the evidence says 89.4" in said[1]
    assert len(said) < 12
    for other in ("README.md", "fit.py"):
        (home / other).write_text(WRONG)
        assert hook(cli, home, other) == ""


def test_the_hook_is_silent_elsewhere_and_never_passes_what_it_could_not_check(home, cli, tmp_path):
    (tmp_path / "paper.md").write_text("TODO: 97% of it")
    assert hook(cli, tmp_path, "paper.md") == ""
    (home / "claims.lock").write_text("<<<<<<< HEAD")
    assert "could not check" in hook(cli, home, "paper/paper.md")
    assert cli("skills", "hook", piped="[]") == (1, "")

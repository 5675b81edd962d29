import json
import shutil

import pytest

PAPER = "paper/paper.md"


def test_status_follows_the_contract_and_leads_to_a_release(study):
    states = study.states()
    assert [gate["id"] for gate in study.document["gates"]] == [f"G{n}" for n in range(1, 9)]
    assert {name for name, state in states.items() if state != "ready"} == {"G2", "G8"}
    assert study.document["next"] == "run `claimlock approve G1`"
    assert not (study.root / ".claimlock").exists()
    assert study.status()["G6"]["criteria"] == {"answered-reviews": "not_checked"}
    assert study.typed("y", "approve", "G2") == 1
    assert "claimlock accept unverified-source:lind2011" in study.out
    assert study.typed("y", "approve", "G8") == 1
    assert study.typed("y", "release") == 1
    study.pass_gates()
    assert study.unapproved() == {}
    assert study.document["next"] == "run `claimlock release`"


def test_only_the_affected_approvals_go_stale(study):
    study.pass_gates()
    edits = [
        (PAPER, "the Quillfeather", "our friends at the Quillfeather", {"G7:acknowledgments"}),
        (PAPER, "Our model reaches", "Our model attains", {"G5", "G7:results"}),
        (PAPER, "89.4%", "89%", {"G4", "G5", "G7:results"}),
        (PAPER, "89.4%", "91.2%", {"G4", "G5", "G7:results"}),
        (PAPER, "both models", "both the models", {"G3", "G7:methods"}),
        (PAPER, "Pruning a small", "Pruning one small", {"G1", "G7:title-page"}),
        (PAPER, "# Results\n", "# Results\n\n<!-- a note -->\n", set()),
        ("paper/refs.bib", "2011}", "2012}", {"G2"}),
        ("results/summary.csv", "41.73", "41.74", {"G4"}),
    ]
    for name, old, new, affected in edits:
        study.edit(name, old, new)
        whole = {"G7"} if any(":" in gate for gate in affected) else set()
        assert study.unapproved() == dict.fromkeys({*affected, *whole, "G8"}, "stale"), new
        study.edit(name, new, old)
    for name in (PAPER, "paper/refs.bib", "results/summary.csv"):
        study.write(name, (study.root / name).read_bytes().replace(b"\n", b"\r\n"))
    study.write("results/unused.csv", "step,loss\n1,0.52\n2,0.31\n")
    assert study.unapproved() == {}


def test_the_owner_is_asked_only_about_the_difference(study):
    study.yes("approve", "G7:results")
    assert "The baseline reaches" in study.out
    study.edit(PAPER, "Our model reaches", "Our model attains")
    study.yes("approve", "G7:res")
    assert "- Our model reaches 89.4% accuracy.\n  + Our model attains 89.4%" in study.out
    assert "The baseline" not in study.out
    first, second = "Our model attains 89.4% accuracy.\n", "The baseline reaches an F1 of 0.813.\n"
    study.edit(PAPER, first + second, second + first)
    assert study.states()["G7:results"] == "stale"


@pytest.mark.parametrize(
    ("sentence", "kind", "gates"),
    [
        ("Our model needs 31.9 ms of latency.", "number-mismatch", ["G4", "G5", "G7:results"]),
        ("Training took 14.5 GPU-hours.", "unsupported-number", ["G4", "G5", "G7:results"]),
        ("It took [TBD: hours].", "placeholder", ["G7:results", "G8"]),
        ("Others agree [@nobody].", "unknown-citation", ["G2", "G7:results"]),
        ("We assume that the labels are correct.", "open-assumption", ["G7:results", "G8"]),
        ("ResNet is small, and Resnet is old.", "inconsistent-name", ["G1"]),
        ("Our code is publicly available.", "unlinked-availability", ["G8"]),
        ("![A plot.](plot.svg)", "untraced-figure", ["G4"]),
        ("# Further methods\n\nWe stored the samples in nitrogen.", "ungrounded-method", ["G3"]),
    ],
)
def test_each_fault_blocks_its_gates(study, sentence, kind, gates):
    study.write("paper/plot.svg", "<svg/>")
    study.add(sentence)
    found = {
        name: blocker
        for name, gate in study.status().items()
        for blocker in gate.get("blockers", ())
        if blocker["kind"] == kind
    }
    assert list(found) == gates
    assert all(each["help"] for each in found.values())


@pytest.mark.parametrize(
    "sentence",
    [
        "Our code is publicly available at <https://example.org/code>.",
        "Our code is publicly available [here](https://example.org/code).",
        "# Data availability\n\nAll data are deposited.\n\nTheir accession is GSE12345.",
    ],
)
def test_a_linked_statement_passes(study, sentence):
    study.add(sentence)
    assert study.kinds("G8") == ["unapproved-gates"]


def test_scope_and_metadata_must_be_there(study):
    study.write("claimlock.toml", "")
    study.edit("paper/refs.bib", ", year = 2011", "")
    assert study.kinds("G1") == ["no-venue"]
    assert "incomplete-reference" in study.kinds("G2")
    assert "incomplete-reference" in study.kinds("G8")
    assert study.typed("y", "accept", "no-venue", "--reason", "later") == 1
    study.write("brief.md", "# A study\n\nVenue: Small Models\n")
    assert study.kinds("G1") == []


def test_neither_a_baseline_nor_absent_evidence_clears_a_gate(study):
    study.edit(PAPER, "89.4%", "91.2%")
    study.ok("baseline")
    assert study.kinds("G4") == ["number-mismatch"]
    shutil.rmtree(study.root / "results")
    assert "missing-data" in study.kinds("G4")


def test_a_project_with_no_paper_has_a_next_step(study):
    shutil.rmtree(study.root / "paper")
    assert set(study.states().values()) == {"blocked"}
    assert "paper/" in study.document["next"]


def test_an_accepted_risk_covers_only_what_was_shown(study):
    study.add("Training took 14.5 GPU-hours.")
    assert study.typed("y", "accept", "unsupported-number", "--reason", " ") == 2
    study.yes("accept", "unsupported-number", "--reason", "from the cluster's bill")
    assert study.kinds("G4") == study.kinds("G5") == study.kinds("G7:results") == []
    (risk,) = study.status()["G4"]["accepted_risks"]
    assert (risk["reason"], risk["method"]) == ("from the cluster's bill", "terminal")
    study.edit(PAPER, "14.5", "15.5")
    assert study.kinds("G4") == ["unsupported-number"]
    study.edit(PAPER, "15.5", "14.5")
    study.yes("reject", risk["id"], "--reason", "the bill was another project's")
    assert study.kinds("G4") == ["unsupported-number"]


def test_wrong_numbers_are_not_accepted_in_bulk(study):
    study.edit(PAPER, "89.4%", "91.2%")
    study.edit(PAPER, "0.813", "0.876")
    assert study.typed("y", "accept", "number-mismatch", "--reason", "hurry") == 1
    assert study.kinds("G4") == ["number-mismatch"] * 2


@pytest.mark.parametrize("kind", ["binding", "exemption", "alias"])
def test_what_is_done_by_hand_clears_no_gate_until_approved(study, kind):
    if kind == "alias":
        study.edit("claimlock.toml", "]\n", ']\n[aliases]\n"Sparrow" = "ours"\n')
    else:
        study.add("The budget came to 140.38 units.")
        total = 'sum(col("results/summary.csv", "latency_ms")) * 2'
        option = ["--to", total] if kind == "binding" else ["--exempt", "a quota"]
        study.ok("bind", "--pattern", r"140\.38", *option)
    study.ok("check", "--strict")
    for gate in ("G4", "G5", "G7:results"):
        assert study.kinds(gate) == [f"unapproved-{kind}"]
    name = study.status()["G4"]["blockers"][0]["id"]
    study.yes("reject", name, "--reason", "wrong")
    assert study.typed("yy", "approve", "G4") == 1
    study.yes("approve", name)
    assert study.kinds("G4") == []
    if kind == "alias":
        study.edit("claimlock.toml", '"ours"', '"baseline"')
    else:
        study.edit("claims.lock", *(("* 2", "* 2.0") if kind == "binding" else ("quota", "limit")))
    assert f"unapproved-{kind}" in study.kinds("G4")


def test_an_added_source_needs_its_own_approval(study):
    study.yes("accept", "unverified-source", "--reason", "offline")
    study.yes("approve", "G2")
    entry = (study.root / "paper/refs.bib").read_text()
    study.write("paper/refs.bib", entry + entry.replace("lind2011", "lind2012"))
    study.edit(PAPER, "[@lind2011]", "[@lind2011; @lind2012]")
    assert study.kinds("G2") == ["unverified-source", "unapproved-source"]
    study.yes("accept", "unverified-source:lind2012", "--reason", "offline")
    study.yes("approve", "source:lind2012")
    assert study.kinds("G2") == []
    study.yes("approve", "G2")
    assert "lind2011" not in study.out


def test_sending_back_ends_with_a_change_and_the_others_with_a_decision(study):
    assert study.typed(["s", "say more"], "approve", "G7:results") == 1
    study.yes("reject", "G5", "--reason", "too weak")
    study.yes("escalate", "G4", "--reason", "ask the lab")
    assert study.states("G4", "G5", "G7:results") == ["blocked"] * 3
    study.edit(PAPER, "89.4%", "89%")
    assert study.states("G4", "G5", "G7:results") == ["blocked", "blocked", "ready"]
    study.yes("approve", "G5", "--edits", "rounded it")
    assert study.status()["G5"]["decision"]["action"] == "approve_with_edits"
    study.ok("log", "--format", "json")
    actions = [entry["decision"]["action"] for entry in json.loads(study.out)["entries"]]
    assert actions == ["send_back", "reject", "escalate", "approve_with_edits"]


@pytest.mark.parametrize(
    ("numeral", "code", "state"), [("89%", 0, "approved"), ("97%", 1, "blocked")]
)
def test_edits_made_at_the_prompt_are_checked(study, monkeypatch, numeral, code, state):
    import typer

    prompt = typer.prompt

    def editing(question, **options):
        if question.startswith("Make your edits"):
            study.edit(PAPER, "89.4%", numeral)
        return prompt(question, **options)

    monkeypatch.setattr(typer, "prompt", editing)
    assert study.typed(["e", "rounded", "y"], "approve", "G7:results") == code
    assert study.states()["G7:results"] == state


def test_an_approval_holds_for_what_was_shown_and_not_for_a_later_edit(study, monkeypatch):
    import typer

    def meanwhile(*_, **__):
        study.edit(PAPER, "Our model reaches", "Our model attains")
        return "y"

    monkeypatch.setattr(typer, "prompt", meanwhile)
    study.yes("approve", "G7:results")
    assert study.states()["G7:results"] == "stale"


def test_decisions_on_single_claims(study):
    study.add("We assume that the labels are correct.")
    study.yes("approve", "G5")
    (blocker,) = study.status()["G7:results"]["blockers"]
    study.yes("approve", blocker["id"])
    assert study.unapproved().get("G5") is None
    assert study.kinds("G7:results") == []
    study.yes("reject", blocker["id"], "--reason", "they are not")
    assert study.kinds("G5") == study.kinds("G7:results") == ["unapproved-claim"]
    study.edit("claims.lock", blocker["id"].removeprefix("claim:"), "c0")
    assert study.kinds("G5") == ["unapproved-claim"]
    study.edit(PAPER, "We assume that the labels are correct.", "")
    assert study.kinds("G5") == []


def test_a_failed_build_blocks_the_release(study):
    study.edit(PAPER, "We thank", r"For $\nosuchcommand{x}$ we thank")
    study.yes("accept", "unverified-source", "--reason", "offline")
    for number in range(1, 8):
        study.yes("approve", f"G{number}")
    assert study.kinds("G8") == ["failed-build"]
    assert study.typed("y", "accept", "failed-build", "--reason", "hurry") == 1


def test_a_manuscript_outside_the_project_still_has_a_register(study, tmp_path):
    shutil.copytree(study.root / "paper", tmp_path / "elsewhere")
    study.ok("claims", tmp_path / "elsewhere/paper.md")
    assert not (study.root / "claims.lock").exists()


def test_stored_records_decide_on_sources(study, tmp_path):
    study.ok("index", "build", tmp_path / "index", "paper/refs.bib")
    study.ok("refs", "verify", "paper/refs.bib", "--index", tmp_path / "index", "--offline")
    assert study.kinds("G2") == []
    study.edit("paper/refs.bib", "Emre Lind", "Emre Lind and Ana Quist")
    assert study.kinds("G2") == ["miscited-source"]
    assert study.kinds("G7:introduction") == study.kinds("G4") == []


def test_a_paper_at_the_top_of_its_folder_is_found(study):
    for name in ("paper.md", "refs.bib"):
        (study.root / "paper" / name).rename(study.root / name)
    (study.root / "paper").rmdir()
    assert study.states("G1", "G4") == ["ready", "ready"]
    assert study.run("release") == 1
    assert "G1 (scope) is not yet approved" in study.out


def test_the_demo_reaches_a_release_with_two_kinds_of_risk(study, tmp_path, monkeypatch):
    study.ok("demo", tmp_path / "demo")
    monkeypatch.chdir(tmp_path / "demo")
    assert study.states("G1", "G3") == ["ready", "ready"]
    assert study.typed(["y"] * 30, "write") == 0, study.out
    risks = study.status()["G8"]["accepted_risks"]
    assert {each["id"].partition(":")[0] for each in risks} == {
        "unverified-source",
        "unlinked-availability",
    }
    study.yes("release")
    study.ok("verify", "build/release")


def test_approve_alone_takes_every_open_gate_in_turn(study):
    assert study.typed(["y", "y", "read in print", "y", "n"], "approve") == 3
    assert study.states("G1", "G2", "G3") == ["approved", "approved", "ready"]
    assert study.status()["G2"]["accepted_risks"][0]["reason"] == "read in print"
    study.yes("approve")
    assert "claimlock release" in study.out
    assert study.unapproved() == {}


@pytest.mark.parametrize("answer", ["", "n", "No", "q", "r"])
def test_a_refusal_is_no_reason_to_accept_a_risk(study, answer):
    assert study.typed(["y", answer, "y"], "approve") == 3
    assert study.kinds("G2") == ["unverified-source"]


def test_a_key_without_a_terminal_cannot_approve_all_at_once(signed, keys):
    assert signed.run("approve", "--key", keys / "owner") == 3
    assert signed.states("G1") == ["ready"]
    assert signed.typed(["y", ""], "approve", "--key", keys / "owner") == 3
    assert signed.states("G1") == ["approved"]


def test_approve_alone_asks_a_delegate_about_their_own_gates(signed, keys):
    signed.ok("delegate", "G4", "Ana Peña", "--key", keys / "owner")
    signed.yes("approve", "--key", keys / "helper")
    assert signed.states("G1", "G4", "G5") == ["ready", "approved", "ready"]


def test_an_empty_key_is_bad_usage(study):
    assert study.run("approve", "G1", "--key", "") == 2

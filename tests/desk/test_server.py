"""Who may read and decide at the desk, and what a decision is about."""

import subprocess

import pytest

from claimlock.cli.app import main


def test_only_its_own_page_with_the_token_is_answered(serve, study):
    client = serve()
    assert client.host.startswith("127.0.0.1:")
    status, shell = client.ask("/", Authorization="", Origin="")
    assert status == 200
    assert "Pruning" not in shell
    assert client.token not in shell
    assert client.ask("/view")[0] == 403  # the link's code is no token
    client.enter()
    body = {"do": "gate", "names": ["G1"], "action": "approve", "version": client.view()["version"]}
    for changed in (
        {"Authorization": ""},
        {"Authorization": "Bearer é"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "desk.example", "Origin": "http://desk.example"},
    ):
        assert client.ask("/view", **changed)[0] == client.ask("/act", body, **changed)[0] == 403
    assert client.ask("/act", body, Origin="")[0] == 403
    assert not study.entries()
    assert client.ask("/act", body)[0] == 200


def test_a_link_that_can_decide_works_once(serve):
    client = serve()
    assert client.ask("/enter", {}, Authorization="Bearer guess")[0] == 403
    assert client.ask("/enter", {})[0] == 200
    status, reply = client.ask("/enter", {})
    assert status == 403
    assert "used already" in reply["error"]["message"]


def test_a_desk_started_into_a_pipe_only_reads_even_with_a_key(launch, study, key):
    client = launch("--key", key, terminal=False).enter()
    before = study.entries(), study.read("paper/paper.md")
    assert client.ask("/view")[1]["seat"] == {"acts": False}
    assert client.approve("G1")[0] == 403
    assert client.act(do="fix", numbers=[0])[0] == client.act(do="release")[0] == 403
    assert (study.entries(), study.read("paper/paper.md")) == before


def test_required_signatures_are_required_at_the_desk(serve, study, key, capsys):
    status, reply = serve().enter().approve("G1")
    assert (status, len(study.entries())) == (400, 2)
    assert "signed" in reply["error"]["message"]
    assert serve(key=key).enter().approve("G1")[0] == 200
    assert study.entries()[-1]["signature"]
    capsys.readouterr()
    assert main(["verify"]) == 0
    assert ", at the desk" in capsys.readouterr().out


def test_a_delegate_decides_only_the_delegated_gate(serve, study, key):
    other = key.with_name("other")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", other], check=True)
    assert main(["signers", "add", "Ana Peña", f"{other}.pub", "--key", str(key)]) == 0
    assert main(["delegate", "G3", "Ana Peña", "--key", str(key)]) == 0
    client = serve(key=other).enter()
    assert "not delegated" in client.approve("G1")[1]["error"]["message"]
    assert client.approve("G3")[1]["said"] == "Ana Peña approved G3"


def test_a_requirement_binds_a_desk_that_is_already_open(serve, study, request):
    client = serve().enter()
    request.getfixturevalue("key")
    assert client.approve("G1")[0] == 400
    assert "signed" in client.ask("/view")[1]["seat"]["refusal"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("paper/paper.md", "Earlier work", "All work"),
        ("paper/refs.bib", "2011,\n  abs", "1999,\n  abs"),
        ("results/summary.csv", "41.73", "41.741"),
        ("claimlock.toml", "generic", "another"),
    ],
)
def test_nothing_is_decided_on_a_view_that_the_files_have_left(serve, study, name, old, new):
    client = serve().enter()
    seen = client.view()["version"]
    study.edit(name, old, new)
    body = {"do": "gate", "names": ["G7:title-page"], "action": "approve", "version": seen}
    assert client.ask("/act", body)[0] == 409
    assert not study.entries()


def test_a_file_that_cannot_be_read_keeps_the_last_view_and_stops_decisions(serve, study):
    client = serve().enter()
    study.edit("claimlock.toml", '"generic"', '"generic')
    reply = client.ask("/view")[1]
    assert reply["behind"]["place"] == "claimlock.toml:1"
    assert reply["view"]["title"] == "Pruning a small classifier"
    assert client.approve("G1")[0] == 400
    study.edit("claimlock.toml", '"generic', '"generic"')
    assert client.approve("G1")[0] == 200


def test_what_the_gates_refuse_the_desk_refuses(serve, study):
    client = serve().enter()
    risks = {each["kind"]: name for name, each in client.view()["blockers"].items()}
    accept = {"do": "risks", "action": "accept_risk"}
    for body, said in [
        ({"do": "gate", "names": ["G4"], "action": "approve"}, "G4 is blocked"),
        ({"do": "gate", "names": ["G9"], "action": "approve"}, "no gate"),
        ({"do": "gate", "names": ["G1"], "action": "accept_risk", "reason": "r"}, "a risk"),
        ({"do": "gate", "names": ["G1"], "action": "reject", "reason": " "}, "needs a reason"),
        (accept | {"names": [risks["unapproved-gates"]], "reason": "r"}, "cannot be accepted"),
        (accept | {"names": list(risks.values()), "reason": "r"}, "of one kind"),
        ({"do": "risks", "names": [risks["number-mismatch"]], "action": "approve"}, "a risk"),
        ({"do": "things", "names": ["claim:none"], "action": "approve"}, "of one kind"),
        ({"do": "release"}, "nothing was released"),
        ({"do": "exempt", "numbers": [*range(4)], "reason": "r"}, "only unsupported"),
        ({"do": "bind", "numbers": [0], "binding": "91.2"}, "does not depend"),
        ({"do": "fix", "numbers": [0]}, "cannot be rewritten"),
        ({"do": "fix", "numbers": [99]}, "no such number"),
        ({"do": "fix", "numbers": "all"}, "cannot be read"),
    ]:
        status, reply = client.act(**body)
        assert status == 400
        assert said in reply["error"]["message"]
    assert not study.entries()
    assert not (study.root / "claims.lock").exists()


def test_another_paper_than_the_projects_has_no_gates(serve, study):
    study.write("letter.md", "Our model reaches 89.4% accuracy.\n")
    client = serve("letter.md").enter()
    assert "gates" not in client.view()
    assert "no gates" in client.approve("G1")[1]["error"]["message"]


def test_it_opens_before_there_is_a_manuscript_and_sees_one_come(serve, study):
    (study.root / "paper").rename(study.root.parent / "aside")
    study.write("brief.md", "# Pruning\n")
    client = serve().enter()
    assert {each["kind"] for each in client.view()["blockers"].values()} == {"no-manuscript"}
    (study.root.parent / "aside").rename(study.root / "paper")
    assert client.view()["title"] == "Pruning a small classifier"


def test_a_port_in_use_is_named(serve, capsys):
    port = serve().host.partition(":")[2]
    assert main(["open", "--no-browser", "--port", port]) == 2
    assert f"cannot use port {port}" in capsys.readouterr().err

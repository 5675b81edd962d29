import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from claimlock import ledger
from claimlock.gates import signatures
from claimlock.ledger.entry import decode, describe, encode
from claimlock.ledger.store import FOLDER

PROGRAM = [sys.executable, "-m", "claimlock"]


def forge(study, content, parents=None, key=None, signature=""):
    """Write an entry by hand, as anyone with the project's files can."""
    parents = ledger.read(study.root).heads if parents is None else parents
    document = describe(content, parents, "2030-01-01T00:00:00Z", "0")
    document["signature"] = signatures.sign(encode(document), key) if key else signature
    data = encode(document)
    path = study.root / FOLDER / f"{decode(data).id}.json"
    path.write_bytes(data)
    return path


def genuine_then_removed(study, keys):
    study.ok("approve", "G1", "--key", keys / "owner")
    entry = ledger.read(study.root).entries[-1]
    (study.root / FOLDER / f"{entry.id}.json").unlink()
    return entry


def test_a_pipe_cannot_approve_and_a_terminal_can(study):
    hopeful = os.environ | {"CLAIMLOCK_APPROVE": "1", "CI": "1", "CLAIMLOCK_YES": "1"}
    command = [*PROGRAM, "approve", "G1", "--as", "Marta Okafor"]
    piped = subprocess.run(command, input=b"y\ny\n", env=hopeful, capture_output=True)
    assert piped.returncode == 3
    assert not (study.root / ".claimlock").exists()
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n")
    done = subprocess.run(command, stdin=terminal, stdout=terminal, stderr=terminal)
    assert done.returncode == 0
    assert b"Venue: generic" in os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    assert study.status()["G1"]["decision"]["method"] == "terminal"
    study.ok("verify")
    assert "approved G1: Marta Okafor, at a terminal, unsigned" in study.out


def test_no_other_decision_works_without_a_terminal(study, keys):
    for words in (["accept", "unverified-source"], ["reject", "G1"], ["send-back", "G1"]):
        assert study.run(*words, "--reason", "why") == 3
    assert study.run("approve", "G1", "--key", keys / "owner") == 1
    assert study.run("signers", "add", "Agent", "--key", keys / "stranger") == 3
    assert study.typed([""], "approve", "G1") == 3
    assert not (study.root / ".claimlock").exists()


def test_required_signatures_live_in_the_ledger(signed, keys):
    signed.edit("claimlock.toml", "venue", "require_signatures = false\nvenue")
    assert signed.typed("y", "approve", "G1") == 3
    assert signed.run("approve", "G1", "--key", keys / "stranger") == 1
    for words in (["require", "--off"], ["add", "Agent", keys / "stranger.pub", "--owner"]):
        for key in ("stranger", "helper"):
            assert signed.typed("y", "signers", *words, "--key", keys / key) == 1
    signed.ok("approve", "G1", "--key", keys / "owner")
    listed = subprocess.run(["ssh-keygen", "-lf", keys / "owner.pub"], capture_output=True)
    assert signed.status()["G1"]["decision"]["how"].endswith(listed.stdout.split()[1].decode())


def test_the_owners_public_key_beside_another_private_key_signs_nothing(signed, keys, tmp_path):
    shutil.copy(keys / "stranger", tmp_path / "key")
    shutil.copy(keys / "owner.pub", tmp_path / "key.pub")
    assert signed.run("approve", "G1", "--key", tmp_path / "key") == 1
    assert signed.states()["G1"] == "ready"


@pytest.mark.parametrize("how", ["unsigned", "backdated", "stranger", "helper", "replayed"])
def test_a_forged_approval_does_not_count(signed, keys, how):
    entry = genuine_then_removed(signed, keys)
    options = {
        "backdated": {"parents": ()},
        "stranger": {"key": keys / "stranger"},
        "helper": {"key": keys / "helper"},
        "replayed": {"signature": entry.signature},
    }
    path = forge(signed, entry.content, **options.get(how, {}))
    assert signed.states()["G1"] == "ready"
    assert signed.run("verify") == 1
    assert f"{path.name[:19]} does not count" in signed.out
    path.unlink()
    forge(signed, entry.content, key=keys / "owner")
    assert signed.states()["G1"] == "approved"


@pytest.mark.parametrize("parents", [None, ()], ids=["next", "rival first"])
def test_a_forged_policy_grants_nothing(signed, keys, parents):
    approval = genuine_then_removed(signed, keys).content
    thief = {"name": "Marta Okafor", "key": signatures.public_key(keys / "stranger"), "owner": True}
    policy = {"people": [thief], "delegations": {}, "signatures_required": False}
    content = ledger.Content("policy", "mine", details={"policy": policy})
    forge(signed, content, parents, keys / "stranger")
    forge(signed, approval, key=keys / "stranger")
    forge(signed, approval)
    assert signed.states()["G1"] == "ready"
    assert signed.run("verify") == 1


def test_requiring_signatures_voids_earlier_unsigned_decisions(study, keys):
    study.yes("approve", "G1")
    study.yes("signers", "add", "Marta Okafor", "--key", keys / "owner")
    assert study.states()["G1"] == "approved"
    study.ok("signers", "require", "--key", keys / "owner")
    assert study.states()["G1"] == "ready"
    study.ok("verify")
    assert study.run("signers", "remove", "Marta Okafor", "--key", keys / "owner") == 2


def test_a_delegate_decides_that_gate_alone_until_it_is_escalated(signed, keys):
    owner, helper = ["--key", keys / "owner"], ["--key", keys / "helper"]
    assert signed.run("approve", "G4", *helper) == 1
    assert signed.run("delegate", "G4", "Ana Peña", *helper) == 1
    signed.ok("delegate", "G4", "Ana Peña", *owner)
    assert signed.run("approve", "G1", *helper) == 1
    assert signed.run("accept", "unverified-source", "--reason", "x", *helper) == 1
    signed.ok("approve", "G4", *helper)
    approval = ledger.read(signed.root).entries[-1]
    assert signed.status()["G4"]["decision"]["by"] == "Ana Peña"
    signed.ok("escalate", "G4", "--reason", "unsure", *helper)
    assert signed.run("approve", "G4", *helper) == 1
    forge(signed, approval.content, key=keys / "helper")
    assert signed.states()["G4"] == "blocked"
    signed.ok("approve", "G4", *owner)
    assert signed.states()["G4"] == "approved"


def test_a_delegate_cannot_file_another_gates_risk_under_their_own(signed, keys):
    signed.ok("delegate", "G4", "Ana Peña", "--key", keys / "owner")
    signed.ok("accept", "unverified-source", "--reason", "x", "--key", keys / "owner")
    entry = ledger.read(signed.root).entries[-1]
    (signed.root / FOLDER / f"{entry.id}.json").unlink()
    decision = replace(entry.content.decision, by="Ana Peña", gate="G4")
    forge(signed, replace(entry.content, decision=decision), key=keys / "helper")
    assert signed.kinds("G2") == ["unverified-source"]


def test_a_removed_key_cannot_backdate_and_its_past_decisions_stand(signed, keys):
    owner = ["--key", keys / "owner"]
    content = genuine_then_removed(signed, keys).content
    for gate in ("G1", "G4"):
        signed.ok("delegate", gate, "Ana Peña", *owner)
    signed.ok("approve", "G4", "--key", keys / "helper")
    before = ledger.read(signed.root).heads
    signed.ok("signers", "remove", "Ana Peña", *owner)
    late = replace(content, decision=replace(content.decision, by="Ana Peña"))
    forge(signed, late, before, keys / "helper")
    assert signed.states("G1", "G4") == ["ready", "approved"]


def on_a_branch(study, act):
    """Do something, and take its entries away. They come back with the returned function."""
    before = set((study.root / FOLDER).glob("*"))
    act()
    made = {path: path.read_bytes() for path in set((study.root / FOLDER).glob("*")) - before}
    for path in made:
        path.unlink()
    return lambda: [path.write_bytes(data) for path, data in made.items()]


def test_between_branches_an_objection_wins(study):
    merge = on_a_branch(study, lambda: study.yes("reject", "G1", "--reason", "wrong venue"))
    study.yes("approve", "G1")
    study.yes("approve", "G4")
    merge()
    assert study.states("G1", "G4") == ["blocked", "approved"]
    study.ok("verify")
    study.yes("approve", "G1")
    assert study.states()["G1"] == "approved"


def test_two_first_owners_can_agree_after_a_merge(study, keys):
    owner, helper = ["--key", keys / "owner"], ["--key", keys / "helper"]
    merge = on_a_branch(study, lambda: study.yes("signers", "add", "Ana", *helper))
    study.yes("signers", "add", "Marta", *owner)
    merge()
    assert study.run("approve", "G1", *owner) == 1
    study.ok("signers", "add", "Ana", keys / "helper.pub", "--owner", *owner)
    study.ok("signers", "add", "Marta", keys / "owner.pub", "--owner", *helper)
    study.ok("approve", "G1", *owner)
    study.ok("verify")


def test_nothing_counts_in_a_damaged_ledger(study):
    for words in (["approve", "G1"], ["reject", "G1", "--reason", "no"], ["approve", "G4"]):
        study.yes(*words)
    rejection = ledger.read(study.root).entries[1]
    (study.root / FOLDER / f"{rejection.id}.json").unlink()
    assert set(study.states().values()) == {"blocked"}
    assert "restore" in study.document["next"]
    assert study.run("verify", "--format", "json") == 1
    assert rejection.short in json.loads(study.out)["faults"][0]
    assert study.typed("y", "approve", "G1") == 1

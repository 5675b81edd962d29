import json
import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

from claimlock.core.errors import InputError
from claimlock.core.project import open_project
from claimlock.experiments import Job, NoSandbox, read_log, run_job

PROBE = """import glob, json, os, socket, sys
def can(act):
    try:
        act()
    except (OSError, MemoryError):
        return False
    return True
home, data, port = json.loads(bytes.fromhex(sys.argv[1]))
acts = {
    "key": lambda: open(home + "/.ssh/key"),
    "ledger": lambda: os.listdir(".claimlock"),
    "paper": lambda: open("paper.md"),
    "input": lambda: open("data/a.csv"),
    "granted": lambda: open(data + "/b.csv"),
    "change input": lambda: open("data/a.csv", "w"),
    "change granted": lambda: open(data + "/b.csv", "w"),
    "change code": lambda: open("probe.py", "w"),
    "change python": lambda: open(sys.prefix + "/pyvenv.cfg", "r+"),
    "network": lambda: socket.create_connection(("127.0.0.1", port)),
    "memory": lambda: bytearray(300 * 2**20),
}
found = [name for name, act in acts.items() if can(act)]
for path in glob.glob("/proc/[0-9]*/environ"):
    can(lambda: b"LAB_NOTE" in open(path, "rb").read() and found.append("environment"))
open("stray.txt", "w").write("x")
json.dump(found, open("results/found.json", "w"))
"""


@pytest.fixture
def boxed(lab, need):
    need(shutil.which("bwrap"), "bubblewrap")
    return lab


def settle(lab, text):
    lab.write("claimlock.toml", f"[sandbox]\n{text}\n")
    lab.project = open_project(lab.root)


@pytest.mark.parametrize("granted", [False, True])
def test_what_a_models_code_can_reach(boxed, tmp_path, monkeypatch, granted):
    for name in ("../home/.ssh/key", "../shared/b.csv", "data/a.csv"):
        boxed.write(name, "x")
    boxed.write("probe.py", PROBE)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LAB_NOTE", "private")
    settle(
        boxed, 'network = true\ngpu = true\ndata = ["../shared"]' if granted else "memory_mb = 200"
    )
    with socket.create_server(("127.0.0.1", 0)) as server:
        places = [str(tmp_path / "home"), str(tmp_path / "shared"), server.getsockname()[1]]
        word = json.dumps(places).encode().hex()
        run = boxed.run("probe.py", word, outputs=("results/",), inputs=("data",), by_model=True)
    assert (run.status, run.sandbox) == ("succeeded", "bubblewrap"), read_log(boxed.root, run)
    reached = json.loads(Path("results/found.json").read_text())
    assert reached == ["input", *["granted", "network", "memory"] * granted]
    assert not Path("stray.txt").exists()


def test_a_sandboxed_run_has_our_libraries_and_reproduces(boxed):
    boxed.append("fit.py", "import numpy")
    assert boxed.cli("run", "--by-model", "-o", "results/fit.csv", "--", "python", "fit.py") == 0
    assert boxed.cli("reproduce") == 0
    assert [run["sandbox"] for run in boxed.json("runs", "--all")["runs"]] == ["bubblewrap"] * 2


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("sys.exit(1)", "failed"),
        ("import time; time.sleep(90)", "timed_out"),
        (
            "p = Path('results/fit.csv'); p.unlink(); p.symlink_to(Path('paper.md').absolute())",
            "partial",
        ),
    ],
)
def test_only_a_success_delivers_files(boxed, ending, status):
    settle(boxed, f"timeout = {0.5 if status == 'timed_out' else 60}")
    boxed.append("fit.py", ending)
    assert boxed.run(by_model=True).status == status
    assert not Path("results").exists()


def test_code_among_the_outputs_is_left_alone(boxed):
    code = "open('study/a.csv', 'w').write('1')"
    boxed.write("study/fit.py", code)
    run = boxed.run("study/fit.py", outputs=("study",), by_model=True)
    assert (list(run.outputs), Path("study/fit.py").read_text()) == (["study/a.csv"], code)


@pytest.mark.parametrize("name", [".", ".env", ".claimlock", "../outside.csv", "link.csv"])
def test_private_inputs_are_refused(boxed, name):
    for each in (".env", ".claimlock/ledger/a", "../outside.csv"):
        boxed.write(each, "x")
    Path("link.csv").symlink_to("../outside.csv")
    with pytest.raises(InputError, match="does not show"):
        boxed.run(inputs=(name,), by_model=True)


@pytest.mark.parametrize("name", ["~", "~/.ssh", "..", ".claimlock"])
def test_settings_cannot_grant_keys_or_the_ledger(boxed, tmp_path, monkeypatch, name):
    for each in ("../home/.ssh/key", ".claimlock/ledger/a"):
        boxed.write(each, "x")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    settle(boxed, f'data = ["{name}"]')
    with pytest.raises(InputError, match="keys or the ledger"):
        boxed.run(by_model=True)


def test_without_a_sandbox_only_the_owners_setting_lets_it_run(lab, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("SERVICE_KEY", "some-value")
    lab.append("fit.py", "import os; assert 'SERVICE_KEY' not in os.environ")
    with pytest.raises(NoSandbox):
        lab.run(by_model=True)
    assert not Path("results").exists()
    settle(lab, "allow_unsandboxed = true")
    run = lab.run(by_model=True)
    assert (run.status, run.sandbox, run.job.by_model) == ("succeeded", "", True)
    with pytest.raises(NoSandbox):
        lab.run(sandbox=True)


@pytest.mark.skipif(os.name != "posix", reason="the stand-in is a shell script")
def test_what_a_container_runtime_is_asked(lab, tmp_path, monkeypatch):
    """A stand-in notes its arguments: this shows the request, and not that a runtime obeys it."""
    script = (
        f'#!/bin/sh\necho "$@" >> {tmp_path}/asked\n[ $1 = rm ] || exec {shutil.which("sleep")} 90'
    )
    lab.write("../bin/podman", script)
    (tmp_path / "bin/podman").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    settle(lab, 'image = "lab/python"\ntimeout = 1')
    run = lab.run(by_model=True)
    started, stopped = (tmp_path / "asked").read_text().splitlines()
    for part in ("--network=none", "--read-only", "--memory=4096m", ":/project/fit.py:ro"):
        assert part in started
    assert started.endswith("lab/python python fit.py") and sys.executable not in started
    assert (run.status, stopped) == ("timed_out", f"rm -f claimlock-{run.id}")


def test_python_behind_a_version_managers_shim_is_found(boxed, tmp_path, monkeypatch):
    boxed.write("../shims/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    (tmp_path / "shims/python").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/shims:{os.environ['PATH']}")
    boxed.append("fit.py", "import numpy")
    run = run_job(boxed.project, Job(("python", "fit.py"), ("results/fit.csv",), sandbox=True))
    assert run.status == "succeeded" and "numpy" in run.packages

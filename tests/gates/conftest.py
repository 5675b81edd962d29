import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from claimlock.cli.app import main

SUMMARY = """model,acc,f1,latency_ms
baseline,0.8412,0.8127,41.73
ours,0.8937,0.8764,28.46
"""
PAPER = """---
title: Pruning a small classifier
author: Marta Okafor
bibliography: refs.bib
---

# Introduction

Earlier work pruned large networks [@lind2011].

# Methods

We trained both models with gradient descent on the cleaned corpus.

# Results

Our model reaches 89.4% accuracy.
The baseline reaches an F1 of 0.813.

# Acknowledgments

We thank the Quillfeather Trust.
"""
BIBLIOGRAPHY = """@article{lind2011,
  author = {Emre Lind}, title = {A Primer on Pruning}, journal = {Small Models}, year = 2011}
"""
GATES = [f"G{number}" for number in range(1, 9)]


@dataclass
class Study:
    """A paper that people wrote, used through the command line."""

    root: Path
    capsys: pytest.CaptureFixture
    out: str = ""
    stdout: str = ""

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def add(self, sentence):
        self.edit("paper/paper.md", "# Acknowledgments", f"{sentence}\n\n# Acknowledgments")

    def run(self, *words):
        code = main([str(word) for word in words])
        self.stdout, stderr = self.capsys.readouterr()
        self.out = self.stdout + stderr
        return code

    def ok(self, *words):
        assert self.run(*words) == 0, self.out

    def typed(self, answers, *words):
        """Run with a real pseudo-terminal as standard input and output."""
        keyboard, terminal = os.openpty()
        os.write(keyboard, "".join(f"{each}\n" for each in answers).encode() + b"\x04")
        saved, before = [os.dup(0), os.dup(1)], sys.stdin
        try:
            for number in (0, 1):
                os.dup2(terminal, number)
            with os.fdopen(terminal) as sys.stdin:
                return self.run(*words)
        finally:
            sys.stdin = before
            for number, copy in enumerate(saved):
                os.dup2(copy, number)
                os.close(copy)
            os.close(keyboard)

    def yes(self, *words):
        assert self.typed("y" * 20, *words) == 0, self.out

    def status(self):
        self.ok("status", "--format", "json")
        self.document = json.loads(self.stdout)
        gates = self.document["gates"]
        return {each["id"]: each for gate in gates for each in (gate, *gate.get("sections", ()))}

    def states(self, *names):
        found = {name: gate["state"] for name, gate in self.status().items()}
        return [found[name] for name in names] if names else found

    def unapproved(self):
        return {name: state for name, state in self.states().items() if state != "approved"}

    def kinds(self, gate):
        return [each["kind"] for each in self.status()[gate]["blockers"]]

    def pass_gates(self, *options):
        self.yes("accept", "unverified-source", "--reason", "read in print", *options)
        for gate in GATES:
            self.yes("approve", gate, *options)


@pytest.fixture
def study(tmp_path, monkeypatch, capsys):
    if not hasattr(os, "openpty"):
        pytest.skip("needs a pseudo-terminal")
    made = Study(tmp_path / "study", capsys)
    made.write("claimlock.toml", 'venue = "generic"\nowners = ["Marta Okafor"]\n')
    made.write("results/summary.csv", SUMMARY)
    made.write("paper/paper.md", PAPER)
    made.write("paper/refs.bib", BIBLIOGRAPHY)
    made.write("notes.md", "We trained both models with gradient descent on the cleaned corpus.\n")
    monkeypatch.chdir(made.root)
    monkeypatch.setenv("CLAIMLOCK_DEBUG", "1")
    return made


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    if not shutil.which("ssh-keygen"):
        pytest.skip("needs ssh-keygen")
    folder = tmp_path_factory.mktemp("keys")
    for name in ("owner", "helper", "stranger"):
        command = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", folder / name]
        subprocess.run(command, check=True)
    return folder


@pytest.fixture
def signed(study, keys):
    """The study, with an owner's and a co-author's key listed and signatures required."""
    study.yes("signers", "add", "Marta Okafor", "--key", keys / "owner")
    study.ok("signers", "add", "Ana Peña", keys / "helper.pub", "--key", keys / "owner")
    study.ok("signers", "require", "--key", keys / "owner")
    return study

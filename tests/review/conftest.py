import json
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from claimlock.cli.app import main
from claimlock.core.project import Project
from claimlock.operations.review import review
from claimlock.tasks import Runner, scripted

PAPER = """---
title: Pruning a small classifier
---

# Introduction

We are the first to prune a classifier by the size of its weights, unlike Okafor (1994).

# Methods

We trained both models once, with a single seed.
We also compared against a tuned linear baseline.

# Results

Our model reaches 89.4% accuracy.
Pruning works for every
kind of classifier.
"""


def fill(schema):
    """The least answer that fits a schema."""
    if "enum" in schema:
        return schema["enum"][1]
    if schema["type"] == "object":
        return {name: fill(each) for name, each in schema["properties"].items()}
    return {"array": [], "string": "Some words.", "integer": 3}[schema["type"]]


@dataclass
class Folder:
    """A folder with a paper, and a scripted reviewer whose `says` is keyed by step."""

    root: Path
    store: Path
    capsys: pytest.CaptureFixture
    says: dict = field(default_factory=dict)
    prompts: list = field(default_factory=list)

    def reply(self, prompt):
        said = self.says.get(prompt.task.name.removeprefix("review "), {})
        said = said(prompt) if callable(said) else said
        self.prompts.append(prompt)
        return said if isinstance(said, str) else fill(prompt.task.schema) | said

    def runner(self, name="scripted"):
        return Runner(Project(self.store), scripted(self.reply, name))

    def review(self, name="paper.md", **options):
        return review([self.root / name], runner=self.runner(), **options)

    def asked(self, step):
        return [each.task for each in self.prompts if each.task.name == f"review {step}"]

    def run(self, *words):
        code = main([str(word) for word in words])
        self.out, self.err = self.capsys.readouterr()
        return code

    def json(self, *words, code=0):
        assert self.run(*words, "--format", "json") == code, self.err
        return json.loads(self.out)

    @staticmethod
    def weakness(quote="with a single seed", problem="One run cannot show the spread.", **more):
        rest = {"severity": "major", "kind": "execution", "closed_when": "5 seeds are reported."}
        return {"quote": quote, "problem": problem, **rest, **more}


@pytest.fixture
def folder(tmp_path, monkeypatch, capsys):
    root = tmp_path / "mine"
    root.mkdir()
    (root / "paper.md").write_text(PAPER, encoding="utf-8")
    (root / "summary.csv").write_text("model,acc\nbaseline,0.8412\nours,0.8937\n")
    monkeypatch.chdir(root)
    monkeypatch.setenv("CLAIMLOCK_DEBUG", "1")
    return Folder(root, tmp_path / "store", capsys)


@pytest.fixture
def least_answer():
    return fill

import json
import os
import shlex
import sys
from dataclasses import replace

import pytest

from claimlock.cli.app import main
from claimlock.core.project import open_project
from claimlock.experiments import Job, NoSandbox, run_job
from claimlock.experiments.admission import admit_claims
from claimlock.experiments.plan import read_plan
from claimlock.experiments.sandbox import open_sandbox

# An author's script, which copies prepared values so that each test can choose them.
TRAIN = """import shutil
shutil.copy("data/given.csv", "results/scores.csv")
"""
PLAN = f"""[[experiment]]
name = "main"
command = '''{shlex.quote(sys.executable)} train.py'''
results = "results/scores.csv"
datasets = ["data/given.csv"]
baselines = ["dense"]
metrics = ["accuracy"]
seeds = [1, 2, 3]

[[claim]]
name = "gain"
text = "Pruning gives a higher accuracy than dense training."
method = "pruning"
expect = "higher"
"""
BRIEF = """# Pruning a small classifier

## Background
Small models are cheap to run.

## Method
We trained both models with gradient descent.
"""
DENSE = (0.801, 0.823, 0.812)


class Study:
    def __init__(self, root, capfd):
        self.root, self._capfd = root, capfd

    @property
    def project(self):
        return open_project(self.root)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def own(self, claim="", **pruned):
        """The author's study, with the pruned model's accuracy on each task."""
        rows = [
            f"{task},{model},{seed},{value}\n"
            for task, values in pruned.items()
            for model, each in (("dense", DENSE), ("pruning", values))
            for seed, value in enumerate(each, 1)
        ]
        self.write("data/given.csv", "task,model,seed,accuracy\n" + "".join(rows))
        where = f"where = {{ task = {json.dumps(list(pruned))} }}\n" * (len(pruned) > 1)
        for name, text in (("plan.toml", PLAN + where + claim), ("train.py", TRAIN)):
            self.write(name, text)
        self.write("brief.md", BRIEF)
        return self

    def run(self, **fields):
        job = Job((sys.executable, "train.py"), ("results/scores.csv",), inputs=("data",))
        return run_job(self.project, replace(job, **fields))

    def admit(self):
        return admit_claims(self.project, read_plan(self.root))

    def cli(self, *words):
        self._capfd.readouterr()
        code = main(words)
        self.out, self.err = self._capfd.readouterr()
        return code

    def blockers(self, gate):
        assert self.cli("status", "--format", "json") == 0
        found = next(each for each in json.loads(self.out)["gates"] if each["id"] == gate)
        return {each["id"].partition(":")[0] for each in found["blockers"]}


@pytest.fixture
def study(tmp_path, monkeypatch, capfd):
    (root := tmp_path / "my study").mkdir()
    monkeypatch.chdir(root)
    monkeypatch.delenv("CLAIMLOCK_MODEL", raising=False)
    return Study(root, capfd)


@pytest.fixture
def sandbox(study):
    try:
        open_sandbox(study.project, Job((), (), by_model=True))
    except NoSandbox as error:
        (pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip)(error.message)

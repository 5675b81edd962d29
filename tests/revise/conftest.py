import os
import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from claimlock.core.project import open_project
from claimlock.experiments import Job, NoSandbox
from claimlock.experiments.sandbox import open_sandbox
from claimlock.operations.revise import Request, read_reviews, revise, set_up_example
from claimlock.tasks import Runner, scripted

OVERCLAIM = "The trimmed centroid always outperforms the mean centroid."
MODEST = "In our simulation, the trimmed centroid outperforms the mean centroid."


@dataclass
class Study:
    """The shipped example, with a scripted model. A task's last reply repeats."""

    root: Path
    asked: list = field(default_factory=list)

    @property
    def project(self):
        return open_project(self.root)

    def files(self):
        paths = (path for path in self.root.rglob("*") if path.is_file())
        named = {path.relative_to(self.root).as_posix(): path for path in paths}
        ours = ("build/", ".claimlock/revisions", ".claimlock/cache", ".claimlock/answers")
        return {name: p.read_bytes() for name, p in named.items() if not name.startswith(ours)}

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        (self.root / name).write_bytes(self.read(name).replace(old, new).encode())

    def runner(self, replies, name="scripted", **options):
        queues = defaultdict(lambda: ["no answer"], {k: list(v) for k, v in replies.items()})

        def reply(prompt):
            self.asked.append(prompt.task)
            queue = queues[prompt.task.name]
            said = queue.pop(0) if queue[1:] else queue[0]
            return said(prompt.task) if callable(said) else said

        return Runner(self.project, scripted(reply, name), **options)

    def replies(self, **given):
        """By default one weakness, which is true, and is closed by softening the abstract."""
        weakness = {"points": ["p1"], "kind": "execution", "severity": "major", "closed_when": "x"}
        usual = {
            "sort": {"weaknesses": [weakness]},
            "verify": self.verdict(),
            "text": self.text(OVERCLAIM, MODEST),
            "close": {"reason": "done", "status": "resolved"},
        }
        return {
            f"revise {k}": v if isinstance(v, list) else [v] for k, v in (usual | given).items()
        }

    def request(self, point="The abstract claims too much.", **options):
        return Request(reviews=read_reviews(Path("-"), point.encode()), **options)

    def revise(self, request=None, **given):
        return revise(self.project, request or self.request(), self.runner(self.replies(**given)))

    @staticmethod
    def verdict(verdict="true", **more):
        usual = {"quotes": [], "reason": "so it is", "experiment": "", "search": []}
        return usual | {"verdict": verdict} | more

    @staticmethod
    def text(old, new, file="paper.md", values=()):
        return {"values": list(values), "edits": [{"file": file, "old": old, "new": new}]}


@pytest.fixture(scope="session")
def _example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    set_up_example(folder)
    return folder


@pytest.fixture
def study(_example, tmp_path, monkeypatch):
    root = shutil.copytree(_example, tmp_path / "study")
    monkeypatch.chdir(root)
    return Study(root)


@pytest.fixture
def sandbox(study):
    try:
        open_sandbox(study.project, Job((), (), by_model=True))
    except NoSandbox as error:
        (pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip)(error.message)

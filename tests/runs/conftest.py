import json
import os
import sys
from pathlib import Path

import pytest

from claimlock.cli.app import main
from claimlock.core.project import Project
from claimlock.experiments import History, Job, run_job

FIT = """import sys
from pathlib import Path
Path("results/fit.csv").write_text("model,acc,f1\\nbaseline,0.8412,0.8127\\nours,0.8937,0.8764\\n")
"""
PAPER = """# Sparse adapters

## Results

Our model reaches 89.4% accuracy. The baseline reaches an F1 of 0.813.
Our model has a higher accuracy than the baseline.
"""


class Lab:
    """A folder with a script and a paper, and no settings."""

    def __init__(self, root, capfd):
        self.root, self.project, self._capfd = root, Project(root), capfd
        self.write("fit.py", FIT)
        self.write("paper.md", PAPER)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def append(self, name, text):
        self.write(name, (self.root / name).read_text() + text)

    def run(self, *words, outputs=("results/fit.csv",), **fields):
        command = (sys.executable, *(words or ["fit.py"]))
        return run_job(self.project, Job(command, outputs, **fields))

    def state(self, name="results/fit.csv"):
        origin = History(self.root).origin(Path(name))
        return origin and origin.state

    def cli(self, *words):
        self._capfd.readouterr()
        code = main([sys.executable if word == "python" else word for word in words])
        self.out, self.err = self._capfd.readouterr()
        return code

    def json(self, command, *words):
        self.code = self.cli(command, "--format", "json", *words)
        return json.loads(self.out)

    def stored(self):
        files = (path for path in (self.root / ".claimlock").rglob("*") if path.is_file())
        return "\n".join(path.read_text(errors="replace") for path in files)


@pytest.fixture
def lab(tmp_path, monkeypatch, capfd):
    root = tmp_path / "my study"
    root.mkdir()
    monkeypatch.chdir(root)
    return Lab(root, capfd)


@pytest.fixture
def need():
    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CLAIMLOCK_TEST_ALL") else pytest.skip)(f"needs {what}")

    return check

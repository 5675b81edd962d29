import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from claimlock.cli.app import main

SUMMARY = """model,acc,acc_sd,f1,latency_ms,n_test,p_vs_baseline,bias
baseline,0.8412,0.0061,0.8127,41.73,12480,,0.034
ours,0.8937,0.0043,0.8764,28.46,12480,0.00032,-0.217
ablated,0.8679,0.0058,0.8451,27.91,12480,0.0731,0.052
"""


@dataclass
class Study:
    """A project folder, used through the command line as an author would."""

    root: Path
    capsys: pytest.CaptureFixture
    out: str = ""
    err: str = ""

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def paper(self, body):
        """The body starts on line 2."""
        head = "\\documentclass{article}\\begin{document}\\section{Results}"
        self.write("paper/main.tex", f"{head}\n{body}\n\\end{{document}}\n")

    def results(self, old, new):
        self.edit("results/summary.csv", old, new)

    def run(self, *words):
        code = main(words)
        self.out, self.err = self.capsys.readouterr()
        return code

    def ok(self, *words):
        assert self.run(*words) == 0, self.out + self.err

    def check(self, *words):
        assert self.run("check", "--format", "json", *words) in (0, 1), self.err
        return json.loads(self.out)

    def number(self, text):
        (found,) = [each for each in self.check()["numbers"] if each["text"] == text]
        return found

    def rules(self):
        return [finding["rule"] for finding in self.check()["findings"]]

    def place(self, text):
        return "{file}:{line}:{column}".format(**self.number(text))

    def bind(self, text, binding):
        self.ok("bind", self.place(text), "--to", binding)

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    @staticmethod
    def cell(column, model="ours"):
        return f'col("results/summary.csv", "{column}", {{"model": "{model}"}})'


@pytest.fixture
def study(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAIMLOCK_DEBUG", "1")
    study = Study(tmp_path, capsys)
    study.write("results/summary.csv", SUMMARY)
    return study


@pytest.fixture
def opaque(study):
    """Results whose names say nothing, so that only the lock can tie a number to them."""
    study.write("results/x.json", '{"q1": {"z": 14.52, "w": 7.31}, "q2": {"z": 63.18, "w": 14.52}}')
    return study


@pytest.fixture
def typed(monkeypatch):
    """Stands for a terminal at which the author types these lines."""
    import io

    def type_lines(*lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        for module in ("bind_actions", "commands.sync"):
            monkeypatch.setattr(f"claimlock.cli.{module}.interactive", lambda: True)

    return type_lines

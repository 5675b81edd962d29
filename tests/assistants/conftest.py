import pytest

SUMMARY = """model,acc,f1
baseline,0.8412,0.8127
ours,0.8937,0.8764
"""
PAPER = """---
title: Pruning a small classifier
bibliography: ../sources.bib
---

# Results

Earlier work pruned large networks [@lind2011].
Our model reaches 89.4% accuracy.
The baseline reaches an F1 of 0.813.
"""
SOURCES = """@article{lind2011, author = {Emre Lind}, title = {A Primer on Pruning},
  journal = {Small Models}, year = 2011, abstract = {Pruning removes small weights.}}
@article{okafor2019, author = {Ada Okafor}, title = {Queues}, journal = {Queues}, year = 2019}
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A project with a sound paper, as the working directory."""
    root = tmp_path / "my study"
    contents = {"results/summary.csv": SUMMARY, "paper/paper.md": PAPER, "sources.bib": SOURCES}
    for name, text in (contents | {"claimlock.toml": 'venue = "generic"\n'}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    monkeypatch.chdir(root)
    monkeypatch.delenv("CLAIMLOCK_MODEL", raising=False)
    return root


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command, and gives its exit code and standard output."""
    import io

    from claimlock.cli.app import main

    def run(*words, piped=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        code = main([str(word) for word in words])
        out, run.err = capsys.readouterr()
        return code, out

    return run

import pytest

from claimlock.core.project import open_project
from claimlock.gates.register import current_claims
from claimlock.operations.check import check

RESULTS = "model,acc,latency_ms\nbaseline,0.8412,41.73\nours,0.8937,28.46\nablated,0.8679,27.91\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    for folder in ("paper", "results"):
        (tmp_path / folder).mkdir()
    (tmp_path / "results/s.csv").write_text(RESULTS)
    (tmp_path / "claimlock.toml").write_text("")
    monkeypatch.chdir(tmp_path)
    return open_project(tmp_path)


@pytest.fixture
def register(project):
    """The claims of a paper with the given sections."""

    def register(rulings=(), **sections):
        text = "".join(f"# {heading}\n\n{body}\n\n" for heading, body in sections.items())
        (project.root / "paper/main.md").write_text(text, "utf-8")
        return current_claims(project, check(project=project), rulings)

    return register

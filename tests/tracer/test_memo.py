import pytest

from claimlock.checks.tracer import judge
from claimlock.operations.check import check

RESULTS = "model,acc,f1\nbaseline,0.8412,0.8127\nours,0.8937,0.8764\n"
PAPER = """# Results

Our model reaches 89.4% accuracy. Its F1 is 0.876.

# Discussion

The baseline has an F1 of 0.813.
"""


def run(folder):
    report = check([folder / "paper.md"], [folder / "results.csv"])
    return [(v.numeral.written, v.status, v.expected, v.candidates) for v in report.numbers]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAIMLOCK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "results.csv").write_text(RESULTS)
    (tmp_path / "paper.md").write_text(PAPER)
    return tmp_path


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("paper.md", "Our model", "The baseline"),
        ("paper.md", "0.876", "0.871"),
        ("paper.md", "89.4% accuracy", "89.4% F1"),
        ("results.csv", "0.8764", "0.9011"),
        ("results.csv", "acc,f1", "f1,acc"),
    ],
)
def test_a_recheck_gives_what_a_first_check_would(folder, monkeypatch, file, old, new):
    before = run(folder)
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    again = run(folder)
    monkeypatch.setenv("CLAIMLOCK_CACHE", str(folder / "empty"))
    assert again == run(folder) != before


def test_a_recheck_judges_only_what_changed(folder, monkeypatch):
    run(folder)
    (folder / "paper.md").write_text(PAPER.replace("89.4", "89.9"))
    judged, real = set(), judge._judge

    def noting(facts, query):
        judged.add(query.reading.numeral.written)
        return real(facts, query)

    monkeypatch.setattr(judge, "_judge", noting)
    run(folder)
    assert "89.9" in judged
    assert "0.813" not in judged


def test_a_damaged_cache_changes_nothing(folder):
    before = run(folder)
    for file in (folder / "cache" / "checks").iterdir():
        file.write_bytes(file.read_bytes()[:50])
    assert run(folder) == before

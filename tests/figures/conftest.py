import pytest

from claimlock.cli.app import main

SCORES = """model,set,seed,acc,ms
base,A,1,0.70,10
base,A,2,0.74,30
base,B,1,0.60,20
base,B,2,0.62,40
$our_s$,A,1,0.80,5
$our_s$,A,2,0.90,7
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    for folder in ("results", "figures"):
        (tmp_path / folder).mkdir()
    (tmp_path / "claimlock.toml").touch()
    (tmp_path / "results/s.csv").write_text(SCORES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLAIMLOCK_MODEL", raising=False)
    return tmp_path


@pytest.fixture
def spec(root):
    def write(text):
        (path := root / "figures/f.toml").write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(root, capsys):
    def command(*words):
        code = main(list(words))
        return code, "".join(capsys.readouterr())

    return command

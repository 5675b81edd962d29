import pytest

from claimlock.cli.app import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Writes the given files, runs a command beside them, and returns its code and output."""
    monkeypatch.chdir(tmp_path)

    def run(*words, files=None):
        for name, content in (files or {}).items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        code = main(words)
        captured = capsys.readouterr()
        return code, captured.out + captured.err

    return run

import json
import os
import socket
import sys
import tomllib
from pathlib import Path

import pytest

from claimlock.cli.app import main
from claimlock.core.settings import KNOWN
from claimlock.operations.doctor.machine import EXTRAS


@pytest.fixture
def doctor(tmp_path, monkeypatch, capsys):
    """On a machine with no program, key or network. It gives the checks that are not fine."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.setenv("CLAIMLOCK_DEBUG", "1")
    for name in [name for name in os.environ if name.endswith(("_KEY", "_URL", "_MODEL"))]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))

    def run(settings, *words, state="error"):
        if settings is not None:
            (tmp_path / "claimlock.toml").write_bytes(settings.encode())
        before = set(tmp_path.rglob("*"))
        code = main(["doctor", "--format", "json", *words])
        run.out = capsys.readouterr().out
        document = json.loads(run.out)
        has_error = any(each["state"] == "error" for each in document["checks"])
        assert (code, document["ok"]) == (int(has_error), not has_error)
        assert all(each["help"] for each in document["checks"] if each["state"] != "ok")
        assert set(tmp_path.rglob("*")) == before
        return [each for each in document["checks"] if each["state"] == state]

    return run


def test_what_is_optional_is_missing_and_no_error(doctor, monkeypatch, capsys):
    for module in ("mistralrs", "usearch", "submitit"):
        monkeypatch.setitem(sys.modules, module, None)
    missing = {each["name"]: each["help"] for each in doctor(None, state="missing")}
    assert [*missing] == "project local embeddings slurm tex sandbox git ssh-keygen".split()
    assert '".[embeddings]"' in missing["embeddings"]
    assert main(["doctor"]) == 0
    assert "0 errors, 8 optional parts missing" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ('model = "local"', ["model"]),
        ('model = "anthropic:any"', ["model"]),
        ('model = "compatible:any"', ["model"]),
        ('venue = "IEEE"', ["venue"]),
        ("runs.slurm = true", ["slurm", "sbatch"]),
    ],
)
def test_what_the_project_needs_and_lacks_is_an_error(doctor, monkeypatch, settings, names):
    for module in ("mistralrs", "submitit"):
        monkeypatch.setitem(sys.modules, module, None)
    assert [each["name"] for each in doctor(settings)] == names


def test_a_key_is_named_and_never_shown(doctor, monkeypatch):
    assert "$OPENAI_API_KEY" in doctor("", "--model", "openai:any")[0]["help"]
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-secret")
    (stray,) = doctor('api_key = "made-up-secret"', "--model", "openai:any")
    assert "environment" in stray["help"]
    assert "OPENAI_API_KEY" in doctor.out
    assert "made-up-secret" not in doctor.out


@pytest.mark.parametrize(
    ("settings", "line", "said"),
    [
        ('evidnce = "x"', 1, "did you mean `evidence`?"),
        ('Venue = "acm"', 1, "did you mean `venue`?"),
        ('format = 1\r\n[write]\r\nfromat = "latex"', 3, "did you mean `format`?"),
        ("\ufeff[sandbox]\nmemory-mb = 1", 2, "did you mean `memory_mb`?"),
        ("[sandbx]\ngpu = true", 1, "did you mean `sandbox`?"),
        ("digits = 2", 1, "put `digits` under [write]"),
        ('[write]\ndigits = 2\nvenue = "acm"', 3, "put `venue` above the first table"),
        ('[aliases]\nvenue = "acm"', 2, "put `venue` above the first table"),
        ("colour = 1", 1, "remove it"),
        ('format = 1\n[write]\nformat = "word"', 3, 'must be "markdown" or "latex"'),
        ('format = "latex"', 1, "goes under [write]"),
        ("write.digits = 40", 1, "must be from 1 to 10"),
        ("[write]\ndigits = 2.5", 2, "must be a whole number"),
        ("[sandbox]\ntimeout = nan", 2, "must be above 0"),
        ('[sandbox]\ngpu = "yes"', 2, "must be true or false"),
        ("write = 3", 1, "must be a table"),
        ("model = 3", 1, "must be text"),
        ('model = "gpt"', 1, "PROVIDER:NAME"),
        ('evidence = ["gone"]', 1, "not there: gone"),
        ('manuscript = "gone.tex"', 1, "not there: gone.tex"),
        ('notes = "../outside"', 1, "leads outside"),
        ('[search]\nuntil = "soon"', 2, "is not a date"),
        ('[search]\nservices = ["gogle"]', 2, "the services are"),
        ('[literature]\nservices = ["gogle"]', 2, "may name"),
        ('[literature.urls]\ncrosref = "http://localhost"', 2, "names no service"),
        ('[literature.urls]\ncrossref = "localhost"', 2, "must be a base URL"),
        ("venue = acm", 1, "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named_once_at_its_line(doctor, settings, line, said):
    (error,) = doctor(settings)
    assert (error["file"], error["line"]) == ("claimlock.toml", line)
    assert said in f"{error['message']} {error['help']}"


@pytest.mark.parametrize("value", ["[[1]]", "{ a = [] }", "-1", "1979-05-27", '"\\u0000"'])
def test_any_value_in_every_setting_gets_an_answer(doctor, value):
    assert doctor("\n".join(f"{key} = {value}" for key in KNOWN if key != "format"))


def test_right_settings_pass(doctor):
    stated = {key: each.default for key, each in KNOWN.items() if not each.unset and each.default}
    assert doctor("\n".join(f"{key} = {json.dumps(value)}" for key, value in stated.items())) == []
    assert doctor("[search]\nuntil = 2023-06-30\n[aliases]\nmodel = 1\n[slurm]\ngres = 1") == []


def test_a_folder_that_cannot_be_written_and_a_damaged_record(doctor, tmp_path, monkeypatch):
    for name in ("file", "build", "claims.lock"):
        (tmp_path / name).write_text("=")
    monkeypatch.setenv("CLAIMLOCK_CACHE", str(tmp_path / "file" / "cache"))
    found = [(each["name"], each["file"]) for each in doctor("")]
    assert found == [("project", "build"), ("records", "claims.lock"), ("cache", "file/cache")]


def test_it_knows_every_extra():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    extras = project["project"]["optional-dependencies"]
    del extras["dev"]
    modules = {
        name: {each.partition(">")[0].replace("-", "_") for each in packages}
        for name, packages in extras.items()
    }
    assert modules == {name: set(needed) for name, (_, needed) in EXTRAS.items()}

"""What all commands have in common."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from claimlock.cli.app import main, program
from claimlock.cli.help import GROUPS, parameters, summary


def walk(group, prefix=()):
    for name, command in group.commands.items():
        yield (*prefix, name), command
        if hasattr(command, "commands"):
            yield from walk(command, (*prefix, name))


COMMANDS = dict(walk(program()))
WITH_JSON = [
    words
    for words, command in COMMANDS.items()
    if any("--format" in each.opts for each in command.params)
]


def test_the_help_lists_each_command_once_and_the_first_screen_is_short(capsys):
    listed = " ".join(GROUPS.values()).split()
    assert sorted(listed) == sorted(program().commands)
    assert main(["--help"]) == 0
    assert re.findall(r"(?m)^  ([a-z-]+)  ", capsys.readouterr().out)[: len(listed)] == listed
    assert main([]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_each_command_explains_itself_and_all_that_it_takes(words, capsys):
    command = COMMANDS[words]
    assert re.fullmatch(r"[A-Z].{10,85}", summary(command))
    for typed, text in parameters(command, command.context_class(command)):
        assert re.fullmatch(r"\S.*[.]", text), typed
        assert not re.search(r"(^| )(str|int|float|path|list\S*)$|^$", typed, re.ASCII), typed
    assert main([*words, "--help"]) == 0
    assert capsys.readouterr().out.startswith(f"Usage: claimlock {' '.join(words)}")


def test_a_flag_has_one_form_in_every_command():
    forms = defaultdict(dict)
    for words, command in COMMANDS.items():
        for each in (each for each in command.params if each.opts[0].startswith("--")):
            form = (*each.opts, *each.secondary_opts, each.is_flag)
            if each.opts[0] in ("--model", "--evidence", "--index", "--key", "--reason", "--limit"):
                form += (each.metavar, each.multiple)
            forms[each.opts[0]].setdefault(form, words)
    assert {flag: used for flag, used in forms.items() if len(used) > 1} == {}


@pytest.mark.parametrize("words", WITH_JSON, ids=" ".join)
def test_bad_usage_exits_2_with_one_json_document(words, capsys):
    assert main([*words, "--format", "json", "--no-such-flag"]) == 2
    out, err = capsys.readouterr()
    document = json.loads(out)
    assert (document["schema"], [*document["error"]]) == (1, ["message", "file", "line", "help"])
    assert err.startswith("error: no such option")
    assert f"help: see `claimlock {' '.join(words)} --help`" in err


def test_the_format_of_a_recorded_command_is_not_ours(tmp_path, capsys):
    assert main(["-C", str(tmp_path), "run", "--", "tool", "--format", "json"]) == 2
    assert capsys.readouterr().out == ""


def test_any_command_runs_in_another_folder(tmp_path, capsys):
    here, there = Path.cwd(), tmp_path / "é tude"
    there.mkdir()
    assert main(["-C", str(there), "init"]) == 0
    assert (there / "brief.md").exists()
    assert Path.cwd() == here
    for words in (["-C"], ["-C", str(there / "brief.md"), "status"], [f"-C{there}", "status"]):
        assert main(words) == 2
        assert "error: -C " in capsys.readouterr().err


def test_the_help_loads_no_heavy_library():
    heavy = "scipy matplotlib pydantic_ai duckdb mcp httpx2 tantivy typst".split()
    code = f"""from claimlock.cli.app import main; import sys
main(["--help"]); sys.exit(" ".join(sys.modules.keys() & {heavy}) or None)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_next_step_can_be_typed_from_outside_the_project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("my paper").mkdir()
    Path("my paper/claimlock.toml").write_text('venue = "generic"')
    Path("my paper/paper.md").write_text("---\ntitle: Pruning\n---\n\n# Results\n\nIt works.\n")
    for words, step in (
        (["status", "my paper"], "`claimlock -C 'my paper' approve G1`"),
        (["-C", "my paper", "status"], "`claimlock approve G1`"),
    ):
        assert main(words) == 0
        assert step in capsys.readouterr().out

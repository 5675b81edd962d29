"""The skills are valid, name only what exists, and install without harm."""

import json
import re
import shlex
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
import skills_ref

from claimlock.cli.app import program
from claimlock.experiments.plan import parse_plan
from claimlock.operations import skills
from claimlock.operations.skills import shipped_skills

ROOT = Path(__file__).parents[2]
NAMES = "orchestrate idea literature-map plan cite data write refine review figure assemble"
NAMES = sorted(f"claimlock-{name}" for name in [*NAMES.split(), "experiment", "revise"])
PAGES = shipped_skills() | {"guide": (ROOT / "docs/assistants.md").read_text(encoding="utf-8")}


def test_thirteen_skills_pass_the_reference_validator(cli, tmp_path):
    assert cli("skills", "install", "--dir", tmp_path / "s")[0] == 0
    folders = sorted((tmp_path / "s").iterdir())
    assert [each.name for each in folders] == NAMES
    for folder in folders:
        assert skills_ref.validate(folder) == []
        assert re.search(r"Use (when|before)", skills_ref.read_properties(folder).description)
        assert len((folder / "SKILL.md").read_text(encoding="utf-8").split()) < 500


def unknown_in(text):
    """The commands and flags that do not exist. A flag on its own may be any named command's."""
    top, unknown, known = program(), [], {"--help"}
    spans = re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", text))
    for line in [*spans, *re.findall(r"(?m)^claimlock .*", text)]:
        if not line.startswith("claimlock "):
            continue
        words, command = shlex.split(line.partition(" -- ")[0], comments=True)[1:], top
        while words and hasattr(command, "commands") and words[0] in command.commands:
            command = command.commands[words.pop(0)]
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        known |= flags
        unknown += [line] if hasattr(command, "commands") else []
        unknown += [word for word in words if word.startswith("--") and word not in flags]
    alone = (span.split()[0] for span in spans if span.startswith("--"))
    return [*unknown, *(flag for flag in alone if flag not in known)]


@pytest.mark.parametrize("name", PAGES)
def test_every_command_flag_and_skill_that_is_named_exists(name):
    assert "`claimlock " in PAGES[name]
    assert unknown_in(PAGES[name]) == []
    assert {*re.findall(r"claimlock-[a-z]+(?:-[a-z]+)?", PAGES[name])} <= {*NAMES, "claimlock-demo"}


def test_a_made_up_command_or_flag_would_be_noticed():
    text = "`claimlock refs mend`, `claimlock check --strict --fix` and `--online`"
    assert unknown_in(text) == ["claimlock refs mend", "--fix", "--online"]


def test_the_examples_in_the_skills_work(home, cli):
    def examples(name):
        return re.findall(r"(?s)```toml\n(.*?)```", PAGES[name])

    assert parse_plan(tomllib.loads(examples("claimlock-plan")[0])).claim[0].baseline == "control"
    rows = [f"a,{model},test,0.{n}{len(model)}" for model in ("run_1", "base") for n in (5, 6)]
    (home / "results/scores.csv").write_text("\n".join(["dataset,model,split,acc", *rows]))
    (home / "figures").mkdir()
    for at, spec in enumerate(examples("claimlock-figure")):
        (home / f"figures/{at}.toml").write_text(spec)
    assert cli("figure")[0] == 0, cli.err
    assert len(list(home.glob("figures/*.pdf"))) == 2


def test_the_plugin_points_at_the_shipped_skills_and_commands():
    plugin = json.loads((ROOT / ".claude-plugin/plugin.json").read_bytes())
    assert sorted(p.parent.name for p in (ROOT / plugin["skills"]).glob("*/SKILL.md")) == NAMES
    assert plugin["version"] == version("claimlock")
    assert plugin["mcpServers"] == {"claimlock": skills.SERVER}
    assert plugin["hooks"]["PostToolUse"][0]["hooks"][0]["command"] == skills.HOOK
    assert unknown_in(f"`{skills.HOOK}` `claimlock {skills.SERVER['args'][0]}`") == []


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_each_assistant_is_set_up_and_keeps_its_settings(home, cli):
    own = {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo é"}]}
    before = {"model": "mine", "hooks": {"PostToolUse": [own]}}
    toml = '# mine\r\nmodel = "x"\r\n[mcp_servers.other]\r\ncommand = "o"'
    for name, data in {
        ".claude/settings.json": json.dumps(before, indent="\t").encode("utf-8-sig"),
        ".mcp.json": b'{"mcpServers": {"other": {"command": "o"}}}',
        ".codex/config.toml": toml.encode(),
        ".claude/skills/review/SKILL.md": b"mine",
    }.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(data)
    assert cli("skills", "install", "claude", "Codex", "gemini")[0] == 0
    claude = json.loads((home / ".claude/settings.json").read_bytes())
    assert (claude["model"], claude["hooks"]["PostToolUse"][0]) == ("mine", own)
    assert claude["hooks"]["PostToolUse"][1]["hooks"][0]["command"] == skills.HOOK
    assert [*json.loads((home / ".mcp.json").read_bytes())["mcpServers"]] == ["other", "claimlock"]
    codex = (home / ".codex/config.toml").read_bytes().decode()
    assert codex.startswith(toml)
    assert tomllib.loads(codex)["mcp_servers"]["claimlock"]["args"] == ["mcp"]
    gemini = json.loads((home / ".gemini/settings.json").read_bytes())
    assert gemini["mcpServers"]["claimlock"] == skills.SERVER
    assert (home / ".claude/skills/review/SKILL.md").read_text() == "mine"
    assert len(list(home.glob(".*/skills/claimlock-*/SKILL.md"))) == 26
    once = snapshot(home)
    assert "written" not in cli("skills", "install", "claude", "codex", "gemini")[1]
    assert snapshot(home) == once


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".gemini/settings.json", '{\n  // my theme\n  "ui": {}\n}'),
        (".gemini/settings.json", '{"hooks": []}'),
        (".gemini/settings.json", "[]"),
        (".codex/config.toml", 'mcp_servers = { other = { command = "o" } }\n'),
        (".codex/config.toml", "model = \n"),
    ],
)
def test_settings_that_cannot_be_extended_are_left_alone(home, cli, name, text):
    (home / name).parent.mkdir()
    (home / name).write_text(text)
    code, out = cli("skills", "install", "codex", "gemini")
    assert (code, (home / name).read_text()) == (0, text)
    assert re.search(rf"kept +{name}: .*claimlock", out)


def test_an_upgrade_replaces_only_skills_that_were_not_edited(tmp_path, cli, monkeypatch):
    cli("skills", "install", "--dir", tmp_path)
    edited, other = (tmp_path / f"claimlock-{name}/SKILL.md" for name in ("cite", "data"))
    edited.write_text("my own way")
    other.write_bytes(other.read_bytes().replace(b"\n", b"\r\n"))  # as git does on Windows
    monkeypatch.setattr(skills, "shipped_skills", lambda: dict.fromkeys(NAMES, "newer"))
    assert "your edits" in cli("skills", "install", "--dir", tmp_path)[1]
    assert (edited.read_text(), other.read_text()) == ("my own way", "newer")
    cli("skills", "install", "--dir", tmp_path, "--force")
    assert edited.read_text() == "newer"


def test_bad_usage_writes_nothing(home, cli):
    before = snapshot(home)
    for words in (["claude", "emacs"], ["claude", "--dir", "x"], ["--dir", "sources.bib"]):
        assert cli("skills", "install", *words)[0] == 2
    assert snapshot(home) == before

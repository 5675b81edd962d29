"""Sets a coding assistant up with the skills, the MCP server and the hook."""

import json
import shutil
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from claimlock.core.errors import InputError
from claimlock.core.files import read_source, require_version, text_hash, write_atomic

FORMAT = 1
HOOK = "claimlock skills hook"
SERVER = {"command": "claimlock", "args": ["mcp"]}
_STAMP = ".installed.json"
# Codex and Gemini CLI both read the shared folder; a second copy would be reported as a conflict.
_FOLDERS = {"claude": ".claude/skills", "codex": ".agents/skills", "gemini": ".agents/skills"}
_CODEX = '[mcp_servers.claimlock]\ncommand = "claimlock"\nargs = ["mcp"]\ntool_timeout_sec = 3600\n'


@dataclass(frozen=True, slots=True)
class Step:
    path: Path
    outcome: Literal["written", "current", "kept"]
    advice: str = ""  # why the user's file was kept, and what they can do


def shipped_skills() -> dict[str, str]:
    folders = sorted(files("claimlock").joinpath("skills").iterdir(), key=str)
    pages = {each.name: each / "SKILL.md" for each in folders if each.is_dir()}
    return {name: page.read_text("utf-8") for name, page in pages.items() if page.is_file()}


def install_skills(folder: Path, *, force: bool = False) -> list[Step]:
    """A skill is replaced only if it is still as it was installed, or with `force`."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, not a folder", file=folder, help="name a folder")
    return [_install(folder / name, text, force) for name, text in shipped_skills().items()]


def set_up(root: Path, assistants: Sequence[str] = (), *, force: bool = False) -> list[Step]:
    """In the folder `root`. With no `assistants`, for those in use here, or else for all."""
    for name in (name for name in assistants if name not in _FOLDERS):
        help = f"name {', '.join(_FOLDERS)}; for another, give its skills folder with --dir"
        raise InputError(f"there is no assistant `{name}`", help=help)
    in_use = [name for name in _FOLDERS if shutil.which(name) or (root / f".{name}").is_dir()]
    chosen = list(dict.fromkeys(assistants or in_use or _FOLDERS))
    folders = dict.fromkeys(root / _FOLDERS[name] for name in chosen)
    steps = [step for folder in folders for step in install_skills(folder, force=force)]
    return [*steps, *(step for name in chosen for step in _settings(name, root))]


def _install(folder: Path, text: str, force: bool) -> Step:
    page, stamp = folder / "SKILL.md", folder / _STAMP
    present = text_hash(read_source(page).text) if page.exists() else None
    if present not in (None, text_hash(text), _stamped(stamp)) and not force:
        return Step(page, "kept", "it has your edits; --force replaces it")
    if present != text_hash(text):
        write_atomic(page, text)
    if _stamped(stamp) != text_hash(text):
        write_atomic(stamp, json.dumps({"format": FORMAT, "sha256": text_hash(text)}) + "\n")
    return Step(page, "current" if present == text_hash(text) else "written")


def _stamped(stamp: Path) -> str:
    try:
        stored = json.loads(stamp.read_bytes())
        require_version(stored["format"], FORMAT, stamp)
        return str(stored["sha256"])
    except (OSError, ValueError, KeyError, TypeError):
        return ""


def _settings(assistant: str, root: Path) -> Iterator[Step]:
    def hook(event: str, tools: str) -> dict[str, Any]:
        return {event: [{"matcher": tools, "hooks": [{"type": "command", "command": HOOK}]}]}

    server = {"mcpServers": {"claimlock": SERVER}}
    if assistant == "claude":
        yield _add_to_json(root / ".mcp.json", server)
        hooks = {"hooks": hook("PostToolUse", "Edit|Write|MultiEdit")}
        yield _add_to_json(root / ".claude" / "settings.json", hooks)
    elif assistant == "gemini":
        hooks = {"hooks": hook("AfterTool", "replace|write_file")}
        yield _add_to_json(root / ".gemini" / "settings.json", server | hooks)
    else:
        yield _add_to_toml(root / ".codex" / "config.toml")


def _add_to_json(path: Path, wanted: dict[str, dict[str, Any]]) -> Step:
    """Only what is lacking is added, so a server or hook that the user adjusted stays theirs."""
    text = read_source(path).text if path.exists() else ""
    try:
        settings = json.loads(text.strip() or "{}")
        before = json.dumps(settings)
        for section, entries in wanted.items():
            for name, value in entries.items():
                present = settings.setdefault(section, {}).setdefault(name, value)
                if section == "hooks" and HOOK not in json.dumps(present):
                    present.extend(value)
    except (ValueError, AttributeError, RecursionError):
        why = "it has comments, or is not the JSON that was expected"
        return Step(path, "kept", f"{why}; add this yourself: {json.dumps(wanted)}")
    if json.dumps(settings) == before:
        return Step(path, "current")
    second = text.partition("\n")[2]
    indent = second[: len(second) - len(second.lstrip(" \t"))] or "  "
    written = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    write_atomic(path, _ended_like(text, written).encode(errors="backslashreplace"))
    return Step(path, "written")


def _add_to_toml(path: Path) -> Step:
    text = read_source(path).text if path.exists() else ""
    longer = text + _ended_like(text, "\n" * bool(text) + _CODEX)
    try:
        if "claimlock" in tomllib.loads(text).get("mcp_servers", {}):
            return Step(path, "current")
        tomllib.loads(longer)
    except (tomllib.TOMLDecodeError, TypeError) as error:
        advice = "run `codex mcp add claimlock -- claimlock mcp`"
        return Step(path, "kept", f"a table cannot be added to it ({error}); {advice}")
    write_atomic(path, longer)
    return Step(path, "written")


def _ended_like(model: str, text: str) -> str:
    return text.replace("\n", "\r\n") if "\r\n" in model else text

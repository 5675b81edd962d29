"""A user's project folder and its settings."""

import glob
import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from claimlock.core.errors import InputError
from claimlock.core.files import read_source, require_version
from claimlock.core.settings import KINDS, KNOWN

SETTINGS = "claimlock.toml"
LOCK = "claims.lock"
STATE = ".claimlock"
FORMAT = 1

T = TypeVar("T")


@dataclass(frozen=True)
class Project:
    root: Path
    settings: dict[str, Any] = field(default_factory=dict)

    def setting(self, key: str, default: T) -> T:
        """The setting at a dotted `key`. It must have the type of `default`, and be allowed."""
        *tables, name = key.split(".")
        within: Any = self.settings
        for table in tables:
            within = within.get(table, {})
            if not isinstance(within, dict):
                raise self.bad_setting(table, f"must be a table, as in [{table}]")
        value = within.get(name, default)
        if isinstance(default, list) and isinstance(value, str):
            value = [value]
        if type(default) is float and type(value) is int:
            value = float(value)
        if type(value) is not type(default):
            raise self.bad_setting(key, f"must be {KINDS[type(default)]}")
        if name in within and key in KNOWN and not KNOWN[key].allows(value):
            raise self.bad_setting(key, f"must be {KNOWN[key].must}")
        return value

    def paths(self, key: str) -> list[Path]:
        """The paths that a setting lists. Settings travel with a project, so none may leave it."""
        names: list[object] = self.setting(key, [])
        paths: list[Path] = []
        for name in map(str, names):
            if "\0" in name:
                raise self.bad_setting(key, "must be a list of paths")
            if not os.path.lexists(self.root / name):  # as a co-author on Windows typed it
                name = name.replace("\\", "/")
            # Only the star is a wildcard: brackets and question marks occur in real names.
            pattern = "*".join(map(glob.escape, name.split("*")))
            matches = glob.glob(pattern, root_dir=self.root) if "*" in name else []  # noqa: PTH207
            for path in (self.root / each for each in sorted(matches) or [name]):
                if not path.resolve().is_relative_to(self.root.resolve()):
                    raise self.bad_setting(key, f"leads outside the project: {name}")
                paths.append(path)
        return paths

    def bad_setting(self, key: str, problem: str) -> InputError:
        path = self.root / SETTINGS
        table, _, name = (re.escape(part) for part in key.rpartition("."))
        text = read_source(path).text if path.exists() else ""
        header = re.search(rf"(?m)^[ \t]*\[{table}\]", text)
        typed = re.compile(rf"(?m)^[ \t\[\"]*(?:{table}\.)?{name}\b")
        match = typed.search(text, header.end() if header else 0)
        line = text.count("\n", 0, match.start()) + 1 if match else None
        return InputError(f"`{key}` {problem}", file=path, line=line, help="correct the setting")


def open_project(root: Path) -> Project:
    """The project in `root`. Every setting is optional, and so is the file."""
    root = root.absolute()
    path = root / SETTINGS
    if not path.exists():
        return Project(root)
    try:
        settings = tomllib.loads(read_source(path).text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"line (\d+)", str(error))
        raise InputError(
            f"the settings are not valid TOML: {error}",
            file=path,
            line=int(at[1]) if at else None,
            help='correct that line; text goes in straight quotes and paths have /, as in "a/b"',
        ) from error
    project, version = Project(root, settings), settings.get("format", FORMAT)
    if not isinstance(version, int):
        problem = f"must be {FORMAT}, this file's version; the paper's format goes under [write]"
        raise project.bad_setting("format", problem)
    require_version(version, FORMAT, path)
    return project


def find_project(start: Path) -> Project | None:
    """The project that holds `start`, if any folder from there upward is one."""
    start = start.absolute()
    for folder in (start, *start.parents):
        if any((folder / name).exists() for name in (SETTINGS, LOCK, STATE)):
            return open_project(folder)
    return None


def project_at(folder: Path) -> Project:
    """The project that `folder` is in; or `folder` itself, if it is laid out as one or in none."""
    laid_out = any((folder / name).exists() for name in ("paper", "brief.md", "plan.toml"))
    return (None if laid_out else find_project(folder)) or open_project(folder)

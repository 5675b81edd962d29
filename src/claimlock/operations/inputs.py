"""Works out which project, manuscripts and evidence a command is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.project import SETTINGS, Project, find_project

_MAIN_SUFFIXES = (".tex", ".typ", ".qmd")  # a Markdown file is too often only a README
_MAIN_MARKDOWN = ("paper.md", "main.md", "manuscript.md")


class NoManuscript(InputError):
    """None was named, and the project has none."""


@dataclass(frozen=True, slots=True)
class Inputs:
    project: Project  # the working directory, if there is no project
    manuscripts: tuple[Path, ...]
    evidence: tuple[Path, ...]
    aliases: dict[str, str]


def find_inputs(
    manuscripts: Sequence[Path], evidence: Sequence[Path], project: Project | None
) -> Inputs:
    """What was named, and the project's settings or the usual folders for the rest."""
    for path in (*manuscripts, *evidence):
        if not path.exists():
            raise InputError("there is no such file or folder", file=path, help="check the path")
    named = list({path.resolve(): path.absolute() for path in manuscripts}.values())
    project = project or _project_of(named[0].resolve() if named else Path.cwd())
    if not named or [path.resolve() for path in named] == [project.root.resolve()]:
        named = _configured(project, "manuscript", "paper") or named
    if not named and any(path.suffix in _MAIN_SUFFIXES for path in project.root.iterdir()):
        named = [project.root]
    if not named:
        usual = (project.root / name for name in _MAIN_MARKDOWN)
        named = [path for path in usual if path.is_file() and not path.is_symlink()][:1]
    if not named:
        raise NoManuscript(
            "found no manuscript: there is no paper/ folder here, and none was named",
            help="name it, as in `claimlock check main.tex --evidence results/`,"
            f" or set `manuscript` in {SETTINGS}",
        )
    results = [path.absolute() for path in evidence]
    if not results and named[0].resolve().is_relative_to(project.root.resolve()):
        results = _configured(project, "evidence", "results")
    return Inputs(project, tuple(named), tuple(results), _aliases(project))


def _project_of(start: Path) -> Project:
    if found := find_project(start):
        return found
    laid_out = (start / "paper").is_dir() and (start / "results").is_dir()
    return Project(start if laid_out else Path.cwd())


def _configured(project: Project, key: str, usual: str) -> list[Path]:
    if key not in project.settings:
        path = project.root / usual
        if path.exists() and not path.resolve().is_relative_to(project.root.resolve()):
            option = "with --evidence" if key == "evidence" else "on the command line"
            raise InputError(
                "the folder is a link that leads outside the project",
                file=path,
                help=f"name it {option}, if you mean it to be read",
            )
        return [path] if path.is_dir() else []
    paths = project.paths(key)
    for path in paths:
        if not path.exists():
            name = path.relative_to(project.root).as_posix()
            raise project.bad_setting(key, f"names something that is not there: {name}")
    return paths


def _aliases(project: Project) -> dict[str, str]:
    aliases: dict[str, object] = project.setting("aliases", {})
    for name, label in aliases.items():
        if type(label) not in (str, int, float):
            raise project.bad_setting(
                f"aliases.{name}", 'must be one label, as in "Our model" = "run_1"'
            )
    return {name: str(label) for name, label in aliases.items()}

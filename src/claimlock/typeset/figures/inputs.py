"""Finds the result files that a plot's spec names."""

import re
from collections.abc import Sequence
from pathlib import Path

from claimlock.typeset.figures.specs import PlotSpec, fault

_NAMED = re.compile(r"""\b(?:col|at|rows|columns)\(\s*(["'])(.+?)\1""")


def result_files(spec: PlotSpec, path: Path, root: Path) -> list[Path]:
    """`path` is the spec's own, and `root` is resolved."""
    bindings = (text for point in spec.point for text in point.model_dump().values())
    names = [spec.data, *(name for text in bindings for _, name in _NAMED.findall(text))]
    return [file for name in dict.fromkeys(names) if name for file in _files(name, path, root)]


def file_names(paths: Sequence[Path], root: Path) -> list[str]:
    """An experiment tracker's table is a folder, which stands for the files in it."""
    found = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    return sorted({file.relative_to(root).as_posix() for file in found})


def _files(name: str, spec: Path, root: Path) -> list[Path]:
    if Path(name).is_absolute() or ".." in Path(name).parts or "\\" in name:
        help = "name it from the project's root, with forward slashes"
        raise fault(spec, name, f"cannot use the path {name}", help)
    for pattern in (name, *(name[: cut.start()] for cut in re.finditer("(?<=.)#", name))):
        plain = re.sub(r"[\[?]", r"[\g<0>]", pattern)
        plain = re.sub(r"\*\*(?=[^/])", "**/*", re.sub(r"(?<=[^/])\*\*", "*/**", plain))
        found = sorted(root.glob(plain)) if "*" in pattern else [root / pattern]
        if found := [path for path in found if path.exists()]:
            if not all(path.resolve().is_relative_to(root) for path in found):
                raise fault(spec, name, f"{name} leads outside the project", "copy the file in")
            return found
    raise fault(spec, name, f"there is no file {name}", "name it from the project's root")

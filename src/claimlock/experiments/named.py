"""Finds the code that a command names."""

import ast
import contextlib
import os
import re
import shlex
import warnings
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from claimlock.core.errors import LimitError
from claimlock.experiments.hashes import is_under, list_files, name_in
from claimlock.experiments.job import Job

SOURCES = frozenset(
    ".py .r .rmd .qmd .jl .m .do .sas .sh .bash .ps1 .bat .js .ts .c .cc .cpp .h .rs .go .java"
    " .f90 .pl .rb .sql .stan .smk .nf .yaml .yml .toml .ini .cfg".split()
)
_IMPLIED = {"make": ("Makefile", "makefile", "GNUmakefile"), "snakemake": ("Snakefile",)}


def named_files(root: Path, job: Job) -> list[str]:
    """Files and folders in the command, and the project's modules that its Python imports."""
    start = root / job.folder
    words = list(_words(job.command))
    places = [start, *(start / word for before, word in pairwise(words) if before == "cd")]
    paths = {place / word: word for place in places for word in words}
    for flag, module in pairwise(words):
        if flag == "-m":
            paths |= dict.fromkeys(_module_files(start, module), module)
    # Inside a longer argument, a bare word is too seldom meant as a folder.
    whole = {word.rpartition("=")[2] for word in job.command[1:]}
    files: set[str] = set()
    for path, word in paths.items():
        name = name_in(root, path)
        outside = Path(name).is_absolute()
        if os.path.isfile(path):  # noqa: PTH113  it takes any word, however long or odd
            if not _is_installed(path, outside):
                files.add(name)
        elif (word in whole or "/" in word) and not outside:
            if any(is_under(each, [name]) for each in (job.folder, *job.outputs)):
                continue
            with contextlib.suppress(LimitError):  # so large a data set must be declared
                files.update(list_files(root, [name]))
    pending = [(root / name, (root / name).parent) for name in files if name.endswith(".py")]
    while pending:
        script, home = pending.pop()
        for path in _imports(script, (home, start)):
            if (name := name_in(root, path)) not in files:
                files.add(name)
                pending.append((path, home))
    return sorted(files)


def _words(command: tuple[str, ...]) -> Iterator[str]:
    """Also those inside `--config=a.yaml`, `sh -c "python a.py"` and `source('a.R')`."""
    for word in command:
        words = [word, word.partition("=")[2], *re.split(r"""[\s=,;:()<>|&"'@]+""", word)]
        with contextlib.suppress(ValueError):
            words += shlex.split(word)
        for each in filter(None, words):
            yield from (each, *_IMPLIED.get(each, ()))


def _is_installed(path: Path, outside: bool) -> bool:
    """An interpreter is part of the environment, and differs between co-authors."""
    folder = path.parent
    if folder.name in ("bin", "Scripts") and (folder.parent / "pyvenv.cfg").exists():
        return True
    is_program = path.suffix.lower() not in SOURCES and os.access(path, os.X_OK)
    return outside and (is_program or path.parts[1] in ("dev", "proc", "sys"))


def _module_files(folder: Path, module: str) -> list[Path]:
    parts = module.split(".")
    if not all(part.isidentifier() for part in parts):
        return []
    packages = [folder.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
    paths = [package / "__init__.py" for package in packages]
    paths += [packages[-1].with_suffix(".py"), packages[-1] / "__main__.py"]
    return [path for path in paths if path.is_file()]


def _imports(script: Path, folders: tuple[Path, ...]) -> Iterator[Path]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(script.read_bytes())
    except (SyntaxError, ValueError, OSError, RecursionError):
        return  # running it says what is wrong
    for node in ast.walk(tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        modules, places = [alias.name for alias in node.names], folders
        if isinstance(node, ast.ImportFrom):
            if node.module:
                modules = [node.module, *(f"{node.module}.{name}" for name in modules)]
            if node.level:
                places = tuple(script.parents[node.level - 1 : node.level])
        for place in places:
            for module in modules:
                yield from _module_files(place, module)

"""Lists the files under the paths that the user named."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.findings import NotChecked

_TOOL_FOLDERS = ("__pycache__", "__MACOSX", "node_modules", "site-packages")
_NO_RESULTS = re.compile(
    r"[.~].*|(?:licen[cs]e|copying|readme|changelog|requirements|constraints|cmakelists)\b.*\.txt"
    r"|(?:claimlock|pyproject|cargo|pixi|project|manifest)\.toml"
    r"|(?:environment|conda|conda-environment|python_env|mkdocs|_quarto|docker-compose)\.ya?ml"
    r"|(?:package|package-lock|tsconfig|tokenizer|vocab|wandb-metadata|ro-crate-metadata)\.json"
    r"|(?:merges|vocab)\.txt|debug(?:-internal|-core|-cli\..*)?\.log",
    re.IGNORECASE,
)


def list_files(paths: Sequence[Path], passed_over: list[NotChecked]) -> dict[Path, bool]:
    """Each file once, in sorted order, and whether the user named it rather than its folder."""
    for path in paths:
        if not path.exists():
            raise InputError("there is no such file or folder", file=path, help="check the path")
    allowed = [path.resolve() for path in paths]
    files: dict[Path, bool] = {}
    for path in paths:
        for file in _walk(path, allowed, passed_over) if path.is_dir() else [path]:
            absolute = Path(os.path.normpath(file.absolute()))
            files[absolute] = files.get(absolute, False) or file is path
            if len(files) > limits.EVIDENCE_FILES:
                raise LimitError(
                    f"the evidence has more than the limit of {limits.EVIDENCE_FILES:,} files",
                    file=path,
                    help="name only the folders that hold results",
                )
    # A link to a file that is read anyway would count its values twice.
    return {
        file: named
        for file, named in files.items()
        if named or not file.is_symlink() or file.resolve() not in files
    }


def _walk(top: Path, allowed: Sequence[Path], passed_over: list[NotChecked]) -> Iterator[Path]:
    pending = [top]
    while pending:
        path = pending.pop()
        try:
            if path is not top and path.is_symlink():
                target = Path(os.path.realpath(path))
                if not any(map(target.is_relative_to, allowed)):
                    reason = "this link leads outside the evidence paths"
                    passed_over.append(NotChecked(path, reason, "name its target as evidence"))
                elif not target.exists():
                    passed_over.append(NotChecked(path, "this link leads nowhere", "restore it"))
                elif target.is_file():
                    yield path
            elif path.is_file():
                yield path
            elif path.is_dir() and (path is top or not _is_tool_folder(path)):
                inside = (each for each in path.iterdir() if not _NO_RESULTS.fullmatch(each.name))
                pending += sorted(inside, reverse=True)
        except OSError as error:
            reason = f"cannot read the folder: {error.strerror}"
            passed_over.append(NotChecked(path, reason, "check its permissions"))


def _is_tool_folder(path: Path) -> bool:
    annotations = path.parts[-3:] == ("files", "media", "metadata")  # of a W&B run's pictures
    return annotations or path.name in _TOOL_FOLDERS or (path / "pyvenv.cfg").exists()

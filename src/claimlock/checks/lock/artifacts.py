"""Figures and tables that were made from data files, and whether those have changed since."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from claimlock.checks.lock.anchors import relative, table_name
from claimlock.checks.lock.holds import StaleArtifact
from claimlock.checks.lock.store import Artifact, editing
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, text_hash
from claimlock.core.project import Project
from claimlock.manuscript.model import Paper, PaperTable


def record_artifact(project: Project, made: Path | PaperTable, data: Sequence[Path]) -> Artifact:
    """Note that a figure's file, or a table, shows the data files as they are now."""
    root = project.root
    hashes = {}
    for path in data:
        if not path.resolve().is_relative_to(root.resolve()):
            raise InputError("the file is outside the project", file=path, help="copy it in")
        if not path.is_file():
            raise InputError("there is no such file", file=path, help="name each data file")
        hashes[relative(path.resolve(), root.resolve())] = _file_hash(path)
    if isinstance(made, Path):
        artifact = Artifact("figure", _figure_name(made, root), _file_hash(made), hashes)
    else:
        artifact = Artifact("table", table_name(made), _table_hash(made), hashes)
    with editing(root) as lock:
        others = [a for a in lock.artifacts if (a.kind, a.name) != (artifact.kind, artifact.name)]
        lock.artifacts = [*others, artifact]
    return artifact


def is_as_recorded(figure: Path, artifacts: Sequence[Artifact], root: Path) -> bool:
    """Whether the file is still the one that was recorded, whatever has become of its data."""
    now = ("figure", _figure_name(figure, root), _file_hash(figure))
    return any((each.kind, each.name, each.hash) == now for each in artifacts)


def spec_of(artifact: Artifact) -> str:
    """The spec that a figure was drawn from, if any. It lies beside the figure."""
    name = artifact.name.rpartition(".")[0] + ".toml"
    return name if artifact.kind == "figure" and name in artifact.data else ""


def stale_artifacts(
    artifacts: Sequence[Artifact], paper: Paper, root: Path
) -> Iterator[StaleArtifact]:
    figures = {_figure_name(each.path, root): each for each in paper.figures if each.path}
    tables = {table_name(table): table for table in paper.tables}
    hashes: dict[str, str] = {}
    for artifact in artifacts:
        if artifact.name not in (figures if artifact.kind == "figure" else tables):
            continue
        for name in artifact.data.keys() - hashes.keys():
            path = root / name
            readable = path.resolve().is_relative_to(root.resolve()) and path.is_file()
            hashes[name] = _file_hash(path) if readable else ""
        changed = tuple(name for name, digest in artifact.data.items() if hashes[name] != digest)
        changed = changed or _newcomers(artifact, root.resolve())
        if not changed:
            continue
        if artifact.kind == "table":
            span, now = tables[artifact.name].span, _table_hash(tables[artifact.name])
        else:
            span, now = figures[artifact.name].span, _file_hash(root / artifact.name)
        yield StaleArtifact(artifact, span, changed, remade=now != artifact.hash)


def _newcomers(artifact: Artifact, root: Path) -> tuple[str, ...]:
    """Files that fit a pattern in a figure's spec, and came after it was drawn."""
    specs = [root / name for name in artifact.data if name.endswith(".toml")]
    found = []
    for path in (each for each in specs if b"*" in read_bytes(each, limits.DOCUMENT_BYTES)):
        from claimlock.typeset.figures.inputs import file_names, result_files
        from claimlock.typeset.figures.specs import PlotSpec, read_spec

        with suppress(InputError):  # a result file in TOML is no spec
            if isinstance(spec := read_spec(path), PlotSpec):
                found += file_names(result_files(spec, path, root), root)
    return tuple(n for n in found if _figure_name(root / n, root) not in artifact.data)


def _figure_name(path: Path, root: Path) -> str:
    return relative(path.resolve(), root.resolve())


def _table_hash(table: PaperTable) -> str:
    return text_hash("\n".join("\t".join(cell.text.plain for cell in row) for row in table.rows))


def _file_hash(path: Path) -> str:
    """A text file's is the same whatever git does to its line endings."""
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            binary = b"\0" in file.read(8000)
            file.seek(0)
            while block := file.read(limits.MIB) + file.readline(limits.MIB):
                digest.update(block if binary else block.replace(b"\r\n", b"\n"))
    except OSError as error:
        raise InputError(
            f"cannot read the file: {error.strerror}", file=path, help="check its permissions"
        ) from error
    return digest.hexdigest()

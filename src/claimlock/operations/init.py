"""Starts a project, from a template or from the shipped example. It replaces no file."""

from importlib.resources import files
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.files import write_atomic


def init(folder: Path) -> list[Path]:
    """Add a brief, settings, a bibliography and results/ where they are lacking."""
    made = copy_example("blank", folder)
    if not (folder / "results").exists():
        (folder / "results").mkdir()
        made.append(folder / "results")
    return made


def example_files(name: str) -> dict[str, bytes]:
    entries = files("claimlock").joinpath("examples", name).iterdir()
    return {entry.name: entry.read_bytes() for entry in sorted(entries, key=str) if entry.is_file()}


def copy_example(name: str, folder: Path, *, without: str = "") -> list[Path]:
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, not a folder", file=folder, help="name a folder")
    lacking = {
        folder / n: data
        for n, data in example_files(name).items()
        if n != without and not (folder / n).exists()
    }
    for path, content in lacking.items():
        write_atomic(path, content)
    return list(lacking)

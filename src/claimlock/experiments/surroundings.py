"""What a run ran on. Only facts that are listed here are recorded, never the whole environment."""

import os
import platform
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

_VARIABLES = (
    "CUDA_VISIBLE_DEVICES OMP_NUM_THREADS MKL_NUM_THREADS OPENBLAS_NUM_THREADS PYTHONHASHSEED"
    " CUBLAS_WORKSPACE_CONFIG JULIA_NUM_THREADS LANG LC_ALL TZ SLURM_JOB_ID"
).split()


def find_program(name: str, folder: Path) -> Path | None:
    """A version manager's shim for Python gives way to the Python that it starts in `folder`."""
    found = shutil.which(folder / name if "/" in name else name)
    if found and Path(found).parent.name == "shims" and name.startswith("python"):
        asking = [found, "-I", "-c", "import sys; print(sys.executable)"]
        found = os.fsdecode(subprocess.run(asking, cwd=folder, capture_output=True).stdout).strip()
    return Path(found).absolute() if found else None


def describe_environment(program: Path | None) -> dict[str, str]:
    return {
        "system": platform.platform(),
        "cpus": str(os.cpu_count()),
        "program": program.resolve().name if program else "",
        **{name: os.environ[name] for name in _VARIABLES if name in os.environ},
    }


def list_packages(program: Path | None) -> dict[str, str]:
    """The Python and conda packages that are installed beside the program."""
    if program is None:
        return {}
    home = program.parent  # on Windows, only a virtual environment has a folder for its Python
    prefix = home if (home / "Lib").is_dir() and home.name != "bin" else home.parent
    packages = [path.stem.rsplit("-", 2)[:2] for path in prefix.glob("conda-meta/*-*-*.json")]
    for pattern in ("lib/python*/site-packages", "Lib/site-packages"):
        packages += [path.stem.split("-", 1) for path in prefix.glob(f"{pattern}/*-*.dist-info")]
    return {parts[0]: parts[1] for parts in sorted(packages)}


def find_commit(root: Path, code: Iterable[str]) -> tuple[str, bool]:
    """The commit, if there is one, and whether any of the code differs from it."""

    def git(*words: str) -> str:
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *words]
        try:
            done = subprocess.run(command, cwd=root, capture_output=True)
        except OSError:
            return ""
        return "" if done.returncode else os.fsdecode(done.stdout)

    commit = git("rev-parse", "--verify", "HEAD").strip()
    if not commit:
        return "", False
    changed = git("diff", "--name-only", "--relative", "-z", "HEAD").split("\0")
    clean = set(git("ls-files", "-z").split("\0")) - set(changed)
    return commit, not clean.issuperset(code)

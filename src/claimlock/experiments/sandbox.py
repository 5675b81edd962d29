"""Confines a command. It sees a scratch folder in the project's place, and little else."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.project import SETTINGS, Project
from claimlock.experiments.job import Job
from claimlock.experiments.surroundings import find_program

SECONDS = 3600.0
MEMORY_MB = 4096

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("alternatives", "ld.so.cache", "localtime", "fonts", "R", "matplotlibrc")
_NETWORK = ("resolv.conf", "hosts", "nsswitch.conf", "ssl/certs", "pki/tls/certs", "pki/ca-trust")
_PREFIX_MARKS = ("pyvenv.cfg", "conda-meta", "lib/python*/os.py", "lib/R", "share/julia")
_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")


class NoSandbox(ClaimlockError):
    """The job needs a sandbox, and this machine has none."""


@dataclass(frozen=True, slots=True)
class Sandbox:
    kind: str  # "bubblewrap", "podman" or "docker"
    image: str
    network: bool
    gpu: bool
    memory_mb: int
    seconds: float
    data: tuple[Path, ...]


def open_sandbox(project: Project, job: Job) -> Sandbox | None:
    """None if the job needs none, or the owner lets a model's code run where there is none."""
    if not (job.sandbox or job.by_model):
        return None
    image = project.setting("sandbox.image", "")
    if image.startswith("-"):
        raise project.bad_setting("sandbox.image", "must name a container image")
    runtimes = [name for name in ("podman", "docker") if image and shutil.which(name)]
    obstacle = "" if runtimes else _obstacle(shutil.which("bwrap"))
    if obstacle and not job.sandbox and project.setting("sandbox.allow_unsandboxed", False):
        return None
    if obstacle:
        remedy = f"install bubblewrap, or Podman or Docker with `sandbox.image` in {SETTINGS}"
        if not job.sandbox:
            remedy += "; or the owner sets `sandbox.allow_unsandboxed = true` there"
        raise NoSandbox(f"this code runs only in a sandbox, and {obstacle}", help=remedy)
    names: list[str] = project.setting("sandbox.data", [])
    data = tuple(project.root / Path(str(name)).expanduser() for name in names)
    for name, path in zip(names, data, strict=True):
        if not path.exists():
            raise project.bad_setting("sandbox.data", f"names something that is not there: {name}")
        if _is_private(path, project.root):
            raise project.bad_setting("sandbox.data", f"would show keys or the ledger: {name}")
    memory = project.setting("sandbox.memory_mb", MEMORY_MB)
    seconds = project.setting("sandbox.timeout", SECONDS)
    network, gpu = (project.setting(f"sandbox.{key}", False) for key in ("network", "gpu"))
    return Sandbox((*runtimes, "bubblewrap")[0], image, network, gpu, memory, seconds, data)


@cache
def _obstacle(program: str | None) -> str:
    if program is None:
        return "there is none here"
    trial = [program, *_ISOLATION, "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    done = subprocess.run(trial, capture_output=True, text=True, errors="replace")
    return f"bubblewrap does not work here ({done.stderr.strip()})" if done.returncode else ""


def _is_private(path: Path, root: Path) -> bool:
    """The project or the home folder as a whole, or a hidden part of either."""
    real = path.resolve()
    for top in (root.resolve(), Path.home().resolve()):
        if top.is_relative_to(real):
            return True
        if real.is_relative_to(top):
            return any(part.startswith(".") for part in real.relative_to(top).parts)
    return False


def readable(box: Sandbox, root: Path, names: Sequence[str]) -> list[Path]:
    """What to show of a job's code and inputs. What lies outside the project needs a grant."""
    allowed = [path.resolve() for path in (root, *box.data)]
    for path in (root / name for name in names):
        if _is_private(path, root) or not any(map(path.resolve().is_relative_to, allowed)):
            raise InputError(
                "the sandbox does not show hidden files, or what lies outside the project",
                file=path,
                help=f"move it, or list its folder under `sandbox.data` in {SETTINGS}",
            )
    paths = {*box.data, *(root / name for name in names)}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


def confine(
    box: Sandbox, root: Path, work: Path, job: Job, shown: list[Path], variables: Mapping[str, str]
) -> list[str]:
    """The command line that runs `job` with `work` in the place of `root`."""
    variables = {"HOME": "/tmp", "LANG": "C.UTF-8", "PYTHONDONTWRITEBYTECODE": "1", **variables}
    if box.kind != "bubblewrap":
        return _container(box, root, work, job, shown, variables)
    words = [shutil.which("bwrap") or "bwrap", *_ISOLATION, "--clearenv"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        words += ["--size", str(box.memory_mb * limits.MIB), "--tmpfs", folder]
    system = [*_SYSTEM, *(f"/etc/{name}" for name in _SETTINGS + _NETWORK * box.network)]
    for folder in (*system, *["/sys"] * box.gpu):
        words += ["--ro-bind-try", folder, folder]
    if any(map(Path.home().is_relative_to, _SYSTEM)):
        words += ["--tmpfs", str(Path.home())]
    words += ["--bind", str(work), str(root)]
    program = find_program(job.command[0], root / job.folder)
    for path in (*_interpreters(root, program), *shown):
        words += ["--ro-bind", str(path), str(path)]
    for pattern in ("nvidia*", "dri", "kfd") * box.gpu:
        for device in Path("/dev").glob(pattern):
            words += ["--dev-bind", str(device), str(device)]
    for name, value in {"PATH": os.environ.get("PATH", os.defpath), **variables}.items():
        words += ["--setenv", name, value]
    words += ["--share-net"] * box.network
    words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(root / job.folder)]
    # A limit on the address space would also count what GPU drivers merely reserve.
    limit = f'ulimit -d {box.memory_mb * 1024} && ulimit -c 0 && exec "$@"'
    return [
        *words,
        "--",
        "/bin/sh",
        "-c",
        limit,
        "sh",
        str(program or job.command[0]),
        *job.command[1:],
    ]


def _interpreters(root: Path, program: Path | None) -> Iterator[Path]:
    """Our own Python, and the environment that holds the command's program."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    if program:
        for path in (program, program.resolve()):
            top = path.parent.parent
            marks = (found for mark in _PREFIX_MARKS for found in top.glob(mark))
            if top.name != ".local" and any(marks):
                prefixes.add(top)
    for prefix in sorted(prefixes | {prefix.resolve() for prefix in prefixes}):
        if not any(top.resolve().is_relative_to(prefix.resolve()) for top in (root, Path.home())):
            yield prefix


def _container(
    box: Sandbox, root: Path, work: Path, job: Job, shown: list[Path], variables: Mapping[str, str]
) -> list[str]:
    def inside(path: Path) -> str:
        return (
            Path("/project", path.relative_to(root)) if path.is_relative_to(root) else path
        ).as_posix()

    words = [box.kind, "run", "--rm", "--init", "--name", container_name(work), "--read-only"]
    words += ["--cap-drop=ALL", "--security-opt=no-new-privileges", "--pids-limit=1024"]
    words += [f"--memory={box.memory_mb}m", "--tmpfs=/tmp", f"--volume={work}:/project"]
    words += [f"--volume={path}:{inside(path)}:ro" for path in shown]
    words += [f"--workdir={inside(root / job.folder)}", *["--network=none"] * (not box.network)]
    words += ["--gpus=all"] * box.gpu
    if box.kind == "docker" and hasattr(os, "getuid"):
        words.append(f"--user={os.getuid()}:{os.getgid()}")
    words += [f"--env={name}={value}" for name, value in variables.items()]
    program = "python" if job.command[0] == sys.executable else job.command[0]
    return [*words, box.image, program, *job.command[1:]]


def container_name(work: Path) -> str:
    return f"claimlock-{work.parent.name}"

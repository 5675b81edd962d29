"""Looks for the optional packages and programs, and for the keys, by their presence alone."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

from claimlock import ledger
from claimlock.core.cache import user_cache
from claimlock.core.errors import ClaimlockError
from claimlock.core.project import Project
from claimlock.experiments import Job
from claimlock.experiments.sandbox import NoSandbox, open_sandbox
from claimlock.literature.services.settings import SERVICES
from claimlock.operations.doctor.diagnosis import Diagnosis, failure, lacking, writable
from claimlock.tasks.answerers import choose_answerer
from claimlock.tasks.served import PROVIDERS, require_access
from claimlock.typeset import tex
from claimlock.typeset.requirements import missing_tex
from claimlock.typeset.venue import known_venues, venue_name, venue_of

# What each extra is for, and the modules that it brings.
EXTRAS = {
    "local": ("the built-in model", ("mistralrs", "huggingface_hub")),
    "embeddings": (
        "search by meaning",
        ("onnxruntime", "tokenizers", "usearch", "huggingface_hub"),
    ),
    "slurm": ("runs on a cluster", ("submitit",)),
}
_TEX = {
    "linux": "on Debian or Ubuntu, run `sudo apt-get install latexmk lmodern"
    " texlive-fonts-recommended texlive-latex-extra texlive-publishers`; or install Tectonic",
    "darwin": "install MacTeX, or run `brew install tectonic`",
}.get(sys.platform, "install TeX Live or Tectonic")


def examine_machine(project: Project, model: str | None) -> Iterator[Diagnosis]:
    yield writable("cache", user_cache(), "set CLAIMLOCK_CACHE to a folder of your own")
    parts: dict[str, Callable[[Project], Iterator[Diagnosis]]] = {
        "model": partial(_model, model=model),
        "keys": _keys,
        "extras": _extras,
        "tex": _tex,
        "venue": _venues,
        "sandbox": _sandbox,
        "programs": _programs,
    }
    for name, examine in parts.items():
        try:
            yield from examine(project)
        except ClaimlockError as error:
            yield failure(name, error)


def _model(project: Project, model: str | None) -> Iterator[Diagnosis]:
    name = choose_answerer(project, model).name
    provider = name.partition(":")[0]
    if provider == "local" and not _has_extra("local"):
        yield lacking("model", f"{name} needs the extra `local`", _install("local"), needed=True)
    elif provider in PROVIDERS:
        require_access(project, provider)
        yield Diagnosis("model", "ok", f"{name} is set up; its server was not asked")
    else:
        who = {"none": ": plain code answers the tasks", "local": ", fetched on first use"}
        yield Diagnosis("model", "ok", name + who.get(provider, ""))


def _keys(project: Project) -> Iterator[Diagnosis]:
    names = [key for key, _ in PROVIDERS.values()] + ["GEMINI_API_KEY", "CLAIMLOCK_EMAIL"]
    names += [service.key_variable for service in SERVICES.values() if service.key_variable]
    if present := [name for name in names if os.environ.get(name, "").strip()]:
        yield Diagnosis("keys", "ok", f"set, and not tried: {', '.join(present)}")
    else:
        yield Diagnosis("keys", "ok", "none is set; only hosted models need one")


def _has_extra(name: str) -> bool:
    return all(map(find_spec, EXTRAS[name][1]))


def _install(extra: str) -> str:
    return f'run `pip install ".[{extra}]"` in Claimlock\'s folder'


def _extras(project: Project) -> Iterator[Diagnosis]:
    on_slurm = project.settings.get("runs") and project.setting("runs.slurm", False)
    for name, (purpose, _) in EXTRAS.items():
        if _has_extra(name):
            yield Diagnosis(name, "ok", f"the extra for {purpose}")
        else:
            needed = bool(on_slurm) and name == "slurm"
            yield lacking(name, f"the extra for {purpose}", _install(name), needed=needed)
    if on_slurm and not shutil.which("sbatch"):
        help = "work on the cluster's login node, or remove `runs.slurm`"
        yield lacking("sbatch", "`runs.slurm` needs it", help, needed=True)


def _tex(project: Project) -> Iterator[Diagnosis]:
    if not (engine := tex.installed_engine()):
        needs = "LaTeX papers and the venues' layouts need it to build; `check` does not"
        yield lacking("tex", needs, _TEX)
    elif tex.lacks("lmodern.sty"):
        yield lacking("tex", f"{engine} lacks lmodern, which generated LaTeX loads", _TEX)
    else:
        yield Diagnosis("tex", "ok", engine)


def _venues(project: Project) -> Iterator[Diagnosis]:
    chosen, known, ready = venue_name(project), known_venues(project.root), []
    if chosen and chosen.lower() not in known:
        help = f"choose from {', '.join(known)}, or use `claimlock venue add`"
        yield lacking("venue", f"“{chosen}” has no template, so none of its rules is checked", help)
    for name in known:
        venue, needed = venue_of(project, name), name == chosen.lower()
        if not (venue.has_layout and (missing := missing_tex(venue))):
            ready.append(name)
        elif needed or tex.installed_engine():
            in_template = venue.template and tex.installed_engine()
            help = f"copy it into {venue.path.parent.name}'s folder" if in_template else _TEX
            yield lacking("venue", missing, help, needed=needed)
    yield Diagnosis("venue", "ok", f"ready for {', '.join(ready)}")


def _sandbox(project: Project) -> Iterator[Diagnosis]:
    try:
        box = open_sandbox(project, Job((), (), sandbox=True))
    except NoSandbox as error:
        yield lacking("sandbox", error.message.replace("this code", "a model's code"), error.help)
    else:
        yield Diagnosis("sandbox", "ok", box.kind if box else "")


def _programs(project: Project) -> Iterator[Diagnosis]:
    def program(name: str, purpose: str, help: str, needed: bool = False) -> Diagnosis:
        found = shutil.which(name)
        return (
            Diagnosis(name, "ok", purpose) if found else lacking(name, purpose, help, needed=needed)
        )

    yield program("git", "used for a run's commit, and your name on decisions", "install git")
    signed = any(entry.signature for entry in ledger.read(project.root).entries)
    yield program("ssh-keygen", "used for signed decisions", "install OpenSSH 8.1 or later", signed)

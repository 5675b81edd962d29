"""Holds the settings against their table, and against the code that reads them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from claimlock import ledger
from claimlock.checks.lock.store import read_lock
from claimlock.core.errors import ClaimlockError
from claimlock.core.project import LOCK, SETTINGS, STATE, Project
from claimlock.core.settings import KNOWN, unknown_settings
from claimlock.ledger.store import require_sound
from claimlock.literature.search.scope import Scope, cutoff_of, services_of
from claimlock.literature.services.settings import SERVICES, configured
from claimlock.operations.doctor.diagnosis import Diagnosis, failure, writable
from claimlock.operations.inputs import NoManuscript, find_inputs
from claimlock.operations.refs import open_sources

_PATHS = ("evidence", "notes", "sources", "literature.index", "literature.retractions")
_SECRET = re.compile(r"(?i)key|token$|secret|password")


def examine_project(project: Project) -> Iterator[Diagnosis]:
    root = project.root
    if not any((root / name).exists() for name in (SETTINGS, LOCK, STATE, "paper", "brief.md")):
        help = "`claimlock init` starts one; `claimlock check FILE` needs none"
        yield Diagnosis("project", "missing", "there is none here", help)
        return
    help = "change its permissions, or work in a copy; `check` and `status` only read"
    folders = [root, *(each for each in (root / STATE, root / "build") if each.exists())]
    tried = [writable("project", folder, help) for folder in folders]
    yield next((each for each in tried if each.state == "error"), tried[0])

    faults = [*_unknown(project), *_failures("settings", _readers(project))]
    yield from sorted(faults, key=lambda each: each.line or 0)
    if not faults and project.settings:
        yield Diagnosis("settings", "ok", "each is known and valid", file=root / SETTINGS)
    yield from _failures(
        "records", [partial(read_lock, root), lambda: require_sound(ledger.read(root))]
    )


def _unknown(project: Project) -> Iterator[Diagnosis]:
    for key, near in unknown_settings(project.settings):
        table, _, name = near.rpartition(".")
        if not near and _SECRET.search(key):
            help = "remove it: keys are read only from the environment"
        elif not near:
            help = "remove it; docs/reference/settings.md lists the settings"
        elif table == key.rpartition(".")[0]:
            help = f"did you mean `{name}`?"
        else:
            help = f"put `{name}` " + (f"under [{table}]" if table else "above the first table")
        error = project.bad_setting(key, "is no setting")
        yield Diagnosis("settings", "error", error.message, help, error.file, error.line)
    urls = project.settings.get("literature")
    urls = urls.get("urls") if isinstance(urls, dict) else None
    for name in sorted(urls.keys() - SERVICES.keys()) if isinstance(urls, dict) else ():
        problem = f"names no service; they are {', '.join(SERVICES)}"
        yield failure("settings", project.bad_setting(f"literature.urls.{name}", problem))


def _readers(project: Project) -> Iterator[Callable[[], object]]:
    def inputs() -> None:
        # Until `write` has run, the manuscript's place need not exist.
        to_write = (project.root / "brief.md").exists()
        if not to_write or all(path.exists() for path in project.paths("manuscript")):
            with suppress(NoManuscript):
                find_inputs([], [], project)

    def present(key: str) -> None:
        for path in (path for path in project.paths(key) if not path.exists()):
            name = path.relative_to(project.root).as_posix()
            raise project.bad_setting(key, f"names something that is not there: {name}")

    def sources() -> None:
        with open_sources(project, (), True, None):
            pass

    for key, setting in KNOWN.items():
        if key != "search.until":  # TOML makes a number or a date of it
            yield partial(project.setting, key, setting.default)
    yield from (partial(present, key) for key in _PATHS)
    yield from (partial(configured, name, project) for name in SERVICES)
    yield from (inputs, sources)
    yield from (partial(cutoff_of, project), partial(services_of, project, Scope()))


def _failures(name: str, readers: Iterable[Callable[[], object]]) -> list[Diagnosis]:
    found = []
    for read in readers:
        try:
            read()
        except ClaimlockError as error:
            found.append(failure(name, error))
    return found

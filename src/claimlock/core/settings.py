"""Every setting of claimlock.toml. `doctor` and the reference page are made from this table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

KINDS = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "a table",
}


@dataclass(frozen=True, slots=True)
class Setting:
    """`default` gives the type. Where it only stands for "not set", `unset` says what applies."""

    default: Any
    meaning: str
    page: str  # of the manual
    unset: str = ""
    must: str = ""  # what `allows` asks of a value, to follow "must be"
    allows: Callable[[Any], bool] = lambda value: True


def _one_of(default: str, others: str, meaning: str, page: str) -> Setting:
    words = [default, *others.split()]
    *first, last = (f'"{word}"' for word in words)
    must = f"{', '.join(first)} or {last}"
    return Setting(default, meaning, page, "", must, lambda value: value.lower() in words)


def _above_zero(default: float, meaning: str, page: str, unset: str = "") -> Setting:
    return Setting(default, meaning, page, unset, "above 0", lambda value: value > 0)


# A setting whose default is a table takes any names.
KNOWN = {
    "format": Setting(1, "The version of this file's format", "formats"),
    "manuscript": Setting(
        [], "The paper, then its supplements", "check", "`paper/`, or the main file at the top"
    ),
    "evidence": Setting(
        [], "Result files and folders; `*` is a wildcard", "evidence", "`results/`"
    ),
    "sources": Setting([], "The bibliography's files", "references", "`sources.bib`"),
    "notes": Setting([], "More files and folders of notes on the method", "claims"),
    "venue": Setting("", "Where the paper is to go", "venues", "the brief's `Venue:` line"),
    "model": Setting("none", "Who answers the tasks, as for `--model`", "models"),
    "owners": Setting([], "Names for decisions. They grant nothing", "gates", "git's user"),
    "license": Setting("", "The licence that a release states", "release"),
    "aliases": Setting({}, "Names in the paper, each with its label in the results", "check"),
    "budget.tokens": Setting(0, "Stop a command after this many tokens", "models", "no limit"),
    "budget.dollars": Setting(0.0, "Stop a command at this cost", "models", "no limit"),
    "literature.index": Setting([], "Indexes inside the project", "search"),
    "literature.retractions": Setting([], "Retraction Watch's CSV file", "references"),
    "literature.services": Setting(
        ["crossref", "openalex", "pubmed", "arxiv", "datacite"],
        "The services that verify references",
        "references",
    ),
    "literature.urls": Setting({}, "A base URL for each service that has another", "references"),
    "models.image": Setting("", "A model that sketches diagrams", "models"),
    "models.temperature": Setting(
        -1.0, "For sampling", "models", "0.3 for `local` and `ollama`; else the provider's"
    ),
    "models.url": Setting("", "An `ollama` or `compatible` server on this machine", "models"),
    "release.hide": Setting([], "More words to keep out of an anonymous release", "release"),
    "review.adversarial": _one_of("cheap", "full off", "How `write` attacks its draft", "review"),
    "revise.contribution": Setting([], "More sentences that a revision must keep", "revise"),
    "revise.exclude": Setting([], "Patterns of paths to leave out of the copy", "revise"),
    "revise.max_growth": Setting(
        15.0,
        "Per cent by which the paper may grow",
        "revise",
        "15, and at least 150 words",
        "0 or more",
        lambda value: 0 <= value < 1e6,
    ),
    "runs.slurm": Setting(False, "Submit runs to Slurm", "runs"),
    "runs.workers": _above_zero(1, "Runs at once", "runs", "the cores; on Slurm, all"),
    "sandbox.allow_unsandboxed": Setting(
        False, "Where there is no sandbox, run a model's code all the same", "runs"
    ),
    "sandbox.data": Setting([], "Files and folders to show read-only", "runs"),
    "sandbox.gpu": Setting(False, "Give the code the GPU", "runs"),
    "sandbox.image": Setting("", "A container image for Podman or Docker", "runs", "bubblewrap"),
    "sandbox.memory_mb": _above_zero(4096, "The limit on memory, in MB", "runs"),
    "sandbox.network": Setting(False, "Give the code the network", "runs"),
    "sandbox.timeout": _above_zero(3600.0, "The limit on time, in seconds", "runs"),
    "search.follow": Setting(False, "Let `write` follow the approved sources' citations", "search"),
    "search.propose": Setting(False, "Let `write` search for sources", "search"),
    "search.services": Setting([], "The services that a search asks", "search"),
    "search.until": Setting("", 'The cutoff: 2023, "2023-06" or 2023-06-30', "search"),
    "slurm": Setting({}, "Options of `sbatch`", "runs"),
    "write.digits": Setting(
        3, "Significant digits", "write", "", "from 1 to 10", lambda value: 1 <= value <= 10
    ),
    "write.format": _one_of("markdown", "latex", "What `write` writes", "write"),
}
_TABLES = {key.partition(".")[0] for key in KNOWN if "." in key}
# Typed at the end of the file, these fall into whichever table stands last.
_AT_THE_TOP = {"manuscript", "evidence", "sources", "venue", "owners"}


def unknown_settings(settings: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each key that nothing reads, and the known key that it most resembles, if any."""
    astray = _AT_THE_TOP - settings.keys()
    for name, value in settings.items():
        inner = [f"{name}.{key}" for key in value] if isinstance(value, dict) else []
        if name in KNOWN:
            tails = ((key, key.partition(".")[2]) for key in inner)
            yield from ((key, tail) for key, tail in tails if tail in astray)
        elif name in _TABLES:
            yield from ((key, _nearest(key)) for key in inner if key not in KNOWN)
        elif inner and (tables := get_close_matches(name.lower(), [*_TABLES, "aliases", "slurm"])):
            yield name, tables[0]
        else:
            yield name, _nearest(name)


def _nearest(key: str) -> str:
    table, _, name = key.lower().replace("-", "_").rpartition(".")
    last_parts = {known.rpartition(".")[2]: known for known in reversed(KNOWN)}
    last_parts |= {k.partition(".")[2]: k for k in KNOWN if k.startswith(f"{table}.")}
    near = get_close_matches(name, last_parts, n=1, cutoff=0.7)
    return last_parts[near[0]] if near else ""

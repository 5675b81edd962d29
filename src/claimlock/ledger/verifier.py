"""Checks a ledger's hashes and links. It takes bytes and does no I/O."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from claimlock.ledger.entry import NAME, Entry, Malformed, TooNew, decode, digest, shorten

SUFFIX = ".json"
SHORTEST_HEAD = 12  # hexadecimal digits


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Literal["altered", "missing", "reordered", "foreign", "newer"]
    entry: str  # the name of its file
    message: str


@dataclass(frozen=True)
class Ledger:
    """The sound entries, parents first, in an order that every copy agrees on."""

    entries: tuple[Entry, ...] = ()
    problems: tuple[Problem, ...] = ()

    @cached_property
    def heads(self) -> tuple[str, ...]:
        """The entries that nothing follows: one, or one for each branch since the last merge."""
        followed = {parent for entry in self.entries for parent in entry.parents}
        return tuple(entry.id for entry in self.entries if entry.id not in followed)

    def follows(self, later: Entry, earlier: Entry) -> bool:
        """Whether `later` was written knowing `earlier`. Clocks prove nothing; only links do."""
        return bool(self._lineage[later.id][1] & self._lineage[earlier.id][0])

    @cached_property
    def _lineage(self) -> dict[str, tuple[int, int]]:
        """Each entry's own bit, and the bits of its ancestors."""
        lineage: dict[str, tuple[int, int]] = {}
        for index, entry in enumerate(self.entries):
            ancestors = 0
            for parent in entry.parents:
                own, earlier = lineage.get(parent, (0, 0))
                ancestors |= own | earlier
            lineage[entry.id] = 1 << index, ancestors
        return lineage


def verify(files: Mapping[str, bytes], heads: Iterable[str] = ()) -> Ledger:
    """Read the ledger whose files, by name, are `files`.

    Nothing inside a ledger shows that its last entries were cut off: `heads`, kept elsewhere, do.
    """
    named = {match["digest"]: name for name in files if (match := _parse(name))}
    entries, problems = [], []
    accounted = set(files)
    for name, data in sorted(files.items()):
        found = _judge(name, data, named)
        if isinstance(found, Entry):
            entries.append(found)
            continue
        problems.append(found)
        if found.kind == "reordered":
            accounted.add(decode(data).id + SUFFIX)
    for entry in entries:
        for name in (parent + SUFFIX for parent in entry.parents):
            if name not in accounted:
                accounted.add(name)
                message = f"entry {shorten(name)} is missing: {entry.short} follows it"
                problems.append(Problem("missing", name, message))
    for head in heads:
        wanted = head.strip().lower().removesuffix(SUFFIX).rpartition("-")[2]
        if len(wanted) < SHORTEST_HEAD or not any(each.startswith(wanted) for each in named):
            message = f"entry {head} is missing: the ledger was cut off, or is another project's"
            problems.append(Problem("missing", head, message))
    entries.sort(key=lambda entry: (entry.position, entry.time, entry.id))
    return Ledger(tuple(entries), tuple(problems))


def _parse(name: str) -> dict[str, str]:
    match = NAME.fullmatch(name.removesuffix(SUFFIX)) if name.endswith(SUFFIX) else None
    return match.groupdict() if match else {}


def _judge(name: str, data: bytes, named: Mapping[str, str]) -> Entry | Problem:
    parts, actual = _parse(name), digest(data)
    if not parts:
        return Problem("foreign", name, f"{name} is no entry: its name holds no position and hash")
    short = shorten(name)
    altered = Problem("altered", name, f"entry {short} was altered: it no longer has its hash")
    if actual not in named:
        return altered
    try:
        entry = decode(data)
    except Malformed as error:
        if actual != parts["digest"]:
            return altered
        if isinstance(error, TooNew):
            return Problem("newer", name, f"entry {short} is from a later version: {error}")
        return Problem("foreign", name, f"{short} is no entry: {error}")
    if entry.id + SUFFIX != name:
        message = f"entry {entry.short} was reordered: it now stands in the place of {short}"
        return Problem("reordered", name, message)
    return entry

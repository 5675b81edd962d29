"""Reads and writes claims.lock."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from claimlock.checks.lock.anchors import CLOSE, OPEN, Anchor
from claimlock.core.errors import InputError
from claimlock.core.files import text_hash
from claimlock.core.project import LOCK
from claimlock.core.records import read_records, write_records

FORMAT = 1
ORIGINS = ("author", "writer", "tracer", "model")
REVIEWS = ("", "proposed", "accepted", "rejected")
_COMMENT = "Ties the paper to its evidence. Keep it in git; `claimlock bind` edits it, as may you."
_ANCHOR_FIELDS = tuple(each.name for each in fields(Anchor))
_WAIT_SECONDS = 30


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One number's binding, or the reason why it needs none."""

    anchor: Anchor
    binding: str = ""
    exempt: str = ""
    value: float | None = None  # of the binding when it was recorded
    direction: int = 0  # the sign that `abs` in the binding hid then
    overrides: str = ""  # what the tracer took the number for then, if it disagreed
    origin: str = "author"
    review: str = ""  # of a model's binding

    @property
    def counts(self) -> bool:
        return self.review == "accepted" or (self.origin != "model" and not self.review)


@dataclass(frozen=True, slots=True)
class Artifact:
    """A figure or table, with the hashes that it and its data had when they last agreed."""

    kind: str
    name: str  # a figure's path in the project; a table's label, or the start of its caption
    hash: str
    data: dict[str, str]


@dataclass(slots=True)
class Lock:
    entries: list[Entry] = field(default_factory=list)
    artifacts: list[Artifact] = field(default_factory=list)
    other: dict[str, Any] = field(default_factory=dict)  # kept as it is for whoever wrote it


def read_lock(root: Path) -> Lock:
    path = root / LOCK
    document = read_records(path, FORMAT)
    lock = Lock(other=document)
    for kind in ("number", "figure", "table"):
        records = document.pop(kind, [])
        for index, record in enumerate(records if isinstance(records, list) else [None]):
            try:
                if not isinstance(record, dict):
                    raise ValueError(f"must start with [[{kind}]]")
                if kind == "number":
                    lock.entries.append(_entry(record))
                else:
                    lock.artifacts.append(_artifact(kind, record))
            except ValueError as problem:
                raise InputError(
                    f"this {kind} entry {problem}",
                    file=path,
                    line=_line_of(path, kind, index),
                    help="correct or delete the entry",
                ) from problem
    return lock


@contextmanager
def editing(root: Path) -> Iterator[Lock]:
    """The lock as it is on disk, written back after the block. Other writers wait their turn."""
    from filelock import FileLock, Timeout

    from claimlock.core.cache import user_cache

    name = text_hash(ascii(root.resolve()))[:24]
    try:
        turn = FileLock(user_cache() / f"{name}.lock").acquire(timeout=_WAIT_SECONDS)
    except Timeout as error:
        raise InputError(
            "another Claimlock is writing this file", file=root / LOCK, help="try again"
        ) from error
    except OSError as error:
        raise InputError(
            f"cannot write to the cache folder: {error.strerror}",
            file=user_cache(),
            help="set CLAIMLOCK_CACHE to a folder that you can write to",
        ) from error
    with turn:
        lock = read_lock(root)
        before = _document(lock)
        yield lock
        if (after := _document(lock)) != before:
            write_records(root / LOCK, FORMAT, _COMMENT, after)


def _document(lock: Lock) -> dict[str, Any]:
    # An order without positions: moved text changes no line, and each section's entries stay
    # together, so that people who work on different sections add lines in different places.
    def order(entry: Entry) -> tuple[object, ...]:
        at = entry.anchor
        return at.file, at.section, at.table, at.row, at.column, "".join(at.wording[2:]), at.quote

    document = {"number": [_record(entry) for entry in sorted(lock.entries, key=order)]}
    for kind in ("figure", "table"):
        document[kind] = [
            {"name": each.name, "hash": each.hash, "data": dict(sorted(each.data.items()))}
            for each in sorted(lock.artifacts, key=lambda each: each.name)
            if each.kind == kind
        ]
    return document | lock.other


def _record(entry: Entry) -> dict[str, Any]:
    record = asdict(entry)
    record = record.pop("anchor") | record
    return {name: value for name, value in record.items() if value or isinstance(value, float)}


def _entry(record: dict[str, Any]) -> Entry:
    known = {*_ANCHOR_FIELDS, *Entry.__slots__} - {"anchor"}
    for name, value in record.items():
        if name not in known:
            raise ValueError(f"has an unknown field, `{name}`")
        numeric = name in ("value", "direction")
        if type(value) not in ((int, float) if numeric else (str,)):
            raise ValueError(f"needs {'a number' if numeric else 'text in quotes'} as `{name}`")
    anchor = Anchor(**{name: record.pop(name) for name in _ANCHOR_FIELDS if name in record})
    if "value" in record:
        record["value"] = float(record["value"])
    entry = Entry(anchor, **record)
    if not re.search(f"{OPEN}.+{CLOSE}", anchor.quote):
        raise ValueError(f"needs a `quote` with its numeral between {OPEN} and {CLOSE}")
    if bool(entry.binding) == bool(entry.exempt):
        raise ValueError("needs either a `binding` or an `exempt` reason")
    if entry.origin not in ORIGINS:
        raise ValueError(f"needs one of {', '.join(ORIGINS)} as `origin`")
    if entry.review not in REVIEWS:
        raise ValueError(f"needs one of {', '.join(REVIEWS[1:])} as `review`")
    return entry


def _artifact(kind: str, record: dict[str, Any]) -> Artifact:
    match record:
        case {"name": str(name), "hash": str(digest), "data": dict(data)} if data:
            return Artifact(kind, name, digest, data)
    raise ValueError("needs a `name`, a `hash` and a table of `data` files")


def _line_of(path: Path, kind: str, index: int) -> int | None:
    lines = enumerate(path.read_bytes().split(b"\n"), 1)
    starts = [number for number, line in lines if line.strip().startswith(f"[[{kind}]]".encode())]
    return starts[index] if index < len(starts) else None

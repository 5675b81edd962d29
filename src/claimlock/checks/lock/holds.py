"""What the lock has to say of a paper, in the form that the rules read."""

from dataclasses import dataclass, field
from typing import Literal

from claimlock.checks.lock.store import Artifact, Entry
from claimlock.checks.trace import Trace, Verdict
from claimlock.core.spans import Span

State = Literal[
    "bound",  # the binding gives the number
    "stale",  # it did, until the results changed
    "edited",  # it gives another value, and the results have not changed
    "reversed",  # the results changed so that the sentence needs other words, not other digits
    "reworded",  # the words no longer clearly mean what the binding reads
    "uncertain",  # the entry may belong to another number
    "broken",  # the binding cannot be evaluated
    "unread",  # its file is there, but was not among the evidence that was read
    "exempt",
    "proposed",
    "rejected",
]


@dataclass(frozen=True, slots=True)
class Hold:
    """An entry of the lock, and how it stands with the number that it was found at."""

    entry: Entry
    state: State
    tracer: Verdict  # what the tracer said without the lock
    detail: str = ""
    value: float | None = None  # of the binding now


@dataclass(frozen=True, slots=True)
class StaleArtifact:
    artifact: Artifact
    span: Span
    changed: tuple[str, ...]  # data files that differ from their hashes, or are gone
    remade: bool  # the figure or table has changed too


@dataclass(slots=True)
class LockedTrace(Trace):
    holds: dict[Verdict, Hold] = field(default_factory=dict)
    stale_artifacts: list[StaleArtifact] = field(default_factory=list)
    lost: list[Span] = field(default_factory=list)  # in claims.lock: entries that fit no number


def locked(trace: Trace) -> LockedTrace:
    """Rules also run on drafts, which no lock has seen."""
    return trace if isinstance(trace, LockedTrace) else LockedTrace()

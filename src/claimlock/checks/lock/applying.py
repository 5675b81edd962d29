"""Lays the lock over what the tracer found."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from claimlock.checks.lock.anchors import find_anchors, relative
from claimlock.checks.lock.artifacts import stale_artifacts
from claimlock.checks.lock.holds import LockedTrace
from claimlock.checks.lock.judging import judge
from claimlock.checks.lock.matching import match_entries
from claimlock.checks.lock.store import Entry, Lock
from claimlock.checks.trace import Trace
from claimlock.core.files import read_source
from claimlock.core.findings import NotChecked
from claimlock.core.project import LOCK
from claimlock.core.spans import Span
from claimlock.evidence.model import Evidence
from claimlock.manuscript.model import Paper


@dataclass(slots=True)
class Applied:
    traces: list[LockedTrace]  # one for each paper
    lost: list[Entry] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)


def apply_lock(
    lock: Lock,
    traced: Sequence[tuple[Paper, Trace]],
    evidence: Evidence,
    aliases: Mapping[str, str],
) -> Applied:
    """All the papers are taken together, since text moves between a paper and its supplement."""
    root = evidence.root
    papers = [paper for paper, _ in traced]
    verdicts = [verdict for _, trace in traced for verdict in trace.verdicts]
    read = {relative(source.path, root) for paper in papers for source in paper.sources}
    anchors = find_anchors(verdicts, papers, root) if lock.entries else {}
    elsewhere = _in_other_files(lock.entries, read, root)
    entries = [entry for entry in lock.entries if entry not in elsewhere]
    matches = match_entries(entries, anchors)
    # Their file was not read, so it may still hold them: only the same words count as a move.
    moved = match_entries(list(elsewhere), {v: a for v, a in anchors.items() if v not in matches})
    matches |= {
        verdict: match
        for verdict, match in moved.items()
        if match.sure and match.entry.anchor.quote == anchors[verdict].quote
    }

    applied = Applied([])
    for paper, trace in traced:
        result = LockedTrace(**{each.name: getattr(trace, each.name) for each in fields(Trace)})
        result.verdicts = []
        for verdict in trace.verdicts:
            if verdict in matches:
                verdict, hold = judge(
                    verdict, anchors[verdict], matches[verdict], evidence, aliases
                )
                if hold:
                    result.holds[verdict] = hold
            result.verdicts.append(verdict)
        result.stale_artifacts = list(stale_artifacts(lock.artifacts, paper, root))
        applied.traces.append(result)

    holds = [hold for trace in applied.traces for hold in trace.holds.values()]
    found = {hold.entry for hold in holds}
    applied.lost = [entry for entry in entries if entry not in found]
    if applied.traces:
        applied.traces[0].lost = _in_lock_file(applied.lost, lock, root / LOCK)
    applied.not_checked = [
        NotChecked(
            root / name,
            "numbers are bound to a file that is not among the evidence that was read",
            "add it to the evidence",
        )
        for name in sorted({hold.detail for hold in holds if hold.state == "unread"})
    ]
    return applied


def _in_other_files(entries: list[Entry], read: set[str], root: Path) -> dict[Entry, None]:
    names = {entry.anchor.file for entry in entries} - read - {""}
    present = {name for name in names if "\0" not in name and (root / name).is_file()}
    return dict.fromkeys(entry for entry in entries if entry.anchor.file in present)


def _in_lock_file(lost: list[Entry], lock: Lock, path: Path) -> list[Span]:
    """The `quote` line of each entry that the author would miss."""
    missed = {entry for entry in lost if entry.counts and entry.binding}
    if not missed:
        return []
    source = read_source(path)
    quotes = re.finditer(r"^[ \t]*quote[ \t]*=[^\r\n]*", source.text, re.MULTILINE)
    lines = zip(lock.entries, quotes, strict=False)
    return [Span(source, *quote.span()) for entry, quote in lines if entry in missed]

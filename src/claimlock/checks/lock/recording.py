"""Adds entries to claims.lock."""

import math
from collections.abc import Collection, Sequence

from claimlock.checks.lock.anchors import Anchor, find_anchors
from claimlock.checks.lock.store import ORIGINS, Entry, editing
from claimlock.checks.lock.values import direction, in_authors_scale
from claimlock.checks.trace import Verdict
from claimlock.core.project import Project
from claimlock.evidence.model import Evidence
from claimlock.manuscript.model import Paper


def record(
    project: Project,
    entries: Sequence[tuple[Verdict, str]],
    evidence: Evidence,
    *,
    origin: str,
    papers: Sequence[Paper] = (),
) -> None:
    """Store a binding for each verdict's numeral, in place of any that it had.

    If one binding fails, it raises BindingError and nothing is stored. With `papers`, sentences
    that read alike are also told apart by the sentence before them.
    """
    anchors = find_anchors([verdict for verdict, _ in entries], papers, project.root)
    made = [
        bound_entry(verdict, anchors[verdict], binding, evidence, origin)
        for verdict, binding in entries
    ]
    places = {entry.anchor.place for entry in made}
    earlier = {(entry.anchor.rewritten("#").place, entry.binding) for entry in made}
    with editing(project.root) as lock:
        same = [
            entry
            for entry in lock.entries
            if entry.anchor.place in places
            or (entry.anchor.rewritten("#").place, entry.binding) in earlier
        ]
        if origin == "model":  # a proposal never displaces what counts
            taken = {entry.anchor.place for entry in same if entry.counts}
            made = [entry for entry in made if entry.anchor.place not in taken]
            same = [entry for entry in same if not entry.counts]
        lock.entries = exchanged(lock.entries, same, made)


def bound_entry(
    verdict: Verdict, anchor: Anchor, binding: str, evidence: Evidence, origin: str
) -> Entry:
    """`verdict` is the tracer's own, so that a disagreement with it is known to be deliberate."""
    if origin not in ORIGINS:
        raise ValueError(f"origin must be one of {ORIGINS}")
    found = in_authors_scale(binding.strip(), verdict.numeral, evidence)
    rival = verdict.candidates[0] if verdict.status == "mismatch" and verdict.candidates else None
    return Entry(
        anchor,
        binding=found.binding,
        value=stored(found.value),
        direction=direction(found.binding, evidence),
        overrides=rival.binding if rival and not same_value(rival.value, found.value) else "",
        origin=origin,
        review="proposed" if origin == "model" else "",
    )


def exchanged(entries: list[Entry], old: Collection[Entry], new: Sequence[Entry]) -> list[Entry]:
    """`old` may come from an earlier reading of the file, so entries are compared by content."""
    gone = {(entry.anchor, entry.binding, entry.exempt) for entry in old}
    return [*(e for e in entries if (e.anchor, e.binding, e.exempt) not in gone), *new]


def stored(value: float) -> float:
    """Without the last digits, which differ between machines and would clutter diffs."""
    return float(f"{value:.12g}")


def same_value(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9)

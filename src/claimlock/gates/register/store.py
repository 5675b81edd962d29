"""Keeps the register in claims.lock, beside the bindings. Decisions are in the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

from claimlock.checks.lock.store import editing, read_lock
from claimlock.core.errors import InputError
from claimlock.core.project import LOCK, Project
from claimlock.gates.register.model import Claim, ClaimType, Labels, Revision, Taxonomy


@dataclass(frozen=True, slots=True)
class Stored:
    """What cannot be worked out again from the paper. No gate trusts it: anyone can edit it."""

    id: str
    section: str
    text: str
    hash: str
    history: tuple[Revision, ...] = ()
    advice: Labels | None = None


def stored_claims(project: Project) -> list[Stored]:
    records = read_lock(project.root).other.get("claim", [])
    path = project.root / LOCK
    stored = [_stored(each, path) for each in (records if isinstance(records, list) else [None])]
    return list({each.id: each for each in stored}.values())  # a merge may repeat an entry


def save_claims(project: Project, claims: Sequence[Claim]) -> None:
    """Store all of the paper's claims, so that their ids outlast the next edit."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    ordered = sorted(claims, key=lambda claim: (claim.section, claim.id))
    with editing(project.root) as lock:
        lock.other["claim"] = [_record(claim, now) for claim in ordered]


def _record(claim: Claim, now: str) -> dict[str, Any]:
    advice = claim.advice
    record = {
        "id": claim.id,
        "section": claim.section,
        "text": claim.text,
        "hash": claim.hash,
        "type": claim.proposed.type,
        "taxonomy": claim.proposed.taxonomy,
        "evidence": list(dict.fromkeys(f"{e.type}: {e.identifier}" for e in claim.evidence)),
        "advice": advice and {"type": advice.type, "taxonomy": advice.taxonomy},
        "history": [
            {"text": r.text, "hash": r.hash, "until": r.until or now, "changes": list(r.changes)}
            for r in claim.history
        ],
    }
    return {name: value for name, value in record.items() if value}


def _stored(record: Any, path: Path) -> Stored:
    match record:
        case {"id": str(name), "text": str(text), "hash": str(digest)}:
            history = record.get("history", [])
            revisions = [_revision(each) for each in history] if type(history) is list else [None]
            if all(revisions):
                section, advice = str(record.get("section", "")), _labels(record.get("advice"))
                return Stored(name, section, text, digest, tuple(filter(None, revisions)), advice)
    raise InputError(
        "a [[claim]] entry lacks its `id`, `text` or `hash`, or has a malformed `history`",
        file=path,
        help="restore the entry from git, or delete it",
    )


def _revision(record: Any) -> Revision | None:
    match record:
        case {"text": str(text), "hash": str(digest), "until": str(until), "changes": list(kinds)}:
            return Revision(text, digest, until, tuple(map(str, kinds)))
    return None


def _labels(record: Any) -> Labels | None:
    match record:
        case {"type": kind, "taxonomy": taxonomy}:
            if kind in get_args(ClaimType) and taxonomy in get_args(Taxonomy):
                return Labels(kind, taxonomy)
    return None

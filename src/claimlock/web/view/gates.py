"""The gates and the claims: what each shows, what blocks it, and what has changed in it."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

from claimlock.core.spans import Span
from claimlock.gates.assessment import Status
from claimlock.gates.authority import VERBS, Counted, particulars
from claimlock.gates.criteria.claims import is_open_assumption
from claimlock.gates.items import ORDER
from claimlock.gates.model import Blocker, Change, Gate, seal
from claimlock.gates.register import Claim
from claimlock.web.view import Json

Locate = Callable[[Span], Json]  # to the number or the sentence at a place


def gates_json(status: Status, locate: Locate) -> Json:
    """Several gates share a blocker, so each is given once, by its hash."""
    blockers = {each.hash: _blocker(each, locate) for each in status.blockers}
    for risk in status.risks:
        accepted = {"accepted": decision_json(risk.accepted)}
        blockers[risk.blocker.hash] = _blocker(risk.blocker, locate) | accepted
    return {
        "gates": [_gate(each) for each in status.gates],
        "blockers": blockers,
        "claims": [_claim(each, locate) for each in status.now.claims],
    }


def _gate(gate: Gate) -> Json:
    read_in_paper = gate.id.startswith("G7")
    return {
        "id": gate.id,
        "name": gate.name,
        "state": gate.state,
        "seal": seal(gate.id, [each.hash for each in gate.items]),
        "items": [[e.kind, e.text] for e in gate.items if e.id != ORDER and not read_in_paper],
        "criteria": gate.criteria,
        "unchecked": gate.unchecked,
        "blockers": [each.hash for each in gate.blockers],
        "risks": [each.blocker.hash for each in gate.risks],
        "approval": gate.approval and decision_json(gate.approval),
        "objection": gate.objection and decision_json(gate.objection),
        "changes": [list(_edits(each)) for each in gate.changes],
        "sections": [_gate(each) for each in gate.sections],
    }


def decision_json(counted: Counted) -> Json:
    return {"verb": VERBS[counted.decision.action], **particulars(counted)}


def _edits(change: Change) -> Iterator[tuple[str, str]]:
    """The text in stretches, each kept ("span"), removed ("del") or added ("ins")."""
    old, new = (re.findall(r"\S+|\s+", text) for text in (change.before, change.after))
    for kind, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        went, came = "".join(old[i:j]), "".join(new[k:m])
        parts = [("span", went)] if kind == "equal" else [("del", went), ("ins", came)]
        yield from (part for part in parts if part[1])


def _blocker(blocker: Blocker, locate: Locate) -> Json:
    thing = blocker.awaits.id if blocker.awaits else ""
    if not thing and blocker.name and blocker.kind.startswith("unapproved-"):  # it was objected to
        thing = f"{blocker.kind.partition('-')[2]}:{blocker.name}"
    return {
        "hash": blocker.hash,
        "kind": blocker.kind,
        "message": blocker.message,
        "help": blocker.help,
        "quote": blocker.quote,
        "waiver": blocker.waiver,
        "thing": thing,
        "awaits": bool(blocker.awaits),
        **(locate(blocker.span) if blocker.span else {}),
    }


def _claim(claim: Claim, locate: Locate) -> Json:
    rests = {
        (each.type, each.identifier): each.metadata.get("quote", "") for each in claim.evidence
    }
    return {
        "id": f"claim:{claim.id}",
        "hash": claim.hash,
        "text": claim.text,
        "section": claim.section,
        "type": claim.type,
        "taxonomy": claim.taxonomy,
        "risk": claim.risk,
        "status": claim.status,
        "approver": claim.approver,
        "assumed": is_open_assumption(claim),
        "problems": [each.message for each in claim.open_problems],
        "evidence": [[*named, quote] for named, quote in rests.items()],
        "earlier": claim.history and list(_edits(Change(claim.history[-1].text, claim.text))),
        **locate(claim.span),
    }

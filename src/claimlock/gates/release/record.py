"""What a release says of itself, as plain data: its gates, risks, claims and use of models."""

from typing import Any

from claimlock.experiments.admitted import find_origins
from claimlock.experiments.history import distinct
from claimlock.gates.assessment import Status
from claimlock.gates.authority import VERBS, Counted, particulars
from claimlock.gates.criteria.runs import origins_in_use
from claimlock.gates.register import Claim
from claimlock.gates.register.export import claim_json
from claimlock.gates.release.ai_use import model_use
from claimlock.gates.release.bundle import FORMAT
from claimlock.gates.situation import Situation

Json = dict[str, Any]


def release_record(status: Status, time: str) -> Json:
    now = status.now
    return {
        "format": FORMAT,
        "title": now.outline.title,
        "venue": now.venue,
        "license": now.project.setting("license", ""),
        "time": time,
        "anonymous": False,
        "gates": [
            {"id": gate.id, "name": gate.name, **_decision(gate.approval)}
            for gate in status.decidable
            if gate.approval
        ],
        "risks": [
            {
                "id": risk.blocker.id,
                "kind": risk.blocker.kind,
                "message": risk.blocker.message,
                "quote": risk.blocker.quote,
                **_decision(risk.accepted),
            }
            for risk in status.risks
        ],
        "decisions": [
            {"summary": each.entry.content.summary, "target": each.decision.target}
            | _decision(each)
            for each in now.standing.decisions
        ],
        "not_checked": list(dict.fromkeys(r for g in status.decidable for r in g.unchecked)),
        "models": model_use(now.standing.ledger, now.project),
        "results": dict(now.evidence),
        "runs": _runs(now),
        "claims": [_claim(claim, status) for claim in now.claims],
    }


def _runs(now: Situation) -> list[Json]:
    """Those that made the results in use, and those that made what they read."""
    origins, asked = origins_in_use(now), set[str]()
    while read := {f for o in origins.values() for f in (*o.run.code, *o.run.inputs)} - asked:
        asked |= read
        origins |= find_origins(now.project.root, read)
    return [each.as_json() for each in distinct(origins.values())]


def _decision(counted: Counted) -> Json:
    return {"decision": VERBS[counted.decision.action], **particulars(counted)}


def _claim(claim: Claim, status: Status) -> Json:
    """A claim that no decision names by itself was approved with its section."""
    section = f"G7:{status.now.sections.at(claim.span)}"
    approval = next(gate.approval for gate in status.decidable if gate.id == section)
    named = (
        each
        for each in reversed(status.now.standing.decisions)
        if each.approves and each.decision.subjects.get(f"claim:{claim.id}") == claim.hash
    )
    last = next(named, approval)
    return {
        "id": claim.id,
        "hash": claim.hash,
        "section": claim.section,
        "text": claim.text,
        "type": claim.type,
        "taxonomy": claim.taxonomy,
        "risk": claim.risk,
        "evidence": claim_json(claim)["evidence"],
        "approval": last.entry.id if last else "",
    }

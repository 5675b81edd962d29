"""The register as JSON, which claims.schema.json describes, and as CSV."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from typing import Any

from claimlock.core.files import shown
from claimlock.gates.register.model import Claim

SCHEMA = 1
COLUMNS = (
    "id section text type taxonomy evidence_type evidence_identifier artifact_metadata"
    " approval_status approver time revision_history risk problems file line hash"
).split()


def schema_text() -> str:
    return files(__package__).joinpath("claims.schema.json").read_text("utf-8")


def register_json(claims: Sequence[Claim]) -> dict[str, Any]:
    return {"schema": SCHEMA, "summary": summary(claims), "claims": [*map(claim_json, claims)]}


def claim_json(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.id,
        "hash": claim.hash,
        "section": claim.section,
        "text": claim.text,
        "file": shown(claim.span.source.path),
        "line": claim.span.line,
        "type": claim.type,
        "taxonomy": claim.taxonomy,
        "proposed": asdict(claim.proposed),
        "advice": claim.advice and asdict(claim.advice),
        "evidence": [
            {"type": each.type, "identifier": each.identifier, "metadata": dict(each.metadata)}
            for each in claim.evidence
        ],
        "approval": {"status": claim.status, "approver": claim.approver, "time": claim.time},
        "history": [asdict(each) | {"changes": list(each.changes)} for each in claim.history],
        "risk": claim.risk,
        "problems": [asdict(each) for each in claim.problems],
    }


def summary(claims: Sequence[Claim]) -> dict[str, Any]:
    """Each measure is a count and what it is out of, so that none is made of nothing."""
    facts = [claim for claim in claims if claim.type in ("literature", "method", "result")]
    approved = [claim for claim in claims if claim.status == "approved"]

    def agreement(who: str) -> dict[str, Any]:
        given = [(claim, labels) for claim in approved if (labels := getattr(claim, who))]
        return {
            label: _of([getattr(labels, label) == getattr(claim, label) for claim, labels in given])
            for label in ("type", "taxonomy")
        }

    return {
        "claims": len(claims),
        "coverage": _of([bool(claim.evidence) for claim in claims]),
        "grounding": _of([_is_grounded(claim) for claim in facts]),
        "user_input_only": sum(claim.user_input_only for claim in claims),
        "agreement": {"rules": agreement("proposed"), "model": agreement("advice")},
        "types": dict(Counter(claim.type for claim in claims)),
        "risks": dict(Counter(claim.risk for claim in claims)),
    }


def _is_grounded(claim: Claim) -> bool:
    hearsay = claim.type == "result" and claim.user_input_only
    sound = not claim.problems and claim.risk in ("verified", "unverified")
    return claim.taxonomy == "grounded_fact" and bool(claim.evidence) and sound and not hearsay


def _of(outcomes: Sequence[bool]) -> dict[str, int]:
    return {"count": sum(outcomes), "of": len(outcomes)}


def register_csv(claims: Sequence[Claim]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(COLUMNS)
    for claim in claims:
        record = claim_json(claim)
        evidence = record["evidence"]
        record |= record["approval"] | {
            "evidence_type": "; ".join(each["type"] for each in evidence),
            "evidence_identifier": "; ".join(each["identifier"] for each in evidence),
            "artifact_metadata": _packed([each["metadata"] for each in evidence]),
            "approval_status": claim.status,
            "revision_history": _packed(record["history"]),
            "problems": "; ".join(each.kind for each in claim.problems),
        }
        writer.writerow(_as_text(str(record[column])) for column in COLUMNS)
    return out.getvalue()


def _packed(records: list[dict[str, Any]]) -> str:
    return json.dumps(records, ensure_ascii=False) if any(records) else ""


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, even a quoted one."""
    cell = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell)
    # Where the list separator is ";", what follows one is read as a cell of its own.
    return re.sub(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])', r"\1'", cell)

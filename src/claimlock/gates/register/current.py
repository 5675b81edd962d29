"""The register as it stands: the paper's claims now, with their past and the owner's decisions."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from claimlock.checks.drift import compare_texts
from claimlock.core.files import text_hash
from claimlock.core.project import Project
from claimlock.gates.register.assess import problems_of, risk_of, taxonomy_of
from claimlock.gates.register.extract import Said, extract
from claimlock.gates.register.grounds import Grounds
from claimlock.gates.register.identity import recognise
from claimlock.gates.register.model import Checked, Claim, Labels, Revision, Ruling, Support
from claimlock.gates.register.notes import Notes
from claimlock.gates.register.runs import origins_of, with_runs
from claimlock.gates.register.store import Stored, stored_claims


def current_claims(
    project: Project,
    checked: Checked,
    rulings: Iterable[Ruling] = (),
    references: Mapping[str, str] = MappingProxyType({}),
) -> list[Claim]:
    """The claims of a checked paper, in reading order. It writes nothing.

    `checked` is the report of `check`. `rulings` are the ledger's verified decisions on claims,
    oldest first. `references` gives the status of each cite key that has one.
    """
    found = extract(checked)
    manuscripts = [source.path for paper in checked.papers for source in paper.sources]
    grounds = Grounds(found, Notes(project, manuscripts))
    decided = defaultdict(list)
    for ruling in rulings:
        decided[ruling.claim].append(ruling)
    known = recognise([(_section(said), said.text) for said in found], stored_claims(project))
    supports = [grounds.of(said) for said in found]
    origins = origins_of(project.root, (each for evidence in supports for each in evidence))
    claims = []
    for said, earlier, evidence in zip(found, known, supports, strict=True):
        name = earlier if isinstance(earlier, str) else earlier.id
        claim = _claim(name, said, with_runs(evidence, origins), decided[name], references)
        claims.append(claim if isinstance(earlier, str) else _with_past(claim, earlier))
    return claims


def _section(said: Said) -> str:
    return said.where.section[0] if said.where.section else ""


def _claim(
    name: str,
    said: Said,
    evidence: tuple[Support, ...],
    rulings: Sequence[Ruling],
    references: Mapping[str, str],
) -> Claim:
    digest = _hash(said.text, evidence)
    standing = [ruling for ruling in rulings if ruling.hash == digest]
    labels = proposed = Labels(said.type or "result", taxonomy_of(said, evidence))
    for ruling in standing:
        labels = Labels(ruling.type or labels.type, ruling.taxonomy or labels.taxonomy)
    last = next((ruling for ruling in standing[::-1] if ruling.status != "pending"), None)
    status = last.status if last else "revised" if rulings and not standing else "pending"
    problems = tuple(
        problem
        for problem in problems_of(said, labels, evidence)
        if not (problem.kind == "open-assumption" and status == "approved")
    )
    risk = risk_of(said, evidence, problems, references)
    if status != "rejected" and any(ruling.accepts_risk for ruling in standing):
        risk = "accepted_risk"
    return Claim(
        id=name,
        hash=digest,
        section=_section(said),
        text=said.text,
        span=said.span,
        type=labels.type,
        taxonomy=labels.taxonomy,
        proposed=proposed,
        evidence=evidence,
        risk=risk,
        problems=problems,
        status=status,
        approver=last.approver if last else "",
        time=last.time if last else "",
    )


def _hash(text: str, evidence: Sequence[Support]) -> str:
    # Line numbers and what is borrowed from neighbours change when other text does.
    own = [
        (
            each.type,
            each.identifier,
            [each.metadata.get(key) for key in ("value", "quote", "shows")],
        )
        for each in evidence
        if "via" not in each.metadata
    ]
    return text_hash(json.dumps([text, own]))


def _with_past(claim: Claim, earlier: Stored) -> Claim:
    if earlier.text == claim.text:
        return replace(claim, history=earlier.history, advice=earlier.advice)
    kinds = dict.fromkeys(change.kind for change in compare_texts(earlier.text, claim.text))
    revision = Revision(earlier.text, earlier.hash, "", tuple(kinds))
    return replace(claim, history=(*earlier.history, revision))

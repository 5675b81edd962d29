"""Works out a claim's taxonomy, its risk, and what gates hold against it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from claimlock.gates.register import wording
from claimlock.gates.register.extract import Said
from claimlock.gates.register.model import Labels, Problem, Risk, Support, Taxonomy

_FORMAL = re.compile(r"(?i)\b(?:theorem|lemma|proposition|corollary|proof|bound|converge\w*)\b")


def taxonomy_of(said: Said, evidence: Sequence[Support]) -> Taxonomy:
    if any(finding.rule == "placeholder" for finding in said.findings):
        return "tbd_placeholder"
    if wording.ASSUMED.search(said.plain):
        return "assumption"
    if said.type == "interpretation":
        return "inference"
    if evidence:
        return "grounded_fact"
    # What the authors say of their own work's worth and limits is their judgement.
    return "inference" if said.type in ("contribution", "limitation") else "assumption"


def problems_of(said: Said, labels: Labels, evidence: Sequence[Support]) -> Iterator[Problem]:
    """The owner's labels change what is asked of the words, never what the evidence says."""
    plain = said.plain
    rules = {finding.rule: finding for finding in said.findings}
    if "placeholder" in rules or labels.taxonomy == "tbd_placeholder":
        yield Problem("placeholder", "a placeholder is open", "supply what is missing")
        return
    if wrong := next((each for each in said.numbers if each.status == "mismatch"), None):
        message = f"the paper says {wrong.numeral.written}, the evidence says {wrong.expected}"
        yield Problem("conflict", message, "correct the number, or bind it with `claimlock bind`")
    for statement in said.statements:
        if statement.holds is False:
            message = f"the evidence says otherwise: {statement.description}"
            yield Problem("conflict", message, "reword the claim, or drop it")
    if stale := rules.get("stale-run"):
        yield Problem("stale-run", stale.message, stale.help)
    if failed := rules.get("failed-run"):
        yield Problem("failed-run", failed.message, failed.help)
    if "unknown-citation" in rules:
        yield Problem("citation-gap", rules["unknown-citation"].message, "add the reference")
    if labels.taxonomy == "assumption" and (evidence or wording.ASSUMED.search(plain)):
        yield _OPEN_ASSUMPTION
    else:
        yield from _lacking(said, labels, evidence)
    boast = wording.OVERCLAIM.search(plain)
    others = wording.cites(plain) and not wording.OWN.search(plain)
    if boast and not others and labels.type not in ("literature", "limitation"):
        before = plain[: boast.start()]
        if not (
            wording.TEMPERED.search(plain) or wording.HEDGED.search(before) or _FORMAL.search(plain)
        ):
            message = f'"{boast[0]}" says more than evidence can show'
            yield Problem("overclaim", message, "say what was measured, and where")
    concluded = wording.CONCLUDES.search(plain) and labels.type == "interpretation" and not evidence
    explained = labels.taxonomy == "inference" and (wording.EXPLAINS.search(plain) or concluded)
    if explained and not wording.HEDGED.search(plain) and not said.evidence:
        remedy = 'mark it, as with "may" or "we attribute", or point to the test that shows it'
        yield Problem("unmarked-inference", "an inference is stated as a fact", remedy)


_OPEN_ASSUMPTION = Problem(
    "open-assumption", "the owner has not accepted this assumption", "approve it, or drop it"
)


def _lacking(said: Said, labels: Labels, evidence: Sequence[Support]) -> Iterator[Problem]:
    types = {each.type for each in evidence}
    bare = [each.numeral.written for each in said.numbers if each.status == "unsupported"]
    if labels.type == "method":
        if not evidence:
            remedy = "describe the step in brief.md or notes.md, or add its code to the project"
            yield Problem("ungrounded-method", "no note, code or run describes this step", remedy)
    elif labels.type == "literature":
        if "citation" not in types:
            yield Problem("citation-gap", "other work is reported with no citation", "cite it")
    elif bare and "user_input" not in types:
        message = f"nothing backs {', '.join(bare[:6])}{' and more' if bare[6:] else ''}"
        yield Problem("no-evidence", message, "add the result file, or run `claimlock bind`")
    elif labels.type == "result" and not said.numbers and not types - {"user_input"}:
        remedy = "give the numbers, or point to the table or figure that shows it"
        if wording.RANKED.search(said.plain):
            yield Problem("unsupported-comparison", "no result backs this comparison", remedy)
        elif not evidence:
            yield Problem("no-evidence", "no result backs this finding", remedy)


def risk_of(
    said: Said,
    evidence: Sequence[Support],
    problems: Sequence[Problem],
    references: Mapping[str, str],
) -> Risk:
    """Verified means that code compared the claim with its evidence; a pointer is not enough."""
    kinds = {problem.kind for problem in problems} - {"open-assumption"}
    statuses = {verdict.status for verdict in said.numbers}
    cited = [references.get(each.identifier) for each in evidence if each.type == "citation"]
    if "conflict" in kinds or "retracted" in cited:
        return "conflicting"
    if kinds - {"stale-run"}:
        return "unsupported"
    if "ambiguous" in statuses:
        return "ambiguous"
    decided = statuses <= {"traced"} and all(each.holds for each in said.statements)
    return (
        "verified" if decided and not kinds and (said.numbers or said.statements) else "unverified"
    )

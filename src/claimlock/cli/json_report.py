"""A check's report as the JSON document that docs/formats.md describes."""

from typing import Any

from claimlock.checks.trace import Candidate, Verdict
from claimlock.cli.terminal import position
from claimlock.core.files import shown
from claimlock.core.findings import Finding
from claimlock.experiments.history import distinct
from claimlock.operations.check import Report

SCHEMA = 1
CANDIDATES = 5


def report_json(report: Report) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "numbers": [_number(verdict, report) for verdict in report.numbers],
        "findings": [_finding(finding) for finding in report.findings],
        "not_checked": [
            {
                "file": shown(skipped.file) if skipped.file else None,
                "line": skipped.line,
                "reason": skipped.reason,
                "help": skipped.help,
            }
            for skipped in report.not_checked
        ],
        "baselined": len(report.baselined),
        "runs": [each.as_json() for each in distinct(report.runs.values())],
    }


def _number(verdict: Verdict, report: Report) -> dict[str, Any]:
    span = verdict.numeral.span
    number = {**position(span), "text": span.text, "status": verdict.status}
    if verdict.status == "mismatch":
        number["expected"] = verdict.expected
    if verdict.status in ("traced", "mismatch"):
        number["evidence"] = []
        if verdict.candidates:
            number |= _candidate(verdict.candidates[0], report)
    else:
        number["candidates"] = [
            _candidate(each, report) for each in verdict.candidates[:CANDIDATES]
        ]
    number["reason"] = verdict.reason
    if runs := report.runs_of(verdict):
        number["runs"] = [{"id": each.run.id, "state": each.state} for each in runs]
    if hold := report.holds.get(verdict):
        entry = hold.entry
        number["lock"] = {"state": hold.state, "origin": entry.origin, "binding": entry.binding}
    return number


def _candidate(candidate: Candidate, report: Report) -> dict[str, Any]:
    places = [
        {"file": shown(report.evidence.root / at.file), "locator": at.locator}
        | ({"run": report.runs[at.file].run.id} if at.file in report.runs else {})
        for at in candidate.places
    ]
    finite = abs(candidate.value) < float("inf")
    value = float(candidate.value) if finite else None
    return {"evidence": places, "binding": candidate.binding, "value": value}


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        **position(finding.span),
        "message": finding.message,
        "help": finding.help,
        "label": finding.label,
    }

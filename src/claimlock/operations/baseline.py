"""The findings that a project has accepted for now, so that only new ones fail a check."""

import re
from collections import Counter
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.core.findings import Finding
from claimlock.core.project import STATE
from claimlock.core.records import read_records, write_records
from claimlock.operations.report import Report

FORMAT = 1
_FIELDS = ("rule", "quote", "message")
_QUOTE_CHARACTERS = 300
_COMMENT = "Known findings, which `claimlock check` sets aside. `claimlock baseline` renews them."

Print = tuple[str, ...]


def baseline_path(root: Path) -> Path:
    return root / STATE / "baseline.toml"


def write_baseline(report: Report) -> int:
    """Make the report's errors and warnings the baseline, and return how many they are."""
    findings = [each for each in (*report.findings, *report.baselined) if each.severity != "note"]
    records = [dict(zip(_FIELDS, each, strict=True)) for each in sorted(_prints(findings, report))]
    write_records(baseline_path(report.inputs.project.root), FORMAT, _COMMENT, {"finding": records})
    return len(records)


def set_aside_known(report: Report) -> None:
    """Move the findings that the baseline lists to `report.baselined`. Each entry serves once."""
    path = baseline_path(report.inputs.project.root)
    try:
        records = read_records(path, FORMAT).get("finding", [])
        known = Counter(tuple(record[name] for name in _FIELDS) for record in records)
    except (KeyError, TypeError) as error:
        raise InputError(
            f"each finding in the baseline needs {', '.join(_FIELDS)}",
            file=path,
            help="write it again with `claimlock baseline`",
        ) from error
    if not known:
        return
    findings, report.findings = report.findings, []
    for finding, key in zip(findings, _prints(findings, report), strict=True):
        (report.baselined if known[key] > 0 else report.findings).append(finding)
        known[key] -= 1


def _prints(findings: list[Finding], report: Report) -> list[Print]:
    """What makes a finding the same one: its words and its values, and not its file or line."""
    anchors = {verdict.numeral.span: anchor for verdict, anchor in report.anchors.items()}
    prints: list[Print] = []
    for finding in findings:
        if anchor := anchors.get(finding.span):
            row, column, left, right = anchor.wording
            quote = " | ".join(filter(None, (row, column, f"{left}{anchor.parts[1]}{right}")))
        else:
            quote = " ".join(finding.span.text.split())[:_QUOTE_CHARACTERS]
        message = re.sub(r"\S+\.\w+:\d+(?::\d+)?|\blines? \d+", "…", finding.message)
        prints.append((finding.rule, quote, message))
    return prints

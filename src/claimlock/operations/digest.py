"""Reports for a model to read: a line for each thing, since they fill its context."""

from collections import Counter
from collections.abc import Iterable, Iterator

from claimlock.core.errors import ClaimlockError
from claimlock.core.files import shown
from claimlock.core.findings import Finding, NotChecked
from claimlock.operations.report import Report

_SEVERITIES = ("error", "warning", "note")


def check_summary(report: Report) -> str:
    numbers = Counter(verdict.status for verdict in report.numbers)
    findings = Counter(each.severity for each in report.findings)
    found = ", ".join(f"{name}s: {findings[name]}" for name in _SEVERITIES)  # type: ignore[index]
    statuses = ", ".join(f"{number} {status}" for status, number in numbers.most_common())
    return f"{found}, not checked: {len(report.not_checked)}. Numbers: {statuses or 'none'}."


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: _SEVERITIES.index(each.severity or "note"))


def finding_line(finding: Finding) -> str:
    span = finding.span
    label = f" ({finding.label})" if finding.label else ""
    said = f"{finding.severity}[{finding.rule}] {finding.message}{label}"
    return _helped(f"{shown(span.source.path)}:{span.line}:{span.column} {said}", finding.help)


def not_checked_lines(skipped: Iterable[NotChecked]) -> Iterator[str]:
    for each in skipped:
        place = f"{shown(each.file)}: " if each.file else ""
        yield _helped(f"not checked: {place}{each.reason}", each.help)


def error_line(error: ClaimlockError) -> str:
    place = f"{shown(error.file)}{f':{error.line}' if error.line else ''}: " if error.file else ""
    return _helped(f"{place}{error.message}", error.help)


def _helped(said: str, help: str) -> str:
    return " ".join((f"{said}; help: {help}" if help else said).split())

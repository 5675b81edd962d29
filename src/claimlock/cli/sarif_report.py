"""A check's report as SARIF 2.1.0, for code-scanning services and editors."""

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from claimlock.checks.registry import all_rules
from claimlock.core.files import shown
from claimlock.core.findings import Finding, NotChecked
from claimlock.core.spans import Span
from claimlock.operations.check import Report


def report_sarif(report: Report) -> dict[str, Any]:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.documentation.partition("\n")[0]},
            "help": {"text": rule.documentation},
            "defaultConfiguration": {"level": rule.severity},
        }
        for name, rule in sorted(all_rules().items())
    ]
    notices = [_notice(skipped) for skipped in report.not_checked]
    run = {
        "tool": {"driver": {"name": "Claimlock", "version": version("claimlock"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_result(finding) for finding in report.findings],
    }
    schema = (
        "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    )
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    span = finding.span
    end = Span(span.source, span.end, span.end)
    region = {"startLine": span.line, "startColumn": span.column}
    region |= {"endLine": end.line, "endColumn": end.column}
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(finding.message, finding.label, finding.help),
        "locations": [{"physicalLocation": {**_file(span.source.path), "region": region}}],
    }


def _notice(skipped: NotChecked) -> dict[str, Any]:
    notice = {
        "level": "warning",
        "message": _message(f"not checked: {skipped.reason}", skipped.help),
    }
    if skipped.file is None:
        return notice
    return {**notice, "locations": [{"physicalLocation": _file(skipped.file)}]}


def _file(path: Path) -> dict[str, Any]:
    return {"artifactLocation": {"uri": quote(shown(path), errors="surrogateescape")}}


def _message(*parts: str) -> dict[str, str]:
    # In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
    text = "\n".join(part for part in parts if part)
    return {"text": text.replace("](", "] (").replace("{", "{{").replace("}", "}}")}

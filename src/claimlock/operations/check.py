"""Checks manuscripts against their evidence. It writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from claimlock.checks.registry import run_rules
from claimlock.checks.trace import Statement, Verdict
from claimlock.checks.tracer.run import trace_paper
from claimlock.core.findings import Finding, NotChecked
from claimlock.core.project import Project
from claimlock.evidence.model import Evidence
from claimlock.evidence.read import read_evidence
from claimlock.manuscript.model import Paper
from claimlock.manuscript.read import read_paper
from claimlock.operations.inputs import Inputs, find_inputs


@dataclass(slots=True)
class Report:
    inputs: Inputs
    evidence: Evidence
    strict: bool = False
    papers: list[Paper] = field(default_factory=list)
    numbers: list[Verdict] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)
    baselined: list[Finding] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        fatal = ("error", "warning") if self.strict else ("error",)
        return any(finding.severity in fatal for finding in self.findings)


def check(
    manuscripts: Sequence[Path] = (),
    evidence: Sequence[Path] = (),
    *,
    project: Project | None = None,
    strict: bool = False,
) -> Report:
    """Give each number a status, and run every rule. What is not named comes from the project."""
    inputs = find_inputs(manuscripts, evidence, project)
    root = inputs.project.root
    report = Report(inputs, read_evidence(inputs.evidence, root), strict)
    for path in inputs.manuscripts:
        paper = read_paper(path, root=root if path.is_relative_to(root) else None)
        trace = trace_paper(paper, report.evidence, inputs.aliases)
        report.papers.append(paper)
        report.numbers += trace.verdicts
        report.statements += trace.statements
        report.findings += run_rules(paper, trace)
        report.not_checked += paper.not_checked
    report.not_checked += report.evidence.not_checked
    return report

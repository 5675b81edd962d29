"""What a check found. The operations that bind and sync start from it."""

from dataclasses import dataclass, field
from functools import cached_property

from claimlock.checks.lock.anchors import Anchor, find_anchors
from claimlock.checks.lock.holds import Hold
from claimlock.checks.lock.store import Entry
from claimlock.checks.runs import Resting
from claimlock.checks.trace import Statement, Verdict
from claimlock.core.findings import Finding, NotChecked
from claimlock.core.spans import Span
from claimlock.evidence.model import Evidence
from claimlock.experiments import Standing
from claimlock.manuscript.model import Paper
from claimlock.operations.inputs import Inputs


@dataclass
class Report:
    inputs: Inputs
    evidence: Evidence
    strict: bool = False
    papers: list[Paper] = field(default_factory=list)
    numbers: list[Verdict] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)
    baselined: list[Finding] = field(default_factory=list)  # known, and so not among `findings`
    holds: dict[Verdict, Hold] = field(default_factory=dict)  # the numbers that the lock knows
    lost: list[Entry] = field(default_factory=list)  # the lock's entries that fit no number
    lacks_evidence: bool = False  # some results could not be compared with any, and have no finding
    runs: dict[str, Standing] = field(default_factory=dict)  # by the file that each made
    resting: dict[Span, list[Resting]] = field(default_factory=dict)  # on those runs

    def runs_of(self, verdict: Verdict) -> list[Standing]:
        found = (each.standing for each in self.resting.get(verdict.numeral.span, ()))
        return list({each.run.id: each for each in found}.values())

    @property
    def failed(self) -> bool:
        if self.strict and self.lacks_evidence:
            return True
        fatal = ("error", "warning") if self.strict else ("error",)
        return any(finding.severity in fatal for finding in self.findings)

    @cached_property
    def anchors(self) -> dict[Verdict, Anchor]:
        return find_anchors(self.numbers, self.papers, self.inputs.project.root)

"""One reading of the project, as the page receives it."""

from collections import defaultdict
from pathlib import Path

from claimlock.checks.lock.anchors import relative
from claimlock.checks.trace import Verdict
from claimlock.core.findings import Finding
from claimlock.core.spans import Span
from claimlock.gates.authority import Standing
from claimlock.gates.model import seal
from claimlock.gates.next_step import released_as
from claimlock.gates.situation import Situation
from claimlock.ledger import Ledger
from claimlock.operations.desk import Reading
from claimlock.operations.sync import plan_sync
from claimlock.web.view import Json, evidence, gates, history, runs
from claimlock.web.view.citations import Citations
from claimlock.web.view.paper import Layout


class View:
    """`version` changes with all that a decision could be about. Numbers go by their position."""

    def __init__(self, reading: Reading, earlier: "View | None" = None) -> None:
        self.reading, report, status = reading, reading.report, reading.status
        self.layout: Layout | None = None
        if report:
            same = earlier if earlier and earlier.reading.report is report else None
            self.layout = same.layout if same else Layout(report)
        self.numbers = report.numbers if report else []
        self._ids = {each.numeral.span: at for at, each in enumerate(self.numbers)}
        self._findings = [*report.findings, *report.baselined] if report else []
        self._found_at: dict[Span, list[Finding]] = defaultdict(list)
        for finding in self._findings:
            self._found_at[finding.span].append(finding)
        plan = plan_sync(report) if report else None
        self.fixes = {each.verdict: each for each in plan.changes} if plan else {}
        self._remarks = {e.span: e.message for e in (*plan.by_hand, *plan.wording)} if plan else {}
        now = status.now if status else self._ungated()
        self.citations = Citations(now, self.layout.inline.cited if self.layout else ())
        self.paper: Json = {
            "sections": self.layout.json if self.layout else [],
            "cited": [key for _, key in self.layout.inline.cited] if self.layout else [],
            "targets": self.layout.targets if self.layout else {},
            "sources": self.citations.sources(),
        }
        self.paper["version"] = seal(self.paper)
        self.json = self._checked() | {"title": now.outline.title, "paper": self.paper["version"]}
        self.json |= runs.runs_json(reading.project.root, report.runs if report else {})
        if status:
            self.json |= gates.gates_json(status, self._locate) | history.review_json(
                now, self._locate
            )
            self.json["revision"] = history.revision_json(reading.project)
            self.json["ledger"] = history.ledger_json(now.standing)
            self.json["released"] = "" if status.first_open else released_as(status)
        self.version = self.json["version"] = seal(self.json, report and report.evidence.hashes)

    def number(self, at: int, *, context: bool) -> Json:
        """All that is known of one number. `context` adds the cells around those that it reads."""
        report, verdict = self.reading.report, self.numbers[at]
        assert report is not None
        span, hold = verdict.numeral.span, report.holds.get(verdict)
        detail = {
            "place": self._place(span.source.path, span.line),
            "findings": [[each.message, each.help] for each in self._found_at.get(span, ())],
            "remark": self._remarks.get(span),
            "candidates": evidence.candidates_of(report, verdict, context=context),
            "lock": hold and hold.state,
        }
        return {name: value for name, value in detail.items() if value}

    def _ungated(self) -> Situation:
        papers = self.reading.report.papers if self.reading.report else ()
        return Situation(
            self.reading.project, Standing(Ledger()), None, papers, (), (), self._findings
        )

    def _checked(self) -> Json:
        skipped = self.reading.report.not_checked if self.reading.report else []
        return {
            "numbers": [self._summary(each) for each in self.numbers],
            "findings": [
                {"rule": each.rule, "severity": each.severity, "message": each.message}
                | {"help": each.help, **self._locate(each.span)}
                for each in self._findings
            ],
            "not_checked": [
                {
                    "reason": e.reason,
                    "help": e.help,
                    "place": e.file and self._place(e.file, e.line),
                }
                for e in skipped
            ],
        }

    def _summary(self, verdict: Verdict) -> Json:
        summary = {
            "text": verdict.numeral.written,
            "status": verdict.status,
            "reason": verdict.reason,
            "expected": verdict.expected,
            "fixable": verdict in self.fixes,
            "bindings": seal([each.binding for each in verdict.candidates])[:8],
        }
        if verdict.status not in ("traced", "exempt"):
            assert self.reading.report is not None
            anchor = self.reading.report.anchors[verdict]
            cell = f"{anchor.row}, {anchor.column}: " if anchor.in_table else ""
            summary["quote"] = cell + anchor.quote
        return {name: value for name, value in summary.items() if value}

    def _locate(self, span: Span) -> Json:
        unit = self.layout.unit_at(span) if self.layout else None
        place = self._place(span.source.path, span.line)
        return {"number": self._ids.get(span), "unit": unit, "place": place}

    def _place(self, path: Path, line: int | None) -> str:
        name = relative(path, self.reading.project.root)
        return (path.name if name.startswith(("..", "/")) else name) + (f":{line}" if line else "")

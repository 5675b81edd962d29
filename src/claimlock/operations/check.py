"""Checks manuscripts against their evidence. It writes nothing into the user's folders."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from claimlock.checks.lock.applying import Applied, apply_lock
from claimlock.checks.lock.store import read_lock
from claimlock.checks.references import check_references
from claimlock.checks.registry import run_rules
from claimlock.checks.runs import exhibit_files, lay_runs
from claimlock.checks.tracer.run import trace_paper
from claimlock.core.findings import NotChecked
from claimlock.core.memo import stored_memo
from claimlock.core.project import Project
from claimlock.core.spans import Span
from claimlock.evidence.model import Evidence
from claimlock.evidence.read import read_evidence
from claimlock.experiments.admitted import absent_data, admit, find_origins
from claimlock.manuscript.read import read_paper
from claimlock.operations.baseline import set_aside_known
from claimlock.operations.inputs import find_inputs
from claimlock.operations.report import Report

__all__ = ["Report", "check"]

T = TypeVar("T")


def check(
    manuscripts: Sequence[Path] = (),
    evidence: Sequence[Path] = (),
    *,
    project: Project | None = None,
    strict: bool = False,
    baseline: bool = True,
) -> Report:
    """Give each number a status, and run every rule. What is not named comes from the project."""
    inputs = find_inputs(manuscripts, evidence, project)
    root = inputs.project.root
    lock = read_lock(root)
    papers = [
        read_paper(path, root=root if path.resolve().is_relative_to(root.resolve()) else None)
        for path in inputs.manuscripts
    ]
    found = read_evidence(inputs.evidence, root)
    exhibits = (file for paper in papers for file in exhibit_files(paper, lock.artifacts, root))
    origins = find_origins(root, [*found.hashes, *sorted(exhibits)])
    results = admit(found, origins)
    with stored_memo([str(path.absolute()) for path in inputs.manuscripts]) as memo:

        def against(evidence: Evidence) -> Applied:
            traced = [(each, trace_paper(each, evidence, inputs.aliases, memo)) for each in papers]
            return apply_lock(lock, traced, evidence, inputs.aliases)

        applied = against(results)
        with_failed = applied if results is found else against(found)

    report = Report(inputs, results, strict, papers, lost=applied.lost, runs=origins)
    for paper, locked, other in zip(papers, applied.traces, with_failed.traces, strict=True):
        trace = lay_runs(paper, locked, other, origins, lock.artifacts, root)
        for each in trace.resting:
            report.resting.setdefault(each.span, []).append(each)
        report.numbers += trace.verdicts
        report.statements += trace.statements
        report.holds |= trace.holds
        report.findings += run_rules(paper, trace)
        report.not_checked += paper.not_checked
    miscited, unverified = check_references(inputs.project, papers)
    report.findings += miscited
    report.not_checked += [*results.not_checked, *with_failed.not_checked, *unverified]
    report.not_checked += absent_data(origins)
    report.lacks_evidence = bool(applied.not_checked)
    if not (found.tables or found.leaves) and any(n.status != "exempt" for n in report.numbers):
        report.lacks_evidence = True
        cause = "the evidence holds no numbers" if inputs.evidence else "no evidence was given"
        reason = f"{cause}, so the paper was only checked against itself"
        report.not_checked.append(NotChecked(None, reason, "name the results with --evidence PATH"))
    _tidy(report)
    if baseline:
        set_aside_known(report)
    return report


def _tidy(report: Report) -> None:
    """Put findings in reading order, and report once what two manuscripts both include."""
    paths = dict.fromkeys(source.path for paper in report.papers for source in paper.sources)
    order = {path: index for index, path in enumerate(paths)}

    def position(span: Span) -> tuple[int, int]:
        return order.get(span.source.path, len(order)), span.start

    if len(report.papers) > 1:
        report.numbers = _once(
            report.numbers, lambda each: (position(each.numeral.span), each.status, each.expected)
        )
    refused = {each.span for each in report.findings if each.rule == "failed-run"}
    findings = [
        each
        for each in report.findings
        if each.rule != "unsupported-number" or each.span not in refused
    ]
    findings = _once(findings, lambda each: (position(each.span), each.rule, each.message))
    report.findings = sorted(findings, key=lambda each: (position(each.span), each.rule))
    report.not_checked = list(dict.fromkeys(report.not_checked))


def _once(items: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    first: dict[Hashable, T] = {}
    for item in items:
        first.setdefault(key(item), item)
    return list(first.values())

"""A check's report for people: the few findings that matter, then counts of the rest."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from claimlock.checks.lock.anchors import readable
from claimlock.checks.trace import Status, Verdict
from claimlock.cli.runs_report import headline
from claimlock.cli.terminal import COLOURS, clean, count, excerpt, paint, place
from claimlock.core.files import shown
from claimlock.core.findings import Finding, NotChecked
from claimlock.core.spans import Span
from claimlock.experiments.history import distinct
from claimlock.manuscript.model import PaperTable, Passage
from claimlock.operations.check import Report

WARNINGS = 10
GROUP_FROM = 4  # findings of one rule in one table
GROUP_LINES = 8
LABEL = 140
REASONS = 3
SKIPPED_FILES = 3
RUNS = 5
RUN_RULES = ("stale-run", "failed-run")  # their findings are grouped by run


def report_text(report: Report, *, everything: bool = False) -> str:
    by_severity = {
        severity: [finding for finding in report.findings if finding.severity == severity]
        for severity in COLOURS
    }
    numbers = {verdict.numeral.span: verdict for verdict in report.numbers}
    if everything:
        groups = [[finding] for findings in by_severity.values() for finding in findings]
    else:
        heaviest = sorted(by_severity["warning"], key=lambda finding: -finding.weight)
        groups = _by_table(by_severity["error"], numbers) + _by_table(heaviest, numbers)[:WARNINGS]
    listed = {finding for group in groups for finding in group}
    blocks = [list(_block(group, numbers.get(group[0].span), everything)) for group in groups]
    blocks.append(list(_skipped(report.not_checked, everything)))
    blocks.append([*_numbers(report), *_runs(report, everything)])
    blocks[-1] += _totals(report, len(set(report.findings) - listed))
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _by_table(findings: list[Finding], numbers: dict[Span, Verdict]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        verdict = numbers.get(finding.span)
        table = verdict.where if verdict and isinstance(verdict.where, PaperTable) else None
        key = (table, finding.rule) if table else finding
        groups.setdefault(finding.help if finding.rule in RUN_RULES else key, []).append(finding)
    return [
        part
        for group in groups.values()
        for part in ([group] if len(group) >= GROUP_FROM else [[each] for each in group])
    ]


def _block(group: list[Finding], verdict: Verdict | None, everything: bool) -> Iterator[str]:
    """One finding, or several in one table with the first as their example."""
    first, *rest = group
    colour, message, advice = COLOURS[first.severity or "note"], first.message, first.help
    if first.rule in RUN_RULES and rest:
        message, rest = f"{message}; so do {len(rest):,} more places, which `--all` lists", []
    elif rest and verdict:
        name = f"table {verdict.where.label}" if verdict.where.label else "one table"
        message = f"{len(group)} numbers in {name}; here, {message}"
        if "claimlock sync" in advice:
            advice = "`claimlock sync` shows the corrections, and writes them"
    yield f"{paint(f'{first.severity}[{first.rule}]', colour, bold=True)}: {clean(message)}"
    label = first.label
    if len(label) > LABEL and not everything:  # its end holds the value
        label = f"{label[: LABEL // 2]}…{label[-LABEL // 2 :]}"
    yield from excerpt(first.span, label, colour)
    if verdict and verdict.numeral.text.piece_at(verdict.numeral.start).macro:
        numeral = verdict.numeral
        if isinstance(verdict.where, Passage):
            yield f"  used in: {clean(readable(numeral.before + numeral.written + numeral.after))}"
    listed = rest[: GROUP_LINES if first.severity == "error" else 0]
    yield from (f"  and {place(each.span)}: {clean(each.message)}" for each in listed)
    if len(rest) > len(listed):
        yield f"  and {len(rest) - len(listed)} more, which `--all` lists"
    if advice:
        yield f"  help: {clean(advice)}"


def _skipped(skipped: list[NotChecked], everything: bool) -> Iterator[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for each in skipped:
        places = groups.setdefault((each.reason, each.help), [])
        if each.file:
            places.append(shown(each.file) + (f":{each.line}" if each.line else ""))
    for (reason, advice), places in groups.items():
        yield f"{paint('not checked', 'magenta', bold=True)}: {clean(reason)}"
        listed = places if everything else places[:SKIPPED_FILES]
        yield from (f"  --> {clean(name)}" for name in listed)
        if len(places) > len(listed):
            yield f"      and {len(places) - len(listed)} more"
        if advice:
            yield f"  help: {clean(advice)}"


def _numbers(report: Report) -> Iterator[str]:
    files = count(len(report.evidence.hashes), "result file")
    yield paint(f"{count(len(report.numbers), 'number')}, checked against {files}", bold=True)
    for status in get_args(Status):
        reasons = Counter(each.reason for each in report.numbers if each.status == status)
        if not reasons:
            continue
        named = [(reason, n) for reason, n in reasons.most_common() if reason][:REASONS]
        parts = [f"{reason} ({n:,})" if len(reasons) > 1 else reason for reason, n in named]
        if parts and (rest := reasons.total() - sum(n for _, n in named)):
            parts.append(f"other ({rest:,})")
        yield clean(f"{reasons.total():7,} {status:12}{'; '.join(parts)}".rstrip())


def _runs(report: Report, everything: bool) -> Iterator[str]:
    runs = sorted(distinct(report.runs.values()), key=lambda each: each.state == "admitted")
    if runs:
        yield paint(f"{count(len(runs), 'recorded run')} behind them", bold=True)
    yield from (f"        {headline(each)}" for each in runs[: None if everything else RUNS])
    if runs[RUNS:] and not everything:
        yield f"        and {len(runs) - RUNS:,} more, which `claimlock runs` lists"


def _totals(report: Report, hidden: int) -> Iterator[str]:
    severities = Counter(str(finding.severity) for finding in report.findings)
    totals = ", ".join(count(severities[severity], severity) for severity in COLOURS)
    if report.baselined:
        totals += f"; {len(report.baselined):,} more in the baseline"
    yield paint(totals, "red" if report.failed else "green", bold=True)
    for severity in COLOURS:
        rules = Counter(each.rule for each in report.findings if each.severity == severity)
        yield from (f"{n:7,} {severity:12}{rule}" for rule, n in rules.most_common())
    if hidden:
        yield f"`--all` shows {hidden:,} more; `claimlock explain RULE` describes a rule."
    if report.failed and not severities["error"]:
        yield "With `--strict`, warnings and missing evidence count as errors."

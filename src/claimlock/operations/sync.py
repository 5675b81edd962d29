"""Rewrites the numerals that disagree with the evidence, and nothing else."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from claimlock.checks.lock.recording import exchanged
from claimlock.checks.lock.store import editing
from claimlock.checks.rewriting import NEVER_EVIDENCE, is_packed, rewrite, why_not_rewritten
from claimlock.checks.trace import Verdict
from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, write_atomic
from claimlock.core.spans import Source, Span
from claimlock.operations.bind import renewed
from claimlock.operations.check import Report, check

SIGNIFICANCE = 0.05
_P_VALUE = re.compile(r"\b[pq](?:[- ]values?)?(?: (?:of|is|was))? ?[=≈:]? ?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Change:
    verdict: Verdict
    span: Span
    text: str
    bound: bool  # by claims.lock; else the tracer alone says what the number is about


@dataclass(frozen=True, slots=True)
class Remark:
    span: Span
    message: str


@dataclass(slots=True)
class Plan:
    changes: list[Change] = field(default_factory=list)
    by_hand: list[Remark] = field(default_factory=list)  # mismatches that are left as they are
    wording: list[Remark] = field(default_factory=list)  # sentences that may no longer hold
    read_only: bool = False  # some are left because they are in a Word file, PDF or zip


def plan_sync(report: Report, *, bound_only: bool = False) -> Plan:
    """What `apply_sync` would write, and what is left for the author."""
    plan = Plan()
    readings: dict[tuple[Path, int], set[str | None]] = defaultdict(set)
    for verdict in report.numbers:
        readings[_place(verdict.numeral.span)].add(verdict.expected)
    for verdict in report.numbers:
        hold, numeral = report.holds.get(verdict), verdict.numeral
        bound = hold is not None and hold.state in ("stale", "edited", "reversed")
        if verdict.status != "mismatch" or (bound_only and not bound):
            continue
        source = numeral.span.source
        plan.read_only |= is_packed(source)
        obstacle = why_not_rewritten(verdict, hold)
        if is_evidence(source.path, report):
            obstacle = NEVER_EVIDENCE
        elif len(readings[_place(numeral.span)]) > 1:
            obstacle = "the manuscripts that share it disagree about it"
        edit = None if obstacle else rewrite(numeral, verdict.expected or "")
        if edit:
            plan.changes.append(Change(verdict, *edit, bound))
            plan.wording += _consequences(verdict)
        else:
            message = f"{numeral.written}, where the evidence says {verdict.expected}: {obstacle}"
            plan.by_hand.append(Remark(numeral.span, message))
    failed = (each for each in report.statements if each.holds is False)
    plan.wording += [Remark(each.span, each.description) for each in failed]
    return plan


def apply_sync(report: Report, changes: Sequence[Change]) -> Report:
    """Write the changes, bring claims.lock up to date, and return the report that follows."""
    by_file = changes_by_file(changes)
    contents = {path: _edited_bytes(edits) for path, edits in by_file.items()}
    for path, content in contents.items():
        write_atomic(path, content)
    inputs = report.inputs
    after = check(inputs.manuscripts, inputs.evidence, project=inputs.project)
    _renew_lock(report, after, by_file)
    return after


def changes_by_file(changes: Sequence[Change]) -> dict[Path, list[Change]]:
    by_file: dict[Path, list[Change]] = defaultdict(list)
    for change in sorted(changes, key=lambda change: change.span.start):
        by_file[change.span.source.path].append(change)
    return dict(by_file)


def _place(span: Span) -> tuple[Path, int]:
    return span.source.path, span.start


def is_evidence(path: Path, report: Report) -> bool:
    path, evidence = path.resolve(), report.evidence
    # A table that a script writes into the results folder is a result too.
    manuscripts = [each.resolve() for each in report.inputs.manuscripts]
    for folder in (each.resolve() for each in report.inputs.evidence):
        if path.is_relative_to(folder) and not any(m.is_relative_to(folder) for m in manuscripts):
            return True
    named = (name for name in evidence.hashes if name.endswith(path.name))
    return any((evidence.root / name).resolve() == path for name in named)


def _consequences(verdict: Verdict) -> Iterator[Remark]:
    numeral = verdict.numeral
    old, new = numeral.value, verdict.candidates[0].value
    change = f"{numeral.written} becomes {verdict.expected}"
    if old * new < 0:
        yield Remark(numeral.span, f"{change}: the sign changes")
    elif _P_VALUE.search(numeral.before) and (old < SIGNIFICANCE) != (new < SIGNIFICANCE):
        yield Remark(numeral.span, f"{change}: p crosses {SIGNIFICANCE}")


def _edited_bytes(changes: list[Change]) -> bytes:
    source = changes[0].span.source
    parts, at = [], 0
    for change in changes:
        parts += [source.text[at : change.span.start], change.text]
        at = change.span.end
    mark, codec = encoding_on_disk(source)
    return mark + "".join([*parts, source.text[at:]]).encode(codec)


def encoding_on_disk(source: Source) -> tuple[bytes, str]:
    """The byte-order mark and the codec that give back the file's bytes exactly."""
    data = read_bytes(source.path, limits.MANUSCRIPT_BYTES)
    codec = (source.encoding or "utf_8").removesuffix("_sig")
    for name in (f"{codec}_le", f"{codec}_be") if codec in ("utf_16", "utf_32") else (codec,):
        for mark in (b"", "\ufeff".encode(name, "ignore")):
            if mark + source.text.encode(name, "replace") == data:
                return mark, name
    raise InputError(
        "the file has changed since it was read, or its encoding cannot be written back exactly",
        file=source.path,
        help="nothing was written; run the command again, or save the file as UTF-8",
    )


def _renew_lock(before: Report, after: Report, by_file: dict[Path, list[Change]]) -> None:
    """Entries follow their numerals by position here, which is known exactly just this once."""
    written = {change.verdict for changes in by_file.values() for change in changes}
    now = {_place(verdict.numeral.span): verdict for verdict in after.numbers}
    old, new = [], []
    for verdict, hold in before.holds.items():
        if hold.state not in ("bound", "exempt") and not (
            verdict in written and hold.state in ("stale", "edited")
        ):
            continue
        path, start = _place(verdict.numeral.span)
        for change in by_file.get(path, ()):
            if change.verdict is verdict:
                start -= verdict.numeral.span.start - change.span.start
            elif change.span.end <= verdict.numeral.span.start:
                start += len(change.text) - len(change.span.text)
        if successor := now.get((path, start)):
            old.append(hold.entry)
            new.append(renewed(after, successor, hold.entry, hold.value))
    if old:
        with editing(before.inputs.project.root) as lock:
            lock.entries = exchanged(lock.entries, old, new)

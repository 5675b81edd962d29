"""Records in claims.lock what the author decides about the numbers of a report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from claimlock.checks.lock.anchors import relative, table_name
from claimlock.checks.lock.artifacts import record_artifact
from claimlock.checks.lock.recording import bound_entry, exchanged, same_value, stored
from claimlock.checks.lock.store import Artifact, Entry, editing, read_lock
from claimlock.checks.lock.values import direction, fit, in_authors_scale
from claimlock.checks.trace import Candidate, Verdict
from claimlock.core.errors import InputError
from claimlock.evidence.bindings import BindingError
from claimlock.manuscript.model import PaperTable
from claimlock.operations.report import Report
from claimlock.operations.select import find_table

if TYPE_CHECKING:
    from claimlock.tasks import Runner

DOUBTFUL = ("ambiguous", "unsupported")


def doubtful(report: Report, numbers: Iterable[Verdict]) -> list[Verdict]:
    """Those that wait for the author: proposals first, then those that a candidate would fit."""
    proposed = set(proposals(report, report.numbers))
    waiting = [each for each in numbers if each.status in DOUBTFUL or each in proposed]

    def rank(verdict: Verdict) -> tuple[bool, bool, float]:
        fits = any(fit(verdict.numeral, each.value) for each in verdict.candidates)
        return verdict not in proposed, not fits, -verdict.weight

    return sorted(waiting, key=rank)


def proposals(report: Report, numbers: Iterable[Verdict]) -> list[Verdict]:
    return [n for n in numbers if n in report.holds and report.holds[n].state == "proposed"]


def preview(report: Report, verdict: Verdict, binding: str) -> Candidate:
    """What `bind` would record. Raises BindingError if the binding cannot be used."""
    return in_authors_scale(binding.strip(), verdict.numeral, report.evidence)


def bind(report: Report, verdict: Verdict, binding: str) -> None:
    """Tie a number to a binding. If the two disagree, the next check reports a mismatch."""
    _store(report, {verdict: _bound(report, verdict, binding, "author")})


def exempt(report: Report, numbers: Sequence[Verdict], reason: str) -> None:
    """Record that these are no results of the paper. Each exemption holds for its value alone."""
    if not reason.strip():
        raise InputError("an exemption needs a reason", help='as in --exempt "a setting"')
    entries = {}
    for verdict in numbers:
        tracer = _unlocked(report, verdict)
        rival = tracer.candidates[0].binding if tracer.candidates else ""
        overrides = rival if tracer.status == "mismatch" else ""
        entries[verdict] = Entry(
            report.anchors[verdict], exempt=reason.strip(), overrides=overrides
        )
    _store(report, entries)


def lock_traced(report: Report, numbers: Sequence[Verdict]) -> int:
    """Bind each traced number as it was traced, and renew the entries that still hold.

    Returns how many numbers are newly bound.
    """
    entries, added = {}, 0
    for verdict in numbers:
        hold = report.holds.get(verdict)
        if hold and hold.state in ("bound", "exempt"):
            entries[verdict] = renewed(report, verdict, hold.entry, hold.value)
        elif verdict.status == "traced" and verdict.candidates:
            source = verdict.candidates[0]
            try:
                entry = _bound(report, verdict, source.binding, "tracer")
            except BindingError:  # traced to the paper's own tables, and to no result file
                continue
            if entry.value is not None and same_value(entry.value, source.value):
                entries[verdict] = entry
                added += 1
    _store(report, entries)
    return added


def renewed(report: Report, verdict: Verdict, entry: Entry, value: float | None) -> Entry:
    """The entry, as it would be if it were recorded for this verdict now."""
    if value is not None:
        sign = direction(entry.binding, report.evidence)
        entry = replace(entry, value=stored(value), direction=sign)
    return replace(entry, anchor=report.anchors[verdict])


def decide(report: Report, numbers: Sequence[Verdict], *, accept: bool) -> None:
    """Accept or reject the proposals for these numbers. A rejected one is not made again."""
    entries = {}
    for verdict in proposals(report, numbers):
        entry = _bound(report, verdict, report.holds[verdict].entry.binding, "model")
        entries[verdict] = replace(entry, review="accepted" if accept else "rejected")
    _store(report, entries)


def propose(report: Report, numbers: Sequence[Verdict], runner: "Runner") -> Iterator[str]:
    """Ask a model about each number in turn, and yield the proposal that was stored, or ""."""
    from claimlock.agents.binder import catalogue, propose_binding

    sources = catalogue(report.evidence)
    for verdict in numbers:
        anchor = report.anchors[verdict]
        binding = propose_binding(
            runner, verdict.numeral, anchor, sources, report.evidence, report.inputs.aliases
        )
        if binding:
            _store(report, {verdict: _bound(report, verdict, binding, "model")})
        yield binding


def unbind(report: Report, numbers: Sequence[Verdict]) -> int:
    return _remove(report, [report.holds[each].entry for each in numbers if each in report.holds])


def prune(report: Report) -> int:
    """Remove the entries that fit no number, and return how many they were."""
    return _remove(report, report.lost)


def bind_figure(report: Report, figure: Path, data: Sequence[Path] = ()) -> Artifact:
    """Record that a figure shows these data files, or the ones it had, as they are now."""
    paths = [each.path for paper in report.papers for each in paper.figures if each.path]
    if figure.resolve() not in {path.resolve() for path in paths}:
        raise InputError(
            "the manuscript shows no such figure", file=figure, help="give the picture's own path"
        )
    name = relative(figure.resolve(), report.inputs.project.root.resolve())
    return _bind_artifact(report, figure, ("figure", name), data)


def bind_table(report: Report, name: str, data: Sequence[Path] = ()) -> Artifact:
    table = find_table(report, name)
    return _bind_artifact(report, table, ("table", table_name(table)), data)


def _bind_artifact(
    report: Report, made: Path | PaperTable, key: tuple[str, str], data: Sequence[Path]
) -> Artifact:
    project = report.inputs.project
    known = (each for each in read_lock(project.root).artifacts if (each.kind, each.name) == key)
    data = data or [project.root / name for each in known for name in each.data]
    if not data:
        raise InputError(f"the {key[0]} has no data yet", help="name each file with --data FILE")
    return record_artifact(project, made, data)


def _unlocked(report: Report, verdict: Verdict) -> Verdict:
    return report.holds[verdict].tracer if verdict in report.holds else verdict


def _bound(report: Report, verdict: Verdict, binding: str, origin: str) -> Entry:
    tracer = _unlocked(report, verdict)
    return bound_entry(tracer, report.anchors[verdict], binding, report.evidence, origin)


def _store(report: Report, entries: dict[Verdict, Entry]) -> None:
    old = []
    for verdict, entry in entries.items():
        hold = report.holds.get(verdict)
        # An uncertain entry may be another number's, unless this decision repeats it.
        if hold and (hold.state != "uncertain" or hold.entry.binding == entry.binding):
            old.append(hold.entry)
    anchors = {entry.anchor for entry in entries.values()}
    with editing(report.inputs.project.root) as lock:
        old += [entry for entry in lock.entries if entry.anchor in anchors]
        lock.entries = exchanged(lock.entries, old, list(entries.values()))


def _remove(report: Report, entries: list[Entry]) -> int:
    with editing(report.inputs.project.root) as lock:
        before = len(lock.entries)
        lock.entries = exchanged(lock.entries, entries, [])
        return before - len(lock.entries)

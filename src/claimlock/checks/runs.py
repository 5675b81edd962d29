"""Lays the recorded runs over a trace: what in the paper rests on a stale run, or a failed one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from claimlock.checks.lock.anchors import relative, table_name
from claimlock.checks.lock.holds import LockedTrace
from claimlock.checks.lock.store import Artifact
from claimlock.checks.lock.values import reads
from claimlock.checks.trace import Trace, Verdict
from claimlock.core.spans import Span
from claimlock.experiments import Standing
from claimlock.manuscript.model import Paper

FAILED = "rests on a failed run"

Origins = Mapping[str, Standing]  # by file


@dataclass(frozen=True, slots=True)
class Resting:
    """A number, comparison, table or figure, with a run that it rests on."""

    span: Span
    name: str
    file: str
    standing: Standing


@dataclass(slots=True)
class RunTrace(LockedTrace):
    resting: list[Resting] = field(default_factory=list)


def resting_on(trace: Trace, state: str) -> Iterator[Resting]:
    """Each place once, however many such runs it rests on."""
    found = trace.resting if isinstance(trace, RunTrace) else []
    yield from {
        each.span: each for each in reversed(found) if each.standing.state == state
    }.values()


def exhibit_files(paper: Paper, artifacts: Sequence[Artifact], root: Path) -> set[str]:
    """What a run may have made besides results: pictures, their data, and included text."""
    included = {relative(source.path, root) for source in paper.sources}
    return included | {file for *_, file in _exhibits(paper, artifacts, root)}


def lay_runs(
    paper: Paper,
    trace: LockedTrace,
    with_failed: Trace,
    origins: Origins,
    artifacts: Sequence[Artifact],
    root: Path,
) -> RunTrace:
    """`with_failed` is the trace if failed runs counted. It only tells what a number is about."""
    laid = RunTrace(**{each.name: getattr(trace, each.name) for each in fields(LockedTrace)})
    if not origins:
        return laid
    failed = {file for file, each in origins.items() if each.state == "failed"}
    about = {verdict.numeral.span: _files(verdict) for verdict in with_failed.verdicts}
    sources = {source: relative(source.path, root) for source in paper.sources}
    laid.verdicts, laid.holds = [], dict(trace.holds)
    for verdict in trace.verdicts:
        span, files = verdict.numeral.span, _files(verdict)
        hold = laid.holds.get(verdict)
        if not (verdict.status == "traced" and files):
            bound = _read(hold.entry.binding) if hold and hold.state == "unread" else []
            files += [file for file in (*about.get(span, ()), *bound) if file in failed]
        if verdict.status != "exempt" and span.source in sources:
            files.append(sources[span.source])
        if failed.intersection(files) and not (hold and hold.state == "exempt"):
            laid.holds.pop(verdict, None)
            verdict = replace(
                verdict,
                status="unsupported",
                reason=FAILED,
                candidates=(),
                expected=None,
                cut_off=False,
            )
            if hold:
                laid.holds[verdict] = replace(hold, state="unread")
        laid.verdicts.append(verdict)
        laid.resting += _resting(span, verdict.numeral.written, files, origins)
    decided = {each.span for each in trace.statements if each.holds is not None}
    undecided = [each for each in with_failed.statements if each.span not in decided]
    for each in (*trace.statements, *undecided):
        if each.holds is not None:
            files = [file for binding in each.bindings for file in _read(binding)]
            laid.resting += _resting(each.span, "this comparison", files, origins)
    for span, name, file in _exhibits(paper, artifacts, root):
        laid.resting += _resting(span, name, [file], origins)
    return laid


def _files(verdict: Verdict) -> list[str]:
    best = verdict.candidates[:1] if verdict.status in ("traced", "mismatch") else ()
    return [place.file for candidate in best for place in candidate.places]


def _read(binding: str) -> list[str]:
    return [str(file).partition("#")[0] for file, *_ in reads(binding)]


def _resting(span: Span, name: str, files: list[str], origins: Origins) -> list[Resting]:
    return [Resting(span, name, f, origins[f]) for f in dict.fromkeys(files) if f in origins]


def _exhibits(
    paper: Paper, artifacts: Sequence[Artifact], root: Path
) -> Iterator[tuple[Span, str, str]]:
    data = {(each.kind, each.name): list(each.data) for each in artifacts}
    for figure in paper.figures:
        if figure.path:
            name = relative(figure.path.resolve(), root.resolve())
            for file in (name, *data.get(("figure", name), ())):
                yield figure.span, f"figure {name}", file
    for table in paper.tables if data else ():
        for file in data.get(("table", table_name(table)), ()):
            yield table.span, f"table {table_name(table)}", file

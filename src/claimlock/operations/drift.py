"""Compares two versions of a manuscript. It writes nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from claimlock.checks.drift import Change, compare_papers
from claimlock.checks.drift.compare import spelled_out
from claimlock.checks.drift.vocabulary import listed, stem
from claimlock.checks.trace import Trace, Verdict
from claimlock.core.errors import InputError
from claimlock.core.findings import NotChecked
from claimlock.core.project import find_project
from claimlock.evidence.model import Evidence, LabelColumn
from claimlock.manuscript.model import Paper, Passage
from claimlock.manuscript.read import read_paper


@dataclass(frozen=True, slots=True)
class Drift:
    changes: list[Change]
    not_checked: list[NotChecked]


def drift(old: Path, new: Path, evidence: Sequence[Path] = ()) -> Drift:
    """What `new` claims that `old` did not, and the reverse.

    Evidence excuses no change. It tells names from ordinary words, and each change says how the
    new wording stands with it.
    """
    before, after = _read(old), _read(new)
    if not any(paper.passages or paper.tables for paper in (before, after)):
        raise InputError("neither version holds any text", file=old, help="check the paths")
    skipped = [*before.not_checked, *after.not_checked]
    if not evidence:
        return Drift(compare_papers(before, after), list(dict.fromkeys(skipped)))

    from claimlock.checks.tracer.run import trace_paper
    from claimlock.experiments import read_admitted
    from claimlock.operations.inputs import find_inputs

    inputs = find_inputs([new], evidence, None)
    results = read_admitted(inputs.evidence, inputs.project.root)
    changes = compare_papers(before, after, names=names_in(results))
    if changes:
        trace = trace_paper(after, results, inputs.aliases)
        changes = [replace(each, evidence="; ".join(_standing(each, trace))) for each in changes]
    return Drift(changes, list(dict.fromkeys([*skipped, *results.not_checked])))


def _read(path: Path) -> Paper:
    if not path.exists() and not any(each.is_file() for each in path.parents):
        raise InputError("there is no such file or folder", file=path, help="check the path")
    project = find_project(path.resolve())
    return read_paper(path.absolute(), root=project.root if project else None)


def names_in(evidence: Evidence) -> set[str]:
    """The stems of the evidence's one-word labels, less those that are everyday words."""
    columns = (column for table in evidence.tables for column in table.columns)
    levels = {
        level for each in columns if isinstance(each, LabelColumn) for level in each.levels[:200]
    }
    names = {stem(level.lower()) for level in levels if level.isalpha()}
    return names - listed("light") - listed("synonyms") - listed("opposites")


def _standing(change: Change, trace: Trace) -> Iterator[str]:
    for verdict in trace.verdicts:
        if verdict.status == "exempt" or not _is_in(verdict, change):
            continue
        written = verdict.numeral.written
        if verdict.status == "mismatch":
            yield f"{written} should be {verdict.expected}"
        elif written not in change.before:
            fate = {"traced": "agrees with the results", "ambiguous": "has no convincing match"}
            yield f"{written} {fate.get(verdict.status, 'is in no result')}"
    for statement in trace.statements:
        if statement.holds is not None and spelled_out(statement.passage.text) in change.after:
            stance = "agree" if statement.holds else "disagree"
            yield f"the results {stance}: {statement.description}"


def _is_in(verdict: Verdict, change: Change) -> bool:
    span, place = verdict.numeral.span, change.new
    if place is None or not change.after:
        return False
    if isinstance(verdict.where, Passage):
        beyond = verdict.where.text.span().start >= place.start
        return beyond and spelled_out(verdict.where.text) in change.after
    return span.source is place.source and place.start <= span.start < place.end

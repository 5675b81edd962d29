"""Holds each number that a revision brings in, or undercuts, to the evidence."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from claimlock.agents.reviser.model import Ground
from claimlock.agents.writer.words import terms
from claimlock.checks.drift.compare import spelled_out
from claimlock.checks.trace import Verdict
from claimlock.core.errors import InputError
from claimlock.core.findings import NotChecked
from claimlock.evidence.bindings import evaluate
from claimlock.evidence.model import Evidence, LabelColumn
from claimlock.gates.register import model
from claimlock.gates.register.wording import part_of
from claimlock.manuscript.model import Passage

_REPEAT = re.compile(r"(?i:seed|run|repetition|repeat|replicate|trial|fold|split|time)s?")
_RESULT_LIKE = re.compile(r"(?<![\w.])(\d+\.\d+|\d+(?=\\?%))(?!\d| *\\\w*(?:width|height)|[a-z])")


class Checked(model.Checked, Protocol):
    @property
    def evidence(self) -> Evidence: ...
    @property
    def not_checked(self) -> Sequence[NotChecked]: ...


@dataclass(frozen=True)
class Backing:
    """What a new claim may rest on."""

    admitted: Collection[str]  # the result files that admitted runs made
    code: str  # of those runs, with their commands and seeds
    sources: Mapping[str, str]  # the title and abstract of each verified source, by key
    settings: Collection[str] = ()  # columns that a model's code filled in without measuring
    sweeps: Sequence[Collection[str]] = ()  # result files that differ only in their seed


@dataclass
class Numbers:
    backed: dict[Verdict, Ground] = field(default_factory=dict)  # new, and traced
    faults: list[str] = field(default_factory=list)


def judge_numbers(before: Checked, after: Checked, backing: Backing) -> Numbers:
    result, earlier = Numbers(), dict[tuple[str, str], list[Verdict]]()
    for verdict in before.numbers:
        earlier.setdefault(_place(verdict), []).append(verdict)
    fresh = []
    for verdict in after.numbers:
        if not earlier.get(_place(verdict)):
            fresh.append(verdict)
        elif is_outdated(earlier[_place(verdict)].pop(0), after) and verdict.status != "traced":
            result.faults.append(f"{_named(verdict)} no longer agrees with the results")
    gone = [verdict for left in earlier.values() for verdict in left]
    for verdict in fresh:
        written = verdict.numeral.written
        traced = verdict.status == "traced"
        files = files_of(binding_of(verdict), after) if traced else set()
        same = next((old for old in gone if old.numeral.written == written), None)
        if traced and not same and _reads_setting(verdict, backing):
            if not _describes_design(verdict):
                result.faults.append(f"{_named(verdict)} was set in the code, and is no result")
        elif traced and not same and _is_picked(verdict, files, backing):
            result.faults.append(f"{_named(verdict)} reads as one seed's; say that it is the mean")
        elif traced and not same and _is_relabelled(verdict, before, after):
            result.faults.append(f"{_named(verdict)} stands in a row that its run does not name")
        elif traced and files and files <= set(backing.admitted):
            result.backed[verdict] = "run"
        elif same and (traced or same.status == verdict.status):
            gone.remove(same)
        elif traced and any(old.expected == written for old in gone):
            result.backed[verdict] = "corrected"
        elif traced and not any(_restates(verdict, old) for old in before.numbers):
            where = ", ".join(sorted(files - set(backing.admitted))) or "the paper itself"
            result.faults.append(f"{_named(verdict)} is from {where}, which no admitted run made")
        elif not traced and not _is_setting(verdict, before, after, backing):
            why = verdict.reason or verdict.status
            result.faults.append(f"{_named(verdict)} does not trace to a run's result ({why})")
    result.faults += _unread(before, after)
    return result


def files_of(bindings: Iterable[str], checked: Checked) -> set[str]:
    """Every file that these read; a verdict's places name only the first of many."""
    try:
        bound = [evaluate(each, checked.evidence) for each in bindings]
    except InputError:
        return set()
    return {file for each in bound for file, _ in each.places}


def binding_of(verdict: Verdict) -> list[str]:
    return [each.binding for each in verdict.candidates[:1] if each.places]


def labels_of(verdict: Verdict) -> set[str]:
    """The columns and rows that it reads, in whichever file."""
    binding = "".join(binding_of(verdict))
    return set(re.findall(r'"([^"]*)"', re.sub(r'(?:col|at|rows)\("[^"]*"', "", binding)))


def is_outdated(old: Verdict, after: Checked) -> bool:
    """Whether a number that was traced has since lost the value that it was traced to."""
    if old.status != "traced" or not binding_of(old):
        return False
    try:
        now = evaluate(old.candidates[0].binding, after.evidence).value
    except InputError:
        return True
    return not math.isclose(now, old.candidates[0].value, abs_tol=old.numeral.step / 2)


def _place(verdict: Verdict) -> tuple[str, str]:
    where = verdict.where
    if isinstance(where, Passage):
        return spelled_out(where.text), verdict.numeral.written
    row, column = verdict.cell or (0, 0)
    names = where.label, where.rows[row][0].text.plain, where.rows[0][column].text.plain
    return " ".join(filter(None, names)), verdict.numeral.written


def _named(verdict: Verdict) -> str:
    return f"{verdict.numeral.written} in “{_place(verdict)[0]}”"


def _restates(new: Verdict, old: Verdict) -> bool:
    same = old.numeral.written == new.numeral.written and labels_of(old) == labels_of(new)
    return same and old.status == "traced"


def _reads_setting(verdict: Verdict, backing: Backing) -> bool:
    binding = "".join(binding_of(verdict))
    read = re.findall(
        r'(?<!distinct\()(?<!count\()(?:col\("[^"]*", "|at\("[^"]*", "[^"]*/)([^"/]*)"', binding
    )
    return any(name in backing.settings for name in read[:1])


def _describes_design(verdict: Verdict) -> bool:
    if isinstance(verdict.where, Passage):
        return part_of(verdict.where.section) == "method"
    return bool(verdict.cell and 0 in verdict.cell)


def _is_relabelled(verdict: Verdict, before: Checked, after: Checked) -> bool:
    """An author may call a row what they like. A model's new row must go by its data's name."""
    if not verdict.cell or isinstance(verdict.where, Passage):
        return False
    heading = verdict.where.rows[verdict.cell[0]][0].text.plain
    rows = (row for paper in before.papers for table in paper.tables for row in table.rows)
    if heading in {row[0].text.plain for row in rows if row}:
        return False
    files = files_of(binding_of(verdict), after)
    constant = (
        column.levels[0]
        for table in after.evidence.tables
        for column in table.columns
        if table.file in files and isinstance(column, LabelColumn) and len(column.levels) == 1
    )
    names = " ".join([*binding_of(verdict), *constant])
    return terms(heading).isdisjoint(terms(re.sub(r"[\W_]+", " ", names)))


def _is_picked(verdict: Verdict, files: set[str], backing: Backing) -> bool:
    said = _place(verdict)[0]
    is_part = any(0 < len(files.intersection(each)) < len(each) for each in backing.sweeps)
    return is_part and not re.search(r"(?i)\b(?:seed \d|from .* to|min|max|lowest|highest)", said)


def _repeats(after: Checked, backing: Backing) -> set[int]:
    """How many times an admitted experiment was repeated."""
    counts = {len(each) for each in backing.sweeps}
    for table in (each for each in after.evidence.tables if each.file in backing.admitted):
        for column in (each for each in table.columns if _REPEAT.fullmatch(each.name)):
            values = column.levels if isinstance(column, LabelColumn) else column.values.tolist()
            counts.add(len(set(values)))
    return counts


def _is_setting(verdict: Verdict, before: Checked, after: Checked, backing: Backing) -> bool:
    """The tracer may take an invented result for a setting, so that too must stand somewhere."""
    numeral = verdict.numeral
    if verdict.status != "exempt":
        return False
    if re.match(rf"(?:[ -]\w+)?[ -]{_REPEAT.pattern}\b", numeral.text.plain[numeral.end :]):
        return numeral.value in {1, *_repeats(after, backing)}
    if numeral.step >= 1 and not numeral.unit and numeral.value <= 10:
        return True
    cited = (text for key, text in backing.sources.items() if f"@{key}" in _place(verdict)[0])
    stated = re.findall(r"\d+(?:\.\d+)?(?:e-?\d+)?", " ".join([backing.code, *cited]))
    known = {
        *map(float, stated),
        *(v.numeral.value for v in before.numbers if v.status == "exempt"),
    }
    return any(math.isclose(numeral.value, each) for each in known) or any(
        numeral.unit and math.isclose(numeral.value, 100 * each) for each in known
    )


def _unread(before: Checked, after: Checked) -> Iterator[str]:
    """A figure in code, maths or unknown mark-up is printed, and gets no verdict."""

    def unjudged(checked: Checked) -> Counter[str]:
        judged = {(v.numeral.span.source, at) for v in checked.numbers for at in _range(v)}
        return Counter(
            found[1]
            for paper in checked.papers
            for source in paper.sources
            for found in _RESULT_LIKE.finditer(source.text)
            if (source, found.start()) not in judged
        )

    for written in unjudged(after) - unjudged(before):
        yield f"{written} stands where the checker does not read it"


def _range(verdict: Verdict) -> range:
    return range(verdict.numeral.span.start, verdict.numeral.span.end)

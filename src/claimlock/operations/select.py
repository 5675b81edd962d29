"""Picks numbers out of a report: by place, section, table, reason or pattern."""

import re
from dataclasses import dataclass
from pathlib import Path

from claimlock.checks.lock.anchors import table_name
from claimlock.checks.trace import Verdict
from claimlock.core.errors import InputError
from claimlock.core.files import shown
from claimlock.manuscript.model import PaperTable
from claimlock.operations.report import Report

_LOCATION = re.compile(r"(.+?)(?::(\d{1,9})(?:-(\d{1,9})|:(\d{1,9}))?)?")


@dataclass(frozen=True, slots=True)
class Selection:
    """A number is selected if it meets every condition that is given."""

    location: str = ""  # FILE, FILE:LINE, FILE:LINE-LINE or FILE:LINE:COLUMN
    section: str = ""  # part of a heading at any level, in any letter case
    table: str = ""  # a label, or part of a caption
    reason: str = ""  # part of the reason that the report counts it under
    pattern: str = ""  # a regular expression that matches text around the numeral, or in it

    @property
    def file(self) -> Path | None:
        parts = _LOCATION.fullmatch(self.location)
        return Path(parts[1]) if parts else None

    @property
    def names_one_place(self) -> bool:
        parts = _LOCATION.fullmatch(self.location)
        return bool(parts and parts[2] and not parts[3]) and self == Selection(self.location)


def select(report: Report, selection: Selection) -> list[Verdict]:
    numbers = _at(report, selection.location) if selection.location else report.numbers
    if heading := selection.section.casefold():
        numbers = [n for n in numbers if any(heading in h.casefold() for h in n.where.section)]
    if selection.table:
        table = find_table(report, selection.table)
        numbers = [each for each in numbers if each.where is table]
    if reason := selection.reason.casefold():
        numbers = [each for each in numbers if reason in each.reason.casefold()]
    if selection.pattern:
        try:
            pattern = re.compile(selection.pattern)
        except re.error as error:
            raise InputError(
                f"the pattern is not a regular expression: {error}",
                help="put a backslash before ( [ * + ? to mean the character itself",
            ) from error
        numbers = [each for each in numbers if _overlaps(pattern, each)]
    if not numbers and selection != Selection():
        raise InputError(
            "no number is there", help="`claimlock check --all` gives the place of each finding"
        )
    return numbers


def select_one(report: Report, selection: Selection) -> Verdict:
    numbers = select(report, selection)
    results = [each for each in numbers if each.status != "exempt"] or numbers
    if len(results) == 1:
        return results[0]
    spans = [each.numeral.span for each in results[:8]]
    listed = ", ".join(f"{at.line}:{at.column} for {at.text}" for at in spans)
    raise InputError(
        f"{len(results)} numbers are there", help=f"name one as FILE:LINE:COLUMN, with {listed}"
    )


def find_table(report: Report, name: str) -> PaperTable:
    tables = [table for paper in report.papers for table in paper.tables]
    found = [table for table in tables if table_name(table) == name]
    found = found or [table for table in tables if name.casefold() in table.caption.casefold()]
    if len(found) == 1:
        return found[0]
    names = ", ".join(filter(None, map(table_name, found or tables))) or "none that is named"
    raise InputError(
        f"{len(found) or 'no'} tables have the label or caption {name}",
        help=f"the paper has: {names}",
    )


def _overlaps(pattern: re.Pattern[str], verdict: Verdict) -> bool:
    numeral = verdict.numeral
    hits = pattern.finditer(numeral.text.plain)
    return any(hit.start() < numeral.end and numeral.start < hit.end() for hit in hits)


def _at(report: Report, location: str) -> list[Verdict]:
    parts = _LOCATION.fullmatch(location)
    wanted = Path(parts[1] if parts else location)
    sources = [source for paper in report.papers for source in paper.sources]
    named = {source for source in sources if source.path.resolve() == wanted.resolve()}
    if not parts or not named:
        raise InputError(
            "the file is not part of the manuscript",
            file=wanted,
            help=f"give FILE:LINE, where FILE is one such as {shown(sources[0].path)};"
            " or name the main file with --manuscript",
        )
    first, last, column = (int(part or 0) for part in parts.groups()[1:])

    def within(verdict: Verdict) -> bool:
        span = verdict.numeral.span
        if span.source not in named or (parts[2] and not first <= span.line <= (last or first)):
            return False
        return not parts[4] or span.column <= column < span.column + len(span.text)

    return [each for each in report.numbers if within(each)]

"""Reads what R prints for a model's summary, an analysis of variance, a test and a data frame."""

import re
from collections.abc import Sequence
from itertools import pairwise

from claimlock.evidence.model import Contents
from claimlock.evidence.stats.tables import (
    NUMBER,
    Record,
    Statistic,
    add_fit,
    add_statistics,
    build_table,
    free_part,
    with_degrees,
)

_PLAIN = re.compile(r" +(?:Min\. +1st Qu\. +Median .*|[\d.]+ % +[\d.]+ %)")
_COEFFICIENTS = re.compile(r" +(?:Estimate +Std\. Error|coef +exp\(coef\))\b.*")
_ANOVA = re.compile(r" +(?=.*\b(?:Df|NumDF)\b).*\b(?:Sum Sq|RSS|Deviance|deviance|Chisq)\b.*")
_CELL = re.compile(rf"(?<!\S)(?:(?:< ?)?{NUMBER}|NA|NaN|-?Inf)(?!\S)")
_STARS = re.compile(r" +(?:\*{1,3}|\.)$")
_OF_A_FIT = re.compile(
    r"(Residual standard error|(?:Multiple|Adjusted) R-squared|F-statistic|p-value|AIC"
    r"|Number of (?:obs|Fisher Scoring iterations)|(?:Null|Residual) deviance)"
    rf": +((?:< ?)?{NUMBER})"
    r"(?: +on (\d+)(?: and (\d+))? +(?:degrees of freedom|DF))?"
)
_OF_A_TEST = re.compile(rf"(?:^|, )([^,=<]+?) = ({NUMBER})(?=,|$)")
_ADDED = re.compile(rf"^([^:]+): +({NUMBER})$")  # by the script, as an effect size is
_QUARTILE = re.compile(rf"(Min\.|1st Qu\.|Median|Mean|3rd Qu\.|Max\.|NA's) *: *({NUMBER})(?!\S)")
_NO_RESULT = re.compile(r"[>+] |Signif\. codes:|(?:Model \d+|Formula): .*~|\w+\(formula = ")


def read_r(lines: Sequence[str], found: Contents) -> set[int]:
    """Add what R printed to `found`, and give the positions of the lines that it took."""
    taken: set[int] = set()
    for at, line in enumerate(lines):
        if at in taken or not line.startswith((" ", "data:  ")):
            continue
        if _COEFFICIENTS.fullmatch(line):
            taken |= _read_fit(lines, at, found)
        elif _ANOVA.fullmatch(line):
            taken |= _read_anova(lines, at, found)
        elif _PLAIN.fullmatch(line):
            taken |= _read_plain(lines, at, found)
        elif line.startswith("data:  ") and at > 1:
            taken |= _read_test(lines, at, found)
        elif " Min.   :" in line:
            taken |= _read_quartiles(lines, at, found)
    return taken and taken | {at for at, line in enumerate(lines) if _NO_RESULT.match(line)}


def _table(lines: Sequence[str], start: int) -> tuple[list[Record], int]:
    """The rows below the header at `start`, and their end. R sets values and names flush right."""
    records: dict[str, Record] = {}
    end = start
    # A table too wide for the console goes on below, under a header of the remaining columns.
    while end < len(lines) and lines[end].startswith(" ") and (end == start or records):
        header, rows = lines[end], []
        for line in lines[end + 1 :]:
            if not line or line.startswith(("---", "> ", "  ")) or not _CELL.search(line):
                break
            rows.append(_STARS.sub("", line))
        block = _block(header, rows)
        if not block or (records and list(block) != list(records)):
            break
        for term, record in block.items():
            records.setdefault(term, {}).update(record)
        end += 1 + len(block)
    return [{"term": term, **record} for term, record in records.items()], end


def _block(header: str, rows: Sequence[str]) -> dict[str, Record]:
    ends = {word.end() for word in re.finditer(r"\S+", header)}
    first = min(ends, default=0)
    cells = [[cell for cell in _CELL.finditer(row) if cell.end() >= first] for row in rows]
    fitting = [bool(row) and all(cell.end() in ends for cell in row) for row in cells]
    cells = cells[: fitting.index(False)] if False in fitting else cells
    edges = sorted({cell.end() for row in cells for cell in row})
    names = {right: header[left:right].strip() for left, right in pairwise([0, *edges])}
    block: dict[str, Record] = {
        line[: row[0].start()].strip(): {names[cell.end()]: cell[0] for cell in row}
        for line, row in zip(rows, cells, strict=False)
    }
    return block if len(block) == len(cells) else {}


def _above(lines: Sequence[str], at: int, pattern: str, reach: int) -> re.Match[str] | None:
    """The nearest match above, short of the output that came before."""
    for line in reversed(lines[max(at - reach, 0) : at]):
        if match := re.match(pattern, line):
            return match
        if line.startswith(("> ", "Signif. codes")) or _COEFFICIENTS.fullmatch(line):
            break
    return None


def _read_fit(lines: Sequence[str], start: int, found: Contents) -> set[int]:
    terms, end = _table(lines, start)
    if not terms:
        return set()
    taken = set(range(start, end))
    statistics: list[Statistic] = []
    for at in range(end, min(end + 16, len(lines))):
        if lines[at].startswith(("Call:", "> ", "Analysis of")) or _COEFFICIENTS.fullmatch(
            lines[at]
        ):
            break
        for name, value, *degrees in _OF_A_FIT.findall(lines[at]):
            taken.add(at)
            if not value.startswith("<"):
                statistics += with_degrees(name, value, [each for each in degrees if each])
    call = _above(lines, start, r"(?:([\w.:]+)\(formula = |Formula: )(.+?) ~.*", 30)
    name, outcome = (call[1] or "model", call[2]) if call else ("model", "")
    add_fit(found, f"{name} {outcome}", call[0] if call else "", outcome, terms, statistics)
    return taken


def _read_anova(lines: Sequence[str], start: int, found: Contents) -> set[int]:
    terms, end = _table(lines, start)
    if terms:
        near = (line for line in reversed(lines[max(start - 5, 0) : start]))
        response = next((line for line in near if re.match(r"Response: |.*\d", line)), "")
        title = response if response.startswith("Response: ") else ""
        found.tables.append(build_table(found, free_part(found, "anova"), title, terms, ["term"]))
    return set(range(start, end))


def _read_plain(lines: Sequence[str], start: int, found: Contents) -> set[int]:
    """`summary()` of a vector, and `confint()`, whose headings look like values."""
    is_vector = "Median" in lines[start]
    if is_vector:
        rows, end = list(_block(lines[start], lines[start + 1 : start + 2]).values()), start + 2
    else:
        rows, end = _table(lines, start)
    if not rows:
        return set()
    part = free_part(found, "summary" if is_vector else "confint")
    command = lines[start - 1][2:] if start and lines[start - 1].startswith("> ") else ""
    found.tables.append(build_table(found, part, command, rows, ["term"]))
    return set(range(start, end))


def _read_test(lines: Sequence[str], start: int, found: Contents) -> set[int]:
    end = next((at for at in range(start, len(lines)) if not lines[at]), len(lines))
    statistics: list[Statistic] = []
    for at in range(start + 1, end):
        above, line = lines[at - 1], lines[at]
        if above.endswith("percent confidence interval:"):
            name = above.split()[0] + "% confidence interval"
            statistics += zip((f"{name} low", f"{name} high"), line.split(), strict=False)
        elif at > start + 1 and all(map(_CELL.fullmatch, line.split())):
            edges = pairwise([0, *(cell.end() for cell in _CELL.finditer(line))])
            statistics += [(above[a:b].strip(), line[a:b].strip()) for a, b in edges]
        elif not line.startswith(("alternative", "null")):
            statistics += _OF_A_TEST.findall(line) or _ADDED.findall(line)
    if not any("p-value" in line for line in lines[start:end]):
        return set()
    test = lines[start - 2].strip()
    data = lines[start].removeprefix("data:").strip()
    add_statistics(found, test or "test", f"{test}: {data}", statistics)
    return set(range(start - 2, end))


def _read_quartiles(lines: Sequence[str], start: int, found: Contents) -> set[int]:
    """`summary()` of a data frame, as a row for each numeric variable."""
    names = list(re.finditer(r"\S+(?: \S+)*", lines[start - 1])) if start else []
    records: dict[int, Record] = {}
    for cell in _QUARTILE.finditer(lines[start]):
        above = [name for name in names if name.start() < cell.end() and name.end() > cell.start()]
        if len(above) != 1:
            return set()
        records[cell.start()] = {"variable": above[0][0]}
    end = start
    while end < len(lines) and (cells := list(_QUARTILE.finditer(lines[end]))):
        if end > start and cells[0][1] == "Min.":
            break
        for cell in cells:
            if cell.start() in records:
                records[cell.start()][cell[1]] = cell[2]
        end += 1
    if not records:
        return set()
    part = free_part(found, "summary")
    found.tables.append(build_table(found, part, "", list(records.values()), ["variable"]))
    return set(range(start - 1, end))

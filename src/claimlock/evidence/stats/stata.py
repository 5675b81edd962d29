"""Reads Stata logs: the tables and statistics that follow each command."""

import re
from collections.abc import Iterator, Sequence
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
from claimlock.evidence.totals import without_totals

_COMMAND = re.compile(r"\. +[a-z_*/].*")
_HEADING = re.compile(r"  [Ss]td\. (?:[Dd]ev|[Ee]rr)\.  +[^| ]|  Freq\.  +Percent")
_GROUP = re.compile(r"-> (.+)")
_PREFIX = re.compile(r"^(?:(?:by|bys|bysort|eststo|svy|xi)\b[^:]*: *|(?:noisily|eststo) +)+")
_CROSSING = re.compile(r" *-{3,}\+[-+]{3,}")
_RULE = re.compile(r" *[-+]{5,}")
_BOX_DRAWING = str.maketrans("─│┼┬┴", "-|+--")
_BAR = re.compile(r"(?<!\S)\|(?!\S)")
_VALUE = rf"{NUMBER}|-?\d*,\d+|\."
_CELL = re.compile(rf"(?<!\S)({_VALUE})\**(?!\S)")
_STATISTIC = re.compile(
    rf"(?<!\S)([A-Za-z](?:[^\s=(]|\([^()]*\)| (?! )){{0,60}}?) *= +({_VALUE})(?!\S)"
)
_DETAIL = re.compile(
    rf"(?<!\S)(\d\d?%|Obs|Sum of [Ww]gt\.|Mean|Std\. [Dd]ev\.|Variance|Skewness|Kurtosis)"
    rf" +({_VALUE})(?!\S)"
)
_INTERVAL = re.compile(r"\[[\d.]+% [Cc]onf\. [Ii]nterval\]")


def read_stata(lines: Sequence[str], found: Contents) -> set[int]:
    """Add what Stata printed to `found`, and give the positions of the lines that it took."""
    if not lines:
        return set()
    lines = [line if line.isascii() else line.translate(_BOX_DRAWING) for line in lines]
    starts = [at for at, line in enumerate(lines) if _COMMAND.fullmatch(line)]
    # Pasted output has no commands; these headings are Stata's alone.
    if not starts and not any(" | " in line and _HEADING.search(line) for line in lines):
        return set()
    groups = [at for at, line in enumerate(lines) if _GROUP.fullmatch(line)]
    taken: set[int] = set()
    command = ""
    for start, end in pairwise([*sorted({0, *starts, *groups}), len(lines)]):
        first, group = start, _GROUP.fullmatch(lines[start])
        if _COMMAND.fullmatch(lines[start]):
            command, first = lines[start][2:].strip(), start + 1
            while first < end and lines[first].startswith("> "):
                command, first = command.removesuffix("///") + lines[first][2:], first + 1
        elif group:
            first += 1
        output = lines[first:end]
        title = " ".join(command.split()) + (f" ({group[1]})" if group else "")
        taken.update(range(start, first))
        taken.update(first + at for at in _read_output(output, title, found))
    return taken


def _read_output(lines: Sequence[str], title: str, found: Contents) -> set[int]:
    name = (re.findall(r"\w+", _PREFIX.sub("", title)) or ["stata"])[0]
    printed = [at for at, line in enumerate(lines) if line.strip()]
    if len(printed) == 1 and title and re.fullmatch(_VALUE, lines[printed[0]].strip()):
        add_statistics(found, name, title, [(title, lines[printed[0]].strip())])
        return set(printed)
    taken = _read_details(lines, name, title, found)
    tables = list(_tables(lines))
    if not tables and name not in ("test", "testparm", "lrtest"):
        return taken
    statistics: list[Statistic] = []
    done = 0
    for start, rule, end in tables:
        statistics += _statistics(lines, range(done, end), taken)
        done = end
        corner, names, records = _table(lines[start:rule], lines[rule:end], _key(lines[:start]))
        if not records:
            continue
        taken.update(range(start, end))
        if names[-2:] == ["low", "high"] and any(each.startswith("P>") for each in names):
            add_fit(found, f"{name} {corner}", title, corner, _keyed(records, "term"), statistics)
            statistics = []
        else:
            key = corner if corner and corner not in names else "row"
            part = free_part(found, f"{name} anova" if corner == "Source" else name)
            table = build_table(found, part, title, _keyed(records, key), (key, "section"))
            found.tables += without_totals(table)
    statistics += _statistics(lines, range(done, len(lines)), taken)
    add_statistics(found, f"{name} statistics", title, statistics)
    return taken


def _keyed(records: Sequence[Record], key: str) -> list[Record]:
    return [{name or key: cell for name, cell in record.items()} for record in records]


def _statistics(lines: Sequence[str], among: range, taken: set[int]) -> list[Statistic]:
    statistics: list[Statistic] = []
    for at in among:
        if re.match(r" *(?:Iteration \d|Ha: |\( ?\d+\) )", lines[at]):
            taken.add(at)  # steps and hypotheses, which are no results
            continue
        line = re.sub(r"^H[0o]: .*?(?=  |\S+ of freedom|$)", "", lines[at])
        for key, value in _STATISTIC.findall(line):
            taken.add(at)
            test = re.fullmatch(r"(.*\S)\(([\d, ]+)\)", key)
            degrees = test[2].replace(", ", " ").split() if test else []
            degrees = degrees[0].split(",") if len(degrees) == 1 else degrees
            statistics += with_degrees(test[1] if test else key, value, degrees)
    return statistics


def _tables(lines: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Where each table's header starts, where the rule below that is, and where it ends."""
    end = 0
    for rule, line in enumerate(lines):
        if rule < end or not _CROSSING.match(line):
            continue
        bar, start = line.index("+"), rule
        while start > end and lines[start - 1][bar : bar + 1] == "|":
            start -= 1
        end = rule
        while end < len(lines) and lines[end][bar : bar + 1] in ("|", "+"):
            end += 1
        if start < rule:
            yield start, rule, end


def _key(lines: Sequence[str]) -> list[str]:
    """What the lines of each cell of a two-way table are, from the box above it."""
    boxed = [match[1] for line in lines if (match := re.fullmatch(r"\| +(\w[\w ]*?) +\|", line))]
    return boxed[1:] if boxed[:1] == ["Key"] else []


def _table(
    header: Sequence[str], body: Sequence[str], key: Sequence[str]
) -> tuple[str, list[str], list[Record]]:
    """The corner, the columns' names, and the rows, each with its label under ""."""
    bar = body[0].index("+")
    # `regress` prints its statistics to the right of the analysis of variance.
    width = body[0].index(" ", bar) + 1 if " " in body[0][bar:] else None
    corner = " ".join(" ".join(line[:bar] for line in header).split())
    # A rule is given as a row whose label is None.
    rows = [
        (line[:bar].strip(), _BAR.sub(" ", line[bar:width])) if line[bar] == "|" else (None, "")
        for line in body
    ]
    columns = _columns(_BAR.sub(" ", header[-1][bar:width]), [text for _, text in rows])
    names = [name for name, _ in columns]
    if not names or len(set(names)) < len(names):
        return corner, [], []
    records: list[Record] = []
    section = factor = ""
    depth = 0
    for label, text in rows:
        if label is None:
            section = factor = ""
            continue
        cells = list(_CELL.finditer(text))
        if not text.strip():
            # An equation's name starts at the margin; a factor's name is set to the right.
            is_equation = any(
                line.startswith(f"{label} ") and line[bar - 2] == " " for line in body
            )
            section, factor = (label, "") if label and is_equation else (section, label)
            continue
        if not cells or re.search(r"\((?:base|omitted|empty)\)", text):
            continue
        homes = (
            names
            if len(cells) == len(names)
            else [min(columns, key=lambda each: abs(each[1] - cell.end(1)))[0] for cell in cells]
        )
        if len(set(homes)) < len(homes):
            return corner, [], []
        depth = 0 if label or not records else depth + 1
        if depth:
            suffix = " " + (key[depth] if depth < len(key) else f"line {depth + 1}")
        else:
            suffix = f" {key[0]}" if key and key[0] != "frequency" else ""
            records.append({"": f"{factor} {label}".strip(), "section": section})
        records[-1] |= {home + suffix: cell[1] for home, cell in zip(homes, cells, strict=True)}
    return corner, names, records


def _columns(header: str, rows: Sequence[str]) -> list[tuple[str, int]]:
    """Each column's name and right edge."""
    header = _INTERVAL.sub(lambda match: "     low".ljust(len(match[0]) - 4) + "high", header)
    phrases = [(match[0], match.end()) for match in re.finditer(r"\S+(?: \S+)*", header)]
    fullest = max(
        ([cell.end(1) for cell in _CELL.finditer(row)] for row in rows), key=len, default=[]
    )
    if len(phrases) >= len(fullest):
        return phrases
    # Long names are only one space apart, so the numbers below have to part them.
    edges = pairwise([0, *fullest])
    named = [(header[left:right].strip(), right) for left, right in edges]
    return named if all(name for name, _ in named) else []


def _read_details(lines: Sequence[str], name: str, title: str, found: Contents) -> set[int]:
    """`summarize, detail`, as a row for each variable."""
    records: list[Record] = []
    taken: set[int] = set()
    for at, line in enumerate(lines):
        if at < 2 or line.split() != ["Percentiles", "Smallest"] or not _RULE.match(lines[at - 1]):
            continue
        record: Record = {"Variable": lines[at - 2].strip()}
        for row in range(at, min(at + 12, len(lines))):
            taken.add(row)
            for key, value in _DETAIL.findall(lines[row]):
                record[{"50%": "Median"}.get(key, re.sub(r"(\d+)%", r"p\1", key))] = value
            words = lines[row].split()
            if words[:1] in (["1%"], ["99%"]) and len(words) > 2:
                record["Min" if words[0] == "1%" else "Max"] = words[2]
        records.append(record)
    if records:
        found.tables.append(
            build_table(found, free_part(found, name), title, records, ["Variable"])
        )
    return taken

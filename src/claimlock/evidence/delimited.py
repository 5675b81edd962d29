"""Reads CSV, TSV and their relatives."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from claimlock.core.errors import InputError
from claimlock.evidence.cells import is_missing, is_number
from claimlock.evidence.grid import read_grid
from claimlock.evidence.headers import Row
from claimlock.evidence.model import Contents
from claimlock.evidence.stats.estimates import is_error
from claimlock.evidence.stats.statsmodels import read_statsmodels

_SEPARATORS = "\t;,| "
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
# `="0.10"` keeps a spreadsheet from reformatting the cell; saving it again quotes it once more.
_AS_FORMULA = re.compile(
    r'(?<![^,;\t\r\n]) *+(?:="([^"\n]*)"|" *=""([^"\n]*)"" *") *(?![^,;\t\r\n])'
)
_NAME = re.compile(r"[\w.]+")
_SAMPLE_CHARACTERS = 32_768


def read_delimited(text: str, path: Path, found: Contents) -> None:
    if "Dep. Variable:" in text[:_SAMPLE_CHARACTERS]:
        # statsmodels' `as_csv()` is its printed summary, with commas for gaps.
        lines = [line.replace(",", "  ").rstrip() for line in text.splitlines()]
        if read_statsmodels(lines, found):
            return
    text = _AS_FORMULA.sub(lambda match: f'"{match[1] or match[2] or ""}"', text)
    read_grid(split_rows(text, find_separator(text), path), found)


def is_delimited(text: str) -> bool:
    """Whether a file whose name does not tell is one table with a separator, rather than a log."""
    if _AS_FORMULA.search(text[:_SAMPLE_CHARACTERS]):
        return True
    separator = find_separator(text)
    lines = [line for line in text[:_SAMPLE_CHARACTERS].splitlines()[:200] if line.strip()]
    rows = [[cell.strip(' "') for cell in line.split(separator)] for line in lines]
    if not rows or separator == "|":
        return False
    if separator == " ":  # as R's `write.table` and pandas write it; lined-up text is a log
        kinds = {tuple(is_number(cell) or is_missing(cell) for cell in row) for row in rows[1:-1]}
        named = not any(map(is_number, rows[0])) and all(map(_NAME.fullmatch, rows[0]))
        fits = len(rows) > 3 and len(rows[1]) - len(rows[0]) in (0, 1)
        return named and fits and len(kinds) == 1 and any(kinds.pop())
    rows = [row for row in rows if any(row)] or rows
    width, count = Counter(map(len, rows)).most_common(1)[0]
    fitting = [row for row in rows if len(row) == width]
    numeric = sum(any(map(is_number, row)) or any(map(is_error, row[1:])) for row in fitting)
    paired = any(re.search(r"[a-z] ?(?:=|: ) ?\d", cell) for row in fitting for cell in row)
    if width == 1:
        return numeric >= max(len(rows) - 1, 1) and not paired
    return count >= 0.6 * len(rows) and numeric * 2 >= count and not paired


def split_rows(text: str, separator: str, path: Path) -> list[Row]:
    if declared := _DECLARED.match(text):
        text = "\n" + text[declared.end() :]
    if separator == " ":
        text = "\n".join(line.strip() for line in text.splitlines())
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    line = 0
    try:
        for row in reader:
            line = reader.line_num - "".join(row).count("\n")
            rows.append([cell.strip() for cell in row])
    except csv.Error as error:
        raise InputError(
            f"the table cannot be read: {error}",
            file=path,
            line=reader.line_num,
            help="look for a quotation mark that is never closed",
        ) from error
    if line < reader.line_num - 1 and text.count('"') % 2:
        raise InputError(
            "a quotation mark is never closed", file=path, line=line + 1, help="close or remove it"
        )
    return rows


def find_separator(text: str) -> str:
    """The separator that gives most rows the same number of cells, and most cells a number."""
    if declared := _DECLARED.match(text):
        return declared[1]
    sample = text[:_SAMPLE_CHARACTERS] if "\n" in text[:_SAMPLE_CHARACTERS] else text
    present = [separator for separator in _SEPARATORS if separator in sample]
    scores = {separator: _score(sample, separator) for separator in present}
    best = max(present, key=scores.__getitem__, default="\t")
    return best if present and scores[best] > 0 else "\t"


def _score(sample: str, separator: str) -> float:
    lines = (line.strip("\n ") for line in io.StringIO(sample, newline=None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [row for row in islice(reader, 30) if row and not row[0].startswith("#")]
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) == width for cell in row[:12]]
    numbers = sum(map(is_number, cells)) / len(cells)
    if separator == " " and (numbers < 0.3 or any(cell.endswith((",", ";")) for cell in cells)):
        return 0
    if separator == "," and _is_one_column_of_decimals(rows):
        return 0
    # Commas and spaces also occur inside cells, so they must do better to win.
    penalty = {",": 0.25, " ": 0.7}.get(separator, 0)
    return max(
        count / len(rows) + numbers / 4 - penalty,
        0 if separator == " " else count / len(rows) / 100,
    )


def _is_one_column_of_decimals(rows: list[list[str]]) -> bool:
    """A lone name above `0,84`. R's row names would be quoted or count from 1."""
    body = [",".join(row) for row in rows[1:]]
    counted = [row[0] for row in rows[1:]] == [str(at) for at in range(1, len(rows))]
    return (
        len(rows[0]) == 1
        and not counted
        and all(re.fullmatch(r"[-−]?\d+(?:,\d+)?", line) for line in body)
    )

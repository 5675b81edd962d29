"""Cuts regression tables that were printed as text into cells, by where each word stands."""

import re
from collections.abc import Sequence
from dataclasses import replace

from claimlock.evidence.model import Contents
from claimlock.evidence.stats.estimates import (
    CORNER,
    NOTE,
    Texts,
    are_model_numbers,
    is_error,
    is_estimate,
    take_estimates,
)
from claimlock.evidence.stats.tables import NUMBER, free_part

Span = tuple[int, int]

_ERROR = r"[(\[][-−+<\d.][-−+\d.,;eE ]*\**[)\]]\**"
_ESTIMATE = rf"{NUMBER}(?: ?[*+†]+)?"
_TOKEN = re.compile(rf"(?:{_ERROR}|[tzp] = {_ESTIMATE}|{_ESTIMATE}(?: \(df ?=[^)]*\))?)(?!\S)|\S+")
_PAIR = re.compile(rf"(?<!\S){_ESTIMATE} +{_ERROR}(?!\S)")
_WIDE_TOKEN = re.compile(f"{_PAIR.pattern}|{_TOKEN.pattern}")
_RULE = re.compile(r" *[-=_─━═]{3,}[-=_─━═ ]*")
_SPANNER = re.compile(r" *Dependent variables?:?")
_MOST_HEADER_LINES = 10


def read_aligned_estimates(lines: Sequence[str], found: Contents) -> set[int]:
    """Add the regression tables to `found`, and give the positions of the lines that they took."""
    taken: set[int] = set()
    floor = 0
    for at in range(1, len(lines)):
        if at <= floor or not (columns := _columns(lines, at)):
            continue
        tokens = _WIDE_TOKEN if _is_wide(lines, at) else _TOKEN
        start = at if tokens is not _TOKEN else at - 1
        edge = columns[0][0]
        while start > floor and _has_label(lines[start - 1], edge):
            start -= 1
        end = _end(lines, at, edge)
        columns = _merged([span for i in range(at, end) for span in _spans(lines[i], tokens)])
        body = [_cells(line, columns, tokens) for line in lines[start:end] if _is_text(line)]
        top, header = _header(lines, floor, start, columns[0][0])
        notes, floor = _notes(lines, end), end
        if not all(body):
            continue
        wide = _widened(columns, lines[start:end], tokens)
        rows = [*_headings(header, wide), *body, *([lines[i], *[""] * len(wide)] for i in notes)]
        named = top > 1 and _RULE.fullmatch(lines[top]) and not NOTE.match(lines[top - 1])
        title = lines[top - 1].strip() if named and top - 1 not in taken else ""
        tables, rest = take_estimates(
            [[cell.strip() for cell in row] for row in rows], found, title
        )
        if tables and not any(map(any, rest)):
            for table in tables:
                found.tables.append(replace(table, part=free_part(found, "estimates")))
            taken.update(range(top, end), notes)
    return taken


def _is_text(line: str) -> bool:
    return bool(line) and not _RULE.fullmatch(line)


def _is_errors(line: str) -> bool:
    if not line.startswith(" ") or not re.search(r"[)\]]\**$| = ", line):
        return False
    cells = _TOKEN.findall(line)
    return all(map(is_error, cells)) and not are_model_numbers(cells)


def _is_wide(lines: Sequence[str], at: int) -> bool:
    """Whether the line has errors beside its estimates, under a header of model numbers."""
    paired = lines[at].endswith((")", "]")) and _PAIR.search(lines[at]) is not None
    return paired and any(are_model_numbers(line.split()) for line in lines[max(at - 4, 0) : at])


def _columns(lines: Sequence[str], at: int) -> list[Span]:
    """Where the errors stand, if this is the first line of a table that has any."""
    if _is_wide(lines, at):
        return [match.span() for match in _PAIR.finditer(lines[at])]
    if _is_errors(lines[at]) and any(map(is_estimate, _TOKEN.findall(lines[at - 1]))):
        return _spans(lines[at], _TOKEN)
    return []


def _spans(line: str, tokens: re.Pattern[str]) -> list[Span]:
    pattern = _PAIR if tokens is not _TOKEN else _TOKEN if _is_errors(line) else None
    return [match.span() for match in pattern.finditer(line)] if pattern else []


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for left, right in sorted(spans):
        if merged and left < merged[-1][1]:
            left, right = merged[-1][0], max(right, merged.pop()[1])
        merged.append((left, right))
    return merged


def _has_label(line: str, edge: int) -> bool:
    label = re.split(r"  +", line.strip())[0]
    starts_left = len(line) - len(line.lstrip()) < min(edge, 4)
    return _is_text(line) and starts_left and not CORNER.fullmatch(label) and line[:2] != ". "


def _end(lines: Sequence[str], start: int, edge: int) -> int:
    """The line after the last that holds cells."""
    end = start + 1
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if at > end + 3 or line.startswith("===") or NOTE.match(line.strip()):
            break
        if not line and _RULE.fullmatch(lines[at - 1]):
            break
        if not _is_text(line):
            continue
        if not _is_errors(line) and not _has_label(line, edge):
            break
        last = _TOKEN.findall(line)[-1]
        if "  " in line.strip() or ((is_estimate(last) or is_error(last)) and len(line) > edge):
            end = at + 1
    return end


def _home(span: Span, columns: Sequence[Span]) -> int:
    overlaps = [min(right, span[1]) - max(left, span[0]) for left, right in columns]
    return overlaps.index(max(overlaps))


def _cells(line: str, columns: Sequence[Span], tokens: re.Pattern[str]) -> Texts:
    """The label and a cell for each column, or nothing if two values fall in one column."""
    row = [""] * (len(columns) + 1)
    words = list(tokens.finditer(line))
    if "  " not in line and not is_estimate(words[-1][0]) and not _PAIR.search(line):
        return [line, *row[1:]]  # a heading, however far it reaches
    for word in words:
        at = 0 if word.end() <= columns[0][0] else _home(word.span(), columns) + 1
        if at and row[at] and (is_estimate(row[at]) or is_error(row[at])):
            return []
        row[at] = f"{row[at]} {word[0]}".strip()
    return row


def _widened(columns: Sequence[Span], body: Sequence[str], tokens: re.Pattern[str]) -> list[Span]:
    """The columns, each as wide as its widest value."""
    wide = list(columns)
    for word in (word for line in body for word in tokens.finditer(line)):
        if word.end() > columns[0][0] and is_estimate(word[0]):
            at = _home(word.span(), columns)
            wide[at] = min(wide[at][0], word.start()), max(wide[at][1], word.end())
    return wide


def _header(lines: Sequence[str], floor: int, start: int, edge: int) -> tuple[int, Texts]:
    """Where the header starts, and its lines."""
    header: Texts = []
    top = start
    for at in range(start - 1, max(floor, start - _MOST_HEADER_LINES) - 1, -1):
        line = lines[at]
        if header and (not line or (_RULE.fullmatch(line) and line[0] != " ")):
            return (at if line else top), header
        if _is_text(line):
            if _has_label(line, edge) or line.startswith(". "):
                break
            header.insert(0, line)
            top = at
    return top, header


def _headings(header: Texts, columns: Sequence[Span]) -> list[Texts]:
    centred = any(map(_SPANNER.fullmatch, header))
    lines = [line for line in header if not _SPANNER.fullmatch(line)]
    rows: list[Texts] = []
    for line in lines:
        line = re.sub(r"^\S+(?: \S+)*", lambda corner: " " * len(corner[0]), line)
        words = list(re.finditer(r"\S+", line))
        phrases = list(re.finditer(r"\S+(?: \S+)*", line))
        homes = {_home(word.span(), columns) for word in words}
        # Names that fill their columns are only one space apart.
        tight = len(phrases) < len(homes) == len(columns) and (len(rows) == len(lines) - 1)
        row = [""] * len(columns)
        for word in words if tight or are_model_numbers(line.split()) else phrases:
            at = _home(word.span(), columns)
            row[at] = f"{row[at]} {word[0]}".strip()
        if not all(row) and (centred or not row[0]):
            row = _spread(phrases, columns) or row
        rows.append(["", *row])
    return rows


def _spread(phrases: Sequence[re.Match[str]], columns: Sequence[Span]) -> Texts:
    """Each phrase in all the columns that it is centred above, if that accounts for every one."""
    row: Texts = []
    for phrase in phrases:
        first = len(row)
        if first == len(columns):
            return []
        misses = [
            abs(columns[first][0] + right - sum(phrase.span())) for _, right in columns[first:]
        ]
        row += [phrase[0]] * (misses.index(min(misses)) + 1)
    return row if len(row) == len(columns) else []


def _notes(lines: Sequence[str], end: int) -> list[int]:
    notes: list[int] = []
    for at in range(end, min(end + 8, len(lines))):
        if NOTE.match(lines[at].strip()):
            notes.append(at)
        elif _is_text(lines[at]) and not (notes and lines[at].startswith(" ")):
            break
    return notes

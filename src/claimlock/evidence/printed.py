"""Reads tables that a program printed: ruled with bars, or lined up with spaces."""

import re
from collections.abc import Sequence
from itertools import pairwise

from claimlock.core.units import parse_unit
from claimlock.evidence.cells import is_missing, is_number
from claimlock.evidence.grid import read_grid
from claimlock.evidence.headers import Row
from claimlock.evidence.model import Contents
from claimlock.evidence.stats.estimates import NOTE

_BAR = re.compile(r"[|│┃║]")
_RULE = re.compile(r"[\s|+:]*[-=_─-╿][-=_\s|+:─-╿]*")
_STARS = re.compile(r"(?<=\d) (?:\*{1,3}|\.)\s*$")
_GLUE = re.compile(r"(?<=[\d%]) (?:±|\+/-) (?=\d)|(?<=<) (?=\d)|(?<=\d) \((?=[-\d.]+%?\))")
_UNIT = re.compile(r"(?<=\d) ([A-Za-zµμ/]{1,5}|%)(?!\S)")
_PAIR = re.compile(r"=\s*\S|[\w'\"]: +\S|[,;] ")
_LONGEST_LINE = 2000


def read_printed(lines: Sequence[str], found: Contents, part: str = "") -> set[int]:
    """Add the tables in `lines` to `found`, and give the positions of the lines that they took."""
    texts = [_glued(line) if len(line) <= _LONGEST_LINE else ": " for line in lines]
    taken: set[int] = set()
    at = count = 0
    while at < len(texts):
        barred = len(_BAR.findall(texts[at])) > texts[at].count("(>|") * 2
        rows, start, end = (_ruled if barred else _aligned)(texts, at)
        if start in taken:
            rows = []
        if rows:
            count += 1
            name = part if part and count == 1 else f"{part} table {count}".strip()
            read_grid(rows, found, name, _title(texts, start, taken))
            taken.update(range(start, end))
        at = max(end, at + 1)
    return taken


def _glued(line: str) -> str:
    """The line with no-break spaces inside each value, so that spaces only part cells."""
    line = _STARS.sub("", line.expandtabs().rstrip())
    line = _GLUE.sub(lambda match: match[0].replace(" ", "\u00a0"), line)
    return _UNIT.sub(lambda match: f"\u00a0{match[1]}" if parse_unit(match[1]) else match[0], line)


def _words(line: str) -> list[re.Match[str]]:
    return list(re.finditer(r"[^ ]+", line))


def _is_filler(line: str) -> bool:
    return not line or _RULE.fullmatch(line) is not None


def _previous(lines: Sequence[str], at: int) -> int | None:
    return next((i for i in range(at - 1, max(at - 4, -1), -1) if not _is_filler(lines[i])), None)


def _title(lines: Sequence[str], start: int, taken: set[int]) -> str:
    above = _previous(lines, start)
    return "" if above is None or above in taken else lines[above].strip(" =#*-:")[:200]


def _ruled(lines: Sequence[str], start: int) -> tuple[list[Row], int, int]:
    rows: list[Row] = []
    bars, end = len(_BAR.findall(lines[start])), start
    while end < len(lines) and lines[end]:
        if not _RULE.fullmatch(lines[end]):
            if len(_BAR.findall(lines[end])) != bars:
                break
            rows.append([cell.strip() for cell in _BAR.split(lines[end])])
        end += 1
    numeric = sum(any(map(is_number, row)) for row in rows)
    paired = any(re.search(r"[a-z] ?[:=] ?\d", str(cell)) for row in rows for cell in row)
    if len(rows) < 2 or not numeric or paired:
        return [], start, end
    # A note below says what a regression table's brackets hold.
    below = (_BAR.sub("", line).strip() for line in lines[end : end + 4])
    margin = [""] * all(row[0] == "" for row in rows)
    rows += [[*margin, line] for line in below if " in " in line and NOTE.match(line)]
    return rows, start, end


def _is_value(word: str) -> bool:
    return is_number(word.lstrip("<>\u00a0"))


def _is_data(line: str) -> bool:
    if not re.search(r"\d", line) or _PAIR.search(line) or _BAR.search(line):
        return False
    values = [_is_value(word[0]) or is_missing(word[0]) for word in _words(line)]
    if "  " in line.strip():
        return any(values)
    # With single spaces only, `step 5 loss 0.3` and prose must not pass for rows.
    turns = sum(b and not a for a, b in pairwise(values))
    return values[-1] and turns <= 1 and sum(values) * 2 >= len(values)


def _aligned(lines: Sequence[str], start: int) -> tuple[list[Row], int, int]:
    if not _is_data(lines[start]):
        return [], start, start
    body, end = [lines[start]], start + 1
    for at in range(start + 1, len(lines)):
        if _is_data(lines[at]):
            body.append(lines[at])
            end = at + 1
        elif not _is_filler(lines[at]) or at > end:
            break
    spans = _spans(body)
    rows: list[Row] = [[line[a:b].strip() for a, b in spans] for line in body]
    split = any(sum(map(_is_value, str(cell).split(" "))) > 1 for row in rows for cell in row)
    if split or len(spans) == 1:
        rows, spans = [[word[0] for word in _words(line)] for line in body], []
        if len(set(map(len, rows))) > 1:
            return [], start, end
    above = _previous(lines, start)
    if above is not None and (header := _header(lines[above], spans, rows[0])):
        return [header, *rows], above, end
    headerless = len(rows) > 1 and sum(map(is_number, rows[0])) * 2 >= len(rows[0])
    return (rows if headerless else []), start, end


def _spans(body: Sequence[str]) -> list[tuple[int, int]]:
    """The stretches of characters that the lines use, between gutters that none does."""
    used = bytearray(max(map(len, body)))
    for line in body:
        for word in _words(line):
            used[word.start() : word.end()] = b"\1" * len(word[0])
    spans: list[tuple[int, int]] = []
    for run in re.finditer(b"\1+", used):
        a, b = run.span()
        if spans and a - spans[-1][1] == 1 and _is_one_label(body, spans[-1], (a, b)):
            a = spans.pop()[0]
        spans.append((a, b))
    return spans


def _is_one_label(body: Sequence[str], left: tuple[int, int], right: tuple[int, int]) -> bool:
    """Whether a gutter one space wide is only the space in `macro avg`."""
    cells = [line[a:b].strip() for line in body for a, b in (left, right)]
    return not any(map(_is_value, cells)) and ("" in cells or "  " in body[0].strip())


def _header(line: str, spans: Sequence[tuple[int, int]], first: Row) -> Row:
    if _PAIR.search(line) or line.endswith((":", ".")) or _is_data(line):
        return []
    words = _words(line.replace("#", " ", 1) if line.startswith("# ") else line)
    names = [""] * len(first)
    homes = [_home(word, spans) for word in words]
    for at, word in enumerate(words):
        home = homes[at]
        if home is None and spans:
            # A word above a gutter belongs with the word that it is close to.
            joins_right = at + 1 < len(words) and words[at + 1].start() - word.end() == 1
            joins_left = at and word.start() - words[at - 1].end() == 1
            later = next((i for i, (a, _) in enumerate(spans) if a >= word.end()), len(spans) - 1)
            home = homes[at] = homes[at - 1] if joins_left and not joins_right else later
        if home is not None:
            names[home] = f"{names[home]} {word[0]}".strip()
    if all(names[1:]) and any(names):
        return [*names]
    if len(words) == len(first) or 1 < len(words) == len(first) - 1:
        return [*[""] * (len(first) - len(words)), *(word[0] for word in words)]
    return []


def _home(word: re.Match[str], spans: Sequence[tuple[int, int]]) -> int | None:
    overlaps = [min(b, word.end()) - max(a, word.start()) for a, b in spans]
    return overlaps.index(max(overlaps)) if overlaps and max(overlaps) > 0 else None

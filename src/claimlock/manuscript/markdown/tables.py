"""Pipe, simple, multiline, grid and HTML tables."""

import re
from collections.abc import Sequence
from itertools import pairwise

from claimlock.core.spans import Span
from claimlock.manuscript.grid import Grid, Slot, lay_out
from claimlock.manuscript.markdown.inline import Inline
from claimlock.manuscript.run import Run

PIPE_RULE = re.compile(r"(?=.*\|) *\|? *:?-+:? *(?:[|+] *:?-+:? *)*\|? *$")
DASHES = re.compile(r" *-{2,}(?: +-{2,})* *$")
GRID_RULE = re.compile(r" *\+(?:[-=:]+\+)+ *$")
_PIPE = re.compile(r"\\.|`[^`]*`|\$(?![\s\d])(?:[^$ ]| (?!\| ))+(?<! )\$(?!\d)|(\|)")
_HTML_CELL = re.compile(
    r"<tr\b|<(t[dh])\b([^<>]*)>(.*?)(?=</t[dh]>|<t[dhr]\b|</tr>|</table>)", re.DOTALL | re.I
)


def _part(line: Span, start: int, end: int) -> Span:
    return Span(line.source, min(line.start + start, line.end), min(line.start + end, line.end))


def _whole(lines: Sequence[Span]) -> Span:
    return Span(lines[0].source, lines[0].start, lines[-1].end)


def pipe_table(lines: Sequence[Span], inline: Inline) -> Grid | None:
    rows = []
    for line in (lines[0], *lines[2:]):
        text = line.text.rstrip()
        bars = [found.start() for found in _PIPE.finditer(text) if found[1]]
        if not text.lstrip().startswith("|"):
            bars.insert(0, -1)
        if bars[-1] != len(text) - 1:
            bars.append(len(text))
        rows.append([Slot(inline.run(_part(line, a + 1, b))) for a, b in pairwise(bars)])
    return lay_out(rows, _whole(lines), header_rows=1)


def dashed_table(lines: Sequence[Span], inline: Inline) -> Grid | None:
    """A simple table has a row on each line; a multiline one has blank lines between its rows."""
    rules = [index for index, line in enumerate(lines) if DASHES.match(line.text)]
    ruler = max(rules, key=lambda index: len(lines[index].text.split()))
    starts = [0, *[found.start() for found in re.finditer("-+", lines[ruler].text)][1:]]
    multiline = any(not line.text.strip() for line in lines)
    groups: list[list[Span]] = [[]]
    header_rows = 0
    for index, line in enumerate(lines):
        if index == ruler:
            header_rows = sum(map(bool, groups))
        if index in rules or not line.text.strip():
            groups.append([])
        elif multiline or index < ruler:
            groups[-1].append(line)
        else:
            groups.append([line])
    rows = [
        [Slot(inline.run(*cell)) for cell in zip(*(_cut(x, starts) for x in group), strict=True)]
        for group in groups
        if group
    ]
    return lay_out(rows, _whole(lines), header_rows=header_rows)


def _cut(line: Span, starts: Sequence[int]) -> list[Span]:
    """Cut at the columns, but never through a word or number that overhangs its column."""
    text, cuts = line.text, [0]
    for start in starts[1:]:
        while cuts[-1] < start < len(text) and text[start] != " " != text[start - 1]:
            start -= 1
        cuts.append(max(start, cuts[-1]))
    return [_part(line, a, b) for a, b in pairwise([*cuts, max(len(text), cuts[-1])])]


def grid_table(lines: Sequence[Span], inline: Inline) -> Grid | None:
    edges = sorted(
        {at for x in lines if GRID_RULE.match(x.text) for at, c in enumerate(x.text) if c == "+"}
    )
    rows: list[list[Slot]] = []
    typed: list[tuple[Slot, list[Span]]] = []
    open_cells: dict[int, list[Span]] = {}  # by left edge, until a line closes them
    header_rows, new_row = 0, True
    for line in lines:
        text = line.text
        bars = [at for at in edges if text[at : at + 1] in ("|", "+")]
        cells = list(pairwise(bars))
        if text.count("|") == len(edges) != len(bars):  # wide characters shift the bars
            cells = list(pairwise(at for at, c in enumerate(text) if c == "|"))
            bars = edges
        ruled = [
            bool(re.fullmatch(r"[-=:]+", text[a + 1 : b])) and text[a] == "+" for a, b in cells
        ]
        if new_row and not any(ruled):
            rows.append([])
            for left, right in pairwise(bars):
                slot = Slot(columns=edges.index(right) - edges.index(left))
                slot.continues = left in open_cells
                if not slot.continues:
                    typed.append((slot, open_cells.setdefault(left, [])))
                rows[-1].append(slot)
        for left, (a, b), is_rule in zip(bars, cells, ruled, strict=False):
            if is_rule:
                open_cells.pop(left, None)
            elif left in open_cells:
                open_cells[left].append(_part(line, a + 1, b))
        new_row = any(ruled)
        if new_row and "==" in text and not header_rows:
            header_rows = len(rows)
    for slot, spans in typed:
        slot.run = inline.run(*spans)
    return lay_out(rows, _whole(lines), header_rows=header_rows)


def html_table(span: Span, inline: Inline) -> tuple[Grid | None, Run]:
    """The table and its caption."""
    rows: list[list[Slot]] = [[]]
    header_rows, in_body = 0, False
    for cell in _HTML_CELL.finditer(span.source.text, span.start, span.end):
        if not cell[1]:
            header_rows += bool(rows[-1]) and not in_body
            rows += [[]] if rows[-1] else []
            continue
        in_body |= cell[1].lower() == "td" and bool(cell[3].strip())
        spans = dict(re.findall(r"""(col|row)span=["']?(\d{1,3})""", cell[2].lower()))
        run = inline.run(Span(span.source, *cell.span(3)))
        rows[-1].append(Slot(run, int(spans.get("col", 1)), int(spans.get("row", 1))))
    found = re.search(r"<caption[^<>]*>(.*?)</caption>", span.text, re.DOTALL | re.I)
    caption = inline.run(_part(span, *found.span(1))) if found else Run()
    return lay_out(rows, span, header_rows=header_rows or None, covered_are_typed=False), caption

"""Keeps the tables and figures of a restyled paper inside the venue's columns."""

import re

from claimlock.typeset.scan import Use, commands, environments, masked, replaced, split

_COLUMN_CHARACTERS = 68  # of a table in small type, with the gaps between its columns
_GAP_CHARACTERS = 3
_COLUMN_SHARE = 0.62  # a column's width, as a share of the line of a one-column page
_PAGE_RATIO = 0.85  # that line, as a share of both columns
_SHARE = re.compile(r"width *= *(\d*\.?\d+)? *\\(?:line|text|column)width")
_WIDE = re.compile(r"\{(?:tabular[x*y]|subfigure|subtable|minipage|tikzpicture)\}")
_SCALED = re.compile(r"\\(?:resizebox|scalebox|adjustbox)|\{(?:adjustbox|threeparttable)\}")
_AT_MOST_THE_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"


def with_fitted_floats(text: str, columns: int, had_columns: int) -> str:
    floats = environments(text, r"table|figure|table\*|figure\*")
    text = replaced(text, [(use, _fitted(use, columns > had_columns)) for use in floats])
    if columns == 1:
        return text
    # LaTeX breaks a table across pages only where the page has one column.
    long = environments(text, "longtable")
    return replaced(
        text, [(use, f"\\onecolumn\n{text[use.start : use.end]}\n\\twocolumn\n") for use in long]
    )


def _fitted(use: Use, is_narrowed: bool) -> str:
    name, body = use.name, use.arguments[0]
    grids = list(environments(body, "tabular"))
    if is_narrowed and not name.endswith("*"):
        pictures = [_SHARE.search("".join(u.options)) for u in commands(body, "includegraphics")]
        share = sum(float(found[1] or 1) if found else 1 for found in pictures)
        if share > _COLUMN_SHARE or any(map(_is_wide, grids)) or _WIDE.search(masked(body)):
            name, body = f"{name}*", re.sub(r"^\s*\[[!htbpH]+\]", "[tp]", body)
        if len(pictures) == 1 and not _WIDE.search(masked(body)):  # it keeps about its size
            share = share * _PAGE_RATIO if name.endswith("*") else min(share / _COLUMN_SHARE, 1)
            body = _SHARE.sub(rf"width={share:.2f}\\linewidth", body)
    grids = list(environments(body, "tabular"))
    is_nested = any(r"\begin{tabular}" in grid.arguments[0] for grid in grids)
    if not is_nested and not _SCALED.search(masked(body)) and r"\verb" not in body:
        boxed = [(g, f"{_AT_MOST_THE_LINE}{{%\n{body[g.start : g.end]}}}") for g in grids]
        body = replaced(body, boxed)
    return f"\\begin{{{name}}}{body}\\end{{{name}}}"


def _is_wide(grid: Use) -> bool:
    layout, _, rows = masked(grid.arguments[0]).partition("\n")
    if re.search(r"[pmb]\{", layout + rows.partition(r"\toprule")[0][:400]):
        return True
    widths: dict[int, int] = {}
    for row in split(rows, r"\\\\"):
        if r"\multicolumn" not in row:
            for index, cell in enumerate(re.split(r"(?<!\\)&", row)):
                printed = re.sub(r"\\c\w+(?:\(\w+\))?\{\d+-\d+\}|\\[A-Za-z]+|[{}$\\]", "", cell)
                widths[index] = max(widths.get(index, 0), len(" ".join(printed.split())))
    return sum(widths.values()) + _GAP_CHARACTERS * len(widths) > _COLUMN_CHARACTERS

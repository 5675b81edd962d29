"""The fields of a data file that a manuscript prints as a table, each with its place."""

import re

from claimlock.core.spans import Span


def fields(data: Span, separator: str) -> list[list[Span]]:
    """`csv` gives no positions. A space as `separator` stands for any white space."""
    source = data.source
    gap = r"[ \t]+" if separator == " " else re.escape(separator)
    stops = r" \t" if separator == " " else gap
    pattern = re.compile(
        rf""" *(?:"((?:[^"]|"")*+)" *?|\{{([^{{}}\n]*)\}} *?|([^{stops}\r\n]*))"""
        rf"({gap}|\r\n?|\n|\Z)"
    )
    rows: list[list[Span]] = [[]]
    for field in pattern.finditer(source.text, data.start, data.end):
        group = next(index for index in (1, 2, 3) if field[index] is not None)
        if separator != " " or field[group]:
            rows[-1].append(Span(source, *field.span(group)))
        if field[4][:1] in ("\r", "\n", ""):
            rows.append([])
    return [
        row
        for row in rows
        if any(cell.text.strip() for cell in row) and not row[0].text.startswith(("# ", "% "))
    ]

"""Parts a table from the totals at its foot, which would spoil every sum, spread and count."""

import re
from dataclasses import replace

import numpy as np

from claimlock.evidence.model import Column, LabelColumn, NumberColumn, Table

_SUMMARY = re.compile(
    r"(?:(?:grand )?total|sum|overall|all|mean|average|avg|median|min|max|sd|std|stdev|sem?)[.:]?",
    re.IGNORECASE,
)


def without_totals(table: Table) -> list[Table]:
    """The table, then as the part `totals` its last rows, if they do summarise the others."""
    names = table.columns[0] if table.columns else None
    if not isinstance(names, LabelColumn):
        return [table]
    cut = table.rows
    while (
        cut and names.codes[cut - 1] >= 0 and _SUMMARY.fullmatch(names.levels[names.codes[cut - 1]])
    ):
        cut -= 1
    # A method may well be called `mean`, so the numbers have to bear the name out.
    borne_out = [
        _summarises(column, cut)
        for column in table.columns
        if isinstance(column, NumberColumn) and not np.isnan(column.values[cut:]).all()
    ]
    if cut < 2 or sum(borne_out) * 2 <= len(borne_out):
        return [table]
    body, foot = slice(cut), slice(cut, None)
    return [
        replace(table, columns=tuple(_rows(each, body) for each in table.columns), rows=cut),
        replace(
            table,
            part=f"{table.part} totals".strip(),
            columns=tuple(_rows(each, foot) for each in table.columns),
            rows=table.rows - cut,
        ),
    ]


def _summarises(column: NumberColumn, cut: int) -> bool:
    above = column.values[:cut]
    above = above[~np.isnan(above)]
    with np.errstate(all="ignore"):
        summaries = (above.sum(), above.mean()) if len(above) else ()
        return any(np.isclose(column.values[cut:], each, rtol=0.005).any() for each in summaries)


def _rows(column: Column, rows: slice) -> Column:
    if isinstance(column, NumberColumn):
        return replace(column, values=column.values[rows])
    codes = column.codes[rows].tolist()
    kept = {code: at for at, code in enumerate(dict.fromkeys(c for c in codes if c >= 0))}
    renumbered = np.array([kept.get(code, -1) for code in codes], np.int32)
    return LabelColumn(column.name, renumbered, tuple(column.levels[code] for code in kept))

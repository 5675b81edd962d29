"""Builds the tables that every reader of this package gives, in one layout."""

import re
from collections.abc import Sequence
from itertools import chain

from claimlock.evidence.cells import Cell, Mark, decimal_mark, parse_cell
from claimlock.evidence.columns import convert, labels, with_unique_names
from claimlock.evidence.model import Column, Contents, Leaf, Table

Record = dict[str, Cell]
Statistic = tuple[str, str]  # a name and its value, as printed

NUMBER = r"[-−+]?(?:\d+(?:,\d{3})*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_ROLES = (
    (r"(?:robust |cluster )?(?:std\.? ?err(?:or|\.)?|se\(coef\)|se)", "se"),
    (r"t(?: value|-stat)?", "t"),
    (r"z(?: value)?", "z"),
    (r"pr? ?\(?> ?\|[tz]\|\)?|p-value", "p"),
    (r"coef(?:\.|ficient)?|estimate", ""),
)


def free_part(found: Contents, name: str) -> str:
    """The name, or `name 2` and so on if the file has such a part already."""
    name = " ".join(re.sub(r"[#*/]", " ", name).split())
    taken = {table.part for table in found.tables} | {leaf.path[0] for leaf in found.leaves}
    part, count = name, 1
    while part in taken:
        part = f"{name} {(count := count + 1)}"
    return part


def _mark(cells: Sequence[Cell]) -> Mark:
    # These packages group thousands only beside a decimal point, so `4,826` is not in doubt.
    return "," if decimal_mark(cells) == "," else "."


def build_table(
    found: Contents, part: str, title: str, records: Sequence[Record], keys: Sequence[str]
) -> Table:
    """The records as a table. `keys` are its label columns; an empty column is left out."""
    mark = _mark([cell for record in records for cell in record.values()])
    columns: list[Column] = []
    for name in dict.fromkeys(chain(keys, *records)):
        cells = [record.get(name, "") for record in records]
        if any(cell != "" for cell in cells):
            columns += [labels(name, cells)] if name in keys else convert(name, cells, mark, found)
    return Table(found.file, part, with_unique_names(columns), len(records), title)


def add_fit(
    found: Contents,
    name: str,
    title: str,
    outcome: str,
    terms: Sequence[Record],
    statistics: Sequence[Statistic],
) -> None:
    """One model, laid out as a column of a regression table is: `y`, `y se`, `y p`, and so on."""
    keys = ("section", "term")
    model = outcome if outcome and outcome not in keys else "estimate"
    records: list[Record] = [
        {key if key in keys else f"{model} {_role(key)}".strip(): term[key] for key in term}
        for term in terms
    ]
    main = next((key for record in records for key in record if key not in keys), model)
    records += [{"term": key, main: value} for key, value in statistics]
    found.tables.append(build_table(found, free_part(found, name), title, records, keys))


def _role(heading: str) -> str:
    matching = (role for pattern, role in _ROLES if re.fullmatch(pattern, heading, re.IGNORECASE))
    return next(matching, heading)


def add_statistics(found: Contents, name: str, title: str, statistics: Sequence[Statistic]) -> None:
    """Single values as leaves under `name`. A bound such as `< 2e-16` is no value."""
    part = free_part(found, name)
    mark = _mark([value for _, value in statistics])
    context = (("source", title),) if title else ()
    used: set[str] = set()
    for key, value in statistics:
        if quantity := parse_cell(value, mark):
            while key in used:
                key += "'"
            used.add(key)
            found.leaves.append(Leaf(found.file, (part, key), quantity.value, "", context))


def with_degrees(name: str, value: str, degrees: Sequence[str]) -> list[Statistic]:
    """A test statistic, then its degrees of freedom: `F`, `F df1`, `F df2`."""
    suffixes = ["df"] if len(degrees) == 1 else [f"df{at + 1}" for at in range(len(degrees))]
    pairs = zip(suffixes, degrees, strict=True)
    return [(name, value), *((f"{name} {suffix}", each) for suffix, each in pairs)]

"""Which columns of a table are conditions, which count replicates, and which were measured."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from claimlock.agents.writer import names
from claimlock.agents.writer.names import Role
from claimlock.agents.writer.readings import Labels, Reading
from claimlock.agents.writer.words import find_mentions, stems, terms
from claimlock.evidence import bindings
from claimlock.evidence.model import Column, LabelColumn, NumberColumn, Table

MAX_GROUPS = 5000
_FEW_LEVELS = 12
_COVARIATES = 6
_MARK = re.compile(r"\*+|n\.s\.?|[+-]{2,}")
_UNNAMED = re.compile(r"(?i)(?:column|unnamed:?)[ _]?\d*|index|idx|\W*|x|v1")
_HOLDS_METRICS = re.compile(r"(?i)metrics?(?:.name)?|measure\w*|outcome|variable|quantity|endpoint")
_HOLDS_TERMS = re.compile(r"(?i)term|predictor|covariate|regressor")
_ESTIMATES = stems("diff difference ratio effect coef coefficient beta hr rr meandiff")
# What a test computes on the way to its p-value is neither a condition nor an outcome.
_WORKING = re.compile(
    r"(?i)(?:[fhuwz]|chi.?(?:2|sq\w*))(?:.?(?:stat\w*|value))?|(?:test.)?stat(?:istic)?"
    r"|df.?(?:\d|between|within|num\w*|den\w*|resid\w*|error)|(?:sum|mean).sq"
)
_REMARKS = re.compile(r"(?i)(?:\w+[ _])?(?:notes?|comments?|remarks?)")
_SPLITS = stems(
    "train test validation cv evaluation inference macro micro peak total user sys wall"
)


def table_readings(table: Table, brief: str) -> Iterator[Reading]:
    """One reading for each measured column in each group of rows."""
    replicates = [column for column in table.columns if _counts_replicates(column, brief)]
    rest = [c for c in table.columns if c not in replicates and not _REMARKS.fullmatch(c.name)]
    named = (re.sub(r" (?:id|no|number|idx|index)$", "", _lower(c.name)) for c in replicates)
    noun = next((name for name in named if name != "id" and not _UNNAMED.fullmatch(name)), "")
    views = _views(table, rest, replicates, brief)
    used = {column.name for factors in views for column in factors}
    measured = [c for c in rest if isinstance(c, NumberColumn) and c.name not in used]
    events = {c.name: cell for c in rest if (cell := _event(c)) is not None and table.rows >= 20}
    measured = [column for column in measured if column.name not in events]
    if any(names.is_test(column.name) for column in measured):
        measured = [column for column in measured if not _WORKING.fullmatch(column.name)]
    for factors in views:
        holder = _metric_column(factors, measured)
        name = table.file.rpartition("/")[2].rpartition(".")[0]
        # Where rows name the conditions, `scores.csv` holds several scores, not one for several.
        is_vague = bool(factors and replicates) and terms(name) <= stems("score count")
        meanings = _meanings(measured, names.is_quantity(name) and not is_vague, holder is not None)
        groups = _groups(factors, table.rows)
        order = np.argsort(groups, kind="stable")
        members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
        if len(members) > MAX_GROUPS or not table.rows:
            continue
        view = ", ".join(factor.name for factor in factors)
        for rows in sorted(members, key=lambda rows: int(rows[0])):
            cells = {factor.name: _cell(factor, int(rows[0])) for factor in factors}
            where = {name: cell for name, cell in cells.items() if cell is not None}
            if len(where) < len(cells):
                continue
            held = str(where[holder.name]) if holder else ""
            if holder and _HOLDS_TERMS.fullmatch(holder.name):
                held = f"coefficient of {held}"
            labels = tuple(_label(n, c) for n, c in where.items() if not holder or n != holder.name)
            for column, (metric, role, more) in zip(measured, meanings, strict=True):
                values = column.values[rows]
                values = values[np.isfinite(values)]
                if held and names.is_test(metric):
                    metric = f"{names.split_role(held)[0]} {re.sub('^[pP]$', 'p-value', metric)}"
                elif held and role == "value" and not metric:
                    metric, role = names.split_role(held)
                elif held:
                    metric = f"{names.split_role(held)[0]} {metric}".strip()
                if values.size:
                    binding = bindings.col(table, column.name, where)
                    found = (binding, tuple(values.tolist()), table.file, column.unit, noun)
                    yield Reading(view, metric, role, labels + more, *found)
            for outcome in (c for c in rest if c.name in events and c.name not in where):
                seen = [cell for row in rows if (cell := _cell(outcome, int(row))) is not None]
                if len(seen) > 1:
                    metric = _rate_of(outcome.name)
                    for role, binding, value in _share(table, outcome, where, seen):
                        yield Reading(
                            view, metric, role, labels, binding, (value,), table.file, "%", noun
                        )


def _rate_of(name: str) -> str:
    return f"share {name}" if re.search(r"(?i)ed$", name) else f"{name} rate"


def _event(column: Column) -> str | float | None:
    """In a column of yes and no, or of 1 and 0, the cell that says that it happened."""
    if isinstance(column, NumberColumn):
        is_binary = {*np.unique(column.values[np.isfinite(column.values)])} == {0, 1}
        return 1 if is_binary and not names.is_condition_name(column.name) else None
    said = {level.lower(): level for level in column.levels}
    pairs = (("yes", "no"), ("y", "n"), ("true", "false"))
    return next(
        (said[p[0]] for p in pairs if sorted(map(str.lower, column.levels)) == sorted(p)), None
    )


def _share(
    table: Table, outcome: Column, where: dict[str, str | float], seen: list[str | float]
) -> Iterator[tuple[Role, str, float]]:
    """How often it happened, among the rows that say whether it did."""
    event = _event(outcome) or ""
    events = bindings.rows(table, where | {outcome.name: event})
    size = f"count({bindings.col(table, outcome.name, where)})"
    yield "value", f"(100 * {events} / {size})", 100 * seen.count(event) / len(seen)
    yield "events", events, seen.count(event)
    yield "n", size, len(seen)


def _lower(name: str) -> str:
    return name.replace("_", " ").lower()


def _cell(column: Column, row: int) -> str | float | None:
    if isinstance(column, LabelColumn):
        return column.levels[column.codes[row]] if column.codes[row] >= 0 else None
    value = float(column.values[row])
    return None if np.isnan(value) else int(value) if value.is_integer() else value


def _label(name: str, cell: str | float) -> tuple[str, str]:
    return f"#{name}" if _UNNAMED.fullmatch(name) else name, str(cell)


def _groups(columns: Sequence[Column], rows: int) -> NDArray[np.int64]:
    groups = np.zeros(rows, dtype=np.int64)
    for column in columns:
        cells = column.codes if isinstance(column, LabelColumn) else column.values
        codes = np.unique(cells, return_inverse=True)[1]
        groups = np.unique(groups * (rows + 1) + codes, return_inverse=True)[1].astype(np.int64)
    return groups


def _sizes(columns: Sequence[Column], rows: int) -> NDArray[np.intp]:
    return np.bincount(_groups(columns, rows))


def _counts_replicates(column: Column, brief: str) -> bool:
    if isinstance(column, NumberColumn):
        counter = _UNNAMED.fullmatch(column.name) and bool(np.all(np.diff(column.values) == 1))
        return bool(counter) or names.is_replicate_name(column.name)
    numbered = len({re.sub(r"\d+", "", level) for level in column.levels}) == 1
    # Codes such as `c1` to `c8` and `t1` to `t8` number the members of each group.
    numbered |= len(column.levels) > 5 and all(
        re.fullmatch(r"[A-Za-z]{0,3}[-_]?\d+", x) for x in column.levels
    )
    if not names.is_replicate_name(column.name) or not (numbered or len(column.levels) > 30):
        return False
    # The "8" of "week 8" does not name participant 8.
    coded = [level for level in column.levels[:30] if not level.isdigit()]
    return not find_mentions(brief, {level: [level] for level in coded})


def _views(
    table: Table, columns: list[Column], replicates: list[Column], brief: str
) -> list[list[Column]]:
    """The ways to group the rows. A designed table has one; a cohort has one for each covariate."""
    rows = table.rows
    texts: list[Column] = [
        column
        for column in columns
        if isinstance(column, LabelColumn) and 0 < max(map(len, column.levels), default=0) <= 80
    ]
    # Marks such as `***` and `n.s.` annotate a row; they are no condition.
    texts = [
        column
        for column in texts
        if isinstance(column, LabelColumn) and not any(map(_MARK.fullmatch, column.levels))
    ]
    texts.sort(key=lambda column: not names.is_condition_name(column.name))
    factors: list[Column] = []
    for column in [*texts, *(c for c in columns if isinstance(c, NumberColumn))]:
        before, after = _sizes(factors, rows), _sizes([*factors, column], rows)
        if isinstance(column, LabelColumn):
            identified = (
                bool(factors and replicates) and _sizes(factors + replicates, rows).max() == 1
            )
            splits = len(after) > len(before) and (not identified or len(set(after)) == 1)
            constant = len(column.levels) == 1 and column.codes.min() == 0
            if splits or constant or _HOLDS_METRICS.fullmatch(column.name):
                factors.append(column)
        elif len(after) > len(before) and _is_factor(column, factors, replicates, after):
            factors.append(column)
    sizes = _sizes(factors, rows)
    one_each = bool(replicates) and len(_sizes(replicates, rows)) == rows
    if rows < 20 or not (one_each or (not replicates and sizes.max() > 2 * sizes.min())):
        return [factors]
    few = [c for c in {*texts, *factors} if 1 < len(_sizes([c], rows)) <= _FEW_LEVELS]
    few.sort(key=lambda c: (not names.is_condition_name(c.name), table.columns.index(c)))
    asked = [column for column in few if terms(column.name) <= terms(brief)]
    chosen = list(dict.fromkeys([*few[:1], *asked, *few]))[:_COVARIATES]
    # Rows that differ in a setting, or in what they measure, are never replicates.
    fixed = [c for c in factors if isinstance(c, NumberColumn) or _HOLDS_METRICS.fullmatch(c.name)]
    if not one_each and sizes.max() <= 10:
        return [factors]
    views = [[column] for column in chosen] + [[chosen[0], column] for column in chosen[1:]]
    return [list(dict.fromkeys([*view, *fixed])) for view in views] or [fixed]


def _is_factor(
    column: NumberColumn, factors: list[Column], replicates: list[Column], sizes: NDArray[np.intp]
) -> bool:
    """Whether a column of numbers holds settings that were chosen rather than values observed."""
    rows = len(column.values)
    base, role = names.split_role(column.name)
    if role == "n":  # rows that differ in nothing but their size are a study of scale
        base, role = column.name, "value"
    if not base or role != "value" or names.is_test(base) or np.isnan(column.values).any():
        return False
    repeats = _sizes([column], rows)
    balanced = len(set(sizes)) == 1 and len(set(repeats)) == 1 and repeats[0] > 1
    if replicates and _sizes(factors + replicates, rows).max() == 1:
        return bool(balanced and names.is_setting(base))
    if balanced and (not names.better(base) or names.is_setting(base)):
        return True
    round_values = all(float(f"{value:.4g}") == value for value in np.unique(column.values)[:50])
    return names.is_setting(base) and round_values and not names.better(base)


def _metric_column(factors: list[Column], measured: list[NumberColumn]) -> LabelColumn | None:
    """The column that names the quantity of each row, in a long or a transposed table."""
    texts = [factor for factor in factors if isinstance(factor, LabelColumn)]
    if named := [column for column in texts if _HOLDS_METRICS.fullmatch(column.name)]:
        return named[0]
    # The terms of a regression are not rivals: each row is a quantity of its own.
    has_errors = any(names.split_role(column.name)[1] == "se" for column in measured)
    if has_errors and (named := [c for c in texts if _HOLDS_TERMS.fullmatch(c.name)]):
        return named[0]
    if any(names.is_quantity(c.name) or names.is_test(c.name) for c in measured):
        return None
    likely = (
        column
        for column in texts
        if sum(map(names.is_quantity, column.levels)) * 3 > len(column.levels)
        and not names.is_condition_name(column.name)
    )
    return next(likely, None)


def _meanings(
    measured: list[NumberColumn], file_names_metric: bool, rows_name_metrics: bool
) -> list[tuple[str, Role, Labels]]:
    """For each column: its quantity, its role, and the condition that its header names."""
    split = [names.split_role("value" if _UNNAMED.fullmatch(c.name) else c.name) for c in measured]
    tests = [base for base, _ in split if names.is_test(base)]
    for at, (base, role) in enumerate(split):
        if len(tests) == 1 and (part := names.role_in_test(measured[at].name)):
            split[at] = tests[0], part
        elif at and not base and role not in ("value", "n"):
            earlier = [base for base, _ in split[:at] if base not in tests] or tests
            split[at] = earlier[-1], role
    bases = list(dict.fromkeys(base for base, _ in split if base and not names.is_test(base)))
    if rows_name_metrics and any(not base and role == "value" for base, role in split):
        return [(base, role, ()) for base, role in split]
    conditions = any(names.is_reference(base) or names.is_proposal(base) for base in bases)
    headed: dict[str, tuple[str, str]] = {}
    # Beside a p-value, `difference` and `hazard_ratio` are estimates, and no conditions.
    estimates = bool(tests) and all(terms(base) & _ESTIMATES for base in bases)
    if (rows_name_metrics and not estimates) or (
        len(bases) > 1
        and (conditions or file_names_metric)
        and not any(map(names.is_quantity, bases))
    ):
        headed = {base: ("", base) for base in bases}
    headed = headed or _grid(bases)
    return [
        (headed[base][0], role, (("#header", headed[base][1]),))
        if base in headed
        else (base, role, ())
        for base, role in split
    ]


def _grid(bases: list[str]) -> dict[str, tuple[str, str]]:
    """`ours acc`, `ours f1`, `rival acc` and `rival f1` as quantity and condition."""
    cuts = [
        {base: (base.partition(" ")[2], base.partition(" ")[0]) for base in bases},
        {base: (base.rpartition(" ")[2], base.rpartition(" ")[0]) for base in bases},
        {base: (base.rpartition(" ")[0], base.rpartition(" ")[2]) for base in bases},
    ]
    for cut in cuts:
        metrics, levels = {m for m, _ in cut.values()}, {level for _, level in cut.values()}
        known = any(names.is_reference(level) or names.is_proposal(level) for level in levels)
        if (
            len(levels) > 1
            and len(metrics) * len(levels) == len(bases)
            and all(metrics | levels)
            and (known or (len(metrics) > 1 and all(map(names.is_quantity, metrics))))
            and not any(names.is_quantity(level) or terms(level) & _SPLITS for level in levels)
        ):
            return cut
    return {}

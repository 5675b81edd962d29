"""What stands behind one number: its cells, how it follows from them, and what can be done."""

import ast
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from claimlock.checks.lock.values import READERS, called, fit, parse, reads
from claimlock.checks.trace import Candidate, Verdict
from claimlock.evidence import selection
from claimlock.evidence.bindings import BindingError, evaluate
from claimlock.evidence.cells import as_text
from claimlock.evidence.model import Column, Evidence, LabelColumn, Table, pointer
from claimlock.operations import bind
from claimlock.operations.report import Report
from claimlock.web.view import Json

_CANDIDATES = 5
_SHEETS = 4
_ROWS = 8
_COLUMNS = 5
_STEPS = 8


def candidates_of(report: Report, verdict: Verdict, *, context: bool) -> list[Json]:
    """Without `context`, tables have only the rows and columns that the binding itself reads."""
    found = list(verdict.candidates[: 1 if verdict.status == "traced" else _CANDIDATES])
    proposed = None
    if bind.proposals(report, [verdict]):
        with suppress(BindingError):
            proposed = bind.preview(report, verdict, report.holds[verdict].entry.binding)
            found = [proposed, *(each for each in found if each.binding != proposed.binding)]
    return [
        describe(report, verdict, each, context=context) | {"proposed": each is proposed}
        for each in found
    ]


def describe(report: Report, verdict: Verdict, candidate: Candidate, *, context: bool) -> Json:
    sheets: list[Json] = []
    with suppress(BindingError):  # a place in the paper itself
        for call in {repr(each): each for each in reads(candidate.binding)}.values():
            sheets += _sheets(call, report.evidence, context)
    return {
        "binding": candidate.binding,
        "description": candidate.description,
        "value": f"{candidate.value:.6g}",
        "gives": verdict.numeral.render(candidate.value),
        "fits": fit(verdict.numeral, candidate.value),
        "files": list(dict.fromkeys(place.file for place in candidate.places)),
        "steps": list(_steps(parse(candidate.binding), report.evidence))[-_STEPS:]
        if sheets
        else [],
        "sheets": sheets[:_SHEETS],
        "more_sheets": max(len(sheets) - _SHEETS, 0),
    }


def _steps(node: ast.AST, evidence: Evidence) -> Iterator[tuple[str, str]]:
    """Each part of a binding that comes to one number, innermost first."""
    for child in () if called(node) in READERS else ast.iter_child_nodes(node):
        yield from _steps(child, evidence)
    if isinstance(node, ast.Call | ast.BinOp):
        with suppress(BindingError):
            yield _in_words(node, evidence), _value(node, evidence)


def _value(node: ast.AST, evidence: Evidence) -> str:
    return f"{evaluate(ast.unparse(node), evidence).value:.6g}"


def _in_words(node: ast.AST, evidence: Evidence) -> str:
    def part(inner: ast.AST) -> str:
        try:
            return _value(inner, evidence)
        except BindingError:  # many values
            words = _in_words(inner, evidence)
            return f"({words})" if isinstance(inner, ast.BinOp) else words

    if isinstance(node, ast.BinOp):
        signs = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷", ast.Pow: "^"}
        return f"{part(node.left)} {signs.get(type(node.op), '?')} {part(node.right)}"
    if isinstance(node, ast.Call) and called(node) not in READERS:
        return f"{called(node)} of {' and '.join(map(part, node.args))}"
    if isinstance(node, ast.Call):
        _, *rest = reads(ast.unparse(node))[0]
        name = next((each for each in rest if isinstance(each, str)), f"number of {called(node)}")
        where = selection.describe(rest[-1], "")[:-2] if rest and isinstance(rest[-1], dict) else ""
        return f"{name} where {where}" if where else name
    return ast.unparse(node)


def _sheets(call: list[object], evidence: Evidence, context: bool) -> Iterator[Json]:
    file, *rest = call
    name = next((each for each in rest if isinstance(each, str)), None)
    where = next((each for each in rest if isinstance(each, dict)), {})
    try:
        tables = selection.find_tables(str(file), evidence)
    except BindingError:
        tables = []
    if tables and (name is None or any(each.name == name for each in tables[0].columns)):
        for table, mask in zip(tables, selection.match_rows(tables, where), strict=True):
            if mask.any():
                yield _excerpt(table, np.flatnonzero(mask), name, list(where), context)
    elif name is not None:
        for picked in selection.pick_leaves(str(file), name, evidence):
            yield _leaves(picked, evidence, context)


def _excerpt(
    table: Table, hits: np.ndarray, name: str | None, keys: list[str], context: bool
) -> Json:
    rows = set(hits[:_ROWS].tolist())
    if context and len(rows) < _ROWS - 2:
        rows |= set(range(max(min(rows) - 2, 0), min(min(rows) + 3, table.rows)))
    at = next((x for x, each in enumerate(table.columns) if each.name == name), 0)

    def rank(x: int) -> tuple[bool, bool, int]:
        column = table.columns[x]
        is_label = x == 0 and isinstance(column, LabelColumn)
        return column.name not in (name, *keys), not is_label, abs(x - at)

    needed = sum(each.name in (name, *keys) for each in table.columns)
    most = max(needed, _COLUMNS - 1) if context else needed
    columns = [table.columns[x] for x in sorted(sorted(range(len(table.columns)), key=rank)[:most])]
    used = set(hits[: 2 * _ROWS].tolist())
    return {
        "file": selection.table_name(table),
        "note": f"{len(hits):,} of {table.rows:,} rows",
        "head": ["row", *(each.name for each in columns)],
        "column": next((x for x, each in enumerate(columns, 1) if each.name == name), 0),
        "rows": [[y in used, str(y + 1), *(_cell(c, y) for c in columns)] for y in sorted(rows)],
        "more": len(hits) - len(rows & used),
    }


def _cell(column: Column, row: int) -> str:
    if isinstance(column, LabelColumn):
        return column.levels[column.codes[row]][:80] if column.codes[row] >= 0 else ""
    return f"{_number(float(column.values[row]))} {column.unit}".strip()


def _number(value: float) -> str:
    return "" if np.isnan(value) else as_text(value) if value.is_integer() else f"{value:.7g}"


def _leaves(picked: selection.Picked, evidence: Evidence, context: bool) -> Json:
    file, address = picked.place
    rows = [[True, address, _number(value)] for value in picked.values[:_ROWS].tolist()]
    if context and len(rows) == 1:
        parent = address.rpartition("/")[0]
        own = (leaf for leaf in evidence.leaves if leaf.file == file)
        beside = {pointer(e.path): e.value for e in own if pointer(e.path[:-1]) == parent}
        if address in beside:
            first = max(list(beside).index(address) - 2, 0)
            near = list(beside.items())[first : first + 5]
            rows = [[key == address, key, _number(float(value))] for key, value in near]
    more = max(len(picked.values) - _ROWS, 0)
    return {"file": file, "head": ["key", "value"], "column": 1, "rows": rows, "more": more}

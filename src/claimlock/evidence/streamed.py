"""Reads Parquet, and delimited files too large to hold as text, through DuckDB."""

import glob
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.core.files import decode
from claimlock.evidence.cells import (
    Mark,
    as_text,
    comma_doubt,
    decimal_mark,
    is_ambiguous,
    is_missing,
    parse_cell,
)
from claimlock.evidence.columns import convert, is_identifier, labels, with_unique_names
from claimlock.evidence.delimited import find_separator, split_rows
from claimlock.evidence.grid import NOTE, counts_rows, find_head
from claimlock.evidence.headers import is_word
from claimlock.evidence.model import Column, Contents, NumberColumn, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

MOST_CELLS = limits.TABLE_BYTES // 4
MOST_LEVELS = 1_000_000  # different texts in one column
_HEAD_BYTES = limits.MIB
_BATCH = 1_000_000
_ENCODINGS = {"utf_16": "utf-16", "cp1252": "latin-1"}
_NUMERIC = re.compile(r"u?(?:tiny|small|big|huge)?int(?:eger)?|float|double|decimal")


@contextmanager
def _database(path: Path) -> Iterator["Connection"]:
    """A database on disk, so that only the finished arrays need memory."""
    import duckdb

    settings: dict[str, Any] = {
        "memory_limit": "400MB",
        "threads": 2,
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    try:
        with (
            tempfile.TemporaryDirectory(prefix="claimlock-") as folder,
            duckdb.connect(Path(folder, "cells.db"), config=settings) as database,
        ):
            database.execute("SET enable_progress_bar = false")
            yield database
    except (duckdb.Error, UnicodeDecodeError) as error:
        line = re.search(r"on Line: (\d+)", str(error))
        causes = [each for each in str(error).splitlines() if not each.startswith("Original")]
        raise InputError(
            f"the table cannot be read: {' '.join(causes[:2]).strip()[:200]}",
            file=path,
            line=int(line[1]) if line else None,
            help="correct the file, or write it again",
        ) from error


def _quoted(text: str, mark: str = "'") -> str:
    return mark + text.replace(mark, mark * 2) + mark


def read_large(path: Path, found: Contents) -> None:
    """One table, whose layout and kinds of column are those of the file's first mebibyte."""
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    if not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1] or head
    source = decode(head, path)
    separator = find_separator(source.text)
    # Closing a quotation that the cut left open costs only the last row, which is dropped.
    text = source.text + '"' * (source.text.count('"') % 2)
    above, names, body = find_head(split_rows(text, separator, path)[:-1])
    if not body:
        raise InputError("no table was found at the start of the file", file=path)
    mark = decimal_mark(cell for row in body for cell in row)
    wanted: list[tuple[int, str, bool]] = []
    for at, (name, cells) in enumerate(zip(names, zip(*body, strict=True), strict=True)):
        is_index = at == 0 and not name and any(names)
        if (is_index and counts_rows(cells)) or not (name or any(cells)):
            continue
        name = "row" if is_index else name or f"column {at + 1}"
        kind = convert(name, cells, mark, Contents(found.file), first=at == 0)
        numeric = isinstance(kind[0], NumberColumn) and not kind[0].unit and not is_index
        wanted.append((at, name, numeric and len(kind) == 1))
    fields = [f"trim(coalesce(c{at}, ''))" for at in range(len(names))]
    heads = {tuple(map(as_text, row)) for row in above} | {()}
    unwanted = " OR ".join(_is_row(fields, row) for row in heads)
    lone = _is_row(fields[1:], ()) if len(fields) > 1 else "false"
    remark = _quoted(f"(?i)^(?:sep=|{NOTE.pattern})")
    note = f"CASE WHEN {lone} THEN regexp_matches({fields[0]}, {remark}) ELSE false END"
    types = ", ".join(f"c{at}: 'VARCHAR'" for at in range(len(names)))
    encoding = _ENCODINGS.get(source.encoding or "", "utf-8")
    with _database(path) as database:
        database.execute(
            f"CREATE TABLE cells AS SELECT {', '.join(_staged(wanted, mark))} FROM read_csv("
            f"{_quoted(glob.escape(str(path)))}, delim = {_quoted(separator)}, quote = '\"',"
            f" escape = '\"', header = false, auto_detect = false, columns = {{{types}}},"
            " null_padding = true, parallel = false, compression = 'none',"
            f" hive_partitioning = false, encoding = '{encoding}')"
            f" WHERE NOT ({unwanted} OR starts_with({fields[0]}, '# ') OR {note})"
        )
        _collect(database, wanted, mark, path, found)


def _is_row(fields: Sequence[str], row: Sequence[str]) -> str:
    cells = [*row, *[""] * len(fields)]
    same = [f"{name} = {_quoted(cell)}" for name, cell in zip(fields, cells, strict=False)]
    return f"CASE WHEN {same[0]} THEN {' AND '.join(same)} ELSE false END"


def _staged(wanted: Sequence[tuple[int, str, bool]], mark: Mark) -> Iterator[str]:
    """A column of numbers is stored as n, with the text t of each cell that SQL cannot read."""
    for at, _, numeric in wanted:
        digits = f"replace(replace(c{at}, '.', 'x'), ',', '.')" if mark == "," else f"c{at}"
        if numeric:
            yield f"try_cast({digits} AS DOUBLE) AS n{at}"
        yield f"CASE WHEN n{at} IS NULL THEN c{at} END AS t{at}" if numeric else f"c{at} AS t{at}"


def read_parquet(path: Path, found: Contents) -> None:
    source = f"read_parquet({_quoted(glob.escape(str(path)))}, hive_partitioning = false)"
    with _database(path) as database:
        relation = database.sql(f"FROM {source}")
        pending: list[tuple[tuple[str, ...], Any]] = [
            ((name,), kind) for name, kind in zip(relation.columns, relation.types, strict=True)
        ]
        wanted: list[tuple[int, str, bool]] = []
        staged = []
        while pending:
            keys, kind = pending.pop(0)
            name, at = ".".join(keys), len(wanted)
            field = "source." + ".".join(_quoted(key, '"') for key in keys)
            if kind.id == "struct":
                children: list[tuple[str, Any]] = kind.children
                pending[:0] = [((*keys, key), child) for key, child in children]
            elif kind.id in ("list", "array", "map", "blob"):
                found.doubts.append((f"column {name!r} holds lists and was not read", "flatten it"))
            elif not (name.startswith("__index_level_") and _NUMERIC.fullmatch(kind.id)):
                whole = "int" in kind.id
                numeric = bool(_NUMERIC.fullmatch(kind.id)) and not (whole and is_identifier(name))
                wanted.append((at, "row" if name.startswith("__index_level_") else name, numeric))
                # By way of text, a single-precision 0.1 stays 0.1.
                value = f"{field}::VARCHAR" if kind.id == "float" or not numeric else field
                staged.append(
                    f"{value}::DOUBLE AS n{at}, NULL::VARCHAR AS t{at}"
                    if numeric
                    else f"{value} AS t{at}"
                )
        if wanted:
            _count(database, source, len(wanted), path)
            database.execute(
                f"CREATE TABLE cells AS SELECT {', '.join(staged)} FROM {source} source"
            )
            _collect(database, wanted, ".", path, found)


def _count(database: "Connection", source: str, width: int, path: Path) -> int:
    rows = int(database.execute(f"SELECT count(*) FROM {source}").fetchall()[0][0])
    if rows * width > MOST_CELLS:
        raise LimitError(
            f"the table has more than the limit of {MOST_CELLS:,} cells",
            file=path,
            help="summarise it, and give the summary as evidence",
        )
    return rows


def _collect(
    database: "Connection",
    wanted: Sequence[tuple[int, str, bool]],
    mark: Mark,
    path: Path,
    found: Contents,
) -> None:
    rows = _count(database, "cells", len(wanted), path)
    database.execute("CHECKPOINT; SET memory_limit = '128MB'")
    columns: list[Column] = []
    for at, name, numeric in wanted:
        coded = _coded(database, at, rows)
        if coded is None:
            reason = f"column {name!r} has over {MOST_LEVELS:,} different texts and was not read"
            found.doubts.append((reason, "store its values as plain numbers, if it has any"))
        elif numeric:
            columns += _numbers(database, at, rows, name, *coded, mark, found)
        else:
            # Each different text is read once, just as it would be in a small file.
            codes, levels = coded
            codes = np.zeros(rows, np.int32) if codes is None else codes
            kinds = (
                [labels(name, levels)]
                if name == "row"
                else convert(name, levels, mark, found, first=not columns)
            )
            columns += [_expanded(column, codes) for column in kinds]
    found.tables.append(Table(found.file, "", with_unique_names(columns), rows))


def _batches(database: "Connection", value: str, rows: int) -> Iterator[tuple[slice, Any]]:
    for start in range(0, rows, _BATCH):
        query = (
            f"SELECT {value} AS v FROM cells WHERE rowid >= {start} AND rowid < {start + _BATCH}"
        )
        yield slice(start, start + _BATCH), database.execute(query).fetchnumpy()["v"]


def _coded(database: "Connection", at: int, rows: int) -> tuple[Any, list[str]] | None:
    """Codes into the column's different texts, of which the first is "". No codes if all are."""
    levels = {"": 0}
    if not database.execute(f"SELECT 1 FROM cells WHERE t{at} IS NOT NULL LIMIT 1").fetchall():
        return None, [""]
    codes = np.empty(rows, np.int32)
    for part, texts in _batches(database, f"trim(coalesce(t{at}, ''))", rows):
        codes[part] = [levels.setdefault(text, len(levels)) for text in texts.tolist()]
        if len(levels) > MOST_LEVELS:
            return None
    return codes, list(levels)


def _numbers(
    database: "Connection",
    at: int,
    rows: int,
    name: str,
    codes: Any,
    levels: Sequence[str],
    mark: Mark,
    found: Contents,
) -> list[Column]:
    values = np.empty(rows)
    for part, numbers in _batches(database, f"if(isfinite(n{at}), n{at}, 'nan'::DOUBLE)", rows):
        values[part] = numbers
    if codes is None:
        return [NumberColumn(name, values)]
    if mark == "?" and (doubtful := next(filter(is_ambiguous, levels), None)):
        found.doubts.append(comma_doubt(f"column {name!r}", doubtful))
        return [NumberColumn(name, np.full(rows, np.nan))]
    parsed = [parse_cell(level, mark) for level in levels]
    plain = np.array([each.value if each and not each.unit else np.nan for each in parsed])
    values[codes > 0] = plain[codes[codes > 0]]
    words = [
        "" if is_missing(a) or not np.isnan(b) else a for a, b in zip(levels, plain, strict=True)
    ]
    if word := next(filter(is_word, words), None):
        reason = f"column {name!r} has words such as {word!r} among its numbers"
        found.doubts.append((reason, "keep one table in a file of this size"))
    rest = [_expanded(labels(f"{name} text", words), codes)] if any(words) else []
    return [NumberColumn(name, values), *rest]


def _expanded(column: Column, codes: Any) -> Column:
    if isinstance(column, NumberColumn):
        return replace(column, values=column.values[codes])
    return replace(column, codes=column.codes[codes])

"""Reads every sheet of an Excel or OpenDocument workbook."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from claimlock.core import limits
from claimlock.core.errors import InputError, LimitError
from claimlock.evidence.cells import Cell, Percent
from claimlock.evidence.grid import read_grid
from claimlock.evidence.headers import Row
from claimlock.evidence.model import Contents
from claimlock.evidence.sheets import Survey, survey_sheets

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MOST_SHEET_CELLS = 20_000_000  # in the rectangle that a sheet's values span


def read_workbook(data: bytes, path: Path, found: Contents) -> None:
    surveys = _survey(data, path) if data.startswith(b"PK") else {}
    for name, rows in _sheets(data, path).items():
        survey = surveys.get(name, Survey())
        for row, column in survey.percents:
            if row < len(rows) and column < len(rows[row]):
                cell = rows[row][column]
                if isinstance(cell, float):
                    rows[row][column] = Percent(f"{cell * 100:.15g}")
        if survey.unsaved_formulas:
            found.doubts.append(
                (
                    f"{survey.unsaved_formulas} formulas in sheet {name!r} have no stored value",
                    "open the workbook in a spreadsheet program and save it",
                )
            )
        read_grid(rows, found, name)


def _unreadable(path: Path, cause: BaseException) -> InputError:
    return InputError(
        f"the workbook cannot be read: {cause}",
        file=path,
        help="save it again, without a password, or export its sheets as CSV",
    )


def _survey(data: bytes, path: Path) -> dict[str, Survey]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            unpacked = sum(member.file_size for member in members)
            if len(members) > limits.ARCHIVE_FILES or unpacked > limits.ARCHIVE_BYTES:
                raise LimitError(
                    f"the workbook unpacks past the limit of {limits.ARCHIVE_BYTES // limits.MIB}"
                    f" MiB or {limits.ARCHIVE_FILES:,} parts",
                    file=path,
                    help="export its sheets as CSV",
                )
            surveys = survey_sheets(archive, MOST_SHEET_CELLS)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        SyntaxError,
        ValueError,
    ) as error:
        raise _unreadable(path, error) from error
    for name, survey in surveys.items():
        if survey.height * survey.width > MOST_SHEET_CELLS:
            raise LimitError(
                f"sheet {name!r} spans more than the limit of {MOST_SHEET_CELLS:,} cells",
                file=path,
                help="delete stray cells far from the table, or export it as CSV",
            )
    return surveys


def _sheets(data: bytes, path: Path) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _rows(book.get_sheet_by_name(sheet.name))
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
    except BaseException as error:
        # A panic in the Rust library arrives as a class that cannot be imported.
        panic = type(error).__name__ == "PanicException"
        if panic or isinstance(error, CalamineError | OSError | ValueError | OverflowError):
            raise _unreadable(path, error) from error
        raise


def _rows(sheet: "CalamineSheet") -> list[Row]:
    rows = [[_cell(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        # A label merged down names each of its rows; a merged number is still one number.
        if top < len(rows) and left < len(rows[top]) and isinstance(rows[top][left], str):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return str(value).strip().removesuffix(" 00:00:00")

"""What python-calamine does not tell of a sheet: its percent formats, and its size beforehand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING
from zipfile import ZipFile

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_BUILT_IN_PERCENTS = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # a % in these is printed, and scales nothing


@dataclass(slots=True)
class Survey:
    """Rows and columns count from 0."""

    height: int = 0
    width: int = 0
    percents: list[tuple[int, int]] = field(default_factory=list)
    unsaved_formulas: int = 0


def survey_sheets(archive: ZipFile, most_cells: int) -> dict[str, Survey]:
    """Each sheet of an xlsx or ods file, by name. It stops at one larger than `most_cells`."""
    names = archive.namelist()
    if "content.xml" in names:
        return _open_document(archive, most_cells)
    if "xl/workbook.xml" not in names:
        return {}
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    styles = _percent_styles(archive) if "xl/styles.xml" in names else set()
    surveys = {}
    for sheet in _elements(archive, "xl/workbook.xml", "sheet"):
        target = targets[_attributes(sheet)["id"]]
        member = target[1:] if target.startswith("/") else f"xl/{target}"
        surveys[sheet.attrib["name"]] = _excel_sheet(archive, member, styles, most_cells)
    return surveys


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: "Element") -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _elements(archive: ZipFile, member: str, *names: str) -> Iterator["Element"]:
    from defusedxml.ElementTree import iterparse

    with archive.open(member) as stream:
        for _, element in iterparse(stream):
            if _local(element.tag) in names:
                yield element
                element.clear()


def _percent_styles(archive: ZipFile) -> set[str]:
    formats, styles = set(_BUILT_IN_PERCENTS), set()
    for element in _elements(archive, "xl/styles.xml", "numFmts", "cellXfs"):
        for at, child in enumerate(element):
            if "%" in _LITERAL.sub("", child.get("formatCode", "")):
                formats.add(child.attrib["numFmtId"])
            elif _local(child.tag) == "xf" and child.get("numFmtId") in formats:
                styles.add(str(at))
    return styles


def _excel_sheet(archive: ZipFile, member: str, percent: set[str], most_cells: int) -> Survey:
    survey, row = Survey(), 0
    for element in _elements(archive, member, "row"):
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            column += 1
            if address := re.fullmatch(r"([A-Z]{1,7})(\d{1,10})", cell.get("r", "").upper()):
                column = sum((ord(c) - 64) * 26**i for i, c in enumerate(reversed(address[1])))
                row = int(address[2])
            inner = {_local(child.tag): child.text for child in cell}
            if not inner:
                continue
            survey.height, survey.width = max(survey.height, row), max(survey.width, column)
            survey.unsaved_formulas += (
                "f" in inner and not inner.get("v") and cell.get("t") != "str"
            )
            if cell.get("s", "0") in percent:
                survey.percents.append((row - 1, column - 1))
        if survey.height * survey.width > most_cells:
            break
    return survey


def _open_document(archive: ZipFile, most_cells: int) -> dict[str, Survey]:
    surveys: dict[str, Survey] = {}
    survey, row = Survey(), 0
    for element in _elements(archive, "content.xml", "table-row", "table"):
        own = _attributes(element)
        if _local(element.tag) == "table":
            surveys[own.get("name", "")], survey, row = survey, Survey(), 0
            continue
        rows = range(row, row := row + int(own.get("number-rows-repeated", 1)))
        column = 0
        for cell in map(_attributes, element):
            columns = range(column, column := column + int(cell.get("number-columns-repeated", 1)))
            if "value-type" not in cell:
                continue
            survey.height, survey.width = row, max(survey.width, column)
            if cell["value-type"] == "percentage" and row * survey.width <= most_cells:
                survey.percents += product(rows, columns)
    return surveys

"""The sheets of an XLSX workbook."""

import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl import load_workbook
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from runner.data.cells import MergedCells, SheetDetails, StoredSheet, cell_text, sums_own_column
from runner.data.xlsx_package import XlsxPackage

# The built-in formats of East Asian and Thai dates, which openpyxl does not know.
_OTHER_DATE_FORMATS = {*range(27, 37), *range(50, 59), *range(71, 82)}
_HAS_DETAILS = re.compile(rb"""<(?:\w+:)?(?:f|mergeCell)\b|\shidden=["'][1t]""")
# XlsxWriter and its relatives give this as the version of Excel that calculated the workbook.
_LIBRARY_CALCULATION = "124519"


def xlsx_sheets(path: Path, content: bytes) -> list[StoredSheet]:
    package = XlsxPackage(path, content)
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return [
        StoredSheet(
            sheet.title,
            sheet.sheet_state == "visible",
            partial(_rows, sheet),
            partial(_details, package, sheet.title),
        )
        for sheet in book.worksheets
    ]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs store wrong ones.
    return ([_text(cell) for cell in row] for row in sheet.iter_rows())


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        # Spaces round a cell are a slip, unless an apostrophe asked for the text as it is.
        return unescape(value) if cell.style_array.quotePrefix else cell_text(unescape(value))
    if cell.data_type == "n" and cell.style_array.numFmtId in _OTHER_DATE_FORMATS:
        value = from_excel(value, cell.parent.parent.epoch)
    return cell_text(value, cell.number_format)


def _details(package: XlsxPackage, name: str) -> SheetDetails:
    part, details = package.sheet_part(name), SheetDetails()
    assert part is not None
    details.sum_rows = {table.bottom for table in package.tables(part) if table.has_totals}
    if not _HAS_DETAILS.search(package.parts[part]):
        return details
    results: dict[tuple[int, int], str | None] = {}
    line = 0
    for _, element in iterparse(io.BytesIO(package.parts[part])):
        if element.tag.endswith("}mergeCell"):
            first, _, last = element.attrib["ref"].partition(":")
            top, left = coordinate_to_tuple(first)
            bottom, right = coordinate_to_tuple(last or first)
            details.merged.append(MergedCells(left, top, right, bottom))
        elif element.tag.endswith("}row"):
            line = int(element.get("r", line + 1))
            if element.get("hidden") in ("1", "true"):
                details.hidden_rows.add(line)
            for column, formula, result in _formulas(element):
                results[line, column] = result
                if sums_own_column(formula, get_column_letter(column), line):
                    details.sum_rows.add(line)
            element.clear()
    missing = (None, "0") if _zeros_are_placeholders(package, set(results.values())) else (None,)
    details.uncalculated = {cell for cell, result in results.items() if result in missing}
    return details


def _formulas(row: Element) -> Iterator[tuple[int, str, str | None]]:
    """The column, the formula, and the stored result if there is one."""
    namespace, column = row.tag.removesuffix("row"), 0
    for cell in row.findall(f"{namespace}c"):
        column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
        formula, result = cell.findtext(f"{namespace}f"), cell.findtext(f"{namespace}v")
        if formula is not None:
            is_text = cell.get("t", "n") != "n"
            yield column, formula, result or ("" if is_text else None)


def _zeros_are_placeholders(package: XlsxPackage, results: set[str | None]) -> bool:
    """A program that cannot calculate stores 0, and asks the next one to calculate everything."""
    settings = package.calculation_settings()
    if settings.get("fullCalcOnLoad") not in ("1", "true"):
        return False
    return settings.get("calcId") == _LIBRARY_CALCULATION or results == {"0"}

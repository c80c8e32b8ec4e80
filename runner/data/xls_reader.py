"""The sheets of an Excel 97-2003 workbook.

xlrd gives each cell's format and error. python-calamine would read 01067 as 1067, and #N/A as
nothing.
"""

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

import xlrd
from openpyxl.styles.numbers import is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from runner.data.cells import MergedCells, SheetDetails, StoredSheet, cell_text


def xls_sheets(content: bytes) -> list[StoredSheet]:
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    return [
        StoredSheet(each.name, not each.visibility, partial(_rows, each), partial(_details, each))
        for each in book.sheets()
    ]


def _rows(sheet: Any) -> Iterator[list[str]]:
    return ([_text(sheet.book, cell) for cell in row] for row in sheet.get_rows())


def _text(book: Any, cell: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return cell_text(bool(cell.value))
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return cell_text(cell.value)
    number_format = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "General"
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        return cell_text(cell.value, number_format)
    epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
    is_duration = is_timedelta_format(number_format)
    return cell_text(from_excel(cell.value, epoch, is_duration))


def _details(sheet: Any) -> SheetDetails:
    details = SheetDetails(
        merged=[
            MergedCells(left + 1, top + 1, right, bottom)
            for top, bottom, left, right in sheet.merged_cells
        ],
        hidden_rows={index + 1 for index, row in sheet.rowinfo_map.items() if row.hidden},
    )
    # A library that cannot calculate gives no user's name, and stores empty text as each result.
    if sheet.book.user_name in ("", "None"):
        details.uncalculated = {
            (line, column)
            for line, row in enumerate(sheet.get_rows(), 1)
            for column, cell in enumerate(row, 1)
            if cell.ctype == xlrd.XL_CELL_TEXT and not cell.value
        }
    return details

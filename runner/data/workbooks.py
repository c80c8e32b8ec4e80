"""Choosing a workbook's sheet, and reading the table on it."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from openpyxl.utils import get_column_letter

from runner.base.errors import Failed, RunnerError
from runner.data.cells import MergedCells, SheetDetails, StoredSheet, same_name
from runner.data.decoding import OLD_OFFICE
from runner.data.headers import matches, split_at_header, table_under
from runner.data.notes import add_note, listed, row_numbers
from runner.data.numbers import quoted
from runner.data.source_rows import SourceRow, without_empty
from runner.data.tables import Table
from runner.data.xlsx_package import unpacked
from runner.data.xlsx_reader import xlsx_sheets

# Stands for a formula with no result, which is most often a number. It never reaches a table.
_UNCALCULATED = "0"


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    place: str
    records: list[SourceRow]
    details: SheetDetails


def read_sheet(path: Path, content: bytes, name: str | None, columns: Collection[str]) -> Sheet:
    with readable(path), warnings.catch_warnings(action="ignore"):
        sheets = _sheets(path, content)
        sheet = _named(path, sheets, name) if name is not None else _choose(path, sheets, columns)
        rows, details = list(sheet.rows()), sheet.details()
    for line, column in details.uncalculated:
        rows += [[] for _ in range(line - len(rows))]
        rows[line - 1] += [""] * (column - len(rows[line - 1]))
        rows[line - 1][column - 1] = _UNCALCULATED
    records = [
        row._replace(is_sum_formula=True) if row.line in details.sum_rows else row
        for row in without_empty(enumerate(rows, 1))
    ]
    return Sheet(sheet.name, f"{path}, sheet {quoted(sheet.name)}", records, details)


def sheet_table(
    sheet: Sheet, header_row: str | None, totals: str | None, columns: Collection[str]
) -> Table:
    merged = sheet.details.merged
    header, body = split_at_header(sheet.place, sheet.records, header_row, columns, merged)
    table = table_under(sheet.place, header, body, totals)
    lines = set(table.lines)
    for line, column in sorted(sheet.details.uncalculated):
        if line in lines or line == header.line:
            raise Failed(
                f"{sheet.place}, cell {_address(column, line)}: the formula has no stored result",
                "Open the workbook in Excel and save it, which calculates it. In LibreOffice, "
                "press Ctrl+Shift+F9 before saving.",
            )
    if down := [each for each in merged if each.top in lines and each.bottom > each.top]:
        add_note(
            f"{sheet.place}: cells are merged at {listed(list(map(_range, down)))}, so only the "
            "first row has the value. If it is meant for every row, unmerge and fill them."
        )
    if hidden := sorted(sheet.details.hidden_rows & lines):
        add_note(f"{sheet.place}: read {row_numbers(hidden)} too, though hidden or filtered out.")
    return table


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Damage surfaces as any kind of exception, from zipfile, the XML parser or a library."""
    try:
        yield
    except (RunnerError, UnicodeEncodeError):
        raise
    except Exception as error:
        raise Failed(
            f"{path} is not a workbook, is damaged or has a password ({type(error).__name__})",
            "Save it again as an Excel workbook (.xlsx) without a password, or as CSV.",
        ) from error


def _sheets(path: Path, content: bytes) -> list[StoredSheet]:
    if content.startswith(OLD_OFFICE):
        from runner.data.xls_reader import xls_sheets

        return xls_sheets(content)
    if "content.xml" in unpacked(path, content).namelist():
        from runner.data.ods_reader import ods_sheets

        return ods_sheets(path, content)
    return xlsx_sheets(path, content)


def _named(path: Path, sheets: list[StoredSheet], name: str) -> StoredSheet:
    for sheet in sheets:
        if same_name(sheet.name, name):
            return sheet
    raise Failed(f"{path} has no sheet named {quoted(name)}", f"It has {_names(sheets)}.")


def _choose(path: Path, sheets: list[StoredSheet], columns: Collection[str]) -> StoredSheet:
    """A better match of columns decides nothing: it may be last month's sheet."""
    if len(sheets) == 1:
        return sheets[0]
    starts = {each: list(islice(without_empty(enumerate(each.rows(), 1)), 30)) for each in sheets}
    filled = [sheet for sheet in sheets if starts[sheet]]
    left = filled or sheets[:1]
    for is_likely in (
        lambda sheet: sheet.is_visible,
        lambda sheet: any(matches(starts[sheet], columns)),
        lambda sheet: any(len(row.filled) > 1 for row in starts[sheet]),
    ):
        left = list(filter(is_likely, left)) or left
    if len(left) > 1:
        raise Failed(
            f"{path} has several sheets with data: {_names(left)}",
            f"Say which, as in sheet: {quoted(left[0].name)}.",
        )
    if others := [sheet for sheet in filled if sheet is not left[0]]:
        add_note(
            f"{path}: chose the sheet {quoted(left[0].name)}, and not {_names(others)}. "
            "To confirm or change that, name the sheet."
        )
    return left[0]


def _names(sheets: list[StoredSheet]) -> str:
    return ", ".join(quoted(sheet.name) for sheet in sheets)


def _range(cells: MergedCells) -> str:
    return f"{_address(cells.left, cells.top)}:{_address(cells.right, cells.bottom)}"


def _address(column: int, line: int) -> str:
    return f"{get_column_letter(column)}{line}"

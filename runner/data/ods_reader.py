"""The sheets of an OpenDocument spreadsheet.

python-calamine gives the values. What it leaves out is taken from the file's XML: errors, the
zeros that a format adds, merged cells, and formulas with no result.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

from openpyxl.utils import get_column_letter
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from runner.base.errors import Failed
from runner.data.cells import MergedCells, SheetDetails, StoredSheet, cell_text, sums_own_column
from runner.data.xlsx_package import unpacked

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
# A few bytes can repeat a cell a billion times.
_MOST_CELLS = 20_000_000


@dataclass(slots=True)
class _Extras:
    details: SheetDetails = field(default_factory=SheetDetails)
    # Texts to use in place of the library's, by row and then by column.
    texts: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    width: int = 0


def ods_sheets(path: Path, content: bytes) -> list[StoredSheet]:
    extras = dict(_extras(path, unpacked(path, content).read("content.xml")))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return [
        StoredSheet(
            sheet.name,
            sheet.visible == SheetVisibleEnum.Visible,
            partial(_rows, book, sheet.name, extras[sheet.name]),
            partial(getattr, extras[sheet.name], "details"),
        )
        for sheet in book.sheets_metadata
    ]


def _rows(book: CalamineWorkbook, name: str, extras: _Extras) -> Iterator[list[str]]:
    for line, row in enumerate(book.get_sheet_by_name(name).to_python(skip_empty_area=False), 1):
        texts = extras.texts.get(line, {})
        yield [texts.get(column) or cell_text(value) for column, value in enumerate(row, 1)]


def _extras(path: Path, xml: bytes) -> Iterator[tuple[str, _Extras]]:
    extras, line = _Extras(), 1
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag == f"{_TABLE}table":
            yield element.attrib[f"{_TABLE}name"], extras
            extras, line = _Extras(), 1
        elif element.tag == f"{_TABLE}table-row":
            lines = range(line, line + _count(element, "rows-repeated"))
            for columns, cell in _filled_cells(element):
                extras.width = max(extras.width, columns[-1])
                if extras.width * lines[-1] > _MOST_CELLS:
                    raise Failed(f"{path} has a sheet of more than {_MOST_CELLS:,} cells")
                _take_in(extras, cell, lines, columns)
                if element.get(f"{_TABLE}visibility", "visible") != "visible":
                    extras.details.hidden_rows.update(lines)
            line = lines.stop
            element.clear()


def _filled_cells(row: Element) -> Iterator[tuple[range, Element]]:
    column = 1
    for cell in row:
        columns = range(column, column + _count(cell, "columns-repeated"))
        if f"{_OFFICE}value-type" in cell.attrib or f"{_TABLE}formula" in cell.attrib:
            yield columns, cell
        column = columns.stop


def _take_in(extras: _Extras, cell: Element, lines: range, columns: range) -> None:
    top, left = lines[0], columns[0]
    down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
    if down > 1 or across > 1:
        extras.details.merged.append(MergedCells(left, top, left + across - 1, top + down - 1))
    if formula := cell.get(f"{_TABLE}formula"):
        if f"{_OFFICE}value-type" not in cell.attrib and cell.find(f"{_TEXT}p") is None:
            extras.details.uncalculated.add((top, left))
        if sums_own_column(formula, get_column_letter(left), top):
            extras.details.sum_rows.add(top)
    if text := _better_text(cell):
        for line in lines:
            extras.texts[line].update(dict.fromkeys(columns, text))


def _better_text(cell: Element) -> str | None:
    paragraph = cell.find(f"{_TEXT}p")
    shown = "" if paragraph is None else "".join(paragraph.itertext())
    kind = cell.get(f"{_OFFICE}value-type")
    if cell.get(f"{_OFFICE}string-value") == "":
        return shown  # An error, such as #N/A.
    if cell.get(f"{_TABLE}formula") in ("of:=TRUE()", "of:=FALSE()"):
        return cell_text("TRUE" in cell.attrib[f"{_TABLE}formula"])
    if duration := re.fullmatch(r"PT(\d+)H(\d\d)M(\d\d)S", cell.get(f"{_OFFICE}time-value", "")):
        return ":".join(duration.groups())
    if kind not in ("float", "currency"):
        return None
    value = float(cell.attrib[f"{_OFFICE}value"])
    if re.fullmatch(r"\d[-\d ]*", shown) and float(re.sub(r"\D", "", shown)) == value:
        return cell_text(value, re.sub(r"\d", "0", shown)) if shown[0] == "0" else None
    # The decimal mark is the locale's, so three digits after a mark may be thousands.
    places = re.search(r"[.,](\d\d?|\d{4,})\D*$", shown)
    has_zeros = places and places[1].endswith("0") and "E+" not in shown and "E-" not in shown
    return cell_text(value, "0." + "0" * len(places[1])) if places and has_zeros else None


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))

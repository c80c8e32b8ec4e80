"""Putting rows into one sheet of a workbook. No cell written here is ever a formula."""

import re
from datetime import date, datetime
from decimal import Decimal
from html import escape
from pathlib import Path

from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import to_excel

from runner.base.errors import Failed
from runner.data.headers import find_header
from runner.data.numbers import StoredNumber, quoted
from runner.data.rows import Cells, OutputRows
from runner.data.values import as_text
from runner.data.workbooks import read_sheet, readable
from runner.data.xlsx_package import XlsxPackage

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_PLAIN_NUMBER = re.compile(r"(?!-0\.?0*\Z)-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_DATA = re.compile(r"<(\w+:|)sheetData\b[^>]*?(?:/>|>(.*)</\1sheetData>)", re.DOTALL)


def workbook_with(
    path: Path, rows: OutputRows, old: bytes, sheet: str | None, append: bool
) -> bytes:
    """`old` with the rows in one sheet, after or in place of those that it has."""
    if sheet is not None and not re.fullmatch(r"(?!')[^][:*?/\\\x00-\x1f]{1,31}(?<!')", sheet):
        raise Failed(
            f"{path}: {quoted(sheet)} cannot be a sheet's name",
            "A name has 1 to 31 characters, and none of [ ] : * ? / \\.",
        )
    with readable(path):
        package = XlsxPackage(path, old) if old else XlsxPackage.new(path, sheet or "Sheet1")
        cells, last = rows.with_header(), 0
        if old and append and (sheet is None or package.sheet_part(sheet)):
            found = read_sheet(path, old, sheet, rows.names)
            sheet = found.name
            if found.records:
                header = found.records[find_header(found.place, found.records, rows.names)]
                cells, last = rows.under(found.place, header.cells), found.records[-1].line
        name = sheet or "Sheet1"
        part = (last and package.sheet_part(name)) or package.empty_sheet(name)
        _check_limits(path, cells, last)
        _insert(package, part, cells, last)
        _extend_ranges(package, part, last, last + len(cells))
        package.recalculate_on_opening()
        return package.packed()


def _check_limits(path: Path, cells: Cells, last: int) -> None:
    if last + len(cells) > _MOST_ROWS or any(len(row) > _MOST_COLUMNS for row in cells):
        problem = f"a sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns"
    elif any(isinstance(c, str) and len(c) > _MOST_CHARACTERS for row in cells for c in row):
        problem = f"a cell holds {_MOST_CHARACTERS:,} characters"
    else:
        return
    raise Failed(f"cannot write {path}: {problem} at most", "Write a .csv or .json file instead.")


def _insert(package: XlsxPackage, part: str, cells: Cells, last: int) -> None:
    """Rows below `last` may exist already, with formats or formulas but no values."""
    xml = package.parts[part].decode()
    data = _DATA.search(xml)
    assert data is not None
    prefix = data[1]
    rows = _numbered(data[2] or "", f"{prefix}row")
    for number, values in enumerate(cells, last + 1):
        row = _numbered(rows.get(number, ""), f"{prefix}c")
        for column, value in enumerate(values, 1):
            if value is not None and value != "":
                cell = _cell(package, f"{get_column_letter(column)}{number}", value)
                row[column] = re.sub("</?", rf"\g<0>{prefix}", cell) if prefix else cell
        rows[number] = f'<{prefix}row r="{number}">{_joined(row)}</{prefix}row>'
    head = xml[: data.start()]
    if last:
        end = max(rows)
        head = re.sub(r'(dimension ref="\w+:[A-Z]+)\d+', rf"\g<1>{end}", head)
        head = re.sub(r'(dimension ref=")([A-Z]+)(\d+)"', rf'\1\2\3:\g<2>{end}"', head)
    else:
        head += _column_widths(cells)
    body = f"<{prefix}sheetData>{_joined(rows)}</{prefix}sheetData>"
    package.parts[part] = (head + body + xml[data.end() :]).encode()


def _numbered(xml: str, tag: str) -> dict[int, str]:
    """Rows by number or cells by column. One that does not say follows the one before."""
    found, number = {}, 0
    for element in re.finditer(rf"<{tag}\b([^>]*?)(?:/>|>.*?</{tag}>)", xml, re.DOTALL):
        place = re.search(r"""\sr=["']([A-Z]*)(\d+)""", element[1])
        if place:
            number = column_index_from_string(place[1]) if place[1] else int(place[2])
        else:
            number += 1
        found[number] = element[0]
    return found


def _joined(elements: dict[int, str]) -> str:
    return "".join(elements[number] for number in sorted(elements))


def _cell(package: XlsxPackage, place: str, value: object) -> str:
    text = as_text(value)
    if isinstance(value, bool):
        return f'<c r="{place}" t="b"><v>{value:d}</v></c>'
    if isinstance(value, date) and value.year > 1904 and not getattr(value, "tzinfo", None):
        shown = "yyyy-mm-dd hh:mm:ss" if isinstance(value, datetime) else "yyyy-mm-dd"
        serial = to_excel(value, package.epoch)  # type: ignore[no-untyped-call]
        return f'<c r="{place}" s="{package.style(shown, False)}"><v>{serial}</v></c>'
    if _is_number(value, text):
        shown = re.sub(r"\d", "0", re.sub(r"^-?\d+", "0", text))
        return f'<c r="{place}" s="{package.style(shown, False)}"><v>{text}</v></c>'
    # The apostrophe keeps it text even after someone edits the cell.
    style = package.style("General", text != text.strip() or text[0] in "=+-@" or "\r" in text)
    safe = escape(_NOT_XML.sub(lambda char: f"_x{ord(char[0]):04X}_", text), quote=False)
    return (
        f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{safe}</t></is></c>'
    )


def _is_number(value: object, text: str) -> bool:
    """Whether a number cell would give this very text back, and mean the same."""
    if not _PLAIN_NUMBER.fullmatch(text) or sum(map(str.isdigit, text)) > 15:
        return False
    known = isinstance(value, int | float | Decimal | StoredNumber)
    return known or not _MAYBE_THOUSANDS.fullmatch(text)


def _column_widths(cells: Cells) -> str:
    """Excel shows ### for a date or a number that does not fit."""
    widths: dict[int, int] = {}
    for row in cells[:200]:
        for column, value in enumerate(row, 1):
            widths[column] = max(widths.get(column, 12), min(60, len(str(value)) + 2))
    columns = (f'<col min="{n}" max="{n}" width="{w}" customWidth="1"/>' for n, w in widths.items())
    return f"<cols>{''.join(columns)}</cols>" if widths else ""


def _extend_ranges(package: XlsxPackage, part: str, last: int, new_last: int) -> None:
    """A filter or an Excel table that ended on the last row takes in the new ones."""
    ending = re.compile(
        rf'(<(?:\w+:)?(?:table|autoFilter)\b[^>]*\sref="\w+:[A-Z]+){last}"'.encode()
    )
    for name in (part, *package.related(part, "table").values()):
        if not re.search(rb'totalsRowCount="[1-9]', package.parts[name]):
            package.parts[name] = ending.sub(rb'\g<1>%d"' % new_last, package.parts[name])

"""Putting rows into one sheet of a workbook."""

import re
from pathlib import Path

from openpyxl.utils import column_index_from_string, get_column_letter

from runner.base.errors import Failed
from runner.data.decoding import check_size
from runner.data.headers import find_header
from runner.data.numbers import quoted
from runner.data.rows import Cells, OutputRows
from runner.data.total_words import says_only_total
from runner.data.totals import refuse_append_below_total
from runner.data.workbooks import Sheet, read_sheet, readable
from runner.data.xlsx_cells import cell_xml, column_widths
from runner.data.xlsx_package import XlsxPackage
from runner.data.xlsx_references import can_move_down, refuse_to_lose_named_table
from runner.data.zip_members import GrowingMember, archive_of

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_SHEET_NAME = re.compile(r"(?!')[^][:*?/\\\x00-\x1f\ufffe\uffff]{1,31}(?<!')")
_DATA = re.compile(r"<(\w+:|)sheetData\b[^>]*?(?:/>|>(.*)</\1sheetData>)", re.DOTALL)
_RANGE = re.compile(r'(<(?:\w+:)?(table|autoFilter)\b[^>]*\sref="\w+:[A-Z]+)(\d+)"')


def open_sheet(
    path: Path, rows: OutputRows, old: bytes, name: str | None, *, append: bool, keep_totals: bool
) -> "SheetWriter":
    """A writer that puts rows after those of a sheet in `old`, or in their place."""
    if name is not None and not _SHEET_NAME.fullmatch(name):
        raise Failed(
            f"{path}: {quoted(name)} cannot be a sheet's name",
            "A name has 1 to 31 characters, and none of [ ] : * ? / \\.",
        )
    with readable(path):
        package = XlsxPackage(path, old) if old else XlsxPackage.new(path, name or "Sheet1")
        package.recalculate_on_opening()
        if old and append and (name is None or package.sheet_part(name)):
            sheet = read_sheet(path, old, name, rows.names)
            if sheet.records:
                return _after_rows(path, package, sheet, rows.names, keep_totals)
            name = sheet.name
        name = name or "Sheet1"
        if part := package.sheet_part(name):
            refuse_to_lose_named_table(package, part, f"{path}, sheet {quoted(name)}")
        part = package.empty_sheet(name)
        widths = column_widths(rows.with_header()).encode()
        package.parts[part] = package.parts[part].replace(b"<sheetData", widths + b"<sheetData")
        return SheetWriter(path, package, part)


def _after_rows(
    path: Path, package: XlsxPackage, sheet: Sheet, names: list[str], keep_totals: bool
) -> "SheetWriter":
    part, records = package.sheet_part(sheet.name), sheet.records
    assert part is not None
    index = find_header(sheet.place, records, names)
    header, tables = (sheet.place, records[index].cells), package.tables(part)
    if len(tables) == 1 and tables[0].has_totals and tables[0].bottom >= records[-1].line:
        line = tables[0].bottom
        row_xml = _SheetXml(package.parts[part]).rows.get(line, "")
        is_merged = any(cells.bottom >= line for cells in sheet.details.merged)
        if is_merged or not can_move_down(package, part, sheet.name, line, row_xml):
            raise Failed(
                f"cannot append to {sheet.place}: the total in row {line} cannot be moved down",
                "It has merged cells, or a formula in it or about it uses addresses such as B5.",
                f"Use the table's names instead, as in SUM({tables[0].name}[Amount]).",
            )
        package.forget_formula_order()
        last = max(row.line for row in records if row.line < line)
        return SheetWriter(path, package, part, header, last, totals_line=line)
    if not keep_totals:
        refuse_append_below_total(sheet.place, records[index + 1 :])
    return SheetWriter(path, package, part, header, records[-1].line)


class _SheetXml:
    def __init__(self, content: bytes) -> None:
        xml = content.decode()
        data = _DATA.search(xml)
        assert data is not None
        self.prefix = data[1]
        # The sheet's size is optional, and would have to change with every row.
        self.head = re.sub(r"</?(?:\w+:)?dimension\b[^>]*>", "", xml[: data.start()])
        self.rows = _numbered(data[2] or "", f"{self.prefix}row")
        self.tail = xml[data.end() :]


class SheetWriter:
    """Can be used for one append after another: it compresses only the rows that are new."""

    def __init__(
        self,
        path: Path,
        package: XlsxPackage,
        part: str,
        header: tuple[str, list[str]] | None = None,
        last: int = 0,
        totals_line: int | None = None,
    ) -> None:
        """`header` is the sheet's place, for messages, and its names. Rows go below `last`."""
        self._path, self._package, self._part, self._header = path, package, part, header
        self._first_end = self._last = last
        self._totals_line = totals_line
        # Of the sheet's rows, `_xml` keeps those below the last, which have formats but no values.
        self._xml = xml = _SheetXml(package.parts[part])
        self._totals = xml.rows.pop(totals_line, "") if totals_line else ""
        done = {line: xml.rows.pop(line) for line in list(xml.rows) if line <= last}
        self._sheet = GrowingMember()
        self._sheet.extend(f"{xml.head}<{xml.prefix}sheetData>{_joined(done)}".encode())
        self._tables = {t.part: package.parts[t.part].decode() for t in package.tables(part)}
        # False once the sheet must be read again before another append.
        self.is_reusable = header is not None

    def check(self, rows: OutputRows) -> None:
        self._new_rows(rows)

    def workbook_with(self, rows: OutputRows) -> bytes:
        new_rows = self._new_rows(rows)
        self._sheet.extend(b"".join(new_rows))
        self._last += len(new_rows)
        if any(says_only_total(c) for row in rows.cells for c in row if isinstance(c, str)):
            self.is_reusable = False
        below = {line: row for line, row in self._xml.rows.items() if line > self._last}
        if self._totals_line:
            line = max(self._totals_line, self._last + 1)
            below[line] = re.sub(r"""(\sr=["'][A-Z]*)\d+""", rf"\g<1>{line}", self._totals)
        for part, xml in self._tables.items():
            self._package.parts[part] = _RANGE.sub(self._extended, xml).encode()
        tail = _RANGE.sub(self._extended, self._xml.tail)
        ending = f"{_joined(below)}</{self._xml.prefix}sheetData>{tail}"
        members = self._package.members({self._part: self._sheet.ending_with(ending.encode())})
        check_size(self._path, sum(member.size for member in members.values()), " once unpacked")
        return archive_of(members)

    def _new_rows(self, rows: OutputRows) -> list[bytes]:
        cells = rows.under(*self._header) if self._header else rows.with_header()
        _check_limits(self._path, cells, self._last + bool(self._totals_line))
        with readable(self._path):
            return [self._row(line, row) for line, row in enumerate(cells, self._last + 1)]

    def _row(self, line: int, values: list[object]) -> bytes:
        prefix = self._xml.prefix
        row = _numbered(self._xml.rows.get(line, ""), f"{prefix}c")
        for column, value in enumerate(values, 1):
            if value is not None and value != "":
                cell = cell_xml(self._package, f"{get_column_letter(column)}{line}", value)
                row[column] = re.sub("</?", rf"\g<0>{prefix}", cell) if prefix else cell
        return f'<{prefix}row r="{line}">{_joined(row)}</{prefix}row>'.encode()

    def _extended(self, found: re.Match[str]) -> str:
        """A filter or an Excel table that reached the last row takes in the new ones."""
        end = int(found[3])
        if end >= self._first_end:
            end = max(end, self._last + bool(self._totals_line and found[2] == "table"))
        return f'{found[1]}{end}"'


def _check_limits(path: Path, cells: Cells, last: int) -> None:
    texts = (cell for row in cells for cell in row if isinstance(cell, str))
    if last + len(cells) > _MOST_ROWS or any(len(row) > _MOST_COLUMNS for row in cells):
        problem = f"a sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns"
    # Excel counts an emoji as two characters.
    elif any(len(text.encode("utf-16-le")) > 2 * _MOST_CHARACTERS for text in texts):
        problem = f"a cell holds {_MOST_CHARACTERS:,} characters"
    else:
        return
    raise Failed(f"cannot write {path}: {problem} at most", "Write a .csv or .json file instead.")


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

"""Reading XLSX: each cell as the text that it stands for."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from runner.base.errors import Failed, RunnerError
from runner.data.decoding import check_size
from runner.data.headers import SourceRow, matches, without_empty
from runner.data.numbers import StoredNumber, quoted
from runner.data.values import as_text


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    place: str
    records: list[SourceRow]


def read_sheet(
    path: Path, content: bytes, name: str | None, columns: Collection[str], *, strict: bool = True
) -> Sheet:
    """With `strict`, a formula that has no stored result is an error; without, it is its text."""
    with _opened(path, content, results=True) as book:
        sheet = _named(path, book, name) if name is not None else _only_table(path, book, columns)
        title, blanks = sheet.title, set[tuple[int, int]]()
        rows = list(_rows(sheet, blanks))
    place = f"{path}, sheet {quoted(title)}"
    for cell in _formulas(path, content, title, blanks):
        if strict:
            raise Failed(
                f"{place}, cell {cell.coordinate}: the formula has no stored result",
                "Open the workbook in Excel or LibreOffice and save it, which calculates it.",
            )
        rows[cell.row - 1][1][cell.column - 1] = str(cell.value)
    return Sheet(title, place, list(without_empty(rows)))


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Damage surfaces as any kind of exception, from zipfile, the XML parser or openpyxl."""
    try:
        yield
    except RunnerError:
        raise
    except Exception as error:
        raise Failed(
            f"{path} is not an XLSX workbook, or is damaged ({type(error).__name__})",
            "Save it again as an Excel workbook (.xlsx) or as CSV.",
        ) from error


def unpacked(path: Path, content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_size(path, sum(part.file_size for part in archive.infolist()), " once unpacked")
    return archive


def same_name(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()


@contextmanager
def _opened(path: Path, content: bytes, *, results: bool) -> Iterator[Any]:
    with readable(path), warnings.catch_warnings(action="ignore"):
        unpacked(path, content)
        yield load_workbook(io.BytesIO(content), read_only=True, data_only=results)


def _named(path: Path, book: Any, name: str) -> Any:
    for sheet in book.worksheets:
        if same_name(sheet.title, name):
            return sheet
    raise Failed(f"{path} has no sheet named {quoted(name)}", f"It has {_titles(book.worksheets)}.")


def _only_table(path: Path, book: Any, columns: Collection[str]) -> Any:
    """Hidden sheets, empty ones and notes give way to a table; expected columns choose too."""
    if len(book.worksheets) == 1:
        return book.worksheets[0]
    ranks = [_rank(sheet, columns) for sheet in book.worksheets]
    best = [sheet for sheet, rank in zip(book.worksheets, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1 and max(ranks)[0]:
        raise Failed(
            f"{path} has several sheets with data: {_titles(best)}",
            f"Say which, as in sheet: {quoted(best[0].title)}.",
        )
    return best[0]


def _rank(sheet: Any, columns: Collection[str]) -> tuple[bool, bool, int, bool, bool]:
    records = list(islice(without_empty(_rows(sheet, set())), 30))
    return (
        bool(records),
        sheet.sheet_state == "visible",
        max(matches(records, columns), default=0),
        any(len(row.filled) > 1 for row in records),
        len(records) > 1,
    )


def _titles(sheets: list[Any]) -> str:
    return ", ".join(quoted(sheet.title) for sheet in sheets)


def _rows(sheet: Any, blanks: set[tuple[int, int]]) -> Iterator[tuple[int, list[str]]]:
    """Adds to `blanks` each cell that is in the file but has no value: it may be a formula."""
    sheet.reset_dimensions()  # Some programs store wrong ones.
    for line, row in enumerate(sheet.iter_rows(), 1):
        for cell in row:
            if cell.value is None and cell.data_type == "n" and hasattr(cell, "row"):
                blanks.add((cell.row, cell.column))
        yield line, [_text(cell) for cell in row]


def _formulas(path: Path, content: bytes, title: str, among: set[tuple[int, int]]) -> list[Any]:
    if not among:
        return []
    with _opened(path, content, results=False) as book:
        book[title].reset_dimensions()
        cells = (cell for row in book[title].iter_rows() for cell in row)
        return [c for c in cells if c.data_type == "f" and (c.row, c.column) in among]


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            # Spaces round a cell are a slip, unless an apostrophe asked for the text as it is.
            text = unescape(value)
            return text if cell.style_array.quotePrefix else text.strip().replace("\r\n", "\n")
        case bool():
            return as_text(value)
        case int() | float():
            return _number(value, cell.number_format)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return as_text(value)


def _number(value: int | float, number_format: str) -> str:
    """Excel's 15 digits, padded with the zeros that the cell shows, and never rounded to them."""
    text = as_text(Decimal(f"{value:.15g}") if isinstance(value, float) else value)
    pattern = re.sub(r'"[^"]*"|\[[^\]]*\]|[_*].|\\', "", number_format).split(";")[0]
    if re.fullmatch(r"0[-0 ]*0", pattern) and text.isdigit():
        digits = text.zfill(pattern.count("0"))
        fits = len(digits) == pattern.count("0")
        return pattern.replace("0", "{}").format(*digits) if fits else digits
    if (places := re.search(r"\.(0+)", pattern)) and not re.search(r"[%eE]", pattern):
        whole, _, fraction = text.partition(".")
        text = f"{whole}.{fraction.ljust(len(places[1]), '0')}"
    return StoredNumber(text)

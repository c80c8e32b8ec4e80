"""Writing CSV and TSV."""

import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from runner.data.csv_injection import defuse
from runner.data.csv_reader import read_delimited
from runner.data.decoding import Decoded
from runner.data.rows import Cells, OutputRows
from runner.data.source_rows import SourceRow
from runner.data.values import as_text

# Any mark that a reader might take for the separator, and spaces that it would drop.
_NEEDS_QUOTES = re.compile(r'[",;\t|\r\n\x1a]|^[\s\ufeff]|[\s\ufeff]$')


def delimited_lines(path: Path, rows: OutputRows, existing: Decoded) -> str:
    """What to put after `existing`: in its column order, separator and decimal mark."""
    found = read_delimited(path, existing, columns=rows.names)
    if not found:
        return _lines(rows.with_header(), "\t" if path.suffix.lower() == ".tsv" else ",")
    cells = rows.under(str(path), found.header.cells)
    if found.separator != "," and _has_decimal_commas(found.body):
        cells = [[_with_comma(cell) for cell in row] for row in cells]
    return _lines(cells, found.separator)


def _lines(cells: Cells, separator: str) -> str:
    return "".join(separator.join(_cell(c, separator) for c in row) + "\n" for row in cells)


def _cell(value: object, separator: str) -> str:
    text = "" if value is None else defuse(as_text(value))
    if separator != "," and re.fullmatch(r"-?\d+,\d+", text):
        return text
    if _NEEDS_QUOTES.search(text) or separator in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def _has_decimal_commas(body: Sequence[SourceRow]) -> bool:
    marks = {
        number[1]
        for row in body[-50:]
        for cell in row.cells
        if (number := re.fullmatch(r"-?\d+(?:[.,]\d{3})*([.,])\d\d?", cell))
    }
    return marks == {","}


def _with_comma(cell: object) -> object:
    return as_text(cell).replace(".", ",") if isinstance(cell, Decimal | float) else cell

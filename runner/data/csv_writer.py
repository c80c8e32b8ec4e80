"""Writing CSV and TSV."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from runner.base.errors import Failed
from runner.data.csv_injection import defuse
from runner.data.csv_reader import split_rows
from runner.data.decoding import Decoded
from runner.data.headers import find_header
from runner.data.rows import Cells, OutputRows
from runner.data.source_rows import SourceRow
from runner.data.total_words import says_only_total
from runner.data.totals import refuse_append_below_total
from runner.data.values import as_text

# Any mark that a reader might take for the separator, and spaces that it would drop.
_NEEDS_QUOTES = re.compile(r'[",;\t|\r\n\x1a]|^[\s\ufeff]|[\s\ufeff]$')


def new_csv(path: Path, rows: OutputRows) -> str:
    return _lines(rows.with_header(), "\t" if path.suffix.lower() == ".tsv" else ",")


@dataclass(slots=True)
class CsvLayout:
    """What new rows must share with a file's: the column order, separator and decimal mark."""

    path: Path
    separator: str
    header: list[str]
    decimal_marks: set[str]

    @classmethod
    def of(
        cls, path: Path, existing: Decoded, names: list[str], keep_totals: bool
    ) -> "CsvLayout | None":
        """None for a file with nothing in it."""
        separator, records = split_rows(path, existing, columns=names)
        if not records:
            return None
        header, *body = records[find_header(str(path), records, names) :]
        if not keep_totals:
            refuse_append_below_total(str(path), body)
        return cls(path, separator, header.cells, _decimal_marks(body[-50:]))

    def lines(self, rows: OutputRows) -> str:
        cells = rows.under(str(self.path), self.header)
        if self.separator != "," and self.decimal_marks == {","}:
            cells = [[_with_comma(cell) for cell in row] for row in cells]
        return _lines(cells, self.separator)

    def take_in(self, added: str) -> bool:
        """Learn from new lines. False if they can only be judged with the whole file."""
        try:
            _, rows = split_rows(self.path, Decoded(added, "utf-8"), self.separator)
        except Failed:
            return False
        self.decimal_marks |= _decimal_marks(rows)
        return not any(says_only_total(cell) for row in rows for cell in row.cells)


def _lines(cells: Cells, separator: str) -> str:
    return "".join(separator.join(_cell(c, separator) for c in row) + "\n" for row in cells)


def _cell(value: object, separator: str) -> str:
    text = "" if value is None else defuse(as_text(value))
    if separator != "," and re.fullmatch(r"-?\d+,\d+", text):
        return text
    if _NEEDS_QUOTES.search(text) or separator in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def _decimal_marks(rows: Sequence[SourceRow]) -> set[str]:
    return {
        number[1]
        for row in rows
        for cell in row.cells
        if (number := re.fullmatch(r"-?\d+(?:[.,]\d{3})*([.,])\d\d?", cell))
    }


def _with_comma(cell: object) -> object:
    return as_text(cell).replace(".", ",") if isinstance(cell, Decimal | float) else cell

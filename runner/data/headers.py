"""Finding the header among a file's first rows, and making a table of what is under it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise, zip_longest
from typing import NamedTuple

from runner.base.errors import Failed
from runner.data.numbers import parse_number, quoted
from runner.data.tables import Table, column_key, column_names

SAMPLE = 200
_NUMBER = re.compile(r"[-+(]?[$€£¥]? ?\d[\d.,' ]*(?: ?[%$€£¥])?\)?")
_TOTAL = re.compile(r"(?i)(?:(?:grand )?totals?|sum|summe|gesamt(?:summe)?|totaal|totale) ?:?")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[T ][\d:.]+)?")


class SourceRow(NamedTuple):
    """A row that is not empty. `after_gap`: the one before it was."""

    line: int
    cells: list[str]
    after_gap: bool = False

    @property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell]

    def __str__(self) -> str:
        return f"row {self.line} ({quoted(', '.join(filter(None, self.cells)))})"


def without_empty(rows: Iterable[tuple[int, list[str]]]) -> Iterable[SourceRow]:
    gap = False
    for line, cells in rows:
        if any(cells):
            yield SourceRow(line, cells, gap)
        gap = not any(cells)


def matches(records: Sequence[SourceRow], columns: Collection[str]) -> list[int]:
    """How many of the expected columns each of the first records names."""
    wanted = set(map(column_key, columns))
    return [len(wanted & set(map(column_key, row.cells))) for row in records[:30] if wanted]


def find_header(
    place: str, records: Sequence[SourceRow], header_row: str | None, columns: Collection[str]
) -> int:
    """The header's index in `records`, which must not be empty."""
    if header_row is not None:
        return _index_of_row(place, records, header_row)
    counts = matches(records, columns)
    named = counts.index(max(counts)) if any(counts) else None
    if named is not None and counts[named] >= min(2, len(records[named].cells)):
        return named
    candidates = _candidates(records[:SAMPLE])
    if named is not None and named in candidates:
        return named
    first = records[candidates[0]]
    if len(candidates) > 1:
        second = records[candidates[1]]
        raise Failed(
            f"{place}: the header could be {first} or {second}",
            f"Say which, with header_row: {first.line} or header_row: {second.line}.",
        )
    if _looks_like_data(first, records[candidates[0] + 1 : candidates[0] + 2]):
        raise Failed(
            f"{place}: {first} looks like data, not like a header",
            f"Add a row of column names, or if that is one, say header_row: {first.line}.",
        )
    return candidates[0]


def table_under(header: SourceRow, records: Sequence[SourceRow]) -> Table:
    """Left out: columns with neither name nor value, repeats of the header, a row of totals."""
    body = [row for row in records if row.cells != header.cells or len(header.filled) == 1]
    if body and _is_total(body[-1], body[:-1]):
        body.pop()
    width = max(len(row.cells) for row in (header, *body))
    names = column_names(header.cells, width)
    unused = [
        names[index]
        for index in set(range(width)) - set(header.filled)
        if not any(index < len(row.cells) and row.cells[index] for row in body)
    ]
    rows = [dict(zip_longest(names, row.cells, fillvalue="")) for row in body]
    for name in unused:
        names.remove(name)
        for row in rows:
            del row[name]
    return Table(names, rows, [row.line for row in body])


def _is_total(row: SourceRow, above: Sequence[SourceRow]) -> bool:
    """The word alone proves nothing, since a supplier may be called Total: the sums must agree."""
    label, *rest = row.filled
    if not _TOTAL.fullmatch(row.cells[label]) or not rest:
        return False
    if any(_value_type(row.cells[index]) != "number" for index in rest):
        return False
    return any(
        _adds_up(row.cells[index], [o.cells[index] for o in above if index in o.filled], mark)
        for index in rest
        for mark in ".,"
    )


def _adds_up(total: str, parts: list[str], mark: str) -> bool:
    with suppress(Failed):
        difference = parse_number(total, mark) - sum(parse_number(part, mark) for part in parts)
        return bool(parts) and abs(difference) < 0.005
    return False


def _index_of_row(place: str, records: Sequence[SourceRow], header_row: str) -> int:
    for index, record in enumerate(records):
        if str(record.line) == str(header_row).strip():
            return index
    raise Failed(
        f"{place}: header_row is {quoted(str(header_row))}, but no row of that number has any text",
        f"Rows count from 1. The first with text is {records[0]}.",
    )


def _candidates(records: Sequence[SourceRow]) -> list[int]:
    """The one row that can be the header, or the two that might."""
    usage = Counter(index for row in records for index in row.filled)
    if len(usage) == 1:
        return _single_column(records)
    start = next((i for i in range(len(records)) if not _is_title(records[i:])), 0)
    offsets = _after_details_block(records[start:]) or _under_group_names(records[start:]) or [0]
    return [start + offset for offset in offsets]


def _after_details_block(records: Sequence[SourceRow]) -> list[int]:
    """The candidates if a block of details and an empty row come before the table."""
    index = next((i for i, row in enumerate(records[:13]) if i and row.after_gap), None)
    if index is None:
        return []
    first, header, body = records[0], records[index], records[index + 1 :]
    if not _could_be_header(header, body) or header.cells == first.cells:
        return []
    block_width = max(len(row.filled) for row in records[:index])
    if len(header.filled) > block_width and len(first.filled) < 3:
        return [index]
    if not _has_values_under(header, body):
        return []
    return [index] if _has_values(first) else [0, index]


def _under_group_names(records: Sequence[SourceRow]) -> list[int]:
    """The candidates if the first row may only group the names in the second."""
    if len(records) < 2 or not _could_be_header(records[1], records[2:]):
        return []
    first, second, *body = records
    unnamed = set(second.filled) - set(first.filled)
    if unnamed and _has_values(first):
        return [1]
    if len(unnamed) > 1 or (unnamed and _has_values_under(second, body)):
        return [0, 1]
    return []


def _single_column(records: Sequence[SourceRow]) -> list[int]:
    """Only an empty row can set a title apart, and it might as well follow the header."""
    start = next((i for i, row in enumerate(records) if not re.match(r"# .*:", row.cells[0])), 0)
    if start:
        return [start]
    gaps = [index for index, row in enumerate(records) if index and row.after_gap]
    if gaps[:1] != [1] or len(gaps) == len(records) - 1:
        return [0]
    return [0] if re.search(r"[\d@]", "".join(records[1].cells)) else [0, 1]


def _is_title(records: Sequence[SourceRow]) -> bool:
    """Whether the first record is a title, a comment or a `Label:` and its value."""
    row, below = records[0], records[1:]
    texts = [cell for cell in row.cells if cell]
    widest = max((len(other.filled) for other in below), default=0)
    if len(texts) == 1:
        # The one name of a table whose other column has none sits right above the values.
        return widest > 1 and not (_has_values(below[0]) and len(below[0].filled) == widest)
    if texts[0].startswith("# "):
        return widest > 1 and (len(texts) < widest or not _has_values(below[0]))
    return len(texts) == 2 and texts[0].endswith(":") and not texts[1].endswith(":") and widest > 1


def _could_be_header(row: SourceRow, below: Sequence[SourceRow]) -> bool:
    """Whether `row` holds only names, and one for each column in use below it."""
    used = {index for other in below for index in other.filled}
    return bool(below) and not _has_values(row) and used <= set(row.filled)


def _has_values(row: SourceRow) -> bool:
    return any(map(_value_type, row.cells))


def _has_values_under(row: SourceRow, below: Sequence[SourceRow]) -> bool:
    return any(
        all(index < len(other.cells) and _value_type(other.cells[index]) for other in below[:5])
        for index in row.filled
    )


def _looks_like_data(row: SourceRow, below: Sequence[SourceRow]) -> bool:
    """Whether the next row has numbers or dates where this one has. Years may be names."""
    counted = [int(cell) for cell in row.cells if cell.isdecimal() and len(cell) < 5]
    series = len(counted) > 1 and {b - a for a, b in pairwise(counted)} in ({1}, {-1})
    return any(
        _value_type(cell) and _value_type(cell) == _value_type(under)
        for other in below
        for cell, under in zip(row.cells, other.cells, strict=False)
        if not (cell.isdecimal() and (series or re.fullmatch(r"(19|20)\d\d", cell)))
    )


def _value_type(cell: str) -> str | None:
    if _DATE.fullmatch(cell):
        return "date"
    return "number" if _NUMBER.fullmatch(cell) else None

"""Finding the header among a file's first rows, and making a table of what is under it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, zip_longest

from runner.base.errors import Failed
from runner.data.cells import MergedCells
from runner.data.notes import add_note, row_numbers
from runner.data.numbers import quoted
from runner.data.source_rows import SourceRow
from runner.data.tables import Table, column_key, column_names
from runner.data.totals import without_totals

SAMPLE = 200
_NUMBER = re.compile(r"[-+(]?[$€£¥]? ?\d[\d.,' \xa0]*(?:[%$€£¥]|(?<=\s)[A-Z]{3})?\)?")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[T ][\d:.]+)?")


def matches(records: Sequence[SourceRow], columns: Collection[str]) -> list[int]:
    """How many of the expected columns each of the first records names."""
    wanted = set(map(column_key, columns))
    return [len(wanted & set(map(column_key, row.cells))) for row in records[:30] if wanted]


def split_at_header(
    place: str,
    records: Sequence[SourceRow],
    header_row: str | None,
    columns: Collection[str],
    merged: Sequence[MergedCells] = (),
) -> tuple[SourceRow, Sequence[SourceRow]]:
    """The header, and the rows under it. `records` must not be empty."""
    if header_row is not None:
        indexes = [_index_of_row(place, records, line) for line in header_lines(place, header_row)]
        return _joined([records[index] for index in indexes], merged), records[indexes[-1] + 1 :]
    index = find_header(place, records, columns)
    header, body = records[index], records[index + 1 :]
    if _has_second_row(header, body):
        raise Failed(
            f"{place}: row {body[0].line} could be a second row of the header, or a record",
            f"Say which, with header_row: [{header.line}, {body[0].line}] to join the two, "
            f"or header_row: {header.line}.",
        )
    if index:
        add_note(
            f"{place}: took row {header.line} as the header, and left out what is above it. "
            f"To confirm that, give header_row: {header.line}."
        )
    return header, body


def header_lines(place: str, header_row: str) -> list[int]:
    """The option is `3`, or for several rows `1,2` or `[1, 2]`."""
    parts = re.split(r"[,\s]+", str(header_row).strip(" []"))
    lines = [int(part) for part in parts if re.fullmatch(r"[0-9]{1,9}", part)]
    if len(lines) < len(parts) or any(b != a + 1 for a, b in pairwise(lines)):
        raise Failed(
            f"{place}: header_row cannot be {quoted(str(header_row))}",
            "Give a row's number, or the numbers of rows that follow each other, such as [1, 2].",
        )
    return lines


def find_header(place: str, records: Sequence[SourceRow], columns: Collection[str]) -> int:
    """The index in `records` of the row that names the columns."""
    counts = matches(records, columns)
    named = counts.index(max(counts)) if any(counts) else None
    if named is not None and counts[named] >= min(2, len(records[named].cells)):
        # An earlier row that names a column too may be the header of another table.
        rivals = [
            i for i in range(named) if counts[i] and _is_rival(records[i:named], records[named])
        ]
        candidates = [*rivals[:1], named]
    else:
        candidates = _candidates(records[:SAMPLE])
        if named in candidates:
            return named
    first = records[candidates[0]]
    if len(candidates) > 1:
        a, b = first.line, records[candidates[1]].line
        both = f" To join the two, give header_row: [{a}, {b}]." if b == a + 1 else ""
        raise Failed(
            f"{place}: the header could be row {a} or row {b}",
            f"Say which, with header_row: {a} or header_row: {b}.{both}",
        )
    below = records[candidates[0] + 1 : candidates[0] + 2]
    if candidates[0] != named and _looks_like_data(first, below):
        raise Failed(
            f"{place}: row {first.line} looks like data, not like a header",
            f"Add a row of column names, or if that is one, say header_row: {first.line}.",
        )
    return candidates[0]


def table_under(
    place: str, header: SourceRow, records: Sequence[SourceRow], totals: str | None
) -> Table:
    """Left out: columns with neither name nor value, repeats of the header, and totals."""
    repeats = {row.line for row in records if row.cells == header.cells and len(row.filled) > 1}
    if repeats:
        add_note(f"{place}: left out {row_numbers(sorted(repeats))}, where the header is repeated.")
    body = without_totals(place, [row for row in records if row.line not in repeats], totals)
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


def _index_of_row(place: str, records: Sequence[SourceRow], line: int) -> int:
    for index, record in enumerate(records):
        if record.line == line:
            return index
    raise Failed(
        f"{place}: header_row is {line}, but no row of that number has any text",
        f"Rows count from 1. The first with text is row {records[0].line}.",
    )


def _joined(rows: Sequence[SourceRow], merged: Sequence[MergedCells]) -> SourceRow:
    """`Amount` over `Net` and `Tax` gives `Amount Net` and `Amount Tax`."""
    width = max(len(row.cells) for row in rows)
    levels = [row.cells + [""] * (width - len(row.cells)) for row in rows]
    for row, (upper, lower) in zip(rows, pairwise(levels), strict=False):
        spans = [range(each.left, each.right) for each in merged if each.top == row.line]
        for index in range(1, width):
            # With no merged cells to go by, a group reaches as far as the names under it.
            grouped = any(index in s for s in spans) if spans else lower[index - 1] and lower[index]
            if grouped and not upper[index]:
                upper[index] = upper[index - 1]
    names = [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]
    return SourceRow(rows[-1].line, names)


def _has_second_row(header: SourceRow, body: Sequence[SourceRow]) -> bool:
    """Whether the next row has only names, stands over values, and fits no record's shape."""
    if len(body) < 2 or _has_values(body[0]) or not _has_values_under(body[0], body[1:]):
        return False
    names_more = set(body[0].filled) - set(header.filled)
    return bool(names_more) or body[0].filled[0] > body[1].filled[0]


def _is_rival(rows: Sequence[SourceRow], header: SourceRow) -> bool:
    """Whether the first of `rows` could head a table as wide as `header`'s."""
    first, *body = rows
    is_wide = len(first.filled) >= len(header.filled)
    return bool(body) and is_wide and not _has_values(first) and not first.cells[0].endswith(":")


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

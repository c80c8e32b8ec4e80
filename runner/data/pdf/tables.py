"""The one table of a PDF that a step means, under the same rules as any other table."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from runner.base.errors import Failed
from runner.data.headers import table_under
from runner.data.notes import add_note
from runner.data.numbers import quoted
from runner.data.pdf.captions import caption_key
from runner.data.pdf.figures import FigureKind, figure_kind, is_currency, names_item_column
from runner.data.pdf.page import UNKNOWN, Page
from runner.data.pdf.table_rows import PrintedRow, rows_of
from runner.data.pdf.table_search import FoundTable, find_tables, stray_row
from runner.data.source_rows import SourceRow
from runner.data.tables import Table
from runner.data.total_words import mentions_total, says_only_total
from runner.data.totals import find_totals, keeps_totals

_USE_LAYOUT = "See the page with read: layout, and take the values from that with extract."


def table_of(
    path: Path,
    pages: Sequence[Page],
    column: str | None,
    totals: str | None,
    hints: Collection[str],
) -> Table:
    """`column` must be in the table's header. `hints` are names that may be, and help to choose."""
    found = find_tables(pages)
    table = _having(path, found, column) if column else _main_table(path, found, hints)
    if page := stray_row(table, pages, [each for each in found if _lists_records(each)]):
        raise Failed(
            f"{path}, page {page.number}, has a line that may or may not be a row of "
            f"{_described(table)}",
            _USE_LAYOUT,
        )
    names, rows = rows_of(table)
    if not keeps_totals(str(path), totals):
        rows = _without_summary(path, rows)
    if totals is None:
        _refuse_rows_after_total(path, rows)
    # The header is row 1, as in a spreadsheet.
    for number, row in enumerate(rows, 2):
        has_unknown = any(UNKNOWN in cell for cell in row.cells)
        if doubt := "a character gives no text" if has_unknown else row.doubt:
            raise Failed(
                f"{path}, page {row.page}: in row {number} of the table, {doubt}", _USE_LAYOUT
            )
    records = [SourceRow(number, row.cells) for number, row in enumerate(rows, 2)]
    return table_under(str(path), SourceRow(1, names), records, totals)


def _having(path: Path, found: Sequence[FoundTable], column: str) -> FoundTable:
    having = [table for table in found if caption_key(column) in table.header.key]
    if len(having) != 1:
        how_many = "more than one table" if having else "no table"
        raise Failed(
            f"{path} has {how_many} with the column {quoted(column)}",
            *(f"There is {_described(table)}." for table in (having or found)[:8]),
            "Name a column that only one table has, or the page, as in pages: 1.",
        )
    return having[0]


def _main_table(path: Path, found: Sequence[FoundTable], hints: Collection[str]) -> FoundTable:
    """Addresses and lists of captions also stand in columns, and give way to a real table."""
    wanted = set(map(caption_key, hints))
    named = [table for table in found if wanted & set(table.header.key)]
    lists = [table for table in named or found if _lists_records(table)]
    candidates = lists or [table for table in named or found if _is_set_as_a_table(table)]
    if not candidates:
        raise Failed(
            f"{path} has no table that can be told from other text",
            *(f"It may be {_described(table)}." for table in found[:4]),
            "Name one of its columns, as in read: {table: Amount}." if found else _USE_LAYOUT,
        )
    if len(candidates) > 1:
        raise Failed(
            f"{path} has {len(candidates)} tables",
            *(f"There is {_described(table)}." for table in candidates[:8]),
            "Name a column of the one to read, as in read: {table: Amount}.",
        )
    if any(_is_set_as_a_table(table) for table in found if table is not candidates[0]):
        add_note(
            f"{path}: read {_described(candidates[0])}. "
            "To choose a table, name one of its columns, as in read: {table: Amount}."
        )
    return candidates[0]


def _lists_records(table: FoundTable) -> bool:
    header = table.header
    if table.has_figures and any(names_item_column(column.name) for column in header.columns):
        return True
    _, rows = rows_of(table)
    if header.is_ruled and header.stands_out and len(rows) > 1 and len(header.columns) > 2:
        return True
    kinds = Counter(
        (column, kind)
        for row in rows
        for column, cell in enumerate(row.cells)
        if (kind := figure_kind(cell)) in (FigureKind.NUMBER, FigureKind.DATE)
    )
    has_uniform_column = max(kinds.values(), default=0) >= max(2, 0.75 * len(rows))
    return has_uniform_column and _is_set_as_a_table(table)


def _is_set_as_a_table(table: FoundTable) -> bool:
    header = table.header
    if any(column.name.endswith(":") for column in header.columns) and not header.is_ruled:
        return False
    if not header.is_ruled and rows_of(table)[0].count("") > 1:
        # Its rows have other columns than its header, so that is probably none.
        return False
    is_regular = len(table.shapes) == 1 and table.shapes.total() > 1
    return header.stands_out or is_regular or (table.has_figures and len(header.columns) > 2)


def _described(table: FoundTable) -> str:
    names = ", ".join(column.name for column in table.header.columns if column.name)
    return f"the table on page {table.parts[0].page.number} with the columns {quoted(names)}"


def _without_summary(path: Path, rows: list[PrintedRow]) -> list[PrintedRow]:
    """An invoice ends in a block such as Subtotal, VAT and Total, of which none is a record."""
    fullest = max(len(_filled(row)) for row in rows)
    first = len(rows)
    while first > 1 and _is_caption_with_amounts(rows[first - 1], fullest):
        first -= 1
    # The block starts with a total, or with a caption that leaves the first column empty.
    totals = find_totals([SourceRow(index, row.cells) for index, row in enumerate(rows)])
    margin = max((_first_filled(row) for row in rows[:first] if len(_filled(row)) > 1), default=0)
    starts = [i for i in range(first, len(rows)) if i in totals or _first_filled(rows[i]) > margin]
    block = rows[starts[0] :] if starts else []
    if len(block) < 2 or not any(mentions_total(cell) for row in block for cell in row.cells):
        return rows
    add_note(
        f"{path}: left out the {len(block)} rows of totals that end the table, from row "
        f"{starts[0] + 2} on. To read every row, give totals: keep."
    )
    return rows[: starts[0]]


def _is_caption_with_amounts(row: PrintedRow, fullest: int) -> bool:
    cells = _filled(row)
    others = [c for c in cells if figure_kind(c) is not FigureKind.NUMBER and not is_currency(c)]
    return len(others) <= 1 and (len(cells) < fullest or fullest == 2)


def _filled(row: PrintedRow) -> list[str]:
    return [cell for cell in row.cells if cell]


def _refuse_rows_after_total(path: Path, rows: Sequence[PrintedRow]) -> None:
    """A payment or a deposit under the total can look just like a line of the invoice."""
    last = rows[-1]
    if any(map(mentions_total, last.cells)):
        return
    for number, row in enumerate(rows, 2):
        is_sparser = row.cells.count("") > last.cells.count("")
        if row.page == last.page and is_sparser and any(map(says_only_total, row.cells)):
            raise Failed(
                f"{path}, page {row.page}: the table goes on after a total in row {number}",
                "To read the rows after it as records, give totals: drop, or totals: keep.",
            )


def _first_filled(row: PrintedRow) -> int:
    return next((index for index, cell in enumerate(row.cells) if cell), 0)

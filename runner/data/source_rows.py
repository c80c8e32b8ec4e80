"""The rows of a file, before it is known which are titles, headers, records or totals."""

from collections.abc import Iterable
from typing import NamedTuple


class SourceRow(NamedTuple):
    """A row that is not empty. Messages give only its number: any cell may be a password."""

    line: int
    cells: list[str]
    # Whether the row before it was empty.
    after_gap: bool = False
    # Whether a workbook has a formula in it that adds up the formula's own column.
    is_sum_formula: bool = False

    @property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell]


def without_empty(rows: Iterable[tuple[int, list[str]]]) -> Iterable[SourceRow]:
    gap = False
    for line, cells in rows:
        if any(cells):
            yield SourceRow(line, cells, gap)
        gap = not any(cells)

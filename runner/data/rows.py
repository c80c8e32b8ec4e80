"""A value as rows to write, each cell under its column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from runner.base.errors import Failed
from runner.data.numbers import quoted
from runner.data.tables import column_key, column_names
from runner.data.values import as_text

Cells = list[list[object]]


@dataclass(frozen=True, slots=True)
class OutputRows:
    """Rows given as lists have no `names`, and go by position."""

    names: list[str]
    cells: Cells

    @classmethod
    def of(cls, place: str, value: object) -> "OutputRows":
        """A mapping or a flat list is one row; a list of either is several."""
        if not isinstance(value, Mapping | list | tuple):
            raise Failed(
                f"{place} takes a row or a list of rows, not a single value",
                'A row maps columns to values: {Number: "{{ number }}", Total: "{{ total }}"}.',
            )
        items = [value] if isinstance(value, Mapping) else list(value)
        if all(isinstance(item, Mapping) for item in items):
            keys = list(dict.fromkeys(key for item in items for key in item))
            rows = cls(list(map(as_text, keys)), [[row.get(key) for key in keys] for row in items])
        elif all(isinstance(item, list | tuple) for item in items):
            rows = cls([], [list(item) for item in items])
        else:
            rows = cls([], [items])
        rows._check_flat(place)
        return rows

    def with_header(self) -> Cells:
        return [list(self.names), *self.cells] if self.names else self.cells

    def under(self, place: str, header: Sequence[str]) -> Cells:
        """The cells in the order of an existing header. None may be left over."""
        if not self.names:
            widest = max(map(len, self.cells), default=0)
            if widest > len(header):
                raise Failed(f"{place} has {len(header)} columns, but a row has {widest} cells")
            return [row + [None] * (len(header) - len(row)) for row in self.cells]
        columns = column_names(list(header))
        # A first row that has none of the names may be data, which must not be quoted.
        is_header = bool(set(map(column_key, columns)) & set(map(column_key, self.names)))
        positions = [_position(place, name, columns, is_header) for name in self.names]
        placed: Cells = [[None] * len(header) for _ in self.cells]
        for row, source in zip(placed, self.cells, strict=True):
            for position, cell in zip(positions, source, strict=True):
                if cell is not None and row[position] is not None:
                    raise Failed(f"{place}: a row has two values for {quoted(columns[position])}")
                row[position] = row[position] if cell is None else cell
        return placed

    def _check_flat(self, place: str) -> None:
        for number, row in enumerate(self.cells, 1):
            for index, cell in enumerate(row):
                if isinstance(cell, Mapping | list | tuple):
                    column = quoted(self.names[index]) if self.names else index + 1
                    raise Failed(
                        f"{place}: row {number}, column {column} holds several values",
                        'Make one text of them, with join(", ") or tojson, or write a .json file.',
                    )


def _position(place: str, name: str, columns: list[str], is_header: bool) -> int:
    if name in columns:
        return columns.index(name)
    alike = [i for i, column in enumerate(columns) if column_key(column) == column_key(name)]
    if len(alike) != 1:
        raise Failed(
            f"{place} has {'more than one' if alike else 'no'} column like {quoted(name)}",
            *([f"Its columns are {', '.join(map(quoted, columns))}."] if is_header else []),
            "Use one of those, add the column to the file, or write to a new file.",
        )
    return alike[0]

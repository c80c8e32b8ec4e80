"""Inputs, outputs and observed values: rows as a table, and anything else as text."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

_MOST_ROWS, _MOST_COLUMNS = 20, 16


@dataclass(frozen=True, slots=True)
class TablePreview:
    columns: list[str]
    rows: list[list[str]]
    more_rows: int
    more_columns: int


def as_table(value: object) -> TablePreview | None:
    """The top left corner of `value`, if it is a list of rows."""
    if not (isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value)):
        return None
    rows = value[:_MOST_ROWS]
    names = list(dict.fromkeys(name for row in rows for name in row))
    columns = names[:_MOST_COLUMNS]
    cells = [[as_text(row.get(name, "")) for name in columns] for row in rows]
    return TablePreview(columns, cells, len(value) - len(rows), len(names) - len(columns))


def as_text(value: object) -> str:
    if value is None or isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)

"""Inputs, outputs and readings: rows as a table, and anything else as text."""

import json
from collections.abc import Mapping, Sequence
from itertools import islice

from runner.evidence.report.markup import Html, counted, tag

_ROWS, _COLUMNS = 20, 16


def value_block(value: object) -> Html:
    if isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value):
        return _table(value)
    return tag("div.value", as_text(value))


def as_text(value: object) -> str:
    if value is None or isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _table(rows: Sequence[Mapping[str, object]]) -> Html:
    names = dict.fromkeys(name for row in rows[:_ROWS] for name in row)
    columns = list(islice(names, _COLUMNS))
    head = tag("tr", (tag("th", name) for name in columns))
    body = (
        tag("tr", (tag("td", as_text(row.get(name, ""))) for name in columns))
        for row in rows[:_ROWS]
    )
    beyond = {"more row": len(rows) - _ROWS, "more column": len(names) - _COLUMNS}
    rest = " and ".join(counted(count, noun) for noun, count in beyond.items() if count > 0)
    return tag("div.value", tag("table", head, body), rest and tag("small", f"and {rest}"))

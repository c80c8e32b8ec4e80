"""JSON with exact numbers, read and written."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from runner.base.errors import Failed
from runner.data.decoding import line_at
from runner.data.notes import add_note
from runner.data.numbers import StoredNumber, quoted
from runner.data.source_rows import SourceRow
from runner.data.tables import Table, column_names, rows_by_header
from runner.data.totals import without_totals
from runner.data.values import as_text

LINES = (".jsonl", ".ndjson")
# Well inside what Python can recurse through as a value is traced, redacted and written.
_MOST_LEVELS = 200
_TOO_DEEP = f"the JSON is nested too deeply: the limit is {_MOST_LEVELS} levels"
_SPACE = re.compile(r"\s*")


def parse_json(path: Path, text: str) -> object:
    """Several values, one to a line, are a list."""
    decoder = json.JSONDecoder(
        parse_float=Decimal, parse_constant=_no_constant, object_pairs_hook=_without_repeats
    )
    values: list[object] = []
    position = _skip(text, 0)
    try:
        while position < len(text):
            value, end = decoder.raw_decode(text, position)
            _check_depth(value)
            values.append(value)
            position = _skip(text, end)
            if position < len(text) and not {"\r", "\n"} & set(text[end:position]):
                raise json.JSONDecodeError("Extra data", text, position)
    except json.JSONDecodeError as error:
        raise Failed(
            f"{path}, line {line_at(text, error.pos)}: not valid JSON: {_cause(error)}",
            "JSON has double quotes round text, no comments and no comma before ] or }.",
        ) from error
    except RecursionError as cause:
        raise Failed(f"{path}: {_TOO_DEEP}") from cause
    except (ValueError, ArithmeticError) as cause:
        raise Failed(f"{path}: a number in it is out of range") from cause
    except Failed as error:
        raise Failed(f"{path}: {error.message}", *error.hints) from error
    if len(values) > 1 or path.suffix.lower() in LINES:
        return values
    if not values:
        raise Failed(f"{path} is empty, which is not valid JSON")
    return values[0]


def json_table(path: Path, data: object, member: str | None, totals: str | None) -> Table:
    """Rows are numbered from 1, since JSON's lines mean nothing."""
    items = _items(path, data, member) if isinstance(data, dict) else data
    if isinstance(items, list) and all(isinstance(item, dict) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        cells = [keys, *([_cell(item.get(key)) for key in keys] for item in items)]
    elif isinstance(items, list) and all(isinstance(item, list) for item in items):
        cells = [[_cell(cell) for cell in item] for item in items]
    else:
        raise Failed(f"{path} is not a table", 'A table is a list of objects: [{"name": "ACME"}].')
    records = [SourceRow(number, row) for number, row in enumerate(cells[1:], 1)]
    kept = without_totals(str(path), records, totals)
    rows = rows_by_header([cells[0], *(row.cells for row in kept)])
    header = list(rows[0]) if rows else column_names(cells[0])
    return Table(header, rows, [row.line for row in kept])


def dump_json(value: object, indent: str | None = None) -> str:
    """Decimals stay numbers, digit for digit. With `indent`, the margin of the value's own line."""
    inner = None if indent is None else indent + "  "
    if isinstance(value, Mapping):
        ends = "{}"
        items = [f"{dump_json(as_text(k))}: {dump_json(v, inner)}" for k, v in value.items()]
    elif isinstance(value, list | tuple):
        ends, items = "[]", [dump_json(item, inner) for item in value]
    elif isinstance(value, int | float | Decimal):
        return as_text(value)
    else:
        return json.dumps(None if value is None else as_text(value), ensure_ascii=False)
    if inner is None or not items:
        return ends[0] + ", ".join(items) + ends[1]
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{ends[1]}"


def unless_json_text(path: Path, value: object) -> object:
    """Text that is a JSON object or list already, as `tojson` gives, is not quoted again."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(Failed):
            return parse_json(path, value)
    return value


def as_items(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _check_depth(value: object) -> None:
    level = [value]
    for _ in range(_MOST_LEVELS + 1):
        nests = [each for each in level if isinstance(each, dict | list)]
        if not nests:
            return
        level = [item for n in nests for item in (n.values() if isinstance(n, dict) else n)]
    raise Failed(_TOO_DEEP)


def _items(path: Path, data: dict[str, object], member: str | None) -> object:
    """An export wraps its rows in an object; any other object is one row."""
    lists = [
        key
        for key, value in data.items()
        if isinstance(value, list) and all(isinstance(item, dict) for item in value)
    ]
    filled = [key for key in lists if data[key]] or (lists if len(data) == 1 else [])
    if member in lists:
        return data[member]
    if member is not None or len(filled) > 1:
        raise Failed(
            f"{path}: which list holds the rows? It has {', '.join(map(quoted, lists)) or 'none'}",
            "Name one with sheet.",
        )
    if filled and len(data) > 1:
        add_note(
            f"{path}: took the list {quoted(filled[0])} as the rows, and left out what is beside "
            "it. To confirm that, name it with sheet."
        )
    return data[filled[0]] if filled else [data]


def _cell(value: object) -> str:
    if isinstance(value, dict | list):
        return dump_json(value)
    if isinstance(value, Decimal):
        return StoredNumber(as_text(value))
    return "" if value is None else as_text(value)


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _cause(error: json.JSONDecodeError) -> str:
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"{cause[0].lower()}{cause[1:]} at column {error.colno}"


def _no_constant(name: str) -> object:
    raise Failed(f"{name} is not a JSON value", "Write null for a missing number.")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    data = dict(pairs)
    if len(data) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise Failed(f"the key {quoted(key)} stands twice in one object", "Remove one of them.")
    return data

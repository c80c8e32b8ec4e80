"""Turning what people supply into an input's type."""

import json
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from runner.base.errors import Failed
from runner.base.files import from_folder
from runner.data.dates import parse_date
from runner.data.numbers import parse_integer, parse_number, quoted
from runner.data.values import as_text, exact_number, parse_boolean

_TABLE_OPTIONS = ("sheet", "separator", "encoding", "header_row", "totals")


def convert(value: object, type: str, *, folder: Path, options: Mapping[str, str]) -> object:
    """`value` as an input of `type` holds it. Relative paths start at `folder`."""
    match type, value:
        case "string", _:
            return str(as_text(value))
        case "number", int() | float() | Decimal() if not isinstance(value, bool):
            return exact_number(value)
        case "number", _:
            return parse_number(as_text(value), options.get("decimal"))
        case "integer", str():
            return parse_integer(value, options.get("decimal"))
        case "integer", _:
            return parse_integer(as_text(value), ".")
        case "boolean", _:
            return parse_boolean(as_text(value))
        case "date", datetime():
            return value.date()
        case "date", _:
            return parse_date(as_text(value), options.get("format"))
        case "path", _:
            return str(_path(value, folder))
        case "list", _:
            return _list(value)
        case "table", _:
            return _table(value, folder, options)
    raise ValueError(f"no input type is named {type}")


def _path(value: object, folder: Path) -> Path:
    text = as_text(value)
    if not text.strip() or "\0" in text:
        raise Failed(f"{quoted(text)} is not a path")
    return from_folder(folder, text).absolute()


def _list(value: object) -> list[object]:
    """A list itself, a JSON array, or items on separate lines or between commas."""
    if isinstance(value, list | tuple):
        return list(value)
    text = as_text(value).strip()
    if text.startswith("["):
        try:
            return list(json.loads(text, parse_int=str, parse_float=str, parse_constant=str))
        except (ValueError, RecursionError) as error:
            raise Failed(
                f"{quoted(text)} is not a list", 'Write it as JSON, ["a", "b"], or as a, b.'
            ) from error
    items = text.splitlines() if "\n" in text else text.split(",")
    return [item.strip() for item in items if item.strip()]


def _table(value: object, folder: Path, options: Mapping[str, str]) -> list[dict[str, object]]:
    if isinstance(value, list | tuple):
        if not all(isinstance(row, Mapping) for row in value):
            raise Failed("expected a table: the path of a data file, or a list of mappings")
        return [dict(row) for row in value]
    from runner.data.reading import read_table

    chosen = {name: options[name] for name in _TABLE_OPTIONS if name in options}
    return [dict(row) for row in read_table(_path(value, folder), **chosen).rows]

"""Turning what people supply into an input's type, and values into JSON."""

import json
from collections.abc import Mapping
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path

from runner.base.errors import Failed
from runner.base.files import from_folder
from runner.data.dates import parse_date
from runner.data.numbers import parse_integer, parse_number, quoted

__all__ = [
    "as_text",
    "convert",
    "parse_boolean",
    "parse_date",
    "parse_integer",
    "parse_number",
    "to_json",
]

_TRUE = {"true", "yes", "y", "t", "on", "1", "wahr", "ja", "vrai", "oui", "verdadero", "sí"}
_FALSE = {"false", "no", "n", "f", "off", "0", "falsch", "nein", "faux", "non", "falso"}
_TABLE_OPTIONS = ("sheet", "separator", "encoding", "header_row")


def parse_boolean(text: str) -> bool:
    word = text.strip().casefold()
    if word not in _TRUE | _FALSE:
        raise Failed(f"{quoted(text)} is neither true nor false", "Write true, false, yes or no.")
    return word in _TRUE


def as_text(value: object) -> str:
    """One value as text: exact decimals without an exponent, ISO dates, `true` and `false`."""
    match value:
        case str():
            return value
        case bool():
            return "true" if value else "false"
        case int() | float() | Decimal():
            return format(_exact(value), "f")
        case date() | time():
            return value.isoformat()
        case Path():
            return str(value)
    raise Failed(f"expected a single value, but got {_kind(value)}")


def convert(value: object, type: str, *, folder: Path, options: Mapping[str, str]) -> object:
    """`value` as an input of `type` holds it. Relative paths start at `folder`."""
    match type, value:
        case "string", _:
            return str(as_text(value))
        case "number", int() | float() | Decimal() if not isinstance(value, bool):
            return _exact(value)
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


def to_json(value: object) -> object:
    """Data that `json.dumps` takes. Decimals and dates become strings, so nothing is rounded."""
    match value:
        case None | bool() | int():
            return value
        case float() if Decimal(value).is_finite():
            return value
        case Decimal() | date() | time() if not (isinstance(value, Decimal) and value.is_nan()):
            return as_text(value)
        case Mapping():
            return {str(to_json(key)): to_json(item) for key, item in value.items()}
        case list() | tuple() | range():
            return [to_json(item) for item in value]
    return str(value)


def _exact(number: int | float | Decimal) -> Decimal:
    exact = Decimal(repr(number)) if isinstance(number, float) else Decimal(number)
    if not exact.is_finite() or abs(exact.adjusted()) > 10_000:
        raise Failed(f"{exact:.3} is out of range for a number")
    return exact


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


def _kind(value: object) -> str:
    if value is None:
        return "null"
    return "a mapping" if isinstance(value, Mapping) else f"a {type(value).__name__}"

"""Single values: as text, as JSON, and from text."""

from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from pathlib import Path

from runner.base.errors import Failed
from runner.data.dates import parse_date
from runner.data.numbers import parse_integer, parse_number, quoted

__all__ = [
    "as_text",
    "parse_boolean",
    "parse_date",
    "parse_integer",
    "parse_number",
    "to_json",
]

_TRUE = {"true", "yes", "y", "t", "on", "1", "wahr", "ja", "vrai", "oui", "verdadero", "sí"}
_FALSE = {"false", "no", "n", "f", "off", "0", "falsch", "nein", "faux", "non", "falso"}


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
            return format(exact_number(value), "f")
        case date() | time():
            return value.isoformat()
        case Path():
            return str(value)
    raise Failed(f"expected a single value, but got {_kind(value)}")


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


def exact_number(number: int | float | Decimal) -> Decimal:
    exact = Decimal(repr(number)) if isinstance(number, float) else Decimal(number)
    if not exact.is_finite() or abs(exact.adjusted()) > 10_000:
        raise Failed(f"{exact:.3} is out of range for a number")
    return exact


def _kind(value: object) -> str:
    if value is None:
        return "null"
    return "a mapping" if isinstance(value, Mapping) else f"a {type(value).__name__}"

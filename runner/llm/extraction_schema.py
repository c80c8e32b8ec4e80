"""The shape of a reading's answer: asking for it, and checking what came."""

import json
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from runner.base.errors import Failed
from runner.base.text import shorten
from runner.data.conversion import convert
from runner.data.tables import rows_by_header
from runner.data.values import as_text
from runner.llm.prompts import closed, or_null
from runner.llm.providers.model import BadAnswer

_TEXTS = {"type": "array", "items": {"type": "string"}}
_ASKED_AS: dict[str, dict[str, Any]] = {
    **{kind: {"type": kind} for kind in ("string", "integer", "number", "boolean")},
    "date": {"type": "string", "format": "date"},
    "path": {"type": "string"},
    "list": _TEXTS,
    "table": {"type": "array", "items": _TEXTS, "description": "Rows of cells, the header first"},
}


def schema_for(returns: Mapping[str, str]) -> dict[str, Any]:
    """Null is allowed, so that a model is never forced to invent a value."""
    return closed(**{name: or_null(_ASKED_AS[kind]) for name, kind in returns.items()})


def converted(answer: Any, returns: Mapping[str, str], folder: Path) -> dict[str, object]:
    if not isinstance(answer, dict) or answer.keys() != returns.keys():
        raise BadAnswer(f"gave an answer that is not an object of {', '.join(returns)}")
    if missing := [name for name in returns if answer[name] is None]:
        raise BadAnswer(f"found no {' and no '.join(missing)}")
    values = {}
    for name, kind in returns.items():
        try:
            values[name] = _typed(answer[name], kind, folder)
        except Failed as error:
            raise BadAnswer(f"gave a {name} that is no {kind}: {error.message}") from error
    return values


def validated(answer: Any, schema: str) -> Any:
    # Read as the answer was, since a decimal cannot be divided by a float.
    validator = Draft202012Validator(json.loads(schema, parse_float=Decimal))
    try:
        error = best_match(validator.iter_errors(answer))
    except Exception as fault:
        raise Failed(f"the schema cannot be applied: {fault}") from fault
    if error:
        why = shorten(error.message, 200)
        raise BadAnswer(f"gave an answer that does not fit the schema at {error.json_path}: {why}")
    return answer


def _typed(value: Any, kind: str, folder: Path) -> object:
    if kind not in ("list", "table"):
        return convert(value, kind, folder=folder, options={})
    if not isinstance(value, list):
        raise Failed("it is a single value")
    if kind == "list":
        return [as_text(item) for item in value]
    if not all(isinstance(row, list) for row in value):
        raise Failed("its rows are not lists")
    return rows_by_header([[as_text(cell) for cell in row] for row in value]) if value else []

"""The values that templates handle: how each is named, written as text, and taken apart."""

import json
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal

from runner.base.errors import Failed
from runner.language.diagnostics import advise
from runner.language.limits import DIGITS, check_size, too_many_digits

NULL_HINT = "a name is null when the step that stores it was skipped; use `if`, or | default('…')"


def kind_of(value: object) -> str:
    match value:
        case str():
            return "text"
        case None:
            return "null"
        case bool():
            return "boolean"
        case int() | Decimal() | float():
            return "number"
        case date():
            return "date"
        case Mapping():
            return "mapping"
        case list() | tuple():
            return "list"
    return type(value).__name__


def show(value: object) -> str:
    """For messages. Text is whole or absent, since half a secret could not be redacted."""
    if isinstance(value, str):
        if len(value) > 300:
            return f"a text of {len(value):,} characters"
        return f"the text {json.dumps(value, ensure_ascii=False)}"
    kind = kind_of(value)
    if kind in ("boolean", "number", "date"):
        return f"the {kind} {to_text(value)}"
    return kind if value is None else f"a {kind}"


def to_text(value: object) -> str:
    match value:
        case str():
            return str(value)
        case bool():
            return "true" if value else "false"
        case int() | Decimal() | float():
            number = exact(value)
            return format(number or abs(number), "f")
        case date():
            return value.isoformat()
        case None:
            raise Failed("null cannot be used as text", NULL_HINT)
    raise Failed(
        f"{show(value)} cannot be used as text",
        "take one item of it, or use | join(', ') or | tojson",
    )


def exact(number: int | Decimal | float) -> Decimal:
    result = Decimal(repr(number) if isinstance(number, float) else number)
    if abs(result.adjusted()) > DIGITS:
        raise too_many_digits()
    return result


def joined(parts: Iterable[str], separator: str = "") -> str:
    kept, size = [], 0
    for part in parts:
        size += len(part) + len(separator)
        check_size(size)
        kept.append(part)
    return separator.join(kept)


def size_of(value: object) -> int:
    """Roughly the bytes of its JSON. Fails as soon as that is past the limit."""
    size, pending = 0, [value]
    while pending:
        item = pending.pop()
        size += 4 + (len(item) if isinstance(item, str) else 0)
        check_size(size)
        if isinstance(item, Mapping):
            pending += (*item, *item.values())
        elif isinstance(item, list | tuple):
            pending += item
    return size


def missing_key(mapping: Mapping[object, object], key: object) -> Failed:
    keys = [str(name) for name in mapping]
    return Failed(f'there is no column or key "{key}"', advise(str(key), keys, "those here"))

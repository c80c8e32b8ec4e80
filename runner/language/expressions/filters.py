"""The filters: our own, and Jinja2's, made exact, bounded and strict about null."""

import decimal
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime
from decimal import Decimal
from functools import reduce, wraps
from pathlib import Path
from typing import Any

from jinja2 import Environment, Undefined, pass_environment
from jinja2.filters import FILTERS as JINJA
from jinja2.filters import make_attrgetter

from runner.base import patterns
from runner.base.errors import Failed
from runner.language.expressions.formatting import percent_format
from runner.language.expressions.operators import calculate
from runner.language.expressions.totp import totp
from runner.language.expressions.values import (
    NULL_HINT,
    exact,
    joined,
    kind_of,
    show,
    size_of,
    to_text,
)
from runner.language.limits import DIGITS, check_size

Filter = Callable[..., Any]
_ROUNDINGS = {
    "common": decimal.ROUND_HALF_UP,
    "ceil": decimal.ROUND_CEILING,
    "floor": decimal.ROUND_FLOOR,
}


def defined(value: Any) -> Any:
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    return value


def extract(value: object, pattern: str) -> str | list[str | None] | None:
    try:
        found = patterns.search(pattern, to_text(value))
    except re.error as error:
        raise Failed(f"{show(pattern)} is no regular expression: {error}") from error
    if not found:
        raise Failed(f"extract found no match for {pattern} in {show(value)}")
    groups: tuple[str | None, ...] = found.groups() or (found[0],)
    return groups[0] if len(groups) == 1 else list(groups)


def number(value: Any, decimal: str | None = None) -> Decimal:
    from runner.data.values import parse_number

    return exact(value) if kind_of(value) == "number" else parse_number(to_text(value), decimal)


def to_date(value: object, format: str | None = None) -> date:
    from runner.data.values import parse_date

    if isinstance(value, datetime):
        return value.date()
    return value if isinstance(value, date) else parse_date(to_text(value), format)


def from_json(value: object) -> object:
    from runner.data.json_files import parse_json

    # Messages name the filter where they would name a file.
    return parse_json(Path("from_json"), to_text(value))


def replace(value: object, old: object, new: object, count: int = -1) -> str:
    text, old, new = to_text(value), to_text(old), to_text(new)
    found = text.count(old) if count < 0 else min(count, text.count(old))
    check_size(len(text) + found * (len(new) - len(old)))
    return text.replace(old, new, count)


def _or_default(convert: Filter) -> Filter:
    """Jinja2's `int` and `float` turn what they cannot read into 0. These fail instead."""

    def converted(value: object, default: object = None) -> object:
        try:
            return convert(value)
        except Failed:
            if default is None:
                raise
            return default

    return converted


def _default(value: object, default_value: object = "", boolean: bool = False) -> object:
    absent = value is None or isinstance(value, Undefined) or (boolean and not value)
    return default_value if absent else value


def _round(value: Any, precision: int = 0, method: str = "common") -> Decimal:
    if kind_of(value) != "number":
        raise Failed(f"round needs a number, not {show(value)}", "use | number first")
    if method not in _ROUNDINGS:
        raise Failed("round's method is common, ceil or floor")
    if abs(precision) >= DIGITS // 2:
        raise Failed(f"round keeps fewer than {DIGITS // 2} places")
    context = decimal.Context(2 * DIGITS, _ROUNDINGS[method])
    return exact(value).quantize(Decimal(1).scaleb(-precision), context=context)


def _column(environment: Environment, items: Iterable[Any], attribute: Any) -> Iterator[Any]:
    return map(defined, map(make_attrgetter(environment, attribute), items))


@pass_environment
def _join(environment: Environment, items: Any, d: object = "", attribute: Any = None) -> str:
    return joined(map(to_text, _column(environment, items, attribute)), to_text(d))


@pass_environment
def _sum(environment: Environment, items: Any, attribute: Any = None, start: Any = 0) -> Any:
    values = _column(environment, items, attribute)
    return reduce(lambda total, value: calculate("+", total, value), values, start)


def _tojson(value: object, indent: int | None = None) -> str:
    from runner.data.values import to_json

    check_size(size_of(value) * max(1, indent or 1))
    return json.dumps(to_json(value), ensure_ascii=False, indent=indent)


def _indent(value: object, width: int | str = 4, first: bool = False, blank: bool = False) -> str:
    text = to_text(value)
    margin = width if isinstance(width, int) else len(width)
    check_size(len(text) + margin * (len(text.splitlines()) + 1))
    return str(JINJA["indent"](text, width, first, blank))


def _format(value: object, *args: object, **named: object) -> str:
    return percent_format(to_text(value), named or args)


def _measured(items: Iterator[object]) -> Iterator[object]:
    size = 0
    for item in items:
        size += len(item) if isinstance(item, str | list) else 1
        check_size(size)
        yield item


def _guarded(name: str, function: Filter, *, text: bool = False, sized: bool = False) -> Filter:
    """With `text` its value becomes text first; with `sized` its numbers say how much it makes."""
    # Some filters are handed the environment or the context before their value.
    place = int(hasattr(function, "jinja_pass_arg"))

    @wraps(function)
    def guarded(*args: Any, **named: Any) -> Any:
        value, options = args[place], [*args[place + 1 :], *named.values()]
        for given in (value, *options):
            defined(given)
            if sized and given is not value and isinstance(given, int):
                check_size(given * 10)
        if value is None and name not in ("tojson", "int", "float"):
            raise Failed(f"the filter {name} was given null", NULL_HINT)
        if text:
            args = (*args[:place], to_text(value), *args[place + 1 :])
        result = function(*args, **named)
        if isinstance(result, str):
            check_size(len(result))
            return str(result)
        return list(_measured(result)) if isinstance(result, Iterator) else result

    return guarded


def _all() -> Mapping[str, Filter]:
    own: dict[str, Filter] = {
        "extract": extract,
        "number": number,
        "date": to_date,
        "totp": totp,
        "from_json": from_json,
        "basename": lambda value: Path(to_text(value)).name,
        "stem": lambda value: Path(to_text(value)).stem,
        "int": _or_default(lambda value: int(number(value))),
        "float": _or_default(number),
        "format": _format,
        "indent": _indent,
        "join": _join,
        "replace": replace,
        "round": _round,
        "string": to_text,
        "sum": _sum,
        "tojson": _tojson,
    }
    on_text = "capitalize center e escape lower striptags title trim truncate upper wordcount"
    on_any = """abs batch count dictsort first groupby items last length list map max min reject
        rejectattr reverse select selectattr slice sort unique urlencode"""
    return {
        "default": _default,
        "d": _default,
        **{name: _guarded(name, function) for name, function in own.items()},
        **{
            name: _guarded(name, JINJA[name], text=text, sized=name in ("batch", "center", "slice"))
            for names, text in ((on_text, True), (on_any, False))
            for name in names.split()
        },
    }


FILTERS = _all()

"""The Jinja2 environment that runs templates. It reaches data, and a fixed list of methods."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

from jinja2 import StrictUndefined, Undefined, pass_context
from jinja2.lexer import Lexer
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment, safe_range

from runner.base.errors import Failed
from runner.language.diagnostics import advise
from runner.language.expressions import operators
from runner.language.expressions.filters import FILTERS, defined, replace
from runner.language.expressions.formatting import brace_format
from runner.language.expressions.values import (
    NULL_HINT,
    exact,
    joined,
    kind_of,
    missing_key,
    show,
    size_of,
    to_text,
)
from runner.language.limits import TEMPLATE_ROUNDS, check_size

_PADDING = ("center", "ljust", "rjust", "zfill")
_METHODS = {
    "text": """capitalize casefold center count endswith find format index isalnum isalpha isdigit
        islower isupper join ljust lower lstrip partition removeprefix removesuffix replace rfind
        rjust rpartition rsplit rstrip split splitlines startswith strip title upper zfill""",
    "date": "isocalendar isoformat isoweekday replace strftime weekday",
    "list": "count index",
    "mapping": "get items keys values",
}
# Jinja2's names for each comparison, as in `selectattr('total', '>', 5)`.
_TESTS = {
    "eq": "eq == equalto",
    "ne": "ne !=",
    "lt": "lt < lessthan",
    "lteq": "le <=",
    "gt": "gt > greaterthan",
    "gteq": "ge >=",
    "in": "in",
}
_BACKSLASH = re.compile(r"""(\\[\\'"nrt]|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4})|\\""")


class _ExactLexer(Lexer):
    r"""Keeps literals as written: `1.10` is never a float, and `\b` in a pattern no backspace."""

    def tokeniter(self, *args: Any, **named: Any) -> Iterator[tuple[int, str, str]]:
        for line, kind, text in super().tokeniter(*args, **named):
            if kind == "float":
                yield line, "operator", "("
                yield line, "string", f'"{text}"'
                yield line, "operator", "|"
                yield line, "name", "_decimal"
                yield line, "operator", ")"
            elif kind == "string":
                yield line, kind, _BACKSLASH.sub(lambda found: found[1] or r"\\", text)
            else:
                yield line, kind, text


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("+", "-", "*", "/", "//", "%", "**"))
    intercepted_unops = frozenset("+-")

    def __init__(self) -> None:
        super().__init__(
            undefined=StrictUndefined,
            keep_trailing_newline=True,
            # Nothing is worked out while compiling, where no limit holds and no clock moves.
            optimized=False,
            finalize=pass_context(lambda _, value: to_text(defined(value))),
            # YAML has comments already, and "{#" may be somebody's text.
            comment_start_string="\0{#",
        )
        self.globals.clear()
        self.filters = {**FILTERS, **_SUPPORT}
        strict: Any = {
            name: partial(_test, how) for how, names in _TESTS.items() for name in names.split()
        }
        self.tests.update(strict)

    @cached_property
    def lexer(self) -> Lexer:
        return _ExactLexer(self)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        return operators.calculate(operator, defined(left), defined(right))

    def call_unop(self, context: Context, operator: str, arg: Any) -> Any:
        return operators.signed(operator, defined(arg))

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Data only, so that `row.items` is a column. What is missing fails once it is used."""
        defined(obj), defined(argument)
        if isinstance(obj, Mapping):
            return obj[argument] if argument in obj else _absent(missing_key(obj, argument))
        if isinstance(obj, Sequence) and kind_of(argument) == "number":
            if argument == int(argument) and -len(obj) <= argument < len(obj):
                return obj[int(argument)]
            return _absent(Failed(f"there is no item {argument} among {len(obj)}, counted from 0"))
        if isinstance(obj, date | LoopContext | tuple) and isinstance(argument, str):
            found = super().getattr(obj, argument)
            if not isinstance(found, Undefined) and not callable(found):
                return found
        hints = [NULL_HINT] if obj is None else []
        return _absent(Failed(f'{show(obj)} has no part "{argument}"', *hints))

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)


def _absent(error: Failed) -> Undefined:
    raise_it: Any = lambda _: error  # noqa: E731
    return StrictUndefined(error.message, exc=raise_it)


def _test(how: str, left: object, right: object) -> bool:
    return operators.compare(how, defined(left), defined(right))


def _compare(left: object, *chain: Any) -> bool:
    for how, right in zip(chain[::2], chain[1::2], strict=True):
        if not _test(how, left, right):
            return False
        left = right
    return True


def _method(value: Any, name: str, /, *args: Any, **named: Any) -> object:
    for given in (value, *args, *named.values()):
        defined(given)
    offered = _METHODS.get(kind_of(value), "").split()
    if name not in offered:
        hint = NULL_HINT if value is None else advise(name, offered, "its methods")
        raise Failed(f'{show(value)} has no method "{name}"', hint)
    if isinstance(value, str):
        if name == "format":
            return brace_format(value, *args, **named)
        if name == "replace":
            return replace(value, *args, **named)
        if name == "join":
            return joined((to_text(defined(item)) for item in args[0]), value)
        if name in _PADDING and args:
            check_size(args[0])
    result = getattr(value, name)(*args, **named)
    return list(result) if name in ("items", "keys", "values") else result


def _bounded(value: Any) -> Any:
    for item in value.values() if isinstance(value, dict) else value:
        defined(item)
    size_of(value)
    return value


@pass_context
def _rounds(context: Context, items: Iterable[object]) -> Iterator[object]:
    """All the loops of one rendering share one budget."""
    for item in items:
        context.vars["(rounds)"] = rounds = context.vars.get("(rounds)", 0) + 1
        if rounds > TEMPLATE_ROUNDS:
            raise Failed(f"the template loops more than the limit of {TEMPLATE_ROUNDS:,} times")
        yield item


def _slice(value: Any, *bounds: Any) -> Any:
    if not isinstance(defined(value), Sequence):
        raise Failed(f"{show(value)} cannot be sliced", NULL_HINT if value is None else "")
    return value[slice(*(None if bound is None else _whole(bound) for bound in bounds))]


def _whole(value: Any) -> int:
    if kind_of(defined(value)) != "number" or value != int(value):
        raise Failed(f"a whole number is needed here, not {show(value)}")
    return int(value)


def _range(*bounds: Any) -> list[int]:
    try:
        return list(safe_range(*map(_whole, bounds)))
    except OverflowError as error:
        raise Failed("range would be longer than the limit of 100,000 numbers") from error


# What `syntax` rewrites operators and calls into.
_SUPPORT: dict[str, Callable[..., Any]] = {
    "_bounded": _bounded,
    "_compare": _compare,
    "_concat": lambda *parts: joined(to_text(defined(part)) for part in parts),
    "_decimal": lambda text: exact(Decimal(text)),
    "_method": _method,
    "_range": _range,
    "_repeat": lambda item, times: operators.repeat(item, defined(times)),
    "_rounds": _rounds,
    "_slice": _slice,
}
SANDBOX = Sandbox()

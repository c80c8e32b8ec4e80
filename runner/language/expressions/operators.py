"""Arithmetic that is exact, and comparisons that refuse to guess."""

import decimal
import operator
import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from runner.base.errors import Failed
from runner.language.expressions.formatting import percent_format
from runner.language.expressions.values import NULL_HINT, exact, kind_of, show, size_of
from runner.language.limits import DIGITS, check_size, too_many_digits

_TRAPS = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
_EXACT = decimal.Context(DIGITS, Emax=DIGITS, Emin=-DIGITS, traps=[*_TRAPS, decimal.Inexact])
# For what has no exact answer, such as a third.
_ROUNDED = decimal.Context(28, decimal.ROUND_HALF_UP, -DIGITS, DIGITS, traps=_TRAPS)
_AMOUNT = re.compile(r"\s*[-+]?[€$£¥]?\s*\d[\d,.]*\s*[€$£¥]?\s*")
_CONVERT = {
    "number": "text becomes a number with | number, or give the input type: number",
    "date": "text becomes a date with | date('%Y-%m-%d'), or give the input type: date",
    "boolean": "compare text with text, or give the input type: boolean",
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "lteq": operator.le,
    "gt": operator.gt,
    "gteq": operator.ge,
}


def calculate(sign: str, left: Any, right: Any) -> object:
    kinds = kind_of(left), kind_of(right)
    if kinds == ("number", "number"):
        result = _arithmetic(sign, exact(left), exact(right))
        whole = isinstance(left, int) and isinstance(right, int) and sign != "/"
        return int(result) if whole and result == int(result) else result
    match sign, *kinds:
        case "+", "text", "text" if _both_amounts(left, right):
            raise Failed(
                f"{show(left)} + {show(right)} could mean adding or joining",
                "add with | number on both sides, or join with ~",
            )
        case "+", "text", "text":
            check_size(len(left) + len(right))
            return left + right
        case "+", "list", "list":
            check_size(size_of(left) + size_of(right))
            return [*left, *right]
        case "%", "text", _ if "%" in left:
            return percent_format(left, right)
        case "-", "date", "date":
            return date.toordinal(left) - date.toordinal(right)
        case (("+" | "-"), "date", "number") if right == int(right):
            return left + timedelta(days=int(right if sign == "+" else -right))
    raise Failed(f"cannot work out {show(left)} {sign} {show(right)}", *_advice("number", *kinds))


def repeat(item: str | list[object], times: object) -> object:
    """`'-' * 20`. Only a literal repeats: `total * 2` must never double the characters."""
    if not isinstance(times, int):
        return calculate("*", item, times)
    check_size((len(item) if isinstance(item, str) else size_of(item)) * times)
    return item * times


def signed(sign: str, value: Any) -> object:
    if kind_of(value) != "number":
        raise Failed(f"cannot work out {sign}{show(value)}", *_advice("number", kind_of(value)))
    return calculate(sign, 0, value)


def compare(how: str, left: Any, right: Any) -> bool:
    if how in ("in", "notin"):
        return _contains(right, left) == (how == "in")
    kinds = kind_of(left), kind_of(right)
    ordered = how not in ("eq", "ne")
    if (kinds[0] != kinds[1] or "null" in kinds) and (ordered or "null" not in kinds):
        wanted = kinds[1] if kinds[0] == "text" else kinds[0]
        raise Failed(f"cannot compare {show(left)} with {show(right)}", *_advice(wanted, *kinds))
    if kinds == ("date", "date") and isinstance(left, datetime) != isinstance(right, datetime):
        raise Failed("cannot compare a time with a day", "use run.today, or | date on the time")
    if ordered and kinds[0] == "text" and _both_amounts(left, right):
        raise Failed(
            f"{show(left)} and {show(right)} would be compared letter by letter",
            "use | number or | date on both sides",
        )
    if kinds[0] == kinds[1] == "list" and not ordered:
        pairs = zip(left, right, strict=True)
        same = len(left) == len(right) and all(compare("eq", *pair) for pair in pairs)
        return same == (how == "eq")
    return COMPARISONS[how](left, right)


def _contains(whole: Any, part: object) -> bool:
    if isinstance(whole, str) and isinstance(part, str):
        return part in whole
    if isinstance(whole, list | tuple | Mapping):
        return any(compare("eq", part, item) for item in whole)
    raise Failed(f"cannot look for {show(part)} in {show(whole)}")


def _arithmetic(sign: str, left: Decimal, right: Decimal) -> Decimal:
    if sign in ("/", "//", "%") and not right:
        raise Failed("cannot divide by zero")
    try:
        if sign in ("//", "%"):
            # Round down, as integers do; decimals round towards zero.
            times, rest = _EXACT.divmod(left, right)
            if rest and (rest < 0) != (right < 0):
                times, rest = _EXACT.subtract(times, 1), _EXACT.add(rest, right)
            return times if sign == "//" else rest
        if sign in ("/", "**"):
            name = "divide" if sign == "/" else "power"
            try:
                result: Decimal = getattr(_EXACT, name)(left, right)
            except decimal.Inexact:
                result = getattr(_ROUNDED, name)(left, right)
            if not result.is_finite():
                raise Failed("cannot divide by zero")
            return result
        return {"+": _EXACT.add, "-": _EXACT.subtract, "*": _EXACT.multiply}[sign](left, right)
    except decimal.Inexact as error:
        raise too_many_digits() from error
    except decimal.InvalidOperation as error:
        raise Failed(f"{show(left)} {sign} {show(right)} has no answer") from error


def _both_amounts(left: str, right: str) -> bool:
    return all(len(text) < 100 and _AMOUNT.fullmatch(text) for text in (left, right))


def _advice(wanted: str, *kinds: str) -> list[str]:
    if "null" in kinds:
        return [NULL_HINT]
    return [_CONVERT[wanted]] if "text" in kinds and wanted in _CONVERT else []

"""`'%.2f' % x` and `'{:,.2f}'.format(x)`, without passing through floating point."""

import decimal
import re
from collections.abc import Iterator, Mapping
from typing import Any

from runner.base.errors import Failed
from runner.language.expressions.values import exact, joined, kind_of, show, to_text
from runner.language.limits import check_size

_PERCENT = re.compile(r"%(?:\(([^)]*)\))?([-+ 0]*)(\d*)(\.\d+)?(.?)", re.DOTALL)


def percent_format(pattern: str, values: Any) -> str:
    pending = list(values) if isinstance(values, list | tuple) else [values]

    def pieces() -> Iterator[str]:
        end = 0
        for found in _PERCENT.finditer(pattern):
            yield pattern[end : found.start()]
            end = found.end()
            key, flags, width, precision, letter = found.groups("")
            if letter == "%":
                yield "%"
            elif key or pending:
                value = values[key] if key else pending.pop(0)
                yield _percent_field(value, flags, width, precision, letter)
            else:
                raise Failed("the format has more places than there are values")
        if pending and not isinstance(values, Mapping):
            raise Failed("the format has fewer places than there are values")
        yield pattern[end:]

    return joined(pieces())


def brace_format(pattern: str, /, *args: object, **named: object) -> str:
    from string import Formatter

    def pieces() -> Iterator[str]:
        unnumbered = 0
        for literal, name, spec, _ in Formatter().parse(pattern):
            yield literal
            if name == "":
                name, unnumbered = str(unnumbered), unnumbered + 1
            if name is not None:
                yield _field(args[int(name)] if name.isdigit() else named[name], spec or "")

    return joined(pieces())


def _percent_field(value: Any, flags: str, width: str, precision: str, letter: str) -> str:
    align = "<" if "-" in flags else "" if "0" in flags else ">"
    if letter == "s":
        return _field(to_text(value), f"{align or '>'}{width}{precision}")
    if kind_of(value) != "number":
        raise Failed(f"%{letter} needs a number, not {show(value)}", "use | number")
    if letter in ("d", "i"):
        value, letter = int(value), "d"
    sign = "+" if "+" in flags else " " if " " in flags else ""
    precision = precision or (".6" if letter == "f" else "")
    return _field(value, f"{align}{sign}{'' if align else '0'}{width}{precision}{letter}")


def _field(value: Any, spec: str) -> str:
    if not spec:
        return to_text(value)
    for digits in re.findall(r"\d+", spec):
        check_size(int(digits[:20]))
    if kind_of(value) == "number":
        if spec[-1] not in "bdoxX":
            value = exact(value)
        elif value == int(value):
            value = int(value)
    elif kind_of(value) != "date":
        value = to_text(value)
    with decimal.localcontext(rounding=decimal.ROUND_HALF_UP):
        return format(value, spec)

"""What every kind of workbook is read into, and a cell's value as the text that it stands for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from runner.data.numbers import StoredNumber
from runner.data.values import as_text


class MergedCells(NamedTuple):
    """Rows and columns count from 1, and both ends are included."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(slots=True)
class SheetDetails:
    """What a sheet's values do not show. A cell is a row and a column, counted from 1."""

    merged: list[MergedCells] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    sum_rows: set[int] = field(default_factory=set)
    uncalculated: set[tuple[int, int]] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class StoredSheet:
    """Nothing is read until it is asked for. `rows` starts at cell A1."""

    name: str
    is_visible: bool
    rows: Callable[[], Iterator[list[str]]]
    details: Callable[[], SheetDetails]


def cell_text(value: object, number_format: str = "General") -> str:
    match value:
        case None:
            return ""
        case str():
            return value.strip().replace("\r\n", "\n")
        case bool():
            return as_text(value)
        case int() | float():
            return _number(value, _digits_of(number_format))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return as_text(value)


def sums_own_column(formula: str, column: str, row: int) -> bool:
    """Whether the formula is just the sum of cells above it. ODS writes a range as [.B2:.B9]."""
    plain = re.sub(r"^\w+:|[=$.\[\] ]", "", formula)
    found = re.fullmatch(rf"(?:SUM\(|SUBTOTAL\((?:10)?9[,;]){column}\d+:{column}(\d+)\)", plain)
    return found is not None and int(found[1]) < row


def same_name(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()


@lru_cache(maxsize=256)
def _digits_of(number_format: str) -> str:
    """The format of a positive number, without its words, colours and padding."""
    return re.sub(r'"[^"]*"|\[[^\]]*\]|[_*].|\\', "", number_format).split(";")[0]


def _number(value: int | float, pattern: str) -> str:
    """Excel's 15 digits, padded with the zeros that the cell shows, and never rounded to them."""
    text = as_text(Decimal(f"{value:.15g}") if isinstance(value, float) else value)
    if re.fullmatch(r"0[-0 ]*0", pattern) and text.isdigit():
        digits = text.zfill(pattern.count("0"))
        fits = len(digits) == pattern.count("0")
        return pattern.replace("0", "{}").format(*digits) if fits else digits
    if (places := re.search(r"\.(0+)", pattern)) and not re.search(r"[%eE]", pattern):
        whole, _, fraction = text.partition(".")
        text = f"{whole}.{fraction.ljust(len(places[1]), '0')}"
    return StoredNumber(text)

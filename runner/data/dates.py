"""Dates as people write them. Which number is the day is never guessed."""

import re
from contextlib import suppress
from datetime import date, datetime

from runner.base.errors import Failed
from runner.data.date_words import is_weekday, months_named, without_accents
from runner.data.numbers import quoted

_TIME = r"(?:t|,? )\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[-+]\d\d:?\d\d)?$"
_FILLERS = {"st", "nd", "rd", "th", "er", "of", "de", "del", "feira", "г", "года", "年", "月", "日"}
_HOW = 'date("{0}") in a template, or format: "{0}" on an input'


def parse_date(text: str, format: str | None = None) -> date:
    """`format` is strptime's. An ISO date is taken beside it: spreadsheets' date cells give one."""
    text = " ".join(text.split())
    if format is not None:
        return _by_format(text, format)
    parts = _parts(text)
    readings = _readings(parts)
    if len(readings) == 1:
        return readings.pop()
    if readings:
        first, second, *_ = (f"{day.day} {day:%B %Y}" for day in sorted(readings))
        mark = re.sub(r"\d", "", text)[0]
        advice = (
            f"Give the format: {_HOW.format(f'%d{mark}%m{mark}%Y')}. "
            f'If the month comes first, it is "%m{mark}%d{mark}%Y".'
        )
        if not all(part.isdecimal() for part in parts):
            advice = "Write the month as a number, as in 2026-01-31."
        raise Failed(
            f"{quoted(text)} is ambiguous: it could be {first} or {second}",
            advice,
        )
    if re.fullmatch(r"[2-6]\d{4}", text):
        raise Failed(
            f"{quoted(text)} is not a date, but may be a spreadsheet's count of days",
            "Format the column as dates, and save the file again.",
        )
    raise Failed(
        f"{quoted(text)} is not a date with a day, a month and a four-digit year",
        f"Write it as 2026-01-31, or give its format, such as {_HOW.format('%d/%m/%y')}.",
    )


def _by_format(text: str, format: str) -> date:
    with suppress(ValueError, re.error):
        return datetime.strptime(text, format).date()
    if re.match(r"\d{4}-\d\d-\d\d", text) and not format.startswith("%Y-%d"):
        with suppress(ValueError):
            return datetime.fromisoformat(text).date()
    raise Failed(
        f"{quoted(text)} is not a date in the format {quoted(format)}",
        "In a format, %d is the day, %m the month, %b its short name and %Y the year.",
    )


def _parts(text: str) -> list[str]:
    if len(text) > 80:
        return []
    plain = re.sub(_TIME, "", without_accents(text))
    if re.fullmatch(r"(?:19|20)\d{6}", plain):
        return [plain[:4], plain[4:6], plain[6:]]
    parts = [p for p in re.findall(r"\d+|[^\W\d]+|[^-/., ]", plain) if p not in _FILLERS]
    return parts[1:] if len(parts) == 4 and is_weekday(parts[0]) else parts


def _readings(parts: list[str]) -> set[date]:
    """Every real date that the three parts could mean."""
    if len(parts) != 3:
        return set()
    a, b, c = parts
    orders = [(a, b, c)] if len(a) == 4 and a.isdigit() else [(c, b, a), (c, a, b)]
    found = set()
    for year, month, day in orders:
        if len(year) == 4 and len(day) <= 2 and day.isdecimal():
            for number in [int(month)] if month.isdecimal() else months_named(month):
                with suppress(ValueError, OverflowError):
                    found.add(date(int(year), number, int(day)))
    return found

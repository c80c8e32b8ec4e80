"""Dates as people write them. Which number is the day is never guessed."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime

from runner.base.errors import Failed
from runner.data.numbers import quoted

# English, German, French, Spanish and Dutch, without accents. Any clear beginning will do.
_MONTHS = (
    "january januar janner janvier enero januari",
    "february februar fevrier febrero februari",
    "march marz mrz mars marzo maart mrt",
    "april avril abril",
    "may mai mayo mei",
    "june juni juin junio",
    "july juli juillet julio",
    "august aout agosto augustus",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember decembre diciembre",
)
_WEEKDAY = r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? "
_TIME = r"(?:t|,? )\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[-+]\d\d:?\d\d)?$"
_FILLERS = {"st", "nd", "rd", "th", "er", "of", "de", "年", "月", "日"}
_HOW = 'date("{0}") in a template, or format: "{0}" on an input'


def parse_date(text: str, format: str | None = None) -> date:
    """`format` is strptime's. An ISO date is taken beside it: spreadsheets' date cells give one."""
    text = " ".join(text.split())
    if format is not None:
        return _by_format(text, format)
    readings = _readings(_parts(text))
    if len(readings) == 1:
        return readings.pop()
    if readings:
        first, second = (f"{day.day} {day:%B %Y}" for day in sorted(readings))
        mark = re.sub(r"\d", "", text)[0]
        raise Failed(
            f"{quoted(text)} is ambiguous: it could be {first} or {second}",
            f"Give the format: {_HOW.format(f'%d{mark}%m{mark}%Y')}. "
            f'If the month comes first, it is "%m{mark}%d{mark}%Y".',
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
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(char for char in letters if not unicodedata.combining(char))
    plain = re.sub(_TIME, "", re.sub(_WEEKDAY, "", plain))
    if re.fullmatch(r"(?:19|20)\d{6}", plain):
        return [plain[:4], plain[4:6], plain[6:]]
    parts = re.findall(r"\d+|[a-z]+|[^-/., ]", plain)
    return [part for part in parts if part not in _FILLERS]


def _readings(parts: list[str]) -> set[date]:
    """Every real date that the three parts could mean."""
    if len(parts) != 3:
        return set()
    a, b, c = parts
    orders = [(a, b, c)] if len(a) == 4 and a.isdigit() else [(c, b, a), (c, a, b)]
    found = set()
    for year, month, day in orders:
        if len(year) == 4 and len(day) <= 2:
            with suppress(ValueError, OverflowError):
                found.add(date(int(year), _month(month), int(day)))
    return found


def _month(word: str) -> int:
    named = [
        number
        for number, names in enumerate(_MONTHS, 1)
        if len(word) >= 3 and any(name.startswith(word) for name in names.split())
    ]
    return named[0] if len(named) == 1 else int(word)

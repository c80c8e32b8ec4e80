"""Whether a field shows the value that it was given, perhaps in a spelling of its own.

In doubt the answer is no: a wrong yes lets a wrong value be saved, and a wrong no only stops a run.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from decimal import Decimal

from runner.base.errors import Failed
from runner.base.text import without_invisible
from runner.data.dates import parse_date
from runner.data.numbers import parse_number

_UNIT = re.compile(r" ?%$| (?:kg|g|lbs?|km|cm|mm|ml|h|hrs|min|pcs|days)$")
_NUMERIC_DATE = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4})\.?")
_TIME = re.compile(r"(?:(.+?)(?:T|,? ))??(\d{1,2}):(\d\d)(?::(\d\d))? ?(?:([ap])\.?m\.?)?", re.I)
_SEPARATORS = " ./()-"
# With fewer characters, "12 50" or "1-2" would pass for a code that lost its separators.
_SHORTEST_CODE = 6


def same_value(given: str, shown: str, date_format: str = "") -> bool:
    """`date_format` is what the field says of its dates, such as the placeholder `MM/DD/YYYY`."""
    given, shown = _tidied(given), _tidied(shown)
    if shown in (given, given.upper()) or ("@" in given and shown == given.lower()):
        return True
    if is_number(given) and is_number(shown):
        return _same_number(given, shown) or _same_digits(given, shown)
    if _is_date(given) and _is_date(shown):
        return _same_date(given, shown, date_format)
    return _same_time(given, shown, date_format) or _same_code(given, shown)


def is_number(text: str) -> bool:
    return bool(_numbers(text))


def _tidied(text: str) -> str:
    lines = unicodedata.normalize("NFC", without_invisible(text)).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def _numbers(text: str) -> dict[str, Decimal]:
    """What the text means with a point, and with a comma, as its decimal mark."""
    readings = {}
    if not re.search(r"\d[eE][-+]?\d", text):
        for mark in ".,":
            with suppress(Failed):
                readings[mark] = parse_number(_UNIT.sub("", text), mark)
    return readings


def _same_number(given: str, shown: str) -> bool:
    unit = _unit(given)
    # The zeros of 007 are part of a code.
    if (unit and _unit(shown) not in ("", unit)) or re.fullmatch(r"0\d+", given):
        return False
    meant, seen = _numbers(given), _numbers(shown)
    if len(set(meant.values())) > 1:
        # 1.250 or 1,250. Recipes write a point for decimals, and the field must read it so too.
        return meant["."] == seen.get(".")
    return bool(set(meant.values()) & set(seen.values()))


def _unit(number: str) -> str:
    return re.sub(r"[\d\s.,'’()+−-]", "", number).upper()


def _same_digits(given: str, shown: str) -> bool:
    """A telephone or account number that is grouped by spaces also reads as an amount."""
    return bool(re.fullmatch(r"[\d ]+", given + shown)) and _same_code(given, shown)


def _is_date(text: str) -> bool:
    return bool(_NUMERIC_DATE.fullmatch(text) or _date(text, ""))


def _same_date(given: str, shown: str, date_format: str) -> bool:
    first, second = _NUMERIC_DATE.fullmatch(given), _NUMERIC_DATE.fullmatch(shown)
    if first and second and (first[2] == ".") == (second[2] == "."):
        return all(int(first[part]) == int(second[part]) for part in (1, 3, 4))
    meant = _date(given, date_format)
    return meant is not None and meant == _date(shown, date_format)


def _date(text: str, date_format: str) -> date | None:
    """None also if nothing says which number is the day."""
    if ":" in text:
        return None
    with suppress(Failed):
        return parse_date(text)
    numeric = _NUMERIC_DATE.fullmatch(text)
    if numeric is None:
        return None
    first, second, year = (int(numeric[part]) for part in (1, 3, 4))
    with suppress(ValueError):
        if numeric[2] == "." or re.search(r"\b(dd?|tt|jj|gg)\W+mm?\b", date_format, re.I):
            return date(year, second, first)
        if re.search(r"\bmm?\W+dd?\b", date_format, re.I):
            return date(year, first, second)
    return None


def _same_time(given: str, shown: str, date_format: str) -> bool:
    first, second = _TIME.fullmatch(given), _TIME.fullmatch(shown)
    if not first or not second or _clock(first) != _clock(second):
        return False
    days = first[1] or "", second[1] or ""
    return days[0] == days[1] or _same_date(*days, date_format)


def _clock(time: re.Match[str]) -> tuple[int, int, int]:
    hour = int(time[2])
    if time[5]:
        hour = hour % 12 + (12 if time[5].lower() == "p" else 0)
    return hour, int(time[3]), int(time[4] or 0)


def _same_code(given: str, shown: str) -> bool:
    """A mask puts separators in, or takes them out. It does not move them."""
    (letters, gaps), (shown_letters, shown_gaps) = _split_code(given), _split_code(shown)
    if shown_letters not in (letters, letters.upper()) or not re.search(r"\d", letters):
        return False
    # A sign or a decimal point is no separator.
    if any(re.search(r"^-|-$|^[^.]*\.\d{1,2}(?!\d)[^.]*$", text) for text in (given, shown)):
        return False
    return gaps <= shown_gaps or (shown_gaps <= gaps and len(letters) >= _SHORTEST_CODE)


def _split_code(text: str) -> tuple[str, set[int]]:
    """The characters that are no separators, and the places among them where separators stand."""
    letters, gaps = "", set()
    for character in text:
        if character in _SEPARATORS:
            gaps.add(len(letters))
        else:
            letters += character
    return letters, gaps - {0, len(letters)}

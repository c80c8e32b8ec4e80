"""Numbers as people write them, read exactly."""

import re
import unicodedata
from decimal import Decimal

from runner.base.errors import Failed
from runner.base.text import shorten, without_invisible

# Not any three letters: INV-1042 is no amount.
_CURRENCY = (
    r"(?:[A-Z]{0,2}¤|(?i:euros?|dollars?|kr|zł|kč|ft|lei|fr|rs)\.?|円|元|(?i:"
    r"aed|ars|aud|bdt|bgn|brl|cad|chf|clp|cny|cop|czk|dkk|egp|eur|gbp|hkd|huf|idr|ils|inr|isk|jpy"
    r"|kes|krw|mad|mxn|myr|ngn|nok|nzd|pen|php|pkr|pln|qar|rmb|ron|rsd|rub|sar|sek|sgd|thb|try|twd"
    r"|uah|usd|vnd|zar))"
)
_AMOUNT = (
    rf"(?P<before>[-+(]?) ?(?:{_CURRENCY} ?)?(?P<inside>[-+(]?) ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?:[.,]-{1,2}|\.)?"
    rf"(?P<exponent>[eE][-+]?[0-9]{{1,3}})? ?(?P<after>[-)]?)(?: ?{_CURRENCY})?(?P<last>\)?)"
)
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_PLAIN = str.maketrans("−–‐‑’ʼ", "----''")
# In threes, or India's twos before the last three.
_GROUPED = r"[1-9][0-9]{0,2}([.,' ])(?:(?:[0-9]{3}\1)*|(?:[0-9]{2}\1)+)[0-9]{3}"
_LONGEST = 200


class StoredNumber(str):
    """The text of what a file stores as a number, so that its point is known to be decimal."""

    __slots__ = ()


def parse_number(text: str, decimal: str | None = None) -> Decimal:
    """`€1,234.50`, `1.234,50 EUR`, `(12.50)`. `decimal` says which mark is the decimal one."""
    if decimal not in (None, ".", ","):
        raise Failed(f'decimal must be "." or ",", not {quoted(str(decimal))}')
    if isinstance(text, StoredNumber):
        return Decimal(text)
    found = re.fullmatch(_AMOUNT, _simplified(text)) if len(text) <= _LONGEST else None
    signs = "".join(found.group("before", "inside", "after", "last")) if found else ""
    if not found or signs not in _SIGNS:
        raise _not_a_number(text, decimal)
    # Before an exponent, a mark can only be the decimal one.
    marks = decimal or (re.sub(r"[^.,]", "", found["digits"]) if found["exponent"] else "") or ".,"
    readings = {mark: plain for mark in marks if (plain := _read(found["digits"], mark))}
    if not readings:
        raise _not_a_number(text, decimal)
    if len(set(readings.values())) > 1:
        raise Failed(
            f"{quoted(text)} is ambiguous: it could be {' or '.join(readings.values())}",
            'Say which mark is the decimal one: number(decimal=".") or number(decimal=",") '
            'in a template, or decimal: "." or decimal: "," on an input.',
        )
    return Decimal(_SIGNS[signs] + readings.popitem()[1] + (found["exponent"] or ""))


def parse_integer(text: str, decimal: str | None = None) -> int:
    number = parse_number(text, decimal)
    if number != number.to_integral_value():
        raise Failed(f"{quoted(text)} is not a whole number", "For fractions, use type: number.")
    return int(number)


def quoted(text: str) -> str:
    """Someone's text, short enough for a message."""
    return f'"{shorten(text, 60)}"'


def _simplified(text: str) -> str:
    """One spelling for each kind of space, dash, digit and currency sign."""
    kinds = {"Sc": "¤", "No": "?"}  # NFKC would turn 10² into 102.
    marked = "".join(
        str(unicodedata.decimal(char, kinds.get(unicodedata.category(char), char)))
        for char in without_invisible(text)
    )
    return " ".join(unicodedata.normalize("NFKC", marked).translate(_PLAIN).split())


def _read(digits: str, mark: str) -> str | None:
    """`digits` without grouping, if they make sense with `mark` as the decimal mark."""
    whole, point, fraction = digits.partition(mark)
    if point and not fraction.isdigit():
        return None
    if not re.fullmatch(rf"[0-9]*|{_GROUPED}", whole):
        return None
    return (re.sub(r"\D", "", whole) or "0") + (f".{fraction}" if point else "")


def _not_a_number(text: str, decimal: str | None) -> Failed:
    if not text.strip():
        return Failed("an empty text is not a number")
    if side := re.search(r"(?i)\d\W*(cr|dr|db)\.?\s*$", text):
        return Failed(
            f"{quoted(text)} is not a number with a known sign: whether credit or debit is the "
            "negative side depends on the account",
            f'Give it the sign that you mean, as with replace("{side[1]}", "-") before number.',
        )
    rule = f' with "{decimal}" as its decimal mark' if decimal else ""
    return Failed(
        f"{quoted(text)} is not a number{rule}",
        "A number may have a sign, a currency and thousands marks, as in -€1,234.50.",
        "To take one out of a longer text, use extract(pattern) first.",
    )

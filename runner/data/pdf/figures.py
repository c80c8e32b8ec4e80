"""Telling a figure (an amount, a date or a reference) from words, which may be a caption."""

import re
import unicodedata
from enum import Enum, auto

from runner.base.errors import Failed
from runner.data.numbers import parse_number

_MONTH = r"[^\W\d_]{3,10}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.]) ?\d\d?\1 ?\d{{2,4}}"
    rf"|{_DAY}[- /](?:de |of )?{_MONTH},?[- /](?:de )?\d{{2,4}}"
    rf"|{_MONTH} {_DAY} ?,? \d{{4}}|\d{{4}} ?年 ?\d\d? ?月 ?\d\d? ?日)"
    r"(?:,? \d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?)?",
    re.IGNORECASE,
)
# One word with a digit in it, or such a word and more groups, as in an IBAN.
_REFERENCE = re.compile(r"(?:[#№] ?)?(?=\S*\d)[^\s:]+(?: (?:[-/]|(?=\S*\d)[^\s:]+))*")
_SUFFIX = re.compile(r" ?(?:%|CR|DR|TTC|HT|[Nn]etto|[Bb]rutto)$")
# What tables of invoice lines call their columns, in the main European languages.
_ITEM_COLUMN = re.compile(
    r"(?i)\b(?:description|items?|qty|quantity|price|product|hours|particulars"
    r"|pos|menge|anzahl|\w*preis|beschreibung|bezeichnung|artikel|leistung"
    r"|désignation|quantité|qté|prix|descripción|concepto|cantidad|precio"
    r"|descrizione|quantità|prezzo|omschrijving|aantal|prijs|descrição|quantidade|preço)\b"
)


class FigureKind(Enum):
    NUMBER = auto()
    DATE = auto()
    REFERENCE = auto()


def figure_kind(text: str) -> FigureKind | None:
    if len(text) > 60 or not re.search(r"\d", text):
        return None
    if _DATE.fullmatch(text):
        return FigureKind.DATE
    if any(_is_number(_SUFFIX.sub("", text), mark) for mark in ".,"):
        return FigureKind.NUMBER
    return FigureKind.REFERENCE if _REFERENCE.fullmatch(text) else None


def is_currency(text: str) -> bool:
    has_name = any(char.isalpha() or unicodedata.category(char) == "Sc" for char in text)
    return has_name and not re.search(r"\d", text) and _is_number(f"{text} 1", ".")


def without_currency(text: str) -> str:
    """What two printings of one amount have in common."""
    if figure_kind(text) is not FigureKind.NUMBER:
        return text
    parts = re.findall(r"[^\d\s()+−–-]+|\S", text)
    return "".join(part for part in parts if not is_currency(part))


def names_item_column(text: str) -> bool:
    return len(text) < 40 and _ITEM_COLUMN.search(text) is not None


def _is_number(text: str, mark: str) -> bool:
    try:
        parse_number(text, mark)
    except Failed:
        return False
    return True

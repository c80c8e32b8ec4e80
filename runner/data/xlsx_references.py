"""What a workbook's formulas refer to. They are never rewritten, so that must stay in place."""

import re
from collections.abc import Iterator
from html import unescape

from runner.base.errors import Failed
from runner.data.numbers import quoted
from runner.data.xlsx_package import XlsxPackage

# Formulas of cells, charts, rules and names, except the print area and its kind; pivot sources.
_FORMULA = re.compile(
    rb"<(?:\w+:)?(?:f|formula\d?|definedName|calculatedColumnFormula)\b(?![^>]*_xlnm)[^>]*>([^<]+)"
    rb'|<(?:\w+:)?worksheetSource\b[^>]*\sname="([^"]+)"'
)


def refuse_to_lose_named_table(package: XlsxPackage, part: str, place: str) -> None:
    """For a sheet that is about to be replaced."""
    tables = package.tables(part)
    going = {part, *(table.part for table in tables)}
    for table in tables:
        name = re.compile(rf"(?<![\w.]){re.escape(table.name)}(?![\w.!'(])", re.IGNORECASE)
        if any(name.search(text) for where, text in _formulas(package) if where not in going):
            raise Failed(
                f"cannot replace {place}: a formula elsewhere uses its table {quoted(table.name)}",
                "Add to the table with append: true, or write to another sheet.",
            )


def can_move_down(package: XlsxPackage, part: str, sheet: str, line: int, row_xml: str) -> bool:
    """Whether a row's formulas use only names, and no other formula has an address in that row."""
    address = r"(?<![\w.\[])\$?[A-Z]{1,3}\$?%s(?![\w(\[\]])"
    if any(re.search(address % r"\d+", text) for text in _texts(row_xml.encode())):
        return False
    spelt = sheet.replace("'", "''").casefold()
    return not any(
        (where == part or spelt in text.casefold()) and re.search(address % line, text)
        for where, text in _formulas(package)
    )


def _formulas(package: XlsxPackage) -> Iterator[tuple[str, str]]:
    for name, content in package.parts.items():
        if name.endswith(".xml"):
            yield from ((name, text) for text in _texts(content))


def _texts(xml: bytes) -> Iterator[str]:
    return (unescape((found[1] or found[2]).decode()) for found in _FORMULA.finditer(xml))

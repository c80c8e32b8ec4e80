"""Keeping a CSV cell from running as a formula when a spreadsheet opens it."""

import re

_FORMULA = re.compile(r"['\s]*+(?:[=@＝＠＋－]|[-+](?![$€£¥]?[\d.,]*(?: ?[%$€£¥])?\Z))")
# How exporters keep Excel from dropping leading zeros.
_LITERAL = re.compile(r'="([^"]*)"')


def defuse(text: str) -> str:
    """An apostrophe goes before what could be a formula. Signed numbers stay as they are."""
    return f"'{text}" if _FORMULA.match(text) else text


def restore(cell: str) -> str:
    """The text that a cell stands for: the reverse of `defuse`."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    if cell.startswith("=") and (literal := _LITERAL.fullmatch(cell)):
        return literal[1]
    return cell

"""Helpers for text that is shown to people."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def shorten(text: str, limit: int) -> str:
    """The first `limit` characters, followed by an ellipsis if there were more.

    Cut text in no other way: the redactor relies on this ellipsis to find a secret that was cut.
    """
    return text if len(text) <= limit else text[:limit] + "…"


def printable(text: str) -> str:
    """Text from a page or a file must not be able to steer the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)

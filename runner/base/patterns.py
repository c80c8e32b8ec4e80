"""A recipe's regular expressions, with a time limit. One that backtracks badly would never end."""

import re
from typing import Any

from runner.base.errors import Failed
from runner.base.text import shorten

_SECONDS = 1.0
_SECONDS_PER_CHARACTER = 1e-6


def search(pattern: str, text: str, *, ignore_case: bool = False) -> Any:
    """The first match, or None. Raises re.error unless the pattern is in Python's own syntax."""
    flags = re.IGNORECASE if ignore_case else 0
    compiled = re.compile(pattern, flags)
    try:
        # Python's `re` has no timeout, and holds up every other thread while it runs.
        import regex
    except ImportError:
        # The AT-SPI bridge runs under another Python, and its parent keeps the deadline.
        return compiled.search(text)
    seconds = _SECONDS + _SECONDS_PER_CHARACTER * len(text)
    try:
        return regex.search(pattern, text, flags, timeout=seconds, concurrent=True)
    except regex.error:
        return compiled.search(text)
    except TimeoutError as error:
        raise Failed(
            f"the regular expression {shorten(pattern, 80)} did not finish in {seconds:.0f}s",
            "it backtracks too much; do not repeat a group that itself repeats, as (a+)+ does",
        ) from error

"""`.env` files. They hold secrets, so no message here quotes one."""

import re
from pathlib import Path

from runner.base.errors import Failed
from runner.data.decoding import line_at
from runner.data.reading import read_text

_ENTRY = re.compile(
    r"""
    [^\S\n]*
    (?:
        (?:export[^\S\n]+)? (?P<name>[^\W\d][\w.-]*) [^\S\n]* =
        (?: [^\S\n]* "(?P<double>[^"\\]*(?:\\[\s\S][^"\\]*)*)"
          | [^\S\n]* '(?P<single>[^']*)'
          | (?![^\S\n]*["']) (?P<bare>\S*(?:[^\S\n]+[^\s\#]\S*)*)
        )
    )?
    [^\S\n]* (?:\#.*)? (?:\n|\Z)
    """,
    re.VERBOSE,
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\", "$": "$"}


def read_env_file(path: Path) -> dict[str, str]:
    """Nothing is expanded: `$HOME` is those five characters. A later line wins."""
    text = read_text(path)
    values = {}
    position = 0
    while position < len(text):
        entry = _ENTRY.match(text, position)
        if not entry:
            raise Failed(
                f"{path}, line {line_at(text, position)}: expected NAME=value",
                "A value that starts with a quote must end with one. A comment starts with #.",
            )
        if entry["name"]:
            values[entry["name"]] = _value(entry)
        position = entry.end()
    return values


def _value(entry: re.Match[str]) -> str:
    if entry["double"] is not None:
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), entry["double"])
    return entry["single"] if entry["single"] is not None else entry["bare"].strip()

"""`.env` files. They hold secrets, so no message here quotes one."""

import io
import re
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from runner.base.errors import Failed
from runner.data.reading import read_text

_NAME = re.compile(r"[^\W\d][\w.-]*")
# python-dotenv has more escapes than we document, and would change a password such as 'a\\b' or
# a path such as "C:\files". So it is shown only the backslash in \", and sees a stand-in for the
# others. No decoded text holds a lone surrogate.
_BACKSLASHES = re.compile(r'\\\\|\\(?!")')
_STAND_IN = "\ud800"
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "$": "$"}


def read_env_file(path: Path) -> dict[str, str]:
    """Nothing is expanded: `$HOME` is those five characters. A later line wins."""
    text = _BACKSLASHES.sub(lambda found: _STAND_IN * len(found[0]), read_text(path))
    values = {}
    # `dotenv_values` would skip a bad line, where the parser under it reports one.
    for entry in parse_stream(io.StringIO(text)):
        if entry.key is None and not entry.error:
            continue
        if entry.key is None or entry.value is None or not _NAME.fullmatch(entry.key):
            raise Failed(
                f"{path}, line {_line_number(entry)}: expected NAME=value",
                "A value that starts with a quote must end with one. A comment starts with #.",
            )
        values[entry.key] = _with_backslashes(entry.value, entry.original.string)
    return values


def _line_number(entry: Binding) -> int:
    """An entry's text begins with the blank lines above it."""
    text = entry.original.string
    return entry.original.line + text.removesuffix(text.lstrip()).count("\n")


def _with_backslashes(value: str, line: str) -> str:
    value = value.replace(_STAND_IN, "\\")
    is_double_quoted = line.partition("=")[2].lstrip().startswith('"')
    if not is_double_quoted:
        return value
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), value)

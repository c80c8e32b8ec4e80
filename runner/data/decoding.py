"""From a path to bytes, and from bytes to text."""

import re
import stat
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from runner.base.charsets import UNICODE, best_match
from runner.base.errors import Failed
from runner.data.notes import add_note

LIMIT = 200 * 1024 * 1024
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCODING_HINT = (
    "Name its encoding, such as encoding: cp1250, cp1251, cp850, mac-roman or shift-jis."
)


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    encoding: str

    @property
    def newline(self) -> str:
        first = re.search(r"\r\n?|\n", self.text)
        return first[0] if first else "\n"


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise Failed(f"{path} is a folder, not a file")
        check_size(path, status.st_size)
        with path.open("rb") as file:
            # A pipe or a device has no size to go by.
            content = file.read() if status.st_size else file.read(LIMIT + 1)
    except FileNotFoundError as cause:
        raise Failed(f"{path} does not exist", *_similar_file_hints(path)) from cause
    except (OSError, ValueError) as error:
        raise Failed(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error
    check_size(path, len(content))
    return content


def check_size(path: Path, size: int, when: str = "") -> None:
    if size > LIMIT:
        raise Failed(
            f"{path} is over the limit of 200 MB for a data file{when}",
            "Split it into smaller files.",
        )


def decode(path: Path, content: bytes, encoding: str | None = None) -> Decoded:
    """A byte order mark decides, then `encoding`, then detection."""
    # The longer the sample, the likelier that UTF-8 with many symbols is found implausible.
    match = best_match(content, [*UNICODE, "cp1252"], sample=16)
    if encoding and not (match and match.bom):
        return _decode_as(path, content, encoding)
    if match is None:
        raise Failed(
            f"{path}: the encoding is neither UTF-8 nor Windows-1252",
            _ENCODING_HINT,
            "Or save the file again as UTF-8.",
        )
    # Some exports are padded with NULs.
    text = str(match).rstrip("\0")
    if "\0" in text and not match.bom:
        raise Failed(
            f"{path} is not a text file",
            "If it is one after all, name its encoding, such as encoding: utf-16-le.",
        )
    if match.encoding == "cp1252":
        add_note(
            f"{path} is not UTF-8, so it was read as Windows-1252. To confirm that, give "
            "encoding: cp1252. If letters look wrong, give its real one, such as encoding: cp1250."
        )
    return Decoded(text, match.encoding)


def line_at(text: str, offset: int) -> int:
    return len(re.findall(r"\r\n?|\n", text[:offset])) + 1


def _decode_as(path: Path, content: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(content.decode(encoding).removeprefix("\ufeff"), encoding)
    except UnicodeDecodeError as error:
        before = content[: error.start].decode(encoding, "replace")
        raise Failed(
            f"{path}, line {line_at(before, len(before))}: this is not valid {encoding}",
            "Save the file again as UTF-8, or give its real encoding.",
        ) from error
    except (LookupError, ValueError) as cause:
        raise Failed(f'{path}: there is no encoding named "{encoding}"', _ENCODING_HINT) from cause


def _similar_file_hints(path: Path) -> list[str]:
    try:
        names = [entry.name for entry in path.parent.iterdir()]
    except OSError:
        return []
    return [f"Did you mean {name}?" for name in get_close_matches(path.name, names, 1, 0.75)]

"""From a path to bytes, and from bytes to text."""

import codecs
import re
import stat
from dataclasses import dataclass
from pathlib import Path

from runner.base.errors import Failed

LIMIT = 200 * 1024 * 1024
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# What other encodings look like when read as Windows-1252, and Western text does not.
_GARBLED = (
    r"[\ufffdƒ†‡ˆ˜¨¯¸¬¦]|[^\0-\xa0…–—€]{4}|(?<![A-Za-z])[^\0-\xa0…–—€]{3}(?![A-Za-z])"
    r"|[a-z][À-ÖØ-ÞŠŒŽŸ]|\b[A-Z][ŠŒŽŸ][a-z]"
    r"|[A-Za-z][‚„”‰‹›¡¢£¤¥§©«±²³¶¹»¼½¾¿÷][a-z]|[a-z]‚|[ÂÃ][€-™¡-¿]"
)
_NAME_IT = "Name its encoding, such as encoding: cp1250, cp1251, cp850, mac-roman or shift-jis."


@dataclass(frozen=True, slots=True)
class Decoded:
    """`encoding` adds no byte order mark, so it suits text that goes after the file's own."""

    text: str
    encoding: str

    @property
    def newline(self) -> str:
        first = re.search(r"\r\n?|\n", self.text)
        return first[0] if first else "\n"


def read_bytes(path: Path) -> bytes:
    try:
        facts = path.stat()
        if stat.S_ISDIR(facts.st_mode):
            raise Failed(f"{path} is a folder, not a file")
        check_size(path, facts.st_size)
        with path.open("rb") as file:
            # A pipe or a device has no size to go by.
            content = file.read() if facts.st_size else file.read(LIMIT + 1)
    except FileNotFoundError as cause:
        raise Failed(f"{path} does not exist", *_neighbours(path)) from cause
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
    """A byte order mark decides, then `encoding`, then what the bytes can only be."""
    for mark, marked in _MARKS.items():
        if content.startswith(mark):
            return _decode_as(path, content[len(mark) :], marked)
    if encoding := encoding or _unmarked_utf16(content):
        return _decode_as(path, content, encoding)
    if b"\0" in content.rstrip(b"\0") or content.startswith((ZIP, OLD_OFFICE)):
        raise Failed(f"{path} is not a text file", "If it is one after all, give its encoding.")
    try:
        return Decoded(content.decode().rstrip("\0"), "utf-8")
    except UnicodeDecodeError as error:
        return _western(path, content, error.start)


def line_at(text: str, offset: int) -> int:
    return len(re.findall(r"\r\n?|\n", text[:offset])) + 1


def _decode_as(path: Path, content: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(content.decode(encoding), encoding)
    except UnicodeDecodeError as error:
        before = content[: error.start].decode(encoding, "replace")
        raise Failed(
            f"{path}, line {line_at(before, len(before))}: this is not valid {encoding}",
            "Save the file again as UTF-8, or give its real encoding.",
        ) from error
    except (LookupError, ValueError) as cause:
        raise Failed(f'{path}: there is no encoding named "{encoding}"', _NAME_IT) from cause


def _unmarked_utf16(content: bytes) -> str | None:
    head = content[:400]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _western(path: Path, content: bytes, first_bad: int) -> Decoded:
    text = content.decode("cp1252", "replace")
    if not content[:first_bad].isascii():
        offset = first_bad
    elif garbled := re.search(_GARBLED, text):
        offset = garbled.start()
    else:
        return Decoded(text, "cp1252")
    raise Failed(
        f"{path}, line {line_at(text, offset)}: the encoding is neither UTF-8 nor Windows-1252",
        _NAME_IT,
        "Or save the file again as UTF-8.",
    )


def _neighbours(path: Path) -> list[str]:
    from difflib import get_close_matches

    try:
        names = [entry.name for entry in path.parent.iterdir()]
    except OSError:
        return []
    return [f"Did you mean {name}?" for name in get_close_matches(path.name, names, 1, 0.75)]

"""The ways in which a secret may be spelled where it turns up again."""

import base64
import re
import unicodedata
from collections.abc import Iterator
from html.entities import codepoint2name
from itertools import groupby
from typing import Literal

# Anything shorter turns up by chance inside other words, so it is only matched on its own.
SHORT = 4
LONG = 8
# A plain word shorter than this is also somebody's caption, so its case counts.
_LONG_WORD = 12
_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")
_GAP = r"(?:\s|\+|%(?:25)?(?:20|2[bB]|0[9aAdD])|\\\\?[nrt]|&nbsp;)+"
# What a page puts inside a long word so that it can wrap.
_UNSEEN = "[\u00ad\u200b\u2060]?"
# One byte of a character that is not ASCII: wrongly decoded, lost, or escaped.
_GARBLED = r"(?:[^\x00-\x7f]|\?|(?i:(?:%(?:25)?|\\x|=)[89a-f][0-9a-f]))"
_ELLIPSIS = r"(?:…|\.\.\.)"
# A cut may fall inside an escape such as %C3%A4.
_BROKEN_ESCAPE = r"(?:(?:%\w{0,4}){1,4}|\\\w{0,5}|&#?\w{0,7})?"
_LONGEST_PIECE = 64


def pattern_of(secret: str) -> str:
    """Matches the whole secret."""
    text = secret.strip()
    # The drivers report text in NFC, and macOS names files in NFD.
    forms = dict.fromkeys([text, *(unicodedata.normalize(form, text) for form in _FORMS)])
    spelled = "|".join(map(_spelled, forms))
    if len(text) < SHORT:
        return rf"(?<!\w)(?:{spelled})(?!\w)"
    if len(text) >= (_LONG_WORD if text.isalpha() else LONG):
        spelled = f"(?i:{spelled})"
    return "|".join([re.escape(secret), spelled, *_as_bytes(secret)])


def pattern_of_pieces(secret: str) -> str | None:
    """Matches the start or the end of a secret that a message, a field or a page has cut."""
    text = unicodedata.normalize("NFC", secret.strip())
    if len(text) <= SHORT:
        return None
    characters = list(map(_character, " ".join(text.split())))
    rest = "" if len(characters) <= _LONGEST_PIECE else r"\S*?"
    for character in reversed(characters[SHORT:_LONGEST_PIECE]):
        rest = f"(?:{character}{rest})?"
    start = "".join(characters[:SHORT]) + rest
    pieces = [rf"{start}{_BROKEN_ESCAPE}(?= ?\[?{_ELLIPSIS})"]
    ends = (re.escape(text[cut:]) for cut in range(1, len(text) - SHORT + 1)[-_LONGEST_PIECE:])
    pieces.append(rf"(?:(?<=…)|(?<=\.\.\.))(?:{'|'.join(ends)})")
    if uncut := _start_with_no_ellipsis(text):
        pieces.append(uncut)
    return "|".join(pieces)


def _start_with_no_ellipsis(text: str) -> str | None:
    """As a field's maximum length leaves it. Only a start that no ordinary text would share."""
    length = min(max(LONG, len(text) // 2), _LONGEST_PIECE)
    start = text[:length]
    is_mixed = re.search(r"\d", start) and re.search(r"[a-z]", start)
    if not is_mixed or re.search(r"[\s/@]", start) or length >= len(text):
        return None
    return re.escape(start) + "".join(
        f"{re.escape(each)}?" for each in text[length : 4 * _LONGEST_PIECE]
    )


def _spelled(text: str) -> str:
    # A key of many lines is not worth the time that the longer pattern takes to compile.
    between = _UNSEEN if len(text) <= 2 * _LONGEST_PIECE else ""
    # With this much else to go by, any garbled text may stand for what is not ASCII.
    is_known_by_ascii = len(re.findall(r"[A-Za-z0-9]", text)) >= SHORT + 2
    patterns = []
    for is_ascii, run in groupby(" ".join(text.split()), str.isascii):
        characters = list(map(_character, run))
        pattern, count = between.join(characters), len(characters)
        if is_known_by_ascii and not is_ascii:
            pattern = f"(?:{pattern}|{_GARBLED}{{{count},{4 * count}}})"
        patterns.append(pattern)
    return between.join(patterns)


def _character(character: str) -> str:
    """One character: plain, URL-encoded once or twice, or escaped as in JSON, HTML or mail."""
    if character == " ":
        return _GAP
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    raw = character.encode(errors="surrogatepass")
    escapes = [
        "".join(f"%(?:25)?{byte:02x}" for byte in raw),
        "".join(rf"\\x{byte:02x}" for byte in raw),
        "".join(rf"\\u{unit}" for unit in units),
        "".join(f"={byte:02x}" for byte in raw),
        # A form in a legacy encoding sends a character as its byte, or else as a reference.
        *(f"%(?:25)?{byte:02x}" for byte in character.encode("cp1252", "ignore")),
        f"%26%23{code}%3b",
        rf"\\x{code:02x}",
        rf"\\U{code:08x}",
        f"&#0*{code};",
        f"&#x0*{code:x};",
    ]
    name = "apos" if character == "'" else codepoint2name.get(code)
    if name:
        escapes.append(f"&{name};")
    escaped = re.escape(character)
    return rf"(?:(?i:{'|'.join(escapes)})|\\{{1,3}}{escaped}|{re.escape(character)})"


def _as_bytes(secret: str) -> Iterator[str]:
    """In base64 and in hexadecimal. HTTP's Basic scheme may use Latin-1, and Windows UTF-16."""
    encodings = ["utf-8"]
    if len(secret) >= LONG:
        encodings += ["utf-16-le", "latin-1"] if max(secret) <= "\xff" else ["utf-16-le"]
    for raw in dict.fromkeys(secret.encode(encoding, "surrogatepass") for encoding in encodings):
        yield from _base64(raw)
        if len(secret) >= LONG:
            yield f"(?i:{raw.hex()})"


def _base64(raw: bytes) -> Iterator[str]:
    """The run of base64 that the secret alone decides, at each of its three alignments."""
    for offset in range(3):
        encoded = base64.b64encode(bytes(offset) + raw).decode()
        core = encoded[(offset * 8 + 5) // 6 : (offset + len(raw)) * 8 // 6]
        if len(core) > SHORT:
            yield core.replace("+", "(?:[+-]|%2[bB])").replace("/", "(?:[/_]|%2[fF])")

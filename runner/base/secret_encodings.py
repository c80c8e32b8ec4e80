"""The ways in which a secret may be spelled where it turns up again."""

import base64
import re
import unicodedata
from collections.abc import Iterator
from html.entities import codepoint2name

# Anything shorter turns up by chance inside other words, so it is only matched on its own.
SHORT = 4
LONG = 8
# A plain word shorter than this is also somebody's caption, so its case counts.
_LONG_WORD = 12
_JSON_ESCAPES = {"\n": "n", "\r": "r", "\t": "t"}


def pattern_of(secret: str) -> str:
    text = secret.strip()
    gap = r"(?:\s|\+|%(?:25)?(?:20|2[bB]|0[9aAdD])|\\\\?[nrt]|&nbsp;)+"
    # The drivers report text in NFC.
    forms = dict.fromkeys([text, unicodedata.normalize("NFC", text)])
    spelled = "|".join(
        gap.join("".join(map(_character, word)) for word in form.split()) for form in forms
    )
    if len(text) < SHORT:
        return rf"(?<!\w)(?:{spelled})(?!\w)"
    if len(text) >= (_LONG_WORD if text.isalpha() else LONG):
        spelled = f"(?i:{spelled})"
    return "|".join([re.escape(secret), spelled, *_base64(secret)])


def _character(character: str) -> str:
    """One character: plain, URL-encoded once or twice, or JSON- or HTML-escaped."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    raw = character.encode(errors="surrogatepass")
    escapes = [
        "".join(f"%(?:25)?{byte:02x}" for byte in raw),
        "".join(rf"\\x{byte:02x}" for byte in raw),
        "".join(rf"\\u{unit}" for unit in units),
        rf"\\x{code:02x}",
        rf"\\U{code:08x}",
        f"&#0*{code};",
        f"&#x0*{code:x};",
    ]
    name = "apos" if character == "'" else codepoint2name.get(code)
    if name:
        escapes.append(f"&{name};")
    escaped = re.escape(_JSON_ESCAPES.get(character, character))
    return rf"(?:(?i:{'|'.join(escapes)})|\\{{1,3}}{escaped}|{re.escape(character)})"


def _base64(secret: str) -> Iterator[str]:
    """The run of base64 that the secret alone decides, at each of its three alignments."""
    raw = secret.encode(errors="surrogatepass")
    for offset in range(3):
        encoded = base64.b64encode(bytes(offset) + raw).decode()
        core = encoded[(offset * 8 + 5) // 6 : (offset + len(raw)) * 8 // 6]
        if len(core) > SHORT:
            yield core.replace("+", "(?:[+-]|%2[bB])").replace("/", "(?:[/_]|%2[fF])")

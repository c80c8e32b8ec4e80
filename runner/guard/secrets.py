"""Knows a run's secrets, and takes them out of text however they are spelled there."""

import base64
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from html.entities import codepoint2name
from typing import Any

HIDDEN = "«secret»"
# What was typed into a password field without being declared secret.
TYPED = "«password»"
# Anything shorter turns up by chance inside other words, so it is only matched on its own.
SHORT = 4
_LONG = 8
_JSON_ESCAPES = {"\n": "n", "\r": "r", "\t": "t"}


def marker_for(input_name: str) -> str:
    """Names the input, so that a replay can put the value back."""
    return f"«secret {input_name}»"


class Secrets:
    def __init__(self) -> None:
        self._markers: dict[str, str] = {}
        self._patterns: dict[str, re.Pattern[str]] = {}

    def __bool__(self) -> bool:
        return bool(self._markers)

    def add(self, value: object, marker: str = HIDDEN, *, shortest: int = 1) -> bool:
        """Learn every text in `value`. True if any was new."""
        known = len(self._markers)
        for text in _texts(value):
            if len(text.strip()) >= shortest and text not in self._markers:
                self._markers[text] = marker
                self._patterns[text] = re.compile(_pattern(text))
        return len(self._markers) > known

    def shows(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._patterns.values())

    def redact(self, text: str) -> str:
        spans = sorted(self._spans(text), key=lambda span: (span[0], -span[1]))
        parts, position = [], 0
        for start, end in spans:
            if start >= position:
                parts += [text[position:start], self._markers.get(text[start:end], HIDDEN)]
            position = max(position, end)
        return "".join(parts) + text[position:]

    def redact_data(self, value: Any) -> Any:
        """Redact all the text in JSON-like data, keys included."""
        if not self._markers:
            return value
        if isinstance(value, str):
            return self.redact(value)
        if isinstance(value, Mapping):
            return {self.redact_data(key): self.redact_data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.redact_data(item) for item in value]
        return value

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for secret, pattern in self._patterns.items():
            for match in pattern.finditer(text):
                yield match.span()
            if "…" in text:
                yield from _cut_short(secret, text)


def _cut_short(secret: str, text: str) -> Iterator[tuple[int, int]]:
    """A text that was cut for display may end in the first part of a secret."""
    for ellipsis in re.finditer("…", text):
        end = ellipsis.start()
        for length in range(min(len(secret), end), SHORT - 1, -1):
            if text.startswith(secret[:length], end - length):
                yield end - length, end
                break


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
    elif value is not None and not isinstance(value, bool):
        yield format(value, "f") if isinstance(value, Decimal) else str(value)


def _pattern(secret: str) -> str:
    text = secret.strip()
    gap = r"(?:\s|\+|%20|%09|%0[aAdD]|\\[nrt]|&nbsp;)+"
    spelled = gap.join("".join(map(_character, word)) for word in text.split())
    if len(text) < SHORT:
        return rf"(?<!\w){spelled}(?!\w)"
    if len(text) >= _LONG:
        spelled = f"(?i:{spelled})"
    return "|".join([re.escape(secret), spelled, *_base64(secret)])


def _character(character: str) -> str:
    """One character: plain, URL-encoded once or twice, or JSON- or HTML-escaped."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    escapes = [
        "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="surrogatepass")),
        "".join(rf"\\u{unit}" for unit in units),
        rf"\\x{code:02x}",
        f"&#0*{code};",
        f"&#x0*{code:x};",
    ]
    name = "apos" if character == "'" else codepoint2name.get(code)
    if name:
        escapes.append(f"&{name};")
    escaped = re.escape(_JSON_ESCAPES.get(character, character))
    return rf"(?:(?i:{'|'.join(escapes)})|\\{escaped}|{re.escape(character)})"


def _base64(secret: str) -> Iterator[str]:
    """The run of base64 that the secret alone decides, at each of its three alignments."""
    raw = secret.encode(errors="surrogatepass")
    for offset in range(3):
        encoded = base64.b64encode(bytes(offset) + raw).decode()
        core = encoded[(offset * 8 + 5) // 6 : (offset + len(raw)) * 8 // 6]
        if len(core) > SHORT:
            yield core.replace("+", "(?:[+-]|%2[bB])").replace("/", "(?:[/_]|%2[fF])")

"""A file's bytes as text, and places in that text."""

import re
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path

from runner.base.charsets import UNICODE, best_match
from runner.base.errors import Position
from runner.language.diagnostics import BadRecipe, Diagnostic


class Source:
    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
        self._lines = self.text.split("\n")
        self._starts = [0, *(found.end() for found in re.finditer("\n", self.text))]

    def position(self, index: int) -> Position:
        line = bisect_right(self._starts, index)
        return Position(self.file, line, index - self._starts[line - 1] + 1, self._lines[line - 1])


def refusal(at: Position, message: str, *hints: str) -> BadRecipe:
    """For a problem past which nothing more can be read."""
    return BadRecipe([Diagnostic(message, at, hints)])


def read_bytes(path: Path, limit: int) -> bytes:
    """At most one byte more than `limit`, so that a huge file is refused without being read."""
    with path.open("rb") as file:
        return file.read(limit + 1)


def why_unreadable(error: OSError | ValueError | KeyError) -> str:
    if isinstance(error, FileNotFoundError | KeyError):
        return "there is no such file"
    if isinstance(error, IsADirectoryError):
        return "it is a folder"
    return str(getattr(error, "strerror", None) or error).lower()


def decode(content: bytes, file: str, limit: int) -> Source:
    if len(content) > limit:
        raise refusal(
            Position(file, 1, 1),
            f"the file is larger than the limit of {limit // 1_000_000} MB",
            "keep data in a file of its own, and split long recipes with use",
        )
    # YAML is always Unicode, and a recipe has no option that could settle a guess at anything else.
    match = best_match(content, UNICODE, sample=512)
    if match is None:
        at = _first_bad_byte(content, file)
        raise refusal(at, "the file is not valid UTF-8 here", "save it as UTF-8")
    return Source(str(match), file)


def _first_bad_byte(content: bytes, file: str) -> Position:
    source = Source(content.decode(errors="replace"), file)
    return source.position(max(source.text.find("\ufffd"), 0))


def pointing_at(word: str, at: Position) -> Position:
    """Move `at` along its line to `word`, if that is there."""
    start = max(at.column - 1, at.text.find("{{", at.column - 1, at.column + 1000))
    for first in (start, at.column - 1):
        if found := re.search(rf"(?<![\w.]){re.escape(word)}\b", at.text[first : first + 1000]):
            return replace(at, column=first + found.start() + 1)
    return at

"""Excerpts of the recipes that a trace holds."""

from collections.abc import Mapping
from itertools import takewhile
from pathlib import PurePath

from runner.base.errors import Position

_LONGEST_STEP = 12


class Sources:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self._files = [
            (PurePath(path).name, text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n"))
            for path, text in sources.items()
        ]

    def excerpt(self, at: Position, lines_above: int = 0) -> list[tuple[int, str]]:
        """The line at `at` and all that is indented under it, with line numbers."""
        numbered = [(at.line, at.text)]
        if lines := self._lines(at):
            depth = _indent(at.text)
            following = lines[at.line : at.line + _LONGEST_STEP]
            end = at.line + len(list(takewhile(lambda line: _indent(line) > depth, following)))
            start = max(0, at.line - 1 - lines_above)
            numbered = list(enumerate(lines[start:end], start + 1))
        margin = min((_indent(text) for _, text in numbered if text.strip()), default=0)
        return [(number, text[margin:]) for number, text in numbered]

    def _lines(self, at: Position) -> list[str] | None:
        """A position has the path as it was typed, so its file is told by name and by that line."""
        wanted = PurePath(at.file).name, [at.text]
        for name, lines in self._files:
            if (name, lines[at.line - 1 : at.line]) == wanted:
                return lines
        return None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))

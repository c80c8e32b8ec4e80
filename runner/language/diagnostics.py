"""What the compiler says about a bad recipe."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from runner.base.errors import Invalid, Position, describe

# Past this many the file is hardly a recipe, and looking for likely words would take minutes.
_MOST_PROBLEMS = 200


@dataclass(frozen=True, slots=True)
class Diagnostic:
    message: str
    at: Position
    hints: tuple[str, ...] = ()

    def __str__(self) -> str:
        return describe(self.message, self.hints, self.at)


class BadRecipe(Invalid):
    """Every problem of a recipe, in the order of its lines. `message` is the first one's."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        first = self.diagnostics[0]
        super().__init__(first.message, *first.hints, at=first.at)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.diagnostics,)


class Problems:
    """Collects diagnostics. What an alias or a second `use` repeats is reported once."""

    def __init__(self) -> None:
        self._found: dict[tuple[Position, str], Diagnostic] = {}

    def add(self, at: Position, message: str, *hints: str) -> None:
        self._found.setdefault((at, message), Diagnostic(message, at, tuple(filter(None, hints))))
        if len(self._found) >= _MOST_PROBLEMS:
            last = Diagnostic(f"stopped looking after {_MOST_PROBLEMS} problems", at)
            raise BadRecipe([*list(self._found.values())[:_MOST_PROBLEMS], last])

    def take(self, *diagnostics: Diagnostic) -> None:
        for problem in diagnostics:
            self.add(problem.at, problem.message, *problem.hints)

    def raise_any(self, first_file: str) -> None:
        def place(problem: Diagnostic) -> tuple[bool, str, int, int]:
            at = problem.at
            return at.file != first_file, at.file, at.line, at.column

        if self._found:
            raise BadRecipe(sorted(self._found.values(), key=place))


def closest(word: str, choices: Iterable[str]) -> str | None:
    by_spelling = {choice.lower(): choice for choice in choices}
    spelling = unicodedata.normalize("NFKC", word[:100]).lower()
    close = get_close_matches(spelling, by_spelling, 1, 0.7)
    return by_spelling[close[0]] if close else None


def advise(word: str, choices: Iterable[str], what: str = "the choices") -> str:
    """The likely word, else all of them."""
    choices = list(choices)
    if likely := closest(word, choices):
        return f'did you mean "{likely}"?'
    more = ", …" if len(choices) > 80 else ""
    return f"{what} are: {', '.join(choices[:80])}{more}" if choices else ""


def either(words: Iterable[str], joint: str = "or") -> str:
    *rest, last = words
    return f"{', '.join(rest)} {joint} {last}" if rest else last


def regex_fault(pattern: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return f"this is no regular expression: {error}"
    return None

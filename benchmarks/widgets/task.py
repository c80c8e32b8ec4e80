"""What a task is, and how an attempt at it is judged."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from playwright.sync_api import Page


class Verdict(StrEnum):
    RIGHT = "right"
    REFUSED = "refused"
    WRONG = "wrong"


@dataclass(frozen=True)
class Attempt:
    # Why it stopped, or None if it reported success.
    error: str | None
    # What the application received, each time that its form was submitted.
    saved: list[dict[str, Any]]
    read: Any = None


@dataclass(frozen=True)
class Task:
    """Has `saves`, `reads` or `stops`."""

    # LIBRARY/SCREEN/NAME
    name: str
    # fields, select or table
    kind: str
    # A recipe's steps. One that reads stores its result as `read`.
    steps: str
    playwright: Callable[[Page], Any]
    # The part of the model that must be saved. The trial clicks Save after the steps.
    saves: dict[str, Any] | None = None
    reads: Any = None
    # Why the only right result is to stop, with nothing saved.
    stops: str | None = None

    @property
    def library(self) -> str:
        return self.name.split("/")[0]

    @property
    def screen(self) -> str:
        return self.name.split("/")[1]

    @property
    def submits(self) -> bool:
        return self.saves is not None or (self.stops is not None and self.kind != "table")

    def judge(self, attempt: Attempt) -> Verdict:
        if attempt.saved and not self._is_saved_once(attempt.saved):
            return Verdict.WRONG
        if attempt.error is not None:
            return Verdict.RIGHT if self.stops else Verdict.REFUSED
        if self.stops:
            return Verdict.WRONG
        done = attempt.saved if self.submits else _same(attempt.read, self.reads)
        return Verdict.RIGHT if done else Verdict.WRONG

    def _is_saved_once(self, saved: list[dict[str, Any]]) -> bool:
        if self.saves is None or len(saved) > 1:
            return False
        return {key: saved[0].get(key) for key in self.saves} == self.saves


def _same(read: Any, expected: Any) -> bool:
    """A table's columns must be in order too."""
    if isinstance(read, dict) and isinstance(expected, dict):
        return list(read.items()) == list(expected.items())
    if isinstance(read, list) and isinstance(expected, list):
        return len(read) == len(expected) and all(map(_same, read, expected))
    return read == expected

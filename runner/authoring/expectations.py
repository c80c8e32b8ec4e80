"""Draws an `expect` from what an action changed: something that will be as true the next time."""

import re
from collections.abc import Iterator
from typing import Any

from runner.ui.elements import Element, Snapshot

_LONGEST = 80
# A word with a digit, or the gap that a number leaves, as in Calc's "Average: ; Sum: 0".
_NUMBER = re.compile(r"\S*\d\S*|(?<=: );")
# In the order in which they tell that an action has had its effect.
_ANNOUNCERS = ("dialog", "status", "alert", "heading")


class Backdrop:
    """What was on the screen before a dialog opened. A modal dialog hides it from snapshots."""

    def __init__(self) -> None:
        self._without_dialog: list[Element] = []
        self._behind_dialog: list[Element] = []

    def see(self, screen: Snapshot) -> None:
        elements = _elements(screen)
        if _has_dialog(elements):
            self._behind_dialog = self._without_dialog
        else:
            self._without_dialog = elements

    def uncovered(self, old: list[Element], new: list[Element]) -> list[Element]:
        """The elements that a dialog hid in `old` and that are back in `new`, as they last were."""
        if not _has_dialog(old):
            return []
        back = {each.handle for each in new} - {each.handle for each in old}
        return [each for each in self._behind_dialog if each.handle in back]


def expectation(before: Snapshot, after: Snapshot, backdrop: Backdrop) -> dict[str, Any] | None:
    """A condition that holds in `after` and did not in `before`, if there is a telling one."""
    if before.cut or after.cut:
        return None
    old, new = _elements(before), _elements(after)
    return next(_changes(old + backdrop.uncovered(old, new), new), None)


def _changes(old: list[Element], new: list[Element]) -> Iterator[dict[str, Any]]:
    for role in _ANNOUNCERS:
        yield from _appeared(role, old, new)
    still_open = {element.name for element in new if element.role == "dialog"}
    for element in old:
        if element.role == "dialog" and element.name not in still_open:
            named = {"name": element.name} if element.name else {}
            if named or not still_open:
                yield {"role": "dialog", **named, "exists": False}
    yield from _appeared("window", old, new)


def _appeared(role: str, old: list[Element], new: list[Element]) -> Iterator[dict[str, Any]]:
    key = "text" if role in ("status", "alert") else "name"
    said = [getattr(element, key) for element in old if element.role == role]
    for element in new:
        text = getattr(element, key)
        if element.role != role or text in said or "«" in text:
            continue
        if not text:
            if role == "dialog" and not said:
                yield {"role": role}
        elif len(text) <= _LONGEST and not re.search(r"\d", text):
            yield {"role": role, key: text}
        elif (words := _steady_words(text)) and not any(words in each for each in said):
            yield {"role": role, key: {"contains": words}}


def _steady_words(text: str) -> str:
    """The longest stretch with no number in it: times, counts and serial numbers will differ."""
    stretches = (part.strip(" .,:;-") for part in _NUMBER.split(text[:_LONGEST]))
    longest = max(stretches, key=len)
    return longest if len(longest) >= 4 else ""


def _has_dialog(elements: list[Element]) -> bool:
    return any(element.role == "dialog" for element in elements)


def _elements(snapshot: Snapshot) -> list[Element]:
    return [node.element for node, _ in snapshot.walk()]

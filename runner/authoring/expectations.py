"""Draws an `expect` from what an action changed: something that will be as true the next time."""

import re
from collections.abc import Iterator
from typing import Any

from runner.ui.elements import Element, Snapshot

_LONGEST = 80
# In the order in which they tell that an action has had its effect.
_ANNOUNCERS = ("dialog", "status", "alert", "heading")


def expectation(before: Snapshot, after: Snapshot) -> dict[str, Any] | None:
    """A condition that holds in `after` and did not in `before`, if there is a telling one."""
    if before.cut or after.cut:
        return None
    old, new = _elements(before), _elements(after)
    return next(_changes(old, new), None)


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
    stretches = (part.strip(" .,:;-") for part in re.split(r"\S*\d\S*", text[:_LONGEST]))
    longest = max(stretches, key=len)
    return longest if len(longest) >= 4 else ""


def _elements(snapshot: Snapshot) -> list[Element]:
    return [node.element for node, _ in snapshot.walk()]

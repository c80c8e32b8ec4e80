"""Naming elements on a screen that has since changed, from its snapshot."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from runner.base.clock import Deadline
from runner.drivers import target_generation
from runner.drivers.driver import Driver
from runner.ui.elements import Element, Matches, Snapshot, SnapshotNode
from runner.ui.roles import FIELDS
from runner.ui.targets import WINDOW, Target

_SENTENCE = re.compile(r"(\S+ ){4}\S+[.!]$")
Place = tuple[SnapshotNode, tuple[SnapshotNode, ...]]


class SnapshotMatcher:
    """Where it cannot tell as a driver would, it matches more, so that unique here is unique."""

    def __init__(self, screen: Snapshot, accept: Callable[[Target], bool]) -> None:
        self._places = {node.element.handle: (node, above) for node, above in screen.walk()}
        self._accept = accept

    def place(self, element: Element) -> Place:
        """An element that the snapshot left out is taken to stand by itself."""
        return self._places.setdefault(element.handle, (SnapshotNode(element), ()))

    def target(self, element: Element) -> Target | None:
        node, above = self.place(element)
        name = partial(
            target_generation.target_for, cast(Driver, self), node, above, Deadline.after(0)
        )

        def is_apt(target: Target) -> bool:
            """A notice that happens to stand above a field is no caption to rely on."""
            return self._accept(target) and not (
                target.label and _SENTENCE.search(target.label.text)
            )

        by_position = node.element.role not in target_generation.UNSAID_ROLES
        return name(by_position=False, accept=is_apt) or name(
            by_position=by_position, accept=self._accept
        )

    def point(self, element: Element, x: float, y: float) -> Target:
        """The point, within the innermost element around it that can be named."""
        node, above = self.place(element)
        for each in (step.element for step in (node, *reversed(above))):
            box = each.box
            target = WINDOW if each.role == "window" else self.target(each)
            if target and box and box.width and box.height:
                shares = (x - box.x) / box.width, (y - box.y) / box.height
                across, down = (round(min(max(share, 0), 1), 3) for share in shares)
                return replace(target, at=(across, down))
        return WINDOW

    def find(self, target: Target, deadline: Deadline, *, limit: int = 10) -> Matches:
        found = self._matches(target)
        return Matches(tuple(node.element for node, _ in found[:limit]), len(found))

    def _matches(self, target: Target) -> list[Place]:
        found = [place for place in self._places.values() if _fits(target, place[0].element)]
        if target.within:
            outer = {id(node) for node, _ in self._matches(target.within)}
            found = [place for place in found if any(id(each) in outer for each in place[1])]
        if target.has:
            holders = _ancestors(self._matches(target.has))
            found = [place for place in found if id(place[0]) in holders]
        if target.text and not target.role:
            holders = _ancestors(found)
            found = [place for place in found if id(place[0]) not in holders]
        return found


def _ancestors(places: Sequence[Place]) -> set[int]:
    return {id(node) for _, above in places for node in above}


def _fits(target: Target, element: Element) -> bool:
    if target.role not in (None, element.role) or (target.label and element.role not in FIELDS):
        return False
    said = (
        (target.name, [element.name]),
        (target.id, [element.id]),
        (target.label, [element.label, element.name.rstrip(":* ")]),
        (target.text, [element.text or element.name]),
        (target.plain, [element.name, element.text]),
    )
    return all(any(map(match.holds, texts)) for match, texts in said if match)

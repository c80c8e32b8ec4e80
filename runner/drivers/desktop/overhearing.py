"""Input that the app takes for itself, so that it cannot be held: in its menus, and in a drag."""

import math
from collections.abc import Iterable, Iterator, Mapping

from runner.display.x11.inputs import Input
from runner.display.x11.tap import Tap
from runner.drivers import watching as w
from runner.drivers.desktop.boxes import contains
from runner.drivers.elements import Element, Node, Snapshot
from runner.drivers.keys import Chord

Place = tuple[Node, tuple[Node, ...]]
_DRAG_PIXELS = 12
_DRAGGABLE = ("cell", "img", "option", "row", "tab", "treeitem")


class Overheard:
    """It is matched against the last screen that showed a menu, since that has closed by then."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._tap = Tap(env)
        self._since = 0
        # The click whose button is still down.
        self._click: w.Clicked | None = None
        self._menus: list[Snapshot] = []

    def start(self, after: Input, click: w.Clicked | None = None) -> None:
        """`after` is about to reach the app, and may open a menu."""
        self._since, self._click, self._menus = after.time, click, []
        self._tap.open()

    def stop(self) -> None:
        self._click, self._menus = None, []
        self._tap.shut()

    def see(self, screen: Snapshot) -> Iterator[w.Event]:
        is_open = any(_items(screen))
        if is_open:
            self._menus = [screen, *self._menus[:1]]
            self._tap.open()
        yield from self._events(None)
        if not is_open:
            self._menus = []
            if not self._click:
                self.stop()

    def events(self, before: int | None = None) -> Iterator[w.Event]:
        """Without a menu in sight, what was heard waits for the next look."""
        return self._events(before) if self._menus or self._click else iter(())

    def close(self) -> None:
        self._tap.close()

    def _events(self, before: int | None) -> Iterator[w.Event]:
        for given in self._tap.heard(before):
            if given.time < self._since or (given.time == self._since and not given.button):
                continue
            click, self._click = self._click, None
            if click and given.button and math.dist(click.point, given.point) < _DRAG_PIXELS:
                continue
            if self._menus:
                yield from self._in_menu(given)
            elif click and given.button and click.element.role in _DRAGGABLE:
                goal = innermost_at(click.screen.walk(), given.point)
                if goal and goal.handle != click.element.handle:
                    yield w.Dragged(goal)
            elif click and click.element.role.startswith("menuitem"):
                yield w.Missed("a choice in a menu that closed before it was read")

    def _in_menu(self, given: Input) -> Iterator[w.Event]:
        if given.key is not None:
            chord = Chord(given.key or w.UNKNOWN_KEY, given.modifiers)
            yield w.Pressed(self._menus[0], None, chord)
            return
        for screen in self._menus:
            if item := innermost_at(_items(screen, bar=True), given.point):
                yield w.Clicked(screen, item, given.point)
                return
        lists = (place for place in self._menus[0].walk() if place[0].element.role == "separator")
        if not innermost_at(lists, given.point):
            yield w.Pressed(self._menus[0], None, Chord("Escape"))


def innermost_at(places: Iterable[Place], point: tuple[float, float]) -> Element | None:
    hits = [(node, above) for node, above in places if contains(node.element.box, *point)]
    return max(hits, key=lambda place: len(place[1]))[0].element if hits else None


def _items(screen: Snapshot, *, bar: bool = False) -> Iterator[Place]:
    """Those of the open menus. A combo box's list is none: its value tells what was chosen."""
    for node, above in screen.walk():
        roles = [each.element.role for each in above]
        is_item = node.element.role.startswith("menuitem") and "combobox" not in roles
        if is_item and (bar or "menu" in roles or "menuitem" in roles):
            yield node, above

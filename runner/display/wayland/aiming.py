"""Bringing the pointer to a point in a window.

A window's place is only ever a guess for the next move: a point counts as reached when the program
has been told that the pointer is on it.
"""

import math

from runner.base.clock import Deadline
from runner.base.errors import NotReady
from runner.display.wayland.cursor import REPORT_SECONDS, ScreenCursor
from runner.display.wayland.relay import WaylandRelay
from runner.display.wayland.seat import PointerPlace
from runner.display.wayland.surfaces import WaylandSurface
from runner.display.wayland.window_search import WindowPlace, WindowSearch

_TOLERANCE = 0.51
# Two searches for a window that stands still differ only by rounding.
_STILL = 0.05
_DRAG_SECONDS = 0.3


class PointerAim:
    def __init__(self, relay: WaylandRelay, cursor: ScreenCursor) -> None:
        self._relay, self._cursor = relay, cursor
        # The window from whose corner points are measured.
        self.window_id: int | None = None
        self._places: dict[int, WindowPlace] = {}

    def move_to(self, x: float, y: float, deadline: Deadline) -> WaylandSurface:
        """Gives the surface that is there: the window, or a part or pop-up of it."""
        x, y = round(x), round(y)
        place = self._places.get(self._window().id)
        if place and (surface := self._try(place, x, y)):
            return surface
        # It is new, or has been moved. While it opens, it is found a little off its place.
        while True:
            before, place = place, self._find(deadline)
            if surface := self._try(place, x, y):
                return surface
            if deadline.passed or (before and math.dist(before, place) < _STILL):
                break
        is_shared = self._cursor.can_reach(place.on_screen(x, y))
        why = "another window covers it" if is_shared else "it is off the shared screen"
        raise NotReady(f"the pointer does not reach that place in the window: {why}")

    def drag_to(self, x: float, y: float) -> None:
        """While a button is down. A drag-and-drop takes the pointer's reports from the program."""
        self._try(self._places[self._window().id], round(x), round(y), _DRAG_SECONDS)

    def confirmed_place(self, deadline: Deadline) -> WindowPlace:
        """Where the window is now. The pointer is put back afterwards."""
        window, cursor = self._window(), self._cursor
        before, place, seen = cursor.sent, self._places.get(window.id), cursor.seen_in(window)
        left, top, width, _ = window.content
        # Beside where it is, or on the title bar, it changes nothing.
        x, y = (round(seen.x) + 1, round(seen.y)) if seen else (left + width // 2, top + 8)
        if not (place and self._try(place, x, y)):
            place = self._find(deadline)
        if before and before != cursor.sent:
            cursor.move(before, REPORT_SECONDS)
        return place

    def _find(self, deadline: Deadline) -> WindowPlace:
        window = self._window()
        self._places[window.id] = WindowSearch(self._cursor, window, self._places).run(deadline)
        return self._places[window.id]

    def _try(
        self, place: WindowPlace, x: int, y: int, seconds: float = REPORT_SECONDS
    ) -> WaylandSurface | None:
        window, cursor, point = self._window(), self._cursor, place.on_screen(x, y)

        def arrived() -> PointerPlace | None:
            seen = cursor.seen_in(window)
            return seen if seen and math.dist((seen.x, seen.y), (x, y)) < _TOLERANCE else None

        if not cursor.can_reach(point):
            return None
        if point != cursor.sent or not arrived():
            cursor.move_from(window, point)
        seen = self._relay.wait_for(arrived, Deadline.after(seconds))
        return seen.surface if seen else None

    def _window(self) -> WaylandSurface:
        if found := self._relay.find(self.window_id):
            return found[1]
        raise NotReady("the window has closed")

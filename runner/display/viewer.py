"""The window, on the person's own display, in which a watched desktop is shown."""

import logging
from collections.abc import Callable
from typing import Any

from Xlib import X, Xutil
from Xlib.ext import shape

from runner.base import settings
from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.base.log import ignoring
from runner.display.x11.connection import Connection, DisplayLost

logger = logging.getLogger(__name__)

_TITLE = "Recipe Runner (Ctrl+C in its terminal stops the run)"
_ORANGE = 0xFF6A00
_LINE = 3
# Left for the title bar and a panel, on a small screen.
_SPARE = 20, 80
_SECONDS = 5

Rectangle = tuple[float, float, float, float]


class Viewer:
    """Xephyr draws in it. Above that lie the mark, and a pane that keeps the person's input out."""

    def __init__(self, largest: tuple[int, int], deadline: Deadline) -> None:
        if not settings.display():
            raise Unavailable(
                "--watch has no screen to show the run on: DISPLAY is not set",
                "run this from a desktop session, or leave out --watch",
            )
        authority = settings.x_authority()
        self.env = {"DISPLAY": settings.display(), "XAUTHORITY": authority}
        self._x = x = Connection(self.env, deadline)
        self.size = min(largest[0], x.size[0] - _SPARE[0]), min(largest[1], x.size[1] - _SPARE[1])
        try:
            x.call(self._create, deadline)
        except BaseException:
            x.close()
            raise
        self.id: int = self._window.id

    def let_input_in(self, wanted: bool) -> None:
        def change() -> None:
            self._mark.unmap()
            if wanted:
                self._pane.unmap()
            else:
                self._pane.configure(stack_mode=X.Above)
                self._pane.map()

        self._do(change)

    def mark(self, boxes: list[Rectangle]) -> None:
        """Frame these parts of the desktop, in place of the last ones."""

        def draw() -> None:
            edges = [edge for box in boxes for edge in _edges(box)]
            self._mark.shape_rectangles(shape.SO.Set, shape.SK.Bounding, X.Unsorted, 0, 0, edges)
            self._mark.configure(stack_mode=X.Above)
            self._mark.map()

        self._do(draw)

    def close(self) -> None:
        self._x.close()

    def _do(self, job: Callable[[], None]) -> None:
        # Whether anyone can watch has no bearing on how an action ends.
        with ignoring(logger, "updating the window of --watch", DisplayLost):
            self._x.call(job, Deadline.after(_SECONDS))
            self._x.call(self._x.display.sync, Deadline.after(_SECONDS))

    def _create(self) -> None:
        x, (width, height) = self._x, self.size

        def child(parent: Any, **attributes: Any) -> Any:
            return parent.create_window(0, 0, width, height, 0, 0, **attributes)

        self._window = window = child(x.root, background_pixel=0)
        self._mark = child(window, background_pixel=_ORANGE)
        self._pane = child(window, window_class=X.InputOnly)
        window.set_wm_name(_TITLE)
        window.set_wm_class("recipe", "Recipe Runner")
        size = {"min_width": width, "max_width": width, "min_height": height, "max_height": height}
        window.set_wm_normal_hints(flags=Xutil.PMinSize | Xutil.PMaxSize, **size)
        # Without this, the close button would cut the desktop off in the middle of an action.
        window.set_wm_protocols([x.atom("WM_DELETE_WINDOW")])
        # A time of zero asks the window manager not to give it the focus.
        window.change_property(x.atom("_NET_WM_USER_TIME"), x.atom("CARDINAL"), 32, [0])
        window.map()
        x.display.sync()


def _edges(box: Rectangle) -> list[tuple[int, int, int, int]]:
    left, top, width, height = (max(-9999, min(9999, round(number))) for number in box)
    x, y, width, height = left - _LINE, top - _LINE, width + 2 * _LINE, height + 2 * _LINE
    return [
        (x, y, width, _LINE),
        (x, y + height - _LINE, width, _LINE),
        (x, y, _LINE, height),
        (x + width - _LINE, y, _LINE, height),
    ]

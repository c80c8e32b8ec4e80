"""Waiting for the widgets that a GTK3 app has just added, so that a search does not miss them.

GTK3 says that a new widget is showing only once it has been laid out, and sends no event then.
"""

import time
from collections.abc import Sequence

from runner.base.clock import FRAME_SECONDS
from runner.drivers.desktop.atspi.application import Application
from runner.drivers.desktop.atspi.constants import MENUS, SHOWING, VISIBLE
from runner.drivers.desktop.atspi.nodes import AccessibleNode

# One that is added out of sight is never laid out, and costs this wait once.
_LONGEST_WAIT_SECONDS = 1.0
_SIZE_BEFORE_LAYOUT = (1, 1)


def await_new_children(app: Application, parents: Sequence[AccessibleNode]) -> None:
    """`parents` have had their children listed before, and have just had them listed again."""
    waiting = [
        child
        for parent in parents
        if parent.kind not in MENUS and not (parent.scrolls and parent.canvas)
        for child in parent["children"]
        if child not in app.parents
    ]
    end = time.monotonic() + _LONGEST_WAIT_SECONDS
    while (waiting := _not_laid_out(app, waiting)) and time.monotonic() < end:
        time.sleep(FRAME_SECONDS / 2)
    app.not_laid_out.update(waiting)


def _not_laid_out(app: Application, widgets: list[str]) -> list[str]:
    # Sizes are read first, so the states of one that has its size are those after its layout.
    app.forget(widgets, "on_screen", "states")
    app.load(widgets, "on_screen", "states")
    return [
        widget
        for widget in widgets
        if app.get(widget, "on_screen")[2:] == _SIZE_BEFORE_LAYOUT
        and app.get(widget, "states") & (VISIBLE | SHOWING) == VISIBLE
    ]

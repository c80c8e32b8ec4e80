"""Aiming at a window that is still opening. A real compositor is caught at that too seldom."""

import threading
from types import SimpleNamespace

import pytest

from runner.base.errors import NotReady
from runner.display.wayland.aiming import PointerAim
from runner.display.wayland.cursor import ScreenCursor
from runner.display.wayland.seat import PointerPlace
from runner.display.wayland.surfaces import WaylandSurface
from tests.support.waiting import soon

LEFT, TOP, WIDTH, HEIGHT = 220, 100, 1000, 700


class Compositor:
    """Stands in for the portal and the relay. Its one window grows from its middle."""

    size = 1440, 900

    def __init__(self, scales=(), covered_to=0):
        # How large the window is drawn at each of the first moves.
        self._scales, self._covered_to = iter(scales), covered_to
        self.window = WaylandSurface(1, id=1, content=(0, 0, WIDTH, HEIGHT), is_mapped=True)
        self.seat = SimpleNamespace(pointer=None)
        self.clients = [self]
        self.changed = threading.Condition()

    def send(self, events):
        [(_, x, y)], scale = events, next(self._scales, 1)
        x = (x - LEFT - WIDTH / 2) / scale + WIDTH / 2
        y = (y - TOP - HEIGHT / 2) / scale + HEIGHT / 2
        is_inside = self._covered_to <= x < WIDTH and 0 <= y < HEIGHT
        self.seat.pointer = PointerPlace(self.window, x, y) if is_inside else None

    def find(self, _):
        return self, self.window

    def wait_for(self, look, _):
        return look()


def aim_in(compositor):
    return PointerAim(compositor, ScreenCursor(compositor, compositor))


@pytest.mark.parametrize("x", [2, 200], ids=["the miss is outside", "the miss is inside"])
def test_a_window_that_was_measured_as_it_opened_is_measured_again(x):
    compositor = Compositor(scales=[0.99] * 5)
    aim = aim_in(compositor)
    assert aim.move_to(x, 270, soon()) is compositor.window
    assert compositor.seat.pointer[1:] == pytest.approx((x, 270), abs=0.5)


def test_a_covered_place_is_refused_once_the_window_is_seen_to_stand_still():
    deadline = soon()
    with pytest.raises(NotReady, match="another window covers it"):
        aim_in(Compositor(covered_to=300)).move_to(200, 270, deadline)
    assert not deadline.passed

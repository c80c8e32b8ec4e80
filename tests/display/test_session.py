import os
import signal

import pytest

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.display.factory import open_desktop
from runner.display.x11 import DisplayLost, XSession
from tests.support.waiting import eventually, soon

BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def test_windows_open_in_the_same_place_and_can_be_raised_and_closed(x, open_pad):
    first, second = open_pad(), open_pad()
    assert x.windows.all(soon()) == [first.window, second.window]
    assert first.window.title == "Pad – é"
    assert first.window.box == second.window.box
    left, top, *size = first.window.box
    assert size == [500, 300]
    assert x.windows.at(left, top, soon()) == second.window
    assert x.windows.at(left, top - 5, soon()) is None
    assert x.windows.activate(first.window.id, soon())
    eventually(lambda: x.windows.at(left, top, soon()) == first.window)
    x.windows.close(first.window.id, soon())
    assert first.child.wait(soon()) == 0
    eventually(lambda: x.windows.all(soon()) == [second.window])
    assert not x.windows.activate(first.window.id, soon())
    assert x.windows.ping(first.window.id, soon())


def test_clicks_land_where_meant_and_two_single_ones_make_no_double(x, open_pad):
    pad = open_pad()
    left, top, *_ = pad.window.box
    with pytest.raises(Failed, match="off the screen"):
        x.pointer.click(-5, top, soon())
    x.pointer.click(left + 30, top + 40, soon())
    x.pointer.click(left + 30, top + 40, soon())
    x.pointer.click(left + 90, top + 10, soon(), clicks=2)
    x.pointer.click(left + 200, top + 20, soon(), button="right")
    [menu] = eventually(lambda: [w for w in x.windows.all(soon(), popups=True) if w.popup])
    assert x.windows.at(menu.box[0] + 20, menu.box[1] + 20, soon()).id == menu.id
    assert pad.events() == [
        *[["button-press", [1, 30, 40]]] * 2,
        *[["button-press", [1, 90, 10]]] * 2,
        ["2button-press", [1, 90, 10]],
        ["button-press", [3, 200, 20]],
    ]


def test_two_desktops_in_one_process_each_show_their_own_pixels(supervisor, x, open_pad):
    left, top, width, height = open_pad().window.box
    with open_desktop("private", supervisor, soon()) as empty, XSession(empty) as other:
        eventually(lambda: x.grab((left + 50, top + 50, 1, 1))().getpixel((0, 0)) == WHITE)
        assert other.grab((left, top, width, height))().getcolors() == [(width * height, BLACK)]
    beyond = x.grab((-10, -10, left + 100, top + 100))()
    assert beyond.size == (left + 100, top + 100)
    assert (beyond.getpixel((0, 0)), beyond.getpixel((left + 60, top + 60))) == (BLACK, WHITE)


@pytest.mark.parametrize(
    ("ending", "first", "message"),
    [
        (signal.SIGKILL, "look", "has closed"),
        (signal.SIGKILL, "grab", "has closed"),
        (signal.SIGSTOP, "grab", "does not answer"),
    ],
)
def test_a_dead_or_stopped_server_gives_errors_and_no_hang(desktop, x, ending, first, message):
    deadline = Deadline.after(0.1)
    calls = {
        "look": lambda: x.windows.all(deadline),
        "grab": lambda: x.grab((0, 0, 9, 9), deadline),
        "type": lambda: x.keyboard.type("a", deadline),
        "click": lambda: x.pointer.click(5, 5, deadline),
    }
    x.grab((0, 0, 9, 9))
    os.kill(desktop.server_pid, ending)
    for call in (calls[first], *calls.values()):
        with pytest.raises(DisplayLost, match=message):
            call()

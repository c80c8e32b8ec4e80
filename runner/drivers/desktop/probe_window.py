"""A window of the doctor's own, which tells what input reached it. Linux only."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from Xlib import X

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.display.desktop import Desktop
from runner.display.x11 import XSession
from runner.display.x11.connection import Connection

_SECONDS = 10
_COLOUR = (0x33, 0x66, 0x99)
_SIDE = 100


def try_input(desktop: Desktop) -> str:
    deadline = Deadline.after(_SECONDS)
    with _window(desktop, deadline) as x, XSession(desktop, deadline) as session:
        session.pointer.click(_SIDE / 2, _SIDE / 2, deadline)
        _await(x, X.ButtonPress, "a click did not reach its window", deadline)
        session.keyboard.type("a", deadline)
        _await(x, X.KeyPress, "a key did not reach its window", deadline)
    return "a click and a key reach a window"


def try_capture(desktop: Desktop) -> str:
    deadline = Deadline.after(_SECONDS)
    with _window(desktop, deadline), XSession(desktop, deadline) as session:
        picture = session.grab((0, 0, _SIDE, _SIDE), deadline)()
    if picture.getpixel((_SIDE // 2, _SIDE // 2)) != _COLOUR:
        raise Unavailable("a screenshot did not show what was on the screen")
    return "a screenshot shows that window"


@contextmanager
def _window(desktop: Desktop, deadline: Deadline) -> Iterator[Connection]:
    def show() -> None:
        window = x.root.create_window(
            *(0, 0, _SIDE, _SIDE, 0, X.CopyFromParent),
            background_pixel=int.from_bytes(_COLOUR),
            override_redirect=True,
            event_mask=X.ButtonPressMask | X.KeyPressMask,
        )
        window.map()
        window.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        x.display.sync()

    with closing(Connection(desktop.env, deadline)) as x:
        x.call(show, deadline)
        yield x


def _await(x: Connection, kind: int, otherwise: str, deadline: Deadline) -> None:
    while all(event.type != kind for event in x.call(lambda: x.events(0.1), deadline)):
        if deadline.passed:
            raise Unavailable(otherwise)

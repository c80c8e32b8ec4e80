"""The mouse. Points are measured from the top left of the screen."""

from collections.abc import Sequence

from Xlib import X

from runner.base import clock
from runner.base.clock import FRAME_SECONDS, Deadline
from runner.base.errors import Failed
from runner.display.pointer import BasePointer
from runner.display.x11.connection import Connection
from runner.display.x11.keyboard import Keyboard
from runner.display.x11.windows import Windows
from runner.ui.elements import Point

_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_WHEEL = {"up": 4, "down": 5, "left": 6, "right": 7}
# Toolkits take a move for a drag after some 10 pixels, and need a few moves before a drop.
_DRAG_START_PIXELS, _DROP_PIXELS = (4, 12, 20, 24), (1, 2, 3)
_DRAG_REST_SECONDS = 0.15


class Pointer(BasePointer):
    def __init__(self, x: Connection, windows: Windows, keyboard: Keyboard, scale: int = 1) -> None:
        super().__init__()
        self._x, self._windows, self._keyboard = x, windows, keyboard
        self._scale, self._size = scale, (x.size[0] // scale, x.size[1] // scale)

    def move(self, x: float, y: float, deadline: Deadline) -> None:
        self._send((x, y), [], deadline)

    def park(self, deadline: Deadline) -> None:
        width, height = self._size
        self.move(width - 1, height - 1, deadline)

    def wheel(
        self,
        x: float,
        y: float,
        direction: str,
        notches: int,
        deadline: Deadline,
        *,
        modifiers: Sequence[str] = (),
    ) -> None:
        events = _clicks(self._physical(_WHEEL[direction], deadline), notches)
        self._send((x, y), self._holding(modifiers, events, deadline), deadline)

    def drag(
        self, start: tuple[float, float], end: tuple[float, float], deadline: Deadline
    ) -> None:
        self._check(end)
        window = self._windows.at(*start, deadline)
        self._drag(start, end, deadline, window.id if window else None)

    def _click(
        self, point: Point, button: str, clicks: int, modifiers: Sequence[str], deadline: Deadline
    ) -> None:
        events = _clicks(self._physical(_BUTTONS[button], deadline), clicks)
        self._send(point, self._holding(modifiers, events, deadline), deadline)

    def _press(self, point: Point, deadline: Deadline) -> None:
        self._send(point, [(X.ButtonPress, self._physical(_BUTTONS["left"], deadline))], deadline)

    def _release(self, deadline: Deadline) -> None:
        self._send(None, [(X.ButtonRelease, self._physical(_BUTTONS["left"], deadline))], deadline)

    def _follow(self, point: Point, window_id: int | None, deadline: Deadline) -> bool:
        return self._drag_to(point, [window_id] if window_id else [], deadline)

    def _drag_to(self, point: Point, readers: Sequence[int], deadline: Deadline) -> bool:
        """Move, and let each of these windows act on it in turn. False if one has not in time."""
        windows = self._windows
        self.move(*point, deadline)
        if readers and not windows.ping(readers[0], deadline):
            return False
        # GTK answers a ping at once, but keeps a move until its next frame, and lets a later move
        # replace it. It passes the move on to the place of the drop only when it is idle.
        clock.sleep(2 * FRAME_SECONDS)
        for reader in readers:
            if not windows.ping(reader, deadline):
                return False
            if pid := windows.pid_of(reader, deadline):
                windows.await_rest(pid, deadline.within(_DRAG_REST_SECONDS))
        return True

    def _holding(
        self, modifiers: Sequence[str], events: list[tuple[int, int]], deadline: Deadline
    ) -> list[tuple[int, int]]:
        keys = self._keyboard.modifier_codes(modifiers, deadline)
        presses = [(X.KeyPress, key) for key in keys]
        return [*presses, *events, *((X.KeyRelease, key) for key in reversed(keys))]

    def drag_into(
        self,
        window_id: int,
        start: tuple[float, float],
        end: tuple[float, float],
        deadline: Deadline,
    ) -> None:
        """Into another program's window, which is raised once the drag has begun."""
        self._check(end)
        windows, source = self._windows, self._windows.at(*start, deadline)
        # The two tell each other where the pointer is, and whether a drop is welcome.
        readers = (source.id, window_id, source.id) if source else (window_id,)

        def follow(*points: tuple[float, float]) -> None:
            for point in points:
                if not self._drag_to(point, readers, deadline):
                    raise Failed(f"an application did not follow the drag in {deadline}")

        with self._dragging(start, deadline):
            follow(start, *self._beside(start, _DRAG_START_PIXELS))
            windows.activate(window_id, deadline.within(2))
            if not windows.is_at(window_id, *end, deadline):
                raise Failed("the place to drop at is covered by another window")
            follow(*reversed(self._beside(end, _DROP_PIXELS)), end)
        # The data goes over only now.
        follow(end, end)

    def _beside(
        self, point: tuple[float, float], distances: Sequence[int]
    ) -> list[tuple[float, float]]:
        """Towards the middle of the screen."""
        x, y = point
        sign = 1 if x < self._size[0] / 2 else -1
        return [(x + sign * distance, y) for distance in distances]

    def _physical(self, button: int, deadline: Deadline) -> int:
        """A left-handed person's buttons are swapped, also for us."""
        mapping = list(self._x.call(self._x.display.get_pointer_mapping, deadline))
        return mapping.index(button) + 1 if button in mapping else button

    def _check(self, point: tuple[float, float]) -> None:
        # The server would move such a point to the nearest edge, and so onto something else.
        if not all(0 <= round(p) < size for p, size in zip(point, self._size, strict=True)):
            raise Failed(f"the point {point[0]:.0f}, {point[1]:.0f} is off the screen")

    def _send(
        self, point: tuple[float, float] | None, events: list[tuple[int, int]], deadline: Deadline
    ) -> None:
        if point:
            self._check(point)

        def send() -> None:
            fake = self._x.display.xtest_fake_input
            if point:
                x, y = (round(each) * self._scale for each in point)
                fake(X.MotionNotify, x=x, y=y)
            for kind, detail in events:
                fake(kind, detail)
            self._x.display.sync()

        self._x.call(send, deadline)


def _clicks(button: int, count: int) -> list[tuple[int, int]]:
    return [(X.ButtonPress, button), (X.ButtonRelease, button)] * count

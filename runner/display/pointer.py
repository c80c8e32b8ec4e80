"""What the mouse does in the same way on every kind of display."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Failed, RunnerError
from runner.ui.elements import Point

# Toolkits take two clicks for a double one within 400 ms and 5 pixels.
DOUBLE_SECONDS, _DOUBLE_PIXELS = 0.42, 8
_DRAG_STEPS = 8


class BasePointer(ABC):
    def __init__(self) -> None:
        self._last_click = (0.0, 0.0), -math.inf

    @abstractmethod
    def park(self, deadline: Deadline) -> None:
        """Into a corner, where it hovers over nothing."""

    def click(
        self,
        x: float,
        y: float,
        deadline: Deadline,
        *,
        button: str = "left",
        clicks: int = 1,
        modifiers: Sequence[str] = (),
        apart: bool = True,
    ) -> None:
        """`apart` waits, if need be, so as not to make a double click with the one before.

        A button does not mind that, so its caller can save the time.
        """
        point, when = self._last_click
        if apart and math.dist(point, (x, y)) <= _DOUBLE_PIXELS:
            clock.sleep(max(0, when + DOUBLE_SECONDS - clock.now()))
        self._click((x, y), button, clicks, modifiers, deadline)
        self._last_click = (x, y), clock.now()

    def click_unless(
        self, x: float, y: float, deadline: Deadline, objection: Callable[[], str | None]
    ) -> str | None:
        """`objection` is asked while the button is down. If it has one, the click is given up."""
        self._press((x, y), deadline)
        is_given_up = True
        try:
            reason = objection()
            is_given_up = reason is not None
        finally:
            if is_given_up:
                # A widget acts only on a release that is over it.
                self.park(deadline)
            self._release(deadline)
            self._last_click = (x, y), clock.now()
        return reason

    def _drag(self, start: Point, end: Point, deadline: Deadline, window_id: int | None) -> None:
        """In steps, each read by the application before the next, so that none are merged."""
        (x, y), (to_x, to_y) = start, end
        with self._dragging(start, deadline):
            for share in (step / _DRAG_STEPS for step in range(_DRAG_STEPS + 1)):
                point = x + (to_x - x) * share, y + (to_y - y) * share
                if not self._follow(point, window_id, deadline):
                    raise Failed(f"the application did not follow the drag in {deadline}")

    @contextmanager
    def _dragging(self, start: Point, deadline: Deadline) -> Iterator[None]:
        """Hold the left button down. A drag that is broken off ends where it began."""
        self._press(start, deadline)
        try:
            yield
        except BaseException:
            # Letting go on the way would drop into whatever lies there.
            with suppress(RunnerError):
                self._follow(start, None, deadline)
            raise
        finally:
            self._release(deadline)
            self._last_click = start, clock.now()

    @abstractmethod
    def _click(
        self, point: Point, button: str, clicks: int, modifiers: Sequence[str], deadline: Deadline
    ) -> None: ...

    @abstractmethod
    def _press(self, point: Point, deadline: Deadline) -> None:
        """The left button."""

    @abstractmethod
    def _release(self, deadline: Deadline) -> None: ...

    @abstractmethod
    def _follow(self, point: Point, window_id: int | None, deadline: Deadline) -> bool:
        """Move with the button down. False if that window's program has not read it in time."""

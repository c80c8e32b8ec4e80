"""Pixels from the screen."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.base.log import ignoring
from runner.display.x11.connection import Connection, DisplayLost
from runner.process.install_hints import missing

if TYPE_CHECKING:
    from mss import MSS
    from PIL.Image import Image

logger = logging.getLogger(__name__)

T = TypeVar("T")

_XCB_PACKAGES = "libxcb-randr0 libxcb-render0 libxcb-shm0 libxcb-xfixes0"


class ScreenCapture:
    def __init__(self, x: Connection) -> None:
        self._x = x
        self._mss: MSS | None = None

    def grab(
        self, box: tuple[float, float, float, float], deadline: Deadline
    ) -> Callable[[], Image]:
        left, top, width, height = map(round, box)
        screen_width, screen_height = self._x.size
        x, y = max(left, 0), max(top, 0)
        size = min(left + width, screen_width) - x, min(top + height, screen_height) - y
        pixels = self._capture(x, y, *size, deadline) if min(size) > 0 else None

        def load() -> Image:
            from PIL import Image

            picture = Image.new("RGB", (max(width, 1), max(height, 1)))
            if pixels:
                picture.paste(
                    Image.frombytes("RGB", size, pixels, "raw", "BGRX"), (x - left, y - top)
                )
            return picture

        return load

    def close(self) -> None:
        grabber, self._mss = self._mss, None
        if grabber:
            with ignoring(logger, "closing the screen capture", DisplayLost):
                self._call(grabber.close, Deadline.after(2))

    def _capture(self, x: int, y: int, width: int, height: int, deadline: Deadline) -> bytearray:
        grabber = self._mss = self._mss or self._open(deadline)
        area = {"left": x, "top": y, "width": width, "height": height}
        return self._call(lambda: grabber.grab(area).raw, deadline)

    def _open(self, deadline: Deadline) -> MSS:
        from mss import MSS

        with self._x.authorized():
            return self._call(lambda: MSS(display=self._x.name), deadline)

    def _call(self, job: Callable[[], T], deadline: Deadline) -> T:
        from mss import ScreenShotError

        try:
            return self._x.call(job, deadline)
        except (ScreenShotError, AssertionError) as error:
            # mss fails an assertion when the server has gone. In that case this raises.
            self._x.call(self._x.display.sync, deadline)
            if "not found" in str(error):
                raise missing("a library for screenshots", _XCB_PACKAGES) from error
            raise Unavailable(f"cannot capture display {self._x.name}: {error}") from error

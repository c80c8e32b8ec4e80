"""A private desktop that a person can see: Xephyr in the place of Xvfb."""

from runner.base.clock import Deadline
from runner.display.private import SIZE, PrivateDesktop
from runner.display.viewer import Rectangle, Viewer
from runner.display.x11.connection import Connection
from runner.display.x11.windows import Windows
from runner.process.supervisor import Supervisor

# The height of a browser's tabs and address bar.
_BARS = 87


class VisibleDesktop(PrivateDesktop):
    server = "Xephyr"

    def __init__(self, supervisor: Supervisor, deadline: Deadline) -> None:
        self.viewer = Viewer(SIZE, deadline)
        self._x: Connection | None = None
        try:
            super().__init__(supervisor, deadline)
        except BaseException:
            self.viewer.close()
            raise
        self.viewer.let_input_in(False)

    def mark(self, boxes: list[Rectangle], viewport: tuple[int, int] | None) -> None:
        """With `viewport`, the boxes are in a page of that size."""
        x, y = self._raise_page(viewport) if viewport else (0, 0)
        self.viewer.mark([(x + left, y + top, width, height) for left, top, width, height in boxes])

    def close(self) -> None:
        if self._x:
            self._x.close()
        super().close()
        self.viewer.close()

    def _server_options(self) -> tuple[list[str], dict[str, str]]:
        width, height = self.viewer.size
        options = ["-parent", str(self.viewer.id), "-screen", f"{width}x{height}x24"]
        return [*options, "-sw-cursor", "-no-host-grab"], self.viewer.env

    def _raise_page(self, viewport: tuple[int, int]) -> tuple[float, float]:
        """Bring the browser to the front, which it does not need to work. Gives its page's corner.

        Its window is cut to fit the page, with its bars above it.
        """
        deadline = Deadline.after(1)
        self._x = self._x or Connection(self.env, deadline)
        windows = Windows(self._x)
        stack = windows.all(deadline)[::-1]
        if not stack:
            return 0, 0
        browser = min(stack, key=lambda window: abs(window.box[2] - viewport[0]))
        windows.activate(browser.id, deadline)
        x, y, width, height = browser.box
        return x + max(0, width - viewport[0]) / 2, y + max(height - viewport[1], _BARS)

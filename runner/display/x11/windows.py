"""Top-level windows, through the conventions that window managers share (EWMH and ICCCM)."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

from Xlib import X, error
from Xlib.protocol.event import ClientMessage

from runner.base import clock
from runner.base.clock import Deadline
from runner.display.top_level import TopLevel, WindowTraits
from runner.display.x11.connection import Connection
from runner.display.x11.window_traits import read_traits
from runner.process.activity import WaitResult, wait_until_idle

T = TypeVar("T")

_TO_MANAGER = X.SubstructureRedirectMask | X.SubstructureNotifyMask
# Toolkits differ in the mask with which they send their answer to a ping.
_PING_ANSWERS = X.StructureNotifyMask | X.SubstructureNotifyMask


class Windows:
    def __init__(self, x: Connection, scale: int = 1) -> None:
        self._x, self._scale = x, scale

    def measure_from(self, window_id: int) -> None:
        """Here every point is measured from the corner of the screen."""

    def in_view(self, deadline: Deadline) -> list[TopLevel]:
        """Those that a picture may show, from the bottom of the stack to its top."""
        return [window for window in self.all(deadline, popups=True) if window.viewable]

    def all(self, deadline: Deadline, *, popups: bool = False) -> list[TopLevel]:
        """From the bottom of the stack to its top."""

        def look() -> list[TopLevel]:
            x = self._x
            managed = x.numbers(x.root, "_NET_CLIENT_LIST_STACKING")
            found = [_unless_gone(self._describe, window_id) for window_id in managed]
            if popups or not self._has_manager():
                loose = [w.id for w in x.root.query_tree().children if _unless_gone(_is_shown, w)]
                described = (_unless_gone(self._describe, window_id) for window_id in loose)
                found += [
                    window
                    for window in described
                    if window and (popups if window.popup else not self._has_manager())
                ]
            return [window for window in found if window]

        return self._x.call(look, deadline)

    def get(self, window_id: int, deadline: Deadline) -> TopLevel | None:
        return self._x.call(lambda: _unless_gone(self._describe, window_id), deadline)

    def at(self, x: float, y: float, deadline: Deadline) -> TopLevel | None:
        """The window or pop-up that a click there would reach; None on a frame or the root."""
        x, y = x * self._scale, y * self._scale

        def look() -> TopLevel | None:
            root = self._x.root
            outermost = window = root.translate_coords(root, round(x), round(y)).child
            if outermost and (
                outermost.get_attributes().override_redirect or not self._has_manager()
            ):
                bare = self._describe(outermost.id)
                # Some window managers make their frames look like pop-ups.
                if bare.pid and bare.pid != self._manager_pid():
                    return bare
            while window and not self._x.numbers(window, "WM_STATE"):
                window = window.translate_coords(root, round(x), round(y)).child
            return self._describe(window.id) if window else None

        return self._x.call(lambda: _unless_gone(look), deadline)

    def is_at(self, window_id: int, x: float, y: float, deadline: Deadline) -> bool:
        """Whether a click there would reach this window. Much quicker than `at`."""
        x, y = x * self._scale, y * self._scale

        def look() -> bool:
            window = root = self._x.root
            while window and window.id != window_id:
                window = window.translate_coords(root, round(x), round(y)).child
            return bool(window)

        return bool(self._x.call(lambda: _unless_gone(look), deadline))

    def open_menu(self, deadline: Deadline) -> TopLevel | None:
        """The uppermost pop-up, tooltips aside, if it is one of the last few windows raised."""

        def look() -> TopLevel | None:
            x = self._x
            for window in reversed(x.root.query_tree().children[-3:]):
                attributes = window.get_attributes()
                if attributes.override_redirect and attributes.map_state == X.IsViewable:
                    kinds = x.numbers(window, "_NET_WM_WINDOW_TYPE")
                    if _is_shown(window) and x.atom("_NET_WM_WINDOW_TYPE_TOOLTIP") not in kinds:
                        return self._describe(window.id)
            return None

        return self._x.call(lambda: _unless_gone(look), deadline)

    def active(self, deadline: Deadline) -> int | None:
        """The id of the window to which the server would give a key now."""

        def look() -> int | None:
            window = self._x.display.get_input_focus().focus
            while not isinstance(window, int) and window != self._x.root:
                if self._x.numbers(window, "WM_STATE"):
                    return int(window.id)
                parent = window.query_tree().parent
                if parent == self._x.root and not self._has_manager():
                    return int(window.id)
                window = parent
            return None

        return self._x.call(lambda: _unless_gone(look), deadline)

    def activate(self, window_id: int, deadline: Deadline) -> bool:
        """Raise a window and give it the keyboard. False if it has not got it by the deadline."""

        def ask() -> None:
            window = self._x.window(window_id)
            if self._has_manager():
                from_a_person = 2
                message = self._message(window_id, "_NET_ACTIVE_WINDOW", from_a_person)
                self._x.root.send_event(message, _TO_MANAGER)
            else:
                window.raise_window()
                window.set_input_focus(X.RevertToParent, X.CurrentTime)
            self._x.display.flush()

        def on_top() -> bool:
            return self._x.numbers(self._x.root, "_NET_CLIENT_LIST_STACKING")[-1:] == [window_id]

        # Asking without need would close a menu that is open.
        if self.active(deadline) == window_id and self._x.call(on_top, deadline):
            return True
        self._x.call(ask, deadline)
        while self.active(deadline) != window_id:
            if deadline.passed or not self.get(window_id, deadline):
                return False
            clock.sleep(0.003)
        return True

    def close(self, window_id: int, deadline: Deadline) -> None:
        """Ask as the close button does, so the application may object. It does not wait."""

        def ask() -> None:
            self._tell(window_id, "WM_DELETE_WINDOW")
            self._x.display.sync()

        self._x.call(ask, deadline)

    def traits(self, window_id: int, deadline: Deadline) -> WindowTraits:
        found = self._x.call(lambda: _unless_gone(read_traits, self._x, window_id), deadline)
        return found or WindowTraits()

    def can_ping(self, window_id: int, deadline: Deadline) -> bool:
        def look() -> bool:
            protocols = self._x.numbers(self._x.window(window_id), "WM_PROTOCOLS")
            return self._x.atom("_NET_WM_PING") in protocols

        return bool(self._x.call(lambda: _unless_gone(look), deadline))

    def ping(self, window_id: int, deadline: Deadline) -> bool:
        """Wait until the application has read all input sent so far; False if it has not in time.

        True at once for a window that has closed. Where a window does not offer to answer pings,
        the sign is that its program has come to rest, or has done a good deal of work since.
        """
        if not self.can_ping(window_id, deadline):
            pid = self.pid_of(window_id, deadline)
            if not pid:
                return True
            result = self.await_rest(pid, deadline)
            if result is WaitResult.IDLE:
                # Java can sleep on input that another of its threads has taken off the socket.
                self._x.call(lambda: self._wake(window_id), deadline)
                result = self.await_rest(pid, deadline)
            return result is not WaitResult.TIMED_OUT
        x, token = self._x, int.from_bytes(os.urandom(3))

        def ask() -> None:
            x.root.change_attributes(event_mask=_PING_ANSWERS)
            self._tell(window_id, "_NET_WM_PING", token, window_id)
            x.display.flush()

        def answered() -> bool:
            expected = [x.atom("_NET_WM_PING"), token]
            events = x.events(min(deadline.remaining, 0.05))
            return any(
                e.type == X.ClientMessage and list(e.data[1][:2]) == expected for e in events
            )

        x.call(ask, deadline)
        try:
            while not x.call(answered, deadline) and self.can_ping(window_id, deadline):
                if deadline.passed:
                    return False
            return True
        finally:
            x.call(lambda: x.root.change_attributes(event_mask=0), deadline)

    def pid_of(self, window_id: int, deadline: Deadline) -> int | None:
        return self._x.call(lambda: _unless_gone(self._pid, window_id), deadline)

    def await_rest(self, pid: int, deadline: Deadline) -> WaitResult:
        """Wait until a program has nothing left to do."""

        def serve_others() -> None:
            # It may sleep only because it waits for the server, which answers in turns.
            self._x.display.sync()
            self._x.display.sync()

        return wait_until_idle(pid, deadline, between=lambda: self._x.call(serve_others, deadline))

    def _wake(self, window_id: int) -> None:
        """Send the window's program a message that means nothing to it."""
        self._x.window(window_id).send_event(self._message(window_id, "_RECIPE_RUNNER_WAKE"))

    def _pid(self, window_id: int) -> int | None:
        """Tk and other old toolkits do not name their process, but the server knows it."""
        x = self._x
        if named := x.numbers(x.window(window_id), "_NET_WM_PID"):
            return named[0]
        return x.process_of(window_id)

    def _manager_pid(self) -> int | None:
        own_windows = self._x.numbers(self._x.root, "_NET_SUPPORTING_WM_CHECK")
        return _unless_gone(self._pid, own_windows[0]) if own_windows else None

    def _has_manager(self) -> bool:
        return bool(self._x.root.get_attributes().all_event_masks & X.SubstructureRedirectMask)

    def _describe(self, window_id: int) -> TopLevel:
        x, window = self._x, self._x.window(window_id)
        attributes, geometry = window.get_attributes(), window.get_geometry()
        origin, scale = x.root.translate_coords(window, 0, 0), self._scale
        left, top, width, height = (
            pixels // scale for pixels in (origin.x, origin.y, geometry.width, geometry.height)
        )
        shadow = x.numbers(window, "_GTK_FRAME_EXTENTS") or (0, 0, 0, 0)
        return TopLevel(
            id=window_id,
            pid=self._pid(window_id),
            title=x.text(window, "_NET_WM_NAME") or x.text(window, "WM_NAME"),
            box=(left, top, width, height),
            transient_for=next(iter(x.numbers(window, "WM_TRANSIENT_FOR")), None),
            modal=x.atom("_NET_WM_STATE_MODAL") in x.numbers(window, "_NET_WM_STATE"),
            popup=bool(attributes.override_redirect),
            viewable=attributes.map_state == X.IsViewable,
            shadow=tuple(pixels // scale for pixels in shadow),
        )

    def _tell(self, window_id: int, protocol: str, *details: int) -> None:
        message = self._message(window_id, "WM_PROTOCOLS", self._x.atom(protocol), *details)
        self._x.window(window_id).send_event(message)

    def _message(self, window_id: int, kind: str, *numbers: int) -> ClientMessage:
        data = (32, [*numbers, 0, 0, 0, 0, 0][:5])
        return ClientMessage(window=window_id, client_type=self._x.atom(kind), data=data)


def _is_shown(window: Any) -> bool:
    """Toolkits and window managers also keep invisible windows, for their own ends."""
    attributes = window.get_attributes()
    if attributes.map_state != X.IsViewable or attributes.win_class != X.InputOutput:
        return False
    return bool(window.get_geometry().width > 1)


def _unless_gone(look: Callable[..., T], *arguments: object) -> T | None:
    try:
        return look(*arguments)
    except (error.BadWindow, error.BadDrawable):
        return None

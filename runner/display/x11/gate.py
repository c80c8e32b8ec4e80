"""Holds each key and click on its way to chosen windows, so that they can be looked at first.

A window manager does the same to raise a window that is clicked. The input is then delivered as
it came, in order and with its own time. Input to any other window does not pass here.
"""

import queue
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from Xlib import X, error

from runner.clock import Deadline
from runner.display.x11.connection import Connection, DisplayLost
from runner.display.x11.inputs import BUTTONS, Input, read_input
from runner.display.x11.windows import TopLevel, Windows

# The whole desktop waits meanwhile, so input goes on after this long whatever the reader does.
LONGEST_HOLD_SECONDS = 5.0
_PATIENCE = 10
_MOMENT_SECONDS = 0.1
# Window managers keep Alt and Super with a click for themselves.
_CLICK_STATES = [
    shift | control | caps | numbers
    for shift in (0, X.ShiftMask)
    for control in (0, X.ControlMask)
    for caps in (0, X.LockMask)
    for numbers in (0, X.Mod2Mask)
]


class Held:
    def __init__(self, given: Input, window: int) -> None:
        self.input, self.window = given, window
        self.released = threading.Event()
        self.delivered = threading.Event()

    def release(self) -> None:
        self.released.set()
        self.delivered.wait(_PATIENCE)


class Gate:
    def __init__(self, env: Mapping[str, str], wanted: Callable[[TopLevel], bool]) -> None:
        self.waiting: queue.SimpleQueue[Held | DisplayLost] = queue.SimpleQueue()
        # The titles of windows whose input another program has claimed.
        self.refused: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._x = x = Connection(env, Deadline.after(_PATIENCE))
        self._wanted = wanted
        self._known: set[int] = set()
        self._clients: dict[int, int] = {}
        self._call(lambda: x.root.change_attributes(event_mask=X.PropertyChangeMask))
        self._adopt()
        threading.Thread(target=self._serve, name="gate", daemon=True).start()

    def close(self) -> None:
        """The server lets go of all that a closed connection held."""
        self._x.close()

    def _serve(self) -> None:
        x = self._x
        try:
            while True:
                for event in self._call(lambda: x.events(_MOMENT_SECONDS)):
                    if event.type in (X.KeyPress, X.ButtonPress):
                        self._hold(event)
                    elif event.type == X.PropertyNotify:
                        self._adopt()
        except DisplayLost as loss:
            self.waiting.put(loss)
        finally:
            x.close()

    def _hold(self, event: Any) -> None:
        x, held = self._x, None
        if given := self._call(lambda: read_input(x, event)):
            held = Held(given, self._clients[event.window.id])
            self.waiting.put(held)
            held.released.wait(LONGEST_HOLD_SECONDS)
            held.released.set()
            # What has queued up behind it may be meant for a window that has just opened.
            self._adopt()
        mode = X.ReplayKeyboard if event.type == X.KeyPress else X.ReplayPointer
        self._call(lambda: (x.display.allow_events(mode, X.CurrentTime), x.display.sync()))
        if held:
            held.delivered.set()

    def _adopt(self) -> None:
        x = self._x
        listed = set(self._call(lambda: x.numbers(x.root, "_NET_CLIENT_LIST")))
        for window_id in listed - self._known:
            window = Windows(x).get(window_id, Deadline.after(_PATIENCE))
            if window and self._wanted(window):
                with suppress(error.BadWindow):
                    self._call(lambda window=window: self._grab(window))  # type: ignore[misc]
        self._known = listed

    def _grab(self, top: TopLevel) -> None:
        """A click is best caught on the frame, which has the close button; a key on the window."""
        window = self._x.window(top.id)
        parent = window.query_tree().parent
        around = [window] if parent == self._x.root else [parent, window]
        self._clients |= {each.id: top.id for each in around}
        if not (any(map(self._grab_clicks, around)) and any(map(self._grab_keys, around[::-1]))):
            self.refused.put(top.title)

    def _grab_clicks(self, window: Any) -> bool:
        taken, both = error.CatchError(error.BadAccess), (X.GrabModeSync, X.GrabModeSync)
        for button in BUTTONS:
            for state in _CLICK_STATES:
                window.grab_button(
                    button, state, False, X.ButtonPressMask, *both, X.NONE, X.NONE, onerror=taken
                )
        self._x.display.sync()
        if taken.get_error():
            window.ungrab_button(X.AnyButton, X.AnyModifier)
        return not taken.get_error()

    def _grab_keys(self, window: Any) -> bool:
        taken, both = error.CatchError(error.BadAccess), (X.GrabModeSync, X.GrabModeSync)
        window.grab_key(X.AnyKey, X.AnyModifier, False, *both, onerror=taken)
        self._x.display.sync()
        return not taken.get_error()

    def _call(self, job: Callable[[], Any]) -> Any:
        return self._x.call(job, Deadline.after(_PATIENCE))

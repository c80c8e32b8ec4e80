"""Overhears the keys and clicks that the X server delivers to chosen programs, and delays none.

The server reports a device's event, and then its delivery to a program that was named. Only the
first has the place and the modifiers, and it is dropped unread unless the second follows.
"""

import queue
import struct
import threading
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from Xlib import X
from Xlib.ext import record

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.display.x11.connection import Connection, DisplayLost
from runner.display.x11.inputs import InputEvent, RawInput, read_input

_PATIENCE = 10
_FOR_EVER = 30 * 24 * 3600
_INPUT_KINDS = (X.KeyPress, X.ButtonPress, X.ButtonRelease)
# XInput 2 wraps its events in this one, and numbers keys and buttons as the core does.
_GENERIC = 35
_NOTHING = {
    **dict.fromkeys(("device_events", "delivered_events"), (0, 0)),
    **dict.fromkeys(("core_requests", "core_replies", "errors"), (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    **dict.fromkeys(("client_started", "client_died"), False),
}
_RANGES = [
    _NOTHING
    | {"device_events": (X.KeyPress, X.ButtonRelease), "delivered_events": (X.KeyPress, _GENERIC)}
]
# A request that does nothing, and so can mark a place in what is recorded. It is four bytes long.
_NO_OPERATION, _MARK_BYTES = 127, 4
_MARK_RANGES = [_NOTHING | {"core_requests": (_NO_OPERATION, _NO_OPERATION)}]
_FLUSH_SECONDS = 0.01
# Kind, key or button, time, window, x, y and modifiers.
_CORE = struct.Struct("=BB2xI4xI4xhh4xH2x")
# Extension, kind, time, key or button, and window.
_EXTENDED = struct.Struct("=xB6xH2xII4xI4x")
# Window and the first number.
_MESSAGE = struct.Struct("=4xI4xI16x")
# A window manager may hold a click back while this many more keys and clicks come.
_MOST_UNDELIVERED = 64


class InputMonitor:
    def __init__(self, env: Mapping[str, str], windows: Iterable[int]) -> None:
        """It listens to the programs that made `windows`."""
        self._events: queue.SimpleQueue[InputEvent | DisplayLost] = queue.SimpleQueue()
        self._undelivered: deque[RawInput] = deque(maxlen=_MOST_UNDELIVERED)
        self._unheard_before: set[RawInput] = set()
        self._listening = threading.Event()
        self._marks_sent = self._marks_heard = 0
        self._mark_came = threading.Condition()
        self._known = set(windows)
        self._x = x = Connection(env, Deadline.after(_PATIENCE))
        if "RECORD" not in x.extensions:
            x.close()
            raise Unavailable(f"display {x.name} cannot be recorded: it lacks RECORD")
        x.call(self._prepare, Deadline.after(_PATIENCE))
        # This one can do nothing else once it listens.
        self._record_connection = Connection(env, Deadline.after(_PATIENCE))
        threading.Thread(target=self._listen, name="input-monitor", daemon=True).start()
        if not self._listening.wait(_PATIENCE):
            self.close()
            raise Unavailable(f"display {x.name} does not let its input be recorded")

    def include(self, windows: Iterable[int]) -> None:
        """An app may open a window from another of its processes."""
        display = self._x.display
        presses = {raw for raw in self._undelivered.copy() if raw.kind != X.ButtonRelease}
        unheard, self._unheard_before = presses - self._unheard_before, presses
        # The high bits of a window's id tell which connection made it.
        own_bits = display.display.info.resource_id_mask
        for window in set(windows) - self._known:
            if unheard and all((window ^ known) & ~own_bits for known in self._known):
                self._events.put(InputEvent("missed", name="input to a window that was new"))
            self._known.add(window)
            register = partial(display.record_register_clients, self._context, 0, [window], _RANGES)
            self._x.call(register, Deadline.after(_PATIENCE))
            self._x.call(display.sync, Deadline.after(_PATIENCE))

    def heard(self, seconds: float = 0) -> list[InputEvent]:
        """All that has come; if nothing has, wait this long for something."""
        found: list[InputEvent] = []
        with suppress(queue.Empty):
            while True:
                given = self._events.get(timeout=0 if found else seconds)
                if isinstance(given, DisplayLost):
                    raise given
                found.append(given)
        return found

    def catch_up(self) -> None:
        """Wait until `heard` has all input so far. An app may act on a click before it is heard."""
        x, deadline = self._x, Deadline.after(_PATIENCE)
        x.call(x.display.no_operation, deadline)
        self._marks_sent += 1
        while not deadline.passed:
            # The server holds back what it has recorded until it next answers somebody.
            x.call(x.display.sync, Deadline.after(_PATIENCE))
            with self._mark_came:
                if self._mark_came.wait_for(
                    lambda: self._marks_heard >= self._marks_sent, _FLUSH_SECONDS
                ):
                    return
        raise Unavailable(f"display {x.name} has stopped reporting its input")

    def close(self) -> None:
        self._record_connection.close()
        self._x.close()

    def _prepare(self) -> None:
        display = self._x.display
        extension = display.query_extension("XInputExtension")
        self._xinput = extension and extension.major_opcode
        self._delete = self._x.atom("WM_DELETE_WINDOW")
        self._context = display.record_create_context(0, list(self._known), _RANGES)
        itself = display.display.info.resource_id_base
        display.record_register_clients(self._context, 0, [itself], _MARK_RANGES)
        display.sync()

    def _listen(self) -> None:
        listen = partial(
            self._record_connection.display.record_enable_context, self._context, self._receive
        )
        try:
            self._record_connection.call(listen, Deadline.after(_FOR_EVER))
        except DisplayLost as loss:
            self._events.put(loss)

    def _receive(self, reply: Any) -> None:
        self._listening.set()
        if reply.category == record.FromClient:
            with self._mark_came:
                self._marks_heard += len(reply.data) // _MARK_BYTES
                self._mark_came.notify_all()
        data = reply.data if reply.category == record.FromServer else b""
        for start in range(0, len(data), _CORE.size):
            event = data[start : start + _CORE.size]
            if reply.id_base:
                self._delivered(event)
            elif event[0] in _INPUT_KINDS:
                kind, code, time, _, x, y, state = _CORE.unpack(event)
                self._undelivered.append(RawInput(kind, code, time, (x, y), state))

    def _delivered(self, event: bytes) -> None:
        kind, code, time, window, *_ = _CORE.unpack(event)
        kind &= 0x7F
        if kind in (X.MapNotify, X.UnmapNotify, X.ConfigureNotify):
            self._events.put(InputEvent("move"))
        elif kind == X.ClientMessage:
            window, message = _MESSAGE.unpack(event)
            if message == self._delete:
                self._events.put(InputEvent("close", window))
        elif kind == _GENERIC:
            extension, kind, time, code, window = _EXTENDED.unpack(event)
            if extension == self._xinput:
                self._report_input(kind, code, time, window)
        else:
            self._report_input(kind, code, time, window)

    def _report_input(self, kind: int, code: int, time: int, window: int) -> None:
        """Pair a delivery with the device's event, which has the place and the modifiers."""
        raw = next((each for each in self._undelivered if each[:3] == (kind, code, time)), None)
        if raw is None:
            return
        self._undelivered.remove(raw)
        read = partial(read_input, self._x, raw, window)
        if event := self._x.call(read, Deadline.after(_PATIENCE)):
            self._events.put(event)

"""Overhears keys and clicks while a menu is open: it has taken all input, so none can be held."""

import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from Xlib import X
from Xlib.ext import record
from Xlib.protocol import rq

from runner.clock import Deadline
from runner.display.x11.connection import Connection, DisplayLost
from runner.display.x11.inputs import Input, read_input
from runner.errors import Unavailable

_PATIENCE = 10
_FOR_EVER = 365 * 24 * 3600
_NOTHING = {
    **dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    **dict.fromkeys(("client_started", "client_died"), False),
}


class Tap:
    """It keeps nothing unless it is open. A click counts when its button comes up."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._is_open = False
        self._heard: deque[Any] = deque()
        self._x = Connection(env, Deadline.after(_PATIENCE))
        if "RECORD" not in self._x.extensions:
            self._x.close()
            raise Unavailable(f"display {self._x.name} cannot be recorded: it lacks RECORD")
        # This one can do nothing else once it listens.
        self._line = Connection(env, Deadline.after(_PATIENCE))
        self._listening = threading.Event()
        threading.Thread(target=self._listen, name="tap", daemon=True).start()
        self._listening.wait(_PATIENCE)

    def open(self) -> None:
        self._is_open = True

    def shut(self) -> None:
        self._is_open = False
        self._heard.clear()

    def heard(self, before: int | None = None) -> Iterator[Input]:
        """What has come since the last call; with `before`, only up to that time of the server."""
        x = self._x
        while self._heard and (before is None or self._heard[0].time < before):
            if given := x.call(
                lambda: read_input(x, self._heard.popleft()), Deadline.after(_PATIENCE)
            ):
                yield given

    def close(self) -> None:
        self._line.close()
        self._x.close()

    def _listen(self) -> None:
        display = self._line.display

        def listen() -> None:
            wanted = _NOTHING | {"device_events": (X.KeyPress, X.ButtonRelease)}
            context = display.record_create_context(0, [record.AllClients], [wanted])
            display.record_enable_context(context, self._receive)

        with suppress(DisplayLost):
            self._line.call(listen, Deadline.after(_FOR_EVER))

    def _receive(self, reply: Any) -> None:
        self._listening.set()
        data = reply.data if self._is_open and reply.category == record.FromServer else b""
        while data:
            field: Any = rq.EventField("event")
            event, data = field.parse_binary_value(data, self._line.display.display, None, None)
            if event.type in (X.KeyPress, X.ButtonRelease):
                self._heard.append(event)

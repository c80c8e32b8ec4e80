"""One program's connection to the compositor. It passes messages on, and can add its own."""

import logging
import os
import queue
import socket
import stat
import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Protocol

from runner.base.errors import Failed
from runner.display.wayland.protocol import CREATES, EVENT_NAMES, OPCODES, REQUEST_NAMES
from runner.display.wayland.wire import WireMessage, message, take_messages

logger = logging.getLogger(__name__)

DISPLAY_ID = 1
# libwayland's own limit for one write.
_MOST_DESCRIPTORS = 28
_SPARE_IDS = 6
# Through these, the desktop's input method would take keys and compose other text from them.
_HIDDEN = ("zwp_text_input_manager_v", "gtk_text_input_manager")

Argument = int | str | list[int]


class LinkReader(Protocol):
    def read(self, name: str, passing: WireMessage) -> bool | None:
        """Sees each known message, in either direction. True keeps it from its receiver."""


class _Outlet:
    """Writes on a thread of its own, so that a frozen program holds up nothing else."""

    def __init__(self, channel: socket.socket) -> None:
        self.channel = channel
        self.data = bytearray()
        self.descriptors: list[int] = []
        self._is_held = False
        self._queue: queue.SimpleQueue[tuple[bytes, list[int]] | None] = queue.SimpleQueue()
        threading.Thread(target=self._write, name="Wayland out", daemon=True).start()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """All that is added within this block goes out together, at its end."""
        self._is_held = True
        try:
            yield
        finally:
            self._is_held = False
        self.flush()

    def flush(self) -> None:
        if self.data and not self._is_held:
            self._queue.put((bytes(self.data), self.descriptors))
            self.data, self.descriptors = bytearray(), []

    def close(self) -> None:
        """What is queued still goes out: it may be the compositor's reason for hanging up."""
        self.flush()
        self._queue.put(None)

    def _write(self) -> None:
        while item := self._queue.get():
            data, descriptors = item
            with suppress(OSError):
                sent = socket.send_fds(self.channel, [data], descriptors) if descriptors else 0
                self.channel.sendall(data[sent:])
            for descriptor in descriptors:
                os.close(descriptor)
        with suppress(OSError):
            self.channel.shutdown(socket.SHUT_RDWR)
        self.channel.close()


class RelayLink:
    """Its state, and that of its readers, is used only while `changed` is held."""

    def __init__(
        self, app: socket.socket, compositor: socket.socket, changed: threading.Condition
    ) -> None:
        credentials = app.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
        self.pid: int = struct.unpack("3i", credentials)[0]
        self.is_open = True
        self.readers: list[LinkReader] = []
        self._changed = changed
        self._app, self._compositor = _Outlet(app), _Outlet(compositor)
        self._interfaces = {DISPLAY_ID: "wl_display"}
        # The number under which the compositor offers each interface.
        self.offered: dict[str, int] = {}
        # The program is not told that these are free again, so it leaves them to us.
        self._spare_ids: list[int] = []
        self._own: dict[int, Callable[[str, WireMessage], object]] = {}
        self._arrived: list[int] = []

    def start(self) -> None:
        for source, sink in ((self._app, self._compositor), (self._compositor, self._app)):
            threading.Thread(
                target=self._carry, args=(source.channel, sink), name="Wayland in", daemon=True
            ).start()

    def close(self) -> None:
        with self._changed:
            if self.is_open:
                self.is_open = False
                self._app.close()
                self._compositor.close()
                self._changed.notify_all()

    def objects(self, interface: str) -> list[int]:
        return [each for each, kind in self._interfaces.items() if kind == interface]

    def tell(self, target: int, event: str, *arguments: Argument, passing: int = -1) -> None:
        """As if from the compositor. The descriptor `passing` is closed afterwards."""
        self._app.descriptors += [passing] if passing >= 0 else []
        self._app.data += bytes(message(target, OPCODES[event], *arguments))
        self._app.flush()

    def ask(self, target: int, request: str, *arguments: Argument) -> None:
        """As if from the program."""
        self._compositor.data += bytes(message(target, OPCODES[request], *arguments))
        self._compositor.flush()

    def new_object(
        self, interface: str, on_event: Callable[[str, WireMessage], object] = lambda *_: None
    ) -> int:
        """The id for an object of which the program knows nothing."""
        if not self._spare_ids:
            raise Failed("the app's connection to the compositor is not ready")
        made = self._spare_ids.pop()
        self._interfaces[made], self._own[made] = interface, on_event
        return made

    def take_pipe(self) -> int | None:
        """For a reader that keeps a message back: the pipe that came with it.

        The descriptors of other messages are buffers and keymaps.
        """
        for descriptor in self._arrived:
            mode = os.fstat(descriptor).st_mode
            if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode):
                self._arrived.remove(descriptor)
                return descriptor
        return None

    def copy_file(self, size: int) -> bytes | None:
        """The contents of the file of this size that came with a message."""
        for descriptor in reversed(self._arrived):
            found = os.fstat(descriptor)
            if stat.S_ISREG(found.st_mode) and found.st_size == size:
                return os.pread(descriptor, size, 0)
        return None

    def _carry(self, source: socket.socket, sink: _Outlet) -> None:
        received, waiting = bytearray(), list[int]()
        try:
            while True:
                data, descriptors, _, _ = socket.recv_fds(source, 1 << 16, _MOST_DESCRIPTORS)
                if not data:
                    return
                received += data
                waiting += descriptors
                if messages := take_messages(received):
                    with self._changed:
                        self._pass_on(messages, waiting, sink)
                        self._changed.notify_all()
                    waiting = []
        except (OSError, struct.error):
            logger.debug("a Wayland connection broke", exc_info=True)
        finally:
            self.close()

    def _pass_on(
        self, messages: Sequence[WireMessage], descriptors: list[int], sink: _Outlet
    ) -> None:
        self._arrived = descriptors
        names = EVENT_NAMES if sink is self._app else REQUEST_NAMES
        # A reader may add a message, and which descriptors go on is known only at the end. A
        # program that gets a message ahead of its descriptor drops the connection.
        with sink.batch():
            for each in messages:
                name = names.get((self._interfaces.get(each.object, ""), each.opcode))
                if each.object in self._own:
                    self._own[each.object](name or "", each)
                elif not (name and self._keeps_back(name, each)):
                    sink.data += bytes(each)
            sink.descriptors += self._arrived
        self._arrived = []

    def _keeps_back(self, name: str, passing: WireMessage) -> bool:
        if name in CREATES:
            self._interfaces[passing.read("u")[0]] = CREATES[name]
        elif name == "wl_registry.bind":
            _, interface, _, made = passing.read("usuu")
            self._interfaces[made] = interface
        elif name == "wl_registry.global":
            number, interface = passing.read("us")
            self.offered[interface] = number
            return bool(interface.startswith(_HIDDEN))
        elif name == "wl_display.delete_id":
            return self._free(*passing.read("u"))
        # Each reader sees it, whatever the others say.
        is_kept = any([reader.read(name, passing) for reader in self.readers])  # noqa: C419
        if name.endswith((".destroy", ".release")):
            self._interfaces.pop(passing.object, None)
        return is_kept

    def _free(self, freed: int) -> bool:
        self._interfaces.pop(freed, None)
        is_kept = self._own.pop(freed, None) is not None or len(self._spare_ids) < _SPARE_IDS
        if is_kept:
            self._spare_ids.append(freed)
        return is_kept

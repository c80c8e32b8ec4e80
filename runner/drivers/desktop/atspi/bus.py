"""Calls on the accessibility bus, many at a time.

pyatspi's own calls go one by one, and report a frozen application as an empty one. These wait
until they are answered: the deadline is the parent's, which replaces this process when it passes.
"""

import select
import time
from collections.abc import Callable, Sequence
from typing import Any

from gi.repository import GLib

from runner.drivers.desktop.atspi.link import Call, CallError, Link
from runner.drivers.driver import AppGone

ATSPI = "org.a11y.atspi."
REGISTRY = ATSPI + "Registry"
_PROPERTIES_INTERFACE = "org.freedesktop.DBus.Properties"
DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
# Half of what the bus allows by default, and few enough that no socket's buffer fills.
_AT_A_TIME = 64
_GONE = ("Error.ServiceUnknown", "Error.NoReply", "Error.NameHasNoOwner")
_GETTERS = {"s": "get_string", "i": "get_int32", "u": "get_uint32", "b": "get_boolean"}
# It gets a signal's sender, path, name and arguments.
Listener = Callable[[str, str, str, Any], None]


def method(name: str, signature: str = "", *values: object) -> Call:
    """`name` is such as `Text.GetText`."""
    interface, member = name.split(".")
    arguments = GLib.Variant(f"({signature})", values) if signature else None
    return Call(ATSPI + interface, member, arguments)


def getter(name: str) -> Call:
    interface, member = name.split(".")
    return Call(_PROPERTIES_INTERFACE, "Get", GLib.Variant("(ss)", (ATSPI + interface, member)))


def setter(name: str, signature: str, value: object) -> Call:
    interface, member = name.split(".")
    arguments = (ATSPI + interface, member, GLib.Variant(signature, value))
    return Call(_PROPERTIES_INTERFACE, "Set", GLib.Variant("(ssv)", arguments))


def first(reply: Any, default: Any = None) -> Any:
    """The first value of a reply, as plain data."""
    if reply is None or not reply.n_children():
        return default
    value = reply.get_child_value(0)
    if (kind := value.get_type_string()) == "v":
        value = value.get_variant()
        kind = value.get_type_string()
    # `unpack` is slow.
    return getattr(value, _GETTERS[kind])() if kind in _GETTERS else value.unpack()


def connect_to_peer(address: str) -> Link | None:
    """A connection straight to one application."""
    try:
        return Link(address)
    except OSError:
        return None


class Bus:
    def __init__(self, address: str) -> None:
        self._link = Link(address)
        self._link.on_signal = self._on_signal
        self._listeners: dict[str, Listener] = {}
        self.ask(*DAEMON[:2], Call(DAEMON[2], "Hello"))

    def ask_all(
        self,
        calls: Sequence[tuple[str, str, Call]],
        patience: float | None = None,
        peer: Link | None = None,
    ) -> list[Any]:
        """A reply for each (bus name, path, call); None where the object is gone or refuses."""
        link, replies = peer or self._link, []
        for start in range(0, len(calls), _AT_A_TIME):
            some = calls[start : start + _AT_A_TIME]
            serials = link.send((None if peer else name, path, call) for name, path, call in some)
            replies += self._collect(link, serials, patience)
        errors = [reply.name for reply in replies if isinstance(reply, CallError)]
        if patience is None and (link.is_closed or any(name.endswith(_GONE) for name in errors)):
            raise AppGone("the application left the accessibility bus")
        return [None if isinstance(reply, CallError) else reply for reply in replies]

    def _collect(self, link: Link, serials: range, patience: float | None) -> list[Any]:
        end = None if patience is None else time.monotonic() + patience
        for serial in serials:
            while serial not in link.replies and not link.is_closed and self._turn(end, link):
                pass
        return [link.replies.pop(serial, None) for serial in serials]

    def ask(self, name: str, path: str, call: Call) -> Any:
        return self.ask_all([(name, path, call)])[0]

    def ask_unless(
        self, name: str, path: str, call: Call, peer: Link | None, given_up: Callable[[], bool]
    ) -> list[Any]:
        """The list holds the reply, or None for an error. It is empty if the wait was given up."""
        link = peer or self._link
        (serial,) = link.send([(None if peer else name, path, call)])
        while serial not in link.replies and not link.is_closed:
            if given_up():
                return []
            self._turn(None, link)
        reply = link.replies.pop(serial, None)
        return [None if isinstance(reply, CallError) else reply]

    def listen(self, interface: str, receive: Listener) -> None:
        self._listeners[interface] = receive
        rule = GLib.Variant("(s)", (f"type='signal',interface='{interface}'",))
        self.ask(*DAEMON[:2], Call(DAEMON[2], "AddMatch", rule))

    def catch_up(self) -> None:
        while self._turn(0):
            pass

    def idle_until_readable(self, descriptor: int) -> None:
        while descriptor not in select.select([self._link.fileno(), descriptor], [], [])[0]:
            self._turn(0)

    def wait_until(self, happened: Callable[[], bool], seconds: float) -> bool:
        end = time.monotonic() + seconds
        while not happened() and time.monotonic() < end:
            self._turn(end)
        self.catch_up()
        return happened()

    def _turn(self, end: float | None, other: Link | None = None) -> bool:
        """Take in what the bus or the other link sends next. False if nothing comes by `end`."""
        links = [self._link] if other in (None, self._link) else [self._link, other]
        seconds = None if end is None else max(0, end - time.monotonic())
        ready: list[Any] = select.select(links, [], [], seconds)[0]
        for link in ready:
            link.receive()
        if self._link.is_closed:
            raise SystemExit("the accessibility bus has closed")
        return bool(ready)

    def _on_signal(self, signal: Any) -> None:
        if receive := self._listeners.get(signal.get_interface()):
            receive(signal.get_sender(), signal.get_path(), signal.get_member(), signal.get_body())

"""Calls on the accessibility bus, many at a time.

pyatspi's own calls go one by one, and report a frozen application as an empty one. These wait
until they are answered: the deadline is the parent's, which replaces this process when it passes.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gi.repository import Gio, GLib

from runner.drivers.driver import AppGone

ATSPI = "org.a11y.atspi."
_PROPERTIES_INTERFACE = "org.freedesktop.DBus.Properties"
DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
_IN_FLIGHT = 64
_NO_START = Gio.DBusCallFlags.NO_AUTO_START
_GONE = ("Error.ServiceUnknown", "Error.NoReply", "Error.NameHasNoOwner")


class Call(NamedTuple):
    interface: str
    method: str
    arguments: Any = None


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
    return (
        reply.get_child_value(0).unpack() if reply is not None and reply.n_children() else default
    )


def connect_to_peer(address: str) -> Any:
    """A connection straight to one application, or None."""
    flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
    try:
        return Gio.DBusConnection.new_for_address_sync(address, flags, None, None)
    except GLib.Error:
        return None


class Bus:
    def __init__(self, address: str) -> None:
        self._context = GLib.MainContext.default()
        flags = Gio.DBusConnectionFlags
        self._connection = Gio.DBusConnection.new_for_address_sync(
            address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION, None, None
        )
        self._connection.set_exit_on_close(True)

    def ask_all(
        self,
        calls: Sequence[tuple[str, str, Call]],
        patience_ms: int = GLib.MAXINT,
        peer: Any = None,
    ) -> list[Any]:
        """A reply for each (bus name, path, call); None where the object is gone or refuses."""
        replies: list[Any] = [None] * len(calls)
        waiting = 0
        gone = False

        def receive(connection: Any, result: Any, index: int) -> None:
            nonlocal waiting, gone
            waiting -= 1
            try:
                replies[index] = connection.call_finish(result)
            except GLib.Error as error:
                closed = error.matches(Gio.io_error_quark(), Gio.IOErrorEnum.CLOSED)
                gone = gone or closed or any(name in error.message for name in _GONE)

        send, turn = (peer or self._connection).call, self._context.iteration
        for index, (name, path, call) in enumerate(calls):
            send(
                None if peer else name,
                path,
                *call,
                None,
                _NO_START,
                patience_ms,
                None,
                receive,
                index,
            )
            waiting += 1
            while waiting >= _IN_FLIGHT:
                turn(True)
        while waiting:
            turn(True)
        if (gone or (peer and peer.is_closed())) and patience_ms == GLib.MAXINT:
            raise AppGone("the application left the accessibility bus")
        return replies

    def ask(self, name: str, path: str, call: Call) -> Any:
        return self.ask_all([(name, path, call)])[0]

    def begin(self, name: str, path: str, call: Call, peer: Any = None) -> list[Any]:
        """Send a call, on the bus or to a peer. The list gets the reply, or None for an error."""
        outcome: list[Any] = []

        def receive(connection: Any, result: Any) -> None:
            try:
                outcome.append(connection.call_finish(result))
            except GLib.Error:
                outcome.append(None)

        connection, to = (peer, None) if peer else (self._connection, name)
        connection.call(to, path, *call, None, _NO_START, GLib.MAXINT, None, receive)
        return outcome

    def listen(self, interface: str, receive: Callable[[str, str, str, Any], None]) -> None:
        """`receive` gets the sender, the path, the signal's name and its arguments."""
        self._connection.signal_subscribe(
            *(None, interface, None, None, None, Gio.DBusSignalFlags.NONE),
            lambda _, sender, path, __, name, arguments: receive(sender, path, name, arguments),
        )

    def catch_up(self) -> None:
        while self._context.iteration(False):
            pass

    def idle_until_readable(self, descriptor: int) -> None:
        ready: list[bool] = []
        GLib.io_add_watch(descriptor, 0, GLib.IO_IN | GLib.IO_HUP, lambda *_: ready.append(True))
        while not ready:
            self._context.iteration(True)

    def wait_until(self, happened: Callable[[], bool], seconds: float) -> bool:
        late: list[bool] = []
        timer = GLib.timeout_add(round(seconds * 1000), late.append, True)
        while not happened() and not late:
            self._context.iteration(True)
        if not late:
            GLib.source_remove(timer)
        self.catch_up()
        return happened()

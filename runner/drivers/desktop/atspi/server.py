"""Answers the parent's requests, one JSON line each."""

import json
import socket
from collections.abc import Callable
from typing import Any

from gi.repository import GLib

from runner.base.errors import Failed
from runner.drivers.desktop.atspi import commands, qt, queries, sheet_requests, swing
from runner.drivers.desktop.atspi.application import ROOT, Application, XWindow
from runner.drivers.desktop.atspi.bus import ATSPI, DAEMON, REGISTRY, Bus, first, getter, method
from runner.drivers.desktop.atspi.link import Call
from runner.drivers.desktop.atspi.wayland_menus import OpenMenu
from runner.ui.elements import Box

# Applications send only the events that someone has asked the registry for.
_EVENTS = (
    *("window:", "object:state-changed", "object:children-changed", "object:property-change"),
    *("object:text-changed", "object:selection-changed", "object:model-changed"),
    *("object:row-inserted", "object:row-deleted", "object:visible-data-changed"),
)
_NAME_PATIENCE_SECONDS = 1.0
_ON_AN_APPLICATION: dict[str, Callable[..., Any]] = {
    request.__name__: request
    for request in (
        *(queries.find, queries.windows, queries.inspect, queries.locate, queries.read),
        queries.field_states,
        *(queries.snapshot, queries.element_at, queries.popup_items, queries.shown_texts),
        *(commands.grab_focus, commands.put, commands.contents),
        *(commands.choices, commands.choose, commands.actions, commands.invoke),
        *(commands.multiline, commands.scroll, commands.holds_as_text, commands.insert),
        commands.bar_position,
        qt.await_held_keys,
        swing.has_met_blank,
        *sheet_requests.REQUESTS,
    )
}


class BridgeServer:
    def __init__(self, address: str) -> None:
        self._bus = Bus(address)
        self._apps: dict[str, Application] = {}
        self._had_event = False
        for interface in ("Event.Object", "Event.Window"):
            self._bus.listen(ATSPI + interface, self._on_event)
        self._bus.listen(DAEMON[2], self._on_daemon_signal)
        register = [method("Registry.RegisterEvent", "sass", event, [], "") for event in _EVENTS]
        self._bus.ask_all([(REGISTRY, "/org/a11y/atspi/registry", call) for call in register])

    def serve(self, channel: socket.socket) -> None:
        lines = channel.makefile("rb")
        while True:
            # Taking events in meanwhile keeps them from piling up while the parent is idle.
            self._bus.idle_until_readable(channel.fileno())
            if not (line := lines.readline()):
                return
            channel.sendall(json.dumps(self._answer(**json.loads(line))).encode() + b"\n")

    def _answer(self, request: str, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            if request not in _ON_AN_APPLICATION:
                own: Callable[..., Any] = self._wait if request == "wait" else self._applications
                return {"result": own(**arguments)}
            app = self._app(arguments.pop("app"))
            app.open_menus = list(map(OpenMenu._make, arguments.pop("open_menus", ())))
            given = arguments.pop("x_windows", None)
            app.x_windows = given and [XWindow._make((*props, Box(*box))) for *props, box in given]
            return {"result": _ON_AN_APPLICATION[request](app, **arguments)}
        except Failed as error:
            return {"error": type(error).__name__, "words": [error.message, *error.hints]}

    def _app(self, name: str) -> Application:
        if name not in self._apps:
            self._apps[name] = Application(self._bus, name)
        return self._apps[name]

    def _applications(self, named: bool) -> list[dict[str, Any]]:
        """Only a name takes the application's own answer, so a frozen one has none."""
        listed = first(self._bus.ask(REGISTRY, ROOT, method("Accessible.GetChildren")), [])
        buses = [name for name, _ in listed]
        ask_pid = [
            (
                *DAEMON[:2],
                Call(DAEMON[2], "GetConnectionUnixProcessID", GLib.Variant("(s)", (bus,))),
            )
            for bus in buses
        ]
        ask_name = [(bus, ROOT, getter("Accessible.Name")) for bus in buses if named]
        replies = self._bus.ask_all(ask_pid + ask_name, _NAME_PATIENCE_SECONDS)
        pids, names = replies[: len(buses)], replies[len(buses) :] or [None] * len(buses)
        return [
            {"bus": bus, "pid": first(pid), "name": first(name, "")}
            for bus, pid, name in zip(buses, pids, names, strict=True)
            if pid
        ]

    def _wait(self, app: str | None, seconds: float) -> bool:
        """For an event since the last wait: of this application, or with none, of any."""
        if app is None:
            happened, self._had_event = (
                self._bus.wait_until(lambda: self._had_event, seconds),
                False,
            )
            return happened
        watched = self._app(app)
        happened, watched.changed = self._bus.wait_until(lambda: watched.changed, seconds), False
        return happened

    def _on_event(self, sender: str, path: str, signal: str, arguments: Any) -> None:
        self._had_event = True
        if app := self._apps.get(sender):
            app.notice(path, signal, first(arguments, ""))

    def _on_daemon_signal(self, _: str, __: str, signal: str, arguments: Any) -> None:
        if signal == "NameOwnerChanged" and (app := self._apps.pop(first(arguments), None)):
            app.changed = True
            app.close()

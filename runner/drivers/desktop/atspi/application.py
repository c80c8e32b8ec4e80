"""One running application, and what is remembered about its objects between looks."""

import time
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from runner.base.clock import FRAME_SECONDS
from runner.drivers.desktop.atspi.bus import Bus, connect_to_peer, first, getter, method
from runner.drivers.desktop.atspi.link import Call, Link
from runner.drivers.desktop.atspi.properties import PROPERTIES, CacheLifetime
from runner.drivers.desktop.atspi.wayland_menus import OpenMenu
from runner.drivers.desktop.bridge_protocol import NeedsWindows
from runner.ui.elements import Box

ROOT = "/org/a11y/atspi/accessible/root"
_MOST_REMEMBERED = 100_000
_MOST_SPENT = 50
_UNTIL_EVENT = [name for name, prop in PROPERTIES.items() if prop.lifetime is CacheLifetime.EVENT]
_MOVES_NOTHING = frozenset(
    ("TextChanged", "armed", "checked", "enabled", "focused", "pressed", "sensitive")
)


class XWindow(NamedTuple):
    """An X window, without its shadow."""

    title: str
    popup: bool
    modal: bool
    box: Box


class Application:
    def __init__(self, bus: Bus, name: str) -> None:
        self.bus = bus
        self.root = name + ROOT
        self._prefix = f"{name}/"
        self.changed = False
        # The windows in the order in which they were last opened or made active.
        self.recent: list[str] = []
        # From the bottom of the stack to its top.
        self._x_windows: list[XWindow] | None = None
        # Of a GTK3 app on Wayland, the outermost first.
        self.open_menus: list[OpenMenu] = []
        # What Qt has shown lately, since it lists its pop-up menus nowhere.
        self.appeared: dict[str, None] = {}
        self.walked: list[str] = []
        self.parents: dict[str, str] = {}
        # Those whose children have been looked for.
        self.expanded: set[str] = set()
        # These may begin to show at any time, with no event.
        self.not_laid_out: set[str] = set()
        # Where each of LibreOffice's canvases said it was, before anything in it was measured.
        self.canvas_places: dict[str, tuple[int, ...]] = {}
        self.known: dict[str, dict[str, Any]] = {prop: {} for prop in PROPERTIES}
        self._stale: set[str] = set()
        self._peer: Link | None = None
        self._spent: list[Link] = []
        self._windows_opened = 0
        self._layout_changed_at = 0.0

    @cached_property
    def toolkit(self) -> str:
        """gtk3, gtk4, qt, chromium, swing, or another's own name."""
        calls = [getter("Application.ToolkitName"), getter("Application.Version")]
        replies = self.bus.ask_all([(*_split(self.root), call) for call in calls])
        name, version = (str(first(reply, "")).lower() for reply in replies)
        if name in ("gtk", "gail"):
            return "gtk4" if version.startswith("4") else "gtk3"
        return "swing" if name == "j2se-access-bridge" else name

    @property
    def x_windows(self) -> list[XWindow]:
        if self._x_windows is None:
            raise NeedsWindows("only the X server can tell")
        return self._x_windows

    @x_windows.setter
    def x_windows(self, x_windows: list[XWindow] | None) -> None:
        self._x_windows = x_windows

    @property
    def announces_changes(self) -> bool:
        return self.toolkit in ("gtk3", "gtk4", "qt", "chromium")

    def begin_look(self, *, afresh: bool = False) -> None:
        """Forget what may be stale. The round trip shows life, and brings in earlier events."""
        tops = [(top, prop) for top in self.recent for prop in ("states", "name")]
        asked = [(self.root, "children"), *tops]
        replies = self.bus.ask_all([(*_split(ref), PROPERTIES[prop].call) for ref, prop in asked])
        self.bus.catch_up()
        self.forget(self._stale, *_UNTIL_EVENT)
        # A button takes its name from the label inside it.
        self.forget((self.parents.get(source, "") for source in self._stale), "name")
        self.forget(self.known["children"].get(self.root, ()), "states", "name")
        self.forget(self.not_laid_out, "states")
        self._stale.clear()
        stale = {CacheLifetime.LOOK}
        if afresh or not self.announces_changes:
            stale.add(CacheLifetime.EVENT)
        if len(self.known["role"]) > _MOST_REMEMBERED:
            stale = set(CacheLifetime)
            self.parents.clear()
            self.expanded.clear()
            self.not_laid_out.clear()
        for name, prop in PROPERTIES.items():
            if prop.lifetime in stale:
                self.known[name].clear()
        self._remember(asked, replies)

    def notice(self, path: str, signal: str, detail: str) -> None:
        self.changed = True
        source = self.root.removesuffix(ROOT) + path
        self._stale.add(source)
        if signal == "Activate":
            self.bring_forward(source)
            self._windows_opened += 1
        if detail == "showing" and vars(self).get("toolkit") == "qt":
            self.appeared[source] = None
        if signal not in _MOVES_NOTHING and detail not in _MOVES_NOTHING:
            self._layout_changed_at = time.monotonic()

    def await_layout(self) -> None:
        """GTK announces a change at once, but moves its widgets only for the next frame."""
        if self.toolkit != "qt":
            time.sleep(max(0, self._layout_changed_at + FRAME_SECONDS - time.monotonic()))

    def close(self) -> None:
        for peer in filter(None, (vars(self).get("_reader"), self._peer, *self._spent)):
            peer.close()

    def bring_forward(self, window: str) -> None:
        self.recent = [*(other for other in self.recent if other != window), window]

    def forget(self, references: Iterable[str], *props: str) -> None:
        for reference in references:
            for prop in props or PROPERTIES:
                self.known[prop].pop(reference, None)

    def load(self, references: Sequence[str], *props: str) -> None:
        known = self.known
        self._fetch([(ref, prop) for prop in props for ref in references if ref not in known[prop]])

    def load_each(self, wanted: Iterable[tuple[str, str]]) -> None:
        """Fetch, all at once, those of these properties that are not known."""
        known = self.known
        self._fetch([(ref, prop) for ref, prop in wanted if ref not in known[prop]])

    def _fetch(self, asked: Sequence[tuple[str, str]]) -> None:
        if asked:
            self._remember(asked, self.ask_all([(r, PROPERTIES[prop].call) for r, prop in asked]))

    def _remember(self, asked: Sequence[tuple[str, str]], replies: Sequence[Any]) -> None:
        for (reference, name), reply in zip(asked, replies, strict=True):
            prop = PROPERTIES[name]
            answered = reply is not None and reply.n_children()
            self.known[name][reference] = prop.decode(reply) if answered else prop.default

    def get(self, reference: str, name: str) -> Any:
        known = self.known[name]
        if reference not in known:
            self.load([reference], name)
        return known[reference]

    def ask_all(self, calls: Sequence[tuple[str, Call]]) -> list[Any]:
        """Straight to the application where it allows that, which saves the bus's two hops."""
        own = all(reference.startswith(self._prefix) for reference, _ in calls)
        addressed = [(*_split(reference), call) for reference, call in calls]
        return self.bus.ask_all(addressed, peer=self._reader if own else None)

    def ask(self, reference: str, call: Call) -> Any:
        return self.ask_all([(reference, call)])[0]

    @cached_property
    def _reader(self) -> Link | None:
        return self._new_peer()

    def _new_peer(self) -> Link | None:
        if self.toolkit not in ("gtk3", "chromium", "swing"):
            return None
        call = method("Application.GetApplicationBusAddress")
        address = first(self.bus.ask(*_split(self.root), call))
        return connect_to_peer(address) if address else None

    def operate(self, reference: str, call: Call) -> bool:
        """Make a call that runs the application's own code. False if it is refused.

        That code may open a modal dialog, and then no reply comes until the dialog has closed.
        Meanwhile GTK3 hangs if anything else arrives on the same connection, so it gets one that
        is used again only after a call that is known to have ended.
        """
        peer, self._peer = self._peer or self._new_peer(), None
        before = self._windows_opened
        outcome = self.bus.ask_unless(
            *_split(reference), call, peer, lambda: self._windows_opened > before
        )
        # An action is answered before it is done.
        if outcome and call.method != "DoAction":
            self._peer = peer
        elif peer:
            self._spent.append(peer)
            if len(self._spent) > _MOST_SPENT:
                self._spent.pop(0).close()
        if outcome and outcome[0] is None:
            # This raises if the reason is that the application has ended.
            self.ask(self.root, PROPERTIES["count"].call)
            return False
        return not outcome or bool(first(outcome[0], True))


def _split(reference: str) -> tuple[str, str]:
    slash = reference.index("/")
    return reference[:slash], reference[slash:]

"""One running application, and what is remembered about its objects between looks."""

import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from runner.drivers.desktop.bridge.bus import Bus, Call, first, getter, method
from runner.drivers.desktop.bridge.facts import FACTS, Life
from runner.drivers.desktop.wire import NeedsSurfaces
from runner.drivers.elements import Box

ROOT = "/org/a11y/atspi/accessible/root"
# Toolkits announce most new children but not all, so this long after, they are counted again.
_RECOUNT_SECONDS = 0.25
_MOST_REMEMBERED = 100_000


class Surface(NamedTuple):
    """An X window, without its shadow."""

    title: str
    popup: bool
    modal: bool
    box: Box


class Application:
    def __init__(self, bus: Bus, name: str) -> None:
        self.bus = bus
        self.root = name + ROOT
        self.changed = False
        # The windows in the order in which they were last opened or made active.
        self.recent: list[str] = []
        # From the bottom of the stack to its top.
        self._surfaces: list[Surface] | None = None
        self.parents: dict[str, str] = {}
        self.known: dict[str, dict[str, Any]] = {fact: {} for fact in FACTS}
        self._stale: set[str] = set()
        self._counted = 0.0
        self._toolkit = ""

    @property
    def toolkit(self) -> str:
        """gtk3, gtk4, qt, chromium, or another's own name."""
        if not self._toolkit:
            name = first(self.ask(self.root, getter("Application.ToolkitName")), "").lower()
            version = first(self.ask(self.root, getter("Application.Version")), "")
            if name in ("gtk", "gail"):
                name = "gtk4" if version.startswith("4") else "gtk3"
            self._toolkit = name
        return self._toolkit

    @property
    def surfaces(self) -> list[Surface]:
        if self._surfaces is None:
            raise NeedsSurfaces("only the X server can tell")
        return self._surfaces

    @surfaces.setter
    def surfaces(self, surfaces: list[Surface] | None) -> None:
        self._surfaces = surfaces

    @property
    def announces_changes(self) -> bool:
        return self.toolkit in ("gtk3", "gtk4", "qt")

    def begin_look(self, *, afresh: bool = False) -> None:
        """Forget what may be stale. The round trip shows life, and brings in earlier events."""
        windows = self.ask(self.root, FACTS["children"].call)
        self.bus.catch_up()
        self.forget(self._stale)
        # A button takes its name from the label inside it.
        self.forget((self.parents.get(source, "") for source in self._stale), "name")
        self._stale.clear()
        stale = {Life.LOOK}
        if afresh or not self.announces_changes:
            stale.add(Life.EVENT)
        if len(self.known["role"]) > _MOST_REMEMBERED:
            stale = set(Life)
            self.parents.clear()
        for name, fact in FACTS.items():
            if fact.life in stale:
                self.known[name].clear()
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self.known["count"].clear()
            self._counted = time.monotonic()
        self.known["children"][self.root] = FACTS["children"].decode(windows) if windows else []

    def notice(self, path: str, signal: str) -> None:
        self.changed = True
        self._counted = 0.0
        source = self.root.removesuffix(ROOT) + path
        self._stale.add(source)
        if signal == "Activate":
            self.bring_forward(source)

    def bring_forward(self, window: str) -> None:
        self.recent = [*(other for other in self.recent if other != window), window]

    def forget(self, references: Iterable[str], *facts: str) -> None:
        for reference in references:
            for fact in facts or FACTS:
                self.known[fact].pop(reference, None)

    def load(self, references: Sequence[str], *facts: str) -> None:
        """Fetch, all at once, those of these facts that are not known."""
        missing = [
            (reference, fact)
            for fact in facts
            for known in (self.known[fact],)
            for reference in references
            if reference not in known
        ]
        if not missing:
            return
        replies = self.ask_all([(reference, FACTS[fact].call) for reference, fact in missing])
        for (reference, name), reply in zip(missing, replies, strict=True):
            fact = FACTS[name]
            answered = reply is not None and reply.n_children()
            self.known[name][reference] = fact.decode(reply) if answered else fact.default

    def fact(self, reference: str, name: str) -> Any:
        known = self.known[name]
        if reference not in known:
            self.load([reference], name)
        return known[reference]

    def ask_all(self, calls: Sequence[tuple[str, Call]]) -> list[Any]:
        return self.bus.ask_all([(*_split(reference), call) for reference, call in calls])

    def ask(self, reference: str, call: Call) -> Any:
        return self.bus.ask(*_split(reference), call)

    def operate(self, reference: str, call: Call) -> Any:
        """Make a call that runs the application's own code, and so might open a dialog."""
        if self.toolkit == "gtk3":
            address = first(self.ask(self.root, method("Application.GetApplicationBusAddress")))
            if address:
                return self.bus.ask_aside(address, _split(reference)[1], call)
        return self.ask(reference, call)


def _split(reference: str) -> tuple[str, str]:
    slash = reference.index("/")
    return reference[:slash], reference[slash:]

"""One displayed element, for the length of one look."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from runner.drivers.desktop.atspi.application import Application, XWindow
from runner.drivers.desktop.atspi.constants import MENUS, VIEWS
from runner.ui.elements import Box

if TYPE_CHECKING:
    from runner.drivers.desktop.atspi.grids import Grid

# Some add an offset to the place that means none.
_NOWHERE = -1_000_000_000


class AccessibleNode:
    __slots__ = (
        *("app", "handle", "reference", "parent", "kind", "role"),
        *("children", "grid", "row", "crowded", "arranged", "scrolls", "name", "text"),
    )

    def __init__(
        self, app: Application, reference: str, parent: AccessibleNode | None, kind: int = 0
    ):
        self.app = app
        self.handle = reference
        # The accessible object. A made-up row has none until its cells are fetched.
        self.reference = reference
        self.parent = parent
        self.kind = kind
        self.role = "generic"
        # None until they are asked for. A table with a `grid` has its rows there instead.
        self.children: list[AccessibleNode] | None = None
        self.grid: Grid | None = None
        # Of a made-up row and its cells; the header is -1.
        self.row: int | None = None
        # It has too many children to list.
        self.crowded = False
        self.arranged = False
        # It lies in something that scrolls.
        self.scrolls: bool = parent.scrolls if parent else False
        self.name: str | None = None
        self.text: str | None = None

    def __getitem__(self, fact: str) -> Any:
        return self.app.fact(self.reference, fact)

    def has(self, states: int) -> bool:
        return bool(self["states"] & states)

    def lineage(self) -> Iterator[AccessibleNode]:
        """Itself, then its ancestors, innermost first."""
        node: AccessibleNode | None = self
        while node:
            yield node
            node = node.parent

    @property
    def window(self) -> AccessibleNode:
        return list(self.lineage())[-1]

    @property
    def box(self) -> Box | None:
        """Its place on the screen, if it has one."""
        extents = self[extents_fact(self.app)] if self.reference else None
        if not extents or min(extents[:2]) < _NOWHERE:
            return None
        box = Box(*extents)
        if self.app.toolkit != "gtk4":
            return box
        x, y = _origin(next(s for s in self.lineage() if s.is_popover or not s.parent))
        return None if x == _NOWHERE else box._replace(x=box.x + x, y=box.y + y)

    @property
    def is_popover(self) -> bool:
        """In GTK4, whether it is drawn in an X window of its own."""
        if self.kind in MENUS:
            return not (self.parent and self.parent.kind in MENUS)
        return self.role == "generic" and "Popover" in self["name"]


def load(nodes: Sequence[AccessibleNode], *facts: str) -> None:
    if nodes:
        app = nodes[0].app
        wanted = [extents_fact(app) if fact == "box" else fact for fact in facts]
        app.load([node.reference for node in nodes if node.reference], *wanted)


def parts(node: AccessibleNode, depth: int = 8) -> list[AccessibleNode]:
    """What a control is made of, displayed or not, in the toolkit's order."""
    if not depth or node.kind in VIEWS:
        return []
    children = [AccessibleNode(node.app, child, node) for child in node["children"]]
    load(children, "role")
    for child in children:
        child.kind = child["role"]
    return [part for child in children for part in (child, *parts(child, depth - 1))]


def extents_fact(app: Application) -> str:
    return "in_window" if app.toolkit == "gtk4" else "on_screen"


def _origin(top: AccessibleNode) -> tuple[float, float]:
    """GTK4 does not know where a window or popover is, so take the X window most like it."""
    x, y, width, height = top["in_window"]

    def unlikeness(surface: XWindow) -> tuple[bool, float]:
        misfit = abs(surface.box.width - width) + abs(surface.box.height - height)
        return not surface.popup and surface.title != top["name"], misfit

    alike = [surface for surface in top.app.surfaces if surface.popup == (top.parent is not None)]
    if not alike:
        return _NOWHERE, _NOWHERE
    box = min(reversed(alike), key=unlikeness).box
    return box.x + (box.width - width) // 2 - x, box.y + (box.height - height) // 2 - y

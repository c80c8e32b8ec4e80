"""One displayed element, for the length of one look."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from runner.drivers.desktop.bridge.application import Application
from runner.drivers.desktop.bridge.vocabulary import VIEWS
from runner.drivers.elements import Box

if TYPE_CHECKING:
    from runner.drivers.desktop.bridge.grids import Grid

# GTK3 puts what is scrolled out of view at the smallest integer.
_NOWHERE = -1_000_000_000


class Node:
    __slots__ = (
        *("app", "handle", "reference", "parent", "kind", "role"),
        *("children", "grid", "row", "crowded", "arranged", "scrolls", "name", "text"),
    )

    def __init__(self, app: Application, reference: str, parent: Node | None, kind: int = 0):
        self.app = app
        self.handle = reference
        # The accessible object. A made-up row has none until its cells are fetched.
        self.reference = reference
        self.parent = parent
        self.kind = kind
        self.role = "generic"
        # None until they are asked for. A table with a `grid` has its rows there instead.
        self.children: list[Node] | None = None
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

    def lineage(self) -> Iterator[Node]:
        """Itself, then its ancestors, innermost first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    @property
    def window(self) -> Node:
        return list(self.lineage())[-1]

    @property
    def box(self) -> Box | None:
        """Its place on the screen, if it has one."""
        extents = self[_extents(self.app)] if self.reference else None
        if not extents or min(extents[:2]) < _NOWHERE:
            return None
        box = Box(*extents)
        if self.app.toolkit != "gtk4":
            return box
        x, y = _origin(self.window)
        return box._replace(x=box.x + x, y=box.y + y)


def load(nodes: Sequence[Node], *facts: str) -> None:
    if nodes:
        app = nodes[0].app
        wanted = [_extents(app) if fact == "box" else fact for fact in facts]
        app.load([node.reference for node in nodes if node.reference], *wanted)


def parts(node: Node, depth: int = 8) -> list[Node]:
    """What a control is made of, displayed or not, in the toolkit's order."""
    if not depth or node.kind in VIEWS:
        return []
    children = [Node(node.app, child, node) for child in node["children"]]
    load(children, "role")
    for child in children:
        child.kind = child["role"]
    return [part for child in children for part in (child, *parts(child, depth - 1))]


def _extents(app: Application) -> str:
    return "in_window" if app.toolkit == "gtk4" else "on_screen"


def _origin(window: Node) -> tuple[float, float]:
    """GTK4 does not know where its windows are, so take the X window that is most like this one."""
    _, _, width, height = window["in_window"] or (0, 0, 0, 0)

    def unlikeness(surface: tuple[str, Box]) -> tuple[bool, float]:
        title, box = surface
        return title != window["name"], abs(box.width - width) + abs(box.height - height)

    _, box = min(reversed(window.app.surfaces), key=unlikeness, default=("", Box(0, 0, 0, 0)))
    border = max(0, box.width - width) // 2
    return box.x + border, box.y + min(border, max(0, box.height - height))

"""One look at an app, kept to tell afterwards what a click was aimed at."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from runner.display.x11 import TopLevel
from runner.drivers.desktop.boxes import contains
from runner.drivers.desktop.calc.addresses import is_cell
from runner.ui.elements import Element, Point, Snapshot, SnapshotNode
from runner.ui.roles import CONTROLS

_FRAMES = ("window", "dialog")
_CLIPPING = ("table", "listbox", "tree")


@dataclass(frozen=True, slots=True)
class ClickSnapshot:
    screen: Snapshot
    windows: dict[int, TopLevel]

    def elements(self) -> Iterator[Element]:
        return (node.element for node, _ in self.screen.walk())

    def get(self, element: Element | None) -> Element | None:
        """The same element, as this look has it."""
        return next((e for e in self.elements() if element and e.handle == element.handle), None)

    @property
    def focus(self) -> Element | None:
        inside = [e for e in self.elements() if e.focused and e.role not in _FRAMES]
        focus = max(reversed(inside), key=lambda element: element.editable, default=None)
        in_document = any(map(has_own_cursor, inside)) and not (focus and focus.editable)
        return None if in_document else focus

    @property
    def shows_password(self) -> bool:
        return any(element.password for element in self.elements())

    @property
    def shows_menu(self) -> bool:
        """A combo box's list is none: its value tells what was chosen."""
        return any(_roles(above) & {"menu", "menuitem"} for _, above in self._menu_items())

    @property
    def shows_list(self) -> bool:
        """In some toolkits a combo box has children also while it is closed."""
        return any(window.popup for window in self.windows.values()) and any(
            node.children and (node.element.role == "combobox" or not above)
            for node, above in self.screen.walk()
            if node.element.role not in (*_FRAMES, "menu")
        )

    def menu_item_at(self, point: Point) -> Element | None:
        hits = [place for place in self._menu_items() if contains(place[0].element.box, *point)]
        return max(hits, key=lambda place: len(place[1]))[0].element if hits else None

    def menu_bar_of(self, item: Element) -> Element | None:
        lines = (above for node, above in self._menu_items() if node.element.handle == item.handle)
        return next((up.element for up in next(lines, ()) if up.element.role == "menubar"), None)

    def screen_with(self, part: Snapshot) -> Snapshot:
        """With a newer look at one element in the place of the old."""
        newer = {node.element.handle: node for node in part.roots}

        def renewed(node: SnapshotNode) -> SnapshotNode:
            return newer.get(node.element.handle) or SnapshotNode(
                node.element, tuple(map(renewed, node.children))
            )

        return Snapshot(tuple(map(renewed, self.screen.roots)))

    def with_value_of(self, field: Element) -> "ClickSnapshot":
        """With a newer reading of one field in the place of the old."""
        for node, _ in self.screen.walk():
            if node.element.handle == field.handle:
                newer = replace(node, element=replace(node.element, value=field.value))
                return replace(self, screen=self.screen_with(Snapshot((newer,))))
        return self

    def top_of(self, window: TopLevel) -> SnapshotNode | None:
        """Nothing links an X window and an accessible one but title and place."""

        def unlikeness(top: SnapshotNode) -> tuple[bool, float]:
            sides = zip(window.box, top.element.box or (0, 0, 0, 0), strict=True)
            return top.element.name != window.title, sum(abs(a - b) for a, b in sides)

        tops = (top for top in self.screen.roots if top.element.role in _FRAMES)
        best = min(tops, key=unlikeness, default=None)
        if best and (
            window.title.startswith(best.element.name or "\0") or unlikeness(best)[1] < 200
        ):
            return best
        return None

    def _menu_items(self) -> Iterator[tuple[SnapshotNode, tuple[SnapshotNode, ...]]]:
        for node, above in self.screen.walk():
            if node.element.role.startswith("menuitem") and "combobox" not in _roles(above):
                yield node, above


def has_own_cursor(element: Element) -> bool:
    """In a sheet or a text, keys go where the keys before left the cursor, and need no target."""
    return is_cell(element.handle) or element.role in ("paragraph", "heading")


def under(top: SnapshotNode, point: Point) -> list[Element]:
    """What a click may have reached, the likeliest first. Several, where elements overlap."""
    hits = [
        (node, above)
        for node, above in top.walk()
        if contains(node.element.box, *point)
        and all(contains(up.element.box, *point) for up in above if up.element.role in _CLIPPING)
    ]
    outer = {id(up) for _, above in hits for up in above}
    found = []
    for node, above in sorted(hits, key=lambda hit: -len(hit[1])):
        if id(node) not in outer:
            around = (each.element for each in (node, *reversed(above)))
            controls = (e for e in around if e.role in CONTROLS and contains(e.box, *point))
            found.append(next(controls, node.element))
    return found or [top.element]


def _roles(nodes: tuple[SnapshotNode, ...]) -> set[str]:
    return {node.element.role for node in nodes}

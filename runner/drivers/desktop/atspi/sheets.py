"""The cells of a Calc sheet. It has billions, so they are fetched by address or by place."""

from collections.abc import Sequence
from functools import cached_property, reduce

from runner.drivers.desktop.atspi.bus import first, getter, method
from runner.drivers.desktop.atspi.constants import (
    EDITABLE,
    FOCUSED,
    SELECTED,
    SHOWING,
    VISIBLE,
    kind,
)
from runner.drivers.desktop.atspi.nodes import AccessibleNode, load, parts
from runner.drivers.desktop.atspi.office import SPREADSHEET, is_sheet
from runner.drivers.desktop.atspi.properties import reference
from runner.drivers.desktop.boxes import contains, union
from runner.drivers.desktop.calc.addresses import CELL_MARK, Address, parse_address
from runner.drivers.driver import NotReady
from runner.ui.elements import Box
from runner.ui.targets import normalize

_CELL, _TOOL_BAR, _BUTTON = kind("TABLE_CELL"), kind("TOOL_BAR"), kind("PUSH_BUTTON")
_PANEL, _PARAGRAPH = kind("PANEL"), kind("PARAGRAPH")
_DEEPEST = 12
# A view that spans more rows or columns than this has hidden ones in it.
_MOST_IN_VIEW = 150
_PROBE_PIXELS = 8


class CellNode(AccessibleNode):
    """Its name is its address, and its text is what the input line would show."""

    __slots__ = ("address", "sheet")

    def __init__(self, sheet: "CalcSheet", address: Address, found: str) -> None:
        super().__init__(sheet.node.app, found, sheet.node, _CELL)
        self.sheet, self.address = sheet, address
        self.handle = f"{sheet.node.handle}{CELL_MARK}{address}"
        self.role, self.name, self.children = "cell", str(address), []

    @property
    def is_hidden(self) -> bool:
        return not self.has(VISIBLE)

    @property
    def formula(self) -> str:
        return str(self["attributes"].get("Formula", ""))

    @property
    def entry(self) -> str:
        """The cell with the cursor keeps its old text when it becomes empty."""
        if not self["content"] or not self.has(FOCUSED) or self["number"]:
            return str(self["content"])
        if self.formula:
            return ""
        return "" if self.has(EDITABLE) and self.sheet.input_line_is_empty else str(self["content"])

    @property
    def content(self) -> str:
        """An error looks the same as an empty result here, so the formula stands in for both."""
        return self.entry or (self.formula and f"={self.formula}")

    @property
    def is_current(self) -> bool:
        """Whether typed keys would go to it."""
        return self.has(FOCUSED) and self.sheet.has_keyboard


class CalcSheet:
    def __init__(self, node: AccessibleNode) -> None:
        assert node.parent
        assert node.parent.parent
        self.node, self.app = node, node.app
        self._frame: AccessibleNode = node.parent.parent

    @cached_property
    def panes(self) -> list[AccessibleNode]:
        """Its table in each part of a frozen or split view."""
        documents = [part for part in parts(self._frame, 1) if part.kind == SPREADSHEET]
        panes = [part for document in documents for part in parts(document, 1) if is_sheet(part)]
        self.app.forget((pane.reference for pane in panes), "states")
        return panes

    @property
    def has_keyboard(self) -> bool:
        return any(pane.has(FOCUSED) for pane in self.panes)

    @property
    def box(self) -> Box | None:
        boxes = [box for pane in self.panes if (box := pane.box)]
        return reduce(union, boxes) if boxes else None

    @property
    def last(self) -> Address:
        load([self.node], "rows", "columns")
        return Address(self.node["rows"] - 1, self.node["columns"] - 1)

    @property
    def selected_count(self) -> int:
        self.app.forget([self.node.reference], "states")
        if self.node.has(SELECTED):
            # All of them are more than the bus can count.
            return (self.last.row + 1) * (self.last.column + 1)
        return int(first(self.app.ask(self.node.reference, getter("Selection.NSelectedChildren"))))

    @cached_property
    def formula_bar(self) -> list[AccessibleNode]:
        """Its parts, if it is shown. Their names depend on the language, but their order not."""
        around = parts(self._frame.parent, 1) if self._frame.parent else []
        bars = [part for part in around if part.kind == _TOOL_BAR and part.has(SHOWING)]
        return parts(bars[0], 1) if bars else []

    @property
    def is_being_edited(self) -> bool:
        """The formula bar shows its last button, Accept, only during an entry."""
        accept = [part for part in self.formula_bar if part.kind == _BUTTON][-1:]
        self.app.forget((button.reference for button in accept), "states")
        return any(button.has(SHOWING) for button in accept)

    @property
    def input_line_is_empty(self) -> bool:
        return not self.is_being_edited and self._input_line() == [""]

    def _input_line(self) -> list[str]:
        inside = [part for holder in self.formula_bar[-1:] for part in parts(holder, _DEEPEST)]
        # It gets new paragraphs for each cell, and does not announce them.
        lines = [part for part in inside if part.kind == _PANEL and part["name"]]
        self.app.forget((line.reference for line in lines), "children")
        paragraphs = [part for line in lines for part in parts(line, 1) if part.kind == _PARAGRAPH]
        return [paragraph["content"] for paragraph in paragraphs]

    def cell(self, address: Address) -> CellNode | None:
        """As the pane that shows it has it, since no other knows its place."""
        if address.row > self.last.row or address.column > self.last.column:
            return None
        versions = [cell for pane in self.panes for cell in self._fetch(pane, [address])]
        load(versions, "states", "box", "content")
        cell = max(versions, key=lambda cell: bool(cell.box and cell.box.width), default=None)
        if cell:
            cell.text = normalize(cell.content)
        return cell

    def cell_at(self, x: float, y: float) -> CellNode | None:
        for pane in self.panes:
            if (box := pane.box) and contains(box, x, y):
                addresses = self._addresses_at(pane, [(x - box.x, y - box.y)])
                return self.cell(addresses[0]) if addresses else None
        return None

    def is_covered_at(self, x: float, y: float) -> bool:
        """By a chart, a picture or a button."""
        documents = [pane.parent for pane in self.panes if pane.parent]
        self.app.forget((document.reference for document in documents), "children")
        drawn = [part for each in documents for part in parts(each, 1) if not is_sheet(part)]
        return any(contains(part.box, x, y) for part in drawn)

    def places_of_texts(self) -> list[tuple[str | None, Box | None]]:
        """A text runs over into the empty cells beside it, and the formula bar repeats it."""
        sheet, places = self.box, list[tuple[str | None, Box | None]]()
        bar = self.formula_bar[0].parent if self.formula_bar else None
        for cell in self.cells_in_view():
            if sheet and (box := cell.box):
                places.append((cell.text, box._replace(x=sheet.x, width=sheet.width)))
        if bar:
            places.append((normalize(" ".join(self._input_line())), bar.box))
        return places

    def cells_in_view(self) -> list[CellNode]:
        """Those that hold something, and the one with the cursor, in reading order."""
        cells = [cell for pane in self.panes for cell in self._fetch(pane, self._in_view(pane))]
        load(cells, "content", "states")
        cells = [c for c in cells if (c["content"] or c.has(FOCUSED)) and not c.is_hidden]
        for cell in cells:
            cell.text = normalize(cell.content)
        return sorted({cell.address: cell for cell in cells}.values(), key=lambda c: c.address)

    def _in_view(self, pane: AccessibleNode) -> list[Address]:
        width, height = pane["on_screen"][2:]
        if min(width, height) <= 0 and pane.box is None:
            # Calc has replaced it during this look. To list no cells would say that it is empty.
            raise NotReady("Calc is changing to another sheet")
        found = self._addresses_at(pane, [(0, 0), (width - 1, height - 1)])
        if len(found) < 2:
            return []
        start, end = found
        rows: Sequence[int] = range(start.row, end.row + 1)
        columns: Sequence[int] = range(start.column, end.column + 1)
        if len(rows) > _MOST_IN_VIEW:
            edge = [(width - 1, y) for y in range(0, height, _PROBE_PIXELS)]
            rows = sorted({address.row for address in self._addresses_at(pane, edge)})
        if len(columns) > _MOST_IN_VIEW:
            edge = [(x, height - 1) for x in range(0, width, _PROBE_PIXELS)]
            columns = sorted({address.column for address in self._addresses_at(pane, edge)})
        return [Address(row, column) for row in rows for column in columns]

    def _addresses_at(
        self, pane: AccessibleNode, points: Sequence[tuple[float, float]]
    ) -> list[Address]:
        """The points count from the pane's corner. In merged cells, it is the first's address."""
        left, top = pane["on_screen"][:2]
        calls = [
            method("Component.GetAccessibleAtPoint", "iiu", int(left + x), int(top + y), 0)
            for x, y in points
        ]
        replies = self.app.ask_all([(pane.reference, call) for call in calls])
        found = [ref for reply in replies if reply and (ref := reference(reply.get_child_value(0)))]
        self.app.load(found, "name")
        names = (self.app.get(ref, "name") for ref in found)
        return [address for name in names if (address := parse_address(name))]

    def _fetch(self, pane: AccessibleNode, addresses: Sequence[Address]) -> list[CellNode]:
        calls = [(pane.reference, method("Table.GetAccessibleAt", "ii", *at)) for at in addresses]
        found = [reference(r.get_child_value(0)) if r else "" for r in self.app.ask_all(calls)]
        # Each call makes a new object, except for the cell with the cursor.
        self.app.forget(found)
        return [CellNode(self, at, ref) for at, ref in zip(addresses, found, strict=True) if ref]

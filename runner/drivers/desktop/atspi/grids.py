"""Rows for the tables, trees and lists of GTK3 and Qt, which offer only cells by position."""

from collections.abc import Sequence
from functools import cached_property

from runner.drivers.desktop.atspi.bus import method
from runner.drivers.desktop.atspi.constants import VISIBLE, kind
from runner.drivers.desktop.atspi.nodes import AccessibleNode, load
from runner.drivers.desktop.atspi.properties import reference

HEADER = -1
_LIST, _TABLE = kind("LIST"), kind("TABLE")
_ITEMS = {"listbox": "option", "tree": "treeitem", "table": "row"}
_MOST_COLUMNS = 1000


class Grid:
    def __init__(self, view: AccessibleNode) -> None:
        self.view = view
        self._rows: dict[int, AccessibleNode] = {}
        self.role = "table"
        if view.kind == _LIST:
            self.role = "listbox"
        elif view.kind != _TABLE and view["columns"] == 1:
            self.role = "tree"
        self.item = _ITEMS[self.role]
        # The roles that can be found inside.
        self.holds = {"row", "cell", "columnheader"} if self.item == "row" else {self.item}

    @property
    def length(self) -> int:
        return max(0, int(self.view["rows"]))

    @property
    def too_wide(self) -> bool:
        return bool(self.view["columns"] > _MOST_COLUMNS)

    @cached_property
    def headers(self) -> dict[int, str]:
        """The object that heads each displayed column, or "" where there is none."""
        app, every = self.view.app, range(min(self.view["columns"], _MOST_COLUMNS))
        if self.role == "listbox":
            return {0: ""}
        calls = [(self.view.reference, method("Table.GetColumnHeader", "i", n)) for n in every]
        found = [reference(r.get_child_value(0)) if r else "" for r in app.ask_all(calls)]
        app.load([header for header in found if header], "on_screen", "states")
        hidden = app.toolkit == "qt" and self._shown(found)
        return {
            column: header
            for column, header in enumerate(found)
            if not (hidden and header and app.fact(header, "on_screen")[2] <= 0)
        }

    def _shown(self, headers: Sequence[str]) -> bool:
        fact = self.view.app.fact
        return any(
            header and fact(header, "states") & VISIBLE and (fact(header, "on_screen")[3] > 1)
            for header in headers
        )

    @property
    def has_header(self) -> bool:
        return self._shown(list(self.headers.values()))

    @property
    def indexes(self) -> range:
        """As on a page, a table's header is its first row."""
        return range(HEADER if self.item == "row" and self.has_header else 0, self.length)

    def row(self, index: int) -> AccessibleNode:
        if index not in self._rows:
            row = self._rows[index] = AccessibleNode(self.view.app, "", self.view)
            row.handle, row.role, row.row = f"{self.view.handle}#{index}", self.item, index
            row.arranged = True
        return self._rows[index]

    def fetch(self, rows: Sequence[AccessibleNode]) -> None:
        """Give these rows their cells."""
        app = self.view.app
        places = [(row, column) for row in rows if row.children is None for column in self.headers]
        calls = [
            (self.view.reference, method("Table.GetAccessibleAt", "ii", row.row, column))
            for row, column in places
            if row.row != HEADER
        ]
        replies = iter(app.ask_all(calls))
        for row, column in places:
            if row.row == HEADER:
                found = self.headers[column]
            else:
                reply = next(replies)
                found = reference(reply.get_child_value(0)) if reply else ""
            if row.children is None:
                row.children = []
            if not found:
                continue
            # A cell stands for a position, whose content changes without a word.
            app.forget([found])
            row.reference = row.reference or found
            if row.role == "row":
                cell = AccessibleNode(app, found, row)
                cell.handle, cell.row, cell.children = f"{row.handle},{column}", row.row, []
                cell.role = "columnheader" if row.row == HEADER else "cell"
                row.children.append(cell)


def fetch_cells(nodes: Sequence[AccessibleNode]) -> None:
    """Complete the made-up rows among `nodes`."""
    waiting: dict[Grid, list[AccessibleNode]] = {}
    for node in nodes:
        if node.row is not None and node.children is None and node.parent and node.parent.grid:
            waiting.setdefault(node.parent.grid, []).append(node)
    for grid, rows in waiting.items():
        grid.fetch(rows)


def cell_texts(cells: Sequence[AccessibleNode]) -> list[str]:
    """In GTK3, a cell with several renderers, such as an icon and a name, has one child each."""
    load(cells, "name")
    if not cells or cells[0].app.toolkit != "gtk3":
        return [cell["name"] if cell.reference else "" for cell in cells]
    app = cells[0].app
    nameless = [cell for cell in cells if cell.reference and not cell["name"]]
    load(nameless, "children")
    inner = [child for cell in nameless for child in cell["children"]]
    app.forget(inner)
    app.load(inner, "name")

    def text(cell: AccessibleNode) -> str:
        # A hidden renderer often repeats the text of another.
        return " ".join(dict.fromkeys(app.fact(part, "name") for part in cell["children"]))

    return [(cell["name"] or text(cell)) if cell.reference else "" for cell in cells]

"""The requests by which the parent reads and fills a Calc sheet, and masks its pictures."""

from typing import Any

from runner.drivers.desktop.atspi import name_box
from runner.drivers.desktop.atspi.application import Application
from runner.drivers.desktop.atspi.bus import method
from runner.drivers.desktop.atspi.constants import EDITABLE, FOCUSED, kinds
from runner.drivers.desktop.atspi.nodes import AccessibleNode, load, parts
from runner.drivers.desktop.atspi.office import is_office, is_sheet
from runner.drivers.desktop.atspi.queries import describe_window
from runner.drivers.desktop.atspi.sheets import CalcSheet, CellNode
from runner.drivers.desktop.atspi.tree import Tree
from runner.drivers.desktop.atspi.writer import is_out_of_view, is_text_document
from runner.drivers.desktop.boxes import point_in
from runner.drivers.desktop.calc.addresses import Address, parse_range
from runner.drivers.driver import NotReady, Unsupported
from runner.ui.elements import Box

_PARAGRAPHS = kinds("PARAGRAPH HEADING")
_LARGEST_INDEX = 2**31 - 1


def sheet_in(app: Application, handle: str) -> str | None:
    """The handle of the sheet that this element is or holds."""
    tree = Tree(app)
    node = tree.resolve(handle)
    return next((part.handle for part in (node, *tree.below([node])) if is_sheet(part)), None)


def sheet_window(app: Application, handle: str) -> dict[str, Any]:
    tree = Tree(app)
    sheet = _sheet_of(tree.resolve(handle))
    return {
        "window": describe_window(sheet.node.window),
        "is_only_document": sum(window.role == "window" for window in tree.windows) == 1,
        "has_keyboard": sheet.has_keyboard,
    }


def cell_state(app: Application, handle: str) -> dict[str, Any]:
    cell = _cell(app, handle)
    name_box.require_formula_bar(cell.sheet)
    load([cell], "number", "attributes")
    under = cell.sheet.cell_at(*point_in(cell.box)) if cell.box and cell.box.width else None
    return {
        "text": cell.entry,
        "number": cell["number"] or 0,
        "formula": cell.formula,
        "is_protected": not cell.has(EDITABLE),
        "is_current": cell.is_current,
        "is_being_edited": cell.sheet.is_being_edited,
        "merged_into": under.name if under and under.address != cell.address else None,
    }


def is_covered(app: Application, handle: str) -> bool:
    cell = _cell(app, handle)
    return cell.box is not None and cell.sheet.is_covered_at(*point_in(cell.box))


def go_to_cell(app: Application, handle: str) -> None:
    cell = _cell(app, handle)
    name_box.go_to(cell.sheet, str(cell.address))


def put_in_editor(app: Application, handle: str, text: str) -> bool:
    """Replace the entry that is being made in a cell. False if there is none yet."""
    documents = [pane.parent for pane in _cell(app, handle).sheet.panes if pane.parent]
    for document in documents:
        # The editor lives only for one entry, and is not always announced.
        app.forget([document.reference], "children")
        for part in parts(document, 2):
            if part.kind in _PARAGRAPHS and part.has(FOCUSED) and part["content"].startswith(" "):
                app.operate(part.reference, method("EditableText.SetTextContents", "s", text))
                # AutoCorrect leaves an entry alone while some of it is selected. Ctrl+A would not
                # do: Calc may act on it only after the Enter, and select the whole sheet.
                app.ask(part.reference, method("Text.AddSelection", "ii", 0, 1))
                return True
    return False


def select_cells(app: Application, handle: str, area: str) -> dict[str, Any]:
    """Select a cell, a range of a sheet or all of it. `before` is for `restore_selection`."""
    node = Tree(app).resolve(handle)
    sheet = _sheet_of(node)
    corners = parse_range(area)
    if corners and (corners[1].row > sheet.last.row or corners[1].column > sheet.last.column):
        raise Unsupported(f"{area} reaches past the sheet's last cell, {sheet.last}")
    place, count = name_box.current_place(sheet), sheet.selected_count
    before = {"sheet": sheet.node.handle, "place": place if count else "", "count": count}
    if isinstance(node, CellNode):
        area = _select_one(sheet, node.address)
    elif not area:
        app.operate(sheet.node.reference, method("Selection.SelectAll"))
    if area:
        before["place"] = place
        name_box.go_to(sheet, area)
    return {"count": sheet.selected_count, "before": before}


def _select_one(sheet: CalcSheet, address: Address) -> str:
    """Gives a range to select instead, for a cell that is too far down to be named by number."""
    index = address.row * (sheet.last.column + 1) + address.column
    if index > _LARGEST_INDEX:
        return f"{address}:{address._replace(column=address.column + 1)}"
    sheet.app.operate(sheet.node.reference, method("Selection.ClearSelection"))
    sheet.app.operate(sheet.node.reference, method("Selection.SelectChild", "i", index))
    return ""


def restore_selection(app: Application, sheet: str, place: str, count: int) -> bool:
    restored = CalcSheet(Tree(app).resolve(sheet))
    app.operate(restored.node.reference, method("Selection.ClearSelection"))
    if place:
        name_box.go_to(restored, place)
    return count <= 1 or restored.selected_count == count


def office_texts(app: Application) -> list[tuple[str | None, Box | None]]:
    """Adds to `shown_texts` what LibreOffice draws outside of the place that it reports."""
    if not is_office(app):
        return []
    tree = Tree(app)
    nodes = tree.below(tree.tops)
    places = [
        place for node in nodes if is_sheet(node) for place in CalcSheet(node).places_of_texts()
    ]
    for node in nodes:
        if node.kind in _PARAGRAPHS and is_out_of_view(node):
            places.append((node["content"], next(filter(is_text_document, node.lineage())).box))
    return places


def _sheet_of(node: AccessibleNode) -> CalcSheet:
    return node.sheet if isinstance(node, CellNode) else CalcSheet(node)


def _cell(app: Application, handle: str) -> CellNode:
    node = Tree(app).resolve(handle)
    if not isinstance(node, CellNode):
        raise NotReady("it is no longer a cell")
    return node


REQUESTS = (
    sheet_in,
    sheet_window,
    cell_state,
    is_covered,
    office_texts,
    go_to_cell,
    put_in_editor,
    select_cells,
    restore_selection,
)

"""What LibreOffice draws itself inside its GTK3 windows, and reports in ways of its own."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from runner.drivers.desktop.atspi.application import Application
from runner.drivers.desktop.atspi.constants import SHOWING, kind
from runner.drivers.desktop.atspi.nodes import AccessibleNode, load

_ROOT_PANE, _PANEL, _MENU_BAR = kind("ROOT_PANE"), kind("PANEL"), kind("MENU_BAR")
_TABLE = kind("TABLE")
SPREADSHEET = kind("DOCUMENT_SPREADSHEET")


def find_canvases(nodes: Sequence[AccessibleNode]) -> None:
    """Set `canvas`. GTK3 itself has no root panes, and its widgets begin again at a panel."""
    for node in nodes:
        if node.kind == _ROOT_PANE:
            node.canvas = node
            node.app.canvas_places.setdefault(node.reference, node["on_screen"])
    panels = [node for node in nodes if node.canvas and node.kind == _PANEL]
    load(panels, "attributes")
    for panel in panels:
        if panel["attributes"].get("toolkit") == "gtk":
            panel.canvas = None


def again_if_shifted(look: Callable[..., Any]) -> Callable[..., Any]:
    """All places in a canvas shift by the menu bar's height when the pointer first comes over it.

    A look that spans that moment has places from both sides of it, and would name the wrong cell.
    """

    @wraps(look)
    def steady_look(app: Application, **arguments: Any) -> Any:
        places = app.canvas_places
        places.clear()
        reply = look(app, **arguments)
        app.forget(places, "on_screen")
        has_shifted = any(app.get(canvas, "on_screen") != was for canvas, was in places.items())
        return look(app, **arguments) if has_shifted else reply

    return steady_look


def is_office(app: Application) -> bool:
    """As far as its tree has been read."""
    return app.toolkit == "gtk3" and _ROOT_PANE in app.known["role"].values()


def is_sheet(node: AccessibleNode) -> bool:
    return node.kind == _TABLE and node.parent is not None and node.parent.kind == SPREADSHEET


def without_doubles(children: list[AccessibleNode]) -> list[AccessibleNode]:
    """The menu bar has a twin with no height, and each pane of a frozen sheet is a document."""
    panes = [child for child in children if child.kind == SPREADSHEET]
    doubles = [pane for pane in panes if pane.has(SHOWING)][1:]
    doubles += [c for c in children if c.kind == _MENU_BAR and not (c.box and c.box.height)]
    return [child for child in children if child not in doubles]

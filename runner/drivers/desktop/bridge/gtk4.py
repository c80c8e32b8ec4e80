"""Making sense of what GTK 4.8 reports: names, and pages that are put away."""

import re

from runner.drivers.desktop.boxes import point_in
from runner.drivers.desktop.bridge.bus import method
from runner.drivers.desktop.bridge.facts import reference
from runner.drivers.desktop.bridge.nodes import Node, load, parts
from runner.drivers.desktop.bridge.vocabulary import CONTROLLER_FOR, SELECTED, kind
from runner.drivers.elements import Box

_TAB, _PANEL = kind("PAGE_TAB"), kind("PANEL")
# A widget that has no name is named after its class, or after its part in a notebook.
_STAND_IN = re.compile(r"(Gtk|Adw)[A-Z]\w+|Tab|Tab list")
_ANY_CLASS = re.compile(r"([A-Z][a-z0-9]+){2,}")


def is_stand_in(name: str, role: str = "") -> bool:
    """An application's own classes can be told from names only where names are rare."""
    return bool(_STAND_IN.fullmatch(name) or (role == "generic" and _ANY_CLASS.fullmatch(name)))


def without_label(name: str, label: str) -> str:
    """The label comes after a widget's own name, even where they are one: `_OK OK`."""
    own = name.removesuffix(f" {label}")
    return label if own.replace("_", "") == label else own


def without_hidden_pages(stack: Node, children: list[Node]) -> list[Node]:
    """Every page of a stack or notebook is said to be visible."""
    if stack.kind != _PANEL or len(children) < 2 or children[0]["parent"] == stack.reference:
        return children
    load(children, "parent", "box")
    chosen = _chosen_by_tab(stack)
    if shown := [child for child in children if child["parent"] in chosen]:
        return shown
    # One that has never been shown has no size. Among the others, ask what is under the middle.
    sized = [child for child in children if child.box and child.box.width and child.box.height]
    hit = _lineage_at_middle(stack) if len(sized) > 1 else set()
    return [child for child in sized if child.reference in hit] or sized


def _chosen_by_tab(stack: Node) -> set[str]:
    header = (
        [p for p in parts(stack.parent, 1) if p.reference != stack.reference]
        if stack.parent
        else []
    )
    tabs = [part for node in header[:2] for part in parts(node, 2) if part.kind == _TAB]
    stack.app.forget((tab.reference for tab in tabs), "states")
    load(tabs, "states", "relations")
    chosen = (tab for tab in tabs if tab.has(SELECTED))
    return {page for tab in chosen for page in tab["relations"].get(CONTROLLER_FOR, ())}


def _lineage_at_middle(stack: Node) -> set[str]:
    x, y = point_in(Box(*stack["in_window"] or (0, 0, 0, 0)))
    reply = stack.app.ask(stack.reference, method("Component.GetAccessibleAtPoint", "iiu", x, y, 1))
    step = reference(reply.get_child_value(0)) if reply else ""
    lineage: set[str] = set()
    while step and step != stack.reference and step not in lineage:
        lineage.add(step)
        step = stack.app.fact(step, "parent")
    return lineage

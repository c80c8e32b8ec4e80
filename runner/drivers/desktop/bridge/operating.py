"""The requests that change an application, through its accessibility interfaces."""

from typing import Any

from runner.drivers.desktop.bridge import scrolling
from runner.drivers.desktop.bridge.application import Application
from runner.drivers.desktop.bridge.bus import first, method, setter
from runner.drivers.desktop.bridge.nodes import Node, load, parts
from runner.drivers.desktop.bridge.texts import entry_of, load_values
from runner.drivers.desktop.bridge.tree import Tree
from runner.drivers.desktop.bridge.vocabulary import ROLE_OF, SENSITIVE
from runner.drivers.targets import normalize


def _node(app: Application, handle: str) -> Node:
    return Tree(app).resolve(handle)


def grab_focus(app: Application, handle: str) -> bool:
    node = _node(app, handle)
    node = entry_of(node) or node
    return bool(first(app.operate(node.reference, method("Component.GrabFocus"))))


def set_text(app: Application, handle: str, text: str) -> bool:
    """False if the field offers no way to."""
    entry = entry_of(_node(app, handle))
    if not entry or "EditableText" not in entry["interfaces"]:
        return False
    app.operate(entry.reference, method("EditableText.SetTextContents", "s", text))
    app.ask(entry.reference, method("Text.SetCaretOffset", "i", entry["length"]))
    return True


def set_number(app: Application, handle: str, number: float) -> bool:
    node = _node(app, handle)
    if not isinstance(node["number"], float):
        return False
    app.operate(node.reference, setter("Value.CurrentValue", "d", float(number)))
    return True


def contents(app: Application, handle: str) -> dict[str, Any]:
    """What a fill reads back. Of a password, that is its length."""
    node = _node(app, handle)
    entry = entry_of(node) or node
    return {"value": load_values([node])[0], "length": entry["length"], "number": node["number"]}


def choices(app: Application, handle: str) -> list[tuple[str, bool]] | None:
    """A closed combo box's options, each with whether it is enabled; None if it does not tell."""
    node = _node(app, handle)
    options: list[Node] | None = None
    if node.role == "combobox" and app.toolkit != "gtk4":
        # Those in a menu were fetched while nobody watched them.
        app.forget([node.reference, *node["children"]], "children")
        inside = parts(node, 2)
        options = [p for p in inside if ROLE_OF.get(p.kind) in ("menuitem", "listitem")]
        for view in (part for part in inside if ROLE_OF.get(part.kind) == "list"):
            options += [Node(app, child, view) for child in view["children"]]
        app.forget(option.reference for option in options)
        load(options, "name", "states")
    return (
        [(normalize(o["name"]), o.has(SENSITIVE)) for o in options] if options is not None else None
    )


def choose(app: Application, handle: str, index: int) -> None:
    app.operate(_node(app, handle).reference, method("Selection.SelectChild", "i", index))


def actions(app: Application, handle: str) -> list[str]:
    node = _node(app, handle)
    calls = [(node.reference, method("Action.GetName", "i", n)) for n in range(node["actions"])]
    return [first(reply, "") for reply in app.ask_all(calls)]


def invoke(app: Application, handle: str, index: int) -> bool:
    reply = app.operate(_node(app, handle).reference, method("Action.DoAction", "i", index))
    return bool(first(reply, True))


def scroll(app: Application, handle: str, across: float, down: float) -> dict[str, Any]:
    tree = Tree(app)
    return scrolling.scroll(tree, tree.resolve(handle), across, down)

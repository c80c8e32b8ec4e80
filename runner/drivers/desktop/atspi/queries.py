"""The requests that leave an application as it is."""

from contextlib import suppress
from typing import Any

from runner.drivers.desktop.atspi import geometry, scrolling, serialize, swing
from runner.drivers.desktop.atspi.application import Application
from runner.drivers.desktop.atspi.content import load_texts, read_table, read_text
from runner.drivers.desktop.atspi.labels import placeholder
from runner.drivers.desktop.atspi.names import TYPED, load_names, load_values, passwords
from runner.drivers.desktop.atspi.neighbours import neighbours_of
from runner.drivers.desktop.atspi.nodes import HEADER, AccessibleNode, extents_property, load
from runner.drivers.desktop.atspi.office import again_if_shifted, is_sheet
from runner.drivers.desktop.atspi.prose import is_prose
from runner.drivers.desktop.atspi.roles import is_popup
from runner.drivers.desktop.atspi.search import Search, id_of
from runner.drivers.desktop.atspi.sheets import CalcSheet
from runner.drivers.desktop.atspi.tree import Tree
from runner.drivers.desktop.boxes import point_in
from runner.drivers.desktop.bridge_protocol import target_from_wire
from runner.drivers.driver import NotReady, Unsupported
from runner.ui.targets import Target

Reply = dict[str, Any]
_TITLE_BAR = 40


@again_if_shifted
def find(app: Application, target: Any, limit: int, scope: str | None = None) -> Reply:
    """Memory only shortens the way to a match: no match, or a stale one, means a fresh look."""
    wanted = target_from_wire(target)
    remembers = bool(app.known["states"]) and app.announces_changes
    tree, found, cut = _search(Tree(app), wanted, scope)
    if remembers and not (found and _confirmed(app, found[:limit])):
        tree, found, cut = _search(Tree(app, afresh=True), wanted, scope)
    elements = serialize.describe(tree, found[:limit])
    if len(found) == len(elements) == 1:
        elements[0]["neighbours"] = neighbours_of(found[0])
    return {"elements": elements, "count": len(found), "cut": cut}


def _search(
    tree: Tree, target: Target, scope: str | None
) -> tuple[Tree, list[AccessibleNode], str | None]:
    search = Search(tree)
    found = search.find(target, [tree.resolve(scope)] if scope else None)
    return tree, found, search.cut


def _confirmed(app: Application, nodes: list[AccessibleNode]) -> bool:
    """Whether what is remembered of these and their ancestors is still so."""
    steps = {step.reference for node in nodes for step in node.lineage() if step.row is None}
    props = [(step, prop) for step in steps for prop in ("states", "name")]
    before = {
        (step, prop): app.known[prop].pop(step) for step, prop in props if step in app.known[prop]
    }
    app.load_each(before)
    return all(old == app.known[prop][step] for (step, prop), old in before.items())


def windows(app: Application) -> Reply:
    tree = Tree(app)
    return {"toolkit": tree.toolkit, "current": tree.current and describe_window(tree.current)}


def describe_window(window: AccessibleNode) -> Reply:
    load([window], "name", "box")
    return {"handle": window.handle, "title": window["name"], "box": window.box}


def inspect(app: Application, handle: str) -> Reply:
    tree = Tree(app)
    return serialize.describe(tree, [tree.resolve(handle)], brief=True)[0]


def field_states(app: Application, handles: list[str]) -> list[Reply | None]:
    """Of all in one look; None for one that is no longer displayed."""
    tree = Tree(app)
    tree.refresh(handles, "role_now")
    nodes = {}
    for handle in handles:
        with suppress(NotReady):
            nodes[handle] = tree.resolve(handle)
    states = dict(zip(nodes, serialize.field_states(list(nodes.values())), strict=True))
    return [states.get(handle) for handle in handles]


def locate(app: Application, handle: str, at: Any, pointer: bool, reveal: bool) -> Reply:
    """`point` is where to click, or None if that is out of view. `reveal` then scrolls a step."""
    tree = Tree(app)
    node = tree.resolve(handle)
    if pointer:
        app.await_layout()
    app.load_each((n.reference, extents_property(app)) for n in (node, node.window) if n.reference)
    window = node.window if node.window in tree.windows else tree.current
    reply: Reply = {
        "element": serialize.describe(tree, [node], brief=True)[0],
        "window": window and describe_window(window),
        "popup": geometry.in_popup(node),
        "point": None,
    }
    box, part = geometry.box_of(node), geometry.visible_part(node)
    if box and part and scrolling.is_in_view(node, at):
        reply |= {"point": point_in(box, at) if at else point_in(part), "part": part}
        if tree.toolkit == "swing":
            # Only a menu that reaches past its window has an X window of its own.
            reply["popup"] = node.window not in tree.windows
            reply["obstacle"] = pointer and swing.obstacle(node, reply["point"])
    elif reveal:
        reply |= scrolling.reveal(tree, node, at)
    return reply


def read(app: Application, handle: str, what: str, name: str) -> Any:
    tree = Tree(app, afresh=True)
    node = tree.resolve(handle)
    if what == "table":
        return read_table(tree, node)
    if what == "attribute":
        own = {
            "id": id_of(node),
            "description": node["description"],
            "placeholder": placeholder(node),
        }
        return own.get(name) or node["attributes"].get(name)
    if what == "text":
        return read_text(tree, node)
    value = load_values([node])[0]
    if value is None and node.role == "combobox":
        raise Unsupported("GTK4 does not say what this combo box shows", "check what it changes")
    return _chosen_among(tree, node) if node.role in ("listbox", "radiogroup") else value


def _chosen_among(tree: Tree, node: AccessibleNode) -> str:
    options = Search(tree).find(
        Target(role="option" if node.role == "listbox" else "radio"), [node]
    )
    described = serialize.describe(tree, options, brief=True)
    return ", ".join(each["name"] for each in described if each["selected"] or each["checked"])


@again_if_shifted
def snapshot(app: Application, scope: str | None, limit: int) -> Reply:
    tree = Tree(app, afresh=True)
    return serialize.snapshot(tree, tree.resolve(scope) if scope else None, limit)


@again_if_shifted
def element_at(app: Application, x: float, y: float, popup: bool) -> Reply | None:
    tree = Tree(app, afresh=True)
    node = geometry.element_at(tree, x, y, popup=popup)
    return serialize.describe(tree, [node])[0] if node else None


def popup_items(app: Application) -> list[list[Reply]]:
    """The items of each menu or list that is open, outermost first."""
    tree = Tree(app)
    groups: dict[AccessibleNode, list[AccessibleNode]] = {}
    for node in tree.everything():
        if node.role.startswith("menuitem") and geometry.in_popup(node):
            holders = (
                s for s in node.lineage() if s is not node and s.role.startswith(("menu", "button"))
            )
            groups.setdefault(next(holders, node.window), []).append(node)
        elif node.role == "listbox" and any(map(is_popup, node.lineage())):
            groups[node] = Search(tree).find(Target(role="option"), [node])
    if tree.toolkit == "swing":
        groups = {menu: groups[menu] for menu in swing.outermost_first(groups)}
    return [serialize.describe(tree, items, brief=True) for items in groups.values()]


def shown_texts(app: Application, texts: bool) -> list[tuple[str | None, Any]]:
    """Places on the screen with what they show; None stands for a password, or for unknown text.

    It covers the windows behind a modal dialog too. Without `texts` it gives only passwords.
    """
    tree = Tree(app, afresh=texts)
    nodes = tree.tops + tree.below(tree.tops)
    fields = [node for node in nodes if node.role in TYPED]
    places: list[tuple[str | None, Any]] = [
        (None, geometry.visible_part(field)) for field in passwords(fields)
    ]
    if not texts:
        return places
    leaves = [n for n in nodes if n.role != "generic" and not n.grid and not n.children]
    leaves += [n for n in nodes if n.children and n.role in ("tab", "menuitem", "combobox")]
    leaves += [n for n in nodes if n.children and is_prose(n) and n["content"].strip("\ufffc")]
    leaves += [cell for node in nodes if is_sheet(node) for cell in CalcSheet(node).cells_in_view()]
    for grid in (node.grid for node in nodes if node.grid):
        if (indexes := geometry.rows_in_view(grid)) is None:
            places.append((None, grid.view.box))
        rows = [grid.row(index) for index in {HEADER, *(indexes or ())} if index in grid.indexes]
        tree.expand(rows)
        leaves += [cell for row in rows for cell in row.children or [row]]
    load_texts(tree, leaves)
    load(leaves, "box")
    places += [(leaf.text, geometry.box_of(leaf)) for leaf in leaves if leaf.text]
    places += [(None, node.box) for node in nodes if node.crowded]
    titled = [node for node in nodes if node.role in ("window", "dialog", "group", "radiogroup")]
    load_names(titled)
    for node in titled:
        if node.name and (box := node.box):
            strip = box._replace(y=box.y - _TITLE_BAR, height=2 * _TITLE_BAR + 10)
            places.append((node.name, strip if node.parent is None else box))
    return places

"""Reading order. Toolkits list children as they were added, and a GTK3 grid backwards."""

from collections.abc import Iterable, Sequence

from runner.drivers.desktop.atspi.constants import kind
from runner.drivers.desktop.atspi.nodes import AccessibleNode, load

_PANEL = kind("PANEL")
_LAID_OUT = frozenset(("generic", "group", "radiogroup", "window", "dialog"))


def arrange(containers: Iterable[AccessibleNode]) -> None:
    """Put the children of each in reading order."""
    loose = [node for node in dict.fromkeys(containers) if _is_loose(node)]
    load([child for node in loose for child in node.children or ()], "box")
    for node in loose:
        node.arranged = True
        children = node.children or []
        if all(child.box for child in children):
            node.children = _by_lines(children)
        elif node.app.toolkit == "gtk3":
            children.reverse()


def in_order(
    nodes: Sequence[AccessibleNode], roots: Sequence[AccessibleNode]
) -> list[AccessibleNode]:
    if len(nodes) < 2:
        return list(nodes)
    branches: dict[AccessibleNode, set[AccessibleNode]] = {}
    for node in nodes:
        for step in node.lineage():
            if step.parent:
                branches.setdefault(step.parent, set()).add(step)
    arrange(parent for parent, children in branches.items() if len(children) > 1)
    places = {root: place for place, root in enumerate(roots)}
    for parent, children in branches.items():
        if parent.grid:
            places.update({row: row.row or 0 for row in children})
        else:
            places.update({child: place for place, child in enumerate(parent.children or ())})
    return sorted(nodes, key=lambda node: [places.get(step, 0) for step in node.lineage()][::-1])


def _is_loose(node: AccessibleNode) -> bool:
    if node.arranged or len(node.children or ()) < 2 or node.app.toolkit == "chromium":
        return False
    return node.kind == _PANEL if node.app.toolkit == "gtk3" else node.role in _LAID_OUT


def _by_lines(nodes: Sequence[AccessibleNode]) -> list[AccessibleNode]:
    placed = sorted(((node.box, node) for node in nodes if node.box), key=lambda pair: pair[0].y)
    keys: dict[AccessibleNode, tuple[int, float]] = {}
    line, bottom = 0, float("-inf")
    for box, node in placed:
        if box.y + min(box.height / 2, 8) >= bottom:
            line, bottom = line + 1, box.y + box.height
        keys[node] = (line, box.x)
    return sorted(keys, key=keys.__getitem__)

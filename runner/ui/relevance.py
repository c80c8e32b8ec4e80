"""Which elements deserve a line of an outline, and which of them matter most to a request."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from runner.ui.elements import Snapshot, SnapshotNode
from runner.ui.roles import CONTROLS

_WRAPPERS = frozenset({"generic", "cell", "paragraph", "group", "text"})
_SIGNPOSTS = frozenset({"heading", "alert", "status", "columnheader"})
# A row or a card is shown whole or not at all, up to this many lines.
_SMALL = 40
# So many of a kind show what a list is like; the rest come last.
_SAMPLE = 4
_WORD = re.compile(r"[^\W_]+(?:[-./_@][^\W_]+)*")


@dataclass(slots=True)
class RankedElement:
    node: SnapshotNode
    ancestors: tuple[SnapshotNode, ...]
    title: str
    # The position of the item under which it stands.
    parent: int | None
    depth: int


def items_of(snapshot: Snapshot) -> list[RankedElement]:
    """In reading order, without what would only repeat another line."""
    items: list[RankedElement] = []
    pending: list[tuple[SnapshotNode, tuple[SnapshotNode, ...], int | None]] = [
        (root, (), None) for root in reversed(snapshot.roots)
    ]
    while pending:
        node, ancestors, parent = pending.pop()
        title, above = own_title(node), None if parent is None else items[parent]
        if not _is_redundant(node, title, above):
            items.append(
                RankedElement(node, ancestors, title, parent, above.depth + 1 if above else 0)
            )
            parent = len(items) - 1
        inside = (*ancestors, node)
        pending += [(child, inside, parent) for child in reversed(node.children)]
    return items


def ranked(items: list[RankedElement], words: Iterable[str]) -> list[int]:
    """Positions in `items`, the most relevant first. A word counts for more the rarer it is."""
    wanted = {word for text in words for word in words_in(text)}
    hits = [wanted & _words_of(item) if wanted else wanted for item in items]
    counts = Counter(word for hit in hits for word in hit)
    weight = {word: math.log(len(items) / count) ** 2 for word, count in counts.items()}
    units, surplus = _units(items)
    said: dict[int, set[str]] = {}
    for unit, hit in zip(units, hits, strict=True):
        said.setdefault(unit, set()).update(hit)
    # A word that every row has must not bring in every row.
    telling = {word for word, count in counts.items() if count <= 2 * _SAMPLE}

    def worth(unit: int) -> float:
        if surplus[unit] and not said[unit] & telling:
            return sum(weight[word] for word in said[unit]) - 1e6
        element = items[unit].node.element
        in_dialog = any(each.element.role == "dialog" for each in items[unit].ancestors)
        is_key = element.role in CONTROLS or element.role in _SIGNPOSTS
        return sum(weight[word] for word in said[unit]) + 4 * in_dialog + 2 * is_key

    worths = {unit: worth(unit) for unit in said}
    return sorted(range(len(items)), key=lambda index: -worths[units[index]])


def words_in(text: str) -> set[str]:
    """`INV-1042` is one word, and also two."""
    whole = _WORD.findall(text.casefold())
    return {*whole, *(part for word in whole for part in re.split("[-./_@]", word))}


def _words_of(item: RankedElement) -> set[str]:
    element = item.node.element
    return words_in(f"{item.title} {element.id} {element.value or ''}")


def _units(items: list[RankedElement]) -> tuple[list[int], list[bool]]:
    """For each item: the row or card that it belongs to, and whether it is one of too many."""
    sizes = [1] * len(items)
    for index in reversed(range(len(items))):
        if (parent := items[index].parent) is not None:
            sizes[parent] += sizes[index]
    kinds = [(item.parent, item.node.element.role) for item in items]
    alike, seen = Counter(kinds), Counter[tuple[int | None, str]]()
    units: list[int] = []
    whole: list[bool] = []
    surplus: list[bool] = []
    for index, (parent, role) in enumerate(kinds):
        seen[parent, role] += 1
        inherits = parent is not None and whole[parent]
        units.append(units[parent] if parent is not None and inherits else index)
        whole.append(inherits or (alike[parent, role] > _SAMPLE and sizes[index] <= _SMALL))
        many = alike[parent, role] * sizes[index] > _SMALL and seen[parent, role] > _SAMPLE
        surplus.append(many or (parent is not None and surplus[parent]))
    return units, surplus


def own_title(node: SnapshotNode) -> str:
    """What `node` says that its children do not."""
    element = node.element
    title = element.name or element.label
    if element.role in CONTROLS or not node.children:
        return title or (element.text if element.value is None else "")
    if element.role in ("row", "cell") and any(
        child.element.name and child.element.name in title for child in node.children
    ):
        # The name was put together from the children's, and must not pass for one of them.
        title = ""
    if title and (element.role in ("heading", "window", "dialog") or title != element.text):
        return title
    # A row's text is its cells' over again; a sentence around a link is not.
    text = element.text.replace(" ", "")
    inner = "".join(child.element.text for child in node.children).replace(" ", "")
    is_repeat = inner.startswith(text) if title else len(text) <= len(inner)
    return "" if is_repeat else element.text


def _is_redundant(node: SnapshotNode, title: str, above: RankedElement | None) -> bool:
    element = node.element
    if above is None or element.role in CONTROLS:
        return False
    if title:
        return title == above.title and not node.children and element.role != "heading"
    return element.role == "rowgroup" or (element.role in _WRAPPERS and len(node.children) == 1)

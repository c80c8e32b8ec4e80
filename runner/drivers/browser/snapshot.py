"""The displayed tree and the element at a point, across frames."""

from dataclasses import dataclass
from functools import partial

from runner.drivers.browser.documents import Document, ElementRef, FrameOffset
from runner.drivers.browser.frames import LOADING, SILENT_FRAME, in_frame
from runner.drivers.browser.search import window_element
from runner.drivers.browser.tabs import Tabs
from runner.ui.elements import Element, Snapshot, SnapshotNode


async def snapshot(tabs: Tabs, scope: ElementRef, limit: int) -> Snapshot:
    document, number = scope
    walk = _Walk(limit, limit if number else limit - 1)
    nodes = await walk.nodes(document, await document.origin(), number)
    if not number:
        nodes = (SnapshotNode(await window_element(tabs, document.tab), nodes),)
    return Snapshot(nodes, walk.cut)


async def element_at(document: Document, x: float, y: float, origin: FrameOffset) -> Element | None:
    point = ((x - origin.x) / origin.scale, (y - origin.y) / origin.scale)
    described = await document.look("elementAt", *point)
    if described is None:
        return None
    if inner := described.pop("origin"):
        look = partial(element_at, x=x, y=y, origin=origin.enter(inner))
        return await in_frame(document, described["number"], look)
    return document.element(described, origin)


@dataclass(slots=True)
class _Walk:
    limit: int
    left: int
    cut: str | None = None

    async def nodes(
        self, document: Document, origin: FrameOffset, root: int = 0
    ) -> tuple[SnapshotNode, ...]:
        answer = await document.look("snapshot", root, self.left)
        if answer["loading"]:
            self.cut = LOADING
        # The elements whose children are still being listed, outermost first.
        path: list[tuple[Element, list[SnapshotNode]]] = []
        roots: list[SnapshotNode] = []

        def close_to(depth: int) -> None:
            while len(path) > depth:
                element, children = path.pop()
                (path[-1][1] if path else roots).append(SnapshotNode(element, tuple(children)))

        for described in answer["nodes"]:
            if self.left <= 0:
                answer["cut"] = True
                break
            self.left -= 1
            close_to(described.pop("depth"))
            number, inner = described["number"], described.pop("origin")
            path.append((document.element(described, origin), []))
            if inner:
                look = partial(self.nodes, origin=origin.enter(inner))
                children = await in_frame(document, number, look)
                if children is None:
                    self.cut = SILENT_FRAME
                path[-1][1].extend(children or ())
        close_to(0)
        if answer["cut"]:
            self.cut = f"the page has more than {self.limit} elements"
        return tuple(roots)

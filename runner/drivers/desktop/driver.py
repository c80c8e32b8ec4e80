"""The driver port for one Linux app."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from runner.base.clock import Deadline
from runner.drivers.desktop.actionability import BARE, InputPreparer, bare_element
from runner.drivers.desktop.app_process import AppProcess
from runner.drivers.desktop.bridge_protocol import element_from_wire, target_to_wire
from runner.drivers.desktop.calc.addresses import is_cell, parse_address
from runner.drivers.desktop.java_wrapper import WRAPPER_PACKAGE
from runner.drivers.desktop.lost_names import LostNames
from runner.drivers.desktop.screenshots import take_picture
from runner.drivers.desktop.shutdown import end_app
from runner.drivers.desktop.surface import DesktopSurface
from runner.drivers.desktop.verbs import VERBS
from runner.drivers.desktop.verbs.base import Send
from runner.drivers.desktop.verbs.field_states import read_field_states
from runner.drivers.driver import AppGone, Unsupported
from runner.ui.actions import Action, ActionResult, Reading
from runner.ui.elements import Element, FieldState, Matches, Picture, Snapshot, SnapshotNode, Window
from runner.ui.targets import WINDOW, Target, normalize

if TYPE_CHECKING:
    from runner.drivers.input_events import InputRecorder

_log = logging.getLogger(__name__)

_NO_TREE = (
    "the app shows no accessible tree, so it needs see: pixels, or {role: window} and at "
    "(Chromium and Electron need --force-renderer-accessibility, "
    f"LibreOffice the package libreoffice-gtk3, and Java the package {WRAPPER_PACKAGE})"
)


class DesktopDriver:
    def __init__(self, process: AppProcess) -> None:
        self._process = process
        self._preparer = InputPreparer(process)
        self._prepared: tuple[Action, Send] | None = None
        self._acting = Deadline.after(0)

    def find(
        self, target: Target, deadline: Deadline, *, limit: int = 10, hidden: bool = False
    ) -> Matches:
        if target.css:
            raise Unsupported("a desktop app has no CSS", "name the element by role, name or label")
        if not self._is_accessible(deadline):
            return self._find_bare(target, deadline)
        lost_names = LostNames(self._process)
        try:
            found = self._process.ask("find", deadline, target=target_to_wire(target), limit=limit)
        except AppGone:
            # An action may end the app, and then expect its window to be gone.
            if target.role in ("window", "dialog") and not self._acting.passed and self._has_quit():
                return Matches((), 0)
            raise
        if not found["count"]:
            found["cut"] = found["cut"] or lost_names.doubt_of_absence(target)
        if not found["count"] and target.text and target.name and parse_address(target.name.text):
            return self._find_by_content(target, deadline) or Matches((), 0, found["cut"])
        return Matches(
            tuple(map(element_from_wire, found["elements"])), found["count"], found["cut"]
        )

    def _find_by_content(self, target: Target, deadline: Deadline) -> Matches | None:
        """The bridge knows a cell's number or date only as Calc's input line spells it."""
        found = self.find(replace(target, text=None), deadline)
        cell = next((each for each in found.elements if is_cell(each.handle)), None)
        if cell and target.text and target.text.holds(self.read(cell, "text", deadline)):
            return Matches((cell,), 1)
        return None

    def prepare(self, action: Action, deadline: Deadline) -> None:
        self._prepared = None
        if action.verb not in VERBS or action.download:
            raise Unsupported(
                f"{'download' if action.download else action.verb} has no meaning in a desktop app",
                "use the app's own file chooser, with act: menu and act: fill",
            )
        if not self._is_accessible(deadline) and action.verb == "menu":
            raise Unsupported(_NO_TREE)
        self._prepared = action, VERBS[action.verb](self._preparer, action, deadline)

    def send(self, action: Action, deadline: Deadline) -> ActionResult:
        prepared, self._prepared = self._prepared, None
        if prepared and _aimed(prepared[0]) == _aimed(action):
            send = prepared[1]
        else:
            send = VERBS[action.verb](self._preparer, action, deadline)
        self._acting, self._preparer.field_check = deadline, action.field_check
        try:
            return send(deadline)
        except AppGone:
            if self._has_quit():
                return ActionResult()
            raise

    def stray_dialog(self) -> str | None:
        """A desktop app's dialogs are elements like any other."""
        return None

    def read(self, element: Element, what: Reading, deadline: Deadline, name: str = "") -> Any:
        if element.handle.startswith(BARE):
            raise Unsupported(_NO_TREE)
        if is_cell(element.handle) and what in ("text", "value"):
            # It needs openpyxl.
            from runner.drivers.desktop.calc.reading import read_cell

            content = read_cell(self._preparer, element, deadline)
            return normalize(content) if what == "text" else content
        lost_names = LostNames(self._process)
        found = self._process.ask("read", deadline, handle=element.handle, what=what, name=name)
        lost_names.refuse_reading(deadline)
        is_sheet = what == "table" and found is None
        return self.read_range(element, "", deadline) if is_sheet else found

    def read_range(self, element: Element, area: str, deadline: Deadline) -> list[list[str]]:
        from runner.drivers.desktop.calc.reading import read_sheet

        is_bare = element.handle.startswith(BARE)
        sheet = None if is_bare else self._process.ask("sheet_in", deadline, handle=element.handle)
        if sheet is None:
            raise Unsupported(f"{element} is no spreadsheet, so it has no range", "remove range")
        return read_sheet(self._preparer, sheet, area, deadline)

    def read_fields(
        self,
        fields: Sequence[Element],
        deadline: Deadline,
        *,
        before: Action | None = None,
        final: bool = False,
    ) -> list[FieldState | None]:
        return read_field_states(self._preparer, fields, before if final else None, deadline)

    def window(self, deadline: Deadline) -> Window:
        if not self._is_accessible(deadline):
            return Window(self._preparer.current(deadline).title)
        current = self._process.current_frame(deadline)
        return Window((current and current["title"]) or self._preparer.current(deadline).title)

    def wait(self, deadline: Deadline) -> bool:
        return self._process.wait(deadline)

    def snapshot(self, scope: Element | None, deadline: Deadline, *, limit: int) -> Snapshot:
        if not self._is_accessible(deadline) or (scope and scope.handle.startswith(BARE)):
            return Snapshot(
                (SnapshotNode(bare_element(self._preparer.current(deadline))),), _NO_TREE
            )
        reply = self._process.ask("snapshot", deadline, scope=scope and scope.handle, limit=limit)
        # Read backwards, each node comes right after its children.
        waiting: dict[int, list[SnapshotNode]] = {}
        for element, depth in zip(reply["elements"][::-1], reply["depths"][::-1], strict=True):
            children = tuple(reversed(waiting.pop(depth + 1, [])))
            waiting.setdefault(depth, []).append(SnapshotNode(element_from_wire(element), children))
        return Snapshot(tuple(reversed(waiting.get(0, []))), reply["cut"])

    def element_at(self, x: float, y: float, deadline: Deadline) -> Element | None:
        process = self._process
        top = process.x.windows.at(x, y, deadline)
        if top is None or not process.owns(top):
            return None
        if not self._is_accessible(deadline):
            return bare_element(top)
        found = process.ask("element_at", deadline, x=x, y=y, popup=top.popup)
        return element_from_wire(found) if found else None

    def picture(
        self,
        scope: Element | None,
        deadline: Deadline,
        *,
        is_secret: Callable[[str], bool] | None = None,
        still: bool = False,
    ) -> Picture:
        return take_picture(self._preparer, scope, deadline, is_secret, still)

    def aimed_point(self, action: Action) -> tuple[float, float] | None:
        aimed = self._preparer.aimed
        return aimed[1] if aimed and action.element and action.element.handle == aimed[0] else None

    def drop_site(self) -> object:
        return self._preparer

    def clear_clipboard(self, deadline: Deadline) -> None:
        self._process.x.clipboard.clear(deadline)

    def read_clipboard(self, deadline: Deadline) -> str | None:
        return self._process.x.clipboard.text(deadline)

    def surface(self) -> DesktopSurface:
        return DesktopSurface(self._preparer)

    def watch(self) -> "InputRecorder":
        from runner.drivers.desktop.input_recorder import DesktopInputRecorder

        self._process.require_recordable()
        return DesktopInputRecorder(self, self._process, self._process.bridge.desktop.env)

    def close(self) -> None:
        try:
            end_app(self._process)
        except Exception:
            _log.debug("the app could not be stopped", exc_info=True)

    def _is_accessible(self, deadline: Deadline) -> bool:
        return self._process.bus is not None or self._process.join(deadline)

    def _has_quit(self) -> bool:
        """It has ended by its own will, as opposed to having crashed."""
        child = self._process.child
        return child is None or child.wait(Deadline.after(2)) in (0, None)

    def _find_bare(self, target: Target, deadline: Deadline) -> Matches:
        current = self._preparer.current(deadline)
        if replace(target, at=None) == WINDOW:
            return Matches((bare_element(current),), 1)
        if not target.name or replace(target, at=None, name=None) != WINDOW:
            return Matches((), 0, _NO_TREE)
        named = [w for w in self._process.windows(deadline) if target.name.holds(w.title)]
        return Matches(tuple(map(bare_element, named)), len(named))


def _aimed(action: Action) -> tuple[object, ...]:
    """What is left of an action without the descriptions of its elements, which may be newer."""
    handles = [element and element.handle for element in (action.element, action.to)]
    return (replace(action, element=None, to=None), *handles)

"""The verbs of the mouse."""

from dataclasses import replace

from runner.base.clock import Deadline
from runner.drivers.desktop.actionability import BARE, InputPreparer
from runner.drivers.desktop.verbs.base import Send, comes_to, find_all, ready
from runner.drivers.driver import NotReady, Unsupported
from runner.ui.actions import Action, ActionResult
from runner.ui.targets import WINDOW

_QT_ITEMS = ("cell", "option", "treeitem")
_PAGES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def click(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    spot = ready(stage, action, deadline, pointer=True)

    def send(deadline: Deadline) -> ActionResult:
        stage.click(
            spot, deadline, button=action.button, clicks=action.clicks, modifiers=action.modifiers
        )
        return ActionResult()

    return send


def toggle(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    spot, wanted = ready(stage, action, deadline, pointer=True), action.verb == "check"
    element = spot.element
    # These do not say that they are toggles until they are checked.
    unsure = {"gtk4": ("button",), "qt": _QT_ITEMS}.get(stage.program.toolkit, ())
    if element.checked is None and element.role not in unsure:
        raise Unsupported(f"{element} cannot be checked or unchecked", "use act: click")
    if element.role in ("radio", "menuitemradio") and element.checked and not wanted:
        raise Unsupported(f"{element} cannot be unchecked", "check another of its group")
    if stage.program.toolkit == "qt" and element.role in _QT_ITEMS and not action.at:
        # An item's box is at its start.
        spot = replace(spot, point=(int(spot.part.x) + 10, spot.point[1]))

    def send(deadline: Deadline) -> ActionResult:
        if bool(element.checked) == wanted:
            return ActionResult()
        stage.click(spot, deadline)
        if comes_to(stage, element, lambda now: bool(now.checked) == wanted, deadline):
            return ActionResult()
        return ActionResult(rejected=f"it stayed {'unchecked' if wanted else 'checked'}")

    return send


def hover(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    spot = ready(stage, action, deadline, enabled=False, pointer=True)

    def send(deadline: Deadline) -> ActionResult:
        stage.x.pointer.move(*spot.point, deadline)
        stage.settle(spot.window, deadline)
        return ActionResult()

    return send


def drag(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    assert action.to
    stage.reach(action.to, deadline, action.to_at)
    start = ready(stage, action, deadline, pointer=True)
    try:
        end = stage.reach(action.to, deadline, action.to_at, scroll=False)
    except NotReady as error:
        raise NotReady(f"{start.element} and {action.to} cannot be in view together") from error
    stage.uncovered(start, deadline)

    def send(deadline: Deadline) -> ActionResult:
        stage.x.pointer.drag(start.point, end.point, deadline)
        stage.settle(end.window, deadline)
        return ActionResult()

    return send


def scroll(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    if action.element is None:
        if not stage.program.bus:
            raise Unsupported("this app cannot scroll without a target", "add {role: window}")
        for window in find_all(stage, WINDOW, deadline):
            return scroll(stage, replace(action, element=window), deadline)
        raise NotReady("there is no window to scroll")
    spot = ready(stage, action, deadline, enabled=False)

    def send(deadline: Deadline) -> ActionResult:
        if action.direction:
            across, down = (sign * action.amount for sign in _PAGES[action.direction])
            handle = spot.element.handle
            if handle.startswith(BARE):
                pixels = across * spot.part.width, down * spot.part.height
                advice = {"wheel": [*spot.point, *pixels], "line": 0}
            else:
                advice = stage.program.ask(
                    "scroll", deadline, handle=handle, across=across, down=down
                )
            stage.turn_wheel(advice, deadline)
            stage.settle(spot.window, deadline)
        return ActionResult()

    return send

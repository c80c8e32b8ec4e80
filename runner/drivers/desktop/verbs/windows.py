"""The verbs that are messages to the app rather than input."""

from runner.base.clock import Deadline
from runner.drivers.desktop.actionability import InputPreparer
from runner.drivers.desktop.verbs.base import Send, listing, ready
from runner.drivers.driver import Unsupported
from runner.ui.actions import Action, ActionResult
from runner.ui.targets import quote

# The first action is not always the usual one.
_USUAL = (
    "click",
    "press",
    "toggle",
    "activate",
    "jump",
    "check",
    "uncheck",
    "showmenu",
    "dodefault",
)


def close(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    if action.element and action.element.role not in ("window", "dialog"):
        raise Unsupported(
            f"{action.element} is not a window", "click its close button, or press its shortcut"
        )
    window = ready(stage, action, deadline).window if action.element else stage.current(deadline)

    def send(deadline: Deadline) -> ActionResult:
        stage.x.windows.close(window.id, deadline)
        stage.settle(window, deadline)
        return ActionResult()

    return send


def invoke(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    spot, program = ready(stage, action, deadline), stage.program
    handle = spot.element.handle
    offered: list[str] = program.ask("actions", deadline, handle=handle) if program.bus else []
    folded = [name.casefold() for name in offered]
    wanted = [action.text.casefold()] if action.text else _USUAL
    index = next((folded.index(name) for name in wanted if name in folded), None)
    if index is None:
        asked = f"action {quote(action.text)}" if action.text else "usual action"
        raise Unsupported(
            f"{spot.element} offers no {asked}",
            f"it offers {listing(offered)}" if offered else "use act: click",
        )

    def send(deadline: Deadline) -> ActionResult:
        accepted = program.ask("invoke", deadline, handle=handle, index=index)
        stage.settle(spot.window, deadline)
        return ActionResult(rejected=None if accepted else "the app turned the action down")

    return send

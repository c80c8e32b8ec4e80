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


def close(preparer: InputPreparer, action: Action, deadline: Deadline) -> Send:
    if action.element and action.element.role not in ("window", "dialog"):
        raise Unsupported(
            f"{action.element} is not a window", "click its close button, or press its shortcut"
        )
    window = (
        ready(preparer, action, deadline).window if action.element else preparer.current(deadline)
    )

    def send(deadline: Deadline) -> ActionResult:
        preparer.x.windows.close(window.id, deadline)
        preparer.settle(window, deadline)
        return ActionResult()

    return send


def invoke(preparer: InputPreparer, action: Action, deadline: Deadline) -> Send:
    located, process = ready(preparer, action, deadline), preparer.process
    handle = located.element.handle
    offered: list[str] = process.ask("actions", deadline, handle=handle) if process.bus else []
    folded = [name.casefold() for name in offered]
    wanted = [action.text.casefold()] if action.text else _USUAL
    index = next((folded.index(name) for name in wanted if name in folded), None)
    if index is None:
        asked = f"action {quote(action.text)}" if action.text else "usual action"
        raise Unsupported(
            f"{located.element} offers no {asked}",
            f"it offers {listing(offered)}" if offered else "use act: click",
        )

    def send(deadline: Deadline) -> ActionResult:
        accepted = process.ask("invoke", deadline, handle=handle, index=index)
        preparer.settle(located.window, deadline)
        return ActionResult(rejected=None if accepted else "the app turned the action down")

    return send

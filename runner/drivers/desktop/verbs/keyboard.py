"""The verbs of the keyboard. Keys go only to a window of this app that is known to have it."""

from runner.base.clock import Deadline
from runner.display.x11 import TopLevel
from runner.drivers.desktop.actionability import InputPreparer, ReadyElement
from runner.drivers.desktop.boxes import point_in
from runner.drivers.desktop.verbs.base import Send, comes_to, ready
from runner.drivers.driver import AppGone, NotReady
from runner.ui.actions import Action, ActionResult
from runner.ui.keys import Chord

_MOST_TABS = 200
_NO_FOCUS = "it did not take the keyboard focus"


def focus(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    spot = ready(stage, action, deadline)
    return lambda deadline: ActionResult(
        rejected=None if give_focus(stage, spot, deadline) else _NO_FOCUS
    )


def type_text(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    stage.x.keyboard.check(action.text)
    spot, window = _listener(stage, action, deadline)

    def send(deadline: Deadline) -> ActionResult:
        if spot and action.at:
            stage.click(spot, deadline)
        elif spot and not spot.element.focused:
            if not give_focus(stage, spot, deadline):
                return ActionResult(rejected=f"{_NO_FOCUS}, so nothing was typed")
            if spot.element.value or spot.element.password:
                # Taking the focus selects what is there, and typing would replace it.
                stage.press(window, deadline, Chord("End", ("Control",)))
        stage.x.keyboard.type(action.text, deadline, window.id)
        stage.settle(window, deadline)
        return ActionResult()

    return send


def press(stage: InputPreparer, action: Action, deadline: Deadline) -> Send:
    spot, first_window = _listener(stage, action, deadline)

    def send(deadline: Deadline) -> ActionResult:
        if spot and action.at:
            stage.click(spot, deadline)
        elif spot and not give_focus(stage, spot, deadline):
            return ActionResult(rejected=f"{_NO_FOCUS}, so no key was pressed")
        stage.press(first_window, deadline, action.chords[0])
        for chord in action.chords[1:]:
            # The key before may have opened or closed a dialog.
            stage.press(_next_window(stage, deadline), deadline, chord)
        return ActionResult()

    return send


def give_focus(stage: InputPreparer, spot: ReadyElement, deadline: Deadline) -> bool:
    element, program = spot.element, stage.program
    if element.focused or element.role in ("window", "dialog"):
        return True
    if element.role in ("tab", "row", "cell", "treeitem", "option"):
        # These are not widgets. A click makes one current, and moves the focus to what holds it.
        stage.click(stage.uncovered(spot, deadline), deadline)
        return True
    if program.toolkit != "gtk4":
        granted = program.ask("grab_focus", deadline, handle=element.handle)
        return bool(granted) and comes_to(stage, element, lambda now: now.focused, deadline)
    if element.editable:
        # Clear of an icon at the start, and of a spin button's own buttons.
        across = 0.05 if element.role == "spinbutton" else 0.4
        stage.x.pointer.click(*point_in(spot.part, (across, 0.5)), deadline, apart=False)
        stage.settle(spot.window, deadline)
        return True
    # GTK4 cannot be asked, and a click would operate the control.
    for _ in range(_MOST_TABS):
        stage.press(spot.window, deadline, Chord("Tab", ("Control",)))
        if (now := stage.inspect(element, deadline)) and now.focused:
            return True
    return False


def _listener(
    stage: InputPreparer, action: Action, deadline: Deadline
) -> tuple[ReadyElement | None, TopLevel]:
    if action.element is None:
        return None, stage.raised(stage.current(deadline), deadline)
    spot = ready(stage, action, deadline, pointer=action.at is not None)
    return spot, spot.window


def _next_window(stage: InputPreparer, deadline: Deadline) -> TopLevel:
    last: Exception = AppGone("the app has no window left for the other keys")
    for _ in stage.program.looks(deadline, deadline.remaining):
        try:
            return stage.raised(stage.current(deadline), deadline)
        except NotReady as error:
            last = error
    raise last

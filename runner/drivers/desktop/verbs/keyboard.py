"""The verbs of the keyboard. Keys go only to a window of this app that is known to have it."""

import re

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.display.x11 import TopLevel
from runner.drivers.desktop.actionability import InputPreparer, ReadyElement
from runner.drivers.desktop.boxes import point_in
from runner.drivers.desktop.java_wrapper import is_beyond_java_keys
from runner.drivers.desktop.verbs.base import PATIENCE, Send, ready, wait_until_true
from runner.drivers.driver import AppGone, NotReady, Unsupported
from runner.ui.actions import Action, ActionResult
from runner.ui.keys import Chord

_MOST_TABS = 200
# Inside a text: after an Enter or a Tab, and before the last key.
_BETWEEN_PARTS = re.compile(r"(?<=[\t\n])(?=.)|(?<=.)(?=.\Z)", re.DOTALL)
NO_FOCUS = "it did not take the keyboard focus"


def focus(preparer: InputPreparer, action: Action, deadline: Deadline) -> Send:
    located = ready(preparer, action, deadline)
    return lambda deadline: ActionResult(
        rejected=None if give_focus(preparer, located, deadline) else NO_FOCUS
    )


def type_text(preparer: InputPreparer, action: Action, deadline: Deadline) -> Send:
    preparer.x.keyboard.check(action.text)
    if preparer.process.toolkit == "swing" and is_beyond_java_keys(action.text):
        raise Unsupported(
            "Java takes the key for an emoji or a rare ideograph for another character",
            "use act: fill, or act: paste",
        )
    located, window = key_receiver(preparer, action, deadline)
    field = _field_for_inserts(preparer, action, deadline) if action.inserted else None
    delay = action.options.get("key_delay")

    def send(deadline: Deadline) -> ActionResult:
        if not place_caret(preparer, located, action, deadline):
            return ActionResult(rejected=f"{NO_FOCUS}, so nothing was typed")
        start = 0
        for position in sorted(action.inserted):
            assert field
            _type_in(preparer, window, action.text[start:position], delay, deadline)
            character, start = action.text[position], position + 1
            if not preparer.process.ask("insert", deadline, handle=field, character=character):
                return ActionResult(rejected="the field did not take a line break or a tab as text")
        _type_in(preparer, window, action.text[start:], delay, deadline)
        return ActionResult()

    return send


def _type_in(
    preparer: InputPreparer, window: TopLevel, text: str, delay: float | None, deadline: Deadline
) -> None:
    """Stops if a key has opened a dialog, which would swallow the other keys.

    The app knows of its dialog some time before the window manager gives that the keyboard. So it
    is asked after each Enter or Tab, and before the last key, which alone is free to open one.
    """
    can_ask = preparer.process.bus is not None
    first, *others = _BETWEEN_PARTS.split(text.replace("\r\n", "\n")) if can_ask else [text]
    current = _current_handle(preparer, deadline) if others else None
    preparer.type(window, deadline, first, delay)
    for part in others:
        if _current_handle(preparer, deadline) != current:
            raise Failed(
                "another window took the keyboard before all keys were sent",
                "if that window is expected, type into it in a step of its own; "
                "otherwise use act: fill",
            )
        preparer.type(window, deadline, part, delay)


def _current_handle(preparer: InputPreparer, deadline: Deadline) -> str | None:
    frame = preparer.process.current_frame(deadline) if preparer.process.bus else None
    return frame["handle"] if frame else None


def place_caret(
    preparer: InputPreparer, located: ReadyElement | None, action: Action, deadline: Deadline
) -> bool:
    """Gets the target ready for more text. False if it did not take the focus."""
    if located and action.at:
        preparer.click(located, deadline)
    elif located and not located.element.focused:
        if not give_focus(preparer, located, deadline):
            return False
        # In a sheet, these keys would go to another cell.
        if (located.element.value or located.element.password) and located.element.role != "cell":
            # Taking the focus selects what is there, and more text would replace it.
            preparer.press(located.window, deadline, Chord("End", ("Control",)))
    return True


def _field_for_inserts(preparer: InputPreparer, action: Action, deadline: Deadline) -> str:
    """The handle of the field that will take the data's line breaks and tabs as text."""
    element = action.element
    characters = "".join(action.text[position] for position in action.inserted)
    if element is None or action.at or not element.editable:
        raise Unsupported(
            "the value holds a line break or a tab, and no text field is named to take it",
            "name the field as the target, or take that character out of the value",
        )
    process, handle = preparer.process, element.handle
    if not process.ask("holds_as_text", deadline, handle=handle, characters=characters):
        raise Unsupported(f"{element} cannot hold the line break or tab that is in the value")
    return handle


def press(preparer: InputPreparer, action: Action, deadline: Deadline) -> Send:
    located, first_window = key_receiver(preparer, action, deadline)
    delay = action.options.get("key_delay")

    def send(deadline: Deadline) -> ActionResult:
        if located and action.at:
            preparer.click(located, deadline)
        elif located and not give_focus(preparer, located, deadline):
            return ActionResult(rejected=f"{NO_FOCUS}, so no key was pressed")
        preparer.press(first_window, deadline, action.chords[0], delay=delay)
        for chord in action.chords[1:]:
            # The key before may have opened or closed a dialog.
            preparer.press(_next_window(preparer, deadline), deadline, chord, delay=delay)
        return ActionResult()

    return send


def give_focus(preparer: InputPreparer, located: ReadyElement, deadline: Deadline) -> bool:
    element, process = located.element, preparer.process
    if element.focused or element.role in ("window", "dialog"):
        return True
    if element.role in ("tab", "row", "cell", "treeitem", "option"):
        # These are not widgets. A click makes one current, and moves the focus to what holds it.
        preparer.click(preparer.uncovered(located, deadline), deadline)
        return True
    if process.toolkit != "gtk4":
        granted = process.ask("grab_focus", deadline, handle=element.handle)
        if not granted and process.toolkit == "qt" and element.role == "combobox":
            granted = _open_and_close(preparer, located, deadline)
        return bool(granted) and wait_until_true(
            preparer, element, lambda now: now.focused, deadline
        )
    if element.editable:
        # Clear of an icon at the start, and of a spin button's own buttons.
        across = 0.05 if element.role == "spinbutton" else 0.4
        preparer.x.pointer.click(*point_in(located.part, (across, 0.5)), deadline, apart=False)
        preparer.settle(located.window, deadline)
        return True
    # GTK4 cannot be asked, and a click would operate the control.
    for _ in range(_MOST_TABS):
        preparer.press(located.window, deadline, Chord("Tab", ("Control",)))
        if (now := preparer.inspect(element, deadline)) and now.focused:
            return True
    return False


def _open_and_close(preparer: InputPreparer, combo: ReadyElement, deadline: Deadline) -> bool:
    """Qt's combo box cannot be asked to take the focus, but keeps it once its list has closed."""
    preparer.click(preparer.uncovered(combo, deadline), deadline)
    looks = preparer.process.looks(deadline, PATIENCE)
    # With no list open, Escape would close the dialog.
    if is_open := any(preparer.x.windows.open_menu(deadline) for _ in looks):
        preparer.press(combo.window, deadline, Chord("Escape"))
    return is_open


def key_receiver(
    preparer: InputPreparer, action: Action, deadline: Deadline
) -> tuple[ReadyElement | None, TopLevel]:
    if action.element is None:
        return None, preparer.raised(preparer.current(deadline), deadline)
    located = ready(preparer, action, deadline, pointer=action.at is not None)
    return located, located.window


def _next_window(preparer: InputPreparer, deadline: Deadline) -> TopLevel:
    last: Exception = AppGone("the app has no window left for the other keys")
    for _ in preparer.process.looks(deadline, deadline.remaining):
        try:
            return preparer.raised(preparer.current(deadline), deadline)
        except NotReady as error:
            last = error
    raise last

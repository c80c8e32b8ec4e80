"""Replacing what a field holds, and reading it back."""

from contextlib import suppress
from typing import Any

from runner.clock import Deadline
from runner.drivers.actions import Action, Receipt
from runner.drivers.desktop.stage import Spot, Stage
from runner.drivers.desktop.verbs.common import Send, ready
from runner.drivers.desktop.verbs.keys import give_focus
from runner.drivers.elements import Element
from runner.drivers.keys import Chord
from runner.drivers.port import AppGone, NotReady, Unsupported
from runner.drivers.targets import quote

_READ_BACK_SECONDS = 1.0


def fill(stage: Stage, action: Action, deadline: Deadline) -> Send:
    spot, text = ready(stage, action, deadline), action.text
    element, program = spot.element, stage.program
    number = _number(text) if element.role in ("slider", "spinbutton") else None
    if element.role == "slider":
        if number is None:
            raise Unsupported(f"{element} takes a number, such as 12.5")
    elif element.role in ("textbox", "searchbox", "spinbutton") and not element.editable:
        raise NotReady(f"{element} is read-only")
    elif not element.editable:
        verb = (
            "select" if element.role in ("combobox", "listbox", "radiogroup") else "click or type"
        )
        raise Unsupported(f"{element} does not take text", f"use act: {verb}")
    if "\0" in text:
        raise Unsupported("a field cannot hold a NUL character")
    by_keys = program.toolkit == "chromium" and element.role != "slider"
    if by_keys:
        stage.x.keyboard.check(text)

    def send(deadline: Deadline) -> Receipt:
        handle = element.handle
        focused = element.role == "slider" or give_focus(stage, spot, deadline)
        is_set = not by_keys and (
            (
                number is not None
                and program.ask("set_number", deadline, handle=handle, number=number)
            )
            or program.ask("set_text", deadline, handle=handle, text=text)
        )
        if not is_set:
            if not focused:
                return Receipt(rejected="it did not take the keyboard focus, so nothing was typed")
            _retype(stage, spot, text, deadline)
        return Receipt(misread=_misread(stage, element, text, number, deadline))

    return send


def _retype(stage: Stage, spot: Spot, text: str, deadline: Deadline) -> None:
    stage.press(spot.window, deadline, Chord("a", ("Control",)), Chord("Backspace"))
    stage.x.keyboard.type(text, deadline, spot.window.id)
    stage.settle(spot.window, deadline)


def _misread(
    stage: Stage, element: Element, text: str, number: float | None, deadline: Deadline
) -> str | None:
    with suppress(NotReady, AppGone):
        for _ in stage.program.looks(deadline, _READ_BACK_SECONDS):
            held = stage.program.ask("contents", deadline, handle=element.handle)
            if _agrees(held, element, text, number):
                return None
        if element.password:
            return "the field holds a different number of characters"
        return f"the field holds {quote(held['value'] or '')} instead of {quote(text)}"
    # A field that goes away once it is filled has taken its value.
    return None


def _agrees(held: dict[str, Any], element: Element, text: str, number: float | None) -> bool:
    if element.password:
        # Qt counts in UTF-16, and some versions keep even the length to themselves.
        return held["length"] in (0, len(text), len(text.encode("utf-16-le")) // 2)
    return bool(held["value"] == text or (number is not None and held["number"] == number))


def _number(text: str) -> float | None:
    with suppress(ValueError):
        if abs(number := float(text)) < float("inf"):
            return number
    return None

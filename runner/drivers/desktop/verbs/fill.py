"""Replacing what a field holds, and reading it back."""

import re
from contextlib import suppress
from typing import Any

from runner.base.clock import Deadline
from runner.drivers.desktop.actionability import InputPreparer, ReadyElement
from runner.drivers.desktop.calc.addresses import is_cell
from runner.drivers.desktop.verbs.base import Send, ready
from runner.drivers.desktop.verbs.fill_swing import set_in_swing
from runner.drivers.desktop.verbs.keyboard import give_focus
from runner.drivers.driver import AppGone, NotReady, Unsupported
from runner.ui.actions import Action, ActionResult
from runner.ui.elements import Element
from runner.ui.keys import Chord
from runner.ui.targets import quote

_READ_BACK_SECONDS = 1.0


def fill(preparer: InputPreparer, action: Action, deadline: Deadline) -> Send:
    if action.element and is_cell(action.element.handle):
        # It needs openpyxl.
        from runner.drivers.desktop.verbs.fill_cell import fill_cell

        return fill_cell(preparer, action, deadline)
    located, text = ready(preparer, action, deadline), action.text
    element, process = located.element, preparer.process
    number = _number(text) if element.role in ("slider", "spinbutton") else None
    _check_fillable(element, text, number)
    # Chromium has no way to set a text.
    by_keys = process.toolkit == "chromium" and element.role != "slider"
    in_swing = process.toolkit == "swing"
    if by_keys:
        _check_typable(preparer, element, text, deadline)

    def send(deadline: Deadline) -> ActionResult:
        held = None
        if not (by_keys or in_swing):
            can_ask = process.toolkit != "gtk4"
            if not can_ask and element.editable:
                give_focus(preparer, located, deadline)
            setting = {"text": text, "number": number, "focus": can_ask and not element.focused}
            held = process.ask("put", deadline, handle=element.handle, **setting)
        if held is None:
            if not give_focus(preparer, located, deadline):
                return ActionResult(
                    rejected="it did not take the keyboard focus, so nothing was typed"
                )
            if in_swing:
                set_in_swing(preparer, located, text, number, deadline)
            else:
                _retype(preparer, located, text, deadline)
        elif _agrees(held, text, number):
            return ActionResult()
        return ActionResult(misread=_misread(preparer, element, text, number, deadline))

    return send


def _check_fillable(element: Element, text: str, number: float | None) -> None:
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
    if re.search("[\0\ud800-\udfff]", text):
        raise Unsupported("a field cannot hold a NUL character, or half of a surrogate pair")


def _check_typable(
    preparer: InputPreparer, element: Element, text: str, deadline: Deadline
) -> None:
    preparer.x.keyboard.check(text)
    # Typed, these would leave the field or submit its form.
    if "\t" in text or (
        re.search("[\r\n]", text)
        and not preparer.process.ask("multiline", deadline, handle=element.handle)
    ):
        raise Unsupported(f"{element} cannot be given a tab or a line break by its keys")


def _retype(preparer: InputPreparer, located: ReadyElement, text: str, deadline: Deadline) -> None:
    clearing = [] if text else [Chord("Backspace")]
    preparer.press(located.window, deadline, Chord("a", ("Control",)), *clearing)
    preparer.type(located.window, deadline, text)


def _misread(
    preparer: InputPreparer, element: Element, text: str, number: float | None, deadline: Deadline
) -> str | None:
    with suppress(NotReady, AppGone):
        for _ in preparer.process.looks(deadline, _READ_BACK_SECONDS):
            held = preparer.process.ask("contents", deadline, handle=element.handle)
            if _agrees(held, text, number):
                return None
        if held["password"]:
            return "the field holds a different number of characters"
        return f"the field holds {quote(held['value'] or '')} instead of {quote(text)}"
    # A field that goes away once it is filled has taken its value.
    return None


def _agrees(held: dict[str, Any], text: str, number: float | None) -> bool:
    if held["password"]:
        # Qt counts in UTF-16, and some versions keep even the length to themselves.
        return held["length"] in (0, len(text), len(text.encode("utf-16-le")) // 2)
    return bool(held["value"] == text or (number is not None and held["number"] == number))


def _number(text: str) -> float | None:
    with suppress(ValueError):
        if abs(number := float(text)) < float("inf"):
            return number
    return None

"""Verbs of the keyboard: fill, type and press."""

import logging
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from runner.drivers.browser.script_contexts import StaleDocument
from runner.drivers.browser.verbs import select
from runner.drivers.browser.verbs.base import ActionContext, ActionFailed, VerbHandler, holding
from runner.drivers.driver import NotReady, Unsupported
from runner.ui.actions import ActionResult
from runner.ui.keys import Chord
from runner.ui.targets import quote

logger = logging.getLogger(__name__)


async def _prepare_fill(act: ActionContext) -> object:
    how = await act.ask("planFill", act.action.text)
    if how == "select":
        return how, await select.prepare(_as_select(act, None))
    if how == "step" and _number(act.action.text) is None:
        raise Unsupported("takes a number")
    return how, None


async def _fill(act: ActionContext) -> ActionResult | None:
    (how, select_plan), text = act.plan, act.action.text
    if how == "select":
        return await select.select(_as_select(act, select_plan))
    if how == "set":
        await act.patiently(lambda: act.spot.call("setWhole", text))
    elif how == "step":
        await _step_to(act, Decimal(text))
    else:
        await select.replace_text(act, text)
    try:
        difference = await act.spot.call("misread", text)
    except (StaleDocument, NotReady) as error:
        # A field that submits or redraws itself leaves nothing to read back.
        logger.debug("the typed text could not be read back: %s", error)
        return None
    if difference is None:
        return None
    if difference["actual"] is None:
        return ActionResult(
            misread=f"{act.action.element} does not hold the password that was entered"
        )
    held = quote(difference["actual"])
    return ActionResult(misread=f"{act.action.element} holds {held} instead of {quote(text)}")


def _as_select(act: ActionContext, plan: object) -> ActionContext:
    return replace(act, action=replace(act.action, items=(act.action.text,)), plan=plan)


def _number(text: str | None) -> Decimal | None:
    try:
        number = Decimal(text or "")
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


async def _step_to(act: ActionContext, wanted: Decimal) -> None:
    """Move a scripted slider with its keys, for as long as that brings it closer."""

    async def gap() -> Decimal:
        value = _number((await act.spot.call("stateOf"))["value"])
        if value is None:
            raise ActionFailed("does not say what its value is; use act: press or act: drag")
        return wanted - value

    await act.spot.call("focus", None)
    left = await gap()
    for up, down in (("PageUp", "PageDown"), ("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")):
        while left:
            await act.page.keyboard.press(up if left > 0 else down)
            before, left = left, await gap()
            if left == before or (left > 0) != (before > 0):
                break


async def _prepare_keys(act: ActionContext) -> None:
    await act.ask("forKeys")


async def _focus_for_keys(act: ActionContext, selection: str | None) -> None:
    if act.spot.number and not await act.patiently(lambda: act.spot.call("focus", selection)):
        if act.action.verb == "press":
            raise ActionFailed(
                "cannot take the keyboard's focus; click it, then press with no target"
            )
        await act.click()


async def _type(act: ActionContext) -> None:
    await _focus_for_keys(act, "end")
    for character in act.action.text.replace("\r\n", "\n"):
        if character == "\t":
            await act.page.keyboard.press("Tab")
        elif character.isascii():
            await act.page.keyboard.type(character)
        else:
            await act.spot.document.tab.link.press_character(character)


async def _press(act: ActionContext) -> None:
    await _focus_for_keys(act, None)
    for chord in act.action.chords:
        async with holding(act.page, chord.modifiers):
            if chord.key.isascii():
                await act.page.keyboard.press(_key(chord))
            else:
                await act.spot.document.tab.link.press_character(chord.key)


def _key(chord: Chord) -> str:
    shifted = len(chord.key) == 1 and "Shift" in chord.modifiers
    return chord.key.upper() if shifted else chord.key


VERBS = {
    "fill": VerbHandler(_prepare_fill, _fill),
    "type": VerbHandler(_prepare_keys, _type),
    "press": VerbHandler(_prepare_keys, _press),
}

"""`select`, on native lists, radio groups, and ARIA's list boxes and combo boxes."""

import logging
from functools import partial
from typing import Any

from runner.base.log import ignoring
from runner.drivers.browser.documents import ElementRef
from runner.drivers.browser.script_contexts import StaleDocument
from runner.drivers.browser.verbs.base import ActionContext, ActionFailed, VerbHandler
from runner.drivers.driver import NotReady
from runner.ui.actions import ActionResult
from runner.ui.targets import quote

logger = logging.getLogger(__name__)

# How long a combo box that takes text has to show an option before the option is typed.
_OPENING_SECONDS = 0.3


async def prepare(act: ActionContext) -> str:
    how: str = await act.ask("planSelect", act.action.items)
    if how == "popup":
        await act.aim()
    elif how == "list":
        await act.ask("forKeys")
    return how


async def select(act: ActionContext) -> ActionResult | None:
    items = act.action.items
    if act.plan == "native":
        with ignoring(logger, "confirming a choice", StaleDocument):
            if not await act.patiently(lambda: act.spot.call("selectNative", items)):
                # So does a list of commands that has carried one out, which an `expect` can show.
                return ActionResult(misread=f"{act.action.element} went back to another option")
    elif act.plan == "type":
        await replace_text(act, items[0])
    elif act.plan == "list":
        await _choose_in_list(act)
    else:
        for item in items:
            await _choose_in_popup(act, item)
    return None


async def replace_text(act: ActionContext, text: str) -> None:
    if not await act.patiently(lambda: act.spot.call("focus", "all")):
        raise ActionFailed("did not take the keyboard's focus, so nothing was entered")
    if text:
        await act.page.keyboard.insert_text(text)
    else:
        await act.page.keyboard.press("Delete")


async def _choose_in_list(act: ActionContext) -> None:
    document, items = act.spot.document, act.action.items
    for item in items:
        option = await act.patiently(partial(act.spot.call, "choice", item))
        if not option["chosen"]:
            # Adds to the selection both where a click toggles and where it replaces.
            await act.click(
                ElementRef(document, option["number"]), ["ControlOrMeta"] * option["many"]
            )

    async def confirm() -> None:
        for item in items:
            try:
                option = await act.spot.call("choice", item)
            except NotReady:
                # The choice closed the list, or moved the option out of it.
                continue
            if option["tells"] and not option["chosen"]:
                raise NotReady(f"did not take the option {quote(item)}")

    with ignoring(logger, "confirming the choices in a list", StaleDocument):
        if await act.spot.call("isOnPage"):
            for number in await act.spot.call("chosenBesides", items):
                await act.click(ElementRef(document, number), ["ControlOrMeta"])
            await act.patiently(confirm)


async def _choose_in_popup(act: ActionContext, item: str) -> None:
    async def offered() -> Any:
        return await act.spot.call("choice", item)

    state = await act.spot.call("stateOf")
    if not state["expanded"]:
        await act.click(act.spot)
    try:
        if state["editable"]:
            try:
                await act.patiently(offered, _OPENING_SECONDS)
            except ActionFailed:
                await replace_text(act, item)
        option = await act.patiently(offered)
    except ActionFailed:
        if (await act.spot.call("stateOf"))["expanded"]:
            await act.page.keyboard.press("Escape")
        raise
    if not (option["chosen"] and option["many"]):
        await act.click(ElementRef(act.spot.document, option["number"]))


VERBS = {"select": VerbHandler(prepare, select)}

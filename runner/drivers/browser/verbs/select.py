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


async def prepare(context: ActionContext) -> str:
    how: str = await context.ask("planSelect", context.action.items)
    if how == "popup":
        await context.aim()
    elif how == "list":
        await context.ask("forKeys")
    return how


async def select(context: ActionContext) -> ActionResult | None:
    items = context.action.items
    if context.plan == "native":
        with ignoring(logger, "confirming a choice", StaleDocument):
            if not await context.retry_until_ready(lambda: context.ref.call("selectNative", items)):
                # So does a list of commands that has carried one out, which an `expect` can show.
                return ActionResult(misread=f"{context.action.element} went back to another option")
    elif context.plan == "type":
        await replace_text(context, items[0])
    elif context.plan == "list":
        await _choose_in_list(context)
    else:
        for item in items:
            await _choose_in_popup(context, item)
    return None


async def replace_text(context: ActionContext, text: str) -> None:
    if not await context.retry_until_ready(lambda: context.ref.call("focus", "all")):
        raise ActionFailed("did not take the keyboard's focus, so nothing was entered")
    if text:
        await context.page.keyboard.insert_text(text)
    else:
        await context.page.keyboard.press("Delete")


async def _choose_in_list(context: ActionContext) -> None:
    document, items = context.ref.document, context.action.items
    for item in items:
        option = await context.retry_until_ready(partial(context.ref.call, "choice", item))
        if not option["chosen"]:
            # Adds to the selection both where a click toggles and where it replaces.
            await context.click(
                ElementRef(document, option["number"]), ["ControlOrMeta"] * option["many"]
            )

    with ignoring(logger, "confirming the choices in a list", StaleDocument):
        if await context.ref.call("isOnPage"):
            for number in await context.ref.call("chosenBesides", items):
                await context.click(ElementRef(document, number), ["ControlOrMeta"])
            await context.retry_until_ready(partial(_confirm_choices, context))


async def _confirm_choices(context: ActionContext) -> None:
    for item in context.action.items:
        try:
            option = await context.ref.call("choice", item)
        except NotReady:
            # The choice closed the list, or moved the option out of it.
            continue
        if option["tells"] and not option["chosen"]:
            raise NotReady(f"did not take the option {quote(item)}")


async def _choose_in_popup(context: ActionContext, item: str) -> None:
    async def offered() -> Any:
        return await context.ref.call("choice", item)

    state = await context.ref.call("stateOf")
    if not state["expanded"]:
        await context.click(context.ref)
    try:
        if state["editable"]:
            try:
                await context.retry_until_ready(offered, _OPENING_SECONDS)
            except ActionFailed:
                await replace_text(context, item)
        option = await context.retry_until_ready(offered)
    except ActionFailed:
        if (await context.ref.call("stateOf"))["expanded"]:
            await context.page.keyboard.press("Escape")
        raise
    if not (option["chosen"] and option["many"]):
        await context.click(ElementRef(context.ref.document, option["number"]))


VERBS = {"select": VerbHandler(prepare, select)}

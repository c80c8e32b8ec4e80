"""Verbs of the pointer: click, hover, check, uncheck, drag and scroll."""

import logging
import math
from functools import partial

from runner.base.errors import Failed
from runner.base.log import ignoring
from runner.drivers.browser.script_contexts import StaleDocument
from runner.drivers.browser.verbs.base import ActionContext, ActionFailed, VerbHandler, aim
from runner.drivers.driver import NotReady, Unsupported

logger = logging.getLogger(__name__)

# Pages tell a drag from a click by several small moves.
_DRAG_STEPS = 8
# A sortable list gives up an item's place only once its middle has been passed, by these pixels.
_PAST_MIDDLE = 3
_MIXED = "mixed"
_TICK_WORDS = {True: "checked", False: "unchecked", None: "unchecked", _MIXED: "half-ticked"}


async def _prepare_hover(context: ActionContext) -> None:
    await context.aim(enabled=False)


async def _hover(context: ActionContext) -> None:
    await context.page.mouse.move(
        *await context.retry_until_ready(lambda: context.aim(enabled=False))
    )


async def _tick_of(context: ActionContext) -> bool | str | None:
    state = await context.ref.call("stateOf")
    checked: bool | None = state["checked"]
    return _MIXED if state["mixed"] else checked


async def _prepare_check(context: ActionContext) -> None:
    await context.ask("check", enabled=False)
    checked = await _tick_of(context)
    if checked is None:
        raise Unsupported("cannot be checked or unchecked; use act: click")
    if checked != (context.action.verb == "check"):
        if checked and context.action.element and context.action.element.role == "radio":
            raise Unsupported("cannot be unchecked; check another of its group")
        await context.aim()


async def _check(context: ActionContext) -> None:
    wanted = context.action.verb == "check"

    async def changed_from(before: bool | str | None) -> bool | str | None:
        try:
            now = await _tick_of(context)
        except NotReady:
            # The click redrew it, or removed it, as a to-do list does.
            return wanted
        if now == before:
            raise NotReady(f"stayed {_TICK_WORDS[now]}")
        return now

    state = await context.retry_until_ready(partial(_tick_of, context))
    # A box with three states goes round them, so it may take a second click.
    for _ in range(2):
        if state == wanted:
            return
        await context.click()
        before, state = state, wanted
        with ignoring(logger, "confirming a check box", StaleDocument):
            state = await context.retry_until_ready(partial(changed_from, before))
    if state != wanted:
        raise ActionFailed(f"is {_TICK_WORDS[state]} after two clicks")


async def _prepare_drag(context: ActionContext) -> None:
    destination = await context.tabs.locate(context.action.to)
    if destination.document.tab is not context.ref.document.tab:
        raise Unsupported("cannot be dragged to another tab")
    try:
        await aim(destination, context.action.to_at)
    except NotReady as refusal:
        raise NotReady(f"cannot be dragged yet: {context.action.to} {refusal}") from refusal
    await context.aim()


async def _drag(context: ActionContext) -> None:
    mouse = context.page.mouse
    destination = await context.tabs.locate(context.action.to)
    await context.retry_until_ready(lambda: aim(destination, context.action.to_at))
    x, y = await context.retry_until_ready(context.aim)
    # Measured before the drag starts, since lists shift their items while it lasts.
    end = await destination.call("pointInView", context.action.to_at)
    origin = await destination.document.origin()
    await mouse.move(x, y)
    await mouse.down()
    try:
        if end:
            end = origin.box([*end, 0, 0])[:2]
        else:
            await mouse.move(x + 6, y + 6, steps=2)
            end = await aim(destination, context.action.to_at, still=False, through=True)
        await mouse.move(end[0], end[1], steps=_DRAG_STEPS)
        past = 0 if context.action.to_at else _PAST_MIDDLE / max(1, math.dist((x, y), end))
        await mouse.move(end[0] + (end[0] - x) * past, end[1] + (end[1] - y) * past)
    except NotReady as refusal:
        raise Failed(f"in the middle of the drag, {context.action.to} {refusal}") from refusal
    finally:
        await mouse.up()


async def _prepare_scroll(context: ActionContext) -> None:
    await context.ask("check", enabled=False)


async def _scroll(context: ActionContext) -> None:
    if context.action.direction:
        await context.ref.call("scroll", context.action.direction, context.action.amount)
    else:
        await context.ref.call("reveal")


VERBS = {
    "click": VerbHandler(ActionContext.aim, ActionContext.click),
    "hover": VerbHandler(_prepare_hover, _hover),
    "check": VerbHandler(_prepare_check, _check),
    "uncheck": VerbHandler(_prepare_check, _check),
    "drag": VerbHandler(_prepare_drag, _drag),
    "scroll": VerbHandler(_prepare_scroll, _scroll),
}

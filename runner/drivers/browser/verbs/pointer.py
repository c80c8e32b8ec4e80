"""Verbs of the pointer: click, hover, check, uncheck, drag and scroll."""

import logging
import math

from runner.base.errors import Failed
from runner.base.log import ignoring
from runner.drivers.browser.script_contexts import StaleDocument
from runner.drivers.browser.verbs.base import ActionContext, VerbHandler, aim
from runner.drivers.driver import NotReady, Unsupported

logger = logging.getLogger(__name__)

# Pages tell a drag from a click by several small moves.
_DRAG_STEPS = 8
# A sortable list gives up an item's place only once its middle has been passed, by these pixels.
_PAST_MIDDLE = 3


async def _prepare_hover(act: ActionContext) -> None:
    await act.aim(enabled=False)


async def _hover(act: ActionContext) -> None:
    await act.page.mouse.move(*await act.patiently(lambda: act.aim(enabled=False)))


async def _prepare_check(act: ActionContext) -> None:
    await act.ask("check", enabled=False)
    checked = (await act.spot.call("stateOf"))["checked"]
    if checked is None:
        raise Unsupported("cannot be checked or unchecked; use act: click")
    if checked != (act.action.verb == "check"):
        if checked and act.action.element and act.action.element.role == "radio":
            raise Unsupported("cannot be unchecked; check another of its group")
        await act.aim()


async def _check(act: ActionContext) -> None:
    wanted = act.action.verb == "check"

    async def confirm() -> None:
        try:
            checked = (await act.spot.call("stateOf"))["checked"]
        except NotReady:
            # The click redrew it, or removed it, as a to-do list does.
            return
        if checked != wanted:
            raise NotReady(f"stayed {'unchecked' if wanted else 'checked'}")

    if (await act.patiently(lambda: act.spot.call("stateOf")))["checked"] != wanted:
        await act.click()
        with ignoring(logger, "confirming a check box", StaleDocument):
            await act.patiently(confirm)


async def _prepare_drag(act: ActionContext) -> None:
    destination = await act.tabs.locate(act.action.to)
    if destination.document.tab is not act.spot.document.tab:
        raise Unsupported("cannot be dragged to another tab")
    try:
        await aim(destination, act.action.to_at)
    except NotReady as refusal:
        raise NotReady(f"cannot be dragged yet: {act.action.to} {refusal}") from refusal
    await act.aim()


async def _drag(act: ActionContext) -> None:
    mouse = act.page.mouse
    destination = await act.tabs.locate(act.action.to)
    await act.patiently(lambda: aim(destination, act.action.to_at))
    x, y = await act.patiently(act.aim)
    # Measured before the drag starts, since lists shift their items while it lasts.
    end = await destination.call("pointInView", act.action.to_at)
    origin = await destination.document.origin()
    await mouse.move(x, y)
    await mouse.down()
    try:
        if end:
            end = origin.box([*end, 0, 0])[:2]
        else:
            await mouse.move(x + 6, y + 6, steps=2)
            end = await aim(destination, act.action.to_at, still=False, through=True)
        await mouse.move(end[0], end[1], steps=_DRAG_STEPS)
        past = 0 if act.action.to_at else _PAST_MIDDLE / max(1, math.dist((x, y), end))
        await mouse.move(end[0] + (end[0] - x) * past, end[1] + (end[1] - y) * past)
    except NotReady as refusal:
        raise Failed(f"in the middle of the drag, {act.action.to} {refusal}") from refusal
    finally:
        await mouse.up()


async def _prepare_scroll(act: ActionContext) -> None:
    await act.ask("check", enabled=False)


async def _scroll(act: ActionContext) -> None:
    if act.action.direction:
        await act.spot.call("scroll", act.action.direction, act.action.amount)
    else:
        await act.spot.call("reveal")


VERBS = {
    "click": VerbHandler(ActionContext.aim, ActionContext.click),
    "hover": VerbHandler(_prepare_hover, _hover),
    "check": VerbHandler(_prepare_check, _check),
    "uncheck": VerbHandler(_prepare_check, _check),
    "drag": VerbHandler(_prepare_drag, _drag),
    "scroll": VerbHandler(_prepare_scroll, _scroll),
}

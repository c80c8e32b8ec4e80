"""Verbs of the pointer: click, hover, check, uncheck, drag and scroll."""

import math
from contextlib import suppress

from runner.drivers.browser.verbs.acting import Act, Verb, aim
from runner.drivers.browser.worlds import Stale
from runner.drivers.port import NotReady, Unsupported
from runner.errors import Failed

# Pages tell a drag from a click by several small moves.
_DRAG_STEPS = 8
# A sortable list gives up an item's place only once its middle has been passed, by these pixels.
_PAST_MIDDLE = 3


async def _prepare_hover(act: Act) -> None:
    await act.aim(enabled=False)


async def _hover(act: Act) -> None:
    await act.page.mouse.move(*await act.patiently(lambda: act.aim(enabled=False)))


async def _prepare_check(act: Act) -> None:
    await act.ask("check", enabled=False)
    checked = (await act.spot.call("stateOf"))["checked"]
    if checked is None:
        raise Unsupported("cannot be checked or unchecked; use act: click")
    if checked != (act.action.verb == "check"):
        if checked and act.action.element and act.action.element.role == "radio":
            raise Unsupported("cannot be unchecked; check another of its group")
        await act.aim()


async def _check(act: Act) -> None:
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
        with suppress(Stale):
            await act.patiently(confirm)


async def _prepare_drag(act: Act) -> None:
    destination = await act.tabs.locate(act.action.to)
    if destination.document.tab is not act.spot.document.tab:
        raise Unsupported("cannot be dragged to another tab")
    try:
        await aim(destination, act.action.to_at)
    except NotReady as refusal:
        raise NotReady(f"cannot be dragged yet: {act.action.to} {refusal}") from None
    await act.aim()


async def _drag(act: Act) -> None:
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
        raise Failed(f"in the middle of the drag, {act.action.to} {refusal}") from None
    finally:
        await mouse.up()


async def _prepare_scroll(act: Act) -> None:
    await act.ask("check", enabled=False)


async def _scroll(act: Act) -> None:
    if act.action.direction:
        await act.spot.call("scroll", act.action.direction, act.action.amount)
    else:
        await act.spot.call("reveal")


VERBS = {
    "click": Verb(Act.aim, Act.click),
    "hover": Verb(_prepare_hover, _hover),
    "check": Verb(_prepare_check, _check),
    "uncheck": Verb(_prepare_check, _check),
    "drag": Verb(_prepare_drag, _drag),
    "scroll": Verb(_prepare_scroll, _scroll),
}

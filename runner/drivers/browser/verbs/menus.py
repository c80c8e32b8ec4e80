"""`menu`: a path through menus that open on a click or under the pointer."""

from functools import partial

from runner.drivers.browser.documents import ElementRef
from runner.drivers.browser.search import find_in
from runner.drivers.browser.verbs.base import ActionContext, ActionFailed, VerbHandler, aim
from runner.drivers.driver import NotReady
from runner.ui.actions import ActionResult
from runner.ui.elements import Element
from runner.ui.targets import Target, TextMatch, quote

# A click on anything but a button or a menu bar may choose it, so its menu gets longer to open
# under the pointer.
_GLANCE_SECONDS = 0.05
_HOVER_SECONDS = 1.0
_MOST_NAMESAKES = 50


async def _entries(context: ActionContext, name: str) -> list[Element]:
    target = Target(plain=TextMatch(name))
    found = await find_in(context.ref.document.tab, target, _MOST_NAMESAKES)
    items = [each for each in found.elements if each.role.startswith("menuitem")]
    return items or list(found.elements)


async def _entry(
    context: ActionContext, name: str, earlier: frozenset[str] = frozenset()
) -> ElementRef:
    """The one entry of that name which was not among those shown `earlier`."""
    entries = [each for each in await _entries(context, name) if each.handle not in earlier]
    if len(entries) > 1:
        raise NotReady(f"there are {len(entries)} menu items {quote(name)}")
    if not entries:
        raise NotReady(f"there is no menu item {quote(name)}")
    ref = await context.tabs.locate(entries[0])
    try:
        await aim(ref, enabled=True)
    except NotReady as refusal:
        raise NotReady(f"the menu item {quote(name)} {refusal}") from refusal
    return ref


async def _prepare(context: ActionContext) -> None:
    await _entry(context, context.action.items[0])


async def _open(context: ActionContext, parent: ElementRef, name: str) -> ElementRef:
    """Open `parent`, and give its entry `name`."""
    state = await parent.call("stateOf")
    if state["expanded"]:
        return await context.retry_until_ready(partial(_entry, context, name))
    earlier = frozenset(each.handle for each in await _entries(context, name))
    appeared = partial(_entry, context, name, earlier)
    await context.page.mouse.move(*await context.retry_until_ready(partial(aim, parent)))
    try:
        return await context.retry_until_ready(
            appeared, _GLANCE_SECONDS if state["opensOnClick"] else _HOVER_SECONDS
        )
    except ActionFailed:
        shown = {each.handle for each in await _entries(context, name)}
        if shown <= earlier and not (await parent.call("stateOf"))["expanded"]:
            if state["leads"] and not state["popup"]:
                raise
            await context.click(parent)
    return await context.retry_until_ready(appeared, 2)


async def _send(context: ActionContext) -> ActionResult | None:
    first, *rest = context.action.items
    entry = await context.retry_until_ready(partial(_entry, context, first))
    try:
        for name in rest:
            entry = await _open(context, entry, name)
    except ActionFailed:
        await context.page.keyboard.press("Escape")
        raise
    return await context.click(entry)


VERBS = {"menu": VerbHandler(_prepare, _send)}

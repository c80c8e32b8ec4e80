"""What every verb needs: its element, a point that reaches it, and a click that lands there."""

import itertools
import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar, cast

from playwright.async_api import Page

from runner.base.clock import Deadline
from runner.base.log import ignoring
from runner.drivers.browser.documents import ElementRef
from runner.drivers.browser.field_reading import FieldWatch
from runner.drivers.browser.script_contexts import StaleDocument
from runner.drivers.browser.search import find
from runner.drivers.browser.tabs import Tabs
from runner.drivers.driver import NotReady
from runner.ui.actions import Action, ActionResult
from runner.ui.elements import Point
from runner.ui.targets import Target

logger = logging.getLogger(__name__)

T = TypeVar("T")

_REDRAWN = (
    "the page redrew it between the press and the release, and so got no click\n"
    "first wait for the page to finish updating; if it acts on the press alone, add an expect"
)


class ActionFailed(Exception):
    """The action is known not to have worked. The text goes on from the element's name."""


@dataclass(slots=True)
class ActionContext:
    action: Action
    tabs: Tabs
    ref: ElementRef
    deadline: Deadline
    # What found the element, and nothing else.
    target: Target | None = None
    # What `prepare` found out about how to operate the element.
    plan: Any = None
    # Where the pointer was last aimed.
    point: Point | None = None

    @property
    def page(self) -> Page:
        return self.ref.document.tab.page

    async def ask(self, name: str, *parameters: object, **needs: object) -> Any:
        """Call a page function that first checks that the element is still what was found."""
        request = {"number": self.ref.number, "enabled": True, **self._identity(), **needs}
        return await self.ref.document.look(name, request, *parameters)

    async def aim(self, *, enabled: bool = True) -> Point:
        self.point = await aim(self.ref, self.action.at, enabled=enabled, **self._identity())
        return self.point

    async def retry_until_ready(
        self, attempt: Callable[[], Awaitable[T]], seconds: float = math.inf
    ) -> T:
        """Wait for a part of the action to become possible, and leave time to say that it isn't."""
        patience = Deadline.after(min(seconds, self.deadline.remaining * 0.7))
        while True:
            try:
                return await attempt()
            except NotReady as refusal:
                if patience.passed:
                    raise ActionFailed(refusal.message) from refusal
                if not await self.follow_redraw():
                    await self.tabs.next_change(patience.within(0.1))

    async def click(
        self,
        ref: ElementRef | None = None,
        modifiers: Iterable[str] = (),
        *,
        text: str | None = None,
        seconds: float = math.inf,
    ) -> ActionResult | None:
        """Click the action's element as the action says, or plainly click a part of it.

        With `text`, the part is clicked only while it still shows that text. There is a result only
        if the page got the press and no click. It may act on a press, so that is not repeated here.
        """
        action = self.action if ref is None else Action(verb="click")
        needs = self._identity() if ref is None else {"text": text}
        button = cast(Literal["left", "middle", "right"], action.button)
        keys = (*action.modifiers, *modifiers)
        attempts = itertools.count()

        async def attempt() -> ActionResult | None:
            target = ref or self.ref
            watch = await FieldWatch.of(self.tabs, action.field_check, target.document)
            # `prepare` has only just seen the action's own element at rest.
            settle = bool(ref) or next(attempts) > 0
            guard = {"guard": True, "fields": watch and watch.numbers}
            try:
                point, watched = await _aim(
                    target, action.at, settle, enabled=True, **guard, **needs
                )
            except StaleDocument as error:
                raise ActionFailed("was not clicked, since its page had gone") from error
            difference = None
            async with holding(self.page, keys):
                if watch and watched and action.clicks == 1:
                    difference = await watch.click(self.page, point, button)
                elif (button, action.clicks, keys) == ("left", 1, ()):
                    await target.document.tab.connection.click(point)
                else:
                    await self.page.mouse.click(*point, button=button, click_count=action.clicks)
            with ignoring(logger, "confirming where a click landed", StaleDocument):
                no_click = await target.document.call("release")
                if no_click == "missed":
                    raise NotReady("was not clicked, since something else came under the pointer")
                if no_click == "withheld":
                    cause = difference or "a field that was set changed at that moment"
                    raise ActionFailed(f"was pressed and not released, since {cause}")
                if no_click == "redrawn" and (button, action.clicks) == ("left", 1):
                    return ActionResult(misread=_REDRAWN)
            return None

        return await self.retry_until_ready(attempt, seconds)

    async def follow_redraw(self) -> bool:
        """A live page may swap the element for its twin between preparing and sending."""
        old, (document, number) = self.action.element, self.ref
        if not (old and self.target and number) or await self.ref.call("isOnPage"):
            return False
        found = await find(self.tabs, self.target)
        if found.count != 1 or found.cut:
            return False
        (new,) = found.elements
        ref = await self.tabs.locate(new)
        if ref.document is not document or (new.role, new.name) != (old.role, old.name):
            return False
        self.ref = ref
        return True

    def _identity(self) -> dict[str, Any]:
        element = self.action.element
        return {"role": element.role, "name": element.name} if element else {}


class VerbHandler(NamedTuple):
    prepare: Callable[[ActionContext], Awaitable[Any]]
    send: Callable[[ActionContext], Awaitable[ActionResult | None]]


async def aim(
    ref: ElementRef, at: Point | None = None, *, still: bool = True, **needs: object
) -> Point:
    """Scroll to an element, and give the point of the viewport at which a click reaches it."""
    point, _ = await _aim(ref, at, still, **needs)
    return point


async def _aim(
    ref: ElementRef, at: Point | None, still: bool, **needs: object
) -> tuple[Point, bool]:
    """Also says whether the fields that were set must be read during the click."""
    document = ref.document
    request = {"number": ref.number, "at": at, "still": still, **needs}
    x, y, *notes = await document.look("aim", request)
    while document.holder:
        x, y = await document.holder.call("aimThrough", (x, y), still)
        document = document.holder.document
    # Only given with `guard`, which is to say while a click is being sent.
    if notes and (detour := notes[0]["detour"]):
        await document.tab.page.mouse.move(x + detour[0], y + detour[1])
    return (x, y), bool(notes and notes[0]["watched"])


@asynccontextmanager
async def holding(page: Page, keys: Iterable[str]) -> AsyncIterator[None]:
    held = []
    try:
        for key in keys:
            await page.keyboard.down(key)
            held.append(key)
        yield
    finally:
        for key in reversed(held):
            await page.keyboard.up(key)

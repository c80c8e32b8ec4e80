"""Choosing in a combo box that a page draws: open it, search or scroll, click, and see it taken."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from playwright.async_api import Request

from runner.base.clock import Deadline
from runner.base.log import ignoring
from runner.drivers.browser.documents import ElementRef
from runner.drivers.browser.script_contexts import StaleDocument
from runner.drivers.browser.verbs.base import ActionContext, ActionFailed
from runner.drivers.driver import NotReady
from runner.ui.actions import ActionResult
from runner.ui.targets import normalize, quote

logger = logging.getLogger(__name__)

# How long a list has to show itself before another way of opening it is tried.
_OPENING_SECONDS = 0.3
# A list that has not changed for this long, with no request under way, has had its say.
_QUIET_SECONDS = 0.8
_MOST_LISTED = 12
# A list that is redrawn between the press and the release gets no click, so it is clicked again.
_MOST_CLICKS = 3

Offer = dict[str, Any]


class NoSuchOption(ActionFailed):
    def __init__(self, item: str, offered: list[str]) -> None:
        listed = [quote(text) for text in offered[:_MOST_LISTED]]
        if len(offered) > _MOST_LISTED:
            listed.append("and more")
        super().__init__(f"has no option {quote(item)}; it offers {', '.join(listed) or 'none'}")


async def choose(context: ActionContext) -> ActionResult | None:
    box = _ComboBox(context, context.deadline.within(context.deadline.remaining * 0.75))
    with box.counting_requests():
        try:
            return await box.choose_all() or ActionResult(used_list=True)
        except ActionFailed:
            with suppress(NotReady, StaleDocument):
                await box.close()
            raise


@dataclass
class _ComboBox:
    context: ActionContext
    patience: Deadline
    requests: set[Request] = field(default_factory=set)
    # Its options show that it takes several.
    many: bool = False

    async def choose_all(self) -> ActionResult | None:
        items = [normalize(item) for item in self.context.action.items]
        at_first = None
        for item in items:
            before = await self._ask("beginChoice")
            at_first = before["values"] if at_first is None else at_first
            if item in before["values"] and not before["text"]:
                continue
            offer = await self._find(item, before)
            if offer is None:
                return None
            # A click on the option that a field already has may take it away.
            if offer["chosen"] and before["text"] == item and not before["focused"]:
                await self._ask("noteChosen")
                await self.close()
            elif not (offer["chosen"] and offer["many"]):
                complaint = await self._pick(item, offer, before)
                if complaint := complaint or await self._confirm(item, offer, before):
                    misread = f"{self.context.action.element} {complaint}"
                    return ActionResult(misread=misread, used_list=True)
        # The choice may have led to another page, or taken the field away.
        with ignoring(logger, "finishing a choice", StaleDocument, NotReady):
            await self._finish(items, at_first or [])
        return None

    @contextmanager
    def counting_requests(self) -> Iterator[None]:
        def began(request: Request) -> None:
            if request.resource_type in ("xhr", "fetch"):
                self.requests.add(request)

        def ended(request: Request) -> None:
            self.requests.discard(request)

        page: Any = self.context.page
        listeners = {"request": began, "requestfinished": ended, "requestfailed": ended}
        for event, listener in listeners.items():
            page.on(event, listener)
        try:
            yield
        finally:
            for event, listener in listeners.items():
                page.remove_listener(event, listener)

    async def close(self) -> None:
        # With no list open, Escape would close the dialog around the field.
        if (await self.context.ref.call("comboState"))["open"]:
            await self.context.page.keyboard.press("Escape")

    async def _find(self, item: str, before: Offer) -> Offer | None:
        """None if the item was left in the field as free text."""
        may_be_text = self.context.action.options.get("choose") and before["editable"]
        offer = await self._open(item, before)
        first_offered = offer["offered"]
        if offer["option"]:
            return offer
        if offer["search"]:
            offer = await self._search(offer["search"], item, item)
            if not offer["option"] and may_be_text and await self._stays_as_text(offer):
                await self._ask("noteUnmatched")
                return None
            # A search may go by a code, or by one word, and not by the whole text that is shown.
            for text in dict.fromkeys([item.partition(" ")[0], "", item]):
                if offer["option"] or self.patience.passed or not offer["search"]:
                    break
                offer = await self._search(offer["search"], text, item)
        while not offer["option"] and not self.patience.passed:
            offer = await self._await_option(item)
        if not offer["option"]:
            raise NoSuchOption(item, first_offered or offer["offered"])
        return offer

    async def _open(self, item: str, state: Offer) -> Offer:
        context = self.context
        if not state["open"]:
            await context.click(self._part(await self._ask("openerOf", False)))
        offer = await self._await_list(item)
        if offer["offered"] or offer["search"] or (await self._ask("comboState"))["open"]:
            return offer
        if arrow := await self._ask("openerOf", True):
            await context.click(self._part(arrow))
        return await self._await_list(item)

    async def _await_list(self, item: str) -> Offer:
        opening = self.patience.within(_OPENING_SECONDS)
        while not (offer := await self._look(item))["offered"] and not opening.passed:
            await self.context.tabs.next_change(opening)
        return offer

    async def _search(self, entry: int, text: str, item: str) -> Offer:
        keyboard = self.context.page.keyboard
        if not await self._part(entry).call("focus", "all"):
            raise ActionFailed("did not take the keyboard's focus, so nothing was entered")
        # Some lists search only when a key goes up, so the last character is a key.
        if text[:-1]:
            await self.context.ref.document.tab.connection.insert_text(text[:-1])
        if not text:
            if (await self._part(entry).call("stateOf"))["value"]:
                await keyboard.press("Delete")
        elif text[-1].isascii():
            await keyboard.type(text[-1])
        else:
            await self.context.ref.document.tab.connection.press_character(text[-1])
        return await self._await_option(item)

    async def _await_option(self, item: str) -> Offer:
        """Until the option is offered, or the list has come to rest and was scrolled through."""
        quiet, last, from_top = Deadline.after(_QUIET_SECONDS), None, True
        while not (offer := await self._look(item))["option"] and not self.patience.passed:
            is_loading = offer["busy"] or self.requests
            if is_loading or offer["offered"] != last:
                quiet, last = Deadline.after(_QUIET_SECONDS), offer["offered"]
            if offer["offered"] and not is_loading:
                progress = await self._ask("scrollToOption", item, from_top)
                from_top = False
                if progress != "end":
                    continue
            if quiet.passed:
                break
            await self.context.tabs.next_change(self.patience.within(0.1))
        return offer

    async def _stays_as_text(self, offer: Offer) -> bool:
        """With suggestions showing, a later step may pick one, and the field must not be left."""
        if offer["suggests"]:
            return True
        if not await self._ask("keepsText"):
            return False
        await self._ask("focus", "end")
        return True

    async def _pick(self, item: str, offer: Offer, before: Offer) -> str | None:
        """Click the option until the page gets a click. Says so if that click came to nothing."""
        can_tell = before["showsChoice"] or before["editable"]
        for _ in range(_MOST_CLICKS):
            await self._click_option(item, offer)
            doubt = await self._doubt_about_pick() if can_tell else None
            if doubt is None:
                return None
            if doubt == "ignored" or not (offer := await self._look(item))["option"]:
                break
        await self._ask("noteUnmatched")
        cause = ", since its list kept being redrawn" if doubt == "lost" else ""
        return f"did not take the option {quote(item)}{cause}"

    async def _doubt_about_pick(self) -> str | None:
        """See page/picking.js. The page gets some time to dispel the doubt."""
        patience = self._time_to_react()
        soon = patience.within(_OPENING_SECONDS)
        # The choice may have led to another page, or taken the field away.
        with ignoring(logger, "following a click on an option", StaleDocument, NotReady):
            while True:
                doubt: str | None = await self.context.ref.call("doubtAboutPick")
                is_lost = doubt == "lost" and soon.passed and not self.requests
                if doubt is None or is_lost or patience.passed:
                    return doubt
                await self.context.tabs.next_change(patience.within(0.1))
        return None

    def _time_to_react(self) -> Deadline:
        return self.context.deadline.within(min(3, self.context.deadline.remaining * 0.7))

    async def _click_option(self, item: str, offer: Offer) -> None:
        # A list that is still loading replaces its options, or gives them other texts.
        while True:
            try:
                await self.context.click(self._part(offer["option"]), text=offer["text"], seconds=0)
                return
            except ActionFailed as failure:
                if self.patience.passed:
                    raise ActionFailed(f"has an option {quote(item)} that {failure}") from failure
            await self.context.tabs.next_change(self.patience.within(0.05))
            offer = await self._await_option(item)
            if not offer["option"]:
                raise NoSuchOption(item, offer["offered"])

    async def _confirm(self, item: str, offer: Offer, before: Offer) -> str | None:
        """Why the option does not seem to have been taken; None if it was."""
        others = set(offer["offered"]) - set(offer["names"])
        patience = self._time_to_react()
        closing = patience.within(_OPENING_SECONDS)
        while True:
            try:
                await self.context.ref.call("noteChosen")
                now = await self.context.ref.document.look("comboState", self.context.ref.number)
            except StaleDocument:
                return None
            except NotReady:
                if await self.context.follow_redraw():
                    continue
                return None
            # The text of the search may still stand in the field.
            is_searching = now["text"] and now["open"] and not closing.passed
            is_shown = not is_searching and _shows_choice(now, before, offer["names"], others)
            if is_shown or not now["showsChoice"]:
                return None
            if now["open"] and offer["many"] and (await self._look(item))["chosen"]:
                return None
            if patience.passed:
                shown = now["text"] or ", ".join(now["values"])
                return f"shows {quote(shown)} after {quote(item)} was chosen"
            await self.context.tabs.next_change(patience.within(0.1))

    async def _finish(self, items: list[str], at_first: list[str]) -> None:
        """What is left to do in a combo box that may take several options."""
        context = self.context
        state = await context.ref.call("comboState")
        if not (self.many or len(items) > 1 or items[0] in state["values"]):
            return
        if len(items) > 1 and (state["text"] or ", ".join(state["values"])) == items[-1]:
            raise ActionFailed(f"takes one option, not {len(items)}")
        if context.action.options.get("exactly"):
            unwanted = _parts(at_first) - _parts(items)
            await self._deselect_others(items)
            await self._remove_values(unwanted, items)
            await context.retry_until_ready(partial(self._require_gone, unwanted, items))
        if not state["awaitsButton"]:
            await context.ref.document.call("twoFrames")
            await self.close()

    async def _remove_values(self, unwanted: set[str], items: list[str]) -> None:
        values = (await self.context.ref.call("comboState"))["values"]
        for value in values if len(values) > 1 else ():
            if value in unwanted and (cross := await self._ask("removerOf", value)):
                # Where values are shown in other words, this one may stand for a wanted option.
                if not set(items) <= set(values):
                    raise ActionFailed(f"also shows {quote(value)}, which may not be wanted")
                await self.context.click(self._part(cross))
                await self.context.retry_until_ready(partial(self._require_gone, {value}, items))

    async def _deselect_others(self, items: list[str]) -> None:
        if not (await self.context.ref.call("comboState"))["open"]:
            return
        offer = await self._look(items[0])
        for text in offer["selected"] if offer["many"] else ():
            other = await self._look(text)
            if other["chosen"] and not set(other["names"]) & set(items):
                await self._click_option(text, other)

    async def _require_gone(self, unwanted: set[str], items: list[str]) -> None:
        state = await self.context.ref.call("comboState")
        shown = list(zip(state["values"], state["looks"], strict=True))
        looks = {look for value, look in shown if _parts([value]) & set(items)}
        if left := unwanted & _parts([value for value, look in shown if look in looks]):
            raise NotReady(f"still holds {quote(min(left))}")

    async def _look(self, item: str) -> Offer:
        offer: Offer = await self._ask("findOption", item)
        self.many = self.many or offer["many"]
        return offer

    async def _ask(self, name: str, *parameters: object) -> Any:
        context = self.context
        return await context.retry_until_ready(lambda: context.ref.call(name, *parameters))

    def _part(self, number: int) -> ElementRef:
        return ElementRef(self.context.ref.document, number)


def _shows_choice(now: Offer, before: Offer, names: list[str], others: set[str]) -> bool:
    shown = [normalize(now["text"])] if now["text"] else now["values"]
    # A single option "Acme, Inc" is not "Acme", but a list of several may be joined by commas.
    if (_parts(shown) if not set(shown) & others else set(shown)) & set(names):
        return True
    # A field may show a choice in other words, such as a country's code or "2 selected".
    new = set(shown) - {normalize(before["text"]), *before["values"]}
    return bool(new) and not new & others and not now["open"]


def _parts(values: list[str]) -> set[str]:
    return {*values, *(part for value in values for part in value.split(", "))}

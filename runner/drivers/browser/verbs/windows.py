"""Verbs of tabs: open, focus and close."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.async_api import Error

from runner.drivers.browser.documents import Tab
from runner.drivers.browser.network.lost_answers import UNREACHED
from runner.drivers.browser.script_contexts import StaleDocument
from runner.drivers.browser.verbs.base import ActionContext, ActionFailed, VerbHandler
from runner.drivers.driver import Unsupported

_ARRIVAL_MILLISECONDS = 5000


class NotLoaded(Exception):
    """Says where and why in words of its own: a URL may hold a secret, and Playwright quotes it."""

    def __init__(self, url: str, error: Error) -> None:
        parts = urlsplit(url)
        place = (
            f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else "the page"
        )
        code = re.search(r"\b(?:net::|NS_)(ERR\w+)", error.message)
        self.unreached = bool(code and UNREACHED.search(code[1])) or "invalid URL" in error.message
        super().__init__(f"{place} could not be loaded" + (f" ({code[1]})" if code else ""))


async def load(tab: Tab, url: str) -> None:
    try:
        await tab.page.goto(url, wait_until="commit", timeout=0)
    except Error as error:
        # Neither a download nor an error status is a failure to get there.
        if not re.search("Download is starting|ERR_HTTP_RESPONSE_CODE_FAILURE", error.message):
            raise NotLoaded(url, error) from error
    for _ in range(2):
        with suppress(StaleDocument):
            await (await tab.top()).call("arrival", _ARRIVAL_MILLISECONDS)
            return


async def _prepare_open(context: ActionContext) -> None:
    if urlsplit(context.action.text).scheme.lower() == "javascript":
        raise Unsupported("a javascript: URL cannot be opened")


async def _open(context: ActionContext) -> None:
    try:
        await load(context.tabs.current, context.action.text)
    except NotLoaded as error:
        if error.unreached:
            # The browser's own page about it would cut into the next `open`.
            page = context.page
            await context.tabs.until(lambda: "-error:" in page.url, context.deadline.within(0.5))
        if error.unreached or context.tabs.stray_dialogs:
            raise ActionFailed(str(error)) from error
        raise


async def _prepare_focus(context: ActionContext) -> None:
    await context.ask("check")


async def _focus(context: ActionContext) -> None:
    await context.page.bring_to_front()
    context.tabs.make_current(context.ref.document.tab)
    if context.ref.number and not await context.ref.call("giveFocus"):
        raise ActionFailed("cannot take the keyboard's focus")


async def _prepare_close(context: ActionContext) -> None:
    if context.ref.number:
        raise Unsupported("is not a window or tab; click its close button, or press Escape")


async def _close(context: ActionContext) -> None:
    await context.page.close()


VERBS = {
    "open": VerbHandler(_prepare_open, _open),
    "focus": VerbHandler(_prepare_focus, _focus),
    "close": VerbHandler(_prepare_close, _close),
}

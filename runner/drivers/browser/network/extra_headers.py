"""Adds an app's `headers` to the requests for its origin.

Playwright's own ways send them to every origin, or at least on through every redirect.
"""

import logging
from typing import Any

from playwright.async_api import Browser, Error

from runner.base.log import ignoring

logger = logging.getLogger(__name__)


async def add_headers(browser: Browser, origin: str, extra: dict[str, str]) -> None:
    """This holds for the whole browser, which therefore serves only apps with these headers."""
    session = await browser.new_browser_cdp_session()
    replaced = {name.lower() for name in extra}

    async def paused(event: dict[str, Any]) -> None:
        own = event["request"]["headers"]
        kept = {name: value for name, value in own.items() if name.lower() not in replaced}
        headers = [{"name": name, "value": value} for name, value in (kept | extra).items()]
        with ignoring(logger, "adding headers to a request", Error):
            await session.send(
                "Fetch.continueRequest", {"requestId": event["requestId"], "headers": headers}
            )

    session.on("Fetch.requestPaused", paused)
    await session.send("Fetch.enable", {"patterns": [{"urlPattern": f"{origin}/*"}]})

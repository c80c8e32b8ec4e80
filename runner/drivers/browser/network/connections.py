"""Closing the network connections of one browser context in Chromium.

DevTools has no command for it, so the call is made from a hidden page of that context.
"""

import asyncio
import itertools
import json
import logging
from typing import Any, NamedTuple

from playwright.async_api import CDPSession, Error

logger = logging.getLogger(__name__)

# Puts `chrome.benchmarking` into every page, from where the script takes it out again.
LAUNCH_FLAG = "--enable-net-benchmarking"
HIDING_SCRIPT = "delete globalThis.chrome?.benchmarking"
_ANSWER_SECONDS = 5


class _Means(NamedTuple):
    page: str
    script: str


# It also breaks off what is in flight over HTTP/2.
_CLOSE_ALL = _Means("about:blank", "chrome.benchmarking.closeConnections()")
# It needs no flag and breaks nothing off, but its page takes four times as long to open.
_CLOSE_IDLE = _Means("chrome://net-internals/", "chrome.send('closeIdleSockets')")


class Connections:
    def __init__(self, browser: CDPSession, context_id: str | None, *, shared: bool) -> None:
        """A `shared` browser is a person's, whose own transfers must not be broken off."""
        self._browser = browser
        self._context = {"browserContextId": context_id} if context_id else {}
        self._usual = _CLOSE_IDLE if shared else _CLOSE_ALL
        self._sessions: dict[_Means, str] = {}
        self._numbers = itertools.count(1)
        self._replies: dict[int, asyncio.Future[dict[str, Any]]] = {}
        browser.on("Target.receivedMessageFromTarget", self._replied)

    async def get_ready(self) -> None:
        try:
            await self._session(self._usual)
        except (Error, TimeoutError) as error:
            logger.debug("no hidden page could be opened: %s", error)

    async def close(self, *, idle_only: bool) -> bool:
        """False if this browser does not let us."""
        means = _CLOSE_IDLE if idle_only else self._usual
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await self._evaluate(await self._session(means), means.script)
        except (Error, TimeoutError) as error:
            logger.debug("the browser's connections could not be closed: %r", error)
            self._sessions.pop(means, None)
            return False

    async def _session(self, means: _Means) -> str:
        if means not in self._sessions:
            page = {"url": means.page, "hidden": True, "background": True, **self._context}
            target = await self._browser.send("Target.createTarget", page)
            # Playwright passes on no messages for a flat session that it did not open itself.
            attached = await self._browser.send(
                "Target.attachToTarget", target | {"flatten": False}
            )
            self._sessions[means] = attached["sessionId"]
        return self._sessions[means]

    async def _evaluate(self, session: str, script: str) -> bool:
        number = next(self._numbers)
        call = {"id": number, "method": "Runtime.evaluate", "params": {"expression": script}}
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            await self._browser.send(
                "Target.sendMessageToTarget", {"sessionId": session, "message": json.dumps(call)}
            )
            result = (await reply).get("result")
        finally:
            del self._replies[number]
        return result is not None and "exceptionDetails" not in result

    def _replied(self, event: dict[str, str]) -> None:
        message = json.loads(event["message"])
        reply = self._replies.get(message.get("id"))
        if reply and not reply.done():
            reply.set_result(message)

"""Keeps Chromium from sending a commit's request a second time.

Chromium sends a request again if it is dropped, or answered with 408, on a connection that was
open before. It never does on a new one. So during a commit each request that may write waits here
until the connections are closed, and other requests wait until it has a new one to itself.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from typing import Any

from playwright.async_api import CDPSession, Error

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.log import ignoring
from runner.drivers.browser.network.connections import Connections
from runner.drivers.browser.network.traffic import Exchange, Traffic, may_write

logger = logging.getLogger(__name__)

# How long one request waits for another. Some never end, such as a poll for notifications.
_WAIT_SECONDS = 1.0
_NO_REQUEST = {"patterns": [{"urlPattern": "none:"}]}
_EVERY_REQUEST = {"patterns": [{"urlPattern": "http*"}]}

MethodAndUrl = tuple[str, str]


class ResendGate:
    def __init__(self, browser: CDPSession, connections: Connections, traffic: Traffic) -> None:
        # The requests that were taken for the current commit's own.
        self.guarded: set[MethodAndUrl] = set()
        # Each of them was sent with no other connection left open.
        self.held_tight = True
        self._browser = browser
        self._connections = connections
        self._traffic = traffic
        self._exchanges: list[Exchange] = []
        self._waiting: Counter[MethodAndUrl] = Counter()
        self._turn = asyncio.Lock()
        browser.on("Fetch.requestPaused", self._paused)

    async def install(self) -> None:
        """Before the first page loads: only then can its scripts' requests be paused later."""
        await self._browser.send("Fetch.enable", _NO_REQUEST)

    async def start(self, exchanges: list[Exchange]) -> None:
        self.guarded, self.held_tight, self._exchanges = set(), True, exchanges
        await asyncio.gather(
            self._connections.get_ready(), self._browser.send("Fetch.enable", _EVERY_REQUEST)
        )

    async def stop(self) -> None:
        await self._browser.send("Fetch.enable", _NO_REQUEST)

    async def _paused(self, event: dict[str, Any]) -> None:
        request = event["request"]["method"], event["request"]["url"]
        self._waiting[request] += 1
        self._traffic.changed.fire()
        async with self._turn:
            guard = self._may_be_the_commit(request[0], event["resourceType"])
            if guard:
                await self._close_connections()
                self.guarded.add(request)
            answered = self._answers_to(request)
            self._waiting -= Counter([request])
            with ignoring(logger, "letting a request go on", Error):
                await self._browser.send("Fetch.continueRequest", {"requestId": event["requestId"]})
                if guard:
                    await self._until(lambda: self._answers_to(request) > answered)

    def _may_be_the_commit(self, method: str, kind: str) -> bool:
        if may_write(method):
            return True
        # Some applications do their work on a plain link, or on a script's GET.
        if kind == "Document":
            return not any(may_write(earlier) for earlier, _ in self.guarded)
        return method == "GET" and kind in ("XHR", "Fetch") and not self.guarded

    async def _close_connections(self) -> None:
        """Closing breaks off what is in flight over HTTP/2, which must never be a write."""

        def only_old_ones_left() -> bool:
            return all(clock.now() - each.began > _WAIT_SECONDS for each in self._on_the_wire())

        await self._until(only_old_ones_left)
        spare = any(
            each.writes or (each.method, each.url) in self.guarded for each in self._on_the_wire()
        )
        if not await self._connections.close(idle_only=spare) or spare:
            self.held_tight = False

    def _on_the_wire(self) -> list[Exchange]:
        waiting, sent = self._waiting.copy(), []
        for exchange in reversed(self._traffic.in_flight()):
            request = exchange.method, exchange.url
            if waiting[request]:
                waiting[request] -= 1
            else:
                sent.append(exchange)
        return sent

    def _answers_to(self, request: MethodAndUrl) -> int:
        same = (each for each in self._exchanges if (each.method, each.url) == request)
        return sum(not each.awaits_answer for each in same)

    async def _until(self, holds: Callable[[], bool]) -> None:
        await self._traffic.changed.until(holds, Deadline.after(_WAIT_SECONDS))

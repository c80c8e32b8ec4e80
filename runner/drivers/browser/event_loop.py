"""The thread on which Playwright runs, so that callers can stop waiting for it."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from runner.base.clock import Deadline

logger = logging.getLogger(__name__)

T = TypeVar("T")

# The event loop holds its tasks only weakly.
_background: set[asyncio.Task[Any]] = set()


class BrowserThread:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(_log_abandoned_call)
        self._thread = threading.Thread(target=self._serve, name="browser", daemon=True)
        self._thread.start()

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        self._loop.call_soon_threadsafe(in_background, work)

    def run(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        """Raises TimeoutError. Work that nobody waits for any more is cancelled."""
        if self._loop.is_closed():
            work.close()
            raise TimeoutError
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result(min(seconds, threading.TIMEOUT_MAX))
        finally:
            future.cancel()

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(2)

    def _serve(self) -> None:
        self._loop.run_forever()
        if left := asyncio.all_tasks(self._loop):
            for task in left:
                task.cancel()
            self._loop.run_until_complete(asyncio.wait(left, timeout=1))
        self._loop.close()


def _log_abandoned_call(_loop: asyncio.AbstractEventLoop, details: dict[str, Any]) -> None:
    """asyncio would print the error as it is, and Playwright's may quote what was typed."""
    if error := details.get("exception"):
        logger.debug("a call that nobody waited for failed: %s", error)


def in_background(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    task = asyncio.get_running_loop().create_task(work)
    _background.add(task)
    task.add_done_callback(_background.discard)
    return task


class Signal:
    """Wakes everyone who is waiting when it fires."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def fire(self) -> None:
        self._event.set()
        self._event = asyncio.Event()

    async def wait(self, seconds: float) -> bool:
        try:
            async with asyncio.timeout(seconds):
                await self._event.wait()
        except TimeoutError:
            return False
        return True

    async def until(self, holds: Callable[[], object], deadline: Deadline) -> bool:
        while not holds():
            if not await self.wait(deadline.remaining):
                return False
        return True

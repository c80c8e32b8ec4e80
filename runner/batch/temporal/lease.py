"""A worker's right to act on a row, which lasts only while the server keeps confirming it."""

import asyncio
from contextlib import suppress

from temporalio import activity
from temporalio.client import AsyncActivityCancelledError, Client
from temporalio.service import RPCError, RPCStatusCode

from runner.base import clock
from runner.base.text import shorten
from runner.batch.temporal.connection import persistently

CANCELLED = "its row was cancelled"
_BEAT_SECONDS = 0.5
# It stops well before the server would call it lost, and people would start to look.
_SHARE_OF_PATIENCE = 2 / 3
# A question may wait for days, and Temporal Cloud bills each heartbeat.
_BEATS_IN_A_WAITING_LEASE = 3


class Lease:
    def __init__(self, client: Client, patience: float) -> None:
        self._handle = client.get_async_activity_handle(task_token=activity.info().task_token)
        self._seconds = patience * _SHARE_OF_PATIENCE
        self._until = clock.now() + self._seconds
        self._action = ""
        self._renewing = asyncio.Lock()
        self.ended = asyncio.Event()
        self.why = ""
        self._is_working = asyncio.Event()
        self._is_working.set()

    def end(self, why: str) -> None:
        self.why = self.why or why
        self.ended.set()

    async def keep(self) -> None:
        """Goes on after a cancellation, so that the row can tidy up and still be heard."""
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            pause = self._seconds / _BEATS_IN_A_WAITING_LEASE - _BEAT_SECONDS
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_working.wait(), pause)
            await self._renew()

    def wait(self) -> None:
        """The row does nothing until `resume`, so a slow beat is enough."""
        self._is_working.clear()

    async def resume(self) -> bool:
        """False if the row was cancelled or given up while it waited."""
        self._is_working.set()
        return await self.permits(self._action)

    async def permits(self, action: str) -> bool:
        """Asks the server now: a machine that wakes from sleep may think no time has passed."""
        if not self.why:
            self._action = shorten(action, 500)
            await self._renew()
        return not self.why

    async def _renew(self) -> None:
        # The server keeps the action of the beat that it gets last, so none may overtake another.
        async with self._renewing:
            await self._beat()

    async def _beat(self) -> None:
        began = clock.now()
        # The SDK's own heartbeat is delayed and gives no answer, but its timer must be fed.
        activity.heartbeat(self._action)
        try:
            async with asyncio.timeout(self._until - began):
                await persistently(lambda: self._handle.heartbeat(self._action))
        except AsyncActivityCancelledError:
            self.end(CANCELLED)
        except RPCError as error:
            gone = error.status == RPCStatusCode.NOT_FOUND
            self.end("Temporal has given its row up" if gone else "Temporal refuses it")
        except TimeoutError:
            self.end("it lost touch with Temporal")
        else:
            self._until = began + self._seconds

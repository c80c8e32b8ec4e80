"""The order of a lease's heartbeats, against a stand-in for a server that is slow to take one."""

import asyncio

from temporalio.testing import ActivityEnvironment

from runner.batch.temporal.lease import Lease


class SlowServer:
    def __init__(self):
        self.stored = []
        self.has_first = asyncio.Event()
        self.takes_first = asyncio.Event()

    def get_async_activity_handle(self, task_token):
        return self

    async def heartbeat(self, action):
        if not self.has_first.is_set():
            self.has_first.set()
            await self.takes_first.wait()
        self.stored.append(action)


def test_a_slow_heartbeat_does_not_overwrite_a_later_action():
    async def attempt():
        server = SlowServer()
        lease = Lease(server, patience=600)
        earlier = asyncio.create_task(lease.permits("click Next"))
        await server.has_first.wait()
        later = asyncio.create_task(lease.permits("click Pay"))
        asyncio.get_running_loop().call_soon(server.takes_first.set)
        assert await asyncio.gather(earlier, later) == [True, True]
        return server.stored

    assert asyncio.run(ActivityEnvironment().run(attempt)) == ["click Next", "click Pay"]

"""The sender's event loop: keeps a few rows submitted, and passes on what becomes of them."""

import asyncio
import logging
import math
from collections.abc import Callable, Coroutine, Iterator
from contextlib import suppress
from dataclasses import dataclass

from temporalio.client import Client
from temporalio.service import RPCError

from runner.base import clock
from runner.base.errors import Invalid, RunnerError, Status, Unavailable
from runner.batch.jobs import Job, JobResult
from runner.batch.temporal.connection import ping, unreachable
from runner.batch.temporal.questions import OpenQuestion
from runner.batch.temporal.requests import RowRequestBuilder
from runner.batch.temporal.submission import RowSubmission
from runner.batch.temporal.workflow import workflow_host
from runner.engine import interrupts

_log = logging.getLogger(__name__)

# Few, since these are what can still start after the sender has been killed.
_MOST_UNCLAIMED = 2
_QUIET_SECONDS = 3
_PARTING_SECONDS = 2
# After Ctrl+C, how long a silent server is waited for.
_HURRIED_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Destination:
    client: Client
    address: str
    queue: str


class Dispatch:
    """`tell` is given each JobResult, each notice, and the open questions whenever they change."""

    def __init__(
        self,
        to: Destination,
        requests: RowRequestBuilder,
        most: int | None,
        tell: Callable[[JobResult | str | list[OpenQuestion]], None],
    ) -> None:
        self._to, self._requests, self._most, self._tell = to, requests, most, tell
        self._out: dict[RowSubmission, asyncio.Task[JobResult | None]] = {}
        self._cancelled: set[RowSubmission] = set()
        self._background_tasks: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()
        self._heard = self._busy = clock.now()
        self._told_of_quiet = False
        self._fault: RunnerError | None = None
        # Set from another thread.
        self.abandoned = False

    async def run(self, jobs: Iterator[Job]) -> None:
        host = workflow_host(self._to.client, self._to.queue)
        self.in_background(host.run())
        self.in_background(self._keep_pinging())
        try:
            while self._turn(jobs):
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), 0.1)
                self._changed.clear()
        finally:
            with suppress(TimeoutError):
                await asyncio.wait_for(host.shutdown(), _PARTING_SECONDS)
        if self._fault:
            raise self._fault

    def in_background(self, coroutine: Coroutine[None, None, object]) -> None:
        async def run() -> None:
            try:
                await coroutine
            except (RPCError, RuntimeError) as error:
                self._tell(f"warning: {unreachable(self._to.address, error)}")

        self._background_tasks.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._background_tasks.discard)

    @property
    def _stopping(self) -> bool:
        return self.abandoned or interrupts.received.is_set()

    def _turn(self, jobs: Iterator[Job]) -> bool:
        """False when nothing is left to wait for."""
        for submission in [submission for submission, task in self._out.items() if task.done()]:
            self._close(submission)
        limit = min(self._requests.patience, _HURRIED_SECONDS if self._stopping else math.inf)
        if clock.now() - self._heard > limit:
            self._give_up()
        if self._stopping:
            for submission in self._out.keys() - self._cancelled:
                self._cancelled.add(submission)
                self.in_background(submission.cancel())
        while self._has_room() and (job := next(jobs, None)):
            self._submit(job, 1)
        self._tell([submission.waiting for submission in self._out if submission.waiting])
        self._warn_if_no_worker()
        return bool(self._out)

    def _has_room(self) -> bool:
        if self._stopping or self._fault or len(self._out) == self._most:
            return False
        return sum(1 for submission in self._out if not submission.taken) < _MOST_UNCLAIMED

    def _submit(self, job: Job, number: int) -> None:
        submission = RowSubmission(self._to.client, job, self._requests.of(job), number)
        self._out[submission] = asyncio.create_task(
            submission.make(self._to.queue, self._changed.set)
        )
        self._out[submission].add_done_callback(lambda _: self._changed.set())

    def _close(self, submission: RowSubmission) -> None:
        try:
            finished = self._out.pop(submission).result()
        except RPCError as error:
            self._fault = self._fault or unreachable(self._to.address, error)
            cause = f"Temporal said: {error}"
            finished = (
                submission.in_doubt(cause)
                if submission.started
                else submission.result_with(Status.UNAVAILABLE, cause)
            )
        if finished is None and not (self._stopping or self._fault):
            self._submit(submission.job, submission.number + 1)
        elif finished is None:
            status = Status.INTERRUPTED if self._stopping else Status.UNAVAILABLE
            self._tell(
                submission.result_with(status, "it was withdrawn before any worker started it")
            )
        else:
            self._busy = clock.now()
            if not submission.taken and not self._fault:
                # Refusing is quick, so that worker would get most of the rows that are left.
                stop = Invalid if finished.result.status is Status.INVALID else Unavailable
                self._fault = stop("the batch stopped, since a worker refused a row")
            self._tell(finished)

    def _give_up(self) -> None:
        for submission, task in self._out.items():
            task.cancel()
            self._tell(submission.in_doubt("Temporal stopped answering while it had the row"))
        self._out.clear()
        self._fault = Unavailable(
            f"Temporal at {self._to.address} stopped answering",
            "workers that cannot reach it stop too; when it is back, run the same command again",
        )

    async def _keep_pinging(self) -> None:
        while True:
            try:
                await asyncio.wait_for(ping(self._to.client), self._requests.patience / 2)
                self._heard = clock.now()
            except (RPCError, TimeoutError):
                _log.debug("Temporal did not answer a ping", exc_info=True)
            await asyncio.sleep(0.5)

    def _warn_if_no_worker(self) -> None:
        if any(submission.taken for submission in self._out):
            self._busy, self._told_of_quiet = clock.now(), False
        elif clock.now() - self._busy > _QUIET_SECONDS and self._out and not self._told_of_quiet:
            self._told_of_quiet = True
            start = f"recipe worker --temporal {self._to.address} --queue {self._to.queue}"
            self._tell(
                f'waiting, as no worker is taking rows from "{self._to.queue}"; Ctrl+C gives up\n'
                f"  start one in a checkout with: {start}"
            )

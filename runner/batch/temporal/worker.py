"""`recipe worker`: takes rows from a queue until a signal comes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from temporalio import activity
from temporalio.client import Client
from temporalio.worker import Worker

from runner.base.clock import format_duration
from runner.base.errors import RunnerError
from runner.base.project import Project, new_run_id, shown
from runner.batch.jobs import Job, JobResult
from runner.batch.temporal.attempt import Attempt
from runner.batch.temporal.connection import connect, own_name, unreachable
from runner.batch.temporal.lease import CANCELLED, Lease
from runner.batch.temporal.messages import RowReport, RowRequest
from runner.batch.temporal.queues import queue_named
from runner.batch.temporal.request_validation import RequestValidator
from runner.batch.temporal.row_process import Assignment, RowProcess
from runner.batch.temporal.workflow import ACTIVITY, WORKFLOW, workflow_host
from runner.batch.worker_process import GRACE_SECONDS
from runner.engine import interrupts
from runner.engine.options import Options, Screens
from runner.evidence.console import Console
from runner.evidence.result import refused
from runner.guard.policy import Mode
from runner.session.hosts import DriverHosts

_STOPPING = "it was told to stop"


def serve(
    address: str,
    queue: str | None,
    jobs: int,
    project: Project,
    make_hosts: Callable[[], DriverHosts],
) -> None:
    with interrupts.handled():
        client = asyncio.run(connect(address))
        with interrupts.held():
            asyncio.run(
                _RowActivities(client, project, make_hosts).serve(address, queue_named(queue), jobs)
            )


class _RowActivities:
    def __init__(
        self, client: Client, project: Project, make_hosts: Callable[[], DriverHosts]
    ) -> None:
        self._client = client
        self._project = project
        self._make_hosts = make_hosts
        self._validator = RequestValidator(project)
        self._idle: list[RowProcess] = []
        self._in_hand: set[asyncio.Task[RowReport | None]] = set()
        self._say = Console().say

    async def serve(self, address: str, queue: str, jobs: int) -> None:
        # Each row in hand keeps a thread waiting on its process.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(jobs + 2))
        self._idle = [RowProcess(self._make_hosts) for _ in range(jobs)]
        activity_worker = Worker(
            self._client,
            task_queue=queue,
            activities=[self.run],
            max_concurrent_activities=jobs,
            build_id=WORKFLOW,
        )
        workers = [activity_worker, workflow_host(self._client, queue)]
        running = [asyncio.create_task(worker.run()) for worker in workers]
        self._say((f'worker {own_name()} takes rows from "{queue}" at {address}', "bold"))
        try:
            while not interrupts.received.is_set() and not any(task.done() for task in running):
                await asyncio.wait(running, timeout=0.1)
            for task in running:
                if task.done() and isinstance(error := task.exception(), Exception):
                    raise unreachable(address, error)
        finally:
            # This cancels the rows in hand. With the server away, it would wait for ever.
            stopping = [asyncio.create_task(worker.shutdown()) for worker in workers]
            if self._in_hand:
                await asyncio.wait(self._in_hand)
            await asyncio.wait(stopping, timeout=GRACE_SECONDS / 4)
            await asyncio.gather(
                *(asyncio.to_thread(row_process.close) for row_process in self._idle)
            )

    @activity.defn(name=ACTIVITY)
    async def run(self, request: RowRequest) -> RowReport | None:
        """None if the row was not started, so that the sender may submit it again."""
        if interrupts.received.is_set():
            return None
        lease = Lease(self._client, request.patience)
        keeping = asyncio.create_task(lease.keep())
        work = asyncio.create_task(self._report(request, lease))
        self._in_hand.add(work)
        while not work.done():
            try:
                await asyncio.wait([work])
            except asyncio.CancelledError:
                lease.end(_STOPPING if interrupts.received.is_set() else CANCELLED)
        keeping.cancel()
        self._in_hand.remove(work)
        return work.result()

    async def _report(self, request: RowRequest, lease: Lease) -> RowReport | None:
        try:
            assignment = await asyncio.to_thread(self._assignment, request)
        except RunnerError as error:
            error.message = f"the worker {own_name()} refused it: {error.message}"
            finished = JobResult(index=0, result=refused(error), seconds=0)
        else:
            attempt = Attempt(self._client, lease)
            if not await attempt.take(assignment.job):
                return None
            row_process = self._idle_process()
            finished = await attempt.run(assignment, row_process)
            if lease.why:
                await asyncio.to_thread(row_process.close)
            else:
                self._idle.append(row_process)
        self._tell(request, finished)
        return RowReport.of(finished)

    def _assignment(self, request: RowRequest) -> Assignment:
        plan = self._validator.plan_for(request)
        job = Job(
            index=0,
            label=request.label,
            recipe=Path(shown(plan.path)),
            given=self._validator.given(request, plan),
            row={},
            out=self._project.make_state() / "runs" / new_run_id(),
        )
        options = Options(
            screens=Screens(request.screens),
            frozen=request.frozen,
            model=request.model,
            answers=tuple((step_id, answer) for step_id, answer in request.answers),
            mode=Mode(request.mode),
            batch=request.batch,
        )
        return Assignment(job, options, {each.path: each.source for each in plan.with_used()})

    def _idle_process(self) -> RowProcess:
        while self._idle:
            if (row_process := self._idle.pop()).process.is_alive():
                return row_process
            row_process.close()
        return RowProcess(self._make_hosts)

    def _tell(self, request: RowRequest, finished: JobResult) -> None:
        result, took = finished.result, format_duration(finished.seconds)
        lines = [f"{finished.status:<11} {request.recipe}  {request.label}  {took}"]
        lines += str(result.error).splitlines() if result.error else []
        lines += [f"evidence: {shown(result.run_dir)}"] if result.error and result.run_dir else []
        self._say(("\n    ".join(lines), ""))

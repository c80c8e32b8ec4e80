"""One submission of one row: starts its workflow, and follows its history to the end."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from temporalio.api.common.v1 import Payloads
from temporalio.client import Client
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError

from runner.base import clock
from runner.base.errors import Problem, Status
from runner.batch.jobs import Job, JobResult
from runner.batch.temporal.connection import persistently
from runner.batch.temporal.messages import QuestionAnswer, RowClaimed, RowRequest, WorkflowResult
from runner.batch.temporal.questions import OpenQuestion, deliver, waiting_in
from runner.batch.temporal.workflow import RowWorkflow
from runner.evidence.result import Result

_log = logging.getLogger(__name__)

# How long a process that dies while it moves a workflow on holds that workflow up.
_TASK_TIMEOUT = timedelta(seconds=5)


class RowSubmission:
    def __init__(self, client: Client, job: Job, request: RowRequest, number: int) -> None:
        self.job, self.request, self.number = job, request, number
        self.taken: RowClaimed | None = None
        self.waiting: OpenQuestion | None = None
        self.started = False
        self._client = client
        self._row = client.get_workflow_handle(f"{request.batch}-{job.index + 1}-{number}")
        self._began = clock.now()
        self._seen = 0

    async def make(self, queue: str, changed: Callable[[], None]) -> JobResult | None:
        """None if no worker took it. Only then is it safe to submit the row again."""
        # The first try may have arrived though its answer did not.
        with suppress(WorkflowAlreadyStartedError):
            await persistently(
                lambda: self._client.start_workflow(
                    RowWorkflow.run,
                    self.request,
                    id=self._row.id,
                    task_queue=queue,
                    task_timeout=_TASK_TIMEOUT,
                    id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                )
            )
        self.started = True
        outcome = await persistently(lambda: self._follow(changed))
        if outcome and outcome.report:
            return self._located(outcome.report.finished(self.job.index))
        if outcome and outcome.broke and not self.taken:
            advice = "install the same version of recipe-runner on the sender and on every worker"
            return self.result_with(Status.INVALID, "a worker could not read the row", advice)
        if not self.taken:
            return None
        if outcome is None:
            return self.in_doubt("its workflow was ended from outside while a worker had it")
        last = [f"the last that it was about to send: {outcome.last_action}"]
        cause = "broke" if outcome.broke else "was lost"
        return self.in_doubt(f"its worker {cause}", *(last if outcome.last_action else ()))

    async def cancel(self) -> None:
        while not self.started:
            await asyncio.sleep(0.05)
        try:
            await persistently(self._row.cancel)
            if waiting := self.waiting:
                # A waiting worker seldom calls the server, but does so when its question ends.
                reply = QuestionAnswer(number=waiting.asking.number)
                await deliver(self._client, self._row.id, reply)
        except RPCError:
            _log.debug("the row could not be cancelled", exc_info=True)

    def in_doubt(self, cause: str, *hints: str) -> JobResult:
        return self.result_with(
            Status.UNCERTAIN,
            f"{cause}, so it may have acted, and is not sent again",
            *hints,
            "look in the application; any key that it held is listed by: recipe ledger",
        )

    def result_with(self, status: Status, message: str, *hints: str) -> JobResult:
        run_dir = Path(self.taken.run_dir) if self.taken else None
        result = Result(status=status, run_dir=run_dir, error=Problem(message, hints))
        seconds = clock.now() - self._began if self.taken else 0
        return self._located(JobResult(index=self.job.index, result=result, seconds=seconds))

    async def _follow(self, changed: Callable[[], None]) -> WorkflowResult | None:
        """None if the workflow was terminated, or cancelled before it began."""
        decode = self._client.data_converter.payload_converter.from_payloads
        payloads: Payloads
        async for event in self._row.fetch_history_events(wait_new_event=True):
            if event.HasField("workflow_execution_completed_event_attributes"):
                payloads = event.workflow_execution_completed_event_attributes.result
                outcome: WorkflowResult = decode(payloads.payloads, [WorkflowResult])[0]
                return outcome
            if event.event_id <= self._seen:
                continue
            if event.workflow_execution_signaled_event_attributes.signal_name == "taken":
                payloads = event.workflow_execution_signaled_event_attributes.input
                self.taken, self._began = decode(payloads.payloads, [RowClaimed])[0], clock.now()
                changed()
            elif event.HasField("workflow_properties_modified_event_attributes"):
                self.waiting = await waiting_in(self._client, self._row.id)
                changed()
            self._seen = event.event_id
        return None

    def _located(self, finished: JobResult) -> JobResult:
        result = finished.result
        if not (self.taken and result.error and result.run_dir):
            return finished
        place = f"its evidence is with the worker {self.taken.worker}, in {result.run_dir}"
        error = replace(result.error, hints=(*result.error.hints, place))
        return replace(finished, result=replace(result, error=error))

"""A worker's one attempt at one row: it relays between the server and the row's process."""

import asyncio
import logging
from dataclasses import replace

from temporalio import activity
from temporalio.client import Client, WorkflowUpdateFailedError
from temporalio.service import RPCError

from runner.base import clock
from runner.base.errors import Status
from runner.batch.jobs import Job, JobResult, lost
from runner.batch.temporal.connection import own_name, persistently
from runner.batch.temporal.lease import Lease
from runner.batch.temporal.messages import QuestionAnswer, QuestionAsked, RowClaimed
from runner.batch.temporal.row_process import Assignment, RowProcess, SendPermissionRequest
from runner.batch.temporal.workflow import RowWorkflow
from runner.batch.worker_process import GRACE_SECONDS

_log = logging.getLogger(__name__)


class Attempt:
    def __init__(self, client: Client, lease: Lease) -> None:
        info = activity.info()
        assert info.workflow_id
        self._row = client.get_workflow_handle(info.workflow_id, run_id=info.workflow_run_id)
        self._lease = lease

    async def take(self, job: Job) -> bool:
        """Tells the history who has the row. If that fails, the row must not be run."""
        taken = RowClaimed(own_name(), str(job.out))
        try:
            if await self._lease.permits(""):
                await self._row.signal(RowWorkflow.taken, taken)
                return True
        except RPCError:
            _log.debug("the row could not be claimed", exc_info=True)
        return False

    async def run(self, assignment: Assignment, row_process: RowProcess) -> JobResult:
        began = clock.now()
        helpers = [asyncio.create_task(self._stop_when_ended(row_process))]
        try:
            await asyncio.to_thread(row_process.send, assignment)
            while message := await asyncio.to_thread(row_process.receive):
                if isinstance(message, SendPermissionRequest):
                    await self._lease.permits(message.summary)
                    row_process.send(self._lease.why)
                elif isinstance(message, QuestionAsked):
                    # Aside, since the process may end while its question is open.
                    helpers.append(asyncio.create_task(self._relay(message, row_process)))
                else:
                    return self._explained(message)
        finally:
            for helper in helpers:
                helper.cancel()
        await asyncio.to_thread(row_process.close)
        cause = f"the process that ran it ended with code {row_process.process.exitcode}"
        return self._explained(lost(assignment.job, cause, clock.now() - began))

    async def _stop_when_ended(self, row_process: RowProcess) -> None:
        await self._lease.ended.wait()
        row_process.process.terminate()
        await asyncio.sleep(GRACE_SECONDS)
        row_process.process.kill()

    async def _relay(self, asking: QuestionAsked, row_process: RowProcess) -> None:
        async def ask() -> QuestionAnswer:
            # Under one ID, a second call waits on the first and does not ask again.
            reply: QuestionAnswer = await self._row.execute_update(
                "ask", asking, id=f"ask-{asking.number}", result_type=QuestionAnswer
            )
            return reply

        self._lease.wait()
        try:
            reply = await persistently(ask)
        except (RPCError, WorkflowUpdateFailedError) as error:
            complaint = f"Temporal did not keep the question: {error}"
            reply = QuestionAnswer(number=asking.number, complaint=complaint)
        if await self._lease.resume():
            row_process.send(reply)

    def _explained(self, finished: JobResult) -> JobResult:
        result, why = finished.result, self._lease.why
        if not (why and result.error and result.status in (Status.INTERRUPTED, Status.UNCERTAIN)):
            return finished
        error = replace(result.error, hints=(*result.error.hints, f"the worker stopped: {why}"))
        return replace(finished, result=replace(result, error=error))

"""A worker's one attempt at one row: between the server on one side and a slot on the other."""

import asyncio
from contextlib import suppress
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


class Attempt:
    def __init__(self, client: Client, lease: Lease) -> None:
        info = activity.info()
        assert info.workflow_id
        self._row = client.get_workflow_handle(info.workflow_id, run_id=info.workflow_run_id)
        self._lease = lease

    async def take(self, job: Job) -> bool:
        """Tells the history who has the row. If that fails, the row must not be run."""
        taken = RowClaimed(own_name(), str(job.out))
        with suppress(RPCError):
            if await self._lease.permits(""):
                await self._row.signal(RowWorkflow.taken, taken)
                return True
        return False

    async def run(self, assignment: Assignment, slot: RowProcess) -> JobResult:
        began = clock.now()
        helpers = [asyncio.create_task(self._stop_when_ended(slot))]
        try:
            await asyncio.to_thread(slot.send, assignment)
            while message := await asyncio.to_thread(slot.receive):
                if isinstance(message, SendPermissionRequest):
                    await self._lease.permits(message.summary)
                    slot.send(self._lease.why)
                elif isinstance(message, QuestionAsked):
                    # Aside, since the slot may end while its question is open.
                    helpers.append(asyncio.create_task(self._relay(message, slot)))
                else:
                    return self._explained(message)
        finally:
            for helper in helpers:
                helper.cancel()
        await asyncio.to_thread(slot.close)
        cause = f"the process that ran it ended with code {slot.process.exitcode}"
        return self._explained(lost(assignment.job, cause, clock.now() - began))

    async def _stop_when_ended(self, slot: RowProcess) -> None:
        await self._lease.ended.wait()
        slot.process.terminate()
        await asyncio.sleep(GRACE_SECONDS)
        slot.process.kill()

    async def _relay(self, asking: QuestionAsked, slot: RowProcess) -> None:
        async def ask() -> QuestionAnswer:
            # Under one ID, a second call waits on the first and does not ask again.
            reply: QuestionAnswer = await self._row.execute_update(
                "ask", asking, id=f"ask-{asking.number}", result_type=QuestionAnswer
            )
            return reply

        try:
            reply = await persistently(ask)
        except (RPCError, WorkflowUpdateFailedError) as error:
            complaint = f"Temporal did not keep the question: {error}"
            reply = QuestionAnswer(number=asking.number, complaint=complaint)
        slot.send(reply)

    def _explained(self, finished: JobResult) -> JobResult:
        result, why = finished.result, self._lease.why
        if not (why and result.error and result.status in (Status.INTERRUPTED, Status.UNCERTAIN)):
            return finished
        error = replace(result.error, hints=(*result.error.hints, f"the worker stopped: {why}"))
        return replace(finished, result=replace(result, error=error))

"""The workflow of one row: one attempt at one activity, and the question that it has open."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from temporalio import exceptions, workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from runner.batch.temporal.messages import (
    QuestionAnswer,
    QuestionAsked,
    RowClaimed,
    RowReport,
    RowRequest,
    WorkflowResult,
)

WORKFLOW = "RecipeRow"
ACTIVITY = "RunRecipe"
# The memo that holds the open question, where it can be read with no worker's help.
QUESTION = "question"
# Temporal wants a limit. A row's own are its steps' timeouts and its worker's heartbeat.
_LONGEST_RUN = timedelta(days=365)


@workflow.defn(name=WORKFLOW)
class RowWorkflow:
    def __init__(self) -> None:
        self._open: int | None = None
        self._reply: QuestionAnswer | None = None

    @workflow.run
    async def run(self, request: RowRequest) -> WorkflowResult:
        patience = timedelta(seconds=request.patience)
        # A submission lapses, so that a killed sender's row does not run days later.
        left = patience - (workflow.now() - workflow.info().workflow_start_time)
        if left < timedelta(seconds=1):
            return WorkflowResult()
        try:
            report = await workflow.execute_activity(
                ACTIVITY,
                request,
                result_type=RowReport | None,  # type: ignore[arg-type]
                retry_policy=RetryPolicy(maximum_attempts=1),
                schedule_to_start_timeout=left,
                start_to_close_timeout=_LONGEST_RUN,
                heartbeat_timeout=patience,
                cancellation_type=workflow.ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
            )
        except exceptions.ActivityError as error:
            cause = error.cause
            if isinstance(cause, exceptions.TimeoutError):
                return WorkflowResult(last_action="".join(cause.last_heartbeat_details))
            return WorkflowResult(broke=isinstance(cause, exceptions.ApplicationError))
        return WorkflowResult(report=report)

    @workflow.signal
    def taken(self, _: RowClaimed) -> None:
        """The sender reads it in the history."""

    @workflow.update(unfinished_policy=workflow.HandlerUnfinishedPolicy.ABANDON)
    async def ask(self, asking: QuestionAsked) -> QuestionAnswer:
        self._open, self._reply = asking.number, None
        workflow.upsert_memo({QUESTION: asking})
        with suppress(asyncio.TimeoutError):
            await workflow.wait_condition(lambda: self._open is None, timeout=asking.seconds)
        self._open = None
        workflow.upsert_memo({QUESTION: None})
        return self._reply or QuestionAnswer(number=asking.number)

    @workflow.update
    def answer(self, reply: QuestionAnswer) -> bool:
        """The first answer counts. False if that question is no longer open."""
        if reply.number != self._open:
            return False
        self._open, self._reply = None, reply
        return True


def workflow_host(client: Client, queue: str) -> Worker:
    """The sender runs one too, so that it hears of a lost row even when no worker is left."""
    return Worker(
        client,
        task_queue=queue,
        workflows=[RowWorkflow],
        workflow_runner=UnsandboxedWorkflowRunner(),
        # A cached workflow would be tied to this process, and wait for it after its death.
        max_cached_workflows=0,
        build_id=WORKFLOW,
    )

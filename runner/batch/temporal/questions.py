"""The questions that wait in rows' workflows, and how they are answered from any machine."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from temporalio.client import Client, WorkflowUpdateFailedError
from temporalio.service import RPCError, RPCStatusCode

from runner.base.errors import Invalid
from runner.base.project import user_name
from runner.batch.temporal.connection import CALL_SECONDS, connect, persistently, unreachable
from runner.batch.temporal.messages import QuestionAnswer, QuestionAsked
from runner.batch.temporal.workflow import QUESTION, WORKFLOW, RowWorkflow

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    workflow_id: str
    asking: QuestionAsked

    @property
    def id(self) -> str:
        """Names one question, so that a late answer can never meet the row's next one."""
        return f"{self.workflow_id}.{self.asking.number}"

    def to_json(self) -> dict[str, object]:
        asking = self.asking
        about = {"row": asking.label, "step": asking.step_id, "question": asking.text}
        return {"id": self.id, **about, "kind": asking.kind, "choices": asking.choices}


async def waiting_in(client: Client, workflow_id: str) -> OpenQuestion | None:
    try:
        row = await client.get_workflow_handle(workflow_id).describe()
    except RPCError as error:
        if error.status in (RPCStatusCode.NOT_FOUND, RPCStatusCode.INVALID_ARGUMENT):
            return None
        raise
    # With no activity, the worker that asked has been lost.
    if row.workflow_type != WORKFLOW or not row.raw_description.pending_activities:
        return None
    asking = (
        None if row.close_time else await row.memo_value(QUESTION, None, type_hint=QuestionAsked)
    )
    return OpenQuestion(workflow_id, asking) if asking else None


async def deliver(client: Client, workflow_id: str, reply: QuestionAnswer) -> bool:
    """False if that question is no longer open."""
    row = client.get_workflow_handle(workflow_id)
    try:
        return await persistently(lambda: row.execute_update(RowWorkflow.answer, reply))
    except WorkflowUpdateFailedError:
        return False
    except RPCError as error:
        if error.status == RPCStatusCode.NOT_FOUND:
            return False
        raise


def list_waiting(address: str) -> list[OpenQuestion]:
    async def look(client: Client) -> list[OpenQuestion]:
        query = f"WorkflowType = '{WORKFLOW}' AND ExecutionStatus = 'Running'"
        rows = sorted([(row.start_time, row.id) async for row in client.list_workflows(query)])
        found = await asyncio.gather(*(waiting_in(client, name) for _, name in rows))
        return [waiting for waiting in found if waiting]

    return _at(address, look)


def answer(address: str, question_id: str, text: str) -> tuple[OpenQuestion, str]:
    """The question, and the answer as it was understood."""
    gone = Invalid(
        f'no question "{question_id}" is waiting; it may have been answered, or its row has ended',
        f"list those that are with: recipe answer --temporal {address}",
    )

    async def give(client: Client) -> tuple[OpenQuestion, str]:
        waiting = await waiting_in(client, question_id.rpartition(".")[0])
        if waiting is None or waiting.id != question_id:
            raise gone
        asking = waiting.asking
        understood = asking.question.understand(text)
        if understood is None:
            raise Invalid(f"the answer must be one of: {', '.join(asking.choices) or 'yes, no'}")
        reply = QuestionAnswer(number=asking.number, answer=understood, by=user_name())
        if not await deliver(client, waiting.workflow_id, reply):
            raise gone
        return waiting, understood

    return _at(address, give)


def _at(address: str, work: Callable[[Client], Awaitable[T]]) -> T:
    async def visit() -> T:
        client = await connect(address)
        try:
            return await asyncio.wait_for(work(client), CALL_SECONDS)
        except (RPCError, TimeoutError) as error:
            raise unreachable(address, error) from error

    return asyncio.run(visit())

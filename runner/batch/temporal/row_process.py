"""The process in which a worker runs its rows, and which keeps its browser and desktop."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from runner.base.clock import Deadline
from runner.base.errors import NeedsHuman, RunnerError, Status
from runner.batch.jobs import Job, JobResult, do_job
from runner.batch.temporal.messages import QuestionAnswer, QuestionAsked
from runner.batch.worker_process import GRACE_SECONDS, compiled_from, start_child
from runner.engine.options import Options
from runner.evidence.events import Event, Intent
from runner.human.questions import Question
from runner.session.hosts import DriverHosts

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Assignment:
    job: Job
    options: Options
    # The texts that were validated.
    sources: Mapping[Path, str]


@dataclass(frozen=True, slots=True)
class SendPermissionRequest:
    """Answered with why the action must not be sent, or with nothing."""

    summary: str


class Stopped(RunnerError):
    status = Status.INTERRUPTED


class RowProcess:
    """After an Assignment, `receive` gives any requests and questions, and then a JobResult."""

    def __init__(self, make_hosts: Callable[[], DriverHosts]) -> None:
        self.process, self._pipe = start_child(_run, make_hosts)

    def send(self, message: object) -> None:
        # If the process has died, receiving finds that out.
        try:
            self._pipe.send(message)
        except OSError:
            _log.debug("the row's process takes no messages", exc_info=True)

    def receive(self) -> SendPermissionRequest | QuestionAsked | JobResult | None:
        """None if the process has died."""
        try:
            message: SendPermissionRequest | QuestionAsked | JobResult = self._pipe.recv()
        except (EOFError, OSError):
            return None
        return message

    def close(self) -> None:
        self._pipe.close()
        self.process.join(GRACE_SECONDS)
        self.process.kill()
        self.process.join()


class _WorkerChannel:
    """One run's way to the worker: a listener to its events, and the prompter for its questions."""

    name = "temporal"

    def __init__(self, pipe: Connection, label: str) -> None:
        self._pipe = pipe
        self._label = label
        self._asked = 0

    def __call__(self, event: Event) -> None:
        if not isinstance(event, Intent) or event.repeatable:
            return
        if why := self._exchange(SendPermissionRequest(event.summary)):
            raise Stopped(f"{event.summary} was held back, since {why}")

    def ask(self, question: Question, deadline: Deadline | None) -> str | None:
        self._asked += 1
        asking = QuestionAsked(
            number=self._asked,
            label=self._label,
            text=question.text,
            kind=question.kind,
            step_id=question.id,
            choices=question.choices,
            seconds=deadline.remaining if deadline else None,
        )
        reply: QuestionAnswer = self._exchange(asking)
        if reply.complaint:
            raise NeedsHuman(reply.complaint)
        return None if reply.answer is None else question.understand(reply.answer)

    def _exchange(self, message: object) -> Any:
        try:
            self._pipe.send(message)
            return self._pipe.recv()
        except (EOFError, OSError) as error:
            raise Stopped("the worker has ended") from error


def _run(assignment: Assignment, pipe: Connection, hosts: DriverHosts) -> JobResult:
    job = assignment.job
    plan = compiled_from(job.recipe, tuple(assignment.sources.items()))
    channel = _WorkerChannel(pipe, job.label)
    return do_job(job, plan, replace(assignment.options, prompter=channel), hosts, [channel])

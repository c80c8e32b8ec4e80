"""The process in which a worker runs its rows, and which keeps its browser and desktop."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from runner import clock
from runner.batch.jobs import Finished, Job
from runner.batch.temporal.messages import Asking, Reply
from runner.clock import Deadline
from runner.engine import interrupts
from runner.engine.hosts import Hosts
from runner.engine.options import Options
from runner.engine.session import execute
from runner.errors import NeedsHuman, RunnerError, Status
from runner.evidence.events import Event, Intent
from runner.language.compiler import compile_file
from runner.language.plan import Plan
from runner.people.questions import Question

GRACE_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Assignment:
    job: Job
    options: Options
    # The texts that were admitted, so that an edit in mid-batch cannot reach some rows only.
    sources: Mapping[Path, str]


@dataclass(frozen=True, slots=True)
class Intention:
    """Answered with why the action must not be sent, or with nothing."""

    summary: str


class Stopped(RunnerError):
    status = Status.INTERRUPTED


class Slot:
    """After an Assignment, `receive` gives any Intentions and Askings, and then a Finished."""

    def __init__(self, make_hosts: Callable[[], Hosts]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, make_hosts))
        self.process.start()
        theirs.close()

    def send(self, message: object) -> None:
        # If the process has died, receiving finds that out.
        with suppress(OSError):
            self._pipe.send(message)

    def receive(self) -> Intention | Asking | Finished | None:
        """None if the process has died."""
        try:
            message: Intention | Asking | Finished = self._pipe.recv()
        except (EOFError, OSError):
            return None
        return message

    def close(self) -> None:
        self._pipe.close()
        self.process.join(GRACE_SECONDS)
        self.process.kill()
        self.process.join()


class _Line:
    """One run's way to the worker: both a listener to its events and the route of its questions."""

    name = "temporal"

    def __init__(self, pipe: Connection, label: str) -> None:
        self._pipe = pipe
        self._label = label
        self._asked = 0
        self.committed = False

    def __call__(self, event: Event) -> None:
        if isinstance(event, Intent) and not event.repeatable:
            if why := self._exchange(Intention(event.summary)):
                raise Stopped(f"{event.summary} was held back, since {why}")
            self.committed |= event.commit

    def ask(self, question: Question, deadline: Deadline | None) -> str | None:
        self._asked += 1
        asking = Asking(
            number=self._asked,
            label=self._label,
            text=question.text,
            kind=question.kind,
            step_id=question.id,
            choices=question.choices,
            seconds=deadline.remaining if deadline else None,
        )
        reply: Reply = self._exchange(asking)
        if reply.complaint:
            raise NeedsHuman(reply.complaint)
        return None if reply.answer is None else question.understand(reply.answer)

    def _exchange(self, message: object) -> Any:
        try:
            self._pipe.send(message)
            return self._pipe.recv()
        except (EOFError, OSError):
            raise Stopped("the worker has ended") from None


def _serve(pipe: Connection, make_hosts: Callable[[], Hosts]) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with (
        suppress(EOFError, OSError, KeyboardInterrupt),
        interrupts.handled(),
        make_hosts() as hosts,
    ):
        while not interrupts.received.is_set():
            finished = _run(pipe.recv(), pipe, hosts)
            with interrupts.held():
                pipe.send(finished)


def _run(assignment: Assignment, pipe: Connection, hosts: Hosts) -> Finished:
    job, began = assignment.job, clock.now()
    plan = _compiled(job.recipe, tuple(assignment.sources.items()))
    line = _Line(pipe, job.label)
    options = replace(assignment.options, out=job.out, route=line)
    result = execute(plan, job.given, options, hosts, listeners=[line])
    skipped = result.status is Status.PASSED and bool(result.skipped) and not line.committed
    return Finished(index=job.index, result=result, seconds=clock.now() - began, skipped=skipped)


@lru_cache(maxsize=8)
def _compiled(recipe: Path, sources: tuple[tuple[Path, str], ...]) -> Plan:
    return compile_file(recipe, read=lambda path: dict(sources)[path].encode())


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)

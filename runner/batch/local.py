"""Crews on this machine: this process alone, or several that each keep a browser and a desktop."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from runner import clock
from runner.batch.jobs import Finished, Job, do_job, lost
from runner.clock import Deadline
from runner.engine import interrupts
from runner.engine.hosts import Hosts
from runner.engine.options import Options
from runner.language.compiler import compile_file
from runner.language.plan import Plan
from runner.people.questions import Question

_GRACE_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Alone:
    plans: Mapping[Path, Plan]
    options: Options
    hosts: Hosts

    def work(self, jobs: Iterator[Job]) -> Iterator[Finished]:
        for job in jobs:
            yield do_job(
                job, self.plans[job.recipe], replace(self.options, out=job.out), self.hosts
            )


@dataclass
class _Worker:
    process: BaseProcess
    pipe: Connection
    job: Job | None = None
    began: float = 0


class Processes:
    """A worker that dies is replaced. Its job is reported as lost, and never handed on."""

    def __init__(
        self,
        plans: Mapping[Path, Plan],
        options: Options,
        make_hosts: Callable[[], Hosts],
        size: int,
    ) -> None:
        # Workers compile these texts, so that an edit in mid-batch cannot reach some rows only.
        sources = {each.path: each.source for plan in plans.values() for each in plan.with_used()}
        self._route = options.route
        route_name = options.route.name if options.route else None
        self._arguments = sources, replace(options, route=None), route_name, make_hosts
        self._size = size
        self._workers: list[_Worker] = []

    def work(self, jobs: Iterator[Job]) -> Iterator[Finished]:
        try:
            while True:
                try:
                    with interrupts.held():
                        self._hand_out(jobs)
                    if not any(worker.job for worker in self._workers):
                        return
                    yield from self._listen()
                except KeyboardInterrupt:
                    pass
        finally:
            with interrupts.held():
                self._dismiss()

    def _hand_out(self, jobs: Iterator[Job]) -> None:
        while sum(1 for worker in self._workers if worker.job) < self._size:
            job = next(jobs, None)
            if job is None:
                break
            worker = next((each for each in self._workers if not each.job), None) or self._hire()
            worker.job, worker.began = job, clock.now()
            # If the worker has died, listening finds that out.
            with suppress(OSError):
                worker.pipe.send(job)
        if interrupts.received.is_set():
            for worker in self._workers:
                worker.process.terminate()

    def _listen(self) -> Iterator[Finished]:
        busy = {worker.pipe: worker for worker in self._workers if worker.job}
        for pipe in wait(list(busy)):
            worker = busy[pipe]  # type: ignore[index]
            with interrupts.held():
                message = self._receive(worker)
                if isinstance(message, Finished):
                    worker.job = None
                    yield message
                    continue
            self._relay(worker, *message)

    def _receive(self, worker: _Worker) -> Any:
        assert worker.job
        try:
            return worker.pipe.recv()
        except (EOFError, OSError):
            worker.process.join(_GRACE_SECONDS)
            self._workers.remove(worker)
            cause = f"the process that ran it ended with code {worker.process.exitcode}"
            return lost(worker.job, cause, clock.now() - worker.began)

    def _relay(
        self, worker: _Worker, question: Question, picture: bytes | None, seconds: float | None
    ) -> None:
        """Questions come here one at a time, since there is one terminal."""
        assert self._route and worker.job
        text = f"{worker.job.label}: {question.text}"
        deadline = None if seconds is None else Deadline.after(seconds)
        answer = self._route.ask(replace(question, text=text, picture=lambda: picture), deadline)
        with suppress(OSError):
            worker.pipe.send(answer)

    def _hire(self) -> _Worker:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, *self._arguments))
        process.start()
        theirs.close()
        self._workers.append(_Worker(process, ours))
        return self._workers[-1]

    def _dismiss(self) -> None:
        for worker in self._workers:
            worker.pipe.close()
            if worker.job:
                worker.process.terminate()
        for worker in self._workers:
            worker.process.join(_GRACE_SECONDS)
            worker.process.kill()


@dataclass
class _ThroughParent:
    name: str
    pipe: Connection

    def ask(self, question: Question, deadline: Deadline | None) -> str | None:
        portable = replace(question, picture=bytes)
        try:
            self.pipe.send((portable, question.picture(), deadline and deadline.remaining))
            answer: str | None = self.pipe.recv()
        except (EOFError, OSError):
            return None
        return answer


def _serve(
    pipe: Connection,
    sources: Mapping[Path, str],
    options: Options,
    route_name: str | None,
    make_hosts: Callable[[], Hosts],
) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    options = replace(options, route=_ThroughParent(route_name, pipe) if route_name else None)
    plans: dict[Path, Plan] = {}
    with (
        suppress(EOFError, OSError, KeyboardInterrupt),
        interrupts.handled(),
        make_hosts() as hosts,
    ):
        while not interrupts.received.is_set():
            job: Job = pipe.recv()
            if job.recipe not in plans:
                plans[job.recipe] = compile_file(job.recipe, read=lambda p: sources[p].encode())
            finished = do_job(job, plans[job.recipe], replace(options, out=job.out), hosts)
            with interrupts.held():
                pipe.send(finished)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)

"""The sender, as the batch sees it. Its thread keeps the records and the terminal."""

import asyncio
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from queue import SimpleQueue

from runner.base.clock import Deadline
from runner.base.errors import NeedsHuman
from runner.base.project import user_name
from runner.batch.jobs import Job, JobResult
from runner.batch.planning import Batch
from runner.batch.temporal.connection import connect
from runner.batch.temporal.dispatch import Destination, Dispatch
from runner.batch.temporal.messages import QuestionAnswer
from runner.batch.temporal.questions import OpenQuestion, deliver
from runner.batch.temporal.queues import queue_named
from runner.batch.temporal.requests import RowRequestBuilder
from runner.engine import interrupts
from runner.engine.options import Options
from runner.evidence.console import Console
from runner.human.questions import Prompter

_log = logging.getLogger(__name__)


class _QuestionClosed(BaseException):
    """The question on the terminal is no longer open."""


class TemporalExecutor:
    def __init__(
        self, address: str, batch: Batch, options: Options, queue: str | None, most: int | None
    ) -> None:
        requests = RowRequestBuilder(batch, options)
        self._to = Destination(asyncio.run(connect(address)), address, queue_named(queue))
        self._dispatch = Dispatch(self._to, requests, most, self._hear)
        self._prompter = options.prompter
        self._answers = options.answers_left
        # Ends with None, or with what stopped the batch.
        self._news: SimpleQueue[JobResult | OpenQuestion | str | Exception | None] = SimpleQueue()
        self._open: set[str] = set()
        self._on_prompter: str | None = None
        self._loop: asyncio.AbstractEventLoop

    def work(self, jobs: Iterator[Job]) -> Iterator[JobResult]:
        thread = threading.Thread(target=self._dispatch_all, args=[jobs], daemon=True)
        # A signal reaches the rows through `interrupts.received`, and each still has its result.
        with interrupts.held(), self._interruptible():
            thread.start()
            try:
                while (news := self._news.get()) is not None:
                    if isinstance(news, Exception):
                        raise news
                    if isinstance(news, JobResult):
                        yield news
                    elif isinstance(news, OpenQuestion):
                        self._attend(news)
                    else:
                        Console().say((news, "yellow"))
            finally:
                self._dispatch.abandoned = True
                thread.join()

    def _dispatch_all(self, jobs: Iterator[Job]) -> None:
        try:
            with asyncio.Runner() as runner:
                self._loop = runner.get_loop()
                runner.run(self._dispatch.run(jobs))
        except Exception as error:
            self._news.put(error)
        else:
            self._news.put(None)

    def _hear(self, news: JobResult | str | list[OpenQuestion]) -> None:
        """On the event loop's thread."""
        if not isinstance(news, list):
            self._news.put(news)
            return
        known, self._open = self._open, {waiting.id for waiting in news}
        for waiting in news:
            if waiting.id not in known:
                self._news.put(waiting)
        if sys.platform != "win32" and self._prompt_is_stale():
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR1)

    def _attend(self, waiting: OpenQuestion) -> None:
        if waiting.id not in self._open or interrupts.received.is_set():
            return
        question, reply = (
            waiting.asking.question,
            QuestionAnswer(number=waiting.asking.number, by="--answer"),
        )
        try:
            if (answer := self._answers.take(question, also=question)) is None:
                if self._prompter is None:
                    command = f"recipe answer --temporal {self._to.address} {waiting.id} ANSWER"
                    asked = f"{waiting.asking.label} asks: {waiting.asking.text}"
                    Console().say((f"{asked}\n  answer with: {command}", "yellow"))
                    return
                answer, reply = self._ask(self._prompter, waiting), replace(reply, by=user_name())
            reply = replace(reply, answer=answer)
        except NeedsHuman as error:
            reply = replace(reply, complaint=error.message)
        except _QuestionClosed:
            Console().say(("\n    that question is no longer open", "dim"))
            return
        # The loop has closed if the batch ended meanwhile.
        try:
            self._loop.call_soon_threadsafe(self._deliver, waiting, reply)
        except RuntimeError:
            _log.debug("an answer came after the batch had ended", exc_info=True)

    def _deliver(self, waiting: OpenQuestion, reply: QuestionAnswer) -> None:
        self._dispatch.in_background(deliver(self._to.client, waiting.workflow_id, reply))

    def _ask(self, prompter: Prompter, waiting: OpenQuestion) -> str | None:
        asking = waiting.asking
        question = replace(asking.question, text=f"{asking.label}: {asking.text}")
        deadline = None if asking.seconds is None else Deadline.after(asking.seconds)
        try:
            self._on_prompter = waiting.id
            self._drop_stale_prompt()
            return prompter.ask(question, deadline)
        finally:
            self._on_prompter = None

    def _prompt_is_stale(self) -> bool:
        asked = self._on_prompter
        return asked is not None and (asked not in self._open or interrupts.received.is_set())

    def _drop_stale_prompt(self, *_: object) -> None:
        if self._prompt_is_stale():
            self._on_prompter = None
            raise _QuestionClosed

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        """A prompter blocks until it is answered, and only a signal can call it back."""
        if sys.platform == "win32":
            yield
            return
        before = signal.signal(signal.SIGUSR1, self._drop_stale_prompt)
        try:
            yield
        finally:
            signal.signal(signal.SIGUSR1, before)

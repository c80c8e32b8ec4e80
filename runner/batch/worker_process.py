"""The life of a process that runs one job after another, on one browser and one desktop."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from runner.batch.jobs import JobResult
from runner.engine import interrupts
from runner.language.plan import Plan
from runner.session.compiling import compile_file
from runner.session.hosts import DriverHosts

_log = logging.getLogger(__name__)

GRACE_SECONDS = 20
Work = Callable[[Any, Connection, DriverHosts], JobResult]


def start_child(
    work: Work, make_hosts: Callable[[], DriverHosts]
) -> tuple[BaseProcess, Connection]:
    """The child does `work` with each message that it is sent, and sends back how that ended."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, work, make_hosts))
    process.start()
    theirs.close()
    return process, ours


@lru_cache(maxsize=8)
def compiled_from(recipe: Path, sources: tuple[tuple[Path, str], ...]) -> Plan:
    """From texts and not from files, so that an edit in mid-batch cannot reach some rows only."""
    return compile_file(recipe, read=lambda path: dict(sources)[path].encode())


def _serve(pipe: Connection, work: Work, make_hosts: Callable[[], DriverHosts]) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt), interrupts.handled(), make_hosts() as hosts:
        while not interrupts.received.is_set():
            try:
                message = pipe.recv()
            except (EOFError, OSError):
                # The parent closes the pipe when it has no more work.
                return
            finished = work(message, pipe, hosts)
            with interrupts.held():
                _send_result(pipe, finished)


def _send_result(pipe: Connection, finished: JobResult) -> None:
    try:
        pipe.send(finished)
    except OSError:
        _log.debug("the parent has ended; the result is in the run's folder", exc_info=True)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)

"""Ending a run that the CI system has given up on.

In a container, neither a step's timeout nor a cancel reaches the program. So the run keeps its own
time, and watches for a file by which a later step asks it to stop. It holds a lock while it lives,
by which that step knows that the ledger will change no more.
"""

import fcntl
import multiprocessing
import os
import signal
import threading
import time

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.ci.job import FOLDER
from runner.evidence.console import Console

_LOCK, _STOP = FOLDER / "running", FOLDER / "stop"
# For the run's records and its `on_end`. GitHub gives a cancelled job five minutes in all.
_SECONDS_TO_TIDY = 60
_SECONDS_TO_SAY_WHY = 2
_SECONDS_BETWEEN_LOOKS = 0.1


def end_in_time(seconds: float) -> None:
    """Makes this process the job's run, to be stopped after `seconds` or by `stop_run`."""
    # Never closed: the system frees the lock when the process ends, however it ends.
    fcntl.flock(os.open(_LOCK, os.O_CREAT | os.O_RDWR), fcntl.LOCK_EX)
    if _STOP.exists():
        raise KeyboardInterrupt
    threading.Thread(target=_watch, args=[seconds, threading.get_ident()], daemon=True).start()


def stop_run() -> None:
    """Returns once the job's run has ended, and none can begin."""
    _STOP.touch()
    deadline = Deadline.after(_SECONDS_TO_TIDY + 15)
    with _LOCK.open("a") as lock:
        while True:
            try:
                return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                if deadline.passed:
                    raise Unavailable(
                        "the run did not stop, so its ledger cannot be kept",
                        "see that its process has ended, then look in the application",
                    ) from error
                time.sleep(_SECONDS_BETWEEN_LOOKS)


def _watch(seconds: float, main_thread: int) -> None:
    deadline = Deadline.after(seconds)
    while not (deadline.passed or _STOP.exists()):
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    # Before the signal, since the run may end at once.
    _say_why(f"its timeout of {deadline} ran out" if deadline.passed else "its job is ending")
    # Sent to the process, it may come to this thread, and leave the main one waiting.
    signal.pthread_kill(main_thread, signal.SIGTERM)
    time.sleep(_SECONDS_TO_TIDY)
    for worker in multiprocessing.active_children():
        worker.kill()
    os.kill(os.getpid(), signal.SIGKILL)


def _say_why(why: str) -> None:
    """On a thread of its own, since writing blocks if nobody reads the abandoned step's output."""
    notice = (f"stopping the run, as {why}", "yellow")
    saying = threading.Thread(target=lambda: Console().say(notice), daemon=True)
    saying.start()
    saying.join(_SECONDS_TO_SAY_WHY)

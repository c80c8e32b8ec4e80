"""Turns the signals that end a process into one KeyboardInterrupt, so that it can tidy up."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
# Set once a signal has come, even if it ended a run as `uncertain`. Start no further run then.
received = threading.Event()
_holding = False


def _interrupt(number: int, _: object) -> None:
    first = not received.is_set()
    received.set()
    if first and not _holding:
        raise KeyboardInterrupt


@contextmanager
def handled() -> Iterator[None]:
    """Only the first signal raises; later ones would cut the tidying short."""
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is _interrupt
    ):
        yield
        return
    received.clear()
    before = {number: signal.getsignal(number) for number in _SIGNALS}
    for number, handler in before.items():
        # nohup ignores SIGHUP on purpose.
        if handler is not signal.SIG_IGN or number == signal.SIGINT:
            signal.signal(number, _interrupt)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def held() -> Iterator[None]:
    """For the end of a run, when there is nothing left to interrupt but the records."""
    global _holding
    before, _holding = _holding, True
    try:
        yield
    finally:
        _holding = before

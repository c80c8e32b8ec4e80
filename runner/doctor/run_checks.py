"""The slow trials run side by side, and are told in a fixed order."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import TypeVar

from runner.apps import APP_KINDS
from runner.doctor.services import look_for_extras, try_ledger, try_model
from runner.drivers.findings import Finding

T = TypeVar("T")


def examine() -> Iterator[Finding]:
    kinds = [_begun(kind.diagnose) for kind in APP_KINDS.values()]
    model, ledger = _begun(try_model), _begun(try_ledger)
    for findings in kinds:
        yield from findings.result()
    yield model.result()
    yield ledger.result()
    yield from look_for_extras()


def _begun(trial: Callable[[], T]) -> Future[T]:
    """On a daemon thread, so that Ctrl+C does not wait for it."""
    future: Future[T] = Future()

    def work() -> None:
        try:
            future.set_result(trial())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future

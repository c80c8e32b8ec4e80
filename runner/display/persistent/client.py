"""Starting, using and stopping the persistent desktop."""

import fcntl
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from runner.base import clock, settings
from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.display import daemon_protocol
from runner.display.daemon_protocol import DaemonStatus
from runner.display.factory import open_desktop
from runner.process.supervisor import Supervisor

_PATIENCE = 60


class NotRunning(Unavailable):
    def __init__(self) -> None:
        super().__init__("no persistent desktop is running", "to start one: recipe desktop start")


def status() -> DaemonStatus | None:
    return daemon_protocol.describe(Deadline.after(_PATIENCE))


def start() -> tuple[DaemonStatus, bool]:
    """The desktop, and whether this call started it."""
    deadline, started = Deadline.after(_PATIENCE), False
    while not (found := daemon_protocol.describe(deadline)):
        if started:
            raise Unavailable("the desktop was stopped as it started")
        with _vacancy(deadline) as lock:
            if lock is not None:
                _start_daemon(lock)
                started = True
    return found, started


def stop() -> bool:
    """Whether there was one. Returns once all of it is gone, and sends no signal to anything."""
    deadline, stopped = Deadline.after(_PATIENCE), False
    while daemon_protocol.folder().is_dir():
        stopped |= bool(daemon_protocol.ask({"do": "stop"}, deadline))
        with _vacancy(deadline) as lock:
            if lock is not None:
                (daemon_protocol.folder() / daemon_protocol.SOCKET).unlink(missing_ok=True)
                break
    return stopped


def execute(argv: Sequence[str]) -> int:
    """The daemon runs it, on this process's streams, so that it cannot outlive the desktop."""
    if not (found := status()):
        raise NotRunning
    with (
        Supervisor() as supervisor,
        open_desktop(found.display, supervisor, Deadline.after(_PATIENCE)) as desktop,
    ):
        env = desktop.app_environment("user")
    # The command is the user's own, and may be a run that needs its ledger and its model.
    env |= settings.withheld_variables()
    request = {"do": "exec", "argv": list(argv), "cwd": str(Path.cwd()), "env": env}
    answer = daemon_protocol.ask(request, None, files=(0, 1, 2))
    if answer is None:
        raise Unavailable(f"the desktop ended while {argv[0]} ran, and took it along")
    if "problem" in answer:
        raise Unavailable(f"cannot start {argv[0]}: {answer['problem']}")
    code: int = answer["code"]
    return code if code >= 0 else 128 - code


@contextmanager
def _vacancy(deadline: Deadline) -> Iterator[int | None]:
    """The lock that a daemon holds for life; or None, after a moment, if another has it."""
    folder = daemon_protocol.folder()
    try:
        for path in (folder.parent, folder):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
        handle = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise Unavailable(
            f"cannot use {folder}: {error.strerror}", "set XDG_STATE_HOME to a folder of your own"
        ) from error
    try:
        yield handle if _lock(handle, deadline) else None
    finally:
        os.close(handle)


def _lock(handle: int, deadline: Deadline) -> bool:
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        if deadline.passed:
            raise Unavailable(
                f"a daemon holds {daemon_protocol.folder()} and does not answer"
            ) from error
        clock.sleep(0.02)
        return False
    return True


def _start_daemon(lock: int) -> None:
    daemon = subprocess.run(
        [sys.executable, "-P", "-m", "runner.display.persistent.daemon", str(lock)],
        cwd="/",
        env=settings.child_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        pass_fds=[lock],
        start_new_session=True,
        check=False,
    )
    if not daemon.stdout:
        output_tail = daemon.stderr.decode(errors="replace").splitlines()[-1:]
        raise Unavailable("the desktop's daemon ended as it started", *output_tail)
    if problem := json.loads(daemon.stdout):
        raise Unavailable(*problem)

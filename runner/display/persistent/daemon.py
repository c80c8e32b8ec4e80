"""The process that holds the persistent desktop, and starts it again when a part of it dies.

It is given the folder's lock, and the null device as input. It prints a JSON list, empty or a
problem with its hints, and from then on writes to that device.
"""

import dataclasses
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.display import daemon_protocol
from runner.display.persistent import commands
from runner.display.private import PrivateDesktop
from runner.process.supervisor import Supervisor

_STARTUP_SECONDS = 30
_RESTART_TRIES = 3
_WATCH_SECONDS = 0.25


class DesktopDaemon:
    def __init__(self) -> None:
        self._supervisor = Supervisor()
        self._started = datetime.now().astimezone().isoformat(timespec="seconds")
        self._restarts = 0
        self._ending = False

    def open(self, display: str | None = None) -> None:
        self._desktop = PrivateDesktop(self._supervisor, Deadline.after(_STARTUP_SECONDS), display)

    def serve(self, listener: socket.socket) -> None:
        while not self._ending:
            called = select.select([listener], [], [], _WATCH_SECONDS)[0]
            if not self._desktop.alive():
                self._restart()
            if called:
                # A caller that hangs up, or talks nonsense, must not take the desktop with it.
                with suppress(OSError, ValueError, LookupError, TypeError):
                    self._answer(listener)

    def end(self, *_: object) -> None:
        self._ending = True

    def close(self) -> None:
        self._supervisor.close()

    def _restart(self) -> None:
        self._restarts += 1
        for _ in range(_RESTART_TRIES):
            self._supervisor.close()
            with suppress(Unavailable):
                return self.open(self._desktop.display)
        sys.exit(1)

    def _answer(self, listener: socket.socket) -> None:
        with ExitStack() as held:
            caller = held.enter_context(listener.accept()[0])
            if daemon_protocol.peer(caller)[1] != os.geteuid():
                return
            caller.settimeout(5)
            request, streams = daemon_protocol.receive(caller)
            for stream in streams:
                held.callback(os.close, stream)
            if request["do"] == "describe":
                daemon_protocol.send(caller, dataclasses.asdict(self._describe()))
            elif request["do"] == "stop":
                self.end()
                daemon_protocol.send(caller, True)
            elif child := commands.start(self._supervisor, request, streams, caller):
                arguments = (child, caller.dup(), self._desktop)
                threading.Thread(
                    target=commands.wait_for_command, args=arguments, daemon=True
                ).start()

    def _describe(self) -> daemon_protocol.DaemonStatus:
        return daemon_protocol.DaemonStatus(
            env=self._desktop.env,
            accessibility_bus=self._desktop.accessibility_bus,
            keeper_pid=os.getpid(),
            server_pid=self._desktop.server_pid,
            started=self._started,
            restarts=self._restarts,
        )


@contextmanager
def _listening(lock: int) -> Iterator[socket.socket]:
    path = daemon_protocol.folder() / daemon_protocol.SOCKET
    path.unlink(missing_ok=True)
    # Its input ends however the daemon does. It shares the lock, so the socket is no successor's.
    sweeper = ["/bin/sh", "-c", 'read -r _; command -p rm -f -- "$0"', str(path)]
    with (
        subprocess.Popen(
            sweeper,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[lock],
            start_new_session=True,
        ),
        socket.socket(socket.AF_UNIX) as listener,
    ):
        with daemon_protocol.address() as address:
            listener.bind(address)
        path.chmod(0o600)
        listener.listen()
        yield listener


def _report(*problem: str) -> None:
    with suppress(BrokenPipeError):
        os.write(1, json.dumps(problem).encode())
    for stream in (1, 2):
        os.dup2(0, stream)


def main(lock: int) -> None:
    if os.fork():
        return
    daemon = DesktopDaemon()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, daemon.end)
    with _listening(lock) as listener, closing(daemon):
        try:
            daemon.open()
        except Unavailable as error:
            daemon.close()
            _report(error.message, *error.hints)
        else:
            _report()
            daemon.serve(listener)


if __name__ == "__main__":
    main(int(sys.argv[1]))

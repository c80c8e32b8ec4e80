"""The runner's end of `reaper.py`. Linux only."""

import contextlib
import errno
import logging
import marshal
import os
import select
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from runner.base.clock import Deadline
from runner.base.log import ignoring
from runner.process import reaper
from runner.process.child import ChildProcess

logger = logging.getLogger(__name__)

_PATIENCE = 30


class ReaperClient:
    def __init__(self, folder: Path, env: Mapping[str, str]) -> None:
        """`folder` is removed at the end, if it exists by then."""
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", reaper.__file__, str(theirs.fileno()), folder],
                cwd="/",
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Out of reach of Ctrl+C, and of a kill of the runner's process group.
                start_new_session=True,
            )

    def close(self) -> None:
        with self.control:
            self.control.shutdown(socket.SHUT_RDWR)
        with ignoring(logger, "waiting for the reaper to end", subprocess.TimeoutExpired):
            self._process.wait(_PATIENCE)


class ReapedProcess(ChildProcess):
    def __init__(
        self,
        parent: ReaperClient,
        argv: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        pass_fds: Sequence[int],
        leaves: Sequence[Path],
    ) -> None:
        super().__init__()
        raw = os.fsencode
        request = (
            [raw(word) for word in argv],
            raw(cwd),
            {raw(name): raw(value) for name, value in env.items()},
            [1, 2, *pass_fds],
            [raw(path) for path in leaves],
        )
        self._lock = threading.Lock()
        self._reports: dict[bytes, list[int]] = {}
        self._gone = False
        self._channel, theirs = socket.socketpair()
        with theirs:
            files = [theirs.fileno(), self._output.fd, self._errors.fd, *pass_fds]
            socket.send_fds(parent.control, [b"+"], files)
        self._channel.sendall(marshal.dumps(request))
        self._listen(lambda: bool(self._reports), Deadline.after(_PATIENCE))
        if b"started" not in self._reports:
            self.stop()
            [number] = self._reports.get(b"failed", [errno.ECHILD])
            raise OSError(number, os.strerror(number), argv[0] if cwd.is_dir() else str(cwd))
        self._monitor_pid, self.pid = self._reports[b"started"]

    def wait(self, deadline: Deadline) -> int | None:
        self._listen(lambda: b"exited" in self._reports, deadline)
        if b"exited" in self._reports:
            return self._reports[b"exited"][0]
        return -9 if self._gone else None

    def alive(self) -> bool:
        self._listen(lambda: False, Deadline.after(0))
        return not self._gone

    def owns(self, pid: int) -> bool:
        while pid > 1:
            pid = reaper.parent_of(pid)
            if pid == self._monitor_pid:
                return self.alive()
        return False

    def stop(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._channel.shutdown(socket.SHUT_WR)
        self._listen(lambda: False, Deadline.after(_PATIENCE))

    def _listen(self, enough: Callable[[], bool], deadline: Deadline) -> None:
        while True:
            with self._lock:
                self._read()
                if self._gone or enough() or deadline.passed:
                    return
                poller = select.poll()
                poller.register(self._channel, select.POLLIN)
            # In slices, as another thread may take the line that this one waits for.
            poller.poll(min(deadline.remaining, 0.25) * 1000)

    def _read(self) -> None:
        while not self._gone:
            try:
                lines = self._channel.recv(4096, socket.MSG_DONTWAIT).splitlines()
            except BlockingIOError:
                return
            except ConnectionError:
                lines = []
            for word, *numbers in map(bytes.split, lines):
                self._reports[word] = [int(number) for number in numbers]
            if not lines:
                self._gone = True
                self._channel.close()

"""A running program, with all that it has started."""

import contextlib
import mmap
import os
import signal
import subprocess
import sys
import tempfile
import weakref
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

from runner.base.clock import Deadline


class OutputBuffer:
    """A file with no name, since what a program prints may hold secrets."""

    def __init__(self) -> None:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        self.fd = file.fileno()

    def text(self) -> str:
        if not os.fstat(self.fd).st_size:
            return ""
        # Reading in the usual way would move the position at which the program writes.
        with mmap.mmap(self.fd, 0, access=mmap.ACCESS_READ) as content:
            return content.read().decode(errors="replace")


class ChildProcess(ABC):
    pid: int

    def __init__(self) -> None:
        self._output, self._errors = OutputBuffer(), OutputBuffer()

    def output(self) -> str:
        return self._output.text()

    def errors(self) -> str:
        return self._errors.text()

    def poll(self) -> int | None:
        """The program's exit code, negative for a signal, or None while it runs."""
        return self.wait(Deadline.after(0))

    @abstractmethod
    def wait(self, deadline: Deadline) -> int | None:
        """As `poll`, once the program has exited or the deadline has passed."""

    @abstractmethod
    def alive(self) -> bool:
        """Whether the program or any of its descendants still runs."""

    @abstractmethod
    def owns(self, pid: int) -> bool:
        """Whether this is the program or a descendant, even one that has daemonised."""

    @abstractmethod
    def stop(self) -> None:
        """End the program and its descendants, politely at first, and wait until they are gone."""


class ProcessGroupChild(ChildProcess):
    """Where there are no subreapers: it loses sight of a daemon, and outlives a killed runner."""

    def __init__(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], pass_fds: Sequence[int]
    ) -> None:
        super().__init__()
        self._process = subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=self._output.fd,
            stderr=self._errors.fd,
            pass_fds=pass_fds,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.pid = self._process.pid
        self._stopped = False

    def wait(self, deadline: Deadline) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(deadline.remaining)
        return self._process.returncode

    def alive(self) -> bool:
        return self.poll() is None or self._signal_group(0)

    def owns(self, pid: int) -> bool:
        if sys.platform == "win32":
            return pid == self.pid
        try:
            return os.getsid(pid) == self.pid
        except OSError:
            return False

    def stop(self) -> None:
        if sys.platform == "win32":
            if self.poll() is None:
                command = ["taskkill", "/T", "/F", "/PID", str(self.pid)]
                subprocess.run(command, capture_output=True, check=False)
        elif self._signal_group(signal.SIGTERM):
            self.wait(Deadline.after(1))
            self._signal_group(signal.SIGKILL)
        self.wait(Deadline.after(5))
        self._stopped = True

    def _signal_group(self, number: int) -> bool:
        if sys.platform == "win32" or self._stopped:
            return False
        try:
            os.killpg(self.pid, number)
        except OSError:
            # From here on the id may be another's.
            self._stopped = True
        return not self._stopped

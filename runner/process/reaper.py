"""The process that outlives the runner just long enough to clean up after it. Linux only.

It runs as a script, on the standard library alone. For each program it forks a *monitor*: a
subreaper, so that all the program ever starts stays below it. A monitor ends those processes when
its socket closes, which the kernel sees to however the runner dies.

On its socket a monitor reads one marshalled request and writes lines: `started MONITOR PID` or
`failed ERRNO`, then `exited CODE`. It hangs up once no process is left.
"""

# Every run waits for this script to start, and pathlib is slow to import.
# ruff: noqa: PTH101, PTH108, PTH114, PTH118, PTH123, PTH208

import contextlib
import ctypes
import errno
import fcntl
import marshal
import os
import select
import signal
import socket
import sys
import time

_PR_SET_CHILD_SUBREAPER = 36
# Seconds between asking a process to end and killing it.
_GRACE = 1.0
_ENDING_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}


def parent_of(pid: int) -> int:
    """0 for a process that is gone."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as stat:
            return int(stat.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return 0


class _ProcessTree:
    """This process, as the ancestor that adopts every orphan below it."""

    def __init__(self) -> None:
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self.exit_codes: dict[int, int] = {}
        self.told_to_end = False
        self._signals, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        for number in (signal.SIGCHLD, *_ENDING_SIGNALS):
            signal.signal(number, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())

    def sleep(self, channel: socket.socket | None, seconds: float | None = None) -> bool:
        """Until a signal comes, or `channel` can be read, which gives True."""
        watched = [self._signals, channel.fileno()] if channel else [self._signals]
        ready = select.select(watched, [], [], seconds)[0]
        if self._signals in ready:
            ready.remove(self._signals)
            self.told_to_end |= not _ENDING_SIGNALS.isdisjoint(os.read(self._signals, 4096))
        return bool(ready)

    def reap(self) -> bool:
        """Whether any process is left."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                self.exit_codes[ended[0]] = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:
            return False
        return True

    def end(self, grace: float) -> None:
        started = time.monotonic()
        asked: set[int] = set()
        # A process that became root, or is stuck in the kernel, cannot be waited out.
        while self.reap() and (waited := time.monotonic() - started) < grace + 5:
            for pid in self._descendants():
                with contextlib.suppress(OSError):
                    if waited >= grace:
                        os.kill(pid, signal.SIGKILL)
                    elif pid not in asked:
                        asked.add(pid)
                        os.kill(pid, signal.SIGTERM)
                        os.kill(pid, signal.SIGCONT)
            self.sleep(None, 0.05)

    def _descendants(self) -> list[int]:
        children: dict[int, list[int]] = {}
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            children.setdefault(parent_of(pid), []).append(pid)
        found = children.pop(os.getpid(), [])
        for pid in found:
            found += children.pop(pid, [])
        return found


def _monitor(channel: socket.socket, files: list[int]) -> None:
    def tell(line: str) -> None:
        with contextlib.suppress(OSError):
            channel.sendall(f"{line}\n".encode())

    tree = _ProcessTree()
    with channel.makefile("rb") as stream:
        argv, cwd, env, numbers, leaves = marshal.load(stream)
    try:
        pid = _start(argv, cwd, env, dict(zip(numbers, files, strict=True)))
    except (OSError, ValueError) as error:
        tell(f"failed {getattr(error, 'errno', errno.EINVAL)}")
        return
    tell(f"started {os.getpid()} {pid}")
    while tree.reap() and pid not in tree.exit_codes:
        if tree.sleep(channel) or tree.told_to_end:
            tree.end(_GRACE)
            break
    code = tree.exit_codes.get(pid, -signal.SIGKILL)
    for path in leaves if code < 0 else ():
        with contextlib.suppress(OSError):
            os.unlink(path)
    tell(f"exited {code}")
    while tree.reap() and not tree.told_to_end and not tree.sleep(channel):
        pass
    tree.end(_GRACE)


def _start(argv: list[bytes], cwd: bytes, env: dict[bytes, bytes], files: dict[int, int]) -> int:
    """`files` maps the numbers that the program is to see to descriptors of ours."""
    os.chdir(cwd)
    os.environb[b"PATH"] = env.get(b"PATH", os.fsencode(os.defpath))
    # Out of the way first, so that placing one cannot overwrite another.
    moved = {n: fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, max(files) + 1) for n, fd in files.items()}
    for fd in files.values():
        os.close(fd)
    try:
        return os.posix_spawnp(
            argv[0],
            argv,
            env,
            file_actions=[(os.POSIX_SPAWN_DUP2, fd, number) for number, fd in moved.items()],
            setsid=True,
            setsigdef=signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP},
        )
    finally:
        for fd in moved.values():
            os.close(fd)


def _remove_folder(folder: str) -> None:
    """Also where a program has made parts of it read-only."""
    import shutil

    for parent, names, _ in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            if not os.path.islink(path):
                with contextlib.suppress(OSError):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


def _serve(control: socket.socket, folder: str) -> None:
    tree = _ProcessTree()
    while not tree.told_to_end:
        tree.reap()
        if not tree.sleep(control):
            continue
        message, files, _, _ = socket.recv_fds(control, 1, 64)
        if not message:
            break
        if os.fork() == 0:
            try:
                control.close()
                os.set_inheritable(files[0], False)
                _monitor(socket.socket(fileno=files[0]), files[1:])
            finally:
                os._exit(0)
        for fd in files:
            os.close(fd)
    # Longer than the monitors take, so that they can finish.
    tree.end(_GRACE + 2)
    _remove_folder(folder)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])

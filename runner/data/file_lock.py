"""One writer at a time, across processes, with no lock file left among the user's own."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from runner.base.errors import Failed

_PATIENCE = 120

if sys.platform == "win32":
    import msvcrt
    import tempfile

    def _open(folder: Path) -> int:
        return os.open(Path(tempfile.gettempdir(), "recipe-runner.lock"), os.O_CREAT | os.O_RDWR)

    def _take(handle: int) -> None:
        msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _open(folder: Path) -> int:
        return os.open(folder, os.O_RDONLY)

    def _take(handle: int) -> None:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The lock is on the folder, since each write replaces the file. It dies with its holder."""
    folder = path.resolve().parent
    folder.mkdir(parents=True, exist_ok=True)
    handle = _open(folder)
    try:
        end = time.monotonic() + _PATIENCE
        while not _taken(handle):
            if time.monotonic() > end:
                raise Failed(f"cannot write {path}: another run has held it for {_PATIENCE}s")
            time.sleep(0.005)
        yield
    finally:
        os.close(handle)


def _taken(handle: int) -> bool:
    try:
        _take(handle)
    except (BlockingIOError, PermissionError):
        return False
    return True

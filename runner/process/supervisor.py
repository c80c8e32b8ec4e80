"""Starting programs so that none of them outlives the run."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from runner.base import settings
from runner.process.child import ChildProcess, ProcessGroupChild

if TYPE_CHECKING:
    from runner.process.reaper_client import ReaperClient

__all__ = ["ChildProcess", "Supervisor"]

_HAS_SUBREAPERS = sys.platform == "linux"


class Supervisor:
    """Ends its programs and removes its folders at `close`; on Linux, also if the runner is killed.

    It starts nothing until it is first used, and any thread may use it.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._folder: Path | None = None
        self._reaper: ReaperClient | None = None
        self._children: list[ChildProcess] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def spawn(
        self,
        argv: Sequence[str],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        pass_fds: Sequence[int] = (),
        leaves: Sequence[Path] = (),
    ) -> ChildProcess:
        """Start a program with no input and no terminal, or raise OSError.

        It is looked for on the PATH of `env`, which is `child_environment` by default. `leaves`
        names files that it would remove itself, to be removed for it if it is killed.
        """
        env = settings.child_environment() if env is None else env
        cwd = (cwd or Path()).absolute()
        with self._lock:
            self._begin()
            child: ChildProcess
            if self._reaper:
                from runner.process.reaper_client import ReapedProcess

                child = ReapedProcess(self._reaper, argv, cwd, env, pass_fds, leaves)
            else:
                child = ProcessGroupChild(argv, cwd, env, pass_fds)
            self._children = [*(other for other in self._children if other.alive()), child]
            return child

    def temp_dir(self) -> Path:
        """A new, empty folder that only this user can enter."""
        with self._lock:
            return Path(tempfile.mkdtemp(prefix="", dir=self._begin()))

    def close(self) -> None:
        with self._lock:
            if self._reaper:
                self._reaper.close()
            for child in reversed(self._children):
                child.stop()
            if self._folder:
                shutil.rmtree(self._folder, ignore_errors=True)
            self._folder, self._reaper, self._children = None, None, []

    def _begin(self) -> Path:
        if not self._folder:
            base = tempfile.gettempdir()
            # Sockets will live in it, and their whole path has room for about 100 bytes.
            if _HAS_SUBREAPERS and len(os.fsencode(base)) > 24 and os.access("/tmp", os.W_OK):
                base = "/tmp"
            folder = Path(base, f"recipe-{os.urandom(6).hex()}")
            if _HAS_SUBREAPERS:
                from runner.process.reaper_client import ReaperClient

                self._reaper = ReaperClient(folder, settings.child_environment())
            folder.mkdir(mode=0o700)
            self._folder = folder
        return self._folder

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

from runner.display.children import Child, PlainChild

if TYPE_CHECKING:
    from runner.display.kept import Reaper

__all__ = ["Child", "Supervisor", "child_environment"]

_HAS_SUBREAPERS = sys.platform == "linux"


def child_environment() -> dict[str, str]:
    """The runner's environment, less what gives access to a model, Temporal or the ledger."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ANTHROPIC_", "OPENAI_", "TEMPORAL_")) and name != "RECIPE_LEDGER"
    }


class Supervisor:
    """Ends its programs and removes its folders at `close`; on Linux, also if the runner is killed.

    It starts nothing until it is first used, and any thread may use it.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._folder: Path | None = None
        self._reaper: Reaper | None = None
        self._children: list[Child] = []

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
    ) -> Child:
        """Start a program with no input and no terminal, or raise OSError.

        It is looked for on the PATH of `env`, which is `child_environment()` by default. `leaves`
        names files that it would remove itself, to be removed for it if it is killed.
        """
        env = child_environment() if env is None else env
        cwd = (cwd or Path()).absolute()
        with self._lock:
            self._begin()
            child: Child
            if self._reaper:
                from runner.display.kept import KeptChild

                child = KeptChild(self._reaper, argv, cwd, env, pass_fds, leaves)
            else:
                child = PlainChild(argv, cwd, env, pass_fds)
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
                from runner.display.kept import Reaper

                self._reaper = Reaper(folder, child_environment())
            folder.mkdir(mode=0o700)
            self._folder = folder
        return self._folder

"""A ledger in one SQLite file."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from runner.base.errors import Unavailable
from runner.base.log import ignoring
from runner.ledger.ledger import TABLES

logger = logging.getLogger(__name__)

_BUSY_SECONDS = 20


class SqliteStore:
    def __init__(self, path: Path, *, in_memory: bool = False) -> None:
        self.name = f"the ledger {path}"
        self._path = path.resolve()
        self._liveness_lock: tuple[sqlite3.Connection, Path] | None = None
        with self._faults():
            if not in_memory:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(
                ":memory:" if in_memory else path, timeout=_BUSY_SECONDS, isolation_level=None
            )
        # A rollback journal, unlike WAL, leaves one file that is safe to copy into a CI cache.
        for statement in ("PRAGMA synchronous = EXTRA", *TABLES):
            self.execute(statement)

    def execute(self, sql: str, values: Sequence[str] = ()) -> list[tuple[Any, ...]]:
        with self._faults():
            return self._database.execute(sql, values).fetchall()

    def announce(self, taker: str) -> None:
        # A lock on an empty database: the system frees it at any death, and no reused pid fools it.
        path = self._lock_file(taker)
        with self._faults():
            holder = sqlite3.connect(path, isolation_level=None)
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN EXCLUSIVE")
        self._liveness_lock = holder, path

    def is_alive(self, taker: str) -> bool:
        path = self._lock_file(taker)
        if not path.exists():
            return False
        with self._faults(), closing(sqlite3.connect(path, timeout=0)) as probe:
            try:
                probe.execute("SELECT 1 FROM sqlite_master")
            except sqlite3.OperationalError:
                return True
        with ignoring(logger, "removing a dead run's lock file", OSError):
            path.unlink()
        return False

    def close(self) -> None:
        self._database.close()
        if self._liveness_lock:
            holder, path = self._liveness_lock
            holder.close()
            with ignoring(logger, "removing this run's lock file", OSError):
                path.unlink()

    def _lock_file(self, taker: str) -> Path:
        return self._path.with_name(f"{self._path.name}.{taker}.alive")

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            damaged = type(error) is sqlite3.DatabaseError
            raise Unavailable(
                f"{self.name} cannot be used: {error}",
                "restore it from a copy: a new ledger would not know what was already done"
                if damaged
                else "check that its folder is writable and that the disk has room",
            ) from error

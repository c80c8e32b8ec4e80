"""A ledger in one SQLite file."""

import logging
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from runner.base.errors import Unavailable
from runner.base.log import ignoring
from runner.ledger.schema import ADDED_COLUMNS, STATES

logger = logging.getLogger(__name__)

_BUSY_SECONDS = 20


class SqliteStore:
    # SQLite cannot change a CHECK, so the table is made anew.
    widening: Sequence[str] = (
        "ALTER TABLE recipe_keys RENAME TO recipe_keys_1",
        f"""CREATE TABLE recipe_keys (
            key TEXT PRIMARY KEY,
            state TEXT NOT NULL CHECK (state IN ({STATES})),
            taker TEXT NOT NULL,
            host TEXT NOT NULL,
            run_dir TEXT NOT NULL,
            changed TEXT NOT NULL,
            note TEXT NOT NULL,
            {", ".join(f"{name} TEXT NOT NULL" for name in ADDED_COLUMNS)}
        )""",
        "INSERT INTO recipe_keys SELECT *" + ", ''" * len(ADDED_COLUMNS) + " FROM recipe_keys_1",
        "DROP TABLE recipe_keys_1",
    )

    def __init__(self, path: Path, *, in_memory: bool = False) -> None:
        self.name = f"the ledger {path}"
        if sqlite3.sqlite_version_info < (3, 24):
            raise Unavailable(
                f"the ledger needs SQLite 3.24 or later, and Python has {sqlite3.sqlite_version}",
                "use a newer Python, or set RECIPE_LEDGER to a PostgreSQL database",
            )
        self._path = path.resolve()
        self._liveness_lock: tuple[sqlite3.Connection, Path] | None = None
        with self._faults():
            if not in_memory:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(
                ":memory:" if in_memory else path, timeout=_BUSY_SECONDS, isolation_level=None
            )
        # A rollback journal, unlike WAL, leaves one file that is safe to copy into a CI cache.
        self.execute("PRAGMA synchronous = EXTRA")

    def has_tables(self) -> bool:
        return bool(self.execute("SELECT 1 FROM sqlite_master WHERE name = 'recipe_keys'"))

    def execute(self, sql: str, values: Sequence[str] = ()) -> list[tuple[Any, ...]]:
        with self._faults():
            return self._database.execute(sql, values).fetchall()

    def change(self, sql: str, *rows: Sequence[str]) -> int:
        with self._faults():
            return self._database.executemany(sql, rows).rowcount

    @contextmanager
    def transaction(self, subject: str) -> Iterator[None]:
        # The connection commits when the block ends, and rolls back after an error.
        with self._faults(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def announce(self) -> str:
        taker = os.urandom(8).hex()
        # A lock on an empty database: the system frees it at any death, and no reused pid fools it.
        path = self._lock_file(taker)
        with self._faults():
            holder = sqlite3.connect(path, isolation_level=None)
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN EXCLUSIVE")
        self._liveness_lock = holder, path
        return taker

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

    def seconds_to_return(self, taker: str) -> int:
        return 0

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
                "restore it from a copy; or move it away, and go on without its keys after "
                "running: recipe ledger --new"
                if damaged
                else "check that its folder is writable and that the disk has room",
            ) from error

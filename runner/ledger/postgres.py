"""A ledger in PostgreSQL. A taker's sign of life is an advisory lock."""

import logging
import math
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from runner.base.errors import Unavailable
from runner.base.log import ignoring
from runner.ledger.postgres_connection import PostgresConnection
from runner.ledger.schema import ADDED_COLUMNS, STATES

logger = logging.getLogger(__name__)

# Locks with two numbers are apart from those of takers, which have one. This is "reci" in ASCII.
_TRANSACTION_LOCKS = 0x72656369
_WATCH_SECONDS = 2
# Long enough for a taker to notice a dead connection and make another, each in 20 seconds.
RETURN_SECONDS = 60
# Recovery from a crash ends every session with no new start time, but it resets the statistics.
_STARTED = (
    "SELECT (extract(epoch FROM started) * 1000)::bigint,"
    " extract(epoch FROM clock_timestamp() - started)"
    " FROM (SELECT greatest(pg_postmaster_start_time(), stats_reset) AS started"
    " FROM pg_stat_bgwriter) AS server"
)


class PostgresStore:
    """Its own connection is never made again, so a run that loses it sends no more commits."""

    widening: Sequence[str] = (
        "ALTER TABLE recipe_keys DROP CONSTRAINT recipe_keys_state_check,"
        f" ADD CHECK (state IN ({STATES})), "
        + ", ".join(f"ADD {name} TEXT NOT NULL DEFAULT ''" for name in ADDED_COLUMNS),
        "ALTER TABLE recipe_keys "
        + ", ".join(f"ALTER {name} DROP DEFAULT" for name in ADDED_COLUMNS),
    )

    def __init__(self, url: str) -> None:
        self._url = url
        self._connection = PostgresConnection(url)
        self.name, self.place = self._connection.name, self._connection.place
        self._closing = threading.Event()

    def has_tables(self) -> bool:
        """Each account may have a schema of its own, and all of them must find the one ledger."""
        if self._connection.names_its_schema:
            return bool(self.execute("SELECT 1 WHERE to_regclass('recipe_keys') IS NOT NULL"))
        rows = self.execute(
            "SELECT relnamespace::regnamespace::text, has_schema_privilege(relnamespace, 'USAGE')"
            " FROM pg_class WHERE relname = 'recipe_keys' AND relkind = 'r'"
            " AND relpersistence <> 't' ORDER BY 1"
        )
        if len(rows) > 1:
            raise Unavailable(
                f"{self.name} is split between the schemas {' and '.join(row[0] for row in rows)}",
                "each knows only some of the keys: copy them into one recipe_keys, and drop the "
                "other recipe_* tables",
                "to keep them apart on purpose, end each URL with ?options=-csearch_path%3DSCHEMA",
            )
        for schema, is_usable in rows:
            if not is_usable:
                raise Unavailable(
                    f"{self.name} is in the schema {schema}, which this account may not use",
                    "one database holds one ledger: grant this account USAGE on that schema, "
                    "and read and write access to its recipe_* tables",
                )
            self.execute("SELECT set_config('search_path', ?, false)", [schema])
        return bool(rows)

    def execute(self, sql: str, values: Sequence[str] = ()) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql, values)

    def change(self, sql: str, *rows: Sequence[str]) -> int:
        return self._connection.change(sql, *rows)

    @contextmanager
    def transaction(self, subject: str) -> Iterator[None]:
        try:
            self.execute("BEGIN")
            lock = f"SELECT pg_advisory_xact_lock({_TRANSACTION_LOCKS}, hashtext(?))"
            self.execute(lock, [subject])
            yield
        except BaseException:
            with ignoring(logger, "rolling back", Unavailable):
                self.execute("ROLLBACK")
            raise
        self.execute("COMMIT")

    def announce(self) -> str:
        [(started, _)] = self.execute(_STARTED)
        taker = f"{os.urandom(8).hex()}@{started}"
        _show_life(self._connection, taker)
        threading.Thread(target=self._outlive_connection, args=(taker,), daemon=True).start()
        return taker

    def is_alive(self, taker: str) -> bool:
        # Trying the lock instead would make a dead taker look alive to another who looks.
        return bool(
            self.execute(
                "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 1"
                " AND (classid::bigint << 32 | objid::bigint) = ?::bigint",
                [_lock_number(taker)],
            )
        )

    def seconds_to_return(self, taker: str) -> int:
        [(started, uptime)] = self.execute(_STARTED)
        if taker.partition("@")[2] == str(started):
            return 0
        return max(0, math.ceil(RETURN_SECONDS - uptime))

    def close(self) -> None:
        self._closing.set()
        # Closing frees the lock too, but only once the server has noticed.
        with ignoring(logger, "freeing the ledger's locks", Unavailable):
            self.execute("SELECT pg_advisory_unlock_all()")
        self._connection.close()

    def _outlive_connection(self, taker: str) -> None:
        """A run that lost the server may be in mid-commit, so it goes on showing that it lives."""
        self._watch(self._connection)
        while not self._closing.is_set():
            with (
                ignoring(logger, "reaching the ledger again", Unavailable),
                closing(PostgresConnection(self._url)) as spare,
            ):
                _show_life(spare, taker)
                self._watch(spare)
            self._closing.wait(_WATCH_SECONDS)

    def _watch(self, connection: PostgresConnection) -> None:
        """Returns when the connection is lost, or the store closes."""
        while not connection.is_lost and not self._closing.wait(_WATCH_SECONDS):
            with ignoring(logger, "watching the ledger", Unavailable):
                connection.execute("SELECT 1")


def _show_life(connection: PostgresConnection, taker: str) -> None:
    # Shared, since the server may not yet have noticed that the last connection is gone.
    connection.execute("SELECT pg_advisory_lock_shared(?::bigint)", [_lock_number(taker)])


def _lock_number(taker: str) -> str:
    return str(int(taker.partition("@")[0], 16) >> 1)
